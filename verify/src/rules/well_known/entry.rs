//! Everything about one entry: its fields, its files, and whether the two agree.

use serde_json::Value;
use url::Url;

use super::artifacts::Artifacts;
use super::document::{Document, Entry};
use super::fetched::FetchedIndex;
use super::fields::{self, CorrectFields};
use super::listing::{EntryFiles, ListedFile, Role, digest_in, files_of};
use super::{hosting, misplaced};
use crate::model::{Body, Cause, DigestVerdict, FailureKind, Finding, Format, Severity, Sha256};
use crate::rules::ArchiveFormat;
use crate::rules::budget::Budget;
use crate::rules::examined::ExaminedSkill;
use crate::rules::mismatch::fix_for_wrong_file;
use crate::rules::name::{description_problem, name_problem, nearest_name};
use crate::rules::registry::*;
use crate::rules::wording::{clip, quote};
use crate::rules::{Answer, answer, exposure, frontmatter, is_private, skill_checks};

pub(crate) struct JudgedEntry {
    pub(crate) examined: ExaminedSkill,
    pub(crate) files: Vec<ListedFile>,
    /// The bytes of the first of `files`, if they came.
    pub(crate) artifact: Option<Body>,
    /// The entry lists more than `files`, past our limits.
    pub(super) is_cut_short: bool,
    /// Where the first of `files` really is, if not where the entry says.
    pub(super) relocated: Option<ListedFile>,
    pub(super) correct: CorrectFields,
}

pub(super) fn judge(
    index: &FetchedIndex,
    document: &Document,
    entry: &Entry,
    EntryFiles { files, has_invalid_path, is_cut_short }: EntryFiles,
    artifacts: &Artifacts,
    budget: &mut Budget,
) -> JudgedEntry {
    let (name, description) = (entry.text("name"), entry.text("description"));
    let mut examined = ExaminedSkill::new(index.source, name.as_deref(), description.as_deref());
    let shown = |key| entry.fields.get(key).map(|json| clip(&json.shown(), 200));
    (examined.skill.kind, examined.skill.declared_digest) = (shown("type"), shown("digest"));
    if digest_in(entry.fields.get("digest")).is_some() && document.format != Format::Legacy {
        examined.skill.digest = DigestVerdict::Unchecked;
    }

    artifacts.examine(&mut examined, &files, budget);
    examined.contents.is_complete &= !has_invalid_path && !is_cut_short;
    if is_cut_short {
        let detail = "they are past our limits on their number (--max-members) or on the length of a URL";
        examined.report(FailureKind::TooLarge.because(detail).finding("all of its files").at(index.base.as_str()));
        if examined.skill.digest == DigestVerdict::Verified {
            examined.skill.digest = DigestVerdict::Unchecked;
        }
    }
    if let Some(first) = files.first() {
        skill_checks::check(&mut examined, first.url.as_str(), how_to_ship(first, document.format), &budget.cache);
    }
    let relocated = files.first().and_then(|file| misplaced::find(file, &examined.skill.name, &index.base, artifacts));
    let correct = correct(entry, &examined, relocated.as_ref().or(files.first()), artifacts);
    examined.serves_wrong_file &= relocated.is_none();
    // A hash under the wrong name or in the wrong form still says that these are not the publisher's bytes.
    let meant = fields::declared_loosely(entry).filter(|_| document.format == Format::Current);
    examined.contents.is_complete &= meant.is_none() || meant == examined.skill.actual_digest;

    let mut findings = fields::check(document, entry, &index.base, &correct);
    let line = |key| document.line_of(*entry.fields.get(key).unwrap_or(&entry.json));
    if let Some(frontmatter) = examined.usable_frontmatter() {
        let name = name.filter(|name| name_problem(name).is_none());
        // A description that YAML cuts short is reported as that.
        let description =
            description.filter(|listed| description_problem(listed).is_none() && !is_cut(&examined, listed));
        findings
            .extend(differs(&NAME_DIFFERS, "name", name, &frontmatter.name, &correct).map(|f| f.on_line(line("name"))));
        let finding = differs(&DESCRIPTION_DIFFERS, "description", description, &frontmatter.description, &correct);
        findings.extend(finding.map(|finding| finding.on_line(line("description"))));
    }
    if let Some(first) = files.first() {
        let fetch = artifacts.fetched.get(first.url.as_str());
        examined.expose(exposure::of_location(&first.url, fetch, index.fetch));
        let mut hops =
            fetch.into_iter().flat_map(|fetch| &fetch.redirects).map(|hop| &*hop.to).chain([first.url.as_str()]);
        let insecure = hops.find(|url| url.starts_with("http:")).map(|url| {
            URL_INSECURE.finding(format!("The artifact is fetched from {}.", clip(url, 300))).but_found(url)
        });
        let other_base =
            index.file_by_other_base(document, entry).and_then(|other| other_artifact(first, &other.url, artifacts));
        findings.extend(insecure.into_iter().chain(other_base).map(|finding| finding.on_line(line("url"))));
    }
    if let Some(finding) = wrong_draft_digest(document.format, entry) {
        (examined.skill.digest, examined.serves_wrong_file) = (DigestVerdict::Mismatch, true);
        findings.push(finding.on_line(line("digest")));
    }

    // What is wrong with the entry itself reads best before what is wrong with its files.
    let about_files = std::mem::take(&mut examined.findings);
    findings.into_iter().for_each(|finding| examined.report(finding.at(index.base.as_str())));
    let explained = |finding: Finding| {
        let is_failure = matches!(finding.severity, Severity::Error | Severity::Unobserved);
        let Some(fetch) = finding.url.as_ref().and_then(|url| artifacts.fetched.get(url)).filter(|_| is_failure) else {
            return finding;
        };
        match files.first().filter(|first| first.url.as_str() == fetch.url).zip(relocated.as_ref()) {
            Some((listed, real)) => misplaced::explain(finding, listed, real, correct.digest),
            None => {
                let file = files.iter().find(|file| file.url.as_str() == fetch.url);
                let is_missing = finding.is(&ARTIFACT_MISSING) || finding.cause == Some(Cause::HtmlPage);
                let finding = match file.filter(|_| is_missing) {
                    Some(file) => hosting::explain_missing(finding, file, fetch, artifacts.seen),
                    None => finding,
                };
                hosting::explain(finding, fetch)
            }
        }
    };
    examined.findings.extend(about_files.into_iter().map(explained));
    let artifact = files.first().and_then(|file| artifacts.body_of(file)).cloned();
    JudgedEntry { examined, artifact, files, is_cut_short, relocated, correct }
}

