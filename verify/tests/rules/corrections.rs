//! A corrected index is proved by serving it and checking again.

use serde_json::json;
use testsite::build::OLD_INDEX;

use super::*;

/// The gist after the correction is served, and what it left to a person.
fn corrected(site: Site) -> (String, String) {
    let correction = report_of(site.clone())["correction"].take();
    let path = correction["url"].as_str().unwrap().strip_prefix("https://alpha.test").unwrap();
    let again = report_of(site.route(path, Reply::ok("application/json", correction["index_json"].as_str().unwrap())));
    assert_eq!(again["correction"], Value::Null);
    (gist(&again), Vec::from_iter(items(&correction, "needs_a_person").map(|note| note.as_str().unwrap())).join("\n"))
}

#[test]
fn every_common_mistake_is_mended_at_once() {
    let archived = Skill::new("bends").file("notes.md", "Notes.");
    let mut mistyped = archived.entry();
    mistyped["type"] = "skill-md".into();
    let invented = json!({"name": "Knot Guide", "type": "docs", "url": knots().path(), "sha256": digest(knots().skill_md())[7..].to_uppercase()});
    let broken =
        json!({"$schema": "https://alpha.test/v0.2.0", "skills": [invented, null, mistyped, archived.entry()]});
    let site = Site::new("alpha.test").publishing(&[knots(), archived]).route(INDEX, Reply::json(&broken));
    assert_eq!(corrected(site), ("valid [verified] [verified]".into(), String::new()));
}

#[test]
fn a_recomputed_digest_comes_with_a_warning() {
    let (gist, notes) = corrected(with_entry("alpha.test", |entry| entry["digest"] = digest("old").into()));
    assert_eq!(gist, "valid [verified]");
    assert!(notes.contains("Confirm that it is the intended file"), "{notes}");
}

#[test]
fn a_legacy_index_is_converted_and_says_what_it_leaves_out() {
    let (gist, notes) =
        corrected(Site::new("alpha.test").publishing_legacy(&[knots(), Skill::new("bends").file("a.md", "A")]));
    assert_eq!(gist, "valid [verified] [verified] [none] [none]");
    assert!(
        notes.contains("\"bends\": The entry covers SKILL.md alone") && !notes.contains("\"knots\": The entry"),
        "{notes}"
    );
}

#[test]
fn a_moved_index_keeps_its_relative_urls_working() {
    let mut entry = knots().entry();
    entry["url"] = "knots/SKILL.md".into();
    let site = Site::new("alpha.test").publishing_legacy(&[knots()]).route(OLD_INDEX, Reply::json(&index([entry])));
    assert_eq!(corrected(site).0, "valid [verified] [verified]");
}

#[test]
fn the_digest_of_an_error_page_is_never_offered() {
    let site = with_entry("alpha.test", |entry| entry["name"] = "Knots".into())
        .route(&knots().path(), Reply::html("<html>App"));
    let (gist, notes) = corrected(site);
    assert_eq!(gist, "broken digest-mismatch:html-page [mismatch]");
    assert!(notes.contains("Deploy the file"), "{notes}");
}

