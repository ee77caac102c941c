//! Habits of web hosts that hide a file which its publisher has deployed, or hide that it is missing.

use super::listing::{ListedFile, Role};
use crate::model::{Fetch, Finding, Response, WellKnown};
use crate::rules::answer::media_type;
use crate::rules::mismatch::FIX_FOR_SHADOWED;
use crate::rules::registry::{ACCESS_DENIED, ARTIFACT_MISSING};

pub(crate) const KEEP_DOT_FOLDERS: &str = "Many hosts and deploy tools leave out a folder whose name starts with a dot: GitHub \
    Pages needs an empty .nojekyll file at the site's root, and a CI job that uploads the site must include hidden files.";

/// Adds to a finding about `fetch` what the host's answer shows of the cause.
pub(super) fn explain(finding: Finding, fetch: &Fetch) -> Finding {
    let Some(response) = fetch.response() else { return finding };
    let (what, fix) = if gained_a_slash(fetch) && (response.status != 200 || response.page.is_some()) {
        (
            "The host redirects to the same path with a slash added, where the file is not.",
            "Exempt /.well-known/, or every path with a file ending, from the rule that adds a trailing slash.",
        )
    } else if response.status == 403 && is_xml(response) {
        (
            "The answer is XML, as from an object store such as S3, which says 403 for a file that does not exist.",
            "Upload the file if it is missing, with its name in the same letter case, and let the public read it.",
        )
    } else {
        return finding;
    };
    Finding { message: format!("{} {what}", finding.message), ..finding.with_fix(fix) }
}

pub(super) fn is_xml(response: &Response) -> bool {
    media_type(response).is_some_and(|kind| matches!(&*kind, "application/xml" | "text/xml"))
}

/// Whether `.md` addresses are answered by a route of their own, which a static file of that name never gets past.
pub(super) fn is_shadowed(fetch: &Fetch, seen: &WellKnown) -> bool {
    let kind = |fetch: &Fetch| fetch.response().and_then(media_type);
    let is_markdown = |fetch: &Fetch| kind(fetch).is_some_and(|kind| kind.contains("markdown"));
    // The site answers for another missing file, the other index, in some other way.
    let other_miss = [&seen.old, &seen.current].into_iter().find(|index| index.status() == Some(404));
    let has_own_404 = |fetch: &Fetch| {
        fetch.status() == Some(404)
            && (is_markdown(fetch)
                || other_miss.is_some_and(|other| kind(other).as_deref() == Some("text/html"))
                    && kind(fetch).as_deref() == Some("text/plain"))
    };
    let loses_its_ending =
        fetch.url.strip_suffix(".md").is_some_and(|page| page == fetch.final_url().trim_end_matches('/'));
    let is_on_the_site = |other: &Fetch| fetch.url.split('/').nth(2) == other.url.split('/').nth(2);
    let answers_any = |made_up: &Fetch| is_on_the_site(made_up) && (is_markdown(made_up) || has_own_404(made_up));
    fetch.url.ends_with(".md")
        && (loses_its_ending
            || is_on_the_site(&seen.current) && has_own_404(fetch)
            || seen.made_up.as_ref().is_some_and(answers_any))
}

/// Adds to a finding that a listed file is not there what the host and the path suggest.
pub(super) fn explain_missing(finding: Finding, file: &ListedFile, fetch: &Fetch, seen: &WellKnown) -> Finding {
    let header = |name| fetch.response().and_then(|response| response.header(name)).unwrap_or_default();
    let is_iis = header("server").starts_with("Microsoft-IIS") || header("x-powered-by") == "ASP.NET";
    let ending = file.url.path().rsplit('/').next().and_then(|name| name.rsplit_once('.')).map(|(_, ending)| ending);
    let type_for_iis = match ending {
        Some("md") => Some("text/markdown"),
        Some("py" | "sh" | "yml" | "yaml" | "toml" | "ps1" | "rb") => Some("text/plain"),
        _ => None,
    };
    let path = if let Role::File(path) = &file.role { path } else { "an.archive" };
    let hint = match ending.zip(type_for_iis) {
        _ if is_shadowed(fetch, seen) => FIX_FOR_SHADOWED.to_owned(),
        _ if !finding.is(&ARTIFACT_MISSING) => return finding,
        Some((ending, kind)) if is_iis => format!(
            "IIS also answers 404 for an ending that has no MIME type. If the file is deployed, add this to \
             <staticContent> in web.config: <mimeMap fileExtension=\".{ending}\" mimeType=\"{kind}\" />"
        ),
        _ if path.split('/').any(|name| name.starts_with(['.', '_'])) => {
            "Jekyll and many hosts leave out a name that starts with . or _, and GitHub Pages does unless it has a .nojekyll.".to_owned()
        }
        _ if !path.rsplit('/').next().is_some_and(|name| name.contains('.')) => {
            "If that is a folder, list each file in it instead, as clients cannot fetch a folder.".to_owned()
        }
        Some(("md", _)) if header("server") == "GitHub.com" => {
            "GitHub Pages turns Markdown into HTML unless the site's root has an empty .nojekyll.".to_owned()
        }
        Some(("md", _)) => "If it is in your sources, see that the build copies .md files unchanged, that no route for *.md \
            answers first, and that the server has a media type for .md.".to_owned(),
        _ => return finding,
    };
    Finding { fix: format!("{} {hint}", finding.fix), ..finding }
}

pub(crate) fn gained_a_slash(fetch: &Fetch) -> bool {
    let name = fetch.url.split('?').next().and_then(|url| url.rsplit('/').next()).unwrap_or_default();
    let folder = fetch.final_url().strip_suffix('/').and_then(|url| url.rsplit_once('/'));
    !name.is_empty() && folder.is_some_and(|(_, last)| last == name)
}

/// For a finding that both indexes were refused. `robots` is the request for robots.txt, which has no dot-folder.
pub(super) fn explain_refusal(finding: Finding, index: &Fetch, robots: Option<&Fetch>) -> Finding {
    if index.status() != Some(403)
        || !finding.is(&ACCESS_DENIED)
        || index.response().is_some_and(is_xml)
        || !matches!(robots.and_then(Fetch::status), Some(200 | 404))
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
