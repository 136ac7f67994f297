//! Makes the gene names of a file fit to use.

use grn_core::Expression;
use grn_core::stats::{Scale, varies};
use grn_core::text::{count, examples};

use super::matrix::Matrix;
use crate::config::Repeated;
use grn_core::names::groups;

impl Matrix {
    /// Merges repeated genes, and points out names that a spreadsheet has turned into dates.
    pub fn tidy_genes(&mut self, policy: Repeated) {
        let names = self.expression.names();
        let dates: Vec<&String> = names.iter().filter(|name| is_date(name)).collect();
        if !dates.is_empty() {
            self.notices.push(format!(
                "kept {} that a spreadsheet seems to have turned into dates: {}",
                count(dates.len(), "gene name"),
                examples(dates)
            ));
        }
        let genes = groups(names);
        if genes.len() == names.len() {
            return;
        }
        let describe = |rows: &Vec<usize>| match self.gene_lines.is_empty() {
            true => names[rows[0]].clone(),
            false => format!(
                "{} (lines {})",
                names[rows[0]],
                examples(rows.iter().map(|&row| self.gene_lines[row].to_string()))
            ),
        };
        let repeated: Vec<String> = genes.iter().filter(|rows| rows.len() > 1).map(describe).collect();
        let policy = if are_summed(&self.expression) { Repeated::Sum } else { policy };
        let taken = match policy {
            Repeated::Mean => "mean",
            Repeated::Sum => "sum",
            Repeated::MostVariable => "most variable row",
        };
        self.notices.push(format!(
            "took the {taken} of {}: {}. `repeated` picks mean, sum or most_variable",
            count(repeated.len(), "repeated gene"),
            examples(&repeated)
        ));
        let names = genes.iter().map(|rows| names[rows[0]].clone()).collect();
        self.merge_genes(names, &genes, policy);
    }

    /// Makes one gene, with one of `names`, of each group of rows.
    pub(super) fn merge_genes(&mut self, names: Vec<String>, groups: &[Vec<usize>], policy: Repeated) {
        self.expression = match std::mem::take(&mut self.expression) {
            ref old @ Expression::Streamed(ref cells) if are_summed(old) => cells.regrouped(names, groups).into(),
            old => {
                let old = old.in_memory();
                old.alike(names, old.samples(), |gene| merge(&old, &groups[gene], policy))
            }
        };
    }
}

/// Many cells are visited one at a time, where rows can only be added up.
fn are_summed(expression: &Expression) -> bool {
    matches!(expression, Expression::Streamed(_)) && expression.is_large()
}

fn merge(expression: &Expression, rows: &[usize], policy: Repeated) -> Vec<f64> {
    let values: Vec<_> = rows.iter().map(|&row| expression.row(row)).collect();
    let rows = || values.iter().map(|row| &row[..]);
    if policy == Repeated::MostVariable {
        let spread = |row: &[f64]| if varies(row) { Scale::of(row).sd } else { 0.0 };
        return rows().max_by(|a, b| spread(a).total_cmp(&spread(b))).unwrap_or_default().to_vec();
    }
    let merged = |sample: usize| {
        let present = || rows().map(|row| row[sample]).filter(|value| !value.is_nan());
        let sum = present().reduce(|a, b| a + b).unwrap_or(f64::NAN);
        if policy == Repeated::Mean { sum / present().count() as f64 } else { sum }
    };
    (0..expression.samples()).map(merged).collect()
}

/// `2-Sep`, `Sep-02`, `2024-09-02` or `9/2/2024`.
fn is_date(name: &str) -> bool {
    const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let parts: Vec<&str> = name.split(['-', '/']).collect();
    let numbers = parts.iter().filter(|part| part.parse::<u16>().is_ok()).count();
    let months = parts.iter().filter(|part| MONTHS.contains(part)).count();
    numbers + months == parts.len() && matches!((numbers, months), (1 | 2, 1) | (3, 0))
}
