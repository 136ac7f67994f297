//! The data as the model sees them: standardised, and cut into steps from one time point to the next.

use std::collections::BTreeMap;

use faer::Mat;
use grn_core::Dataset;
use grn_core::linalg::{product, row_dots, select_columns};
use grn_core::stats::Scale;
use serde::{Deserialize, Serialize};

use super::grid::{TimePoint, time_points};

/// How samples become standard values, and what drives a step: regulators, then known inputs, then a constant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variables {
    pub genes: Vec<Scale>,
    pub known: Vec<Scale>,
    pub regulators: Vec<usize>,
}

impl Variables {
    /// The number of values that drive a step.
    pub fn inputs(&self) -> usize {
        self.regulators.len() + self.known.len() + 1
    }

    /// The inputs that follow the regulators, in one sample.
    pub fn known_in(&self, data: &Dataset, sample: usize) -> impl Iterator<Item = f64> {
        self.known.iter().zip(data.inputs().rows()).map(move |(scale, row)| scale.standardise(row[sample])).chain([1.0])
    }
}

/// Series of one length. Their columns are adjacent and in the order that the smoother takes: time by time.
pub struct Batch {
    pub first: usize,
    pub times: usize,
    pub series: usize,
}

/// A missing value.
pub struct Gap {
    pub gene: usize,
    /// The step of which it is an output; none at the start of a series.
    pub output: Option<usize>,
    /// The input row and the step, if it drives one.
    pub input: Option<(usize, usize)>,
}

/// Every step of every series. A *column* is a time point in the order of the batches.
pub struct Steps {
    pub variables: Variables,
    pub batches: Vec<Batch>,
    /// The time point of each column.
    pub samples: Vec<TimePoint>,
    /// The column at which each step begins.
    pub earlier: Vec<usize>,
    /// The column at which each step ends.
    pub later: Vec<usize>,
    pub gaps: Vec<Gap>,
    /// The values, with zero in each gap.
    pub table: Table,
}

/// Inputs and outputs with a column for each step, and the sums over steps that do not involve the states.
pub struct Table {
    pub inputs: Mat<f64>,
    pub outputs: Mat<f64>,
    /// For each input, the summed variance of its gaps.
    pub input_variances: Vec<f64>,
    /// For each gene, the expected sum of squares.
    pub output_squares: Vec<f64>,
    /// Absent if there are more inputs than steps: the regressions then work in the dual.
    pub products: Option<Products>,
}

/// The products of means that the primal form needs.
pub struct Products {
    pub inputs: Mat<f64>,
    pub outputs_by_inputs: Mat<f64>,
}

impl Steps {
    pub fn new(data: &Dataset) -> Self {
        let mut by_length: BTreeMap<usize, Vec<Vec<TimePoint>>> = BTreeMap::new();
        for series in time_points(data).into_iter().filter(|series| series.len() > 1) {
            by_length.entry(series.len()).or_default().push(series);
        }
        let (mut batches, mut samples, mut earlier, mut later) = (vec![], vec![], vec![], vec![]);
        for (times, members) in by_length {
            let (first, series) = (samples.len(), members.len());
            samples.extend((0..times).flat_map(|time| members.iter().map(move |member| member[time])));
            earlier.extend(first..samples.len() - series);
            later.extend(first + series..samples.len());
            batches.push(Batch { first, times, series });
        }
        let of_gene = |row: &[f64]| Scale::of(&samples.iter().map(|point| point.value(row)).collect::<Vec<_>>());
        let of_input = |row: &[f64]| Scale::of(&earlier.iter().map(|&at| row[samples[at].sample]).collect::<Vec<_>>());
        let variables = Variables {
            genes: data.expression.rows().map(of_gene).collect(),
            known: data.inputs().rows().map(of_input).collect(),
            regulators: data.regulator_genes(),
        };

        let mut gaps = Vec::new();
        let values = Mat::from_fn(variables.genes.len(), samples.len(), |gene, column| {
            let value = samples[column].value(data.expression.row(gene));
            if !value.is_nan() {
                return variables.genes[gene].standardise(value);
            }
            let input = variables.regulators.binary_search(&gene).ok().zip(earlier.binary_search(&column).ok());
            gaps.push(Gap { gene, output: later.binary_search(&column).ok(), input });
            0.0
        });
        let mut inputs = Mat::zeros(variables.inputs(), earlier.len());
        for (step, &column) in earlier.iter().enumerate() {
            let regulators = variables.regulators.iter().map(|&gene| values[(gene, column)]);
            let all = regulators.chain(variables.known_in(data, samples[column].sample));
            inputs.col_as_slice_mut(step).iter_mut().zip(all).for_each(|(cell, value)| *cell = value);
        }
        let table = Table::new(inputs, select_columns(&values, &later));
        Self { variables, batches, samples, earlier, later, gaps, table }
    }

    /// The number of steps.
    pub fn count(&self) -> usize {
        self.earlier.len()
    }

    pub fn genes(&self) -> usize {
        self.variables.genes.len()
    }

    /// The number of series.
    pub fn series(&self) -> usize {
        self.samples.len() - self.count()
    }

    /// Writes one value for each gap into matrices shaped like the table's.
    pub fn fill(&self, values: &[f64], inputs: &mut Mat<f64>, outputs: &mut Mat<f64>) {
        for (gap, &value) in self.gaps.iter().zip(values) {
            gap.input.inspect(|&cell| inputs[cell] = value);
            gap.output.inspect(|&step| outputs[(gap.gene, step)] = value);
        }
    }
}

impl Table {
    /// A table of values without uncertainty.
    pub fn new(inputs: Mat<f64>, outputs: Mat<f64>) -> Self {
        let products = (inputs.nrows() <= inputs.ncols()).then(|| Products::new(&inputs, &outputs));
        let output_squares = row_dots(&outputs, &outputs);
        Self { input_variances: vec![0.0; inputs.nrows()], output_squares, products, inputs, outputs }
    }
}

impl Products {
    pub fn new(inputs: &Mat<f64>, outputs: &Mat<f64>) -> Self {
        Self {
            inputs: product(inputs.as_ref(), inputs.transpose()),
            outputs_by_inputs: product(outputs.as_ref(), inputs.transpose()),
        }
    }
}
