//! Looking up a digest, in the API, the search box and `audit --census`.

use serde_json::{Value, json};
use testweb::build::{Skill, digest};
use testweb::{Reply, Site};

use crate::support::{Project, Served, run, skillcensus};

/// With a file whose bytes a snapshot does not keep.
fn tides(body: &str) -> Skill {
    Skill::new("tides").body(body).file("logo.png", b"\x89PNG\0\0\0\xff")
}

/// Its `computedHash` and its legacy `wellKnownDigest`.
fn lock_hashes(skill: &Skill) -> [String; 2] {
    let (text, logo) = (&skill.skill_md()[..], &skill.files[0].1[..]);
    let computed = digest([b"logo.png", logo, b"SKILL.md", text].concat()).split_off(7);
    [computed, digest([b"SKILL.md\0", text, b"\0logo.png\0", logo, b"\0"].concat())]
}

fn first_week() -> Served {
    let skills = [tides("Old.")];
    let [edits, down] = ["edits.test", "down.test"].map(|host| Site::new(host).publishing(&skills));
    Served::after_a_scan_of([edits, down, Site::new("legacy.test").publishing_legacy(&skills)])
}

fn sightings(site: &Served, digest: &str) -> Vec<String> {
    site.rows(&format!("/digests/{digest}"), &["target", "skill", "is_current"])
}

#[test]
fn every_digest_of_a_skill_leads_to_the_sites_that_served_it() {
    let site = first_week();
    let content = site.api("/domains/edits.test")["skills"][0]["content"].as_str().unwrap().to_owned();
    site.next_week([
        Site::new("edits.test").publishing(&[tides("New.")]),
        Site::new("down.test").otherwise(Reply::status(500)),
    ]);
    let [computed, legacy] = lock_hashes(&tides("Old."));
    let all = ["down.test tides true", "edits.test tides false", "legacy.test tides true"];
    for digest in [&content, &computed.to_uppercase(), &legacy] {
        assert_eq!(sightings(&site, digest), all, "{digest}");
    }
    assert_eq!(sightings(&site, &digest(tides("Old.").artifact().body)), all[..2]);
    for row in site.api(&format!("/digests/{content}"))["data"].as_array().unwrap() {
        assert_eq!(row["first_seen_at"] != row["last_seen_at"], row["target"] == "legacy.test", "{row}");
    }
    assert_eq!(site.column(&format!("/digests/{content}"), "target").len(), 3);
    assert!(site.page(&format!("/search?q=+{computed}")).contains("no longer served"));
    assert!(sightings(&site, &digest("nothing")).is_empty());
    assert_eq!(site.get("/api/v1/digests/abc").status, 400);

    let new = digest(tides("New.").artifact().body);
    assert_eq!(sightings(&site, &new), ["edits.test tides true"]);
    site.survey.census.run(["retract", "2", "--reason", "A test."]).ok();
    assert!(sightings(&site, &new).is_empty());
    site.survey.census.run(["exclude", "edits.test"]).ok();
    assert_eq!(sightings(&site, &computed), [all[0], all[2]]);
}

#[test]
fn what_was_stored_without_lock_hashes_gets_them() {
    let (site, [computed, _]) = (first_week(), lock_hashes(&tides("Old.")));
    site.survey.sql("DELETE FROM lock_hashes; INSERT INTO marks (key) VALUES ('unhashed')");
    site.survey.census.run(["scans"]).ok();
    assert_eq!(sightings(&site, &computed).len(), 3);
}

#[test]
fn audit_shows_a_copy_that_the_census_has_never_seen() {
    let (site, project) = (first_week(), Project::with(&[]));
    let census = |skill: &Skill, address: &str| {
        project.add(skill);
        let entry = json!({"sourceType": "well-known", "sourceUrl": "https://edits.test", "computedHash": lock_hashes(skill)[0]});
        project.write("skills-lock.json", json!({"skills": {"tides": entry}}).to_string());
        let mut audit = skillcensus();
        audit.arg("audit").arg(project.path("")).args(site.survey.web.unlimited_flags());
        let ran = run(audit.args(["--format=json", "--allow-net=127.0.0.1", "--census", address]));
        serde_json::from_str::<Value>(&ran.stdout).unwrap()["skills"][0]["census"].take()
    };
    let known = census(&tides("Old."), &site.origin);
    assert_eq!((&known["seen"], known["sightings"].as_array().unwrap().len()), (&json!(true), 3), "{known}");
    assert_eq!(census(&tides("For you alone."), &site.origin)["seen"], false);
    assert_eq!(census(&tides("Old."), "https://edits.test")["seen"], Value::Null);
}
