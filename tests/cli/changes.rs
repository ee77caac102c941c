//! `changes` as a source of alerts. routes/changes.rs tests which changes there are.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use serde_json::Value;
use testweb::build::{INDEX, Skill, index};
use testweb::{Network, Reply, Site};

use crate::support::{Survey, publisher, run};

#[test]
fn the_cursor_moves_only_past_what_the_chat_accepted() {
    let skills = Vec::from_iter((0..40).map(|n| Skill::new(&format!("skill-{n}"))));
    let survey = Survey::of([Site::new("a.test").publishing(&skills)]);
    survey.scan(&[]);
    let mut entries = Vec::from_iter(skills.iter().map(Skill::entry));
    entries.iter_mut().for_each(|entry| entry["description"] = "Tell <!channel> and @all.".into());
    survey.web.put(Site::new("a.test").publishing(&skills).route(INDEX, Reply::json(&index(entries))));
    survey.scan(&[]);
    let posts = AtomicUsize::new(0);
    let refuse_the_second = move |_: &_| Reply::status(if posts.fetch_add(1, SeqCst) == 1 { 500 } else { 204 });
    survey.web.put(Site::new("chat.test").handle("/hook", refuse_the_second));
    let alert =
        || run(&mut survey.command(&["changes", "--cursor-file=c", "--exit-code", "--webhook=https://chat.test/hook"]));
    assert!(alert().failed(1).contains("it answered 500"));
    alert().failed(4);
    assert_eq!(alert().ok(), "");

    let mut posts = survey.web.requests_to("chat.test");
    posts.remove(1);
    let text = |body: &[u8]| serde_json::from_slice::<Value>(body).unwrap()["text"].as_str().unwrap().to_owned();
    let delivered = String::from_iter(posts.iter().map(|post| text(&post.body)));
    let count = |text: &str| text.matches("a.test changed").count();
    assert!(count(&delivered) >= 40 && count(&delivered) == count(&survey.census.run(["changes"]).ok()), "{delivered}");
    assert!(delivered.contains("&lt;!channel&gt;") && !delivered.contains(['<', '@']), "{delivered}");
}

#[test]
fn a_watched_site_that_was_never_seen_gets_one_notice() {
    let closed = |host| publisher(host).route("/robots.txt", Reply::text("User-agent: *\nDisallow: /"));
    let unwatched = Site::new("unwatched.test").network(Network::NoSuchName);
    let survey = Survey::of([closed("closed.test"), publisher("open.test"), Site::new("plain.test"), unwatched]);
    survey.import("suppliers", "closed.test\nopen.test\nplain.test", &["--curated"]);
    let news = || {
        survey.scan(&[]);
        survey.census.run(["changes", "--list=suppliers", "--cursor-file=c"]).ok()
    };
    for _ in 0..2 {
        let notice = news();
        assert!(notice.lines().count() == 1 && notice.contains("closed.test could not be seen (blocked)"), "{notice}");
        assert_eq!(survey.census.run(["changes"]).ok(), notice);
        let scan = survey.sql("SELECT max(id)::text FROM scans").remove(0);
        survey.census.run(["retract", &scan, "--reason=A test."]).ok();
    }
    news();
    survey.web.put(closed("plain.test"));
    assert_eq!(news(), "");
    survey.web.put(publisher("closed.test"));
    assert!(news().contains("closed.test is in our sight for the first time (valid)"));
    assert_eq!(news(), "");
}
