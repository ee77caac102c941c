use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use skillcensus_crawler::store::StoreError;
use skillcensus_crawler::store::read::{Change, ChangeFilter, Since, Window};
use skillcensus_verify::model::Target;
use skillcensus_web::describe_change;

use crate::census::options::database::DatabaseArgs;
use crate::terminal::plain;

const PAGE: usize = 1000;

#[derive(Clone, Copy, clap::ValueEnum)]
enum ChangeFormat {
    Text,
    Jsonl,
}

/// Show what has changed, the oldest first
#[derive(clap::Args)]
#[command(after_help = "It also says when a publisher has been out of sight for two scans running.

Examples:
  skillcensus changes --list suppliers --since 2026-03-01
  skillcensus changes --list suppliers --cursor-file suppliers.cursor --format jsonl")]
pub(crate) struct Args {
    /// Only the changes of this list's members, whichever scan saw them first
    #[arg(long, value_name = "NAME")]
    list: Option<String>,
    /// Only the changes of this target
    #[arg(long, value_name = "TARGET")]
    target: Option<Target>,
    /// Only what was recorded since this date or time, or after the change with this cursor
    #[arg(long, value_name = "DATE|CURSOR")]
    since: Option<Since>,
    /// Go on from the cursor in this file, if it exists, and then write the last change's cursor to it
    #[arg(long, value_name = "FILE")]
    cursor_file: Option<PathBuf>,
    /// How to print them
    #[arg(long, value_enum, default_value = "text")]
    format: ChangeFormat,
    #[command(flatten)]
    database: DatabaseArgs,
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<ExitCode> {
        let saved = self.cursor_file.as_deref().map(read_cursor).transpose()?.flatten();
        let since = saved.or(self.since).unwrap_or(Since::Cursor(0));
        let read = self.database.store().await?.reader();
        if let Some(name) = &self.list {
            ensure!(read.lists().await?.iter().any(|list| list.name == *name), StoreError::NoSuchList(name.clone()));
        }
        if let Some(target) = &self.target {
            ensure!(read.domain(target).await?.is_some(), "there is no target {target} on any list");
        }
        ensure!(
            read.knows_cursor(since).await?,
            "this database has no such cursor; a date is written as in 2026-03-01"
        );

        let mut filter = ChangeFilter::default();
        (filter.list, filter.target, filter.since) = (self.list, self.target, Some(since));
        let (mut window, mut last) = (Some(Window::first(PAGE)), None);
        while let Some(current) = window {
            let page = read.changes(&filter, &current).await?;
            let mut out = std::io::stdout().lock();
            for change in page.data {
                match self.format {
                    ChangeFormat::Text => write_text(&mut out, &change)?,
                    ChangeFormat::Jsonl => writeln!(out, "{}", serde_json::to_string(&change)?)?,
                }
                last = Some(change.cursor);
            }
            window = page.next.map(|next| Window::new(PAGE, Some(next)));
        }
        // With a file, a run that finds nothing prints nothing, so that cron sends no mail.
        match (self.cursor_file, last) {
            (Some(path), Some(cursor)) => {
                write_cursor(&path, &cursor).with_context(|| format!("cannot write {}", path.display()))?;
            }
            (Some(_), None) => {}
            (None, Some(cursor)) => eprintln!("To see only what comes after these, add --since {cursor}"),
            (None, None) => eprintln!("No changes."),
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn write_text(out: &mut impl Write, change: &Change) -> std::io::Result<()> {
    let Change { seen_at, kind, target, .. } = change;
    writeln!(out, "{}  {kind:19}  {target} {}", seen_at.date_naive(), plain(&describe_change(change)))?;
    for (sign, text) in [('-', &change.before), ('+', &change.after)] {
        text.iter().try_for_each(|text| writeln!(out, "{:33}{sign} {}", "", plain(text)))?;
    }
    Ok(())
}

fn read_cursor(path: &Path) -> anyhow::Result<Option<Since>> {
    let text = match std::fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.with_context(|| format!("cannot read {}", path.display()))?,
    };
    let text = Some(text.trim_start_matches('\u{feff}').trim()).filter(|text| !text.is_empty());
    text.map(str::parse).transpose().with_context(|| format!("{} holds no cursor", path.display()))
}

/// The file is replaced whole, so that a run that is stopped cannot leave half a cursor.
fn write_cursor(path: &Path, cursor: &str) -> std::io::Result<()> {
    let draft = path.with_added_extension("new");
    std::fs::write(&draft, format!("{cursor}\n"))?;
    std::fs::rename(draft, path)
}
