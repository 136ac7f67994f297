//! Fits time series and forecasts new ones, with typed data: `cargo run --release --example forecast_series`.

use grn::grn_core::{Run, Unit};
use grn::grn_models::simulate::{Simulator, StateSpace};
use grn::{Engine, Measurements};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let all = Measurements::from(StateSpace::default().simulate(&Run::new(1))?.data);
    let series: Vec<Unit> = all.design().units();
    let (training, new) = series.split_at(series.len() - 4);

    let engine = Engine { seed: Some(7), threads: 2, ..Engine::default() };
    for learner in ["beal", "ridge"] {
        let result = engine.fit(all.with_units(training), learner)?;
        let forecast = result.predict(all.with_units(new))?.expression.ok_or("this learner predicts no genes")?;
        println!("{learner} forecasts new series with R^2 {:.3}", forecast.accuracy.r_squared());
    }
    Ok(())
}
