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

/// DREAM4's area, by row order. A hit at rank k with w false edges above it adds 1 - w ln(k / (k - 1)).
pub fn dream4_aupr(hits: &[bool], positives: f64, pairs: f64) -> f64 {
    let (mut area, mut right) = (0.0, 0.0);
    for (_, rank) in hits.iter().zip(1u32..).filter(|(hit, _)| **hit) {
        right += 1.0;
        let rank = f64::from(rank);
        area += if rank == 1.0 { 1.0 } else { 1.0 - (rank - right) * (rank / (rank - 1.0)).ln() };
    }
    // The edges that the list misses come at an even rate among the unlisted pairs.
    let (listed, missed) = (hits.len() as f64, positives - right);
    if missed > 0.0 {
        let rate = missed / (pairs - listed);
        let head_start = if listed > 0.0 { (right - listed * rate) * (pairs / listed).ln() } else { 0.0 };
        area += rate * (missed + head_start);
    }
    area / positives
}

/// DREAM5's area, by row order: the trapezoids under precision from rank 1 on, over those of a perfect ranking.
pub fn dream5_aupr(hits: &[bool], positives: f64, pairs: f64) -> f64 {
    let mut last = Point { wrong: 0.0, right: 0.0 };
    let mut area = 0.0;
    let mut advance = |last: &mut Point, next: Point| {
        if last.rank() > 0.0 {
            area += (next.right - last.right) * next.precision().midpoint(last.precision());
        }
        *last = next;
    };
    for &hit in hits {
        let next = Point { wrong: last.wrong + f64::from(!hit), right: last.right + f64::from(hit) };
        advance(&mut last, next);
    }
    let (listed, steps) = (last, (pairs - last.rank()).min(TAIL_STEPS));
    for step in 1..=steps as usize {
        let share = step as f64 / steps;
        let wrong = listed.wrong + share * (pairs - positives - listed.wrong);
        advance(&mut last, Point { wrong, right: listed.right + share * (positives - listed.right) });
    }
    area / (positives - 1.0).max(1.0)
}
