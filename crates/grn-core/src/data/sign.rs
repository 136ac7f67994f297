use std::cmp::Ordering;

/// Whether a regulator raises or lowers its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    /// Activation.
    Plus,
    /// Repression.
    Minus,
    /// The learner cannot tell.
    Unknown,
}

impl Sign {
    /// The sign of an effect; unknown for zero.
    #[inline]
    pub fn of(effect: f64) -> Self {
        match effect.partial_cmp(&0.0) {
            Some(Ordering::Greater) => Self::Plus,
            Some(Ordering::Less) => Self::Minus,
            _ => Self::Unknown,
        }
    }

    /// -1 for a repression. An edge without a sign counts as an activation.
    pub fn factor(self) -> f64 {
        if self == Self::Minus { -1.0 } else { 1.0 }
    }

    /// `+`, `-` or nothing.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Minus => "-",
            Self::Unknown => "",
        }
    }
}
