//! The progress bar. It reads the database, so it shows the work of every worker.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use skillcensus_crawler::store::Store;
use skillcensus_crawler::survey::ScanProgress;

const TEMPLATE: &str = "{spinner} {wide_bar} {human_pos}/{human_len} {prefix}\n  {wide_msg}";

/// Shows the scan's progress for as long as `work` takes. Off a terminal, that is a line now and then.
pub(super) async fn shown<T>(store: &Store, start: &ScanProgress, work: impl Future<Output = T>) -> T {
    let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
    let bar = ProgressBar::new(start.size.into()).with_style(style).with_finish(ProgressFinish::AndClear);
    let began = Instant::now();
    let show = async {
        loop {
            tokio::time::sleep(Duration::from_millis(if bar.is_hidden() { 15_000 } else { 250 })).await;
            // The worker reports a database that does not answer.
            let Ok(scan) = store.scan_progress(start.id).await else { continue };
            let pace = pace(scan.done().saturating_sub(start.done()), scan.size - scan.done(), began.elapsed());
            let counts = scan.counts.iter().map(|(status, count)| format!("{count} {status}"));
            let counts = Vec::from_iter(counts).join(", ");
            if bar.is_hidden() {
                eprintln!("{}/{} targets, {pace}. {counts}", scan.done(), scan.size);
            }
            bar.set_position(scan.done().into());
            bar.set_prefix(pace);
            bar.set_message(counts);
        }
    };
    tokio::select! {
        outcome = work => outcome,
        never = show => never,
    }
}

fn pace(done: u32, left: u32, elapsed: Duration) -> String {
    let rate = f64::from(done) / elapsed.as_secs_f64();
    match Duration::try_from_secs_f64(f64::from(left) / rate) {
        _ if left == 0 => "finishing".to_owned(),
        Ok(time) => format!("{rate:.*} a second, about {} left", usize::from(rate < 10.0), HumanDuration(time)),
        Err(_) => "starting".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pace_gives_the_rate_and_the_time_left() {
        let ten_seconds = Duration::from_secs(10);
        assert_eq!(pace(1_000, 30_000, ten_seconds), "100 a second, about 5 minutes left");
        assert_eq!(pace(0, 30_000, ten_seconds), "starting");
        assert_eq!(pace(0, 0, ten_seconds), "finishing");
    }
}
