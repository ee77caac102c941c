//! Says that a publisher was found only under `www.`.

use super::registry::WWW_ONLY;
use super::wording::clip;
use crate::model::{Evidence, Finding, Report};

/// One finding for the site, however many channels it concerns.
pub(super) fn finding(evidence: &Evidence, report: &Report) -> Option<Finding> {
    let for_index = evidence.well_known.as_ref().filter(|_| report.status.is_publishing()).map(|seen| &seen.www);
    let for_mcp = evidence.mcp.as_ref().filter(|_| report.serves_mcp_skills()).map(|seen| &seen.www);
    let bare = for_index.into_iter().chain(for_mcp).find_map(|www| www.bare_domain.first())?;
    let host = evidence.target.host();
    let finding = |cause: &str| {
        let message = format!("The skills are at www.{host}, but a client that is given {host} finds none: {cause}.");
        WWW_ONLY.finding(message).at(&bare.url)
    };
    match bare.failure().filter(|_| bare.redirects.is_empty()) {
        // Other clients may get through where we cannot.
        Some(failure) if failure.is_our_limit => None,
        Some(failure) => Some(finding(&failure.detail)),
        None => {
            let fix = format!("Keep the path when you redirect to www.{host}, at least for /.well-known/.");
            Some(finding(&format!("it is redirected to {}", clip(bare.final_url(), 200))).with_fix(fix))
        }
    }
}
