//! The usual names of columns, in any letter case and with any punctuation.

/// What a column's name says about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It names genes.
    Gene,
    /// It describes genes, though it may hold numbers.
    GeneDetail,
    /// It names samples.
    Sample,
    /// It says which series a sample belongs to.
    Series,
    /// It gives a sample's time.
    Time,
    /// It names the genes that were knocked out or down in a sample.
    Knockout,
}

const GENE: &[&str] = &[
    "gene",
    "genes",
    "geneid",
    "geneids",
    "genename",
    "genenames",
    "genesymbol",
    "symbol",
    "hugosymbol",
    "probe",
    "probeid",
    "probeset",
    "probesetid",
    "idref",
    "feature",
    "featureid",
    "transcript",
    "transcriptid",
    "targetid",
    "trackingid",
    "orf",
    "yorf",
    "uid",
    "locus",
    "locustag",
    "entrez",
    "entrezid",
    "entrezgeneid",
    "ensembl",
    "ensemblid",
    "ensemblgeneid",
];
const GENE_DETAIL: &[&str] = &[
    "description",
    "name",
    "chr",
    "chrom",
    "chromosome",
    "start",
    "end",
    "strand",
    "length",
    "genelength",
    "effectivelength",
    "gweight",
    "gorder",
    "locusid",
    "cytoband",
];
/// Statistics that DESeq2, edgeR and limma put beside the values.
const STATISTICS: &[&str] =
    &["basemean", "log2foldchange", "lfcse", "pvalue", "padj", "logfc", "logcpm", "fdr", "aveexpr", "adjpval", "stat"];
const SAMPLE: &[&str] = &[
    "sample",
    "samples",
    "sampleid",
    "samplename",
    "cell",
    "cells",
    "cellid",
    "barcode",
    "array",
    "condname",
    "run",
    "geoaccession",
    "obsnames",
];
const SERIES: &[&str] = &[
    "replicate",
    "replicates",
    "rep",
    "replicateid",
    "biologicalreplicate",
    "biorep",
    "series",
    "seriesid",
    "timeseries",
    "subject",
    "subjectid",
    "individual",
    "donor",
    "patient",
    "patientid",
];
/// These pair samples too, with or without `id` after them. In a table they may be genes or samples, so only a sheet has them.
const SUBJECT: &[&str] = &[
    "participant",
    "volunteer",
    "person",
    "animal",
    "mouse",
    "rat",
    "plant",
    "fish",
    "cellline",
    "line",
    "clone",
    "culture",
    "donor",
    "individual",
    "rep",
    "bioreplicate",
];
const CONDITION: &[&str] = &["condition", "genotype", "strain", "treatment", "group", "tissue", "stimulus", "arm"];
const BATCH: &[&str] =
    &["batch", "plate", "lane", "flowcell", "site", "centre", "center", "lab", "platform", "chip", "pool"];
const KNOCKOUT: &[&str] = &[
    "knockout",
    "knockouts",
    "knockdown",
    "knockdowns",
    "ko",
    "deletedgenes",
    "intervention",
    "guide",
    "guides",
    "guideid",
    "guideids",
    "guideidentity",
    "grna",
    "sgrna",
    "featurecall",
    "perturbation",
    "perturbedgene",
    "targetgene",
    "genetarget",
];
const TIME: &[&str] = &["time", "times", "timepoint", "timepoints", "samplingtime", "collectiontime", "zt"];

