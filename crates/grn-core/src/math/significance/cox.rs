//! Cox's proportional hazards with one covariate, and Efron's rule for tied times.

use super::Tested;
use crate::stats::{Scale, two_sided_p, varies};

const MOST_STEPS: usize = 50;
const TOLERANCE: f64 = 1e-9;
/// Where a covariate orders the events perfectly its effect has no bound, and stops at this for one standard deviation.
const LARGEST_EFFECT: f64 = 10.0;
/// Keeps every hazard finite and above zero.
const LARGEST_LOG_HAZARD: f64 = 300.0;

/// How long one subject was followed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// The time of the event, or of the last sight.
    pub time: f64,
    /// Whether the event was seen. If not, the time is censored.
    pub is_event: bool,
}

/// Subjects, ready to be tested against any covariate.
pub struct Cox {
    /// Each subject's number and outcome, latest first.
    subjects: Vec<(usize, Outcome)>,
}

/// The log partial likelihood at one effect, its slope, and minus its curvature.
#[derive(Clone, Copy, Default)]
struct Likelihood {
    value: f64,
    slope: f64,
    information: f64,
}

impl Cox {
    /// Sorts the subjects.
    pub fn new(outcomes: &[Outcome]) -> Self {
        let mut subjects: Vec<(usize, Outcome)> = outcomes.iter().copied().enumerate().collect();
        subjects.sort_by(|a, b| b.1.time.total_cmp(&a.1.time));
        Self { subjects }
    }

    /// The log hazard ratio for one unit of the covariate, with the p-value of the likelihood ratio.
    pub fn test(&self, covariate: &[f64]) -> Tested {
        if !varies(covariate) {
            return Tested::NOTHING;
        }
        let scale = Scale::of(covariate);
        let standard: Vec<f64> = covariate.iter().map(|&value| scale.standardise(value)).collect();
        let null = self.likelihood(&standard, 0.0);
        let (mut effect, mut best, mut damping) = (0.0, null, 1.0);
        for _ in 0..MOST_STEPS {
            let step = damping * best.slope / best.information.max(f64::EPSILON);
            let next = (effect + step).clamp(-LARGEST_EFFECT, LARGEST_EFFECT);
            if (next - effect).abs() < TOLERANCE {
                break;
            }
            match self.likelihood(&standard, next) {
                better if better.value >= best.value => (effect, best, damping) = (next, better, 1.0),
                _ => damping /= 2.0,
            }
        }
        Tested { effect: effect / scale.sd, p: two_sided_p((2.0 * (best.value - null.value)).sqrt()) }
    }

    fn likelihood(&self, covariate: &[f64], effect: f64) -> Likelihood {
        // The sums of the hazard, and of the hazard times the covariate and its square.
        let (mut total, mut at_risk) = (Likelihood::default(), [0.0; 3]);
        for tied in self.subjects.chunk_by(|a, b| a.1.time == b.1.time) {
            let (mut of_events, mut events) = ([0.0; 3], 0);
            for &(subject, outcome) in tied {
                let value = covariate[subject];
                let log_hazard = (effect * value).clamp(-LARGEST_LOG_HAZARD, LARGEST_LOG_HAZARD);
                let terms = [1.0, value, value * value].map(|power| power * log_hazard.exp());
                at_risk = std::array::from_fn(|power| at_risk[power] + terms[power]);
                if outcome.is_event {
                    of_events = std::array::from_fn(|power| of_events[power] + terms[power]);
                    events += 1;
                    total.value += log_hazard;
                    total.slope += value;
                }
            }
            for earlier in 0..events {
                let gone = f64::from(earlier) / f64::from(events);
                let [hazard, first, second] = std::array::from_fn(|power| at_risk[power] - gone * of_events[power]);
                total.value -= hazard.ln();
                total.slope -= first / hazard;
                total.information += second / hazard - (first / hazard).powi(2);
            }
        }
        total
    }
}
