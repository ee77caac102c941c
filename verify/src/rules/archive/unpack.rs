//! Reads all of an archive's files into memory, as an installer would write them.

use std::io::Read;

use super::members::{self, MAX_PATH_BYTES, MemberKind, WalkError, over};
use super::safe_path;
use crate::model::{Files, Limits};
use crate::rules::ArchiveFormat;
use crate::rules::wording::quote;

/// The error says why not.
pub(crate) fn unpack(bytes: &[u8], limits: Limits) -> Result<Files, String> {
    let container = ArchiveFormat::of(bytes).ok_or("it starts as neither gzip nor zip does")?;
    let (mut files, mut members, mut total) = (Files::new(), 0, 0_u64);
    let walked = members::walk(container, bytes, limits.archive_members, |member| {
        let refuse = |reason| WalkError::Damaged(format!("{} {reason}", quote(&member.path)));
        (members, total) = (members + 1, total.saturating_add(member.size));
        match member.kind {
            _ if members > limits.archive_members => Err(over(limits.archive_members, "members (--max-members)")),
            _ if total > limits.unpacked_bytes => {
                Err(over(limits.unpacked_bytes, "bytes unpacked (--max-unpacked-size)"))
            }
            _ if member.path.len() > MAX_PATH_BYTES => Err(over(MAX_PATH_BYTES, "bytes a path")),
            MemberKind::Folder => Ok(()),
            MemberKind::File => {
                let (path, mut content) = (safe_path(&member.path).map_err(refuse)?, Vec::new());
                member.content.take(member.size).read_to_end(&mut content)?;
                files.insert(path, content.into());
                Ok(())
            }
            _ => Err(refuse("is a link or a device")),
        }
    });
    walked.map(|()| files).map_err(|stop| stop.to_string())
}
