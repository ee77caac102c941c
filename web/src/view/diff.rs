//! What differs between two versions of a skill.

use std::time::{Duration, Instant};

use serde::Serialize;
use similar::TextDiff;
use skillcensus_crawler::store::read::{File, KnownSkill, Page, Version, Window};
use utoipa::ToSchema;

use crate::app::App;
use crate::problem::{Problem, Result};

const CONTEXT_LINES: usize = 3;
/// The time and bytes that one page of diffs may take. When time runs out, a diff is still right but may be longer.
const TIME: Duration = Duration::from_millis(500);
const BYTES: i64 = 2 << 20;

#[derive(Serialize, ToSchema)]
pub(crate) struct FileDiff {
    pub(crate) path: String,
    /// Null if the file is new.
    pub(crate) before: Option<File>,
    /// Null if the file was removed.
    pub(crate) after: Option<File>,
    /// Null if a side's text was not kept, or the page's earlier files already hold 2 MiB.
    pub(crate) hunks: Option<Vec<Vec<DiffLine>>>,
}

#[derive(Debug, PartialEq, Serialize, ToSchema)]
#[schema(as = Line)]
pub(crate) struct DiffLine {
    /// Its number before; null if it was added.
    pub(crate) before: Option<usize>,
    /// Its number after; null if it was removed.
    pub(crate) after: Option<usize>,
    /// With its line ending.
    pub(crate) text: String,
}

impl DiffLine {
    pub(crate) fn tone(&self) -> &'static str {
        match (self.before, self.after) {
            (None, _) => "added",
            (_, None) => "removed",
            _ => "",
        }
    }

    /// A changed line shows its carriage return, which may be all that changed.
    pub(crate) fn shown(&self) -> String {
        self.text.trim_end_matches('\n').replace('\r', if self.tone().is_empty() { "" } else { "␍" })
    }
}

pub(crate) async fn against_previous(
    app: &App,
    skill: &KnownSkill,
    version: &Version,
    window: &Window,
) -> Result<Page<FileDiff>> {
    let previous = app.read.version(skill, version.number - 1).await?;
    let pairs = app.read.differing_files(previous.as_ref(), version, window).await?;
    let (mut texts, mut bytes) = (Vec::new(), 0);
    for pair in &pairs.data {
        texts.push(if bytes < BYTES {
            text(app, &pair.before).await?.zip(text(app, &pair.after).await?)
        } else {
            None
        });
        bytes += pair.before.iter().chain(&pair.after).filter(|file| file.has_text).map(|file| file.size).sum::<i64>();
    }
    let compare = move || {
        let (deadline, mut texts) = (Instant::now() + TIME, texts.into_iter());
        pairs.map(|pair| {
            let hunks = texts.next().flatten().map(|(before, after)| hunks(&before, &after, deadline));
            FileDiff { path: pair.path, before: pair.before, after: pair.after, hunks }
        })
    };
    tokio::task::spawn_blocking(compare).await.map_err(Problem::internal)
}

async fn text(app: &App, file: &Option<File>) -> Result<Option<String>> {
    match file {
        Some(file) => Ok(app.read.text(file).await?),
        None => Ok(Some(String::new())),
    }
}

fn hunks(before: &str, after: &str, deadline: Instant) -> Vec<Vec<DiffLine>> {
    let diff = TextDiff::configure().deadline(deadline).diff_lines(before, after);
    let lines = |group: Vec<_>| {
        let changes = group.iter().flat_map(|operation| diff.iter_changes(operation));
        changes
            .map(|change| DiffLine {
                before: change.old_index().map(|index| index + 1),
                after: change.new_index().map(|index| index + 1),
                text: change.value().to_owned(),
            })
            .collect()
    };
    diff.grouped_ops(CONTEXT_LINES).into_iter().map(lines).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_of_line_ending_can_be_seen() {
        let hunks = hunks("a\nb\n", "a\nb\r\n", Instant::now() + Duration::from_secs(600));
        let lines: Vec<_> = hunks.iter().flatten().map(|line| (line.tone(), line.shown())).collect();
        assert_eq!(lines, [("", "a".into()), ("removed", "b".into()), ("added", "b␍".into())]);
    }
}
