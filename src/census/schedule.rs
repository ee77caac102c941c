use std::io::Write;

use skillcensus_crawler::store::lists::ScheduledPlan;
use skillcensus_verify::model::Channel;

use crate::census::options::database::DatabaseArgs;
use crate::options::places;
use crate::terminal;

/// Show the lists that `serve` scans on its schedule, or put one on or off it
#[derive(clap::Args)]
#[command(after_help = "The times are set by `skillcensus serve --schedule`.

Examples:
  skillcensus schedule on tranco
  skillcensus schedule off seeds")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<ScheduleAction>,
    #[command(flatten)]
    database: DatabaseArgs,
}

#[derive(clap::Subcommand)]
enum ScheduleAction {
    /// Scan a list at every tick from now on, fetching it again first if it came from a URL
    #[command(after_help = "Each flag defaults to what the list's last scan probed, or else to the server's own flag.

Examples:
  skillcensus schedule on tranco
  skillcensus schedule on tranco --subdomains docs --paths none")]
    On {
        /// The list's name
        list: String,
        /// What its scans probe: well-known, mcp or both
        #[arg(long, value_name = "LIST", value_delimiter = ',')]
        channels: Option<Vec<Channel>>,
        /// The hosts at which they also look for an index, or none
        #[arg(long, value_name = "LABELS", value_delimiter = ',', value_parser = places::label)]
        subdomains: Option<Vec<String>>,
        /// The paths under which they also look, or none
        #[arg(long, value_name = "PATHS", value_delimiter = ',', value_parser = places::path)]
        paths: Option<Vec<String>>,
    },
    /// Start no more scheduled scans of a list
    #[command(after_help = "Example:\n  skillcensus schedule off seeds")]
    Off {
        /// The list's name
        list: String,
    },
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let store = self.database.store().await?;
        if let Some(action) = self.action {
            let (list, plan) = match action {
                ScheduleAction::On { list, channels, subdomains, paths } => {
                    let channels =
                        channels.map(|given| Channel::ALL.iter().copied().filter(|it| given.contains(it)).collect());
                    let [subdomains, paths] = [subdomains, paths].map(|given| given.as_deref().map(places::distinct));
                    (list, Some(ScheduledPlan { channels, subdomains, paths }))
                }
                ScheduleAction::Off { list } => (list, None),
            };
            let when = if store.set_scheduled(&list, plan.as_ref()).await? { "now" } else { "already" };
            eprintln!(
                "{} is {when} {} the schedule.",
                terminal::plain(&list),
                if plan.is_some() { "on" } else { "off" }
            );
            for scheduled in store.scheduled_lists().await?.iter().filter(|scheduled| scheduled.name == list) {
                eprintln!("Its scans probe {}.", describe(&scheduled.plan));
            }
            return Ok(());
        }
        let lists = store.scheduled_lists().await?;
        if lists.is_empty() {
            eprintln!("No list is on the schedule. `skillcensus schedule on NAME` adds one.");
        }
        for list in lists {
            let since = list.settled_until.format("%F %R UTC");
            let (name, plan) = (terminal::plain(&list.name), describe(&list.plan));
            writeln!(std::io::stdout(), "{name}\tdue at the first tick after {since}\t{plan}")?;
        }
        Ok(())
    }
}

fn describe(plan: &ScheduledPlan) -> String {
    let channels = plan.channels.as_ref().map(|channels| Vec::from_iter(channels.iter().map(Channel::to_string)));
    let parts = [("channels", &channels), ("subdomains", &plan.subdomains), ("paths", &plan.paths)];
    let in_words = parts.map(|(name, values)| match values {
        Some(values) if values.is_empty() => format!("no {name}"),
        Some(values) => format!("{name} {}", values.join(",")),
        None => format!("the server's {name}"),
    });
    in_words.join("; ")
}
