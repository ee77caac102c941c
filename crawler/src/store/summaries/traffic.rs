//! What scans cost the sites, and the forecasts that rest on it.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use sqlx::types::Json;
use utoipa::ToSchema;

use crate::net::NetUsage;
use crate::store::queue::ScanSpec;
use crate::store::{Result, Store, StoreError};

/// How many of a scan's busiest addresses, and hosts, are followed. One that matters to its duration is soon among them.
const BUSIEST_KEPT: usize = 32;

/// What a scan has cost the sites.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Traffic {
    /// Every request that was sent or tried, with redirects and second tries.
    pub requests: u64,
    /// Of the answers' heads and bodies, as they were sent. TLS and DNS are not counted.
    pub bytes: u64,
    /// The most requests that went to one address.
    pub busiest_address_requests: u64,
}

/// The members of a list that have had their turn, and still have no result.
#[derive(Clone, Copy, Debug, Default)]
pub struct Backlog {
    pub set_aside: u32,
    /// Those among them that wait for the most crowded address.
    pub at_busiest_address: u32,
}

/// The list's last complete scan that probed for the same things.
#[derive(Deserialize)]
pub(crate) struct PreviousScan {
    pub(crate) scan: i32,
    pub(crate) members: u32,
    pub(crate) traffic: Traffic,
    pub(crate) busiest_host_requests: u64,
}

/// The caller holds the scan's lock.
pub(crate) async fn add(db: &mut PgConnection, scan: i32, usage: &NetUsage) -> Result<()> {
    let query = "SELECT busiest_addresses, busiest_hosts FROM scans WHERE id = $1";
    let (addresses, hosts) = sqlx::query_as(query).bind(scan).fetch_one(&mut *db).await?;
    let (addresses, hosts) = (busiest(addresses, &usage.requests), busiest(hosts, &usage.at_hosts));
    let query = "
        UPDATE scans SET requests = requests + $2, bytes = bytes + $3, busiest_addresses = $4, busiest_hosts = $5,
                         busiest_address_requests = $6, busiest_host_requests = $7
        WHERE id = $1";
    let query = sqlx::query(query).bind(scan).bind(usage.requests.values().sum::<u64>() as i64);
    let [at_address, at_host] = [addresses.values().max(), hosts.values().max()].map(|most| *most.unwrap_or(&0) as i64);
    let query = query.bind(usage.bytes as i64).bind(Json(&addresses)).bind(Json(&hosts));
    query.bind(at_address).bind(at_host).execute(db).await?;
    Ok(())
}

fn busiest<Key: Copy + Eq + Hash>(
    stored: Option<Json<HashMap<Key, u64>>>,
    more: &HashMap<Key, u64>,
) -> HashMap<Key, u64> {
    let mut all = stored.map(|Json(stored)| stored).unwrap_or_default();
    more.iter().for_each(|(key, requests)| *all.entry(*key).or_default() += requests);
    let mut all = Vec::from_iter(all);
    all.sort_unstable_by_key(|(_, requests)| Reverse(*requests));
    all.into_iter().take(BUSIEST_KEPT).collect()
}

impl Store {
    /// The members of an unfinished scan's list that have been set aside.
    pub async fn backlog(&self, scan: i32) -> Result<Backlog> {
        let query = "
            SELECT coalesce(sum(count), 0)::int, coalesce(max(count) FILTER (WHERE address IS NOT NULL), 0)::int
            FROM (SELECT address, count(*) FROM waiting
                  WHERE scan_id = $1 AND stratum = 'list' AND (address IS NOT NULL OR tried) GROUP BY address) lines";
        let (set_aside, at_busiest_address): (i32, i32) =
            sqlx::query_as(query).bind(scan).persistent(false).fetch_one(&self.pool).await?;
        Ok(Backlog { set_aside: set_aside as u32, at_busiest_address: at_busiest_address as u32 })
    }

    pub(crate) async fn size_and_previous_scan(
        &self,
        list: &str,
        spec: &ScanSpec,
    ) -> Result<(u32, Option<PreviousScan>)> {
        let query = "SELECT lists.id, size FROM lists JOIN editions ON editions.id = lists.edition_id WHERE name = $1";
        let found: Option<(i32, i32)> = sqlx::query_as(query).bind(list).fetch_optional(&self.pool).await?;
        let (list_id, members) = found.ok_or_else(|| StoreError::NoSuchList(list.to_owned()))?;
        let query = "
            SELECT json_build_object('scan', scans.id, 'members', size, 'busiest_host_requests', busiest_host_requests,
                'traffic', json_build_object('requests', requests, 'bytes', bytes, 'busiest_address_requests', busiest_address_requests))
            FROM scans JOIN editions ON editions.id = scans.edition_id
            WHERE scans.list_id = $1 AND state = 'complete' AND requests > 0 AND subdomains = $3
              AND (plan -> 'channels', coalesce(plan -> 'paths', '[]')) = ($2, to_jsonb($4::text[]))
            ORDER BY scans.id DESC LIMIT 1";
        let query = sqlx::query_scalar(query)
            .bind(list_id)
            .bind(Json(&spec.plan.channels))
            .bind(&spec.plan.subdomains)
            .bind(&spec.plan.paths);
        let previous: Option<Json<PreviousScan>> = query.fetch_optional(&self.pool).await?;
        Ok((members as u32, previous.map(|Json(previous)| previous)))
    }
}
