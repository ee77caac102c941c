//! The progress bar. It reads the database, so it shows the work of every worker.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use skillcensus_crawler::net::NetOptions;
use skillcensus_crawler::store::Store;
use skillcensus_crawler::store::read::Scan;

const TEMPLATE: &str = "{spinner} {wide_bar} {human_pos}/{human_len} {prefix}\n  {wide_msg}";
/// Counting the targets that were set aside reads a row for each.
const BETWEEN_FORECASTS: Duration = Duration::from_secs(5);

/// Shows the scan's progress for as long as `work` takes. Off a terminal, that is a line now and then.
pub(super) async fn shown<T>(store: &Store, start: &Scan, net: &NetOptions, work: impl Future<Output = T>) -> T {
    let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
    let bar = ProgressBar::new(start.list_size.into()).with_style(style).with_finish(ProgressFinish::AndClear);
    let began = Instant::now();
    let show = async {
        let begun_before = start.checked + store.backlog(start.id).await.unwrap_or_default().set_aside;
        let (mut time_left, mut next_forecast) = (None, began);
        loop {
            tokio::time::sleep(Duration::from_millis(if bar.is_hidden() { 15_000 } else { 250 })).await;
            // The worker reports a database that does not answer.
            let Ok(scan) = store.scan(start.id).await else { continue };
            if (time_left.is_none() || Instant::now() >= next_forecast)
                && let Ok(backlog) = store.backlog(start.id).await
            {
                let turns = (scan.checked + backlog.set_aside).saturating_sub(begun_before).max(1);
                let turns_a_second = f64::from(turns) / began.elapsed().as_secs_f64();
                time_left = backlog.time_left(
                    scan.list_size,
                    scan.checked,
                    turns_a_second,
                    scan.traffic.unwrap_or_default(),
                    net,
                );
                next_forecast = Instant::now() + BETWEEN_FORECASTS;
            }
            let pace = pace(scan.checked.saturating_sub(start.checked), began.elapsed(), time_left);
            let counts = scan.counts.iter().map(|(status, count)| format!("{count} {status}"));
            let counts = Vec::from_iter(counts).join(", ");
            if bar.is_hidden() {
                eprintln!("{}/{} targets, {pace}. {counts}", scan.checked, scan.list_size);
            }
            bar.set_position(scan.checked.into());
            bar.set_prefix(pace);
            bar.set_message(counts);
        }
    };
    tokio::select! {
        outcome = work => outcome,
        never = show => never,
    }
}

fn pace(done: u32, elapsed: Duration, time_left: Option<Duration>) -> String {
    let rate = f64::from(done) / elapsed.as_secs_f64();
    match time_left {
        Some(time) if time < Duration::from_secs(1) => "finishing".to_owned(),
        Some(time) => format!("{rate:.*} a second, about {} left", usize::from(rate < 10.0), HumanDuration(time)),
        None => "starting".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pace_gives_the_rate_and_the_time_left() {
        let seconds = Duration::from_secs;
        assert_eq!(pace(1_000, seconds(10), Some(seconds(300))), "100 a second, about 5 minutes left");
        assert_eq!(pace(0, seconds(10), None), "starting");
        assert_eq!(pace(0, seconds(10), Some(Duration::ZERO)), "finishing");
    }
}
