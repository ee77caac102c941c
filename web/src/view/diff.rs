//! What differs between two versions of a skill.

use std::ops::Range;
use std::time::{Duration, Instant};

use serde::Serialize;
use similar::{InlineChange, TextDiff};
use skillcensus_crawler::store::read::{File, FilePair, Page, Version, Window};
use skillcensus_verify::model::is_hidden;
use utoipa::ToSchema;

use super::text::Number;
use crate::app::App;
use crate::problem::{Problem, Result};

const CONTEXT_LINES: usize = 3;
/// The time that one page of diffs may take. When time runs out, a diff is still right but may be longer.
const TIME: Duration = Duration::from_millis(500);

#[derive(Serialize, ToSchema)]
pub(crate) struct FileDiff {
    pub(crate) path: String,
    /// Null if the file is new.
    pub(crate) before: Option<File>,
    /// Null if the file was removed.
    pub(crate) after: Option<File>,
    /// Null if a side's text was not kept.
    pub(crate) hunks: Option<Vec<Vec<DiffLine>>>,
    /// What differs that `hunks` cannot show, in words.
    pub(crate) notes: Vec<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Line)]
pub(crate) struct DiffLine {
    /// Its number before; null if it was added.
    pub(crate) before: Option<usize>,
    /// Its number after; null if it was removed.
    pub(crate) after: Option<usize>,
    /// With its line ending.
    pub(crate) text: String,
    /// The bytes of `text` that differ from the line which it replaces, if it is much like that.
    #[serde(skip)]
    changed: Vec<Range<usize>>,
}

impl DiffLine {
    pub(crate) fn tone(&self) -> &'static str {
        match (self.before, self.after) {
            (None, _) => "added",
            (_, None) => "removed",
            _ => "",
        }
    }

    /// The line in parts, each with whether it is the change. A changed line shows its odd spaces and its ending, and
    /// the change every invisible character, since those may be all that changed.
    pub(crate) fn parts(&self) -> Vec<(bool, String)> {
        let line = self.text.strip_suffix('\n').unwrap_or(&self.text);
        if self.tone().is_empty() {
            return vec![(false, line.replace('\r', ""))];
        }
        let end = line.trim_end_matches([' ', '\t', '\r']).len();
        let (mut parts, mut changed) = (Vec::<(bool, String)>::new(), self.changed.iter().peekable());
        for (at, character) in line.char_indices() {
            while changed.next_if(|range| range.end <= at).is_some() {}
            let is_changed = changed.peek().is_some_and(|range| range.contains(&at));
            let is_blank = !character.is_ascii() && (character.is_whitespace() || character == '\u{2800}');
            let shown = match character {
                '\r' => "␍".to_owned(),
                '\t' => "→\t".to_owned(),
                ' ' if at >= end => "·".to_owned(),
                _ if is_blank || is_hidden(character) && (is_changed || self.changed.is_empty()) => {
                    format!("‹U+{:04X}›", u32::from(character))
                }
                _ => character.to_string(),
            };
            match parts.last_mut() {
                Some((is_marked, part)) if *is_marked == is_changed => part.push_str(&shown),
                _ => parts.push((is_changed, shown)),
            }
        }
        parts
    }

    pub(crate) fn lacks_newline(&self) -> bool {
        !self.tone().is_empty() && !self.text.ends_with(['\n', '\r'])
    }
}

pub(crate) async fn against_previous(app: &App, version: &Version, window: &Window) -> Result<Page<FileDiff>> {
    let pairs = app.read.changed_files(version, window).await?;
    let mut texts = Vec::new();
    for pair in &pairs.data {
        texts.push(text(app, &pair.before).await?.zip(text(app, &pair.after).await?));
    }
    let compare = move || {
        let (deadline, mut texts) = (Instant::now() + TIME, texts.into_iter());
        pairs.map(|pair| {
            let texts = texts.next().flatten();
            let notes = notes(&pair, texts.as_ref());
            let hunks = texts.map(|(before, after)| hunks(&before, &after, deadline));
            FileDiff { path: pair.path, before: pair.before, after: pair.after, hunks, notes }
        })
    };
    tokio::task::spawn_blocking(compare).await.map_err(Problem::internal)
}

