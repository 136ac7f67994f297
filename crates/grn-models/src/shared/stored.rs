//! A matrix in a saved model: its size, and its values column after column.

use faer::{Mat, MatRef};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
struct Stored {
    rows: u32,
    columns: u32,
    values: Vec<f64>,
}

pub fn serialize<S: Serializer>(matrix: &Mat<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    let values = (0..matrix.ncols()).flat_map(|column| matrix.col_as_slice(column)).copied().collect();
    Stored { rows: matrix.nrows() as u32, columns: matrix.ncols() as u32, values }.serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Mat<f64>, D::Error> {
    let Stored { rows, columns, values } = Stored::deserialize(deserializer)?;
    let (rows, columns) = (rows as usize, columns as usize);
    if rows.checked_mul(columns) != Some(values.len()) {
        return Err(D::Error::custom("a matrix does not have the size that it states"));
    }
    Ok(MatRef::from_column_major_slice(&values, rows, columns).to_owned())
}
