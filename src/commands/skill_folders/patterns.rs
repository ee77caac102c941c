//! The values of `--exclude` or of `--include`.

use std::path::{Path, absolute};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::terminal::wrong_call;

struct PathPattern {
    typed: String,
    matcher: Gitignore,
    is_used: bool,
}

pub(super) struct PathPatterns(Vec<PathPattern>);

impl PathPatterns {
    /// A pattern is read from `folder`, and also from the working folder, since that is how a shell completes a path.
    pub(super) fn new(typed: &[String], folder: &Path) -> anyhow::Result<Self> {
        let pattern = |typed: &String| {
            let mut lines = vec![typed.strip_prefix("./").map_or(typed.clone(), |rest| format!("/{rest}"))];
            if let (Ok(path), Ok(folder)) = (absolute(typed), absolute(folder))
                && let Ok(inside) = path.strip_prefix(folder)
            {
                lines.push(String::from_iter(inside.iter().map(|part| format!("/{}", part.to_string_lossy()))));
            }
            let mut builder = GitignoreBuilder::new(".");
            let added = lines.iter().try_for_each(|line| builder.add_line(None, line).map(drop));
            let matcher = added.and_then(|()| builder.build()).map_err(wrong_call)?;
            anyhow::Ok(PathPattern { typed: typed.clone(), matcher, is_used: false })
        };
        typed.iter().map(pattern).collect::<anyhow::Result<_>>().map(Self)
    }

    pub(super) fn matches(&mut self, relative: &Path, is_dir: bool) -> bool {
        self.any(|pattern| pattern.matcher.matched(relative, is_dir).is_ignore())
    }

    /// Whether a pattern singles the file out. One that ends in `*` takes whatever lies there, so it does not.
    pub(super) fn names_file(&mut self, relative: &Path) -> bool {
        self.any(|pattern| !pattern.typed.ends_with('*') && pattern.matcher.matched(relative, false).is_ignore())
    }

    pub(super) fn names_skill(&mut self, name: &str) -> bool {
        self.any(|pattern| pattern.typed == name)
    }

    fn any(&mut self, test: impl Fn(&PathPattern) -> bool) -> bool {
        self.0.iter_mut().filter(|pattern| test(pattern)).map(|pattern| pattern.is_used = true).count() > 0
    }

    /// A name or path that has matched nothing. A pattern with a wildcard need not match.
    pub(super) fn unused(&self) -> Option<&str> {
        self.0
            .iter()
            .find(|pattern| !pattern.is_used && !pattern.typed.contains(['*', '?']))
            .map(|pattern| &*pattern.typed)
    }
}
