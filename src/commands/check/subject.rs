//! What was checked, which decides what the URLs in a report stand for.

use std::path::PathBuf;

use skillcensus_verify::model::Target;
use skillcensus_verify::probe::local_file;

pub(super) enum Subject {
    Live,
    /// A built site, and where it is taken to be deployed.
    Site(PathBuf, Target),
    /// Skills with no index. The report has paths in place of URLs.
    Skills,
}

impl Subject {
    /// The file on this machine that `url` stands for.
    pub(super) fn file(&self, url: &str) -> Option<PathBuf> {
        match self {
            Self::Live => None,
            Self::Site(folder, target) => local_file(folder, target, url),
            Self::Skills => Some(url.into()),
        }
    }
}