fn how_to_ship(first: &ListedFile, format: Format) -> &'static str {
    match first.role {
        Role::Archive => "Add the files to the archive, and update its digest.",
        _ if format == Format::Current => {
            "A \"skill-md\" entry installs SKILL.md alone, whatever lies beside it. Publish the folder as an archive, as \
             `skillcensus build` does."
        }
        _ => "Add the files to the entry's `files`, and serve them in the skill's folder.",
    }
}

/// Whether the frontmatter's description is the `listed` one, cut short by YAML.
fn is_cut(examined: &ExaminedSkill, listed: &str) -> bool {
    examined.finding_of(&FRONTMATTER_MISREAD).is_some()
        && examined.usable_frontmatter().is_some_and(|own| frontmatter::is_cut_at_hash(&own.description, listed))
}

fn correct(
    entry: &Entry,
    examined: &ExaminedSkill,
    first: Option<&ListedFile>,
    artifacts: &Artifacts,
) -> CorrectFields {
    let is_unobserved = |file: &ListedFile| {
        let mut about_it = examined.findings.iter().filter(|finding| finding.url.as_deref() == Some(file.url.as_str()));
        about_it.any(|finding| finding.severity == Severity::Unobserved)
    };
    let first = first.filter(|file| !is_unobserved(file));
    let wrong_file = first.and_then(|file| artifacts.wrong_file(file, &examined.skill.name));
    let frontmatter = examined.usable_frontmatter().filter(|_| wrong_file.is_none());
    let body =
        first.and_then(|file| artifacts.body_of(file)).filter(|body| wrong_file.is_none() && !body.bytes.is_empty());
    let listed = entry.text("description");
    let uncut = frontmatter.filter(|_| !listed.as_ref().is_some_and(|listed| is_cut(examined, listed)));
    let uncut = uncut.filter(|front| !is_private("SKILL.md", front.description.as_bytes()));
    let descriptions = [uncut.map(|front| front.description.trim().to_owned()), listed];
    let is_free = |name: &String| *name == examined.skill.name || !artifacts.names.contains(name);
    CorrectFields {
        name: (frontmatter.map(|front| front.name.clone()).filter(|name| name_problem(name).is_none()))
            .or_else(|| nearest_name(&entry.text_meant_as("name")?))
            .filter(is_free),
        kind: body.and_then(|body| match ArchiveFormat::of(&body.bytes) {
            Some(_) => Some("archive"),
            None => str::from_utf8(&body.bytes).ok().filter(|text| !text.contains('\0')).map(|_| "skill-md"),
        }),
        description: descriptions.into_iter().flatten().find(|text| description_problem(text).is_none()),
        digest: body.map(|body| body.sha256),
        wrong_file,
    }
}

