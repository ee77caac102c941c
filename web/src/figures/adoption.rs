//! Figures on how many domains publish skills.

use skillcensus_crawler::statistics::{Band, Facet, Funnel, Rate, Stage, Stratum, Totals};
use skillcensus_crawler::store::read::{Count, Scan, TldRow};
use skillcensus_verify::model::Status;

use super::draft::{FigureDraft, chart, count_of_indexes, line, rate_or_count, table};
use super::scope::Scope;
use crate::view::chart::{DataPoint, Series};
use crate::view::links;
use crate::view::links::Link;
use crate::view::table::FigureRow;
use crate::view::text::capitalised;
use crate::view::words;

pub(super) fn funnel(scope: &Scope) -> FigureDraft {
    let Funnel { listed, conclusive, publishing, well_formed, verified, installable, .. } = scope.totals.funnel;
    let stages = [
        (Stage::Listed, listed, listed, "The domains on the list"),
        (Stage::Conclusive, conclusive, listed, "We could tell whether they publish"),
        (Stage::Publishing, publishing, conclusive, "They serve an index"),
        (Stage::WellFormed, well_formed, publishing, "The index has no error"),
        (Stage::Verified, verified, publishing, "Every skill matches its digest"),
        (Stage::Installable, installable, publishing, "npm skills installs at least one skill"),
    ];
    let known = stages.into_iter().filter(|(stage, ..)| *stage < Stage::Publishing || scope.totals.saw_indexes());
    let rows = known.map(|(stage, count, whole, note)| {
        // Few of a ranked list's domains publish, so the later stages' bars are scaled to the publishers.
        let (scale, tone) = if stage > Stage::Publishing { (publishing, "valid") } else { (listed, "accent") };
        let row = FigureRow::new(capitalised(stage))
            .shown_as(words::plain(capitalised(stage)))
            .noting(note)
            .bar(count, scale, tone);
        row.count("Domains", count, scope.domains(Facet::Stage, stage)).share("Share", count, whole)
    });
    let about = "Publishing is a share of the checked domains, and each green row is a share of those that publish.";
    let about =
        if scope.totals.saw_indexes() { about } else { "We could check no domain, so the later stages are unknown." };
    table("From listed to installable", about, "Stage", rows)
}

pub(super) fn statuses(scope: &Scope) -> FigureDraft {
    let scan = &scope.scan;
    let rows = scan.counts.iter().map(|(status, count)| {
        let row =
            FigureRow::new(capitalised(status)).noting(status.meaning()).bar(*count, scan.checked, status.as_str());
        row.count("Domains", *count, scope.domains(Facet::Status, status)).share("Of listed", *count, scan.checked)
    });
    let about = "A blocked or unreachable domain counts neither as a publisher nor as the opposite.";
    table("Every domain's status at its root", about, "Status", rows)
}

fn of_conclusive(scope: &Scope, scan: &Scan, count: impl Fn(&Totals) -> u32) -> Option<DataPoint> {
    let totals = scan.totals.as_ref()?;
    rate_or_count(scope, count(totals), totals.funnel.conclusive)
}

fn publishers(scope: &Scope) -> Link {
    scope.domains(Facet::Stage, Stage::Publishing)
}

fn all_publishers(scope: &Scope) -> Series {
    let share = |scan: &Scan| of_conclusive(scope, scan, |totals| totals.funnel.publishing);
    line(scope, "All publishers", "accent", share).opening(publishers(scope))
}

/// The publishers whose best place has this status. Before places were counted, the root was the only one.
fn with_best(scan: &Scan, status: Status) -> u32 {
    match scan.totals.as_ref().filter(|totals| !totals.best_statuses.is_empty()) {
        Some(totals) => totals.best_statuses.get(&status).copied().unwrap_or(0),
        None => scan.count(status),
    }
}

pub(super) fn formats(scope: &Scope) -> FigureDraft {
    let best = if scope.totals.best_statuses.is_empty() { Facet::Status } else { Facet::Best };
    let with = |label, tone, statuses: &'static [Status]| {
        line(scope, label, tone, |scan| {
            of_conclusive(scope, scan, |_| statuses.iter().map(|one| with_best(scan, *one)).sum())
        })
    };
    let lines = vec![
        all_publishers(scope),
        with("v0.2.0", "valid", &[Status::Valid, Status::Unverified]),
        with("Broken", "broken", &[Status::Broken]).opening(scope.domains(best, Status::Broken)),
        with("Legacy", "legacy", &[Status::Legacy]).opening(scope.domains(best, Status::Legacy)),
    ];
    let about = if scope.was_ever_curated() {
        "The domains of this curated list that publish an index."
    } else {
        "The share of the domains that we could check that publish an index, with its 95% interval shaded."
    };
    chart(scope, "Adoption over time", about, lines)
}

pub(super) fn with_and_without_platforms(scope: &Scope) -> FigureDraft {
    let own = |totals: &Totals| totals.funnel.publishing - totals.generated;
    let lines = vec![
        all_publishers(scope),
        line(scope, "At the root", "legacy", |scan| of_conclusive(scope, scan, |totals| totals.publishing_at_root))
            .opening(scope.publishers_at_root()),
        line(scope, "Without platforms", "valid", |scan| of_conclusive(scope, scan, own))
            .opening(publishers(scope).with("generated", false)),
    ];
    let about = if scope.was_ever_curated() {
        "The domains that publish, also without the indexes that a hosting platform generated for its customers."
    } else {
        "The share that publish, also without the indexes that a hosting platform generated for its customers."
    };
    chart(scope, "With and without platforms", about, lines)
}

