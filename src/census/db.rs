use std::io::Write;
use std::process::ExitCode;

use skillcensus_crawler::postgres::ClusterState;

use crate::census::options::database::DatabaseArgs;
use crate::terminal;

/// Manage the private PostgreSQL, which commands start by themselves and leave running
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  skillcensus db status\n  psql \"$(skillcensus db url)\"")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    database: DatabaseArgs,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make an empty census, as `import` and `serve` do on their first run
    #[command(after_help = "Example:\n  skillcensus db create")]
    Create,
    /// Say whether it is running, and where its data is
    #[command(after_help = "Example:\n  skillcensus db status")]
    Status,
    /// Shut it down, and with it any `serve` or `worker` that uses it. The data stays
    #[command(after_help = "Example:\n  skillcensus db stop")]
    Stop,
    /// Print the URL that commands connect to, starting the private server if they would
    #[command(after_help = "Example:\n  pg_dump --format=custom \"$(skillcensus db url)\" > census.dump")]
    Url,
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<ExitCode> {
        let answer = match self.action {
            Action::Create => self.database.create().await?.store().await.map(|_| "The census is ready.".to_owned())?,
            Action::Status => self.status()?,
            Action::Stop if self.database.cluster()?.stop()? => "The private database has stopped.".to_owned(),
            Action::Stop => "The private database was not running.".to_owned(),
            Action::Url => self.database.url().await?,
        };
        writeln!(std::io::stdout(), "{}", terminal::paragraphs(&answer))?;
        Ok(ExitCode::SUCCESS)
    }

    fn status(&self) -> anyhow::Result<String> {
        let cluster = self.database.cluster()?;
        let state = match cluster.state()? {
            ClusterState::Running { pid, url } => format!("running (process {pid})\nURL:    {url}"),
            ClusterState::NotCreated => "not created yet".to_owned(),
            ClusterState::Stopped => "stopped".to_owned(),
            ClusterState::Changing => "starting or stopping".to_owned(),
        };
        let unused = self.database.given_url().map(|_| "\nCommands do not use it while DATABASE_URL is set.");
        Ok(format!("State:  {state}\nFolder: {}{}", cluster.folder().display(), unused.unwrap_or_default()))
    }
}
