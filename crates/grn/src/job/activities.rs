//! Activities with their tests against traits, as a fit, a prediction and `grn activity` all give them.

use grn_core::Table;
use grn_core::activity::{Activities, Association, Trait};
use grn_core::names::groups;
use grn_core::text::{count, examples, shorten, thousands};
use grn_io::saved::{ACTIVITIES_FILE, MANY_ACTIVITIES_FILE};
use grn_io::write::{self, Folder};

/// The false discovery rate up to which a summary counts associations.
const SUMMARY_FDR: f64 = 0.05;

/// How active each regulon or module is in each sample, and what that goes with.
pub struct TestedActivities {
    /// The activities.
    pub activities: Activities,
    /// Their tests against the data set's `traits` and `survival`, smallest p first.
    pub associations: Vec<Association>,
}

impl TestedActivities {
    pub(crate) fn new(activities: Activities, traits: &[Trait]) -> Self {
        Self { associations: Association::all(&activities, traits), activities }
    }

    /// The table `associations`, if there are traits.
    pub fn table(&self) -> Option<Table> {
        (!self.associations.is_empty()).then(|| Association::table(&self.associations))
    }

    /// One sentence for each trait.
    pub fn findings(&self) -> Vec<String> {
        let describe = |rows: &Vec<usize>| {
            let tests = || rows.iter().map(|&row| &self.associations[row]);
            let found: Vec<String> = tests().filter(|test| test.q <= SUMMARY_FDR).map(describe_test).collect();
            let strongest = if found.is_empty() { String::new() } else { format!(": {}", examples(&found)) };
            let column = shorten(&self.associations[rows[0]].column);
            format!(
                "Against {column}, {} of {} have q <= {SUMMARY_FDR}{strongest}.",
                thousands(found.len()),
                count(rows.len(), "test")
            )
        };
        groups(self.associations.iter().map(|test| &test.column)).iter().map(describe).collect()
    }

    pub(crate) fn write(&self, folder: &mut Folder) -> grn_io::Result<()> {
        if self.activities.are_many() {
            folder.write_at(MANY_ACTIVITIES_FILE, |path| write::h5ad::activities(path, &self.activities))?;
        } else {
            folder.write(ACTIVITIES_FILE, |out| write::activities(out, &self.activities))?;
        }
        self.table().iter().try_for_each(|table| folder.write_table(table))
    }
}

/// `STAT1 up in treated`.
fn describe_test(test: &Association) -> String {
    let direction = if test.effect > 0.0 { "up" } else { "down" };
    let place = if test.level.is_empty() { String::new() } else { format!(" in {}", test.level) };
    format!("{} {direction}{place}", test.name)
}
