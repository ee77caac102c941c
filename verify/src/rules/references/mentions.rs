//! Finds the paths that Markdown mentions, and how it mentions each.

use percent_encoding::percent_decode_str;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::prose::{Cue, cue, is_about_elsewhere, is_disowned, sentence_around};

/// The folders that the skill format suggests.
const USUAL_FOLDERS: [&str; 3] = ["references/", "scripts/", "assets/"];
const INTERPRETERS: [&str; 11] =
    ["python", "python3", "bash", "sh", "node", "uv", "run", "ruby", "deno", "bun", "source"];
const SHELLS: [&str; 6] = ["", "sh", "bash", "shell", "zsh", "console"];
const DOMAIN_ENDINGS: [&str; 10] = ["com", "org", "net", "io", "dev", "ai", "app", "co", "edu", "gov"];
const STAND_INS: [&str; 9] = ["foo", "bar", "x", "xxx", "name", "file", "filename", "path", "topic"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Manner {
    /// A Markdown link or image.
    Link,
    /// A path in backticks, in a sentence that treats it as the skill's own.
    Named,
    /// The first word of a command.
    Run,
    /// A file that the agent is told to write.
    Written,
}

#[derive(Debug)]
pub(super) struct Mention {
    pub(super) path: String,
    pub(super) manner: Manner,
    /// In bytes from the start of the Markdown.
    pub(super) offset: usize,
}

/// A link or a code span, waiting for the end of its sentence.
struct Pending {
    text: String,
    is_link: bool,
    /// Where it stands in the block's prose.
    at: usize,
    offset: usize,
}

pub(super) fn mentions(markdown: &str) -> Vec<Mention> {
    let (mut found, mut pending, mut prose) = (Vec::new(), Vec::new(), String::new());
    let (mut is_shell, mut is_code, mut links_open) = (false, false, 0);
    for (event, range) in
        Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES).into_offset_iter()
    {
        let mut wait = |text: &str, is_link| {
            pending.push(Pending { text: text.to_owned(), is_link, at: prose.len(), offset: range.start });
        };
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                is_code = true;
                is_shell = matches!(kind, CodeBlockKind::Fenced(language) if SHELLS.contains(&&*language));
            }
            Event::End(TagEnd::CodeBlock) => is_code = false,
            Event::Text(code) if is_code => {
                let mut offset = range.start;
                for line in code.split_inclusive('\n').filter(|_| is_shell) {
                    found.extend(command(line, true).map(|path| Mention { path, manner: Manner::Run, offset }));
                    offset += line.len();
                }
            }
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                links_open += 1;
                if link_type != LinkType::Email {
                    wait(&dest_url, true);
                }
            }
            Event::End(TagEnd::Link | TagEnd::Image) => links_open -= 1,
            // A link's label is no second path.
            Event::Code(code) if links_open == 0 => wait(&code, false),
            Event::Text(text) if links_open == 0 => prose.push_str(&text),
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::TableCell) => prose.push(' '),
            Event::Start(Tag::Item)
            | Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::TableRow | TagEnd::TableHead,
            ) => {
                found.extend(pending.drain(..).flat_map(|pending| pending.settle(&prose)));
                prose.clear();
            }
            _ => {}
        }
    }
    found
}

impl Pending {
    fn settle(self, prose: &str) -> Vec<Mention> {
        let path = if self.is_link { link_path(&self.text) } else { named_path(&self.text) };
        let run = command(&self.text, false).filter(|_| !self.is_link);
        if path.is_none() && run.is_none() {
            return Vec::new();
        }
        let (before, after) = sentence_around(prose, self.at);
        let mention = |path, manner| Mention { path, manner, offset: self.offset };
        let manner = path.as_ref().and_then(|path| match (cue(before), path.starts_with("references/")) {
            (Cue::WritingIt, false) => Some(Manner::Written),
            _ if self.is_link => Some(Manner::Link),
            (Cue::WritingIt, true) => Some(Manner::Written),
            _ if is_about_elsewhere(before) || is_disowned(after) => None,
            // Projects have `scripts/` and `assets/` of their own, but hardly ever `references/`.
            (Cue::Using, _) | (_, true) => Some(Manner::Named),
            _ => None,
        });
        let named = path.zip(manner).map(|(path, manner)| mention(path, manner));
        named.into_iter().chain(run.map(|path| mention(path, Manner::Run))).collect()
    }
}

fn has_ending(path: &str) -> bool {
    let ending = path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).map_or("", |(_, ending)| ending);
    (1..=8).contains(&ending.len())
        && ending.starts_with(char::is_alphabetic)
        && ending.chars().all(char::is_alphanumeric)
}

