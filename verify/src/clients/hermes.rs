//! Hermes Agent, which downloads one skill at a time. It searches the old path, and reads any index that it is given.

use url::Url;

use super::install::{Instruction, Origin, quoted};
use super::model::*;
use crate::model::{Acceptance, Format, Severity, Source};
use crate::rules::contents::SKILL_MD;
use crate::rules::is_html_document;
use crate::rules::registry::{ARTIFACT_MISSING, REDIRECT_BASE};
use crate::rules::well_known::{Entry, JudgedEntry, files_of};
use crate::rules::wording::{quote, some_of};

pub(super) const MODEL: ClientModel = ClientModel {
    name: "Hermes Agent",
    version: "0.19.0",
    sources: &[Source::Skills],
    on_index,
    on_mcp: has_no_mcp,
    install,
};

fn install(Origin { index, name, .. }: &Origin) -> Option<Instruction> {
    let index = index.filter(|index| index.ends_with("/index.json"))?;
    let address = match index.strip_suffix("/.well-known/skills/index.json") {
        Some(site) => format!("well-known:{site}/.well-known/skills/{name}"),
        None => format!("well-known:{index}#{name}"),
    };
    Instruction::run(format!("hermes skills install {}", quoted(&address)))
}

fn on_index(IndexInput { document, entries, source, url, .. }: &IndexInput) -> Vec<Verdict> {
    let outcome = |(entry, judged)| {
        let mut outcome = on_entry(entry, judged, document.format, url);
        if *source != Source::Skills && outcome.verdict != Acceptance::Rejects {
            outcome.reason += " It finds this index only if it is given its URL, ending in index.json#NAME.";
        }
        outcome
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

fn on_entry(entry: &Entry, judged: &JudgedEntry, format: Format, index: &Url) -> Verdict {
    let Some(name) = entry.text("name").and_then(|name| normal_path(&name)).filter(|name| !name.contains('/')) else {
        return rejects("It needs a `name` that can be a folder's.");
    };
    let listed = files_of(entry);
    if listed.is_empty() || format == Format::Current {
        let beside = index.join(&format!("./{name}/{SKILL_MD}")).ok();
        let was_fetched =
            listed.is_empty() && judged.files.first().is_some_and(|file| Some(&file.url) == beside.as_ref());
        let has_finding = |rule| judged.examined.finding_of(rule).is_some();
        return match &judged.artifact {
            _ if !was_fetched || has_finding(&REDIRECT_BASE) => {
                uncertain("It reads no `url`, and asks for NAME/SKILL.md beside the index, which we did not.")
            }
            Some(body) if is_html_document(&body.bytes) => uncertain("It would take a web page for SKILL.md."),
            Some(_) => accepts("It downloads NAME/SKILL.md beside the index, and checks no digest."),
            None if has_finding(&ARTIFACT_MISSING) => rejects("It needs NAME/SKILL.md beside the index."),
            None => uncertain("It needs NAME/SKILL.md beside the index, which we could not observe."),
        };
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
