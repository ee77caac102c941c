//! Each complete scan's rolls, and the lifetimes of faults that follow from them.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use futures_util::TryStreamExt;
use skillcensus_verify::model::Channel;
use sqlx::{Connection, PgConnection};

use super::{fault_spans, figures};
use crate::statistics::{FaultSpan, FaultTracker, IdSet, MemberSets, ScanInfo, ScanTally, Symptoms, lifetimes};
use crate::store::write::reports::read_report;
use crate::store::{Lock, Result};

/// For a scan that has just become complete. Take `Lock::History` first.
pub(crate) async fn record(db: &mut PgConnection, tally: &ScanTally) -> Result<()> {
    save_sets(db, tally).await?;
    renew_lifetimes(db, tally.scan).await
}

/// Makes the rolls and lifetimes of the scans that an earlier release completed.
pub(crate) async fn catch_up(db: &mut PgConnection) -> Result<()> {
    let query = "
        SELECT min(id) FROM scans WHERE state = 'complete'
        AND NOT (id IN (SELECT scan_id FROM rolls) AND id IN (SELECT scan_id FROM fault_lifetimes))";
    while let Some(scan) = sqlx::query_scalar(query).fetch_one(&mut *db).await? {
        let mut tx = db.begin().await?;
        Lock::History.take(&mut tx).await?;
        let tally = figures::tally(&mut tx, scan).await?;
        save_sets(&mut tx, &tally).await?;
        save_lifetimes(&mut tx, scan, scan).await?;
        tx.commit().await?;
    }
    Ok(())
}

async fn save_sets(db: &mut PgConnection, tally: &ScanTally) -> Result<()> {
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
            INSERT INTO rolls (scan_id, channel, conclusive, publishing, symptoms) VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT DO NOTHING";
        let query = sqlx::query(query).bind(tally.scan).bind(channel.as_str());
        let query = query.bind(sets.conclusive.0).bind(sets.publishing.0).bind(serde_json::to_string(&sets.symptoms)?);
        query.execute(&mut *db).await?;
    }
    Ok(())
}

/// Computes the lifetimes anew for `scan` and its list's later scans, after it has begun or ceased to count.
pub(crate) async fn renew_lifetimes(db: &mut PgConnection, scan: i32) -> Result<()> {
    save_lifetimes(db, scan, i32::MAX).await
}

async fn save_lifetimes(db: &mut PgConnection, from: i32, to: i32) -> Result<()> {
    let mut faults = ListFaults::default();
    for scan in scans_of_the_list(db, from).await?.into_iter().take_while(|scan| scan.id <= to) {
        faults.observe(db, scan).await?;
        if scan.id >= from {
            let query = "
                INSERT INTO fault_lifetimes (scan_id, json) VALUES ($1, $2) ON CONFLICT (scan_id) DO UPDATE SET json = $2";
            let json = serde_json::to_string(&lifetimes(faults.spans(), faults.was_ever_curated))?;
            sqlx::query(query).bind(scan.id).bind(json).execute(&mut *db).await?;
            fault_spans::record(db, scan.id, faults.spans()).await?;
        }
    }
    Ok(())
}

/// The faults of one list, as far as its scans have been read.
#[derive(Default)]
pub(crate) struct ListFaults {
    channels: BTreeMap<Channel, FaultTracker>,
    was_ever_curated: bool,
}

impl ListFaults {
    pub(crate) async fn observe(&mut self, db: &mut PgConnection, scan: ScanInfo) -> Result<()> {
        self.was_ever_curated |= scan.curated;
        for &channel in Channel::ALL {
            let query = "SELECT conclusive, publishing, symptoms FROM rolls WHERE scan_id = $1 AND channel = $2";
            let query = sqlx::query_as::<_, (_, _, String)>(query).bind(scan.id).bind(channel.as_str());
            if let Some((conclusive, publishing, symptoms)) = query.fetch_optional(&mut *db).await? {
                let (conclusive, publishing) = (IdSet(conclusive), IdSet(publishing));
                let sets = MemberSets { conclusive, publishing, symptoms: serde_json::from_str(&symptoms)? };
                self.channels.entry(channel).or_default().observe(scan, sets);
            }
        }
        Ok(())
    }

    pub(crate) fn spans(&self) -> impl Iterator<Item = (Channel, &FaultSpan)> {
        self.channels.iter().flat_map(|(channel, follower)| follower.spans().map(|span| (*channel, span)))
    }
}

/// The complete scans of the list that `scan` belongs to, oldest first.
pub(crate) async fn scans_of_the_list(db: &mut PgConnection, scan: i32) -> Result<Vec<ScanInfo>> {
    let query = "
        SELECT scans.id, started_at, ruleset, curated FROM scans JOIN editions ON editions.id = edition_id
        WHERE scans.list_id = (SELECT list_id FROM scans WHERE id = $1) AND state = 'complete' ORDER BY scans.id";
    let rows = sqlx::query_as(query).bind(scan).fetch_all(db).await?;
    Ok(rows
        .into_iter()
        .map(|(id, started_at, ruleset, curated)| ScanInfo { id, started_at, ruleset, curated })
        .collect())
}

/// The rolls, without symptoms, of a list's complete scans from `first` to `last` that looked for indexes. Oldest first.
pub(crate) async fn well_known_sets(
    db: &mut PgConnection,
    list: &str,
    first: i32,
    last: i32,
) -> Result<Vec<(ScanInfo, MemberSets)>> {
    let query = "
        SELECT scans.id, started_at, ruleset, curated, conclusive, publishing
        FROM scans JOIN lists ON lists.id = scans.list_id JOIN editions ON editions.id = scans.edition_id
        JOIN rolls ON scan_id = scans.id AND channel = 'well-known'
        WHERE name = $1 AND scans.id BETWEEN $2 AND $3 AND state = 'complete' AND plan -> 'channels' ? 'well-known'
        ORDER BY scans.id";
    type Row = (i32, DateTime<Utc>, i32, bool, Vec<u8>, Vec<u8>);
    let rolled = |(id, started_at, ruleset, curated, conclusive, publishing): Row| {
        let sets = MemberSets { conclusive: IdSet(conclusive), publishing: IdSet(publishing), ..MemberSets::default() };
        (ScanInfo { id, started_at, ruleset, curated }, sets)
    };
    Ok(sqlx::query_as(query).bind(list).bind(first).bind(last).fetch_all(db).await?.into_iter().map(rolled).collect())
}
