//! A skill's files with their bytes, and the hashes that installers take of them.

use std::collections::BTreeMap;

use bytes::Bytes;
use feruca::{Collator, Tailoring};
use sha2::Digest;

use super::Sha256;

/// By path from the skill's root, with `/` between folders.
pub type Files = BTreeMap<String, Bytes>;

/// Folders that npm `skills` leaves out of `computedHash`, at any depth.
pub const UNHASHED_FOLDERS: [&str; 2] = [".git", "node_modules"];

pub(crate) fn is_in_unhashed_folder(path: &str) -> bool {
    path.rsplit('/').skip(1).any(|folder| UNHASHED_FOLDERS.contains(&folder))
}

/// npm `skills` reads SKILL.md as text, which drops a byte order mark and replaces what is not UTF-8.
pub(crate) fn as_skills_cli_writes(mut files: Files) -> Files {
    if let Some(bytes) = files.get_mut("SKILL.md") {
        *bytes = String::from_utf8_lossy(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)).into_owned().into();
    }
    files
}

fn hash_in_order(files: Vec<(&String, &Bytes)>, after_path: &str, after_bytes: &str) -> Sha256 {
    let mut hasher = sha2::Sha256::new();
    for (path, bytes) in files {
        [path.as_bytes(), after_path.as_bytes(), bytes, after_bytes.as_bytes()].iter().for_each(|it| hasher.update(it));
    }
    <[u8; 32]>::from(hasher.finalize()).into()
}

/// The `computedHash` of npm `skills`. It sorts paths with `localeCompare`, which in most locales is Unicode's root
/// collation with punctuation counted.
pub(crate) fn computed_hash(files: &Files) -> Sha256 {
    let mut collator = Collator::new(Tailoring::default(), false, true);
    let mut files = Vec::from_iter(files.iter().filter(|(path, _)| !is_in_unhashed_folder(path)));
    files.sort_by(|(a, _), (b, _)| collator.collate(a.as_str(), b.as_str()));
    hash_in_order(files, "", "")
}

/// The `wellKnownDigest` that npm `skills` records for a legacy skill. JavaScript sorts by UTF-16 units.
pub(crate) fn legacy_digest(files: &Files) -> Sha256 {
    let mut files = Vec::from_iter(files);
    files.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16()));
    hash_in_order(files, "\0", "\0")
}

/// Hermes records the start of this as `content_hash`. Python sorts paths segment by segment.
pub(crate) fn hermes_hash(files: &Files) -> Sha256 {
    let mut files = Vec::from_iter(files);
    files.sort_by(|(a, _), (b, _)| a.split('/').cmp(b.split('/')));
    hash_in_order(files, "\0", "")
}

/// The id of the Git tree that holds the files, in hex.
pub(crate) fn git_tree_id(files: &Files, is_executable: &dyn Fn(&str) -> bool) -> String {
    fn object(kind: &str, content: &[u8]) -> [u8; 20] {
        sha1::Sha1::new().chain_update(format!("{kind} {}\0", content.len())).chain_update(content).finalize().into()
    }
    // Git sorts a folder as if its name ended in a slash, which is the order that whole paths already have.
    fn tree(files: &[(&String, &Bytes)], depth: usize, is_executable: &dyn Fn(&str) -> bool) -> [u8; 20] {
        let mut content = Vec::new();
        for group in files.chunk_by(|(a, _), (b, _)| a.split('/').nth(depth) == b.split('/').nth(depth)) {
            let (path, bytes) = group[0];
            let mut rest = path.split('/').skip(depth);
            let name = rest.next().unwrap_or_default();
            let (mode, id) = match rest.next() {
                Some(_) => ("40000", tree(group, depth + 1, is_executable)),
                None => (if is_executable(path) { "100755" } else { "100644" }, object("blob", bytes)),
            };
            content.extend(format!("{mode} {name}\0").into_bytes().into_iter().chain(id));
        }
        object("tree", &content)
    }
    tree(&Vec::from_iter(files), 0, is_executable).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each file holds its own path.
    fn files(paths: &[&str]) -> Files {
        paths.iter().map(|path| (path.to_string(), Bytes::from(path.to_string()))).collect()
    }

    #[test]
    fn paths_are_hashed_in_the_order_of_locale_compare() {
        // As Node 22 sorts them.
        let paths =
            ["_a", "a b", "a_b", "a-b", "a.b", "a/b", "a10", "a2", "ab", "aB", "Ab", "é", "f", "SKILL.md", "海"];
        assert_eq!(computed_hash(&files(&paths)), Sha256::of(paths.map(|path| path.repeat(2)).concat()));
        assert_eq!(computed_hash(&files(&["a", "b/node_modules/c", ".git/d"])), Sha256::of("aa"));
    }

    #[test]
    fn the_other_installers_sort_otherwise() {
        assert_eq!(legacy_digest(&files(&["\u{ff5e}", "🌊"])), Sha256::of("🌊\0🌊\0\u{ff5e}\0\u{ff5e}\0"));
        assert_eq!(hermes_hash(&files(&["a.md", "a/b"])), Sha256::of("a/b\0a/ba.md\0a.md"));
    }

    #[test]
    fn a_tree_has_the_id_that_git_gives_it() {
        let files = files(&["SKILL.md", "a.md", "a/b/c", "a/run", "a0"]);
        assert_eq!(git_tree_id(&files, &|path| path == "a/run"), "aceede6efd8603d1ffc69c077ae07b19a5a813d6");
    }
}
