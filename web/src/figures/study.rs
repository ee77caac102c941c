//! Figures for a long study: a panel over many weeks, how long faults last, and the fields that publishers invent.

use skillcensus_crawler::statistics::{Facet, FaultGroup, FaultLifetime, PanelPoint};
use skillcensus_verify::model::Channel;

use super::draft::{FigureDraft, counts, table};
use super::scope::Scope;
use crate::app::App;
use crate::problem::Result;
use crate::view::links;
use crate::view::links::Link;
use crate::view::table::FigureRow;
use crate::view::words;

/// A median that rests on fewer fixes than this gets a warning.
const FEW_FIXES: u32 = 5;
/// The first ruleset whose reports have `undefined_fields`.
const FIELDS_NOTED_SINCE: i32 = 2;

pub(super) async fn long_panel(app: &App, scope: &Scope) -> Result<Option<FigureDraft>> {
    let first = scope.history.first().map_or(scope.scan.id, |scan| scan.id);
    let points = app.read.panel(&scope.scan.list, first, scope.scan.id).await?;
    let row = |point: &PanelPoint| {
        // `weeks` reaches back one extra day, so that day is taken off here.
        let weeks = (((scope.scan.started_at - point.started_at).num_hours() - 24).max(0) as u64).div_ceil(7 * 24);
        let from_here = scope.link.at("/adoption").with("weeks", weeks.max(1));
        let members = links::panel(first, scope.scan.id).with("scan", point.scan);
        let publishers = links::publishers_in(&members, point.scan);
        let row =
            FigureRow::of_scan(point.scan, point.started_at).linked(from_here).count("Panel", point.size, members);
        let row = row.count("Publishing", point.publishing, publishers).rate("Share", point.adoption);
        row.whisker(point.adoption).rate("Refused us", point.refused)
    };
    let about = "The publishers among the domains that every one of these scans could check.";
    Ok((points.len() > 1)
        .then(|| table("The same domains over all these weeks", about, "Date", points.iter().map(row))))
}

/// The page that lists one group of a lifetime's faults.
fn faults(scope: &Scope, lifetime: &FaultLifetime, group: FaultGroup) -> Link {
    let page = Link::to(format!("/failures/{}/faults", lifetime.code)).with("scan", scope.scan.id);
    page.with("channel", lifetime.channel).with("group", group)
}

pub(super) async fn lifetimes(app: &App, scope: &Scope) -> Result<FigureDraft> {
    let mut lifetimes = app.read.fault_lifetimes(scope.scan.id).await?;
    lifetimes.retain(|lifetime| skillcensus_verify::rules::find(&lifetime.code).is_some());
    let row = |it: &FaultLifetime| {
        let row = FigureRow::new(&it.code).linked(scope.link.at(&format!("/failures/{}", it.code)));
        let mut row = row.meaning(words::meaning(&it.code));
        if scope.has_rates() && it.median_days.is_some() && it.fixed < FEW_FIXES {
            let fixes = if it.fixed == 1 { "one fix".to_owned() } else { format!("{} fixes", it.fixed) };
            row = row.warning(format!("Caution: its median rests on only {fixes}."));
        }
        let counts = [
            ("Fixed", it.fixed, FaultGroup::Fixed),
            ("Unfixed", it.unfixed, FaultGroup::Unfixed),
            ("Withdrawn", it.withdrawn, FaultGroup::Withdrawn),
            ("Unknown age", it.of_unknown_age, FaultGroup::UnknownAge),
        ];
        let row = counts.into_iter().fold(row.tag("Channel", it.channel.as_str()), |row, (heading, count, group)| {
            row.count(heading, count, faults(scope, it, group))
        });
        row.days("Median days", it.median_days).survival("Unfixed after 4 weeks", it.surviving_after(28))
    };
    let about = "How many faults we saw begin and then saw fixed, and how long that took.";
    Ok(table("How long faults last", about, "Code", lifetimes.iter().map(row)))
}

pub(super) async fn lifetime(app: &App, scope: &Scope, code: &str) -> Result<Option<FigureDraft>> {
    let mut lifetimes = app.read.fault_lifetimes(scope.scan.id).await?;
    lifetimes.retain(|lifetime| lifetime.code == code && lifetime.faults > 0);
    lifetimes.sort_by_key(|lifetime| lifetime.channel != Channel::WellKnown);
    let rows = lifetimes.iter().flat_map(|lifetime| {
        lifetime.curve.iter().map(move |step| {
            let as_old = |group| faults(scope, lifetime, group).with("min_days", step.days);
            let ending = |group| as_old(group).with("max_days", step.days);
            let row = FigureRow::new(step.days).tag("Channel", lifetime.channel.as_str());
            let row = row.count("Followed", step.at_risk, as_old(FaultGroup::Followed));
            let row = row.count("Fixed", step.fixed, ending(FaultGroup::Fixed));
            row.count("Last seen", step.censored, ending(FaultGroup::NotFixed))
                .survival("Still unfixed", step.surviving)
        })
    });
    let about = "For each age in days, the share of these faults that were still not fixed.";
    Ok((!lifetimes.is_empty()).then(|| table("How long it lasts", about, "Days", rows)))
}

pub(super) async fn fields(app: &App, scope: &Scope) -> Result<Option<FigureDraft>> {
    if scope.scan.ruleset < FIELDS_NOTED_SINCE {
        return Ok(None);
    }
    let counts = counts(app, scope, Facet::Field).await?;
    let rows = counts.iter().map(|count| {
        let row = FigureRow::quoting(&count.value).bar(count.domains, counts[0].domains, "accent");
        row.count("Domains", count.domains, scope.domains(Facet::Field, &count.value))
    });
    let about = "What publishers add to an index or a skill, which agents ignore and which is no fault.";
    Ok(Some(table("Fields that no specification defines", about, "Field", rows)))
}
