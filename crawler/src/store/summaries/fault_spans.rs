//! Keeping which faults a scan's lifetimes counted, so that each count of faults can be opened as a list.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use skillcensus_verify::model::Channel;
use sqlx::PgConnection;

use crate::statistics::{FaultOutcome, FaultSpan, ScanInfo};
use crate::store::Result;

/// A target, its fault's first and last scans, the outcome, and whether we saw the start. Every scan repeats the faults
/// of those before it, so this is kept short.
#[derive(Serialize, Deserialize)]
struct StoredSpan(i32, i32, i32, FaultOutcome, bool);

pub(crate) async fn record<'a>(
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
pub(crate) async fn load(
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
