//! Reads the files of the skills that were chosen.

use std::fs::{self, Metadata};

use anyhow::{Context, ensure};
use skillcensus_verify::model::Limits;
use skillcensus_verify::publish::SkillFolder;

use super::entry::DiskEntry;
use super::filter::FileFilter;

/// `total_bytes` counts the files of all skills so far.
pub(super) fn read_skill(
    own: &DiskEntry,
    filter: &mut FileFilter,
    limits: Limits,
    total_bytes: &mut u64,
) -> anyhow::Result<SkillFolder> {
    let mut skill = SkillFolder::new(&own.name(), &own.path.to_string_lossy());
    // Each folder to read, with its path in the skill and the real folders that lead to it.
    let mut ahead = vec![(own.clone(), String::new(), vec![own.target.clone()])];
    let mut members = 0;
    while let Some((folder, prefix, parents)) = ahead.pop() {
        for entry in folder.children().with_context(|| format!("cannot read {}", folder.path.display()))? {
            if let Some(omission) = filter.omission(&entry)? {
                filter.note(omission, &entry);
                continue;
            }
            members += 1;
            let (shown, most) = (entry.path.display(), limits.archive_members);
            ensure!(members <= most, "{} holds more than {most} files, which is our limit", own.path.display());
            ensure!(
                entry.path.file_name().is_some_and(|name| name.to_str().is_some()),
                "the name of {shown} is not UTF-8"
            );
            ensure!(!entry.target.is_symlink(), "{shown} is a link that leads nowhere");
            // A stray link must not publish a file from elsewhere on the machine.
            ensure!(
                entry.target.starts_with(&filter.root) || entry.target.starts_with(&own.target),
                "{shown} links to {}, outside {}. Copy the file into the skill instead",
                entry.target.display(),
                filter.root.display()
            );
            let path = format!("{prefix}{}", entry.name());
            if entry.is_dir {
                ensure!(!parents.contains(&entry.target), "{shown} links to a folder that holds it");
                let parents = [&parents[..], std::slice::from_ref(&entry.target)].concat();
                ahead.push((entry, format!("{path}/"), parents));
                continue;
            }
            let metadata = fs::metadata(&entry.target).with_context(|| format!("cannot read {shown}"))?;
            ensure!(metadata.is_file(), "{shown} is neither a file nor a folder");
            *total_bytes = total_bytes.saturating_add(metadata.len());
            let most = limits.site_bytes;
            ensure!(*total_bytes <= most, "with {shown}, the skills come to more than our limit of {most} bytes");
            let bytes = fs::read(&entry.target).with_context(|| format!("cannot read {shown}"))?;
            // Windows has no such permission, so a script counts.
            let is_executable = if cfg!(unix) { is_executable(&metadata) } else { bytes.starts_with(b"#!") };
            let file = skill.add(&path, bytes, is_executable);
            let source = entry.target.strip_prefix(&own.target).or(entry.target.strip_prefix(&filter.root))?;
            file.source = source.to_string_lossy().replace('\\', "/");
            file.is_declared_public = filter.include.names_file(&entry.relative);
        }
    }
    Ok(skill)
}

/// Only the owner's bit counts, as in Git, so that the umask changes nothing.
#[cfg(unix)]
pub(crate) fn is_executable(metadata: &Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0
}

#[cfg(not(unix))]
pub(crate) fn is_executable(_: &Metadata) -> bool {
    false
}
