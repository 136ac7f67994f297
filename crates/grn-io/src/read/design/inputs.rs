//! Known inputs, such as a dose.

use grn_core::Profiles;
use grn_core::text::shorten;

use crate::Result;
use crate::read::sheet::Sheet;

/// The columns called `names`, as numbers.
pub(crate) fn inputs(sheet: &Sheet, names: &[String], samples: usize) -> Result<Profiles> {
    let mut values = Vec::new();
    for name in names {
        let column = sheet.required(name, "inputs")?;
        for (row, label) in column.labels.iter().enumerate() {
            let value = sheet.decimal.parse(label.as_bytes()).ok().filter(|value| !value.is_nan());
            let problem =
                || format!("input `{name}` is `{}` here. An input needs a number in every sample", shorten(label));
            values.push(value.ok_or_else(|| sheet.error(row, problem()))?);
        }
    }
    Ok(Profiles::new(names.to_vec(), samples, values))
}
