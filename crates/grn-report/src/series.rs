//! Figures for time series, and for how a fit went.

use grn_core::stats::{Scale, thinned};
use grn_core::{Scree, Series, Task, Trajectories};
use maud::{Html, html};

use crate::Report;
use crate::choose::distinct;
use crate::colours::{BLACK, BLUE, GREY, RED};
use crate::plot::{Mark, Plot, panels};

const PANELS: usize = 8;
const FAINT_SERIES: usize = 25;
const POINTS: usize = 200;

pub fn section(report: &Report) -> Option<Html> {
    let mut series: Vec<&Series> = report.data.series().iter().collect();
    series.sort_by(|a, b| b.samples.len().cmp(&a.samples.len()).then(alphanumeric_sort::compare_str(&a.name, &b.name)));
    (!series.is_empty()).then(|| html! { (genes(report, &series)) @if let Some(hidden) = &report.fit.trajectories { (trajectories(hidden, &series)) } })
}

/// Each time point of a series, with its sample.
fn points(series: &Series) -> Vec<(f64, usize)> {
    thinned(&series.times.iter().copied().zip(series.samples.iter().copied()).collect::<Vec<_>>(), POINTS)
}

fn with_faint_lines(mut plot: Plot, values: &[f64], series: &[&Series]) -> Plot {
    for series in series.iter().skip(1).take(FAINT_SERIES) {
        plot.add(Mark::Faint, GREY, points(series).iter().map(|point| (point.0, values[point.1])));
    }
    plot
}

fn genes(report: &Report, series: &[&Series]) -> Html {
    let data = report.data;
    let forecaster = report.predictor.filter(|predictor| predictor.task() == Task::Forecast && predictor.is_quick());
    let forecast = forecaster.and_then(|predictor| predictor.predict(data).ok());
    let panel = |gene: usize| {
        let values = data.expression.row(gene);
        let mut plot = with_faint_lines(Plot::new(&data.genes()[gene], "time", "expression"), values, series);
        if let Some(forecast) = &forecast {
            let mut predicted = vec![f64::NAN; values.len()];
            forecast.samples.iter().zip(forecast.mean.row(gene)).for_each(|(&sample, &mean)| predicted[sample] = mean);
            let error = Scale::of(
                &predicted.iter().zip(values).map(|(mean, value)| (mean - value).powi(2)).collect::<Vec<_>>(),
            )
            .mean
            .sqrt();
            plot.add_band(
                BLUE,
                &points(series[0]).iter().map(|point| (point.0, predicted[point.1], 2.0 * error)).collect::<Vec<_>>(),
            );
        }
        plot.add(Mark::Dots, BLACK, points(series[0]).iter().map(|point| (point.0, values[point.1])));
        plot
    };
    let plots: Vec<Plot> =
        distinct(report.fit.edges.ranked.iter().map(|edge| edge.target), PANELS).into_iter().map(panel).collect();
    let fit = if forecast.is_some() {
        " The blue line forecasts each of its points from the earlier ones, within twice the gene's typical error."
    } else {
        ""
    };
    panels(
        "fit",
        &format!(
            "The targets of the best edges. Dots are series {}, and grey lines are other series.{fit}",
            series[0].name
        ),
        &plots,
    )
}

/// One panel for each hidden quantity or, if there is only one, for each series that has it.
fn trajectories(hidden: &Trajectories, series: &[&Series]) -> Html {
    let band = |row: usize, series: &Series| {
        points(series)
            .iter()
            .map(|point| (point.0, hidden.mean.row(row)[point.1], 2.0 * hidden.sd.row(row)[point.1]))
            .collect::<Vec<_>>()
    };
    let names = hidden.mean.names();
    let (plots, caption): (Vec<Plot>, String) = if names.len() == 1 {
        let panel = |series: &&Series| {
            let mut plot = Plot::new(&format!("series {}", series.name), "time", &names[0]);
            plot.add_band(RED, &band(0, series));
            plot
        };
        let present = series.iter().filter(|series| band(0, series).iter().any(|point| !point.1.is_nan()));
        (
            present.take(PANELS).map(panel).collect(),
            format!("The hidden {} in each series, within two standard deviations.", names[0]),
        )
    } else {
        let panel = |row: usize| {
            let mut plot = with_faint_lines(Plot::new(&names[row], "time", "level"), hidden.mean.row(row), series);
            plot.add_band(RED, &band(row, series[0]));
            plot
        };
        (
            (0..names.len().min(PANELS)).map(panel).collect(),
            format!(
                "Hidden states in series {}, within two standard deviations. Grey lines are other series.",
                series[0].name
            ),
        )
    };
    panels("trajectories", &caption, &plots)
}

pub fn trace(objective: &[f64]) -> Html {
    let mut plot = Plot::new("Objective", "iteration", "");
    plot.add(
        Mark::Line,
        BLUE,
        thinned(&(1..).map(f64::from).zip(objective.iter().copied()).collect::<Vec<_>>(), 2 * POINTS),
    );
    plot.figure(
        "How well the model explained the data as the fit went on, any warm-up included. It should level off.",
        (330.0, 240.0),
    )
}

pub fn scree(scree: &Scree) -> Html {
    let mut plot = Plot::new("Hankel scree", "singular values", "share of their sum");
    for values in scree.svs.iter().take(FAINT_SERIES) {
        let total: f64 = values.iter().sum();
        plot.add(
            Mark::Faint,
            BLUE,
            (1..=values.len().min(POINTS)).map(|count| (count as f64, values[..count].iter().sum::<f64>() / total)),
        );
    }
    let (longest, dim) = (scree.svs.iter().map(Vec::len).max().unwrap_or(1).min(POINTS) as f64, scree.dim as f64);
    plot.add(Mark::Dashed, BLACK, [(1.0, scree.cutoff), (longest, scree.cutoff)]).add(
        Mark::Line,
        RED,
        [(dim, 0.0), (dim, 1.0)],
    );
    plot.figure(
        &format!(
            "One line for each series. They pass the cutoff of {} (dashed) at {} states.",
            scree.cutoff, scree.dim
        ),
        (330.0, 240.0),
    )
}
