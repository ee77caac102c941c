//! Writes a skill as a zip with one enclosing folder, which is the layout that the Claude Skills API takes.

use std::collections::HashMap;
use std::io::{self, Read, Seek, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::members::{self, MemberKind, WalkError};
use super::{is_macos_by_product, safe_path};
use crate::rules::ArchiveFormat;
use crate::rules::skill_bytes::SkillBytes;

/// `skill` must have passed the rules, which bound its size. The error says what could not be written.
pub(crate) fn repack(skill: &SkillBytes, folder: &str, output: impl Write + Seek) -> Result<(), String> {
    write(skill, folder, ZipWriter::new(output)).map_err(|stop| stop.to_string())
}

fn write(skill: &SkillBytes, folder: &str, mut zip: ZipWriter<impl Write + Seek>) -> Result<(), WalkError> {
    let mut add = |path: &str, is_executable: bool, content: &mut dyn Read| -> Result<(), WalkError> {
        let path = safe_path(path).map_err(|reason| WalkError::Damaged(format!("{path} {reason}")))?;
        let mut start = Vec::new();
        content.take(8).read_to_end(&mut start)?;
        if !is_macos_by_product(&path, is_executable, &start) {
            let options = SimpleFileOptions::default().unix_permissions(if is_executable { 0o755 } else { 0o644 });
            zip.start_file(format!("{folder}/{path}"), options)?;
            io::copy(&mut start.chain(content), &mut zip)?;
        }
        Ok(())
    };
    match skill {
        SkillBytes::Files(files) => files.iter().try_for_each(|(path, body)| add(path, false, &mut &body.bytes[..]))?,
        SkillBytes::Archive(body) => {
            let container = ArchiveFormat::of(&body.bytes).ok_or(WalkError::Damaged("it is no archive".to_owned()))?;
            // Of the members that share a path, the last is the file.
            let mut still_to_come = HashMap::<_, usize>::new();
            members::walk(container, &body.bytes, usize::MAX, |member| {
                *still_to_come.entry(safe_path(&member.path)).or_default() +=
                    usize::from(member.kind == MemberKind::File);
                Ok(())
            })?;
            members::walk(container, &body.bytes, usize::MAX, |member| match member.kind {
                MemberKind::File => match still_to_come.get_mut(&safe_path(&member.path)) {
                    Some(count @ 2..) => {
                        *count -= 1;
                        Ok(())
                    }
                    _ => add(&member.path, member.is_executable, member.content),
                },
                MemberKind::Folder => Ok(()),
                _ => Err(WalkError::Damaged(format!("{} is a link, which an upload cannot hold", member.path))),
            })?;
        }
    }
    zip.finish()?;
    Ok(())
}
