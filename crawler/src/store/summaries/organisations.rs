//! Gathers each member's places when its scan ends, so that it is counted once, by all of them.

use std::collections::{BTreeMap, HashMap, HashSet};

use futures_util::TryStreamExt;
use skillcensus_verify::model::{FailureKind, LINKED, OtherPlace, Plan, ROOT, Status, Target};
use sqlx::PgConnection;
use sqlx::types::Json;

use super::counts::{Recounted, recount};
use crate::statistics::{Facet, MemberNote, Stratum, facets_of, is_another_members, roll_up};
use crate::store::queue::shard;
use crate::store::write::reports::{StorableReport, load_report, read_report, report_id};
use crate::store::{Result, column};

/// A result of the scan, without the bulk of its report.
struct Place {
    id: i32,
    target: Target,
    stratum: Stratum,
    rank: Option<i32>,
    report_id: i32,
    status: Status,
    facets: Vec<String>,
    /// Where its index lies.
    home: Option<Target>,
    links: Vec<Target>,
    /// It listed skills when we last saw it.
    had_skills: bool,
}

/// A row of `places`: a target's id, its member's id, its label, and whether it counts for that member.
type Attribution = (i32, i32, String, bool);

/// Call it once, when every target of the scan has its result.
pub(crate) async fn write(db: &mut PgConnection, scan: i32) -> Result<()> {
    let query = sqlx::query_scalar("SELECT plan FROM scans WHERE id = $1").bind(scan);
    let Json(plan): Json<Plan> = query.fetch_one(&mut *db).await?;
    let query = "
        SELECT target_id FROM cohorts, LATERAL (SELECT target_id FROM results WHERE scan_id = $1 AND cohort_id = cohorts.id OFFSET 0) result
        WHERE scan_id = $1 AND (stratum <> 'list' OR facets && ARRAY['stage:publishing', 'has:links'])";
    let ids = sqlx::query_scalar(query).bind(scan).persistent(false).fetch_all(&mut *db).await?;
    let mut places = load(db, scan, ids).await?;
    // Only these can be the members that a place or an index belongs to.
    let named = places.iter().flat_map(|place| place.home.iter().chain([&place.target]));
    let owners = named.flat_map(|at| at.organisation().into_iter().chain([at.clone(), at.without_path()]));
    let owners = Vec::from_iter(HashSet::<Target>::from_iter(owners.flat_map(|at| [at.www(), Some(at)]).flatten()));
    let query = "SELECT id FROM targets WHERE name = ANY ($1) EXCEPT SELECT unnest($2::int[])";
    let query = sqlx::query_scalar(query).bind(column(&owners, Target::as_str)).bind(column(&places, |place| place.id));
    let ids = query.persistent(false).fetch_all(&mut *db).await?;
    places.extend(load(db, scan, ids).await?);

    let members: HashMap<_, _> =
        places.iter().filter(|it| it.stratum == Stratum::List).map(|it| (&it.target, it)).collect();
    let others = group(&plan, &places, &members);
    let (mut recounted, mut attributions) = (Vec::new(), Vec::new());
    for &root in members.values() {
        let own = others.get(&root.id).map_or(&[][..], Vec::as_slice);
        let (facets, elsewhere) = consider(root, own, &members, &mut attributions);
        if !elsewhere.is_empty() {
            add_elsewhere(db, scan, root, elsewhere).await?;
        }
        if facets != root.facets {
            recounted.push(Recounted { target_id: root.id, stratum: Stratum::List, rank: root.rank, facets });
        }
    }
    recount(db, scan, &recounted).await?;
    // Pruning keeps the results of publishers, and a member that has places needs its own.
    let query = "
        WITH kept AS (
            INSERT INTO publishers (target_id, name, shard) SELECT * FROM unnest($6::int[], $7::text[], $8::int[])
            ON CONFLICT DO NOTHING)
        INSERT INTO places (scan_id, target_id, member_id, label, is_counted)
        SELECT $1, * FROM unnest($2::int[], $3::int[], $4::text[], $5::bool[])";
    let with_places = Vec::from_iter(members.values().filter(|root| others.contains_key(&root.id)));
    let query =
        sqlx::query(query).bind(scan).bind(column(&attributions, |it| it.0)).bind(column(&attributions, |it| it.1));
    let query = query.bind(column(&attributions, |it| &*it.2)).bind(column(&attributions, |it| it.3));
    let query = query.bind(column(&with_places, |it| it.id)).bind(column(&with_places, |it| it.target.as_str()));
    query.bind(column(&with_places, |it| shard(&it.target))).execute(db).await?;
    Ok(())
}

