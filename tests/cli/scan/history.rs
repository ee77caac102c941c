//! Changes and versions, week by week.

use testweb::build::{INDEX, Skill};
use testweb::{Network, Reply, Site, mcp};

use crate::support::{Survey, codes, publisher};

impl Survey {
    /// Serves `sites`, scans, and gives the changes as `target kind [skill]`.
    fn week(&self, sites: impl IntoIterator<Item = Site>, flags: &[&str]) -> Vec<String> {
        sites.into_iter().for_each(|site| self.web.put(site));
        let scan = &self.scan(flags)["id"];
        self.sql(&format!(
            "SELECT concat_ws(' ', name, kind, skill) FROM changes JOIN targets t ON t.id = target_id
             WHERE scan_id = {scan} ORDER BY 1"
        ))
    }
}

fn site(host: &str, skills: &[Skill]) -> Site {
    Site::new(host).publishing(skills)
}

fn edited() -> Skill {
    Skill::new("tides").body("Consult the almanac.")
}

fn drifted(host: &str) -> Site {
    publisher(host).route(&edited().path(), edited().artifact())
}

#[test]
fn each_kind_of_change_is_named() {
    let tides = || Skill::new("tides");
    let packed = |first, second| tides().file(first, first).file(second, second);
    let (before, after): (Vec<_>, Vec<_>) = [
        (Site::new("adopts.test"), publisher("adopts.test")),
        (publisher("withdraws.test"), Site::new("withdraws.test")),
        (Site::new("migrates.test").publishing_legacy(&[tides()]), publisher("migrates.test")),
        (publisher("drifts.test"), drifted("drifts.test")),
        (drifted("mends.test"), publisher("mends.test")),
        (publisher("edits.test"), site("edits.test", &[edited()])),
        (publisher("swaps.test"), site("swaps.test", &[Skill::new("winds")])),
        (publisher("scripts.test"), site("scripts.test", &[tides().file("scripts/run.sh", "#!/bin/sh\n")])),
        (site("repacks.test", &[packed("a.md", "b.md")]), site("repacks.test", &[packed("b.md", "a.md")])),
        (publisher("steady.test"), publisher("steady.test")),
    ]
    .into_iter()
    .unzip();
    let survey = Survey::of(before);
    assert!(survey.week([], &[]).is_empty(), "a first sight is no change");
    assert_eq!(
        survey.week(after, &[]),
        [
            "adopts.test adopted",
            "drifts.test broke",
            "drifts.test served-changed tides",
            "edits.test skill-changed tides",
            "mends.test fixed",
            "mends.test skill-changed tides",
            "migrates.test migrated",
            "scripts.test exposure-added tides",
            "scripts.test skill-changed tides",
            "swaps.test skill-added winds",
            "swaps.test skill-removed tides",
            "withdraws.test withdrawn",
        ]
    );
    let drift = &survey.reports()["drifts.test"];
    assert_eq!((codes(drift)[0], &drift["findings"][0]["cause"]), ("digest-mismatch", &"earlier-version".into()));

    let stored = || {
        ["reports", "evidence", "bodies", "snapshots", "skill_versions", "changes", "histories", "content_sources"]
            .map(|table| survey.count(table))
    };
    let before = stored();
    survey.week([], &[]);
    assert_eq!(stored(), before, "an unchanged week adds nothing but results");
}

#[test]
fn what_could_not_be_seen_is_no_change() {
    let unseen = |host| publisher(host).route(&edited().path(), Reply::status(403));
    let survey = Survey::of([publisher("outage.test"), publisher("garbled.test"), drifted("hidden.test")]);
    survey.week([], &[]);
    let second = [
        Site::new("outage.test").network(Network::NoSuchName),
        publisher("garbled.test").route(INDEX, Reply::ok("application/json", r#"{"skills": [{"name": "tides",}"#)),
        unseen("hidden.test"),
    ];
    assert_eq!(survey.week(second, &[]), ["garbled.test broke"]);
    let third = [Site::new("outage.test"), site("garbled.test", &[edited()]), drifted("hidden.test")];
    assert_eq!(
        survey.week(third, &[]),
        ["garbled.test fixed", "garbled.test skill-changed tides", "outage.test withdrawn"]
    );
    assert_eq!(survey.sql("SELECT previous_scan_id FROM changes WHERE kind = 'withdrawn'"), ["1"]);
}

#[test]
fn a_skill_keeps_every_version_and_is_found_by_its_words() {
    let survey = Survey::of([publisher("alpha.test")]);
    for skill in [Skill::new("tides"), Skill::new("tides"), edited(), Skill::new("tides"), edited()] {
        survey.week([site("alpha.test", &[skill])], &[]);
    }
    let versions = survey.sql(
        "SELECT concat_ws(' ', number, scan_id, convert_from(bytes, 'UTF8') LIKE '%almanac%')
         FROM skill_versions JOIN snapshot_files USING (snapshot) JOIN bodies USING (sha256) ORDER BY number",
    );
    assert_eq!(versions, ["1 1 f", "2 3 t", "3 4 f", "4 5 t"]);
    assert_eq!(
        survey.sql("SELECT name FROM skills WHERE search @@ websearch_to_tsquery('english', 'almanacs')"),
        ["tides"]
    );
}

#[test]
fn skills_over_mcp_have_the_same_history() {
    let both = ["--channels", "well-known,mcp"];
    let serving = |skill| Site::new("alpha.test").serving_mcp(mcp::Server::new(&[skill]));
    let survey = Survey::of([Site::new("alpha.test")]);
    survey.week([], &both);
    assert_eq!(survey.week([serving(Skill::new("tides"))], &both), ["alpha.test adopted"]);
    assert!(survey.week([], &[]).is_empty(), "a channel that is switched off withdraws nothing");
    assert_eq!(survey.week([serving(edited())], &both), ["alpha.test skill-changed tides"]);
    assert_eq!(survey.week([Site::new("alpha.test")], &both), ["alpha.test withdrawn"]);
    assert_eq!(survey.count("changes WHERE channel = 'mcp'"), 3);
}

#[test]
fn a_history_keeps_only_listed_skills_and_still_knows_one_that_returns() {
    let named = |name: &str| site("a.test", &[Skill::new(name)]);
    let survey = Survey::of([named("tides")]);
    survey.scan(&[]);
    for name in ["knots", "bends", "hitches"] {
        survey.week([named(name)], &[]);
    }
    assert_eq!(survey.count("histories WHERE json ~ 'tides|knots|bends'"), 0);
    let back = ["a.test skill-added tides", "a.test skill-changed tides", "a.test skill-removed hitches"];
    assert_eq!(survey.week([site("a.test", &[edited()])], &[]), back);
    // A replay must leave the same behind.
    survey.census.run(["retract", "3", "--reason", "a trial"]).ok();
    assert_eq!(survey.sql("SELECT name FROM retired_skills ORDER BY 1"), ["hitches", "knots"]);
    assert_eq!(survey.week([named("knots")], &[]), ["a.test skill-added knots", "a.test skill-removed tides"]);
    assert_eq!(survey.count("skill_versions"), 4);
}
