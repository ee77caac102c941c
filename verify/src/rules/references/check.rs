//! Compares the paths that SKILL.md mentions with the files that the skill has.

use std::collections::{BTreeMap, HashSet};

use super::mentions::{Mention, Usage};
use crate::model::{Finding, SkillFile};
use crate::rules::contents::{Contents, is_script};
use crate::rules::registry::{REFERENCE_MISSING, REFERENCE_OUTSIDE, SCRIPT_NOT_EXECUTABLE};
use crate::rules::wording::{clip, quote, some_of};

/// `body` is the end of `skill_md`. `how_to_ship` completes a fix for files that are missing.
pub(crate) fn check(
    skill_md: &str,
    body: &str,
    mentions: &[Mention],
    contents: &Contents,
    how_to_ship: &str,
) -> Vec<Finding> {
    let body_start = skill_md.len() - body.len();
    let files = BTreeMap::from_iter(contents.files.iter().map(|file| (file.path.as_str(), file)));
    let written = mentions.iter().filter(|mention| mention.usage == Usage::Written);
    let written: HashSet<_> = written.filter_map(|mention| inside(&mention.path)).collect();
    let sets_the_bit = body.contains("chmod ");

    let (mut missing, mut outside, mut not_executable) = (Vec::new(), Vec::new(), Vec::new());
    let mut seen = HashSet::new();
    for mention in mentions.iter().filter(|mention| seen.insert((&mention.path, mention.usage == Usage::Run))) {
        match (mention.usage, inside(&mention.path)) {
            (Usage::Link, None) => outside.push(mention),
            (Usage::Link | Usage::Named, Some(path)) if !is_shipped(&path, &files) && !written.contains(&path) => {
                missing.push(mention)
            }
            (Usage::Run, Some(path)) if !sets_the_bit && files.get(&*path).is_some_and(|file| lacks_the_bit(file)) => {
                not_executable.push(mention)
            }
            _ => {}
        }
    }

    let located = |mentions: &[&Mention], finding: &dyn Fn(&str, &str) -> Finding| {
        let first = mentions.first()?;
        let paths = some_of(&Vec::from_iter(mentions.iter().map(|mention| &mention.path)));
        let before = skill_md.bytes().take(body_start + first.offset);
        let line = before.filter(|byte| *byte == b'\n').count() as u32 + 1;
        Some(finding(&paths, &clip(&first.path, 200)).but_found(&first.path).on_line(line))
    };
    let findings = [
        located(&missing, &|paths, first| {
            let message = format!("SKILL.md refers to {paths}, which the skill does not ship.");
            match same_name(first, &files) {
                Some(near) => REFERENCE_MISSING.finding(format!("{message} It has {}.", quote(near))).with_fix(format!(
                    "Give each path exactly as the file has it, in letter case too. If a file is left out: {how_to_ship}"
                )),
                None => REFERENCE_MISSING.finding(message).with_fix(format!("{how_to_ship} Or link to a full URL.")),
            }
        }),
        located(&outside, &|paths, _| {
            REFERENCE_OUTSIDE.finding(format!(
                "SKILL.md links to {paths}, outside the skill's folder. Only the folder is installed, so such a link is dead."
            ))
        }),
        located(&not_executable, &|paths, first| {
            let message = format!("SKILL.md runs {paths} directly, but the skill gives it no executable bit.");
            let interpreter = match first.rsplit('.').next() {
                Some("py") => "python3",
                Some("js" | "mjs" | "cjs") => "node",
                _ => "bash",
            };
            let or_set_it = if contents.is_archive { " Or run `chmod +x` on it before packing." } else { "" };
            let fix = format!(
                "Name its interpreter, as in `{interpreter} {first}`, which works with every client.{or_set_it}"
            );
            SCRIPT_NOT_EXECUTABLE.finding(message).with_fix(fix)
        }),
    ];
    findings.into_iter().flatten().collect()
}

/// The path from the skill's root, unless it leads outside.
fn inside(path: &str) -> Option<String> {
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()?),
            name => segments.push(name),
        }
    }
    Some(segments.join("/"))
}

fn is_shipped(path: &str, files: &BTreeMap<&str, &SkillFile>) -> bool {
    let folder = format!("{path}/");
    let is_folder = files.range(folder.as_str()..).next().is_some_and(|(file, _)| file.starts_with(&folder));
    // A folder on the way that is listed as a file is a symbolic link, which may lead to anything in the skill.
    let is_behind_a_link = path.match_indices('/').take(16).any(|(at, _)| files.contains_key(&path[..at]));
    path.is_empty() || files.contains_key(path) || is_folder || is_behind_a_link
}

fn lacks_the_bit(file: &SkillFile) -> bool {
    // By its name alone, as `scripts/` also holds templates and data.
    let name = file.path.rsplit('/').next().unwrap_or_default();
    !file.executable && is_script(name, false, file.text.as_ref().map_or(&[], |bytes| bytes))
}

/// A file that was probably meant: one of the same name, in any letter case or folder.
fn same_name<'a>(path: &str, files: &BTreeMap<&'a str, &SkillFile>) -> Option<&'a str> {
    let name_of = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    let name = Some(name_of(path)).filter(|name| name != "skill.md")?;
    files.keys().copied().find(|file| name_of(file) == name)
}
