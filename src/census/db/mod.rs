mod backup;

use std::io::Write;
use std::path::PathBuf;

use skillcensus_crawler::postgres::ClusterState;

use crate::census::options::database::DatabaseArgs;
use crate::terminal;

/// Back up or restore the census, and manage the private PostgreSQL, which commands start and leave running
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  skillcensus db status\n  psql \"$(skillcensus db url)\"")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: DbAction,
    #[command(flatten)]
    database: DatabaseArgs,
}

#[derive(clap::Subcommand)]
enum DbAction {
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
    #[command(after_help = "Example:\n  psql \"$(skillcensus db url)\"")]
    Url,
    /// Write the whole census to a file. Scans may run meanwhile
    #[command(after_help = "Example:\n  skillcensus db backup census.dump")]
    Backup {
        /// It is replaced only by a whole backup; - is standard output
        file: PathBuf,
    },
    /// Put a backup in the place of all that the database holds. Present opt-outs stay in force
    #[command(after_help = "Example:\n  skillcensus db restore census.dump --replace")]
    Restore {
        /// A file that `db backup` or `pg_dump --format custom` wrote; - is standard input
        file: PathBuf,
        /// Do so even if the census has lists. This cannot be undone
        #[arg(long)]
        replace: bool,
    },
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let answer = match &self.action {
            DbAction::Backup { file } => return backup::back_up(&self.database, file).await,
            DbAction::Restore { file, replace } => return backup::restore(&self.database, file, *replace).await,
            DbAction::Create => {
                self.database.create().await?.store().await.map(|_| "The census is ready.".to_owned())?
            }
            DbAction::Status => self.status()?,
            DbAction::Stop if self.database.cluster()?.stop()? => "The private database has stopped.".to_owned(),
            DbAction::Stop => "The private database was not running.".to_owned(),
            DbAction::Url => self.database.url().await?,
        };
        writeln!(std::io::stdout(), "{}", terminal::paragraphs(&answer))?;
        Ok(())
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