/// A name in lower case, with its letters and digits only.
pub(crate) fn key(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a column holds a statistic of each gene.
pub(crate) fn is_statistic(name: &str) -> bool {
    STATISTICS.contains(&key(name).as_str())
}

/// Whether a row's name marks a total, or one of htseq-count's or STAR's counters, rather than a gene or a sample.
pub(crate) fn is_summary(name: &[u8]) -> bool {
    const NAMES: &[&str] = &[
        "total",
        "totals",
        "grand total",
        "sum",
        "mean",
        "average",
        "median",
        "n_unmapped",
        "n_multimapping",
        "n_nofeature",
        "n_ambiguous",
        "no_feature",
        "ambiguous",
        "too_low_aqual",
        "not_aligned",
        "alignment_not_unique",
    ];
    name.starts_with(b"__") || NAMES.iter().any(|word| name.eq_ignore_ascii_case(word.as_bytes()))
}

/// The role of the column with this name.
pub(crate) fn role(name: &str) -> Option<Role> {
    let key = key(name);
    let lists = [
        (GENE, Role::Gene),
        (GENE_DETAIL, Role::GeneDetail),
        (SAMPLE, Role::Sample),
        (SERIES, Role::Series),
        (TIME, Role::Time),
        (KNOCKOUT, Role::Knockout),
    ];
    let listed = lists.iter().find(|(words, _)| words.contains(&key.as_str())).map(|(_, role)| *role);
    listed.or_else(|| time_unit(name).map(|_| Role::Time))
}

/// The words of a name in lower case: `gene_startPos` has gene, start and pos.
pub(crate) fn words(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.chars().collect();
    let belong =
        |a: &char, b: &char| a.is_alphanumeric() && b.is_alphanumeric() && !(a.is_lowercase() && b.is_uppercase());
    let words = characters.chunk_by(belong).filter(|word| word[0].is_alphanumeric());
    words.map(|word| word.iter().flat_map(|character| character.to_lowercase()).collect()).collect()
}

/// Whether a name has one of these words.
pub(crate) fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name).iter().any(|word| wanted.contains(&word.as_str()))
}

/// Whether a column of a sheet names what was sampled, perhaps more than once.
pub(crate) fn is_subject(name: &str) -> bool {
    let key = key(name);
    role(name) == Some(Role::Series) || SUBJECT.contains(&key.strip_suffix("id").unwrap_or(&key))
}

/// Whether a column of a sheet names what sets experiments apart.
pub(crate) fn is_condition(name: &str) -> bool {
    role(name) == Some(Role::Knockout) || CONDITION.contains(&key(name).as_str())
}

/// Whether a column of a sheet names where or with which others a sample was handled.
pub(crate) fn is_batch(name: &str) -> bool {
    has_word(name, BATCH)
}

/// Whether a column of cells names the sample that each came from.
pub(crate) fn is_library(name: &str) -> bool {
    ["sample", "sampleid", "samplename", "origident", "library", "libraryid"].contains(&key(name).as_str())
}

/// Whether a column may be used without being named, or be worth a notice.
pub(crate) fn may_give_design(name: &str) -> bool {
    let places_in_time = key(name).contains("time") || ["branch", "lineage"].contains(&key(name).as_str());
    role(name).is_some()
        || is_subject(name)
        || is_library(name)
        || is_condition(name)
        || is_batch(name)
        || places_in_time
}

/// The unit in the name of a time column, in seconds: `time (h)`, `time_min`, `days`, `hpi`, `days_post_infection`.
pub(crate) fn time_unit(name: &str) -> Option<f64> {
    // A short unit alone, such as `h` or `min`, may well be a gene.
    const ALONE: [&str; 12] =
        ["hour", "hours", "minute", "minutes", "day", "days", "week", "weeks", "hpi", "hpf", "dpi", "dpf"];
    let (key, words) = (key(name), words(name));
    match &words[..] {
        [_] if ALONE.contains(&key.as_str()) => seconds(&key),
        [unit, since, _, ..] if since == "post" || since == "after" => seconds(unit),
        // The last letter of `timepoints` is no unit, and that of `time (s)` is one.
        [.., last] if TIME.contains(&key.as_str()) => seconds(last),
        _ => {
            let rests = TIME.iter().filter_map(|word| key.strip_prefix(word));
            rests.map(|rest| rest.strip_prefix("in").unwrap_or(rest)).find_map(seconds)
        }
    }
}

/// The length of a unit of time.
pub(crate) fn seconds(unit: &str) -> Option<f64> {
    match unit.to_lowercase().as_str() {
        "s" | "sec" | "secs" | "second" | "seconds" => Some(1.0),
        "m" | "min" | "mins" | "minute" | "minutes" => Some(60.0),
        "h" | "hr" | "hrs" | "hour" | "hours" | "hpi" | "hpf" => Some(3600.0),
        "d" | "day" | "days" | "dpi" | "dpf" => Some(86_400.0),
        "w" | "wk" | "wks" | "week" | "weeks" => Some(604_800.0),
        "mo" | "month" | "months" => Some(2_629_800.0),
        _ => None,
    }
}
