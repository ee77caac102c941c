use std::io::Write;
use std::process::ExitCode;

use crate::census::options::database::DatabaseArgs;
use crate::terminal;

/// Show the lists that `serve` scans on its schedule, or put one on or off it
#[derive(clap::Args)]
#[command(after_help = "The times are set by `skillcensus serve --schedule`.

Examples:
  skillcensus schedule on tranco
  skillcensus schedule off seeds")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    database: DatabaseArgs,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Scan a list at every tick from now on, fetching it again first if it came from a URL
    #[command(after_help = "Example:\n  skillcensus schedule on tranco")]
    On {
        /// The list's name
        list: String,
    },
    /// Start no more scheduled scans of a list
    #[command(after_help = "Example:\n  skillcensus schedule off seeds")]
    Off {
        /// The list's name
        list: String,
    },
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<ExitCode> {
        let store = self.database.store().await?;
        if let Some(action @ (Action::On { list } | Action::Off { list })) = &self.action {
            let is_on = matches!(action, Action::On { .. });
            let when = if store.set_scheduled(list, is_on).await? { "now" } else { "already" };
            eprintln!("{} is {when} {} the schedule.", terminal::plain(list), if is_on { "on" } else { "off" });
            return Ok(ExitCode::SUCCESS);
        }
        let lists = store.scheduled_lists().await?;
        if lists.is_empty() {
            eprintln!("No list is on the schedule. `skillcensus schedule on NAME` adds one.");
        }
        for list in lists {
            let since = list.settled_until.format("%F %R UTC");
            writeln!(std::io::stdout(), "{}\tdue at the first tick after {since}", terminal::plain(&list.name))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
