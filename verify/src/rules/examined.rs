//! One listed skill while it is being judged, on any channel.

use super::budget::Budget;
use super::contents::Contents;
use super::frontmatter::{self, Frontmatter, Unusable};
use super::registry::{BYTE_ORDER_MARK, Rule};
use super::wording::clip;
use super::{exposure, registry};
use crate::model::{DigestVerdict, Exposure, FailureKind, Finding, Skill, Snapshot, Source};

/// One entry, with all that was learnt about it.
pub(crate) struct ExaminedSkill {
    pub(crate) skill: Skill,
    pub(crate) findings: Vec<Finding>,
    pub(crate) contents: Contents,
    /// `None` if SKILL.md was not seen, or not read.
    pub(crate) frontmatter: Option<Result<Frontmatter, Unusable>>,
    /// A digest fails, and what is served cannot be the intended file, so a new digest would not mend it.
    pub(super) serves_wrong_file: bool,
}

impl ExaminedSkill {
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
        Self { skill, findings: Vec::new(), contents: Contents::default(), frontmatter: None, serves_wrong_file: false }
    }

    pub(super) fn report(&mut self, finding: Finding) {
        let skill = Some(self.skill.name.clone()).filter(|name| !name.is_empty());
        self.findings.push(Finding { skill, ..finding.within(self.skill.source) });
    }

    pub(super) fn expose(&mut self, exposures: impl IntoIterator<Item = Exposure>) {
        for exposure in exposures {
            let rule = registry::find(exposure.kind.as_str()).expect("every exposure is a rule");
            let message = format!("{}: {}.", exposure::introduction(exposure.kind), exposure.detail);
            self.report(rule.finding(message).but_found(&exposure.detail));
            self.skill.exposes.push(exposure);
        }
    }

    pub(crate) fn finding_of(&self, rule: &Rule) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.is(rule))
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
        let fields = self.usable_frontmatter().map(|frontmatter| &frontmatter.fields);
        self.expose(exposure::of_contents(&self.contents, fields, self.skill.description.as_deref()));
    }

    pub(crate) fn usable_frontmatter(&self) -> Option<&Frontmatter> {
        self.frontmatter.as_ref()?.as_ref().ok()
    }

    pub(super) fn finish(mut self) -> (Skill, Vec<Finding>, Option<Snapshot>) {
        let is_whole = self.contents.is_complete && self.skill.digest != DigestVerdict::Mismatch;
        let snapshot = is_whole.then(|| Snapshot::new(self.contents.files));
        self.skill.content = snapshot.as_ref().map(|snapshot| snapshot.content);
        (self.skill, self.findings, snapshot)
    }
}
