//! What a skill turned out to hold, on any channel.

use bytes::Bytes;

use super::archive::Packing;
use super::budget::Budget;
use super::frontmatter::{self, Frontmatter, Unusable};
use super::registry::BYTE_ORDER_MARK;
use super::wording::clip;
use super::{exposure, registry};
use crate::model::{
    Body, DigestVerdict, Exposure, ExposureKind, FailureKind, Finding, Skill, SkillFile, Snapshot, Source,
};

pub(super) const SKILL_MD: &str = "SKILL.md";
/// The largest file, other than SKILL.md, whose text is kept.
pub(super) const MAX_TEXT_BYTES: u64 = 256 << 10;

#[derive(Default)]
pub(super) struct Contents {
    pub(super) files: Vec<SkillFile>,
    /// Whether `files` is the whole skill.
    pub(super) is_complete: bool,
    pub(super) skill_md: Option<Bytes>,
    pub(super) scripts: Vec<String>,
    pub(super) packing: Option<Packing>,
}

impl Contents {
    /// Adds a file that was served by itself.
    pub(super) fn add(&mut self, path: &str, body: &Body) {
        let size = body.bytes.len() as u64;
        if path == SKILL_MD {
            self.skill_md = Some(body.bytes.clone());
        }
        if exposure::is_script(path, false, &body.bytes) {
            self.scripts.push(path.to_owned());
        }
        let is_kept = (path == SKILL_MD || size <= MAX_TEXT_BYTES) && str::from_utf8(&body.bytes).is_ok();
        let text = is_kept.then(|| body.bytes.clone());
        self.files.push(SkillFile { path: clip(path, 1024), sha256: body.sha256, size, executable: false, text });
    }

    pub(super) fn size(&self) -> u64 {
        self.files.iter().map(|file| file.size).sum()
    }
}

/// One entry, with all that was learnt about it.
pub(super) struct Examined {
    pub(super) skill: Skill,
    pub(super) findings: Vec<Finding>,
    pub(super) contents: Contents,
    /// `None` if SKILL.md was not seen, or not read.
    pub(super) frontmatter: Option<Result<Frontmatter, Unusable>>,
}

impl Examined {
    pub(super) fn new(source: Source, name: Option<&str>, description: Option<&str>) -> Self {
        let skill = Skill {
            name: clip(name.unwrap_or_default(), 200),
            source,
            digest: DigestVerdict::None,
            description: description.map(|text| clip(text, 2000)),
            kind: None,
            url: None,
            endpoint: None,
            declared_digest: None,
            actual_digest: None,
            content: None,
            exposes: Vec::new(),
            clients: Default::default(),
            client_reasons: Default::default(),
        };
        Self { skill, findings: Vec::new(), contents: Contents::default(), frontmatter: None }
    }

    pub(super) fn report(&mut self, finding: Finding) {
        let skill = Some(self.skill.name.clone()).filter(|name| !name.is_empty());
        self.findings.push(Finding { skill, ..finding.within(self.skill.source) });
    }

    pub(super) fn expose(&mut self, kind: ExposureKind, message: &str, detail: String) {
        let rule = registry::find(kind.as_str()).expect("every exposure is a rule");
        self.report(rule.finding(format!("{message}: {detail}.")).but_found(&detail));
        self.skill.exposes.push(Exposure { kind, detail });
    }

    /// Takes in the files, and checks SKILL.md, which was fetched from `url`.
    pub(super) fn take(&mut self, contents: Contents, url: &str, budget: &mut Budget) {
        self.contents = contents;
        if let Some(skill_md) = self.contents.skill_md.clone() {
            if skill_md.starts_with(b"\xef\xbb\xbf") {
                self.report(BYTE_ORDER_MARK.finding("SKILL.md starts with a byte order mark.").at(url).on_line(1));
            }
            match frontmatter::read(&skill_md) {
                Ok(frontmatter) if !budget.frontmatter.take(frontmatter.weight()) => {
                    let detail = "the frontmatter of the site's skills is past our limit in all (--max-entries)";
                    self.report(FailureKind::TooLarge.because(detail).finding("the frontmatter").at(url));
                }
                Ok(frontmatter) => self.frontmatter = Some(Ok(frontmatter)),
                Err(problem) => {
                    let description = self.skill.description.as_deref().unwrap_or_default();
                    self.report(problem.finding(&self.skill.name, description).at(url));
                    self.frontmatter = Some(Err(problem));
                }
            }
        }
        exposure::of_contents(self);
    }

    pub(super) fn usable_frontmatter(&self) -> Option<&Frontmatter> {
        self.frontmatter.as_ref()?.as_ref().ok()
    }

    pub(super) fn finish(mut self) -> (Skill, Vec<Finding>, Option<Snapshot>) {
        let is_whole = self.contents.is_complete && self.skill.digest != DigestVerdict::Mismatch;
        let snapshot = is_whole.then(|| Snapshot::new(self.contents.files));
        self.skill.content = snapshot.as_ref().map(|snapshot| snapshot.content);
        (self.skill, self.findings, snapshot)
    }
}