/// Whether it stands for any file, as `references/<topic>.md` and `path/to/file.md` do.
fn is_pattern(path: &str) -> bool {
    let stem = path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
    path.contains(['<', '>', '{', '}', '[', ']', '*', '$', '|', '…'])
        || path.contains("...")
        || path.contains("path/to/")
        || STAND_INS.contains(&&*stem.to_lowercase())
}

/// The file that a link names, unless it leads to a URL, an anchor or a page of the site.
fn link_path(destination: &str) -> Option<String> {
    let path = percent_decode_str(destination.split(['#', '?']).next()?).decode_utf8_lossy();
    let path = path.trim_start_matches("./");
    let first = path.split('/').next()?;
    let is_host =
        first.starts_with("www.") || first.rsplit_once('.').is_some_and(|(_, end)| DOMAIN_ENDINGS.contains(&end));
    let is_elsewhere = path.starts_with(['/', '~', '@']) || first.contains(':') || is_host;
    let is_file =
        has_ending(path) || path.starts_with("../") || USUAL_FOLDERS.iter().any(|folder| path.starts_with(folder));
    (is_file && !is_elsewhere && !is_pattern(path)).then(|| path.to_owned())
}

/// The file in one of the usual folders that a code span names, alone or as the script of a command.
fn named_path(code: &str) -> Option<String> {
    let word = code.split_whitespace().find(|word| !INTERPRETERS.contains(word))?;
    let path = word.split(['#', ':']).next()?.trim_start_matches("./");
    let is_usual = USUAL_FOLDERS.iter().any(|folder| path.starts_with(folder));
    (is_usual && has_ending(path) && !is_pattern(path)).then(|| path.to_owned())
}

/// The program that a command starts, if it is given by a relative path. In prose, a bare path only names a file.
fn command(line: &str, is_in_a_shell: bool) -> Option<String> {
    let mut words = line.trim_start().trim_start_matches("$ ").split_whitespace();
    let program = words.next()?;
    let has_arguments = words.next().is_some_and(|word| word.starts_with(['-', '<', '"', '$']) && word != "-");
    let is_run = program.starts_with("./") || program.starts_with("scripts/") && (is_in_a_shell || has_arguments);
    is_run.then(|| program.trim_start_matches("./").to_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn needed(markdown: &str) -> String {
        let needed =
            mentions(markdown).into_iter().filter(|found| matches!(found.manner, Manner::Link | Manner::Named));
        Vec::from_iter(needed.map(|found| found.path)).join(" ")
    }

    #[test]
    fn links_and_paths_to_use_are_found() {
        for (markdown, paths) in [
            ("[a](references/a.md#top \"Title\") ![b](./assets/b%20c.png?raw=1)", "references/a.md assets/b c.png"),
            ("[a][1]\n\n[1]: <FORMS.md>\n[2]: references/unused.md", "FORMS.md"),
            ("| a |\n|---|\n| [`references/a.md`](references/a.md) |", "references/a.md"),
            ("- To create a chart: [charts](charts.md)\n- `references/b.md`: more", "charts.md references/b.md"),
            ("Run `python3 scripts/depth.py --port 4`.", "scripts/depth.py"),
            ("To write a report, see `assets/report.md`.", "assets/report.md"),
            ("[up](../shared/a.md) and [all](references/)", "../shared/a.md references/"),
        ] {
            assert_eq!(needed(markdown), paths, "{markdown}");
        }
    }

    #[test]
    fn examples_urls_and_files_to_write_are_not() {
        for markdown in [
            "[a](https://a.test/references/a.md) [b](#b) [c](/docs/c.md) [d](mailto:d@a.test) <e@a.test> [f](//a.test/f.md)",
            "[a](example.com) [b](www.a.test/b.html) [text](url) [c](getting-started) [d]({{base}}/d.md)",
            "```md\n[a](references/a.md)\n```\n\n    [b](references/b.md)\n\n~~~sh\npython scripts/c.py\n~~~",
            "Write `[a](references/a.md)`. \\[b](references/b.md) <!-- [c](references/c.md) -->",
            "Save the table to `references/table.md`. Create `scripts/deploy.sh`. Write it to [the log](out/log.md).",
            "Run your project's `scripts/test.sh`. Run `scripts/lint.sh` in the repository.",
            "Keep notes in files, e.g. `references/finance.md`. Read `references/<topic>.md` or `references/*.md`.",
            "The bundler puts `assets/app.js` there. Read `references/notes.md` if it exists.",
            "A `references/schema.md` file would help.",
        ] {
            assert_eq!(needed(markdown), "", "{markdown}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn every_mention_lies_in_the_text(markdown in r"(\[|\]|\(|\)|`|```|\n|\t|> |- |é|\. |see |\./|references/a\.md){0,40}") {
            prop_assert!(mentions(&markdown).iter().all(|found| found.offset <= markdown.len()));
        }
    }
}
