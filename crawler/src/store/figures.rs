//! Computing a scan's totals as it completes.

use std::collections::{BTreeMap, HashMap, HashSet};

use sqlx::PgConnection;
use sqlx::types::Json;

use super::changes::{publishes, skills_on};
use super::{Band, Facet, Funnel, McpTotals, Panel, Rate, Result, SkillTotals, Slice, Stage, Stratum, Totals};
use crate::model::{Channel, EndpointStatus, Plan, Report, Sha256};

/// What only the reports of the list's publishers can tell.
#[derive(Default)]
pub(super) struct Publishers {
    indexes: HashSet<String>,
    generated: u32,
    skills: SkillTotals,
    /// For each name, how many skills have each content.
    contents: HashMap<String, HashMap<Sha256, u32>>,
}

impl Publishers {
    pub(super) fn add(&mut self, report: &Report) {
        if report.status.is_publishing() {
            self.indexes.extend(report.deciding_index().map(|index| index.url.replacen("://www.", "://", 1)));
            self.generated += u32::from(report.platform.is_some());
        }
        let mut named = HashSet::new();
        for &channel in Channel::ALL.iter().filter(|&&channel| publishes(report, channel)) {
            for (name, skill) in skills_on(report, channel) {
                let totals = &mut self.skills;
                totals.listed += 1;
                totals.over_mcp += u32::from(channel == Channel::Mcp);
                *totals.digests.entry(skill.digest).or_default() += 1;
                for kind in skill.exposes.iter().map(|exposure| exposure.kind).collect::<HashSet<_>>() {
                    *totals.exposures.entry(kind).or_default() += 1;
                }
                for (client, verdict) in &skill.clients {
                    *totals.clients.entry(*client).or_default().entry(*verdict).or_default() += 1;
                }
                // One content for each name and target, so that a site's two channels are not "elsewhere" to each other.
                if let Some(content) = skill.content.filter(|_| named.insert(name)) {
                    *self.contents.entry(name.to_owned()).or_default().entry(content).or_default() += 1;
                }
            }
        }
    }

    fn shared_names(&self) -> impl Iterator<Item = &str> {
        self.contents.iter().filter(|(_, uses)| uses.len() > 1).map(|(name, _)| name.as_str())
    }

    fn skill_totals(&self) -> SkillTotals {
        let distinct: HashSet<_> = self.contents.values().flat_map(HashMap::keys).collect();
        let name_shared = self.shared_names().flat_map(|name| self.contents[name].values()).sum();
        SkillTotals { distinct_contents: distinct.len() as u32, name_shared, ..self.skills.clone() }
    }
}

#[derive(sqlx::FromRow)]
struct Cohort {
    id: i32,
    #[sqlx(try_from = "String")]
    stratum: Stratum,
    facets: Vec<String>,
    #[sqlx(try_from = "i32")]
    targets: u32,
}

impl Cohort {
    fn has(&self, facet: Facet, value: impl std::fmt::Display) -> bool {
        self.facets.contains(&facet.of(value))
    }

    /// Counts `targets` of this cohort into a funnel.
    fn pour(&self, targets: u32, funnel: &mut Funnel) {
        for (stage, count) in [
            (Stage::Listed, &mut funnel.listed),
            (Stage::Conclusive, &mut funnel.conclusive),
            (Stage::Publishing, &mut funnel.publishing),
            (Stage::WellFormed, &mut funnel.well_formed),
            (Stage::Verified, &mut funnel.verified),
            (Stage::Installable, &mut funnel.installable),
        ] {
            *count += if self.has(Facet::Stage, stage) { targets } else { 0 };
        }
    }
}

/// Gives rates for a list that is a sample, and none for a curated one.
#[derive(Clone, Copy)]
struct Rates {
    curated: bool,
}

impl Rates {
    fn of(self, count: u32, denominator: u32) -> Option<Rate> {
        Rate::new(count, denominator).filter(|_| !self.curated)
    }

    fn slice(self, funnel: Funnel) -> Slice {
        Slice { funnel, adoption: self.of(funnel.publishing, funnel.conclusive) }
    }
}

