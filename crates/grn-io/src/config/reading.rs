//! Choices in how a table is read.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where a table has its genes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GenesIn {
    /// Wherever the corner cell, a time column, the sample sheet or the regulator list shows; else in rows.
    #[default]
    Auto,
    /// One row for each gene.
    Rows,
    /// One column for each gene.
    Columns,
}

/// How the rows of a gene that is listed more than once become one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Repeated {
    /// Their mean.
    #[default]
    Mean,
    /// Their sum.
    Sum,
    /// The row that varies most.
    MostVariable,
}
