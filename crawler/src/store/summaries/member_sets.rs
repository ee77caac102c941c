//! Which members each complete scan judged and saw to publish, as bitmaps.

use chrono::{DateTime, Utc};
use futures_util::TryStreamExt;
use skillcensus_verify::model::Channel;
use sqlx::PgConnection;

use crate::statistics::{IdSet, MemberSets, ScanInfo, ScanTally, Symptoms};
use crate::store::Result;
use crate::store::write::reports::read_report;

pub(crate) async fn write(db: &mut PgConnection, tally: &ScanTally) -> Result<()> {
    for &channel in Channel::ALL {
        let (conclusive, publishing) = tally.cohorts_seen_on(channel);
        let mut sets = MemberSets::default();
        let query = "SELECT target_id, cohort_id FROM results WHERE scan_id = $1 AND cohort_id = ANY ($2)";
        let mut rows = sqlx::query_as(query).bind(tally.scan).bind(&conclusive).persistent(false).fetch(&mut *db);
        while let Some((target, cohort)) = rows.try_next().await? {
            sets.conclusive.insert(target);
            if publishing.binary_search(&cohort).is_ok() {
                sets.publishing.insert(target);
            }
        }
        drop(rows);
        let query = "
            SELECT target_id, (SELECT name FROM targets WHERE id = target_id), (SELECT body FROM reports WHERE id = report_id)
            FROM results WHERE cohort_id = ANY ($1) AND scan_id = $2";
        let mut rows = sqlx::query_as::<_, (i32, String, String)>(query)
            .bind(&publishing)
            .bind(tally.scan)
            .persistent(false)
            .fetch(&mut *db);
        while let Some((target, name, body)) = rows.try_next().await? {
            sets.symptoms.extend(Symptoms::of(&read_report(&name, &body)?, channel).map(|symptoms| (target, symptoms)));
        }
        drop(rows);
        let query = "
            INSERT INTO member_sets (scan_id, channel, conclusive, publishing, symptoms) VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT DO NOTHING";
        let query = sqlx::query(query).bind(tally.scan).bind(channel.as_str());
        let query = query.bind(sets.conclusive.0).bind(sets.publishing.0).bind(serde_json::to_string(&sets.symptoms)?);
        query.execute(&mut *db).await?;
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
        SELECT scans.id, started_at, ruleset, curated, conclusive, publishing
        FROM scans JOIN lists ON lists.id = scans.list_id JOIN editions ON editions.id = scans.edition_id
        JOIN member_sets ON scan_id = scans.id AND channel = 'well-known'
        WHERE name = $1 AND scans.id BETWEEN $2 AND $3 AND state = 'complete' AND plan -> 'channels' ? 'well-known'
        ORDER BY scans.id";
    type Row = (i32, DateTime<Utc>, i32, bool, Vec<u8>, Vec<u8>);
    let with_scan = |(id, started_at, ruleset, curated, conclusive, publishing): Row| {
        let sets = MemberSets { conclusive: IdSet(conclusive), publishing: IdSet(publishing), ..MemberSets::default() };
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
