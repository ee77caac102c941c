//! Verifies the files that one entry points at, and looks inside those that pass.

use std::collections::{BTreeMap, HashSet};

use super::hosting;
use super::listing::{ListedFile, Role};
use crate::model::{Body, DigestVerdict, Failure, FailureKind, Fetch, Finding, Response, Severity, Sha256, WellKnown};
use crate::rules::answer::media_type;
use crate::rules::archive;
use crate::rules::budget::Budget;
use crate::rules::cache::FileCache;
use crate::rules::contents::Contents;
use crate::rules::examined::ExaminedSkill;
use crate::rules::mismatch::{Delivery, Mismatch};
use crate::rules::registry::{ARTIFACT_MEDIA_TYPE, ARTIFACT_MISSING, FRONTMATTER_MISSING};
use crate::rules::served::ServedFiles;
use crate::rules::wording::{clip, quote};
use crate::rules::{Answer, ArchiveFormat, ServedDigest, answer, frontmatter};

/// An entry can list thousands of files, and the first few faults of a kind say all there is to say.
const MAX_FILE_FINDINGS: usize = 10;

pub(super) struct Artifacts<'a> {
    pub(super) fetched: &'a BTreeMap<String, Fetch>,
    pub(super) seen: &'a WellKnown,
    pub(super) is_index_cached: bool,
    pub(super) cache: FileCache,
    /// Of every artifact that the index lists.
    pub(super) sibling_digests: HashSet<Sha256>,
    pub(super) earlier: &'a [ServedDigest],
    /// Of every entry.
    pub(super) names: HashSet<String>,
    /// Why the index could not be read a second time, without which a mismatch may be a deploy under way.
    pub(super) unconfirmed: Option<Failure>,
}

impl<'a> Artifacts<'a> {
    pub(super) fn body_of(&self, file: &ListedFile) -> Option<&'a Body> {
        answer(self.fetched.get(file.url.as_str())?).body()
    }

    /// What the main file of the skill `name` is, if it is plainly not that skill.
    pub(super) fn wrong_file(&self, file: &ListedFile, name: &str) -> Option<String> {
        let response = self.fetched.get(file.url.as_str())?.response()?;
        let body = self.body_of(file).filter(|_| file.is_skill_md() || file.role == Role::Archive)?;
        no_skill(response, body).map(str::to_owned).or_else(|| {
            let own = frontmatter::read_cached(body, &self.cache).as_ref().as_ref().ok()?.name.clone();
            (own != name && self.names.contains(&own)).then(|| format!("the skill {}, another entry's", quote(&own)))
        })
    }

    pub(super) fn examine(&self, examined: &mut ExaminedSkill, files: &[ListedFile], budget: &mut Budget) {
        let mut contents = Contents::default();
        let mut findings = Vec::new();
        let (mut seen, mut has_mismatch) = (0, false);
        for file in files {
            let mut found = Vec::new();
            let verified = self.verified(file, examined, budget);
            let is_only_copy = files.len() == 1 || file.role != Role::Archive;
            if is_only_copy {
                self.note_served(file, verified.as_ref().err().map(AsRef::as_ref), &mut examined.served);
            }
            match verified {
                Ok((response, body)) => {
                    seen += 1;
                    // The February draft's package repeats its files, so its digest is all that is checked.
                    if is_only_copy {
                        found = look_inside(file, response, body, &mut contents, budget);
                    }
                }
                Err(finding) => {
                    has_mismatch |= finding.cause.is_some();
                    found.push(*finding);
                }
            }
            let room = if has_mismatch { 2 * MAX_FILE_FINDINGS } else { MAX_FILE_FINDINGS };
            findings
                .extend(found.into_iter().take(room.saturating_sub(findings.len())).map(|f| f.at(file.url.as_str())));
        }
        let is_all_seen = seen == files.len();
        if !contents.is_archive {
            contents.is_complete = is_all_seen && contents.skill_md.is_some();
        }
        examined.skill.digest = match () {
            () if has_mismatch => DigestVerdict::Mismatch,
            () if files.is_empty() && examined.skill.digest == DigestVerdict::Unchecked => DigestVerdict::Unchecked,
            () if files.iter().all(|file| file.digest.is_none()) => DigestVerdict::None,
            () if is_all_seen && files.iter().all(|file| file.digest.is_some()) => DigestVerdict::Verified,
            () => DigestVerdict::Unchecked,
        };
        findings.into_iter().for_each(|finding| examined.report(finding));
        if let Some(first) = files.first() {
            examined.skill.url = Some(clip(first.url.as_str(), 2000));
            examined.skill.actual_digest = self.body_of(first).map(|body| body.sha256);
            examined.take(contents, first.url.as_str(), budget);
        }
    }

    fn note_served(&self, file: &ListedFile, problem: Option<&Finding>, served: &mut ServedFiles) {
        served.is_partly_unseen |= problem.is_some_and(|finding| finding.severity == Severity::Unobserved);
        // A web page in a file's place means that the file is missing, and it may differ with every request.
        let response = self.fetched.get(file.url.as_str()).and_then(Fetch::response);
        let is_page = problem.is_some() && response.is_some_and(|response| response.page.is_some());
        match (&file.role, self.body_of(file).filter(|_| !is_page)) {
            (Role::Archive, Some(body)) => served.archive = Some(body.clone()),
            (Role::File(path), Some(body)) => served.files.push((path.clone(), body.clone())),
            (_, None) => {}
        }
    }

    /// The file's bytes, if they came and do not fail a digest.
    fn verified(
        &self,
        file: &ListedFile,
        examined: &mut ExaminedSkill,
        budget: &mut Budget,
    ) -> Result<(&'a Response, &'a Body), Box<Finding>> {
        let what = match &file.role {
            Role::Archive => "the archive".to_owned(),
            Role::File(path) => clip(path, 120),
        };
        let not_asked =
            || FailureKind::TooLarge.because("it is past our limit on the files of one target").finding(&what);
        let response = match answer(self.fetched.get(file.url.as_str()).ok_or_else(not_asked)?) {
            Answer::Found(response) => response,
            Answer::Unobserved(failure) => return Err(failure.finding(&what).into()),
            Answer::Missing(status) => {
                let message = format!("{} answers {status}.", clip(file.url.as_str(), 300));
                let finding = ARTIFACT_MISSING.finding(message).expecting("200").but_found(&status.to_string());
                return Err(finding.into());
            }
        };
        let body = response.body.as_ref().ok_or_else(not_asked)?;
        budget.spend(body.bytes.len() as u64).map_err(|failure| failure.finding(&what))?;
        match file.digest {
            Some(declared) if declared != body.sha256 => {
                if let Some(failure) = &self.unconfirmed {
                    return Err(failure
                        .finding(&format!("the index again, to confirm that {what} fails its digest"))
                        .into());
                }
                let mismatch = Mismatch {
                    declared,
                    body,
                    response: Some(response),
                    is_siblings: self.sibling_digests.contains(&declared),
                    was_served_earlier: self.earlier.contains(&(examined.skill.name.clone(), declared)),
                    is_skill_md: file.is_skill_md(),
                    delivery: Delivery {
                        varies: self.seen.clues.varying.contains(file.url.as_str()),
                        is_cached: self.seen.clues.cached.contains(file.url.as_str()),
                        is_index_cached: self.is_index_cached,
                        is_shadowed: hosting::is_shadowed(&self.fetched[file.url.as_str()], self.seen),
                    },
                    wrong_file: self.wrong_file(file, &examined.skill.name),
                    cache: &self.cache,
                };
                examined.serves_wrong_file |= !mismatch.is_mended_by_new_digest();
                Err(mismatch.finding(&what).into())
            }
            None if is_catch_all_page(file, response) => {
                let message = format!("{} answers with a web page, not with the file.", clip(file.url.as_str(), 300));
                Err(ARTIFACT_MISSING.finding(message).into())
            }
            _ => Ok((response, body)),
        }
    }
}

