//! Habits of web hosts that hide a file which its publisher has deployed, or hide that it is missing.

use super::listing::{ListedFile, Role};
use crate::model::{Fetch, Finding, Response};
use crate::rules::answer::media_type;
use crate::rules::registry::ACCESS_DENIED;

pub(crate) const KEEP_DOT_FOLDERS: &str = "Many hosts and deploy tools leave out a folder whose name starts with a dot: GitHub \
    Pages needs an empty .nojekyll file at the site's root, and a CI job that uploads the site must include hidden files.";

/// Adds to a finding about `fetch` what the host's answer shows of the cause.
pub(super) fn explain(finding: Finding, fetch: &Fetch) -> Finding {
    let Some(response) = fetch.response() else { return finding };
    let with = |finding: Finding, what: &str, fix: &str| Finding {
        message: format!("{} {what}", finding.message),
        ..finding.with_fix(fix)
    };
    if gained_a_slash(fetch) && (response.status != 200 || response.page.is_some()) {
        let what = "The host redirects to the same path with a slash added, where the file is not.";
        with(
            finding,
            what,
            "Exempt /.well-known/, or every path with a file ending, from the rule that adds a trailing slash.",
        )
    } else if response.status == 403 && is_xml(response) {
        let what =
            "The answer is XML, as from an object store such as S3, which says 403 for a file that does not exist.";
        with(
            finding,
            what,
            "Upload the file if it is missing, with its name in the same letter case, and let the public read it.",
        )
    } else {
        finding
    }
}

fn is_xml(response: &Response) -> bool {
    media_type(response).is_some_and(|kind| matches!(&*kind, "application/xml" | "text/xml"))
}

/// Adds to a finding that a listed file is not there what its path suggests.
pub(super) fn explain_missing(finding: Finding, file: &ListedFile) -> Finding {
    let hint = match &file.role {
        Role::File(path) if path.split('/').any(|name| name.starts_with(['.', '_'])) => {
            "Jekyll and many hosts leave out a name that starts with . or _, and GitHub Pages does unless it has a .nojekyll."
        }
        Role::File(path) if !path.rsplit('/').next().is_some_and(|name| name.contains('.')) => {
            "If that is a folder, list each file in it instead, as clients cannot fetch a folder."
        }
        _ if file.url.path().ends_with(".md") => {
            "A site generator may have turned it into HTML: have it copied unchanged, which on GitHub Pages takes a .nojekyll."
        }
        _ => return finding,
    };
    Finding { fix: format!("{} {hint}", finding.fix), ..finding }
}

pub(crate) fn gained_a_slash(fetch: &Fetch) -> bool {
    let name = fetch.url.split('?').next().and_then(|url| url.rsplit('/').next()).unwrap_or_default();
    !name.is_empty() && fetch.final_url().ends_with(&format!("/{name}/"))
}

/// For a finding that both indexes were refused. `robots` is the request for robots.txt, which has no dot-folder.
pub(super) fn explain_refusal(finding: Finding, index: &Fetch, robots: Option<&Fetch>) -> Finding {
    let status = |fetch: &Fetch| Some(fetch.response()?.status);
    if status(index) != Some(403)
        || !finding.is(&ACCESS_DENIED)
        || index.response().is_some_and(is_xml)
        || !matches!(robots.and_then(status), Some(200 | 404))
    {
        return finding;
    }
    let message = format!(
        "{} The site does not refuse /robots.txt, so it may deny every dot-file and dot-folder, as many servers do.",
        finding.message
    );
    let fix =
        "If you publish skills, exempt /.well-known/ from that rule. In nginx, add `location ^~ /.well-known/ {}`.";
    Finding { message, ..finding.with_fix(fix) }
}
