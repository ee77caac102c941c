//! Which skills and sites each client takes, and why it refuses the others.

use skillcensus_crawler::statistics::{Facet, SkillFacet};
use skillcensus_crawler::store::read::Count;
use skillcensus_verify::model::{Acceptance, Client};

use super::draft::{FigureDraft, count_of, counts, table};
use super::scope::Scope;
use crate::app::App;
use crate::problem::Result;
use crate::view::table::{FigureRow, RowGroup};

const VERDICTS: [(Acceptance, &str); 3] =
    [(Acceptance::Accepts, "Accepts"), (Acceptance::Rejects, "Rejects"), (Acceptance::Uncertain, "Uncertain")];

pub(super) fn verdicts_on_skills(scope: &Scope) -> FigureDraft {
    let rows = scope.totals.skills.clients.iter().map(|(client, verdicts)| {
        let count = |verdict| verdicts.get(&verdict).copied().unwrap_or(0);
        let row = FigureRow::new(client.title()).bar(count(Acceptance::Accepts), verdicts.values().sum(), "accepts");
        VERDICTS.into_iter().fold(row, |row, (verdict, heading)| {
            row.count(heading, count(verdict), scope.skills().with("client", format!("{client}:{verdict}")))
        })
    });
    let about = "A skill counts as accepted if the client installs any copy of it.";
    table("Skills, by client", about, "Client", rows)
}

pub(super) fn verdicts_on_domains(scope: &Scope, counts: &[Count]) -> FigureDraft {
    // A scan under earlier rules has no verdicts of a client that was modelled later.
    let rows = scope.totals.skills.clients.keys().map(|client| {
        VERDICTS.into_iter().fold(FigureRow::new(client.title()), |row, (verdict, heading)| {
            let value = format!("{client}:{verdict}");
            row.count(heading, count_of(counts, &value), scope.domains(Facet::Client, value))
        })
    });
    let about = "A client accepts a domain if it installs any of its skills.";
    table("Domains, by client", about, "Client", rows)
}

pub(super) async fn rejections(app: &App, scope: &Scope) -> Result<FigureDraft> {
    let skills = app.read.skill_counts(scope.scan.id, SkillFacet::Rejection).await?;
    let domains = counts(app, scope, Facet::Rejection).await?;
    let mut rows = Vec::new();
    for client in Client::ALL {
        let group = RowGroup { column: "client", value: client.as_str(), heading: client.name() };
        let own = skills.iter().filter_map(|(value, skills)| {
            Some((value, value.strip_prefix(client.as_str())?.strip_prefix(':')?, *skills, count_of(&domains, value)))
        });
        let mut own = Vec::from_iter(own);
        own.sort_by_key(|&(_, reason, skills, domains)| (std::cmp::Reverse((domains, skills)), reason));
        rows.extend(own.iter().map(|&(value, reason, skills, domains)| {
            let row = FigureRow::new(reason).within(group).bar(domains, own[0].3, "rejects");
            let row = row.count("Skills", skills, scope.skills().with("rejection", value));
            row.count("Domains", domains, scope.domains(Facet::Rejection, value))
        }));
    }
    let about = "The reasons that touch the most domains come first.";
    Ok(table("Why each client rejects skills", about, "Reason", rows.into_iter()))
}
