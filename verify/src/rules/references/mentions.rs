//! Finds the paths that Markdown mentions, and how it mentions each.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd, TextMergeWithOffset};

use super::paths::{command, html_links, link_path, named_path};
use super::prose::{
    Cue, asks_to_run, cue, is_about_elsewhere, is_made_later, is_placed_elsewhere, is_rejected, sentence_around,
};

const SHELLS: [&str; 6] = ["", "sh", "bash", "shell", "zsh", "console"];
/// The parser's memory is many times that of its text. The format advises less than a tenth of this.
const BYTES_READ: usize = 512 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Usage {
    /// A Markdown link or image.
    Link,
    /// A path, in a sentence that treats it as the skill's own.
    Named,
    /// The first word of a command.
    Run,
    /// A file that the agent is told to write.
    Written,
}

#[derive(Debug)]
pub(crate) struct Mention {
    pub(super) path: String,
    pub(super) usage: Usage,
    /// In bytes from the start of the Markdown.
    pub(super) offset: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Markup {
    Link,
    Code,
    /// A word of the prose itself.
    Bare,
}

/// What may be a path, waiting for the end of its sentence.
struct PathCandidate {
    text: String,
    markup: Markup,
    /// Where it stands in the block's prose.
    at: usize,
    offset: usize,
}

pub(crate) fn mentions(markdown: &str) -> Vec<Mention> {
    let markdown = &markdown[..markdown.floor_char_boundary(BYTES_READ)];
    let (mut found, mut pending, mut prose) = (Vec::new(), Vec::new(), String::new());
    let (mut is_shell, mut is_code, mut links_open) = (false, false, 0);
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES).into_offset_iter();
    for (event, range) in TextMergeWithOffset::new(events) {
        let mut wait = |text: &str, markup, ahead: usize| {
            pending.push(PathCandidate { text: text.to_owned(), markup, at: prose.len() + ahead, offset: range.start });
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
                    found.extend(command(line, true).map(|path| Mention { path, usage: Usage::Run, offset }));
                    offset += line.len();
                }
            }
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                links_open += 1;
                if link_type != LinkType::Email {
                    wait(&dest_url, Markup::Link, 0);
                }
            }
            Event::End(TagEnd::Link | TagEnd::Image) => links_open -= 1,
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                html_links(&markdown[range.clone()]).for_each(|destination| wait(destination, Markup::Link, 0));
            }
            // A link's label is no second path.
            Event::Code(code) if links_open == 0 => wait(&code, Markup::Code, 0),
            Event::Text(text) if links_open == 0 => {
                let mut at = 0;
                for word in text.split(' ') {
                    if word.contains('/') {
                        wait(word.trim_start_matches('(').trim_end_matches(['.', ',', ';', ')']), Markup::Bare, at);
                    }
                    at += word.len() + 1;
                }
                prose.push_str(&text);
            }
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::TableCell) => prose.push(' '),
            Event::Start(Tag::Item)
            | Event::End(
                TagEnd::HtmlBlock
                | TagEnd::Paragraph
                | TagEnd::Heading(_)
                | TagEnd::Item
                | TagEnd::TableRow
                | TagEnd::TableHead,
            ) => {
                let counterexamples = Vec::from_iter(
                    pending.iter().filter(|it| it.is_counterexample(&prose)).map(PathCandidate::file_name).take(20),
                );
                // A rule on how to write paths gives one file in a right and a wrong spelling.
                pending.retain(|it| it.markup == Markup::Link || !counterexamples.contains(&it.file_name()));
                found.extend(pending.drain(..).flat_map(|pending| pending.classify(&prose)));
                prose.clear();
            }
            _ => {}
        }
    }
    found
}

impl PathCandidate {
    fn file_name(&self) -> String {
        self.text.rsplit(['/', '\\']).next().unwrap_or_default().to_owned()
    }

    fn is_counterexample(&self, prose: &str) -> bool {
        self.markup == Markup::Code && self.text.contains(['/', '\\']) && is_rejected(sentence_around(prose, self.at).0)
    }