/// What the bytes are, if they can be no skill at all.
fn no_skill(response: &Response, body: &Body) -> Option<&'static str> {
    let bytes = body.bytes.trim_ascii();
    let is_path = bytes.contains(&b'/') && bytes.len() < 1000 && bytes.iter().all(u8::is_ascii_graphic);
    match bytes {
        _ if response.page.is_some() => Some("a web page"),
        [b'{', .., b'}'] | [b'[', b'{', .., b']'] => Some("a JSON document"),
        _ if bytes.starts_with(b"version https://git-lfs") => Some("a Git LFS pointer"),
        _ => is_path.then_some("a path, as a flattened symbolic link holds"),
    }
}

/// Whether a whole HTML document came for a file whose name rules that out.
fn is_catch_all_page(file: &ListedFile, response: &Response) -> bool {
    let endings = [".md", ".txt", ".json", ".yaml", ".yml", ".py", ".sh", ".js", ".ts", ".gz", ".zip"];
    response.page.is_some()
        && media_type(response).as_deref() == Some("text/html")
        && endings.iter().any(|ending| file.url.path().ends_with(ending))
        && response
            .body
            .as_ref()
            .is_some_and(|body| body.bytes.windows(5).take(4096).any(|five| five.eq_ignore_ascii_case(b"<html")))
}

fn look_inside(
    file: &ListedFile,
    response: &Response,
    body: &Body,
    contents: &mut Contents,
    budget: &mut Budget,
) -> Vec<Finding> {
    let container = ArchiveFormat::of(&body.bytes);
    match &file.role {
        // The entry lists some other thing, which is its one fault.
        _ if file.is_role_guessed && no_skill(response, body).is_some() => Vec::new(),
        Role::Archive => {
            let mut findings;
            (*contents, findings) = archive::inspect(body, budget);
            findings.extend(container.and_then(|container| wrong_type(response, &[container.media_type()])));
            findings
        }
        Role::File(_) if file.is_skill_md() && container.is_some() => {
            let finding = FRONTMATTER_MISSING.finding("The artifact is an archive, not a SKILL.md.");
            vec![finding.with_fix("Write \"type\": \"archive\".")]
        }
        Role::File(path) => {
            contents.add(path, body, &budget.cache);
            Vec::from_iter(wrong_type(response, &["text/markdown", "text/plain"]).filter(|_| file.is_skill_md()))
        }
    }
}

fn wrong_type(response: &Response, allowed: &[&str]) -> Option<Finding> {
    let found = media_type(response);
    if found.as_deref().is_some_and(|found| allowed.contains(&found)) {
        return None;
    }
    let (expected, sent) = (allowed.join(" or "), found.as_deref().map_or("no media type".to_owned(), quote));
    let finding = ARTIFACT_MEDIA_TYPE.finding(format!("It must be served as {expected}, but comes with {sent}."));
    let fix = format!("Send `Content-Type: {}` with this file, or serve it from a host that lets you.", allowed[0]);
    Some(finding.expecting(&expected).but_found(&found.unwrap_or_default()).with_fix(fix))
}
