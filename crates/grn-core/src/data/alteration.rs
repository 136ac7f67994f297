//! The names of alterations, such as `KEAP1:mut`, and how they are said.

/// What happened to a gene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// A variant that changes its protein.
    Mutation,
    /// A high gain of copies.
    Amplification,
    /// A deep loss.
    Deletion,
    /// Anything else that a 0/1 matrix marks.
    Other,
}

impl Change {
    /// The name of this change to a gene.
    pub fn name(self, gene: &str) -> String {
        format!("{gene}{}", self.suffix())
    }

    /// The subject and the change of a [`name`](Self::name). Any other name is its own subject.
    pub fn of(name: &str) -> (&str, Self) {
        let named = [Self::Mutation, Self::Amplification, Self::Deletion];
        named
            .into_iter()
            .find_map(|change| Some((name.strip_suffix(change.suffix())?, change)))
            .unwrap_or((name, Self::Other))
    }

    /// The gene that an alteration's name refers to, also in spellings such as `EGFR_amp`.
    pub fn gene(name: &str) -> &str {
        const WORDS: [&str; 9] =
            ["mut", "mutation", "amp", "amplification", "gain", "del", "deletion", "loss", "fusion"];
        let split = name.rsplit_once([':', '_', '.', '-', ' ']);
        split.filter(|(_, word)| WORDS.contains(&word.to_lowercase().as_str())).map_or(name, |(gene, _)| gene)
    }

    /// `mutated`, `amplified`, `deleted` or `altered`.
    pub fn participle(self) -> &'static str {
        match self {
            Self::Mutation => "mutated",
            Self::Amplification => "amplified",
            Self::Deletion => "deleted",
            Self::Other => "altered",
        }
    }

    fn suffix(self) -> &'static str {
        match self {
            Self::Mutation => ":mut",
            Self::Amplification => ":amp",
            Self::Deletion => ":del",
            Self::Other => "",
        }
    }
}

/// Alterations of which any will do: `KEAP1 or NFE2L2 mutated`, or `EGFR amplified or PTEN deleted`.
///
/// ```
/// let said = grn_core::alteration::any_of(["KEAP1:mut", "EGFR:amp", "NFE2L2:mut"]);
/// assert_eq!(said, "KEAP1 or NFE2L2 mutated or EGFR amplified");
/// ```
pub fn any_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut parts: Vec<(&str, Change)> = names.into_iter().map(Change::of).collect();
    parts.sort_by_key(|part| part.1 as u8);
    let clause = |alike: &[(&str, Change)]| {
        let subjects: Vec<&str> = alike.iter().map(|part| part.0).collect();
        format!("{} {}", subjects.join(" or "), alike[0].1.participle())
    };
    parts.chunk_by(|a, b| a.1 == b.1).map(clause).collect::<Vec<_>>().join(" or ")
}
