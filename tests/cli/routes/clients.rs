//! The counts of clients' verdicts, and their reasons.

use serde_json::json;
use testweb::Site;
use testweb::build::Skill;
use testweb::mcp::Server;

use crate::support::{Served, Survey, tides};

#[test]
fn a_skill_counts_once_and_a_site_is_rejected_only_if_nothing_installs() {
    let (sound, spoilt) = (|| tides("Read the table."), || Skill::new("winds"));
    let survey = Survey::of([
        Site::new("both.test").publishing(&[sound()]).publishing_legacy(&[sound()]),
        Site::new("partly.test").publishing(&[sound(), spoilt()]).route(&spoilt().path(), sound().artifact()),
        Site::new("spoilt.test").publishing(&[spoilt()]).route(&spoilt().path(), sound().artifact()),
        Site::new("server.test").serving_mcp(Server::new(&[Skill::new("berths")])),
    ]);
    let totals = &survey.scan(&["--channels", "well-known,mcp"])["totals"]["skills"]["clients"];
    assert_eq!(totals["skills-cli"], json!({"accepts": 2, "rejects": 2}));
    assert_eq!(totals["opencode"], json!({"accepts": 1, "rejects": 3}));

    let site = Served::start(survey, &["--no-worker"]);
    for (verdict, domains) in [
        ("skills-cli:accepts", &["both.test", "partly.test"][..]),
        ("skills-cli:rejects", &["spoilt.test"]),
        ("opencode:accepts", &["both.test"]),
        ("opencode:rejects", &["partly.test", "spoilt.test"]),
    ] {
        assert_eq!(site.column(&format!("/scans/1/results?client={verdict}"), "target"), domains, "{verdict}");
    }
    assert_eq!(site.column("/skills?scan=1&client=skills-cli:rejects", "name"), ["winds", "winds"]);
    let reasons = site.page("/figures/rejections.csv");
    let own = Vec::from_iter(reasons.lines().filter(|row| row.contains(",skills-cli,")));
    assert!(matches!(own[..], [row] if row.contains("digest") && row.ends_with(",2,2,all,false")), "{reasons}");
    assert!(!reasons.contains(".test") && !reasons.contains("MCP"), "{reasons}");
}

#[test]
fn a_fault_over_mcp_is_counted_apart_from_one_in_an_index() {
    let mut server = Server::new(&[Skill::new("berths")]);
    server.files.values_mut().for_each(|file| *file.last_mut().unwrap() ^= 1);
    let survey = Survey::of([
        Site::new("index.test").publishing(&[tides("One.")]).route(&tides("").path(), tides("Two.").artifact()),
        Site::new("server.test").publishing(&[tides("")]).serving_mcp(server),
    ]);
    survey.scan(&["--channels", "well-known,mcp"]);
    let site = Served::start(survey, &["--no-worker"]);
    assert!(site.page("/figures/failures.csv").contains("1,digest-mismatch,error,2,1,1,all,false"));
    assert_eq!(site.column("/scans/1/results?fault=mcp:digest-mismatch", "target"), ["server.test"]);
    assert_eq!(site.column("/scans/1/results?fault=well-known:digest-mismatch", "target"), ["index.test"]);
}
