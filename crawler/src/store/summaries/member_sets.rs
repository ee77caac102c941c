//! Which members each complete scan judged and saw to publish, as bitmaps.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use futures_util::TryStreamExt;
use skillcensus_verify::changes::publishes;
use skillcensus_verify::model::{Channel, ROOT};
use sqlx::PgConnection;
use sqlx::types::Json;

use crate::statistics::{Facet, IdSet, MemberNote, MemberPlaces, MemberSets, ScanInfo, ScanTally, Symptoms};
use crate::store::Result;
use crate::store::write::reports::read_report;

pub(crate) async fn write(db: &mut PgConnection, tally: &ScanTally) -> Result<()> {
    for &channel in Channel::ALL {
        let mut sets = gather(db, tally, channel).await?;
        add_symptoms(db, tally.scan, channel, &mut sets).await?;
        let query = "
            INSERT INTO member_sets (scan_id, channel, conclusive, publishing, symptoms, places) VALUES ($1, $2, $3, $4, $5, $6)
            ON CONFLICT DO NOTHING";
        let query =
            sqlx::query(query).bind(tally.scan).bind(channel.as_str()).bind(sets.conclusive.0).bind(sets.publishing.0);
        query.bind(serde_json::to_string(&sets.symptoms)?).bind(Json(sets.places)).execute(&mut *db).await?;
    }
    Ok(())
}

async fn gather(db: &mut PgConnection, tally: &ScanTally, channel: Channel) -> Result<MemberSets> {
    let (mut conclusive, publishing) = tally.cohorts_seen_on(channel);
    // Who is an alias depends on the rest of the list, and a place that is out of sight may publish still. Neither can
    // show growth or a fix, so such members are left out.
    let has_note = |cohort: &i32, note| tally.cohorts[cohort].has(Facet::Member, note);
    conclusive.retain(|cohort| {
        !has_note(cohort, MemberNote::Forwarded)
            && !has_note(cohort, MemberNote::UnjudgedRoot)
            && (publishing.contains(cohort) || !has_note(cohort, MemberNote::OutOfSight))
    });
    let mut sets = MemberSets::default();
    sets.places.looked_at = tally.plan.place_labels();
    let query = "SELECT target_id, cohort_id FROM results WHERE scan_id = $1 AND cohort_id = ANY ($2)";
    let mut rows = sqlx::query_as(query).bind(tally.scan).bind(&conclusive).persistent(false).fetch(db);
    while let Some((target, cohort)) = rows.try_next().await? {
        sets.conclusive.insert(target);
        if publishing.binary_search(&cohort).is_ok() {
            sets.publishing.insert(target);
            let labels = BTreeSet::from_iter(Facet::Place.values_in(&tally.cohorts[&cohort].facets).map(str::to_owned));
            sets.places.by_member.extend(labels.iter().any(|label| label != ROOT).then_some((target, labels)));
            sets.symptoms.extend(has_note(&cohort, MemberNote::OutOfSight).then(|| (target, Symptoms::out_of_sight())));
        }
    }
    Ok(sets)
}

async fn add_symptoms(db: &mut PgConnection, scan: i32, channel: Channel, sets: &mut MemberSets) -> Result<()> {
    let query = "
        SELECT member_id, (SELECT name FROM targets WHERE id = target_id), (SELECT body FROM reports WHERE id = report_id)
        FROM (SELECT id, id FROM unnest($2::int[]) AS id UNION ALL
              SELECT member_id, target_id FROM places WHERE scan_id = $1 AND is_counted AND member_id = ANY ($2)
        ) own (member_id, place_id), LATERAL (SELECT * FROM results WHERE scan_id = $1 AND target_id = place_id LIMIT 1) result";
    let query =
        sqlx::query_as::<_, (i32, String, String)>(query).bind(scan).bind(Vec::from_iter(sets.publishing.ids()));
    let mut rows = query.persistent(false).fetch(db);
    while let Some((member, name, body)) = rows.try_next().await? {
        let report = read_report(&name, &body)?;
        // A member that publishes at one place need not at another.
        if (publishes(&report, channel) || !sets.places.by_member.contains_key(&member))
            && let Some(symptoms) = Symptoms::of(&report, channel)
        {
            sets.symptoms.entry(member).or_default().merge(symptoms);
        }
    }
    Ok(())
}

/// The sets, without symptoms, of a list's complete scans from `first` to `last` that looked for indexes. Oldest first.
pub(crate) async fn well_known_sets(
    db: &mut PgConnection,
    list: &str,
    first: i32,
    last: i32,
) -> Result<Vec<(ScanInfo, MemberSets)>> {
    let query = "
        SELECT scans.id, started_at, ruleset, curated, conclusive, publishing, places
        FROM scans JOIN lists ON lists.id = scans.list_id JOIN editions ON editions.id = scans.edition_id
        JOIN member_sets ON scan_id = scans.id AND channel = 'well-known'
        WHERE name = $1 AND scans.id BETWEEN $2 AND $3 AND state = 'complete' AND plan -> 'channels' ? 'well-known'
        ORDER BY scans.id";
    type Row = (i32, DateTime<Utc>, i32, bool, Vec<u8>, Vec<u8>, Json<MemberPlaces>);
    let with_scan = |(id, started_at, ruleset, curated, conclusive, publishing, Json(places)): Row| {
        let sets = MemberSets {
            conclusive: IdSet(conclusive),
            publishing: IdSet(publishing),
            places,
            ..MemberSets::default()
        };
        (ScanInfo { id, started_at, ruleset, curated }, sets)
    };
    Ok(sqlx::query_as(query)
        .bind(list)
        .bind(first)
        .bind(last)
        .fetch_all(db)
        .await?
        .into_iter()
        .map(with_scan)
        .collect())
}

/// The members that a pruned scan saw not to publish on a channel. Only some still have a row. Empty for any other scan.
pub(crate) async fn absent_members(db: &mut PgConnection, scan: i32, channel: Channel) -> Result<IdSet> {
    let query = "
        SELECT conclusive, publishing FROM member_sets JOIN scans ON id = scan_id
        WHERE id = $1 AND channel = $2 AND pruned_at IS NOT NULL";
    let query = sqlx::query_as(query).bind(scan).bind(channel.as_str());
    let (conclusive, publishing) = query.fetch_optional(db).await?.unwrap_or_default();
    let mut absent = IdSet(conclusive);
    IdSet(publishing).ids().for_each(|id| absent.remove(id));
    Ok(absent)
}
