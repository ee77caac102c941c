//! One listed skill while it is being judged, on any channel.

use super::budget::Budget;
use super::contents::{Contents, SKILL_MD};
use super::frontmatter::{self, Frontmatter, FrontmatterError};
use super::registry::{BYTE_ORDER_MARK, Rule};
use super::served::ServedFiles;
use super::wording::{clip, some_of};
use super::{exposure, registry, secrets};
use crate::model::{DigestVerdict, Exposure, FailureKind, Finding, Severity, Skill, Snapshot, Source};

/// One entry, with all that was learnt about it.
#[derive(Default)]
pub(crate) struct ExaminedSkill {
    pub(crate) skill: Skill,
    pub(crate) findings: Vec<Finding>,
    pub(crate) contents: Contents,
    /// `None` if SKILL.md was not seen, or not read.
    pub(crate) frontmatter: Option<Result<Frontmatter, FrontmatterError>>,
    /// A digest fails, and what is served cannot be the intended file, so a new digest would not mend it.
    pub(super) serves_wrong_file: bool,
    pub(super) served: ServedFiles,
}

impl ExaminedSkill {
    pub(super) fn new(source: Source, name: Option<&str>, description: Option<&str>) -> Self {
        let name = clip(name.unwrap_or_default(), 200);
        let description = description.map(|text| clip(text, 2000));
        Self { skill: Skill { name, source, description, ..Skill::default() }, ..Self::default() }
    }

    pub(crate) fn report(&mut self, finding: Finding) {
        let skill = Some(self.skill.name.clone()).filter(|name| !name.is_empty());
        self.findings.push(Finding { skill, ..finding.within(self.skill.source) });
    }

    pub(super) fn expose(&mut self, exposures: impl IntoIterator<Item = Exposure>) {
        for exposure in exposures {
            let rule = registry::find(exposure.kind.as_str()).expect("every exposure is a rule");
            let items = Vec::from_iter(exposure.items.iter().map(ToString::to_string));
            let is_placed =
                Some(items.len()) == exposure.count && exposure.items.iter().any(|item| item.line.is_some());
            let listed = if is_placed { some_of(&items) } else { exposure.detail.clone() };
            let message = format!("{}: {listed}.", exposure::introduction(exposure.kind));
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
            if skill_md.bytes.starts_with(b"\xef\xbb\xbf") {
                self.report(BYTE_ORDER_MARK.finding("SKILL.md starts with a byte order mark.").at(url).on_line(1));
            }
            let weight = |read: &Frontmatter| budget.cache.get(skill_md.sha256, "weight", || read.weight());
            match &*frontmatter::read_cached(&skill_md, &budget.cache) {
                Ok(frontmatter) if !budget.frontmatter.take(weight(frontmatter)) => {
                    let detail = "the frontmatter of the site's skills is past our limit in all (--max-entries)";
                    self.report(FailureKind::TooLarge.because(detail).finding("the frontmatter").at(url));
                }
                Ok(frontmatter) => self.frontmatter = Some(Ok(frontmatter.clone())),
                &Err(problem) => {
                    let description = self.skill.description.as_deref().unwrap_or_default();
                    self.report(problem.finding(&skill_md.bytes, &self.skill.name, description).at(url));
                    self.frontmatter = Some(Err(problem));
                }
            }
        }
        let scanner = std::mem::take(&mut self.contents.scanner);
        let fields = self.usable_frontmatter().map(|frontmatter| &frontmatter.fields);
        let skill_md = self.contents.skill_md.as_ref().map(|body| &*body.bytes);
        let tools = fields.and_then(|fields| exposure::of_frontmatter(fields, skill_md));
        self.expose(exposure::of_contents(scanner, tools, self.skill.description.as_deref(), budget));
    }

    pub(crate) fn usable_frontmatter(&self) -> Option<&Frontmatter> {
        self.frontmatter.as_ref()?.as_ref().ok()
    }

    /// Call it after all verdicts: it unpacks archives that failed their digest, which must not use up their budget.
    pub(super) fn finish(mut self, budget: &mut Budget) -> (Skill, Vec<Finding>, Option<Snapshot>) {
        let is_sound = self.contents.is_complete && self.skill.digest != DigestVerdict::Mismatch;
        if self.contents.files.iter().any(|file| file.secret.is_some()) {
            secrets::redact(&mut self.skill, &mut self.findings);
        }
        let is_several_files = self.served.files.len() > 1;
        let files = match () {
            () if is_sound => Some(self.contents.files),
            () if self.findings.iter().any(|finding| finding.severity == Severity::Unobserved) => None,
            () => self.served.into_files(budget),
        };
        let snapshot = files.map(Snapshot::new);
        if let Some(snapshot) = &snapshot {
            self.skill.content = is_sound.then_some(snapshot.content);
            self.skill.snapshot = Some(snapshot.id);
            self.skill.supporting_files = is_several_files.then(|| snapshot.id_without(SKILL_MD));
        }
        (self.skill, self.findings, snapshot)
    }
}
