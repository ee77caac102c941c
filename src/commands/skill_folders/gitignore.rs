//! What git ignores. `.gitignore` files count outside a repository too, so that an exported tree builds the same site.

use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Context;
use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};

/// No pattern is meant for this name, so one that matches it matches everything in its folder.
const ANY_NAME: &str = "skillcensus-any-name";

/// The patterns that one folder adds.
struct IgnoreLayer {
    own: Gitignore,
    /// At the top of a repository: the user's global patterns, then `.git/info/exclude`.
    repository: Option<Gitignore>,
}

pub(super) struct GitIgnores {
    /// The folder that the user named, if it is itself ignored. Patterns that cover all of it do not count inside it.
    exempt: Option<PathBuf>,
    /// By folder, and by whether the exemption applies.
    layers: HashMap<(PathBuf, bool), IgnoreLayer>,
}

impl GitIgnores {
    pub(super) fn new(root: &Path) -> anyhow::Result<Self> {
        let mut ignores = Self { exempt: None, layers: HashMap::new() };
        for folder in root.ancestors().take_while(|folder| !folder.join(".git").exists()) {
            if ignores.is_ignored(folder, true)? {
                ignores.exempt = Some(root.to_owned());
                break;
            }
        }
        Ok(ignores)
    }

    /// Looks only at `path` itself, which must be absolute, and not at the folders that hold it.
    pub(super) fn is_ignored(&mut self, path: &Path, is_dir: bool) -> anyhow::Result<bool> {
        let exempt = self.exempt.as_deref().filter(|root| path.starts_with(root));
        for folder in path.ancestors().skip(1) {
            let exempt = exempt.filter(|root| root.starts_with(folder));
            let layer = match self.layers.entry((folder.to_owned(), exempt.is_some())) {
                Occupied(known) => known.into_mut(),
                Vacant(new) => new.insert(IgnoreLayer::read(folder, exempt)?),
            };
            let mut matches = [&layer.own].into_iter().chain(&layer.repository).map(|it| it.matched(path, is_dir));
            match matches.find(|found| !found.is_none()) {
                Some(found) => return Ok(found.is_ignore()),
                None if layer.repository.is_some() => break,
                None => {}
            }
        }
        Ok(false)
    }
}

impl IgnoreLayer {
    fn read(folder: &Path, exempt: Option<&Path>) -> anyhow::Result<Self> {
        let repository = git_folder(folder).map(|git| {
            compile(folder, gitconfig_excludes_path().into_iter().chain([git.join("info/exclude")]), exempt)
        });
        Ok(Self { own: compile(folder, [folder.join(".gitignore")], exempt)?, repository: repository.transpose()? })
    }
}

/// In a worktree or a submodule, `.git` is a file that says where the folder is.
fn git_folder(top: &Path) -> Option<PathBuf> {
    let git = Some(top.join(".git")).filter(|git| git.exists())?;
    let Ok(pointer) = fs::read_to_string(&git) else { return Some(git) };
    let own = top.join(pointer.trim_start_matches("gitdir:").trim());
    Some(fs::read_to_string(own.join("commondir")).map_or(own.clone(), |common| own.join(common.trim())))
}

fn compile(
    folder: &Path,
    files: impl IntoIterator<Item = PathBuf>,
    exempt: Option<&Path>,
) -> anyhow::Result<Gitignore> {
    let covers_exempt = |line: &str| {
        exempt.is_some_and(|root| {
            let alone = GitignoreBuilder::new(folder).add_line(None, line).and_then(|builder| builder.build());
            alone.is_ok_and(|alone| alone.matched(root.join(ANY_NAME), true).is_ignore())
        })
    };
    let mut builder = GitignoreBuilder::new(folder);
    // Git does the same where file names ignore case.
    builder.case_insensitive(cfg!(any(windows, target_os = "macos")))?;
    for file in files {
        let bytes = match fs::read(&file) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => continue,
            read => read.with_context(|| format!("cannot read {}", file.display()))?,
        };
        for line in
            String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines().filter(|line| !covers_exempt(line))
        {
            // To git, a malformed pattern matches nothing.
            builder.add_line(None, line).ok();
        }
    }
    Ok(builder.build()?)
}
