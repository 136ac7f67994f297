use super::Session;
use crate::{Result, reference, summary};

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
    pub fn run(self, session: &Session) -> Result<()> {
        let registry = &session.registry;
        if self.schema {
            return session.print(format!("{:#}", grn_io::config::json_schema(registry)));
        } else if self.reference {
            return session.print(reference::markdown(registry).trim_end());
        }
        let Some(kind) = self.kind else {
            let rows =
                registry.entries().iter().map(|entry| vec![entry.kind.into(), reference::headline(&(entry.schema)())]);
            return session.print(summary::aligned(rows.collect()) + "`grn learners KIND` shows a learner's settings.");
        };
        let schema = (registry.get(&kind)?.schema)();
        let about = textwrap::indent(reference::about(&schema), "# ");
        session.print(format!("{about}\n[[learner]]\nkind = \"{kind}\"\n{}", reference::template(&schema).trim_end()))
    }
}
