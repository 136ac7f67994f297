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
    &["basemean", "log2foldchange", "lfcse", "pvalue", "padj", "logfc", "logcpm", "fdr", "aveexpr", "adjpval"];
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
const KNOCKOUT: &[&str] = &["knockout", "knockouts", "knockdown", "knockdowns", "ko", "deletedgenes", "intervention"];
const TIME: &[&str] = &["time", "times", "timepoint", "timepoints"];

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
    const NAMES: [&str; 8] =
        ["total", "totals", "grand total", "n_unmapped", "n_multimapping", "n_nofeature", "n_ambiguous", "sum"];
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

/// The unit in the name of a time column, in seconds: `time (h)`, `time_min`, `days`.
pub(crate) fn time_unit(name: &str) -> Option<f64> {
    let key = key(name);
    let mut units =
        TIME.iter().filter_map(|word| key.strip_prefix(word)).map(|rest| rest.strip_prefix("in").unwrap_or(rest));
    // A short unit alone, such as `h` or `min`, may well be a gene.
    let alone = ["hour", "hours", "minute", "minutes", "day", "days", "week", "weeks"].contains(&key.as_str());
    if alone { seconds(&key) } else { units.rfind(|unit| seconds(unit).is_some()).and_then(seconds) }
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
