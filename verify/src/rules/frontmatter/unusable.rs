//! Says why frontmatter cannot be used, and what to write so that it can.

use super::fixes::finish_fixes;
use super::format::kind_of;
use super::read::{FrontmatterError, between_fences, fields_of, is_fence, text_of};
use super::written::{KeyValue, indent_of, pairs, quoted, top_level};
use crate::model::Finding;
use crate::rules::name::{description_problem, nearest_name};
use crate::rules::registry::{FRONTMATTER_INVALID, FRONTMATTER_MISSING};
use crate::rules::wording::quote;
use crate::rules::yaml::{self, YamlFault};

/// How far down frontmatter that does not come first is looked for.
const LINES_SEARCHED: usize = 60;
const PAIRS_TRIED: usize = 12;
const MAX_REPLACEMENTS: usize = 5;

/// The two keys as the listing gives them, in YAML.
struct Suggested {
    name: String,
    description: String,
}

impl FrontmatterError {
    /// `name` and `description` are the listing's, from which a fix is written where SKILL.md gives too little.
    pub(crate) fn finding(self, skill_md: &[u8], name: &str, description: &str) -> Finding {
        let name = nearest_name(name).unwrap_or_else(|| "my-skill".to_owned());
        let is_usable = description_problem(description).is_none();
        let suggested = Suggested {
            name: if yaml::parse(&name).is_ok_and(|read| read == *name) { name } else { quoted(&name) },
            description: quoted(if is_usable { description } else { "What it does, and when to use it." }),
        };
        let text = text_of(skill_md);
        let yaml = between_fences(&text).map_or("", |(yaml, _)| yaml);
        let mut finding = match self {
            Self::Utf16 => FRONTMATTER_MISSING
                .finding("SKILL.md is saved as UTF-16, so clients find no frontmatter in it.")
                .on_line(1)
                .with_fix("Save it as UTF-8."),
            Self::Missing => not_opened(&text, &suggested).on_line(1),
            Self::Unclosed => not_closed(&text),
            Self::Yaml { fault, line } => invalid(yaml, fault, line),
            Self::Lacks(key) => lacking(yaml, key, &suggested).expecting(key),
        };
        finish_fixes(std::slice::from_mut(&mut finding));
        finding
    }
}

fn is_required_key(line: &str) -> bool {
    ["name:", "description:"].iter().any(|key| line.trim_start().starts_with(key))
}

fn not_opened(text: &str, Suggested { name, description }: &Suggested) -> Finding {
    let lines = Vec::from_iter(text.lines().take(LINES_SEARCHED));
    let first = lines.iter().map(|line| line.trim()).find(|line| !line.is_empty()).unwrap_or_default();
    let first_key = lines.iter().position(|line| is_required_key(line));
    let fence = first_key.and_then(|key| lines[..key].iter().rposition(|line| line.trim() == "---"));
    let (message, fix) = match (fence, first_key) {
        _ if text.starts_with("---\r") => (
            "The lines of SKILL.md end in a carriage return alone, so clients see one long line.".to_owned(),
            "Save it with LF line endings.".to_owned(),
        ),
        (Some(0), _) => (
            "White space stands before the opening --- of SKILL.md.".to_owned(),
            "Remove the indentation of the frontmatter, so that the file starts with ---.".to_owned(),
        ),
        (Some(before), _) => {
            let what = if first == "---" { "a blank line".to_owned() } else { quote(first) };
            (
                format!("The frontmatter of SKILL.md opens on line {}, but {what} stands before it.", before + 1),
                format!("Remove what stands before line {}, or move it below the frontmatter.", before + 1),
            )
        }
        (None, Some(0)) => (
            "SKILL.md starts with its keys, with no --- line before them.".to_owned(),
            "Put a line with only --- before the first key, and have one after the last.".to_owned(),
        ),
        (None, Some(1)) if !first.contains(char::is_alphanumeric) || first.starts_with(['`', '-']) => (
            format!("The frontmatter of SKILL.md opens with {}, which is not ---.", quote(first)),
            "Make the line before the keys, and the line after them, exactly three hyphens: ---.".to_owned(),
        ),
        _ => (
            format!("SKILL.md must start with a --- line, but starts with {}.", quote(first)),
            format!("Start the file with these lines:\n---\nname: {name}\ndescription: {description}\n---"),
        ),
    };
    FRONTMATTER_MISSING.finding(message).expecting("---").but_found(first).with_fix(fix)
}

/// The first line after the opening fence that was probably meant to close the frontmatter.
fn near_fence<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Finding> {
    let is_near = |line: &str| line.starts_with("--") || matches!(line.trim(), "---" | "..." | "—" | "–––");
    let (text, line) = lines.zip(2..).find(|(text, _)| is_near(text) && !is_fence(text))?;
    let message = format!("Line {line} of SKILL.md is {}, which does not close the frontmatter.", quote(text));
    let fix = format!("Make line {line} exactly ---, and move anything else on it to the next line.");
    Some(FRONTMATTER_INVALID.finding(message).on_line(line).with_fix(fix))
}

fn not_closed(text: &str) -> Finding {
    near_fence(text.lines().skip(1).take(LINES_SEARCHED)).unwrap_or_else(|| {
        let finding = FRONTMATTER_INVALID.finding("The frontmatter of SKILL.md is never closed.");
        finding.on_line(1).with_fix("Add a line with only --- after the last key.")
    })
}

