//! Judges each skill as it would be published, by the same rules as a live site.

use std::io;

use percent_encoding::percent_decode_str;

use super::folder::SkillFolder;
use super::pack::pack;
use super::tree::{IndexEntries, Layouts, PackedSkill, Tree, indexes, lay_out};
use crate::model::{Channel, DigestVerdict, Finding, Plan, Report, Secret, Severity, Skill, Source, Status, Target};
use crate::probe::{FetchRequest, InMemory, ideal_headers};
use crate::rules::contents::SKILL_MD;
use crate::rules::name::{description_problem, name_problem, nearest_name};
use crate::rules::registry::*;
use crate::rules::secrets::secret_in;
use crate::rules::wording::quote;
use crate::rules::{frontmatter, judge};

#[derive(Debug)]
pub struct BuildOutput {
    /// The most severe first. Each `url` is the path of a file, which is SKILL.md unless another is at fault.
    pub findings: Vec<Finding>,
    /// As the v0.2.0 index lists them, in the order of their names.
    pub skills: Vec<Skill>,
    /// `None` if a skill has an error, or is past our limits.
    pub tree: Option<Tree>,
}

impl BuildOutput {
    /// The verdict as a report, whose target is the `folder` that the skills came from.
    pub fn report(&self, folder: &str) -> Report {
        let has_error = self.findings.iter().any(|finding| finding.severity == Severity::Error);
        let status = match self.tree {
            _ if has_error => Status::Broken,
            None => Status::Unverified,
            Some(_) if self.skills.is_empty() => Status::Empty,
            Some(_) => Status::Valid,
        };
        let target = Target::from_stored(folder.to_owned());
        Report { target, status, findings: self.findings.clone(), skills: self.skills.clone(), ..Report::default() }
    }
}

/// Takes one skill after another, so that only one need be in memory.
pub struct Builder {
    layouts: Layouts,
    skills: Vec<ReviewedSkill>,
}

struct ReviewedSkill {
    name: String,
    path: String,
    entries: IndexEntries,
    findings: Vec<Finding>,
    listed: Option<Skill>,
}

impl Builder {
    pub fn new(layouts: Layouts) -> Self {
        Self { layouts, skills: Vec::new() }
    }

    /// Gives the skill's part of the tree. A fault in it is a finding; the error is that it could not be packed.
    pub fn add(&mut self, folder: &SkillFolder) -> io::Result<Tree> {
        let skill = packed(folder)?;
        let (files, entries) = lay_out(&skill, self.layouts);
        let report = judged_alone(files.clone().into_iter().chain(indexes([&entries], self.layouts)).collect());
        let found = report.findings.into_iter().filter_map(in_folder_terms).map(|found| Finding { url: None, ..found });
        let findings = private_files(folder).chain(own_findings(&skill)).chain(found).collect();
        let listed = report.skills.into_iter().next();
        self.skills.push(ReviewedSkill { name: skill.name, path: folder.path.clone(), entries, findings, listed });
        Ok(files)
    }

    /// The tree of its output has only the indexes.
    pub fn finish(mut self) -> BuildOutput {
        self.skills.sort_by(|a, b| (&a.name, &a.path).cmp(&(&b.name, &b.path)));
        let (mut findings, mut skills) = (Vec::new(), Vec::new());
        for (position, ReviewedSkill { name, path, findings: own, listed, .. }) in self.skills.iter().enumerate() {
            let duplicate = self.skills[..position].last().filter(|earlier| earlier.name == *name).map(|earlier| {
                let message = format!("The skill in {} is named {} too.", quote(&earlier.path), quote(name));
                // Clients can bear a repeated name in an index, but two files cannot share one path.
                Finding {
                    severity: Severity::Error,
                    ..NAME_DUPLICATE.finding(message).with_fix("Rename one of the two.")
                }
            });
            let url = format!("{path}/{SKILL_MD}");
            let placed =
                |found: Finding| Finding { skill: Some(name.clone()), ..found.within(Source::AgentSkills).at(&url) };
            findings.extend(duplicate.into_iter().chain(own.iter().cloned()).map(placed));
            // The simulated index took its digest from these very bytes, so nothing has been verified.
            let unverified = |it| Skill { url: Some(url), digest: DigestVerdict::None, declared_digest: None, ..it };
            skills.extend(listed.clone().map(unverified));
        }
        findings.sort_by_key(|finding| finding.severity);
        let is_sound = findings.iter().all(|finding| matches!(finding.severity, Severity::Warning | Severity::Info));
        let tree = is_sound.then(|| indexes(self.skills.iter().map(|skill| &skill.entries), self.layouts));
        BuildOutput { findings, skills, tree }
    }
}

