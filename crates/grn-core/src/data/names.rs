//! Matches names from one file with those of another.

use std::collections::HashMap;
use std::sync::Arc;

/// Finds names exactly, or else across letter case, spaces and a version suffix where only one name fits.
pub struct NameIndex<'a> {
    names: &'a [String],
    exact: HashMap<&'a str, usize>,
    /// `None` where several names share the key.
    loose: HashMap<String, Option<usize>>,
    aliases: Aliases,
}

/// Other names of genes, such as the IDs of those that go by their symbols.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Aliases(Arc<HashMap<String, Option<String>>>);

/// From pairs of an alias and the name that it stands for. An alias of several genes finds none.
impl FromIterator<(String, String)> for Aliases {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        let mut names = HashMap::new();
        for (alias, name) in pairs {
            let known = names.entry(loose_key(&alias)).or_insert_with(|| Some(name.clone()));
            known.take_if(|known| *known != name);
        }
        Self(names.into())
    }
}

impl<'a> NameIndex<'a> {
    /// An index of `names`.
    pub fn new(names: &'a [String]) -> Self {
        let mut loose = HashMap::new();
        for (index, name) in names.iter().enumerate() {
            loose.entry(loose_key(name)).and_modify(|found| *found = None).or_insert(Some(index));
        }
        Self { names, exact: names.iter().map(String::as_str).zip(0..).collect(), loose, aliases: Aliases::default() }
    }

    /// The same index, which also finds a name by any of its aliases.
    #[must_use]
    pub fn with_aliases(self, aliases: &Aliases) -> Self {
        Self { aliases: aliases.clone(), ..self }
    }

    /// The names that it finds.
    pub fn names(&self) -> &'a [String] {
        self.names
    }

    /// The position of the name that `name` means.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).copied().or_else(|| {
            let key = loose_key(name);
            let by_alias = || self.exact.get(self.aliases.0.get(&key)?.as_deref()?).copied();
            self.loose.get(&key).copied().unwrap_or_else(by_alias)
        })
    }

    /// The position here of each of `names`, where the two names mean each other and no third.
    pub fn find_each(&self, names: &[String]) -> Vec<Option<usize>> {
        let theirs = NameIndex::new(names);
        let find = |name: &String| {
            self.find(name).filter(|&found| theirs.find(&self.names[found]).is_some_and(|back| names[back] == *name))
        };
        names.iter().map(find).collect()
    }

    /// How many of `names` are found.
    pub fn count(&self, names: &[String]) -> usize {
        names.iter().filter(|name| self.find(name).is_some()).count()
    }
}

fn loose_key(name: &str) -> String {
    // Only an accession has versions: in `AC004381.6` or `B2.2` the suffix tells two genes apart.
    let is_accession =
        |stem: &str| ["ens", "nm_", "nr_", "xm_", "xr_", "np_"].iter().any(|prefix| stem.starts_with(prefix));
    let mut key: String =
        name.chars().filter(|character| !character.is_whitespace()).flat_map(char::to_lowercase).collect();
    if let Some((stem, version)) = key.rsplit_once('.')
        && is_accession(stem)
        && version.parse::<u16>().is_ok()
    {
        key.truncate(stem.len());
    }
    key
}

/// The positions of `names` in their alphabetical order.
pub fn by_name(names: &[String]) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..names.len()).collect();
    positions.sort_by_key(|&position| &names[position]);
    positions
}

/// The positions of each name that occurs more than once, in order of first occurrence.
pub fn repeats(names: &[String]) -> Vec<Vec<usize>> {
    groups(names).into_iter().filter(|positions| positions.len() > 1).collect()
}

/// The positions of each distinct key, in order of first occurrence.
pub fn groups<K: Eq + std::hash::Hash>(keys: impl IntoIterator<Item = K>) -> Vec<Vec<usize>> {
    let (mut index, mut groups) = (HashMap::new(), Vec::<Vec<usize>>::new());
    for (position, key) in keys.into_iter().enumerate() {
        let group = *index.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(group + 1), Vec::new);
        groups[group].push(position);
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_loosely_only_where_one_name_fits() {
        let names = ["TP53", "ENSG01.5", "Dl", "dl", "AC1.2"].map(String::from);
        let index = NameIndex::new(&names);
        let found = ["tp53", "ENSG01", "ensg01.7", "dl", "DL", "AC1.3"].map(|name| index.find(name));
        assert_eq!(found, [Some(0), Some(1), Some(1), Some(3), None, None]);
        assert_eq!(index.find_each(&["Tp53", "TP53", "ensg01"].map(String::from)), [None, Some(0), Some(1)]);
    }

    #[test]
    fn an_alias_finds_its_one_gene_and_hides_no_name() {
        let names = ["A", "B"].map(String::from);
        let pairs = [("ENSG1.2", "A"), ("b", "A"), ("both", "A"), ("both", "B")];
        let aliases = pairs.into_iter().map(|(alias, name)| (alias.into(), name.into())).collect();
        let index = NameIndex::new(&names).with_aliases(&aliases);
        assert_eq!(["ensg1", "b", "both"].map(|name| index.find(name)), [Some(0), Some(1), None]);
    }
}