    fn classify(self, prose: &str) -> Vec<Mention> {
        let path = if self.markup == Markup::Link { link_path(&self.text) } else { named_path(&self.text) };
        let run = command(&self.text, false).filter(|_| self.markup == Markup::Code);
        if path.is_none() && run.is_none() {
            return Vec::new();
        }
        let (before, after) = sentence_around(prose, self.at);
        let usage = path.as_ref().and_then(|path| match (cue(before), self.markup) {
            (Cue::Writing, _) => Some(Usage::Written),
            _ if is_made_later(after) => Some(Usage::Written),
            (_, Markup::Link) => Some(Usage::Link),
            _ if is_about_elsewhere(before) || is_placed_elsewhere(after) => None,
            (Cue::Using, _) => Some(Usage::Named),
            (_, Markup::Bare) => None,
            // Projects have `scripts/` and `assets/` of their own, but hardly ever `references/`.
            _ if path.starts_with("references/") => Some(Usage::Named),
            // A script that heads an item, as in a list of what the skill brings.
            _ => (before.trim().is_empty() && path.starts_with("scripts/")).then_some(Usage::Named),
        });
        let run = run.filter(|_| self.text.contains(' ') || asks_to_run(before)).map(|path| (path, Usage::Run));
        let mention = |(path, usage)| Mention { path, usage, offset: self.offset };
        path.zip(usage).into_iter().chain(run).map(mention).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn needed(markdown: &str) -> String {
        let needed = mentions(markdown).into_iter().filter(|found| matches!(found.usage, Usage::Link | Usage::Named));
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
            ("- `scripts/depth.py`: sounds the depth", "scripts/depth.py"),
            ("The output is described in [the forms](FORMS.md).", "FORMS.md"),
            (
                "<p>\n<img src=\"assets/a.png\">\n</p>\n\nAlso <a href='references/b.md'>b</a>.",
                "assets/a.png references/b.md",
            ),
            ("Run scripts/fetch_all.py (see references/a.md).", "scripts/fetch_all.py references/a.md"),
            ("[a]({baseDir}/references/a.md), and read `${CLAUDE_SKILL_DIR}/forms/b.md`", "references/a.md forms/b.md"),
            ("Run `scripts/depth.py`, never `scripts/old.py`.", "scripts/depth.py"),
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
            "Save notes to [notes](references/notes.md). [The log](log.md) will be created.\n\n<!--\n<img src=\"assets/a.png\">\n-->",
            "Most tools keep scripts/build.sh short. See https://a.test/references/a.md and/or ask.",
            "A `references/schema.md` file would help.",
            "See `tides`'s `references/ports.md`. Ask `winds`: its `references/scale.md` has more.",
            "Keep paths short. Use `scripts/gauge.py`, never `group/name/scripts/gauge.py`.",
            "Use `references/ports.md` rather than `references\\ports.md`. Good: `references/tides.md`",
            "Run `scripts/something.py` or `scripts/my_script.py`.",
        ] {
            assert_eq!(needed(markdown), "", "{markdown}");
        }
    }

    #[test]
    fn a_script_is_run_directly_only_by_a_command() {
        let is_run = |markdown| mentions(markdown).iter().any(|found| found.usage == Usage::Run);
        assert!(
            ["Run `./scripts/a.sh`.", "Try `scripts/a.sh --all`.", "```sh\n$ scripts/a.sh\n```"]
                .into_iter()
                .all(is_run)
        );
        assert!(
            !["See `./scripts/a.sh`.", "Run `bash ./scripts/a.sh`.", "```text\n./scripts/a.sh\n```"]
                .into_iter()
                .any(is_run)
        );
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn every_mention_lies_in_the_text(markdown in r"(\[|\]|\(|\)|`|```|\n|\t|> |- |é|\. |see |\./|references/a\.md){0,40}") {
            prop_assert!(mentions(&markdown).iter().all(|found| found.offset <= markdown.len()));
        }
    }
}