fn invalid(yaml: &str, fault: YamlFault, line: u32) -> Finding {
    let finding = |line: u32, reason: &str, fix: String| {
        let message = format!("SKILL.md has invalid YAML on line {line}: {reason}.");
        FRONTMATTER_INVALID.finding(message).on_line(line).with_fix(fix)
    };
    let pairs = pairs(yaml);
    let text = yaml.lines().nth((line as usize).saturating_sub(2)).unwrap_or_default();
    match fault {
        YamlFault::Runaway => {
            let fix = "Write the values out, with no aliases (`*name`) and less nesting.".to_owned();
            return finding(line, "its aliases or its nesting go on without bound", fix);
        }
        YamlFault::RepeatedKey => {
            let key = pairs.iter().find(|pair| pair.line == line).map_or("a key".to_owned(), |pair| quote(pair.key));
            return finding(line, &format!("{key} is given twice"), format!("Remove line {line}, or the earlier one."));
        }
        YamlFault::Syntax => {}
    }
    if let Some(finding) = near_fence(yaml.lines().take(line as usize - 1)) {
        return finding;
    }
    // Each pair is parsed by itself, so only those near the error are tried. An open quote is noticed some lines late.
    let near = pairs.iter().skip(pairs.partition_point(|pair| pair.line <= line).saturating_sub(PAIRS_TRIED / 2));
    let broken = Vec::from_iter(near.take(PAIRS_TRIED).filter(|pair| needs_quotes(pair, yaml)).take(MAX_REPLACEMENTS));
    if let Some(first) = broken.first().filter(|first| first.line <= line) {
        // From the bottom up, so that each replacement leaves the next one's line numbers true.
        let fixes = broken.iter().rev().map(|pair| pair.replacement(&quoted(&pair.meant())));
        return finding(first.line, &why_unreadable(first), Vec::from_iter(fixes).join("\n"));
    }
    let is_in_a_pair = |line| pairs.iter().any(|pair| (pair.line..pair.line + pair.lines.len() as u32).contains(&line));
    let is_stray =
        |(text, at): &(&str, u32)| !text.is_empty() && !text.starts_with([' ', '\t', '#', '-']) && !is_in_a_pair(*at);
    if indent_of(text).contains('\t') {
        finding(line, "it is indented with a tab", "Indent with spaces, here and on every other line.".to_owned())
    } else if let Some((text, line)) = yaml.lines().zip(2..=line).find(is_stray) {
        let fix = "Indent it if it continues the value above. If the body starts here, put a --- line before it.";
        finding(line, &format!("{} is no `key: value`", quote(text)), fix.to_owned())
    } else {
        let fix = "Write each key as `key: \"value\"`, and indent the keys of one level alike.".to_owned();
        finding(line, &format!("{} cannot stand there", quote(text.trim())), fix)
    }
}

fn needs_quotes(pair: &KeyValue, yaml: &str) -> bool {
    // Alone, an alias lacks its anchor, and a bracket that is closed further left lacks its end.
    let literal = pair.literal();
    let is_alias = literal.strip_prefix('*').is_some_and(|anchor| yaml.contains(&format!("&{anchor}")));
    let goes_on = matches!(pair.lines[0].trim(), "[" | "{") && !pair.takes_text();
    let is_tabbed = pair.indent.contains('\t');
    !pair.has_space() || !is_alias && !goes_on && !is_tabbed && yaml::parse(&pair.source()).is_err()
}

fn why_unreadable(pair: &KeyValue) -> String {
    let (key, literal) = (quote(pair.key), pair.literal());
    match literal.chars().next().unwrap_or_default() {
        _ if !pair.has_space() => format!("no space follows the colon after {key}"),
        '"' | '\'' => format!("the quotes or backslashes in the value of {key} do not pair up"),
        first if first.is_ascii_punctuation() && "[]{}*&!|>%@`-?,".contains(first) => {
            format!("the value of {key} starts with {first}, which has a meaning in YAML")
        }
        _ if literal.contains(": ") || literal.ends_with(':') => {
            format!("the value of {key} holds a colon, and is not in quotes")
        }
        _ => format!("the value of {key} cannot be read without quotes"),
    }
}

fn lacking(yaml: &str, key: &str, suggested: &Suggested) -> Finding {
    let (pairs, fields) = (pairs(yaml), fields_of(yaml).unwrap_or_default());
    let suggestion = |key| if key == "name" { &suggested.name } else { &suggested.description };
    let finding = |message: String, line, fix| FRONTMATTER_INVALID.finding(message).on_line(line).with_fix(fix);
    if let Some(pair) = top_level(&pairs, key) {
        let read_as = match fields.get(key) {
            _ if !pair.has_space() => "part of one long text, as no space follows its colon",
            Some(value) if !value.is_null() && !value.is_string() => kind_of(value),
            _ if pair.literal().starts_with('#') => "a comment",
            _ => "empty",
        };
        let meant = pair.meant();
        let value =
            if read_as == "empty" || meant.trim().is_empty() { suggestion(key).clone() } else { quoted(&meant) };
        let message = format!("The `{key}` in SKILL.md must be text, but YAML reads it as {read_as}.");
        return finding(message, pair.line, pair.replacement(&value));
    }
    let near = pairs.iter().find(|pair| pair.key.eq_ignore_ascii_case(key) || key == "name" && pair.key == "title");
    let hint = near.map(|pair| format!(" Agents do not read {} on line {} instead.", quote(pair.key), pair.line));
    let absent = ["name", "description"].into_iter().filter(|key| top_level(&pairs, key).is_none());
    let lines = Vec::from_iter(absent.map(|key| format!("{key}: {}", suggestion(key)))).join("\n");
    let message = format!("The frontmatter of SKILL.md has no `{key}`.{}", hint.unwrap_or_default());
    finding(message, 1, format!("Add this after line 1 of SKILL.md:\n{lines}"))
}
