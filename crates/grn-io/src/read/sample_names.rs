//! Finds a sample under the name that another file gives it.

use std::collections::HashMap;

use grn_core::names::NameIndex;

/// What aligners and counters leave after a sample's name.
const ENDINGS: [&str; 8] = ["bam", "sam", "cram", "out", "sorted", "sortedbycoord", "aligned", "sort"];
/// TCGA's codes for the types of sample that are no tumour.
const NORMAL_TYPES: std::ops::Range<u8> = 10..30;

/// Finds names as [`NameIndex`] does, or else across R's `make.names`, the path of a BAM file, and TCGA barcodes of any
/// length, where only one name fits.
pub(crate) struct SampleIndex<'a> {
    names: NameIndex<'a>,
    /// `None` where several names share the key.
    plain: HashMap<String, Option<usize>>,
    by_patient: HashMap<String, Vec<(Option<u8>, usize)>>,
}

impl<'a> SampleIndex<'a> {
    pub fn new(names: &'a [String]) -> Self {
        let (mut plain, mut by_patient) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for (place, name) in names.iter().enumerate() {
            plain.entry(plain_key(name)).and_modify(|found| *found = None).or_insert(Some(place));
            if let Some(Barcode { patient, sample_type }) = Barcode::parse(name) {
                by_patient.entry(patient).or_default().push((sample_type, place));
            }
        }
        Self { names: NameIndex::new(names), plain, by_patient }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.find(name).or_else(|| *self.plain.get(&plain_key(name))?).or_else(|| self.find_barcode(name))
    }

    /// The same patient and type of sample. A barcode without a type stands for the patient's first tumour.
    fn find_barcode(&self, name: &str) -> Option<usize> {
        let barcode = Barcode::parse(name)?;
        let fits = |&&(other, _): &&(Option<u8>, usize)| match (barcode.sample_type, other) {
            (Some(own), Some(other)) => own == other,
            (own, other) => !own.or(other).is_some_and(|code| NORMAL_TYPES.contains(&code)),
        };
        let found = self.by_patient.get(&barcode.patient)?.iter().filter(fits);
        found.min_by_key(|(sample_type, _)| sample_type.unwrap_or(u8::MAX)).map(|found| found.1)
    }
}

/// Whether a name is a TCGA barcode of normal tissue or blood.
pub(crate) fn is_normal_barcode(name: &str) -> bool {
    Barcode::parse(name).and_then(|barcode| barcode.sample_type).is_some_and(|code| NORMAL_TYPES.contains(&code))
}

/// `TCGA-22-5482`, perhaps with `-01A` and more after it.
struct Barcode {
    patient: String,
    sample_type: Option<u8>,
}

impl Barcode {
    fn parse(name: &str) -> Option<Self> {
        let mut parts = name.trim().split(['-', '.', '_']);
        parts.next().filter(|project| project.eq_ignore_ascii_case("tcga"))?;
        let patient = format!("{}-{}", parts.next()?, parts.next()?).to_uppercase();
        Some(Self { patient, sample_type: parts.next().and_then(|sample| sample.get(..2)?.parse().ok()) })
    }
}

/// The words of a name in lower case, without a folder, a BAM file's endings, or the X that R puts before a digit.
fn plain_key(name: &str) -> String {
    let name = name.trim().to_lowercase();
    let is_file = [".bam", ".sam", ".cram"].iter().any(|ending| name.ends_with(ending));
    let name = if is_file { name.rsplit(['/', '\\']).next().unwrap_or_default() } else { &name };
    let name =
        name.strip_prefix('x').filter(|rest| rest.starts_with(|first: char| first.is_ascii_digit())).unwrap_or(name);
    let mut words: Vec<&str> = name.split(|character: char| !character.is_alphanumeric()).collect();
    while is_file && words.len() > 1 && words.last().is_some_and(|last| ENDINGS.contains(last)) {
        words.pop();
    }
    let key = words.join(".");
    // STAR's prefix need not end in a separator.
    key.strip_suffix("aligned").filter(|_| is_file).map_or(key.clone(), String::from)
}
