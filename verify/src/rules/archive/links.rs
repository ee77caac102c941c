//! Follows an archive's links as a file system would, to see whether any leads outside.

use std::collections::HashMap;

use super::members::{WalkError, over};
use crate::rules::wording::quote;

/// Where Linux gives up, so a longer chain leads nowhere.
const MAX_HOPS: usize = 40;
const MAX_STEPS: usize = 500_000;

#[derive(Default)]
pub(super) struct Links {
    /// From where each link really lies, to its target as a path from the root.
    targets: HashMap<String, String>,
    /// Each link's name, its target as written, and that target from the root. A link can replace another.
    all: Vec<(String, String, String)>,
    steps: usize,
}

pub(super) fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', b'/' | b'\\', ..])
}

impl Links {
    pub(super) fn add(&mut self, path: &str, target: &str, is_hard: bool) -> Result<(), WalkError> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        // A folder that lies outside does so through an earlier link, which is reported.
        let Some(folder) = self.resolve(folder)? else { return Ok(()) };
        let inside = |rest: &str| if folder.is_empty() { rest.to_owned() } else { format!("{folder}/{rest}") };
        let from_root = if is_hard || is_absolute(target) { target.to_owned() } else { inside(target) };
        self.targets.insert(inside(name), from_root.clone());
        self.all.push((path.to_owned(), target.to_owned(), from_root));
        Ok(())
    }

    /// Describes each link that leads outside.
    pub(super) fn escaping(&mut self) -> Result<Vec<String>, WalkError> {
        let mut escaping = Vec::new();
        for (path, target, from_root) in std::mem::take(&mut self.all) {
            if self.resolve(&from_root)?.is_none() {
                escaping.push(format!("{} links outside, to {}", quote(&path), quote(&target)));
            }
        }
        Ok(escaping)
    }

    /// Where `path` really is; `None` if that is outside.
    pub(super) fn resolve(&mut self, path: &str) -> Result<Option<String>, WalkError> {
        if is_absolute(path) {
            return Ok(None);
        }
        let mut ahead = Vec::from_iter(path.rsplit(['/', '\\']));
        let (mut here, mut hops) = (Vec::new(), 0);
        while let Some(segment) = ahead.pop() {
            self.steps += 1 + here.len();
            if self.steps > MAX_STEPS {
                return Err(over(MAX_STEPS, "steps in following links"));
            }
            match segment {
                "" | "." => {}
                ".." if here.pop().is_none() => return Ok(None),
                ".." => {}
                name => {
                    here.push(name);
                    let Some(target) = self.targets.get(&here.join("/")) else { continue };
                    hops += 1;
                    if is_absolute(target) {
                        return Ok(None);
                    }
                    if hops > MAX_HOPS {
                        return Ok(Some(String::new()));
                    }
                    here.clear();
                    ahead.extend(target.rsplit(['/', '\\']));
                }
            }
        }
        Ok(Some(here.join("/")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn escapes(symlinks: &[(&str, &str)]) -> bool {
        let mut links = Links::default();
        symlinks.iter().for_each(|(path, target)| links.add(path, target, false).unwrap());
        !links.escaping().unwrap().is_empty()
    }

    #[test]
    fn links_that_stay_inside_are_safe() {
        assert!(!escapes(&[("docs/a", "../SKILL.md"), ("b", "docs/a"), ("c", "docs/../nothing")]));
        assert!(!escapes(&[("a", "b"), ("b", "a")]));
    }

    #[test]
    fn a_way_out_is_found_through_other_links() {
        assert!(escapes(&[("a", "C:\\Windows")]));
        assert!(escapes(&[("docs/a", "..\\..\\x")]));
        assert!(escapes(&[("out", "here/.."), ("here", ".")]));
        assert!(escapes(&[("here", "."), ("here/up", "..")]));
        assert!(escapes(&[("d/root", ".."), ("d/root/self", "."), ("out", "self/..")]));
        assert!(escapes(&[("a", "/etc"), ("a", "SKILL.md")]));
    }
}
