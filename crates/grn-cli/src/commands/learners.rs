use grn::{Engine, Result};
use grn_core::Entry;

use crate::console::print;
use crate::{reference, summary};

/// List the learners, or show one's settings as a config template
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grn learners beal >> study.toml")]
pub struct Args {
    /// The learner whose settings to show
    kind: Option<String>,
    /// Print a JSON Schema of the config, for editors
    #[arg(long, conflicts_with = "kind")]
    schema: bool,
    /// Print every setting as Markdown
    #[arg(long, conflicts_with_all = ["kind", "schema"])]
    reference: bool,
}

impl Args {
    pub fn run(self, engine: &Engine) -> Result<()> {
        let registry = &engine.registry;
        if self.schema {
            return print(format!("{:#}", grn_io::config::json_schema(registry)));
        } else if self.reference {
            return print(reference::markdown(registry).trim_end());
        }
        let Some(kind) = self.kind else {
            let rows = |entry: &Entry| {
                [
                    vec![entry.kind.into(), reference::headline(&(entry.schema)())],
                    vec![String::new(), reference::uses(entry)],
                ]
            };
            let list = summary::aligned(registry.entries().iter().flat_map(rows).collect());
            return print(list + "`grn learners KIND` shows a learner's settings.");
        };
        let entry = registry.get(&kind)?;
        let schema = (entry.schema)();
        let about = textwrap::indent(&format!("{}\n\n{}", reference::about(&schema), reference::uses(entry)), "# ");
        print(format!("{about}\n[[learner]]\nkind = \"{kind}\"\n{}", reference::template(&schema).trim_end()))
    }
}
