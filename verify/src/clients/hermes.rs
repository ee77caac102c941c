//! Hermes Agent, which downloads one skill at a time from the old path.

use super::model::*;
use crate::model::{Format, Severity, Source};
use crate::rules::contents::SKILL_MD;
use crate::rules::registry::{ARTIFACT_MISSING, REDIRECT_BASE};
use crate::rules::well_known::{Entry, JudgedEntry, files_of};
use crate::rules::wording::{quote, some_of};

pub(super) const MODEL: ClientModel =
    ClientModel { title: "Hermes Agent 0.19.0", sources: &[Source::Skills], on_index, on_mcp: has_no_mcp };

fn on_index(IndexInput { document, entries, source, .. }: &IndexInput) -> Vec<Verdict> {
    let outcome = |(entry, judged)| match source {
        Source::Skills => on_entry(entry, judged, document.format),
        _ => rejects("It looks for skills only under /.well-known/skills/."),
    };
    document.entries.iter().zip(*entries).map(outcome).collect()
}

/// The path as it asks for it; `None` if it takes the path for a way out of the folder.
fn normal_path(path: &str) -> Option<String> {
    let path = path.trim().replace('\\', "/");
    let segments = Vec::from_iter(path.split('/').filter(|segment| !matches!(*segment, "" | ".")));
    let is_drive = matches!(segments.first()?.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b':']);
    (!path.starts_with('/') && !is_drive && !segments.contains(&"..")).then(|| segments.join("/"))
}

fn on_entry(entry: &Entry, judged: &JudgedEntry, format: Format) -> Verdict {
    if entry.text("name").and_then(|name| normal_path(&name)).is_none_or(|name| name.contains('/')) {
        return rejects("It needs a `name` that can be a folder's.");
    }
    let listed = files_of(entry);
    if listed.is_empty() || format == Format::Current {
        return uncertain("It reads no `url`, and asks for NAME/SKILL.md beside the index, which we did not.");
    }
    let texts = if format == Format::Legacy { Vec::from_iter(listed.into_iter().flatten()) } else { Vec::new() };
    let mut paths = Vec::new();
    for (path, _) in texts.iter().filter(|(path, _)| !path.is_empty()) {
        let Some(path) = normal_path(path) else {
            return rejects(format!("It refuses a skill that lists {}.", quote(path)));
        };
        paths.push(path);
    }
    if !paths.iter().any(|path| path == SKILL_MD) {
        return rejects("It needs \"SKILL.md\" among the paths in `files`.");
    }
    let examined = &judged.examined;
    if examined.finding_of(&REDIRECT_BASE).is_some() {
        return uncertain("The index's redirect gives its files two possible places.");
    }
    if let Some(missing) = examined.finding_of(&ARTIFACT_MISSING) {
        // It takes any answer of 200 for the file, even a web page.
        return match missing.found {
            Some(_) => rejects(format!("It needs every listed file. {}", missing.message)),
            None => uncertain(&missing.message),
        };
    }
    if !examined.contents.is_complete {
        let unobserved = examined.findings.iter().find(|finding| finding.severity == Severity::Unobserved);
        return uncertain(
            unobserved.map_or("It needs every listed file, and we did not see them all.", |f| &f.message),
        );
    }
    match &*examined.contents.binaries {
        [] => accepts("It downloads the listed files, and checks neither a digest nor the frontmatter."),
        binaries => accepts(format!("It saves every file as text, which damages {}.", some_of(binaries))),
    }
}
