//! A worker's logs and metrics.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;
use testweb::Site;

use crate::support::{Running, Survey, http_get, publisher, wait_for};

#[test]
fn a_worker_logs_json_and_counts_its_work_and_its_fleet() {
    let survey = Survey::of([publisher("alpha.test"), Site::new("beta.test")]);
    let mut command = survey.command(&["worker", "--log-format", "json", "--metrics-listen", "127.0.0.1:0"]);
    let mut worker = Running(command.stderr(Stdio::piped()).spawn().unwrap());
    let mut log = BufReader::new(worker.0.stderr.take().unwrap()).lines();
    let mut logged = |message: &str| {
        let mut events = log.by_ref().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        events.find(|event| event["message"] == message).unwrap()
    };
    let address = logged("serving metrics")["address"].as_str().unwrap().to_owned();
    let shows = |metric: &str| http_get(&address, "/metrics").unwrap().lines().any(|line| line == metric);

    survey.try_scan(&["--detach"]).ok();
    assert_eq!(logged("scan complete")["scan"], 1);
    wait_for("the result to be counted", || shows("skillcensus_results_total{status=\"valid\"} 1"));

    let second = survey.spawn(&["worker", "--lease", "2"]);
    wait_for("the fleet to grow", || shows("skillcensus_workers 2"));
    drop(second);
    wait_for("the fleet to shrink", || shows("skillcensus_workers 1"));
}