/// `texts` has both sides, if both were kept. A side that does not exist is empty.
fn notes(pair: &FilePair, texts: Option<&(String, String)>) -> Vec<String> {
    let [was_executable, is_executable] = [&pair.before, &pair.after].map(|file| file.as_ref().map(|it| it.executable));
    let mode = match (was_executable, is_executable) {
        (Some(false), Some(true)) => Some("It has become executable."),
        (None, Some(true)) => Some("It is executable."),
        (Some(true), Some(false)) => Some("It is no longer executable."),
        _ => None,
    };
    let [old, new] = [&pair.before, &pair.after].map(|file| match file {
        Some(file) => format!("{} with the digest {}", file.size.counted("byte"), file.sha256),
        None => "not there".to_owned(),
    });
    let is_both = pair.before.is_some() && pair.after.is_some();
    let bytes = match texts {
        _ if old == new => None,
        None => Some(format!(
            "We cannot show its lines, as it is binary, private or too large to keep. It was {old}, and is {new}."
        )),
        Some((before, after)) if before == after && before.contains(char::REPLACEMENT_CHARACTER) => {
            Some(format!("It differs in bytes that are not valid text. It was {old}, and is {new}."))
        }
        Some((before, after)) if before == after && is_both => {
            Some("Its text is the same, in another encoding.".into())
        }
        Some((before, after)) if before == after => Some("It is empty.".into()),
        Some((before, after)) if is_both && before.ends_with('\n') != after.ends_with('\n') => {
            Some(format!("The newline at its end was {}.", if after.ends_with('\n') { "added" } else { "removed" }))
        }
        Some(_) => None,
    };
    mode.map(str::to_owned).into_iter().chain(bytes).collect()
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
        let changes = group.iter().flat_map(|operation| diff.iter_inline_changes_deadline(operation, Some(deadline)));
        let line = |change: InlineChange<str>| {
            let (mut text, mut changed) = (String::new(), Vec::new());
            for (is_changed, part) in change.values() {
                changed.extend(is_changed.then(|| text.len()..text.len() + part.len()));
                text.push_str(part);
            }
            let [before, after] = [change.old_index(), change.new_index()].map(|index| index.map(|index| index + 1));
            DiffLine { before, after, text, changed }
        };
        changes.map(line).collect()
    };
    diff.grouped_ops(CONTEXT_LINES).into_iter().map(lines).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_of_line_ending_can_be_seen() {
        let hunks = hunks("a\nb\n", "a\n\u{a0}b \r\n", Instant::now() + Duration::from_secs(600));
        let shown = |line: &DiffLine| String::from_iter(line.parts().into_iter().map(|(_, part)| part));
        let lines: Vec<_> = hunks.iter().flatten().map(|line| (line.tone(), shown(line))).collect();
        assert_eq!(lines, [("", "a".into()), ("removed", "b".into()), ("added", "‹U+00A0›b·␍".into())]);
    }

    #[test]
    fn the_change_within_a_line_is_marked_even_if_it_is_invisible() {
        let marked = |before: &str, after: &str| {
            let hunks = hunks(before, after, Instant::now() + Duration::from_secs(600));
            let parts = hunks.iter().flatten().flat_map(DiffLine::parts);
            Vec::from_iter(parts.filter_map(|(is_marked, part)| is_marked.then_some(part)))
        };
        assert_eq!(marked("Read the table first.\n", "Read the almanac first.\n"), ["table", "almanac"]);
        assert_eq!(marked("Mind ⚠ the tide.\n", "Mind ⚠\u{fe0f} the tide.\n"), ["⚠", "⚠‹U+FE0F›"]);
    }
}
