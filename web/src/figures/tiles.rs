//! The headline numbers at the top of a page.

use askama::Template;
use skillcensus_crawler::statistics::{Facet, Rate, Stage};
use skillcensus_verify::model::Channel;
use skillcensus_verify::model::EndpointStatus::ServesSkills;

use super::Scope;
use crate::view::links::Link;
use crate::view::text;
use crate::view::text::{Number, Time};

#[derive(Template)]
#[template(path = "parts/tile.html")]
pub(crate) struct Tile {
    label: &'static str,
    value: String,
    /// What it counts.
    note: String,
    /// The list of exactly what it counts, if there is one.
    href: Option<Link>,
}

impl askama::filters::HtmlSafe for Tile {}

impl Tile {
    pub(crate) fn count(
        label: &'static str,
        count: u32,
        note: impl Into<String>,
        href: impl Into<Option<Link>>,
    ) -> Self {
        Self { label, value: count.grouped(), note: note.into(), href: href.into() }
    }

    /// For a count that comes from indexes, which is unknown in a scan that saw none.
    fn if_indexes_seen(self, scope: &Scope) -> Self {
        if scope.totals.saw_indexes() {
            return self;
        }
        Self { value: "–".to_owned(), note: "not measured in this scan".to_owned(), href: None, ..self }
    }

    fn rate(scope: &Scope, label: &'static str, rate: Option<Rate>, refused: Option<Rate>, href: Link) -> Option<Self> {
        let note = |rate: &Rate| {
            let refusals = refused.map(|refused| format!("\n{}", text::refusals(&refused))).unwrap_or_default();
            let caveat =
                scope.caveat(rate.denominator).map(|caveat| format!("\nCaution: {caveat}")).unwrap_or_default();
            let (count, denominator) = (rate.count.grouped(), rate.denominator.grouped());
            format!("{count} of {denominator} checked\n95% interval {}{refusals}{caveat}", text::interval(rate))
        };
        rate.map(|rate| Self { label, value: text::percent(rate.share), note: note(&rate), href: Some(href) })
    }
}

fn stage(scope: &Scope, label: &'static str, stage: Stage, count: u32, note: &str) -> Tile {
    Tile::count(label, count, note, scope.domains(Facet::Stage, stage)).if_indexes_seen(scope)
}

/// Its change comes from the fixed panel, because the difference of two counts also holds list churn and outages.
fn publishing(scope: &Scope) -> Tile {
    let change = scope.panel().map(|(panel, before)| {
        let change = panel.publishing_now.wide() - panel.publishing_before.wide();
        format!("\n{} since {before}, among the same domains", change.signed())
    });
    let note = format!("serve an index{}", change.unwrap_or_default());
    stage(scope, "Domains publishing", Stage::Publishing, scope.totals.funnel.publishing, &note)
}

fn verified(scope: &Scope) -> Tile {
    let note = "domains whose index has no error, and whose every digest matches";
    stage(scope, "Fully verified", Stage::Verified, scope.totals.funnel.verified, note)
}

fn installable(scope: &Scope) -> Tile {
    let note = "domains from which npm skills installs at least one skill";
    stage(scope, "Installable", Stage::Installable, scope.totals.funnel.installable, note)
}

fn skills(scope: &Scope) -> Tile {
    let totals = &scope.totals;
    let in_indexes = format!("{} in indexes", (totals.skills.listed - totals.skills.over_mcp).grouped());
    let over_mcp = totals.mcp.map(|_| format!("{} over MCP", totals.skills.over_mcp.grouped()));
    let parts = Vec::from_iter(totals.saw_indexes().then_some(in_indexes).into_iter().chain(over_mcp));
    Tile::count("Skills listed", totals.skills.listed, parts.join(", and "), scope.skills())
}

fn serving_mcp(scope: &Scope) -> Option<Tile> {
    let scan = scope.history.iter().rfind(|scan| scan.plan.channels.contains(&Channel::Mcp))?;
    let when = if scan.id == scope.scan.id {
        String::new()
    } else {
        format!(",\nas last measured on {}", scan.started_at.as_day())
    };
    let (note, href) = (format!("domains, with or without an index{when}"), scope.domains(Facet::Mcp, ServesSkills));
    Some(Tile::count("Serving over MCP", scan.totals.as_ref()?.mcp?.serving, note, href.with("scan", scan.id)))
}

pub(crate) fn overview(scope: &Scope) -> Vec<Tile> {
    [publishing(scope), verified(scope), installable(scope), skills(scope)]
        .into_iter()
        .chain(serving_mcp(scope))
        .collect()
}

pub(crate) fn adoption(scope: &Scope) -> Vec<Tile> {
    let (totals, publishers) = (&scope.totals, scope.domains(Facet::Stage, Stage::Publishing));
    let generated = |is_generated: bool| publishers.with("generated", is_generated);
    let shared = "domains that share one count once";
    let tiles = [
        Tile::rate(scope, "Adoption", totals.adoption, totals.refused, publishers.clone()),
        Tile::rate(scope, "At the root", totals.adoption_at_root, totals.refused, scope.publishers_at_root()),
        Tile::rate(scope, "Without platforms", totals.adoption_without_platforms, totals.refused, generated(false)),
        Some(publishing(scope)),
        Some(Tile::count("Distinct indexes", totals.distinct_indexes, shared, None).if_indexes_seen(scope)),
        Some(
            Tile::count("Generated by a platform", totals.generated, "domains", generated(true)).if_indexes_seen(scope),
        ),
    ];
    tiles.into_iter().flatten().collect()
}

pub(crate) fn clients(scope: &Scope) -> Vec<Tile> {
    vec![publishing(scope), installable(scope), verified(scope)]
}

pub(crate) fn exposures(scope: &Scope) -> Vec<Tile> {
    let (totals, all) = (&scope.totals.skills, scope.skills());
    vec![
        skills(scope),
        Tile::count("Different skills", totals.distinct_contents, "copies count once", all.with("distinct", true)),
        Tile::count(
            "Shared names",
            totals.name_shared,
            "skills whose name another site uses for other files",
            all.with("name_shared", true),
        ),
    ]
}

pub(crate) fn mcp(scope: &Scope) -> Vec<Tile> {
    let Some(mcp) = scope.totals.mcp else { return Vec::new() };
    let over_mcp = scope.skills().with("channel", "mcp");
    let tiles = [
        Tile::rate(scope, "Adoption", mcp.adoption, mcp.refused, scope.domains(Facet::Mcp, ServesSkills)),
        serving_mcp(scope),
        Some(Tile::count(
            "Checked",
            mcp.conclusive,
            "domains of which we could tell",
            scope.domains(Facet::Mcp, "conclusive"),
        )),
        Some(Tile::count("Skills over MCP", scope.totals.skills.over_mcp, "listed by these endpoints", over_mcp)),
    ];
    tiles.into_iter().flatten().collect()
}
