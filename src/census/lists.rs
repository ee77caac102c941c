use std::io::Write;

use skillcensus_crawler::store::lists::StoredList;

use crate::census::options::database::DatabaseArgs;
use crate::census::options::format::OutputFormat;
use crate::terminal;

/// Show the stored lists, declare one public, or delete one
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  skillcensus lists --format json\n  skillcensus lists --delete suppliers --with-scans"
)]
pub(crate) struct Args {
    /// How to print them
    #[arg(long, value_enum, default_value = "text")]
    format: OutputFormat,
    /// Declare that anyone may see this list and its scans
    #[arg(long, value_name = "NAME", conflicts_with = "delete")]
    public: Option<String>,
    /// Delete this list
    #[arg(long, value_name = "NAME")]
    delete: Option<String>,
    /// Also delete its scans, and all that only they saw. This cannot be undone
    #[arg(long, requires = "delete")]
    with_scans: bool,
    #[command(flatten)]
    database: DatabaseArgs,
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let store = self.database.store().await?;
        if let Some(name) = &self.public {
            store.publish_list(name).await?;
            eprintln!("The list {} is public.", terminal::plain(name));
            return Ok(());
        }
        if let Some(name) = &self.delete {
            let scans = store.delete_list(name, self.with_scans).await?;
            eprintln!("Deleted the list {}. Scans deleted with it: {scans}.", terminal::plain(name));
            return Ok(());
        }
        let lists = store.stored_lists().await?;
        let mut out = std::io::stdout().lock();
        match self.format {
            OutputFormat::Json => writeln!(out, "{}", serde_json::to_string_pretty(&lists)?)?,
            OutputFormat::Text if lists.is_empty() => eprintln!("No list is stored. `skillcensus import` adds one."),
            OutputFormat::Text => write_table(&mut out, &lists)?,
        }
        Ok(())
    }
}

fn write_table(out: &mut impl Write, lists: &[StoredList]) -> std::io::Result<()> {
    let width = lists.iter().map(|list| list.name.chars().count()).fold("NAME".len(), usize::max);
    writeln!(out, "{:width$}    TARGETS  KIND     PUBLIC  SCHEDULED  IMPORTED    HASH          SOURCE", "NAME")?;
    for list in lists {
        writeln!(
            out,
            "{:width$}  {:>9}  {:7}  {:6}  {:9}  {}  {:.12}  {}",
            terminal::plain(&list.name),
            list.targets,
            if list.curated { "curated" } else { "sample" },
            if list.public { "yes" } else { "no" },
            if list.scheduled { "yes" } else { "no" },
            list.imported_at.date_naive(),
            list.hash.hex(),
            terminal::plain(list.source_url.as_deref().unwrap_or("-")),
        )?;
        if let Some(problem) = &list.refresh_failure {
            writeln!(out, "  Not refreshed: {}", terminal::plain(problem))?;
        }
    }
    Ok(())
}
