//! Areas under the curves of a ranking, of which only the hits and misses are known.

/// A drawn curve keeps a point whenever recall or the share of false edges has grown by one part in this many.
const DRAWN_STEPS: usize = 200;
/// Far down an unlisted tail precision barely changes, so the tail is integrated in at most this many steps.
const TAIL_STEPS: f64 = 1e6;

/// The false and the true edges so far.
#[derive(Clone, Copy)]
struct Point {
    wrong: f64,
    right: f64,
}

impl Point {
    fn rank(self) -> f64 {
        self.wrong + self.right
    }

    fn precision(self) -> f64 {
        self.right / self.rank()
    }

    fn towards(self, other: Self, share: f64) -> Self {
        let between = |from: f64, to: f64| from + share * (to - from);
        Self { wrong: between(self.wrong, other.wrong), right: between(self.right, other.right) }
    }
}

/// A ranking in which tied edges enter together, and so do all unlisted pairs.
pub struct Curve {
    /// At the start, after each run of tied scores, and after the unlisted pairs.
    points: Vec<Point>,
    end: Point,
}

impl Curve {
    pub fn new(hits: &[bool], scores: &[f64], positives: usize, pairs: usize) -> Self {
        let mut point = Point { wrong: 0.0, right: 0.0 };
        let mut points = vec![point];
        for (rank, &hit) in hits.iter().enumerate() {
            point.right += f64::from(hit);
            point.wrong += f64::from(!hit);
            if scores.get(rank + 1) != Some(&scores[rank]) {
                points.push(point);
            }
        }
        let end = Point { wrong: (pairs - positives) as f64, right: positives as f64 };
        points.extend((hits.len() < pairs).then_some(end));
        Self { points, end }
    }

    /// The sum over steps of the gain in recall times the precision after it.
    pub fn average_precision(&self) -> f64 {
        self.sum(|from, to| (to.right - from.right) * to.right / to.rank()) / self.end.right
    }

    /// DREAM4's area. Within a tie, hits come at their expected rate, as they do among the unlisted pairs. A lone hit at
    /// rank k with w false edges above it adds 1 - w ln(k / (k - 1)).
    pub fn dream4_aupr(&self) -> f64 {
        let area = |from: Point, to: Point| {
            let hits = to.right - from.right;
            let rate = hits / (to.rank() - from.rank());
            let head_start = from.right - from.rank() * rate;
            rate * (hits + if from.rank() > 0.0 { head_start * (to.rank() / from.rank()).ln() } else { 0.0 })
        };
        self.sum(area) / self.end.right
    }

    /// DREAM5's area: the trapezoids under precision from rank 1 on, over those of a perfect ranking. With one true edge
    /// that has none, and DREAM4's area stands in.
    pub fn dream5_aupr(&self) -> f64 {
        if self.end.right < 2.0 {
            return self.dream4_aupr();
        }
        let area = |from: Point, to: Point| {
            let steps = if to.right > from.right { (to.rank() - from.rank()).min(TAIL_STEPS) as usize } else { 0 };
            let precision = |step: usize| from.towards(to, step as f64 / steps as f64).precision();
            let first = usize::from(from.rank() == 0.0);
            let heights: f64 = (first..steps).map(|step| precision(step).midpoint(precision(step + 1))).sum();
            heights * (to.right - from.right) / steps.max(1) as f64
        };
        self.sum(area) / (self.end.right - 1.0)
    }

    /// The trapezoids under the true edges, against the false ones.
    pub fn auroc(&self) -> f64 {
        self.sum(|from, to| (to.wrong - from.wrong) * from.right.midpoint(to.right)) / (self.end.right * self.end.wrong)
    }

    /// The precision among as many edges as are true. Within a tie, hits come at their expected rate.
    pub fn early_precision(&self) -> f64 {
        let cut = self.end.right;
        let share_above_cut =
            |from: Point, to: Point| ((cut - from.rank()) / (to.rank() - from.rank())).clamp(0.0, 1.0);
        self.sum(|from, to| (to.right - from.right) * share_above_cut(from, to)) / cut
    }

    /// Enough points to draw it, as (false edges, true edges).
    pub fn thinned(&self) -> Vec<(usize, usize)> {
        let counts = |point: &Point| (point.wrong as usize, point.right as usize);
        let (mut kept, end): (Vec<_>, _) = (self.points.iter().map(counts).collect(), counts(&self.end));
        kept.dedup_by_key(|point| (DRAWN_STEPS * point.0 / end.0, DRAWN_STEPS * point.1 / end.1));
        kept
    }

    fn sum(&self, term: impl Fn(Point, Point) -> f64) -> f64 {
        self.points.windows(2).map(|step| term(step[0], step[1])).sum()
    }
}
