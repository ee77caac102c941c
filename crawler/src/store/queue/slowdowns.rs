//! Where workers tell each other which addresses they have slowed down.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use crate::net::Slowdown;
use crate::store::{Result, Store, column};

impl Store {
    /// Stores a worker's `new` slowdowns, and gives those of all workers. Times travel as seconds from now, so that the
    /// machines' clocks need not agree. Any rate has recovered within a quarter of an hour.
    pub(crate) async fn exchange_slowdowns(&self, new: &[Slowdown]) -> Result<Vec<Slowdown>> {
        let mut db = self.pool.acquire().await?;
        // A time that lies days ahead was noted under a wrong clock.
        if !new.is_empty() {
            let query = "
                DELETE FROM slowdowns WHERE address IN (
                    SELECT address FROM slowdowns
                    WHERE resumes_at NOT BETWEEN now() - interval '15 minutes' AND now() + interval '2 days' FOR UPDATE SKIP LOCKED)";
            sqlx::query(query).execute(&mut *db).await?;
            let query = "
                INSERT INTO slowdowns (address, rate, resumes_at)
                SELECT address, rate, now() + make_interval(secs => seconds)
                FROM unnest($1::inet[], $2::float8[], $3::float8[]) AS new (address, rate, seconds) ORDER BY address
                ON CONFLICT (address) DO UPDATE SET rate = excluded.rate, resumes_at = excluded.resumes_at
                WHERE excluded.resumes_at > slowdowns.resumes_at";
            let query = sqlx::query(query).bind(column(new, |it| it.address)).bind(column(new, |it| it.rate));
            query.bind(column(new, |it| seconds_until(it.resumes))).execute(&mut *db).await?;
        }
        let query = "
            SELECT address, rate, extract(epoch FROM resumes_at - clock_timestamp())::float8 FROM slowdowns
            WHERE resumes_at BETWEEN now() - interval '15 minutes' AND now() + interval '2 days'";
        let rows: Vec<(IpAddr, f64, f64)> = sqlx::query_as(query).fetch_all(&mut *db).await?;
        let slowdown = |(address, rate, seconds)| Some(Slowdown { address, rate, resumes: in_seconds(seconds)? });
        Ok(rows.into_iter().filter_map(slowdown).collect())
    }
}

/// Negative for a moment in the past.
fn seconds_until(moment: Instant) -> f64 {
    let now = Instant::now();
    moment.duration_since(now).as_secs_f64() - now.duration_since(moment).as_secs_f64()
}

fn in_seconds(seconds: f64) -> Option<Instant> {
    let distance = Duration::from_secs_f64(seconds.abs());
    if seconds < 0.0 { Instant::now().checked_sub(distance) } else { Instant::now().checked_add(distance) }
}
