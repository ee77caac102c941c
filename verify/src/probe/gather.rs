//! One whole visit to a target.

use super::visit::{Visit, home_of};
use super::{Fetcher, mcp, well_known};
use crate::model::{Channel, Evidence, Plan, Target};

/// Fetches all that the rules need to judge `target`. With `only_skill` it fetches the files of no other skill, and a
/// report on the evidence then holds only for that one.
pub async fn gather<F: Fetcher>(
    fetcher: &mut F,
    target: &Target,
    plan: &Plan,
    only_skill: Option<&str>,
) -> Result<Evidence, F::Fault> {
    let mut home = home_of(target);
    // A registrable domain with no address may still have one for `www.`.
    if !fetcher.has_address(&home).await?
        && target.host() == target.registrable_domain()
        && let Some(www) = target.with_subdomain("www").as_ref().map(home_of)
        && fetcher.has_address(&www).await?
    {
        home = www;
    }
    fetcher.note_own_origin(&home);
    let mut visit = Visit { fetcher, target, plan, home, only_skill };
    let is_endpoint = target.mcp_endpoint().is_some();
    let (mut well_known, mut mcp) = (None, None);
    if !is_endpoint && plan.channels.contains(&Channel::WellKnown) {
        well_known = Some(well_known::probe(&mut visit).await?);
    }
    if is_endpoint || plan.channels.contains(&Channel::Mcp) {
        mcp = Some(Box::pin(mcp::probe(&mut visit)).await?);
    }
    Ok(Evidence { target: target.clone(), limits: plan.limits, robots: fetcher.take_robots_fetches(), well_known, mcp })
}
