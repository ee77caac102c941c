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
