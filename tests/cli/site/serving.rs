use testweb::Site;

use super::Served;
use crate::process::wait_for;
use crate::support::run;
use crate::survey::Survey;

fn small() -> Survey {
    Survey::of([Site::new("plain.test")])
}

#[test]
fn the_first_run_scans_the_bundled_seeds_and_sigterm_ends_it_cleanly() {
    let site = Served::start(small(), &["--schedule", "0 3 * * 1"]);
    wait_for("a first scan", || site.column("/scans", "list") == [skillcensus_crawler::lists::SEEDS]);
    assert_eq!(site.page("/healthz"), "ok\n");
    assert!(site.page("/metrics").contains(r#"skillcensus_http_requests_total{route="/api/v1/scans",status="200"}"#));
    site.process.signal("TERM");
    assert_eq!(site.process.exit_code(), Some(0));
}

#[test]
fn a_hasty_client_is_told_when_to_return_and_health_is_still_answered() {
    let site = Served::start(small(), &["--api-rate", "1"]);
    for (path, media_type) in [("/api/v1/rules", "application/problem+json"), ("/bot", "text/html; charset=utf-8")] {
        let refusal = (0..500).map(|_| site.get(path)).find(|answer| answer.status == 429).unwrap();
        assert_eq!(refusal.header("content-type"), media_type);
        assert!(refusal.header("retry-after").parse::<u32>().unwrap() > 0);
    }
    assert!((0..5).all(|_| site.get("/healthz").status == 200));
}

#[test]
fn a_wrong_call_names_its_cause() {
    let site = Served::start(small(), &[]);
    let serve = |flags: &[&str]| run(site.survey.command(&["serve"]).args(flags));
    assert!(serve(&["--listen", site.origin.trim_start_matches("http://")]).failed(1).contains("cannot listen"));
    assert!(serve(&["--schedule", "often"]).failed(2).contains("--schedule"));
    assert!(serve(&["--contact", "javascript:alert(1)"]).failed(2).contains("--contact"));
}
