use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use skillcensus_crawler::store::StoreError;
use skillcensus_crawler::store::read::{Change, ChangeFilter, Since, Window};
use skillcensus_verify::model::Target;
use skillcensus_web::describe_change;

use crate::census::options::database::DatabaseArgs;
use crate::options::fetch::FetchArgs;
use crate::terminal::{plain, wrong_call};
use crate::webhook::WebhookArgs;

const PAGE: usize = 1000;
/// Apart from 1, which says that the command failed.
const SOMETHING_CHANGED: u8 = 4;

#[derive(Clone, Copy, clap::ValueEnum)]
enum ChangeFormat {
    Text,
    Jsonl,
}

/// Show what has changed, the oldest first
#[derive(clap::Args)]
#[command(after_help = "It also says when a publisher, or any member of a curated list, has been out of sight \
for two scans running.

Exit status: 1 if it failed, as when the webhook refused a message; 4 with --exit-code if it showed anything.

Examples:
  skillcensus changes --list suppliers --since 2026-03-01
  skillcensus changes --list suppliers --cursor-file suppliers.cursor --format jsonl
  skillcensus changes --list suppliers --cursor-file suppliers.cursor --webhook https://chat.example.org/hooks/KEY")]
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
    /// Go on from the cursor in this file, if it exists, and move it on once the changes are printed and posted
    #[arg(long, value_name = "FILE")]
    cursor_file: Option<PathBuf>,
    /// How to print them
    #[arg(long, value_enum, default_value = "text")]
    format: ChangeFormat,
    /// Exit with status 4 if there is a change or a notice to show
    #[arg(long)]
    exit_code: bool,
    #[command(flatten)]
    webhook: WebhookArgs,
    #[command(flatten)]
    database: DatabaseArgs,
    #[command(flatten)]
    fetch: FetchArgs,
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<ExitCode> {
        let webhook = self.webhook.open(&self.fetch).map_err(wrong_call)?;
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

        let filter = ChangeFilter { list: self.list, target: self.target, since: Some(since), ..Default::default() };
        let (mut window, mut last) = (Some(Window::first(PAGE)), None);
        let advance = |change: &Change| match &self.cursor_file {
            Some(path) => {
                write_cursor(path, &change.cursor).with_context(|| format!("cannot write {}", path.display()))
            }
            None => Ok(()),
        };
        while let Some(current) = window {
            let page = read.changes(&filter, &current).await?;
            for change in &page.data {
                let text = match self.format {
                    ChangeFormat::Text => Vec::from_iter(lines(change, 33).iter().map(|line| plain(line))).join("\n"),
                    ChangeFormat::Jsonl => serde_json::to_string(change)?,
                };
                writeln!(std::io::stdout(), "{text}")?;
            }
            match &webhook {
                Some(webhook) => {
                    let items = Vec::from_iter(page.data.iter().map(|change| lines(change, 2)));
                    webhook.post(&items, |delivered| advance(&page.data[delivered - 1])).await?;
                }
                None => page.data.last().map_or(Ok(()), advance)?,
            }
            last = page.data.last().map(|change| change.cursor.clone()).or(last);
            window = page.next.map(|next| Window::new(PAGE, Some(next)));
        }
        // With a file, a run that finds nothing prints nothing, so that cron sends no mail.
        match (&self.cursor_file, &last) {
            (Some(_), _) => {}
            (None, Some(cursor)) => eprintln!("To see only what comes after these, add --since {cursor}"),
            (None, None) => eprintln!("No changes."),
        }
        Ok(if self.exit_code && last.is_some() { SOMETHING_CHANGED.into() } else { ExitCode::SUCCESS })
    }
}

/// The change, and below it any text that went or came.
fn lines(change: &Change, indent: usize) -> Vec<String> {
    let Change { seen_at, kind, target, before, after, .. } = change;
    let heading = format!("{}  {kind:19}  {target} {}", seen_at.date_naive(), describe_change(change));
    let text = |(sign, text): (char, &Option<String>)| Some(format!("{:indent$}{sign} {}", "", text.as_ref()?));
    [heading].into_iter().chain([('-', before), ('+', after)].into_iter().filter_map(text)).collect()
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
