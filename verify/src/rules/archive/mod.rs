//! Inspects .tar.gz and .zip archives as streams. Nothing is written to disk, and only small texts are kept.

mod links;
mod members;
mod repack;
mod unpack;

use std::collections::BTreeMap;
use std::io::Read;
use std::rc::Rc;

use members::{ArchiveMember, MAX_PATH_BYTES, MemberKind, WalkError, over};
pub(super) use repack::repack;
use sha2::Digest;
pub(crate) use unpack::unpack;

use super::archive_format::ArchiveFormat;
use super::budget::Budget;
use super::cache::ITEM_BYTES;
use super::contents::{Contents, MAX_TEXT_BYTES, SKILL_MD};
use super::registry::{ARCHIVE_NO_SKILL_MD, ARCHIVE_UNREADABLE, ARCHIVE_UNSAFE};
use super::secrets::secret_in;
use super::wording::{clip, quote, some_of};
use crate::model::{Body, Finding, Sha256, SkillFile};

/// Charged for each member, which costs time and memory however small it is.
const MEMBER_OVERHEAD_BYTES: u64 = 4096;
/// How much of one member is searched for exposures.
const MAX_SEARCHED_BYTES: u64 = 4 << 20;

struct Inspection<'a> {
    budget: &'a mut Budget,
    contents: Contents,
    members: usize,
    unpacked: u64,
    /// A later member replaces an earlier one of the same path, as it does when unpacked.
    files: BTreeMap<String, SkillFile>,
    links: links::Links,
    dangers: Vec<String>,
}

pub(super) fn inspect(body: &Body, budget: &mut Budget) -> (Contents, Vec<Finding>) {
    let (cache, mut is_repeat) = (budget.cache.clone(), true);
    let items = |(contents, _): &(Contents, Vec<Finding>)| contents.files.len() + contents.scanner.count();
    let read = || {
        is_repeat = false;
        read(body, budget)
    };
    let found = cache.get_large(body.sha256, "", read, |found| items(found) * ITEM_BYTES);
    // Each entry gets its own list of the members.
    if is_repeat && let Err(failure) = budget.spend(found.0.files.len() as u64 * MEMBER_OVERHEAD_BYTES) {
        return (Contents { is_archive: true, ..Contents::default() }, vec![failure.finding("all of the archive")]);
    }
    Rc::unwrap_or_clone(found)
}

fn read(body: &Body, budget: &mut Budget) -> (Contents, Vec<Finding>) {
    let Some(container) = ArchiveFormat::of(&body.bytes) else {
        return (Contents::default(), vec![no_archive(&body.bytes)]);
    };
    let max_members = budget.limits.archive_members;
    let mut inspection = Inspection {
        budget,
        contents: Contents { is_archive: true, ..Contents::default() },
        members: 0,
        unpacked: 0,
        files: BTreeMap::new(),
        links: links::Links::default(),
        dangers: Vec::new(),
    };
    let walked = members::walk(container, &body.bytes, max_members, |member| inspection.visit(member));
    let checked = inspection.links.escaping().map(|links| inspection.dangers.extend(links));
    inspection.conclude(walked.and(checked))
}

fn unreadable(reason: &str) -> Finding {
    ARCHIVE_UNREADABLE.finding(format!("The archive cannot be unpacked: {}.", clip(reason, 200)))
}

fn no_archive(bytes: &[u8]) -> Finding {
    let is_skill_md = bytes.starts_with(b"---");
    let finding = unreadable(match bytes.get(257..262) {
        Some(b"ustar") => "it is a plain tar, with no gzip (a Content-Encoding header may be undoing it)",
        _ if is_skill_md => "it is a SKILL.md, so its type should be \"skill-md\"",
        _ => "it starts as neither gzip nor zip does",
    });
    if is_skill_md { finding.with_fix("Write \"type\": \"skill-md\".") } else { finding }
}

/// The path with `.` and empty segments removed, or why it leads outside.
fn safe_path(raw: &str) -> Result<String, &'static str> {
    let segments = Vec::from_iter(raw.split(['/', '\\']).filter(|segment| !matches!(*segment, "" | ".")));
    if links::is_absolute(raw) {
        Err("is an absolute path")
    } else if segments.contains(&"..") {
        Err("has a .. segment")
    } else {
        Ok(segments.join("/"))
    }
}

/// Whether it is one of the files that Finder and macOS's archivers add. The name alone proves nothing, so the file must
/// start as those do, with a NUL. `tar` gives a resource fork the mode of its owner, so a real one may be executable.
pub(super) fn is_macos_by_product(path: &str, is_executable: bool, start: &[u8]) -> bool {
    const APPLE_DOUBLE: &[u8] = b"\0\x05\x16\x07";
    let is_named_so = path.split('/').any(|part| part.starts_with("._") || matches!(part, "__MACOSX" | ".DS_Store"));
    let has_signature = start.starts_with(APPLE_DOUBLE) || start.starts_with(b"\0\0\0\x01Bud1");
    is_named_so && (has_signature || !is_executable && start.first().is_none_or(|byte| *byte == 0))
}

