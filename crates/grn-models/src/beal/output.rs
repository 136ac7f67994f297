//! The posterior as tables, trajectories and sentences.

use faer::{Mat, MatRef};
use grn_core::stats::two_sided_p;
use grn_core::text::{count, thousands};
use grn_core::{Dataset, Edges, FitError, Profiles, Table, Trajectories};

use super::network::Selection;
use super::posterior::Posterior;
use super::states::States;
use super::weights::Weights;

/// D is written as two factors if it has more cells than this and they are smaller.
const LARGEST_DIRECT: usize = 1_000_000;

/// A, B, C, D and the noise, in standard units. The first column names the rows.
pub fn tables(posterior: &Posterior<'_>, data: &Dataset) -> Vec<Table> {
    let (k, variables) = (posterior.hidden(), &posterior.steps.variables);
    let (states, columns) = (numbered("state", k), k..k + variables.inputs());
    let regulators = variables.regulators.iter().map(|&gene| data.genes()[gene].clone());
    let inputs: Vec<String> =
        regulators.chain(data.inputs().names().iter().cloned()).chain(["(constant)".into()]).collect();
    let named = |name: &str, header: &str, rows: &[String]| Table::new(name).text(header, rows);

    let mut tables = Vec::new();
    if k > 0 {
        let [transition, feedback] = [0..k, columns.clone()].map(|columns| posterior.dynamics.columns(columns));
        tables.push(with(named("transition", "state", &states), &states, transition.as_ref()));
        tables.push(with(named("feedback", "regulator", &inputs), &states, feedback.transpose()));
        tables.push(with(named("emission", "gene", data.genes()), &states, posterior.emission.columns(0..k).as_ref()));
    }
    match &posterior.emission {
        Weights::Dual { left, right, .. }
            if left.nrows() * inputs.len() > LARGEST_DIRECT.max((left.nrows() + inputs.len()) * left.ncols()) =>
        {
            let factors = numbered("factor", left.ncols());
            tables.push(with(named("direct_targets", "gene", data.genes()), &factors, left.as_ref()));
            tables.push(with(named("direct_regulators", "regulator", &inputs), &factors, right.get(columns, ..)));
        }
        weights => tables.push(with(named("direct", "gene", data.genes()), &inputs, weights.columns(columns).as_ref())),
    }
    tables.push(named("noise", "gene", data.genes()).numbers("variance", posterior.noise_variances()));
    tables
}

/// The hidden states in each sample of a series, if there are any.
pub fn trajectories(posterior: &Posterior<'_>, data: &Dataset) -> Result<Option<Trajectories>, FitError> {
    let profiles = |values: &Mat<f64>, transform: fn(f64) -> f64| {
        let mut profiles = Profiles::from_fn(numbered("state", values.nrows()), data.samples().len(), |_, _| f64::NAN);
        for (column, point) in posterior.steps.samples.iter().enumerate().filter(|(_, point)| point.is_measured) {
            (0..values.nrows())
                .for_each(|state| profiles.row_mut(state)[point.sample] = transform(values[(state, column)]));
        }
        profiles
    };
    let all: Vec<usize> = (0..posterior.hidden()).collect();
    let (states, variances) = States::with_variances(posterior.steps, posterior, &all)?;
    let trajectories = Trajectories { mean: profiles(&states.means, |mean| mean), sd: profiles(&variances, f64::sqrt) };
    Ok((!all.is_empty()).then_some(trajectories))
}

/// How many edges are selected, and how many chance would give.
pub fn describe_selection(edges: &Edges, selection: Selection) -> String {
    let (rule, by_chance) = match selection {
        Selection::Z(z) => (format!("|Z| >= {z:.2}"), edges.scored as f64 * two_sided_p(z)),
        Selection::Fdr(rate) => (format!("q <= {rate}"), edges.selected() as f64 * rate),
    };
    let (selected, by_chance) = (thousands(edges.selected()), thousands(by_chance.round() as usize));
    format!("Selected {selected} of {} at {rule}; expect up to {by_chance} by chance.", count(edges.scored, "edge"))
}

fn with(table: Table, headers: &[String], values: MatRef<'_, f64>) -> Table {
    headers
        .iter()
        .zip(values.col_iter())
        .fold(table, |table, (header, column)| table.numbers(header, column.iter().copied()))
}

fn numbered(noun: &str, count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("{noun}{number}")).collect()
}