pub(super) async fn record(db: &mut PgConnection, scan: i32, publishers: Publishers) -> Result<()> {
    let query = "SELECT curated, plan FROM scans s JOIN editions e ON e.id = s.edition_id WHERE s.id = $1";
    let (curated, Json(plan)): (bool, Json<Plan>) = sqlx::query_as(query).bind(scan).fetch_one(&mut *db).await?;
    let rates = Rates { curated };
    let (members, others): (Vec<_>, Vec<_>) =
        cohorts(db, scan).await?.into_iter().partition(|it| it.stratum == Stratum::List);

    let mut funnel = Funnel::default();
    let mut bands: BTreeMap<Band, Funnel> = BTreeMap::new();
    let mut mcp = McpTotals::default();
    for cohort in &members {
        cohort.pour(cohort.targets, &mut funnel);
        if let Some(band) = Band::ALL.iter().find(|band| cohort.has(Facet::Band, band)) {
            cohort.pour(cohort.targets, bands.entry(*band).or_default());
        }
        if cohort.has(Facet::Mcp, "conclusive") {
            mcp.conclusive += cohort.targets;
            mcp.serving += if cohort.has(Facet::Mcp, EndpointStatus::ServesSkills) { cohort.targets } else { 0 };
        }
    }
    let mut strata: BTreeMap<Stratum, Funnel> = BTreeMap::new();
    for cohort in &others {
        cohort.pour(cohort.targets, strata.entry(cohort.stratum).or_default());
    }
    let members: HashMap<_, _> = members.into_iter().map(|cohort| (cohort.id, cohort)).collect();
    let totals = Totals {
        funnel,
        adoption: rates.slice(funnel).adoption,
        generated: publishers.generated,
        adoption_without_platforms: rates.of(funnel.publishing - publishers.generated, funnel.conclusive),
        distinct_indexes: publishers.indexes.len() as u32,
        bands: bands.into_iter().map(|(band, funnel)| (band, rates.slice(funnel))).collect(),
        strata,
        panel: panel(db, scan, &members, rates).await?,
        mcp: plan
            .channels
            .contains(&Channel::Mcp)
            .then(|| McpTotals { adoption: rates.of(mcp.serving, mcp.conclusive), ..mcp }),
        skills: publishers.skill_totals(),
    };
    record_tlds(db, scan, &members, rates).await?;
    record_shared_names(db, scan, &publishers).await?;
    sqlx::query("UPDATE scans SET totals = $2 WHERE id = $1").bind(scan).bind(Json(totals)).execute(db).await?;
    Ok(())
}

async fn cohorts(db: &mut PgConnection, scan: i32) -> Result<Vec<Cohort>> {
    let query = "SELECT id, stratum, facets, targets FROM cohorts WHERE scan_id = $1";
    Ok(sqlx::query_as(query).bind(scan).fetch_all(db).await?)
}

async fn record_tlds(db: &mut PgConnection, scan: i32, members: &HashMap<i32, Cohort>, rates: Rates) -> Result<()> {
    let query = "SELECT (SELECT tld FROM targets WHERE id = target_id), cohort_id, count(*)::int FROM results
                 WHERE scan_id = $1 GROUP BY 1, 2";
    let rows: Vec<(String, i32, i32)> = sqlx::query_as(query).bind(scan).fetch_all(&mut *db).await?;
    let mut funnels: BTreeMap<String, Funnel> = BTreeMap::new();
    for (tld, cohort, targets) in rows {
        if let Some(cohort) = members.get(&cohort) {
            cohort.pour(targets as u32, funnels.entry(tld).or_default());
        }
    }
    let slices: BTreeMap<_, _> = funnels.into_iter().map(|(tld, funnel)| (tld, rates.slice(funnel))).collect();
    let query = "INSERT INTO tld_totals SELECT $1, key, (value #>> '{funnel,listed}')::int, value FROM jsonb_each($2)";
    sqlx::query(query).bind(scan).bind(Json(slices)).execute(db).await?;
    Ok(())
}

async fn record_shared_names(db: &mut PgConnection, scan: i32, publishers: &Publishers) -> Result<()> {
    // Among two or more targets and two or more contents, some two skills differ in both.
    let query = "
        WITH outdated AS (DELETE FROM shared_names WHERE scan_id IS NULL)
        INSERT INTO shared_names SELECT $1, unnest($2::text[]) UNION ALL
        SELECT NULL, name FROM skills WHERE listed AND content IS NOT NULL
        GROUP BY name HAVING min(target_id) < max(target_id) AND count(DISTINCT content) > 1";
    sqlx::query(query).bind(scan).bind(Vec::from_iter(publishers.shared_names())).execute(db).await?;
    Ok(())
}

async fn panel(
    db: &mut PgConnection,
    scan: i32,
    members: &HashMap<i32, Cohort>,
    rates: Rates,
) -> Result<Option<Panel>> {
    let query =
        "SELECT max(id) FROM scans WHERE state = 'complete' AND list_id = (SELECT list_id FROM scans WHERE id = $1)";
    let Some(previous_scan) = sqlx::query_scalar(query).bind(scan).fetch_one(&mut *db).await? else { return Ok(None) };
    let earlier = cohorts(db, previous_scan).await?.into_iter().filter(|cohort| cohort.stratum == Stratum::List);
    let earlier: HashMap<_, _> = earlier.map(|cohort| (cohort.id, cohort)).collect();
    let pairs: Vec<(Option<i32>, i32, i32)> = sqlx::query_as(
        "SELECT (SELECT cohort_id FROM results WHERE scan_id = $2 AND target_id = r.target_id), cohort_id, count(*)::int
         FROM results r WHERE scan_id = $1 GROUP BY 1, 2",
    )
    .bind(scan)
    .bind(previous_scan)
    .fetch_all(db)
    .await?;
    let (mut before, mut now) = (Funnel::default(), Funnel::default());
    for (old, new, targets) in pairs {
        if let (Some(old), Some(new)) = (old.and_then(|old| earlier.get(&old)), members.get(&new))
            && [old, new].iter().all(|cohort| cohort.has(Facet::Stage, Stage::Conclusive))
        {
            old.pour(targets as u32, &mut before);
            new.pour(targets as u32, &mut now);
        }
    }
    Ok(Some(Panel {
        previous_scan,
        size: now.conclusive,
        publishing_before: before.publishing,
        publishing_now: now.publishing,
        adoption_before: rates.slice(before).adoption,
        adoption_now: rates.slice(now).adoption,
    }))
}