impl Inspection<'_> {
    fn visit(&mut self, member: ArchiveMember) -> Result<(), WalkError> {
        let limits = self.budget.limits;
        self.members += 1;
        if self.members > limits.archive_members {
            return Err(over(limits.archive_members, "members (--max-members)"));
        }
        let target = match &member.kind {
            MemberKind::Symlink(target) | MemberKind::HardLink(target) => target.len(),
            _ => 0,
        };
        if member.path.len().max(target) > MAX_PATH_BYTES {
            return Err(over(MAX_PATH_BYTES, "bytes a path"));
        }
        self.budget.spend(MEMBER_OVERHEAD_BYTES).map_err(WalkError::Limit)?;
        let path = safe_path(&member.path).unwrap_or_else(|reason| {
            self.dangers.push(format!("{} {reason}", quote(&member.path)));
            String::new()
        });
        self.unpacked = self.unpacked.saturating_add(member.size);
        if self.unpacked > limits.unpacked_bytes {
            return Err(over(limits.unpacked_bytes, "bytes unpacked (--max-unpacked-size)"));
        }
        self.budget.spend(member.size).map_err(WalkError::Limit)?;
        match &member.kind {
            MemberKind::Folder => {}
            MemberKind::Special => self.dangers.push(format!("{} is a device or a pipe", quote(&member.path))),
            MemberKind::Symlink(target) | MemberKind::HardLink(target) => {
                self.contents.has_links = true;
                self.links.add(&path, target, matches!(member.kind, MemberKind::HardLink(_)))?;
                let body = Body::new(format!("link to {target}"));
                self.keep(SkillFile {
                    path,
                    sha256: body.sha256,
                    size: 0,
                    executable: false,
                    text: Some(body.bytes),
                    secret: None,
                });
            }
            MemberKind::File => self.read_file(path, member)?,
        }
        Ok(())
    }

    fn read_file(&mut self, path: String, member: ArchiveMember) -> Result<(), WalkError> {
        let may_be_kept = member.size <= if path == SKILL_MD { self.budget.limits.skill_bytes } else { MAX_TEXT_BYTES };
        let (mut hasher, mut start, mut size) = (sha2::Sha256::new(), Vec::new(), 0);
        let (mut reader, mut buffer) = (member.content.take(member.size + 1), [0; 16 << 10]);
        while let length @ 1.. = reader.read(&mut buffer)? {
            hasher.update(&buffer[..length]);
            if may_be_kept || size < MAX_SEARCHED_BYTES {
                start.extend(&buffer[..length]);
            }
            size += length as u64;
        }
        if size != member.size {
            return Err(WalkError::Damaged(format!(
                "{} is not of the size that its header gives",
                quote(&member.path)
            )));
        }
        if is_macos_by_product(&path, member.is_executable, &start) {
            return Ok(());
        }
        let (sha256, cache) = (Sha256::from(<[u8; 32]>::from(hasher.finalize())), &self.budget.cache);
        // What is learnt from a part of a file must not be cached as the whole file's.
        let start = if start.len() as u64 == size { Body { sha256, bytes: start.into() } } else { Body::new(start) };
        let is_text = self.contents.scan(&path, member.is_executable, &start, size, cache);
        let secret = cache.get(start.sha256, &path, || secret_in(&path, &start.bytes));
        let is_kept = may_be_kept
            && match &*path {
                SKILL_MD => self.budget.skill_mds.take(size) || size <= 4096,
                _ => is_text && self.budget.texts.take(size),
            };
        let text = is_kept.then_some(start.bytes);
        self.keep(SkillFile { path, sha256, size, executable: member.is_executable, text, secret });
        Ok(())
    }

    fn keep(&mut self, file: SkillFile) {
        if !file.path.is_empty() {
            self.files.insert(file.path.clone(), SkillFile { path: clip(&file.path, MAX_PATH_BYTES), ..file });
        }
    }

    fn conclude(mut self, walked: Result<(), WalkError>) -> (Contents, Vec<Finding>) {
        let mut contents = Contents { is_archive: true, has_links: self.contents.has_links, ..Contents::default() };
        let mut findings = Vec::new();
        if !self.dangers.is_empty() {
            findings
                .push(ARCHIVE_UNSAFE.finding(format!("Clients must reject the archive: {}.", some_of(&self.dangers))));
        }
        match walked.and_then(|()| self.skill_md()) {
            Err(WalkError::Damaged(reason)) => findings.push(unreadable(&reason)),
            Err(WalkError::Limit(failure)) => findings.push(failure.finding("all of the archive")),
            Ok(skill_md) => {
                // An unsafe member may be the SKILL.md.
                findings.extend((skill_md.is_none() && self.dangers.is_empty()).then(|| self.no_skill_md()));
                let files = self.files.into_values().collect();
                contents = Contents { is_complete: findings.is_empty(), skill_md, files, ..self.contents };
            }
        }
        (contents, findings)
    }

    fn skill_md(&mut self) -> Result<Option<Body>, WalkError> {
        let Some(file) = self.links.resolve(SKILL_MD)?.and_then(|path| self.files.get(&path)) else {
            return Ok(None);
        };
        let too_large = || {
            over(
                self.budget.limits.skill_bytes,
                "bytes for SKILL.md (--max-skill-size), or of 32 MiB for all of a site's SKILL.md files",
            )
        };
        Ok(Some(Body { sha256: file.sha256, bytes: file.text.clone().ok_or_else(too_large)? }))
    }

    fn no_skill_md(&self) -> Finding {
        let is_near = |path: &&String| path.rsplit('/').next().is_some_and(|name| name.eq_ignore_ascii_case(SKILL_MD));
        let finding = match self.files.keys().filter(is_near).min_by_key(|path| path.len()) {
            Some(near) => {
                let message = format!("The archive has no SKILL.md at its root, only {}.", quote(near));
                ARCHIVE_NO_SKILL_MD.finding(message).but_found(near)
            }
            None => ARCHIVE_NO_SKILL_MD.finding("The archive has no SKILL.md."),
        };
        finding.expecting(SKILL_MD)
    }
}
