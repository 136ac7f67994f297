//! The smoother alone, on the model of `peers/statsmodels_smoother.py`: 100 outputs, 10 states, 1,000 steps.

use criterion::Criterion;
use grn_core::faer::Mat;
use grn_core::kalman::{Sequence, StateSpace};

fn main() {
    let wave = |row: usize, column: usize| ((1 + row * row + 7 * column + 3 * row * column) as f64).sin();
    let transition = Mat::from_fn(10, 10, |row, column| 0.1 * wave(row, column) + 0.5 * f64::from(row == column));
    let model = StateSpace::new(transition, Mat::from_fn(100, 10, wave), vec![0.5; 100]);
    let complete = Mat::from_fn(100, 1000, wave);
    // Scattered gaps give nearly every step its own covariance.
    let gapped = Mat::from_fn(100, 1000, |row, time| if wave(time, row) > 0.99 { f64::NAN } else { wave(row, time) });

    let mut criterion = Criterion::default().configure_from_args();
    for (name, outputs) in [("complete", complete), ("gapped", gapped)] {
        let smooth = || model.smooth(&[Sequence::new(outputs.as_ref())]).expect("the model is valid");
        println!("{name}: log-likelihood {:.6}", smooth()[0].log_likelihood);
        criterion.bench_function(&format!("smoother/{name}"), |bencher| bencher.iter(smooth));
    }
    criterion.final_summary();
}
