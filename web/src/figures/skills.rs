//! The skills themselves: how many can be installed, what they expose, and those served over MCP.

use skillcensus_crawler::statistics::{Facet, Funnel, Stage};
use skillcensus_crawler::store::read::{Count, Scan};
use skillcensus_verify::model::{Channel, EndpointStatus, ExposureKind};

use super::draft::{FigureDraft, chart, chart_of, count_of, count_of_indexes, line, rate_or_count, table};
use super::scope::Scope;
use crate::view::table::FigureRow;
use crate::view::text::capitalised;
use crate::view::words;

pub(super) fn installable(scope: &Scope) -> FigureDraft {
    let stage = |label, tone, stage: Stage, count: fn(&Funnel) -> u32| {
        line(scope, label, tone, |scan: &Scan| count_of_indexes(scan, |totals| count(&totals.funnel)))
            .opening(scope.domains(Facet::Stage, stage))
    };
    let lines = vec![
        stage("Publishing", "accent", Stage::Publishing, |funnel| funnel.publishing),
        stage("Installable", "legacy", Stage::Installable, |funnel| funnel.installable),
        stage("Verified", "valid", Stage::Verified, |funnel| funnel.verified),
    ];
    let about = "More domains can be installable than verified, since npm skills also takes old indexes and parts of broken ones.";
    chart(scope, "Published, installable, verified", about, lines)
}

pub(super) fn digests(scope: &Scope) -> FigureDraft {
    let skills = &scope.totals.skills;
    let rows = skills.digests.iter().map(|(verdict, count)| {
        let row = FigureRow::new(capitalised(verdict)).shown_as(capitalised(words::digest(verdict))).bar(
            *count,
            skills.listed,
            verdict.as_str(),
        );
        let row = row.count("Skills", *count, scope.skills().with("digest", verdict));
        row.share("Of skills", *count, skills.listed)
    });
    let about = "A digest is the hash that an index gives for a skill's file.";
    table("Digests", about, "Verdict", rows)
}

pub(super) fn exposures(scope: &Scope, counts: &[Count]) -> FigureDraft {
    let skills = &scope.totals.skills;
    let rows = ExposureKind::ALL.iter().map(|kind| {
        let count = skills.exposures.get(kind).copied().unwrap_or(0);
        FigureRow::new(kind)
            .linked(scope.link.at(&format!("/failures/{kind}")))
            .meaning(words::meaning(kind))
            .bar(count, skills.listed, "accent")
            .count("Skills", count, scope.skills().with("exposure", kind))
            .share("Of skills", count, skills.listed)
            .count("Domains", count_of(counts, kind.as_str()), scope.domains(Facet::Exposure, kind))
    });
    let about = "One skill may expose you to several things.";
    table("What skills expose", about, "Exposure", rows)
}

pub(super) fn mcp(scope: &Scope) -> FigureDraft {
    let serving = line(scope, "Serving skills", "mcp", |scan| {
        let totals = scan.totals.as_ref()?.mcp?;
        rate_or_count(scope, totals.serving, totals.conclusive)
    });
    let about = "The domains that serve skills over MCP, among those that we could check.";
    chart_of(
        Channel::Mcp,
        scope,
        "Adoption over MCP",
        about,
        vec![serving.opening(scope.domains(Facet::Mcp, EndpointStatus::ServesSkills))],
    )
}

pub(super) fn endpoints(scope: &Scope, counts: &[Count]) -> FigureDraft {
    let count = |status: &EndpointStatus| count_of(counts, status.as_str());
    let most = EndpointStatus::ALL.iter().map(count).max().unwrap_or(0);
    let rows = EndpointStatus::ALL.iter().map(|status| {
        let row = FigureRow::new(capitalised(status).replace('-', " ")).bar(count(status), most, status.as_str());
        row.count("Domains", count(status), scope.domains(Facet::Mcp, status))
    });
    let about = "We cannot tell whether a server that wants a sign-in has skills.";
    table("Endpoints", about, "Status", rows)
}
