//! What a skill turned out to hold, on any channel, and the bounds on looking.

use bytes::Bytes;

use super::archive::Packing;
use super::frontmatter::{self, Frontmatter, Unusable};
use super::registry::BYTE_ORDER_MARK;
use super::wording::clip;
use super::{exposure, registry};
use crate::model::{
    Body, DigestVerdict, Exposure, ExposureKind, Failure, FailureKind, Finding, Limits, Skill, SkillFile, Snapshot,
    Source,
};

pub(super) const SKILL_MD: &str = "SKILL.md";
/// The largest file, other than SKILL.md, whose text is kept.
pub(super) const MAX_TEXT_BYTES: u64 = 256 << 10;

/// What judging one target may cost. Many entries can point at one small archive that unpacks to a great deal.
pub(super) struct Budget {
    pub(super) limits: Limits,
    bytes_to_read: u64,
    bytes_to_keep: u64,
}

impl Budget {
    pub(super) fn new(limits: Limits) -> Self {
        let bytes_to_read = limits.unpacked_bytes.max(limits.site_bytes).saturating_mul(4);
        Self { limits, bytes_to_read, bytes_to_keep: 32 << 20 }
    }

    pub(super) fn spend(&mut self, bytes: u64) -> Result<(), Failure> {
        self.bytes_to_read = self.bytes_to_read.saturating_sub(bytes);
        let detail = "the site's skills come to more than four times our limit on one (--max-unpacked-size)";
        if self.bytes_to_read == 0 { Err(FailureKind::TooLarge.because(detail)) } else { Ok(()) }
    }

    /// Whether there is room to keep a text of this size.
    pub(super) fn keep(&mut self, bytes: u64) -> bool {
        self.bytes_to_keep.checked_sub(bytes).inspect(|left| self.bytes_to_keep = *left).is_some()
    }
}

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
    /// `None` if SKILL.md was not seen.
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
    pub(super) fn take(&mut self, contents: Contents, url: &str) {
        self.contents = contents;
        if let Some(skill_md) = self.contents.skill_md.clone() {
            if skill_md.starts_with(b"\xef\xbb\xbf") {
                self.report(BYTE_ORDER_MARK.finding("SKILL.md starts with a byte order mark.").at(url).on_line(1));
            }
            let frontmatter = frontmatter::read(&skill_md);
            if let Err(problem) = &frontmatter {
                let description = self.skill.description.as_deref().unwrap_or_default();
                self.report(problem.finding(&self.skill.name, description).at(url));
            }
            self.frontmatter = Some(frontmatter);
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
