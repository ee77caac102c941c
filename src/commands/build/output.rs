//! Works out what must change in a site's folder, given the record of what earlier builds wrote there.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use skillcensus_verify::publish::{CURRENT_FOLDER, LEGACY_FOLDER, Tree};

use super::spool::Spool;
use super::swap;

/// A skill's name has no dot, so no artifact can collide with this file.
const RECORD: &str = ".well-known/agent-skills/skillcensus-build.json";
const STEPS_SHOWN: usize = 20;

/// The files that a build may replace and remove.
#[derive(Default, Serialize, Deserialize)]
struct BuildRecord {
    written: BTreeSet<String>,
}

pub(super) struct Update<'a> {
    out: &'a Path,
    spool: Spool,
    to_write: Vec<String>,
    to_remove: Vec<String>,
    /// Of `to_write`, those where someone else's file lies.
    in_the_way: Vec<String>,
}

impl<'a> Update<'a> {
    pub(super) fn plan(out: &'a Path, mut spool: Spool) -> anyhow::Result<Self> {
        let earlier = read_record(out)?.written;
        let record = BuildRecord { written: spool.paths().cloned().collect() };
        spool.add(Tree::from([(RECORD.to_owned(), (serde_json::to_string_pretty(&record)? + "\n").into())]))?;
        let to_write = Vec::from_iter(spool.paths().filter(|path| !spool.is_at(path, &out.join(path))).cloned());
        let is_file = |path: &&String| out.join(path).symlink_metadata().is_ok_and(|found| !found.is_dir());
        let is_foreign = |path: &&String| *path != RECORD && !earlier.contains(*path);
        let in_the_way = to_write.iter().filter(is_file).filter(is_foreign).cloned().collect();
        let to_remove = Vec::from_iter(earlier.difference(&record.written).filter(is_file).cloned());
        to_write.iter().chain(&to_remove).try_for_each(|path| refuse_links(out, path))?;
        Ok(Self { out, spool, to_write, to_remove, in_the_way })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.to_write.is_empty() && self.to_remove.is_empty()
    }

    pub(super) fn steps(&self) -> Vec<String> {
        let removals = self.to_remove.iter().map(|path| format!("remove {path}"));
        let mut steps = Vec::from_iter(self.to_write.iter().map(|path| format!("write {path}")).chain(removals));
        if steps.len() > STEPS_SHOWN {
            let more = steps.split_off(STEPS_SHOWN).len();
            steps.push(format!("and change {more} more"));
        }
        steps
    }

    pub(super) fn apply(mut self, may_replace_anything: bool, should_stop: impl FnMut() -> bool) -> anyhow::Result<()> {
        if let [first, others @ ..] = &self.in_the_way[..]
            && !may_replace_anything
        {
            let others = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            anyhow::bail!(
                "nothing was written, because no earlier build wrote {}{others}. Move what is in the way, or give --force to replace it",
                self.out.join(first).display()
            );
        }
        // An index comes after the files that it lists, for a server that reads the folder meanwhile.
        self.to_write.sort_by_key(|path| (path.ends_with("/index.json"), path == RECORD));
        swap::all_or_nothing(self.out, &mut self.spool, &self.to_write, &self.to_remove, should_stop)
    }
}

fn read_record(out: &Path) -> anyhow::Result<BuildRecord> {
    let file = out.join(RECORD);
    let record: BuildRecord = match fs::read(&file) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => BuildRecord::default(),
        read => serde_json::from_slice(&read.with_context(|| format!("cannot read {}", file.display()))?)
            .map_err(|_| anyhow::anyhow!("{} is damaged. Remove it, and build with --force", file.display()))?,
    };
    let is_ours = |path: &&String| {
        [CURRENT_FOLDER, LEGACY_FOLDER].iter().any(|folder| Path::new(path).starts_with(folder))
            && path.split(['/', '\\']).all(|segment| segment != "..")
    };
    match record.written.iter().find(|path| !is_ours(path)) {
        Some(path) => anyhow::bail!("{} lists {path}, which no build writes. Remove that line", file.display()),
        None => Ok(record),
    }
}

/// A linked folder in the output often leads to the skills themselves, which a build must never change.
fn refuse_links(out: &Path, path: &str) -> anyhow::Result<()> {
    let folders = Path::new(path).ancestors().skip(1).take_while(|folder| *folder != Path::new(".well-known"));
    match folders.map(|folder| out.join(folder)).find(|folder| folder.is_symlink()) {
        Some(link) => {
            anyhow::bail!("{} is a link, and the build writes only to real folders. Remove it", link.display())
        }
        None => Ok(()),
    }
}
