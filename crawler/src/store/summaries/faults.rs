//! How long a list's faults lasted up to each scan, and which faults those figures count.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use skillcensus_verify::model::Channel;
use sqlx::PgConnection;
use sqlx::types::Json;

use crate::statistics::{FaultOutcome, FaultSpan, FaultTracker, IdSet, MemberSets, ScanInfo, lifetimes};
use crate::store::Result;

/// A target, its fault's first and last scans, the outcome, and whether we saw the start. Every scan repeats the faults
/// of those before it, so this is kept short.
#[derive(Serialize, Deserialize)]
struct StoredSpan(i32, i32, i32, FaultOutcome, bool);

async fn write_spans<'a>(
    db: &mut PgConnection,
    scan: i32,
    spans: impl Iterator<Item = (Channel, &'a FaultSpan)>,
) -> Result<()> {
    let mut grouped = BTreeMap::<_, Vec<_>>::new();
    for (channel, FaultSpan { target, code, first, last, outcome, is_start_known }) in spans {
        let stored = StoredSpan(*target, first.id, last.id, *outcome, *is_start_known);
        grouped.entry((channel, code)).or_default().push(stored);
    }
    sqlx::query("DELETE FROM fault_spans WHERE scan_id = $1").bind(scan).execute(&mut *db).await?;
    for ((channel, code), spans) in grouped {
        let query = sqlx::query("INSERT INTO fault_spans (scan_id, channel, code, json) VALUES ($1, $2, $3, $4)");
        let query = query.bind(scan).bind(channel.as_str()).bind(code).bind(serde_json::to_string(&spans)?);
        query.execute(&mut *db).await?;
    }
    Ok(())
}

/// `complete` are the complete scans of the list.
pub(crate) async fn load_spans(
    db: &mut PgConnection,
    scan: i32,
    (channel, code): (Channel, &str),
    complete: &[ScanInfo],
) -> Result<Vec<FaultSpan>> {
    let query = sqlx::query_scalar("SELECT json FROM fault_spans WHERE scan_id = $1 AND channel = $2 AND code = $3");
    let json: Option<String> = query.bind(scan).bind(channel.as_str()).bind(code).fetch_optional(db).await?;
    let stored: Vec<StoredSpan> = serde_json::from_str(json.as_deref().unwrap_or("[]"))?;
    let scans: HashMap<_, _> = complete.iter().map(|scan| (scan.id, *scan)).collect();
    let span = |StoredSpan(target, first, last, outcome, is_start_known)| {
        let (first, last) = (*scans.get(&first)?, *scans.get(&last)?);
        Some(FaultSpan { target, code: code.to_owned(), first, last, outcome, is_start_known })
    };
    Ok(stored.into_iter().filter_map(span).collect())
}

/// Computes the lifetimes of the scans of one list whose ids run from `from` to `to`.
pub(crate) async fn write_lifetimes(db: &mut PgConnection, from: i32, to: i32) -> Result<()> {
    let mut faults = ListFaults::default();
    for scan in scans_of_the_list(db, from).await?.into_iter().take_while(|scan| scan.id <= to) {
        faults.observe(db, scan).await?;
        if scan.id >= from {
            let query = "
                INSERT INTO fault_lifetimes (scan_id, json) VALUES ($1, $2) ON CONFLICT (scan_id) DO UPDATE SET json = $2";
            let json = serde_json::to_string(&lifetimes(faults.spans(), faults.was_ever_curated))?;
            sqlx::query(query).bind(scan.id).bind(json).execute(&mut *db).await?;
            write_spans(db, scan.id, faults.spans()).await?;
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
            let query =
                "SELECT conclusive, publishing, symptoms, places FROM member_sets WHERE scan_id = $1 AND channel = $2";
            let query = sqlx::query_as::<_, (_, _, String, _)>(query).bind(scan.id).bind(channel.as_str());
            if let Some((conclusive, publishing, symptoms, Json(places))) = query.fetch_optional(&mut *db).await? {
                let (conclusive, publishing) = (IdSet(conclusive), IdSet(publishing));
                let sets = MemberSets { conclusive, publishing, symptoms: serde_json::from_str(&symptoms)?, places };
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