/// Those of these targets that have a result in the scan.
async fn load(db: &mut PgConnection, scan: i32, ids: Vec<i32>) -> Result<Vec<Place>> {
    let query = "
        SELECT wanted, (SELECT name FROM targets WHERE id = wanted), (SELECT stratum FROM cohorts WHERE id = cohort_id), rank,
               report_id, (SELECT body FROM reports WHERE id = report_id),
               EXISTS (SELECT FROM skills WHERE target_id = wanted AND channel = 'well-known' AND listed)
        FROM unnest($2::int[]) AS wanted, LATERAL (SELECT * FROM results WHERE scan_id = $1 AND target_id = wanted LIMIT 1) result";
    let mut rows = sqlx::query_as::<_, (_, String, String, _, _, String, _)>(query).bind(scan).bind(ids).fetch(db);
    let mut places = Vec::new();
    while let Some((id, name, stratum, rank, report_id, body, had_skills)) = rows.try_next().await? {
        let (report, stratum) = (read_report(&name, &body)?, stratum.parse()?);
        let (facets, home) =
            (facets_of(&report), report.deciding_index().and_then(|index| Target::of_index(&index.url)));
        let (target, status, links) = (report.target, report.status, report.links);
        places.push(Place { id, target, stratum, rank, report_id, status, facets, home, links, had_skills });
    }
    Ok(places)
}

/// Each organisation's other places with their labels, by the member's id.
fn group<'a>(
    plan: &Plan,
    places: &'a [Place],
    members: &HashMap<&Target, &Place>,
) -> BTreeMap<i32, Vec<(String, &'a Place)>> {
    let links = places
        .iter()
        .filter(|_| plan.looks_further())
        .flat_map(|from| from.links.iter().filter(|to| to.registrable_domain() == from.target.registrable_domain()));
    let linked = HashSet::<&Target>::from_iter(links);
    let mut grouped = BTreeMap::<_, Vec<_>>::new();
    for place in places.iter().filter(|place| !place.target.is_organisation() || place.stratum != Stratum::List) {
        let owner = |member: Target| {
            let guessed = plan.guesses(&member).into_iter().find(|guess| guess.target == place.target);
            let label =
                guessed.map(|guess| guess.label).or_else(|| linked.contains(&place.target).then(|| LINKED.to_owned()));
            Some((members.get(&member)?.id, label?))
        };
        if let Some((member, label)) = place.target.organisation().into_iter().find_map(owner) {
            grouped.entry(member).or_default().push((label, place));
        }
    }
    // Of places that lead to one index, the first stands for it. That should be the one at which it really lies.
    for own in grouped.values_mut() {
        own.sort_by_cached_key(|(_, it)| (it.home != Some(it.target.without_www()), it.stratum, it.target.clone()));
    }
    grouped
}

/// Gives one member's facets, and the other places at which it publishes.
fn consider(
    root: &Place,
    others: &[(String, &Place)],
    members: &HashMap<&Target, &Place>,
    attributions: &mut Vec<Attribution>,
) -> (Vec<String>, Vec<OtherPlace>) {
    let is_foreign = |home: &Target| is_another_members(&root.target, home, |target| members.contains_key(target));
    let bare_twin = members.get(&root.target.without_www()).filter(|twin| twin.id != root.id);
    let (mut notes, mut counted, mut elsewhere) = (Vec::new(), Vec::new(), Vec::new());
    if root.home.as_ref().is_some_and(|home| is_foreign(home) || bare_twin.is_some_and(|twin| twin.home == root.home)) {
        notes.push(MemberNote::Forwarded);
        attributions.push((root.id, root.id, ROOT.to_owned(), false));
    }
    let mut homes = HashSet::<_>::from_iter(&root.home);
    for (label, place) in others {
        let home = place.home.as_ref().filter(|home| homes.insert(*home));
        elsewhere.extend(home.map(|_| OtherPlace { target: place.target.clone(), status: place.status }));
        // A place that the list names is a member of its own.
        if place.stratum == Stratum::List {
            continue;
        }
        let is_counted = home.is_some_and(|home| !is_foreign(home));
        counted.extend(is_counted.then_some((label.as_str(), &place.facets[..])));
        attributions.push((place.id, root.id, label.clone(), is_counted));
        if !place.status.is_conclusive() && !place.facets.contains(&Facet::Code.of(FailureKind::OptedOut)) {
            notes.extend(root.status.is_conclusive().then_some(MemberNote::UnseenPlace));
            notes.extend(place.had_skills.then_some(MemberNote::OutOfSight));
        }
    }
    (roll_up(&root.facets, &counted, &notes), elsewhere)
}

async fn add_elsewhere(db: &mut PgConnection, scan: i32, root: &Place, elsewhere: Vec<OtherPlace>) -> Result<()> {
    let mut report = load_report(db, root.target.as_str(), root.report_id).await?;
    report.elsewhere = elsewhere;
    let report = report_id(db, &StorableReport::of(&report)?).await?;
    let query = sqlx::query("UPDATE results SET report_id = $3 WHERE scan_id = $1 AND target_id = $2");
    query.bind(scan).bind(root.id).bind(report).execute(db).await?;
    Ok(())
}