pub(super) fn indexes(scope: &Scope) -> FigureDraft {
    let lines = vec![
        line(scope, "Domains", "accent", |scan| count_of_indexes(scan, |totals| totals.funnel.publishing))
            .opening(publishers(scope)),
        line(scope, "Distinct indexes", "valid", |scan| count_of_indexes(scan, |totals| totals.distinct_indexes)),
    ];
    let about = "Domains that lead to the same index count as one index.";
    chart(scope, "Domains and distinct indexes", about, lines)
}

pub(super) fn panel(scope: &Scope) -> Option<FigureDraft> {
    scope.panel()?;
    let rows = scope.history.iter().rev().filter_map(|scan| {
        let panel = scan.totals.as_ref()?.panel.filter(|panel| panel.size > 0)?;
        let row = FigureRow::of_scan(scan.id, scan.started_at).linked(Link::to("/changes").with("scan", scan.id));
        let members = links::panel(panel.previous_scan, scan.id);
        let [before, after] = [panel.previous_scan, scan.id].map(|scan| links::publishers_in(&members, scan));
        let row = row.count("Panel", panel.size, members).count("Before", panel.publishing_before, before);
        let row = row.count("After", panel.publishing_now, after).change(panel.publishing_before, panel.publishing_now);
        Some(row.rate("Share after", panel.adoption_now).rate("Refused us", scan.totals.as_ref()?.refused))
    });
    let about = "Each row compares a scan with the one before it, among the domains that both could check.";
    Some(table("From one scan to the next", about, "Date", rows))
}

fn slice(name: &str, funnel: &Funnel, [adoption, refused]: [Option<Rate>; 2], domains: &Link) -> FigureRow {
    let at = |stage: Stage| domains.with("stage", stage);
    FigureRow::new(name)
        .count("Conclusive", funnel.conclusive, at(Stage::Conclusive))
        .count("Publishing", funnel.publishing, at(Stage::Publishing))
        .rate("Adoption", adoption)
        .whisker(adoption)
        .rate("Refused us", refused)
}

pub(super) fn bands(scope: &Scope) -> Option<FigureDraft> {
    let rows = scope.totals.bands.iter().map(|(band, part): (&Band, _)| {
        let name = band.as_str().replace("over-", "Over ").replace('-', " to ").replace('m', "M");
        slice(&name, &part.funnel, [part.adoption, part.refused], &scope.domains(Facet::Band, band))
    });
    let about = if scope.has_rates() { "The share that publish, with its 95% interval." } else { "Counts only." };
    (!scope.totals.bands.is_empty()).then(|| table("By rank", about, "Rank", rows))
}

pub(super) fn tlds(scope: &Scope, tlds: &[TldRow]) -> FigureDraft {
    let rows = tlds.iter().filter(|row| !row.tld.is_empty()).map(|row| {
        let domains = links::domains_of(scope.scan.id).with("tld", &row.tld);
        slice(&format!(".{}", row.tld), &row.funnel, [row.adoption, row.refused], &domains)
    });
    let about = if scope.has_rates() {
        "The share that publish under the commonest endings, with its 95% interval."
    } else {
        "The commonest endings on the list."
    };
    table("By top-level domain", about, "TLD", rows)
}

pub(super) fn strata(scope: &Scope) -> Option<FigureDraft> {
    let rows = scope.totals.strata.iter().map(|(stratum, funnel)| {
        let at = |stage| scope.domains(Facet::Stage, stage).with("stratum", stratum);
        let name = match stratum {
            Stratum::Link => "Linked to",
            Stratum::Path => "Guessed path",
            Stratum::Subdomain | Stratum::List => "Guessed subdomain",
        };
        FigureRow::new(name)
            .count("Examined", funnel.listed, at(Stage::Listed))
            .count("Publishing", funnel.publishing, at(Stage::Publishing))
            .count("Verified", funnel.verified, at(Stage::Verified))
    });
    let about = "The other hosts and paths that have, or once had, an index.";
    (!scope.totals.strata.is_empty()).then(|| table("The places themselves", about, "Found by", rows))
}

pub(super) fn platforms(scope: &Scope, counts: &[Count]) -> FigureDraft {
    let about = "The domains whose only index was written by a platform that we recognise.";
    table("Who generated the index", about, "Platform", shares(scope, Facet::Platform, counts))
}

pub(super) fn hosts(scope: &Scope, counts: &[Count]) -> Option<FigureDraft> {
    let about = "The documentation platforms that serve an index for their customers.";
    (!counts.is_empty())
        .then(|| table("Who hosts the index", about, "Platform", shares(scope, Facet::HostedOn, counts)))
}

pub(super) fn places(scope: &Scope, counts: &[Count]) -> Option<FigureDraft> {
    let about = "A domain may publish at its root, and at other hosts and paths too.";
    scope
        .scan
        .plan
        .looks_further()
        .then(|| table("Where domains publish", about, "Place", shares(scope, Facet::Place, counts)))
}

fn shares<'a>(scope: &'a Scope, facet: Facet, counts: &'a [Count]) -> impl Iterator<Item = FigureRow> {
    // With aliases, more roots may give an index than domains publish.
    let whole = counts.iter().map(|count| count.domains).fold(scope.totals.funnel.publishing, u32::max);
    counts.iter().map(move |Count { value, domains }| {
        let row = FigureRow::new(value).bar(*domains, whole, "unverified");
        let row = row.count("Domains", *domains, scope.domains(facet, value));
        if facet == Facet::Place { row } else { row.share("Of publishing", *domains, whole) }
    })
}
