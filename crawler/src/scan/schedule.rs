//! The schedule. A list is due when a tick has passed since its last scheduled scan, however many ticks that is.

use std::fmt;
use std::pin::pin;
use std::str::FromStr;
use std::time::Duration;

use chrono::{DateTime, Utc};
use croner::Cron;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::liveness::Liveness;
use crate::lists;
use crate::net::Net;
use crate::store::lists::ScheduledList;
use crate::store::queue::ScanSpec;
use crate::store::{Store, StoreError};

const WEEKLY: &str = "0 3 * * 1";
const POLL: Duration = Duration::from_secs(5);
const LONGEST_REFRESH: Duration = Duration::from_secs(3600);

/// When scheduled lists are scanned: five cron fields, in UTC. The default is Mondays at 03:00.
#[derive(Clone, Debug)]
pub struct Schedule(Box<Cron>);

#[derive(Debug, thiserror::Error)]
#[error("{0}; expected five cron fields (minute, hour, day, month, weekday), such as \"{WEEKLY}\"")]
pub struct ScheduleError(String);

impl Schedule {
    pub(crate) fn next_after(&self, time: DateTime<Utc>) -> Option<DateTime<Utc>> {
        self.0.find_next_occurrence(&time, false).ok()
    }

    fn is_due(&self, list: &ScheduledList) -> bool {
        !list.is_busy && self.next_after(list.settled_until).is_some_and(|tick| tick <= list.now)
    }
}

impl Default for Schedule {
    fn default() -> Self {
        WEEKLY.parse().expect("the default schedule is valid")
    }
}

impl FromStr for Schedule {
    type Err = ScheduleError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // The parser would take a sixth field for seconds, and so shift the meaning of the others.
        if text.split_whitespace().count() > 5 {
            return Err(ScheduleError("there are too many fields".to_owned()));
        }
        let cron =
            text.parse::<Cron>().map_err(|error| ScheduleError(error.to_string().trim_end_matches('.').into()))?;
        let schedule = Self(Box::new(cron));
        schedule.next_after(Utc::now()).ok_or_else(|| ScheduleError("that time never comes".to_owned()))?;
        Ok(schedule)
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.as_str())
    }
}

/// Queues each scheduled list's scans, exactly once however many processes do so.
pub struct Scheduler {
    store: Store,
    net: Net,
    schedule: Schedule,
    spec: ScanSpec,
    liveness: Liveness,
}

impl Scheduler {
    pub fn new(store: Store, net: Net, schedule: Schedule, spec: ScanSpec) -> Self {
        Self { store, net, schedule, spec, liveness: Liveness::new("scheduler") }
    }

    pub fn liveness(&self) -> Liveness {
        self.liveness.clone()
    }

    /// Works until `stop`. In a new database it first imports the bundled list, schedules it and queues a scan of it.
    pub async fn run(&self, stop: CancellationToken) {
        let keep = async {
            if let Err(error) = lists::update_seeds(&self.store).await {
                tracing::warn!(%error, "could not update the bundled list");
            }
            loop {
                match self.start_due_scans().await {
                    Ok(()) => self.liveness.beat(),
                    Err(error) => tracing::warn!(%error, "could not look at the schedule; trying again shortly"),
                }
                sleep(POLL).await;
            }
        };
        stop.run_until_cancelled(keep).await;
    }

    async fn start_due_scans(&self) -> Result<(), StoreError> {
        let Self { store, net, schedule, spec, .. } = self;
        let Some(_turn) = store.take_schedule_turn().await? else { return Ok(()) };
        seed(store, spec).await?;
        if store.rewind_future_ticks().await? {
            tracing::warn!("the database's clock has gone back; the schedule goes on from its present time");
        }
        for list in store.scheduled_lists().await?.iter().filter(|list| schedule.is_due(list)) {
            net.set_exclusions(store.exclusions().await?);
            if let Err(problem) = self.refresh(&list.name).await {
                tracing::warn!(
                    list = list.name,
                    problem,
                    "could not fetch a list again, so its old members are scanned"
                );
                metrics::counter!("skillcensus_list_refresh_failures_total").increment(1);
                store.note_refresh_failure(&list.name, &problem).await?;
            }
            if let Some(started) = store.start_scheduled_scan(list, &list.plan.applied_to(spec)).await? {
                tracing::info!(list = list.name, scan = started.id, "queued a scheduled scan");
            }
        }
        Ok(())
    }

    /// A long download is work too, so it counts as a sign of life.
    async fn refresh(&self, list: &str) -> Result<(), String> {
        let mut refreshing = pin!(lists::refresh(&self.store, &self.net, list));
        for _ in 0..LONGEST_REFRESH.as_secs() / POLL.as_secs() {
            match timeout(POLL, &mut refreshing).await {
                Ok(refreshed) => return refreshed.map(drop).map_err(|error| error.to_string()),
                Err(_) => self.liveness.beat(),
            }
        }
        Err("it took more than an hour".to_owned())
    }
}

async fn seed(store: &Store, spec: &ScanSpec) -> Result<(), StoreError> {
    let (is_seeded, is_imported) = store.seeding_state(lists::SEEDS).await?;
    if is_seeded {
        return Ok(());
    }
    if !is_imported && let Err(error) = lists::import_seeds(store).await {
        tracing::warn!(%error, "could not import the bundled list; trying again shortly");
    } else if let Some(started) = store.start_first_scan(lists::SEEDS, spec).await? {
        tracing::info!(list = lists::SEEDS, scan = started.id, "queued the first scan");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_is_monday_at_three_in_utc() {
        let next = |time: &str| Schedule::default().next_after(time.parse().unwrap()).unwrap().to_rfc3339();
        assert_eq!(next("2026-12-25T12:00:00Z"), "2026-12-28T03:00:00+00:00");
        assert_eq!(next("2026-12-28T03:00:00.5Z"), "2027-01-04T03:00:00+00:00");
        assert_eq!(next("2026-12-28T02:59:59.5Z"), "2026-12-28T03:00:00+00:00");
    }

    #[test]
    fn a_schedule_that_is_no_cron_or_never_comes_is_refused() {
        for text in ["", "weekly", "0 3 * *", "0 0 3 * * 1", "61 3 * * 1", "0 3 30 2 *"] {
            assert!(text.parse::<Schedule>().is_err(), "{text}");
        }
    }
}
