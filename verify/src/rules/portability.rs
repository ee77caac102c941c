//! What keeps a skill from working on some of the machines that it is installed on.

use std::collections::HashMap;

use super::registry::{FILE_NAME_UNPORTABLE, INSTALL_PATH_ASSUMED, SCRIPT_CRLF};
use super::wording::{clip, quote, some_of};
use crate::model::{Finding, SkillFile};

const SHELLS: [&str; 5] = ["sh", "bash", "zsh", "dash", "ksh"];
/// A line with one of these puts files in place, and so must name a folder.
const INSTALLING: [&str; 8] = ["curl", "wget", "cp", "mv", "ln", "mkdir", "clone", "chmod"];

pub(super) fn check_files(files: &[SkillFile]) -> impl Iterator<Item = Finding> {
    let scripts = Vec::from_iter(files.iter().filter(|file| is_shell_script_with_crlf(file)).map(|file| &file.path));
    let mut by_folded_path = HashMap::new();
    let names = Vec::from_iter(files.iter().filter_map(|file| {
        let twin = by_folded_path.insert(file.path.to_lowercase(), &file.path);
        let problem = file
            .path
            .split('/')
            .find_map(windows_problem)
            .or_else(|| Some(format!("differs from {} only in letter case", quote(twin?))))?;
        Some(format!("{} {problem}", quote(&file.path)))
    }));
    let crlf = SCRIPT_CRLF.finding(format!("A shell cannot run {}, whose lines end in CRLF.", some_of(&scripts)));
    let unportable = FILE_NAME_UNPORTABLE.finding(format!("Windows cannot hold every file: {}.", some_of(&names)));
    [(!scripts.is_empty()).then_some(crlf), (!names.is_empty()).then_some(unportable)].into_iter().flatten()
}

fn is_shell_script_with_crlf(file: &SkillFile) -> bool {
    let text = file.text.as_deref().unwrap_or_default();
    let first_line = text.split(|byte| *byte == b'\n').next().unwrap_or_default();
    let is_shell = match first_line.strip_prefix(b"#!").map(String::from_utf8_lossy) {
        Some(line) => line.split(['/', ' ', '\r']).any(|word| SHELLS.contains(&word)),
        None => file.path.rsplit_once('.').is_some_and(|(_, ending)| SHELLS.contains(&ending)),
    };
    // A stray carriage return in a string or in appended data does no harm.
    is_shell && first_line.ends_with(b"\r")
}

fn windows_problem(name: &str) -> Option<String> {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']
    );
    match name.chars().find(|character| character.is_ascii_control() || "<>:\"|?*".contains(*character)) {
        Some(character) => Some(format!("holds {character:?}")),
        None if is_device => Some(format!("has the reserved name {stem}")),
        None => {
            (name.ends_with(['.', ' ']) && name != ".").then(|| "has a name that ends in a dot or a space".to_owned())
        }
    }
}

/// Finds where SKILL.md reaches a file of the skill `name` through one agent's folder, as in `~/.claude/skills/NAME/`.
pub(super) fn assumed_install_path(skill_md: &str, name: &str, files: &[SkillFile]) -> Option<Finding> {
    let own_folder = Some(format!("/skills/{name}/")).filter(|folder| skill_md.contains(folder))?;
    let is_shipped = |path: &str| path != "SKILL.md" && files.iter().any(|file| file.path == path);
    let lines = skill_md.lines().zip(1..).filter(|(line, _)| line.contains(&own_folder));
    let lines = lines.filter(|(line, _)| !line.split([' ', '`']).any(|word| INSTALLING.contains(&word)));
    let words = lines.flat_map(|(line, number)| {
        line.split([' ', '\t', '`', '"', '\'', '(', ')', '=']).map(move |word| (word, number))
    });
    let paths = words.filter_map(|(word, line)| Some((word.split_once(&own_folder)?, line))).take(100);
    let uses = Vec::from_iter(paths.filter_map(|((home, path), line)| {
        let path = path.trim_end_matches(['.', ',', ';', ':']);
        let is_dot_folder =
            home.rsplit('/').next()?.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_alphabetic));
        let is_agents = is_dot_folder || home.starts_with(['~', '$', '/']);
        (is_agents && !home.contains("://") && !home.contains("path/to") && is_shipped(path))
            .then_some((home, path, line))
    }));
    let &(home, path, line) = uses.first()?;
    // A skill that gives the same file under another agent's folder too has thought of this.
    let agent = |home: &str| home.rsplit('/').next().unwrap_or_default().to_owned();
    if uses.iter().any(|(other, same, _)| *same == path && agent(other) != agent(home)) {
        return None;
    }
    let (whole, path) = (clip(&format!("{home}{own_folder}{path}"), 300), clip(path, 200));
    let message = format!(
        "SKILL.md reaches its own file as {whole}, which exists only if the skill is installed in that folder."
    );
    let fix =
        format!("Write `{path}` in place of `{whole}`, and give every other path relative to the skill's folder too.");
    Some(INSTALL_PATH_ASSUMED.finding(message).but_found(&whole).on_line(line).with_fix(fix))
}