#[test]
fn the_digest_of_what_is_plainly_no_skill_is_never_offered() {
    for (served, named) in [
        ("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "a Git LFS pointer"),
        ("../../skills/knots/SKILL.md", "a flattened symbolic link"),
        (r#"{"error": "no such route"}"#, "a JSON document"),
    ] {
        let site = with_entry("alpha.test", |entry| entry["name"] = "Knots".into());
        let (gist, notes) = corrected(site.route(&knots().path(), Reply::markdown(served)));
        assert_eq!(gist, "broken digest-mismatch:unknown [mismatch]");
        assert!(notes.contains(named) && !notes.contains("write \"digest\""), "{notes}");
    }
}

#[test]
fn an_entry_that_points_at_its_siblings_file_is_left_to_a_person() {
    let skills = [knots(), Skill::new("bends")];
    let (mut misled, mut copied) = (skills[1].entry(), knots().entry());
    (misled["url"], copied["name"]) = (knots().path().into(), "bends".into());
    for (entry, expected) in [
        (misled, "broken digest-mismatch:unknown [mismatch] [verified]"),
        (copied, "valid name-differs [verified] [verified]"),
    ] {
        let listed = Reply::json(&json!({"skills": [entry, knots().entry()]}));
        let (gist, notes) = corrected(Site::new("alpha.test").publishing(&skills).route(INDEX, listed));
        assert_eq!(gist, expected);
        assert!(notes.contains("leads to the skill \"knots\""), "{notes}");
    }
}

#[test]
fn current_entries_at_the_old_path_without_a_schema_are_verified_first() {
    let mut entry = knots().entry();
    entry["digest"] = digest("old").into();
    let listed = Reply::json(&json!({"skills": [entry]}));
    let (gist, notes) = corrected(publisher("alpha.test").route(INDEX, Reply::not_found()).route(OLD_INDEX, listed));
    assert!(gist.starts_with("valid") && gist.contains("[verified]"), "{gist}");
    assert!(notes.contains("Confirm that it is the intended file"), "{notes}");
}

#[test]
fn the_publishers_own_values_stay_as_written() {
    let own = format!("{}1e999{}", "[".repeat(100), "]".repeat(100));
    let listed = format!(r#"{{"version": "7", "own": {own}, "skills": [{}, "bends"]}}"#, knots().entry());
    let mut web = Web::with([publisher("alpha.test").route(INDEX, Reply::ok("application/json", listed))]);
    let correction = web.report("alpha.test")["correction"].take();
    let index = correction["index_json"].as_str().unwrap();
    assert!(index.contains(&own) && index.contains(r#""version": "7""#), "{index}");
    assert_eq!(correction["needs_a_person"], json!(["\"bends\": write an entry for it, with all five fields."]));
}

#[test]
fn a_hash_that_contradicts_the_digest_is_not_kept() {
    let site = with_entry("alpha.test", |entry| {
        (entry["digest"], entry["sha256"], entry["hash"]) =
            (digest("old").into(), digest("old")[7..].into(), "ours".into())
    });
    let corrected = report_of(site)["correction"]["index_json"].to_string();
    assert!(!corrected.contains(&digest("old")[7..]) && corrected.contains("ours"), "{corrected}");
}

#[test]
fn two_skills_are_never_given_one_name() {
    let twin = knots().body("The other one.").skill_md();
    for names in [["Knots", "KNOTS"], ["knots-a", "knots-b"], ["knots", "knots"]] {
        let [mut first, mut second] = [knots().entry(), knots().entry()];
        (first["name"], second["name"]) = (names[0].into(), names[1].into());
        (second["url"], second["digest"]) = ("/twin.md".into(), digest(&twin).into());
        let listed = Reply::json(&json!({"skills": [first, second]}));
        let (gist, notes) =
            corrected(publisher("alpha.test").route("/twin.md", Reply::markdown(twin.clone())).route(INDEX, listed));
        assert!(
            gist == "valid name-differs [verified] [verified]" && notes.contains("gives the name as"),
            "{names:?}: {gist} {notes}"
        );
    }
}

#[test]
fn a_correction_is_valid_or_says_what_is_left() {
    let text = |text: &str| Reply::markdown(text.to_owned());
    let artifacts = [
        knots().artifact(),
        knots().body("See [a](references/a.md).").artifact(),
        knots().file("../a.md", "").artifact(),
        text("---\nname: knots\ndescription: a: b\n---\n"),
        text("# Stripped\n"),
        Reply::not_found(),
        Reply::status(503),
    ];
    let slips = [
        ("name", json!("A B")),
        ("type", json!("archive")),
        ("description", json!("")),
        ("url", Value::Null),
        ("digest", json!("1")),
    ];
    for artifact in artifacts {
        for chosen in 0..1 << slips.len() {
            let mut entry = knots().entry();
            let made = slips.iter().enumerate().filter(|(bit, _)| chosen >> bit & 1 == 1);
            made.for_each(|(_, (key, value))| entry[key] = value.clone());
            let site = Site::new("alpha.test")
                .route(&knots().path(), artifact.clone())
                .route(INDEX, Reply::json(&json!({"skills": [entry]})));
            let correction = report_of(site.clone())["correction"].take();
            let again =
                report_of(site.route(INDEX, Reply::ok("application/json", correction["index_json"].as_str().unwrap())));
            for left in items(&again, "findings").filter(|found| found["severity"] != "info") {
                let is_said = |note: &Value| note.as_str().unwrap().contains(left["message"].as_str().unwrap());
                assert!(items(&correction, "needs_a_person").any(is_said), "{entry}: {left}");
            }
        }
    }
}