/// The whole tree at once.
pub fn build(folders: &[SkillFolder], layouts: Layouts) -> io::Result<BuildOutput> {
    let mut builder = Builder::new(layouts);
    let parts = folders.iter().map(|folder| builder.add(folder)).collect::<io::Result<Vec<_>>>()?;
    let output = builder.finish();
    Ok(BuildOutput { tree: output.tree.map(|tree| parts.into_iter().flatten().chain(tree).collect()), ..output })
}

/// A name or description that no index could list gets a placeholder, so that the rest can still be judged.
fn packed(folder: &SkillFolder) -> io::Result<PackedSkill<'_>> {
    let frontmatter = folder.skill_md().and_then(|skill_md| frontmatter::read(skill_md).ok());
    let (name, description) = frontmatter.map(|front| (front.name, front.description.trim().to_owned())).unzip();
    Ok(PackedSkill {
        folder,
        name: (name.filter(|name| name_problem(name).is_none()).or_else(|| nearest_name(&folder.name)))
            .unwrap_or_else(|| "my-skill".to_owned()),
        description: (description.filter(|description| description_problem(description).is_none()))
            .unwrap_or_else(|| "What it does, and when to use it.".to_owned()),
        artifact: pack(folder).map_err(|error| io::Error::other(format!("cannot pack {}: {error}", folder.path)))?,
    })
}

/// The report on a site that publishes only this tree.
fn judged_alone(tree: Tree) -> Report {
    let serve = |request: &FetchRequest| {
        let file = tree.get(&*percent_decode_str(&request.url.path()[1..]).decode_utf8_lossy());
        let mut response = http::Response::new(file.cloned().unwrap_or_default());
        match file {
            Some(bytes) => *response.headers_mut() = ideal_headers(&request.url, bytes),
            None => *response.status_mut() = http::StatusCode::NOT_FOUND,
        }
        response
    };
    let plan = Plan { channels: vec![Channel::WellKnown], ..Plan::default() };
    judge(&InMemory::new(serve).gather(&Target::from_stored("example.org".to_owned()), &plan), &[]).report
}

/// Unlike the rule for a live site, this reads each file to its end, and knows a link by its target's name too.
fn private_files(folder: &SkillFolder) -> impl Iterator<Item = Finding> {
    folder.files.iter().filter(|(_, file)| !file.is_declared_public).filter_map(|(path, file)| {
        let by_source = || (file.source != *path).then(|| secret_in(&file.source, &file.bytes))?;
        let Secret { kind, line } = secret_in(path, &file.bytes).or_else(by_source)?;
        let url = format!("{}/{path}", folder.path);
        let (verb, remedy) = match line {
            Some(_) => ("holds", "Take it out, or put a placeholder in its place"),
            None => ("is", "Move the file out of the skill, or add it to .gitignore"),
        };
        let finding = PRIVATE_FILE.finding(format!("{} {verb} what looks like {kind}.", quote(path))).at(&url);
        let fix = format!("{remedy}. If it is meant to be public, add --include {}.", quote(&url));
        Some(Finding { severity: Severity::Error, line, ..finding.with_fix(fix) })
    })
}

/// The faults of a folder that a simulated site cannot show, since its index is written to be valid.
fn own_findings(skill: &PackedSkill) -> Vec<Finding> {
    let mut findings = Vec::new();
    let Some(Ok(own)) = skill.folder.skill_md().map(|skill_md| frontmatter::read(skill_md)) else { return findings };
    if name_problem(&own.name).is_some() {
        let finding = NAME_INVALID.finding(format!("No index can list a skill named {}.", quote(&own.name)));
        findings.push(finding.with_fix(format!("Name it {} in SKILL.md.", quote(&skill.name))));
    } else if own.name != skill.folder.name {
        let message =
            format!("The folder is named {}, and the skill in it {}.", quote(&skill.folder.name), quote(&own.name));
        findings.push(NAME_DIFFERS.finding(message).with_fix("Give the folder and the skill one name."));
    }
    if let Some(problem) = description_problem(own.description.trim()) {
        findings.push(DESCRIPTION_INVALID.finding(format!("No index can list the description, which {problem}.")));
    }
    findings
}

/// `None` for a finding that is about a placeholder, or that repeats another.
fn in_folder_terms(finding: Finding) -> Option<Finding> {
    if finding.source == Source::Skills {
        let fix = "Rename the file, or do without the legacy layout.";
        return finding.is(&FILES_INVALID).then(|| Finding { line: None, ..finding.with_fix(fix) });
    }
    if finding.is(&ARCHIVE_NO_SKILL_MD) {
        let near = finding.found.as_deref().map(|near| format!(", only {}", quote(near))).unwrap_or_default();
        let message = format!("The folder has no SKILL.md{near}.");
        return Some(Finding {
            message,
            ..finding.with_fix("Name the skill's main file SKILL.md, in just that letter case.")
        });
    }
    [NAME_DIFFERS, DESCRIPTION_DIFFERS, PRIVATE_FILE].iter().all(|rule| !finding.is(rule)).then_some(finding)
}
