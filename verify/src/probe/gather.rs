//! One whole visit to a target.

use super::context::{ProbeContext, home_of};
use super::{Fetcher, mcp, nearby, well_known};
use crate::model::{Channel, Evidence, Plan, Target};
use crate::rules::well_known::hosting_platform;

/// Fetches all that the rules need to judge `target`. With `only_skill` it fetches the files of no other skill, and a
/// report on the evidence then holds only for that one.
pub async fn gather<F: Fetcher>(
    fetcher: &mut F,
    target: &Target,
    plan: &Plan,
    only_skill: Option<&str>,
) -> Result<Evidence, F::Fault> {
    let home = home_of(target);
    fetcher.note_own_origin(&home);
    let mut context = ProbeContext { fetcher, target, plan, home, only_skill };
    let is_endpoint = target.mcp_endpoint().is_some();
    let (mut well_known, mut mcp) = (None, None);
    if !is_endpoint && plan.channels.contains(&Channel::WellKnown) {
        well_known = Some(well_known::probe(&mut context).await?);
    }
    if is_endpoint || plan.channels.contains(&Channel::Mcp) {
        mcp = Some(Box::pin(mcp::probe(&mut context)).await?);
    }
    if let (Some(seen), Some(mcp)) = (&mut well_known, &mcp)
        && !mcp.named_indexes.is_empty()
    {
        Box::pin(well_known::follow_catalog(&mut context, seen, &mcp.named_indexes)).await?;
    }
    let nearby = match well_known.as_ref().filter(|_| plan.looks_nearby) {
        Some(seen) => Box::pin(nearby::probe(&mut context, seen)).await?,
        None => None,
    };
    let index = well_known.as_ref().and_then(well_known::found_at).and_then(|url| Target::parse(url).ok());
    let cname =
        index.and_then(|at| fetcher.cnames(at.host()).iter().find(|it| hosting_platform(it).is_some()).cloned());
    Ok(Evidence {
        cname,
        target: target.clone(),
        limits: plan.limits,
        robots: fetcher.take_robots_fetches(),
        well_known,
        mcp,
        nearby,
    })
}