fn differs(rule: &Rule, key: &str, listed: Option<String>, own: &str, correct: &CorrectFields) -> Option<Finding> {
    let listed = listed.filter(|listed| listed.trim() != own.trim())?;
    // Long descriptions often part only near their end.
    let shared = listed.trim().chars().zip(own.trim().chars()).take_while(|(a, b)| a == b).count();
    let excerpt = |text: &str| match shared {
        ..80 => quote(text.trim()),
        _ => quote(&String::from_iter(['…'].into_iter().chain(text.trim().chars().skip(shared - 30)))),
    };
    let message = format!("The index gives the {key} as {}, and SKILL.md as {}.", excerpt(&listed), excerpt(own));
    let fix = match (&correct.wrong_file, correct.value(key).filter(|right| right == own.trim())) {
        (Some(wrong_file), _) => fix_for_wrong_file(wrong_file),
        (None, Some(right)) => format!("Write \"{key}\": {}, or change SKILL.md and its digest.", Value::from(right)),
        (None, None) => {
            format!(
                "The {key} in SKILL.md is not valid, or is another entry's. Give it the index's, and update its digest."
            )
        }
    };
    Some(rule.finding(message).expecting(own).but_found(&listed).with_fix(fix))
}

/// Reports that `other`, the same reference resolved before the index's redirects, is not the same artifact.
fn other_artifact(file: &ListedFile, other: &Url, artifacts: &Artifacts) -> Option<Finding> {
    let outcome = |url: &Url| match answer(artifacts.fetched.get(url.as_str())?) {
        Answer::Unobserved(_) => None,
        answer => Some(answer.body().map(|body| body.sha256)),
    };
    let (ours, theirs) = (outcome(&file.url)?, outcome(other)?);
    let message = format!("After the index's redirect the skill is at {}, but some clients ask for {other}.", file.url);
    let working = if ours.is_some() { &file.url } else { other };
    let fix = format!("Write \"url\": \"{working}\" in a v0.2.0 index, or serve the index without a redirect.");
    (ours != theirs).then(|| REDIRECT_BASE.finding(clip(&message, 600)).with_fix(clip(&fix, 2100)))
}

/// In the February draft an entry's own digest covers the list of its files' digests.
fn wrong_draft_digest(format: Format, entry: &Entry) -> Option<Finding> {
    let declared = digest_in(entry.fields.get("digest")).filter(|_| format == Format::FebruaryDraft)?;
    let files = files_of(entry).into_iter().map(|file| file.and_then(|(path, digest)| Some((path, digest?))));
    let mut files: Vec<_> = files.collect::<Option<_>>()?;
    files.sort();
    let actual =
        Sha256::of(String::from_iter(files.iter().map(|(path, digest)| format!("{path}\0{}\n", digest.hex()))));
    let message = format!("The entry's digest is declared as {declared}, but its list of files gives {actual}.");
    let finding = DIGEST_MISMATCH.finding(message).expecting(&declared.to_string()).but_found(&actual.to_string());
    let fix = "Publish v0.2.0 instead, where the digest is that of one file.";
    (actual != declared).then(|| Finding { cause: Some(Cause::Unknown), ..finding.with_fix(fix) })
}
