//! The history as its readers see it: following it, its diffs, the latest report, and retracted scans.

use testweb::archive::{Member, tar_gz};
use testweb::build::Skill;
use testweb::mcp::Server;
use testweb::samples::with_artifact;
use testweb::{Reply, Site};

use crate::support::{Served, run, tides, words};

fn serving(host: &str, text: &str) -> Site {
    Site::new(host).publishing(&[tides(text)])
}

impl Served {
    /// What a cron job that keeps a cursor is told, as `target kind scan`.
    fn news(&self, list: &str) -> Vec<String> {
        let lines =
            self.survey.census.run(["changes", "--list", list, "--cursor-file", list, "--format", "jsonl"]).ok();
        lines.lines().map(|line| words(&serde_json::from_str(line).unwrap(), &["target", "kind", "scan"])).collect()
    }

    fn retract(&self, scan: &str) {
        self.survey.census.run(["retract", scan, "--reason", "a bad week"]).ok();
    }
}

#[test]
fn a_list_that_is_never_scanned_can_follow_its_members() {
    let site = Served::after_a_scan_of([serving("alpha.test", "One."), serving("beta.test", "One.")]);
    site.survey.import("mine", "alpha.test", &[]);
    site.next_week([serving("alpha.test", "Two."), serving("beta.test", "Two.")]);
    assert_eq!(site.news("mine"), ["alpha.test skill-changed 2"]);
    assert!(site.news("mine").is_empty());
    let cursor = site.column("/changes?list=mine", "cursor").remove(0);

    site.next_week([Site::new("alpha.test").otherwise(Reply::status(403))]);
    assert!(site.news("mine").is_empty());
    site.next_week([]);
    site.next_week([serving("alpha.test", "Three.")]);
    assert_eq!(
        site.news("mine"),
        ["alpha.test out-of-sight 4", "alpha.test back-in-sight 5", "alpha.test skill-changed 5"]
    );
    assert!(site.changes_of(4).is_empty());
    assert_eq!(site.column(&format!("/changes?list=mine&since={cursor}"), "scan"), ["4", "5", "5"]);
    assert_eq!(
        ["2000-01-01", "2999-01-01"].map(|day| site.column(&format!("/changes?since={day}"), "id").len()),
        [5, 0]
    );
    assert_eq!(site.page("/changes.atom?list=mine").matches("<entry>").count(), 4);
    assert!(site.survey.census.run(["changes"]).ok().contains("alpha.test has been out of our sight"));

    assert_eq!(site.get("/api/v1/changes?since=20260301").status, 400);
    assert!(site.survey.census.run(["changes", "--target", "alpah.test"]).failed(1).contains("no target"));
    assert!(site.survey.census.run(["changes", "--list", "mien"]).failed(1).contains("no list named"));
}

#[test]
fn a_retracted_scan_leaves_no_trace_and_its_real_changes_are_told_again() {
    let hosts = ["edits.test", "gone.test", "later.test", "lied.test"];
    let site = Served::after_a_scan_of(hosts.map(|host| serving(host, "One.")));
    let lie = Site::new("lied.test").publishing(&[tides("A lie."), Skill::new("phantom")]);
    site.next_week([serving("edits.test", "Two."), Site::new("gone.test"), lie]);
    site.next_week([serving("gone.test", "One."), serving("later.test", "Two."), serving("lied.test", "One.")]);
    assert_eq!(site.news("all").len(), 8);
    let kept = site.column("/changes?target=later.test", "id");

    site.retract("2");
    assert_eq!(site.news("all"), ["edits.test skill-changed 3"]);
    assert_eq!(
        site.rows("/changes", &["target", "kind", "scan", "previous_scan", "version"]),
        ["edits.test skill-changed 3 1 2", "later.test skill-changed 3 1 2"]
    );
    assert_eq!(site.column("/changes?target=later.test", "id"), kept);
    assert_eq!(
        site.rows("/skills", &["target", "name", "versions"]),
        ["edits.test tides 2", "gone.test tides 1", "later.test tides 2", "lied.test tides 1"]
    );
    assert!(site.column("/skills?text=A lie", "id").is_empty());
    assert_eq!(site.column("/domains/gone.test/history", "scan"), ["3", "1"]);
    assert_eq!(words(&site.api("/scans/3")["totals"]["panel"], &["previous_scan", "publishing_before"]), "1 4");
    assert!(
        site.page("/scans/2").contains("a bad week")
            && site.page("/domains/gone.test/scans/2").contains("is retracted")
    );

    // With no later scan, the change waits for the next one.
    site.retract("3");
    assert!(site.column("/changes", "id").is_empty() && site.api("/domains/edits.test")["scan"] == 1);
    site.next_week([]);
    assert_eq!(site.news("all"), ["edits.test skill-changed 4", "later.test skill-changed 4"]);
    site.survey.census.run(["retract", "9", "--reason", "none"]).failed(1);
}

#[test]
fn a_held_scan_that_is_accepted_late_does_not_turn_the_history_back() {
    let others = |status| (0..25).map(move |n| Site::new(&format!("site-{n}.test")).otherwise(Reply::status(status)));
    let site = Served::after_a_scan_of(others(404).chain([serving("alpha.test", "One.")]));
    others(403).chain([serving("alpha.test", "Two.")]).for_each(|other| site.survey.web.put(other));
    run(&mut site.survey.command(&["scan", "--list", "all"])).failed(1);
    assert!(site.news("all").is_empty() && site.api("/domains/alpha.test")["scan"] == 1);
    site.next_week(others(404).chain([serving("alpha.test", "Three.")]));
    site.survey.census.run(["accept", "2"]).ok();
    assert_eq!(site.news("all"), ["alpha.test skill-changed 3"]);
    assert_eq!(site.api("/domains/alpha.test")["scan"], 3);
    site.retract("3");
    assert_eq!(site.news("all"), ["alpha.test skill-changed 2"]);
}

#[test]
fn a_page_in_the_place_of_the_index_is_a_withdrawal_only_when_it_stays() {
    let site = Served::after_a_scan_of([serving("alpha.test", "One."), serving("beta.test", "One.")]);
    let page = |host| Site::new(host).otherwise(Reply::html("<!doctype html><html><title>Welcome</title>"));
    site.next_week([page("alpha.test"), page("beta.test")]);
    site.next_week([serving("alpha.test", "One.")]);
    assert_eq!(site.rows("/changes", &["target", "kind", "scan", "previous_scan"]), ["beta.test withdrawn 3 1"]);
}

#[test]
fn each_channel_is_shown_as_it_was_last_examined() {
    let server = || Server::new(&[Skill::new("berths")]);
    let site = Served::after_a_scan_of([
        serving("both.test", "One.").serving_mcp(server()),
        Site::new("mcp.test").serving_mcp(server()),
    ]);
    site.survey.scan(&["--channels", "mcp"]);
    for _ in 0..2 {
        let latest = site.api("/domains/both.test");
        assert_eq!(words(&latest, &["status", "mcp_scan", "skills/0/name", "skills/1/name"]), "valid 2 tides berths");
        assert!(site.page("/domains/both.test/badge.svg").contains(">valid<"));
        assert!(site.page("/domains/mcp.test/badge.svg").contains(">over MCP<"));
        assert!(!site.page("/domains/mcp.test").contains("tag large absent"));
        site.next_week([]);
    }
}

#[test]
fn a_past_result_opens_the_text_of_its_week_and_an_altered_copy_is_no_copy() {
    let site = Served::after_a_scan_of(
        ["alpha.test", "altered.test", "copy.test", "lost.test"].map(|host| serving(host, "First.")),
    );
    let answering = |host, reply| serving(host, "First.").route(&tides("").path(), reply);
    site.next_week([
        answering("altered.test", tides("Tampered.").artifact()),
        answering("lost.test", Reply::not_found()),
    ]);
    let content = site.column("/skills?target=alpha.test", "content").remove(0);
    assert_eq!(site.rows(&format!("/skills?content={content}"), &["target"]), ["alpha.test", "copy.test"]);

    let skill = site.path_of_skill("altered.test");
    assert_eq!(site.rows(&format!("{skill}/versions"), &["number", "flaw"]), ["1", "2 digest-mismatch"]);
    let diff = format!("{skill}/versions/2/diff");
    assert!(site.words_of(&diff, ".notice").contains("failed their digest"));
    assert_eq!(["del", "ins"].map(|side| site.words_of(&diff, side)), ["First.", "Tampered."]);
    assert!(site.page("/domains/altered.test/scans/1").contains(&format!("{skill}?scan=1")));
    let (then, now) = (site.page(&format!("{skill}?scan=1")), site.page(&skill));
    assert!(then.contains("First.") && !then.contains("Tampered.") && now.contains("Tampered."));
}

#[test]
fn a_diff_always_says_what_differs() {
    let (skill_md, large) = (testweb::samples::knots().skill_md(), |last| [vec![b'a'; 300_000], vec![last]].concat());
    let packed = |members: &[(&str, Member)]| {
        let archive = tar_gz(&[&[("SKILL.md", Member::File(&skill_md))], members].concat());
        with_artifact("alpha.test", "archive", Reply::ok("application/gzip", archive))
    };
    let (before, after) = (large(b'1'), large(b'2'));
    let files = [
        ("large.txt", Member::File(&before), Member::File(&after), "too large to keep"),
        ("latin.txt", Member::File(b"caf\xe9\n"), Member::File(b"caf\xe8\n"), "bytes that are not valid text"),
        (
            "recoded.txt",
            Member::File("\u{feff}thé\n".as_bytes()),
            Member::File(b"\xff\xfet\0h\0\xe9\0\n\0"),
            "in another encoding",
        ),
        ("newline.txt", Member::File(b"end\n"), Member::File(b"end"), "newline at its end was removed"),
        ("run.sh", Member::File(b"true"), Member::Executable(b"true"), "has become executable"),
        (
            "hidden.txt",
            Member::File("é\n".as_bytes()),
            Member::File("é\u{200c}\u{200d}\u{fe01}\u{3164}\n".as_bytes()),
            "é‹U+200C›‹U+200D›‹U+FE01›‹U+3164›",
        ),
    ];
    let site = Served::after_a_scan_of([packed(&files.map(|(path, before, ..)| (path, before)))]);
    site.next_week([packed(&files.map(|(path, _, after, _)| (path, after)))]);
    let page = site.page(&format!("{}/versions/2/diff", site.path_of_skill("alpha.test")));
    for (path, .., says) in files {
        assert!(page.contains(says), "{path}");
    }
    assert_eq!(site.rows("/skills?text=thé", &["match/path", "match/text"]), ["recoded.txt \u{feff}thé"]);
}

#[test]
fn a_full_feed_links_to_the_rest() {
    let site = Served::after_a_scan_of([Site::new("noisy.test").publishing(&[Skill::new("tides")])]);
    let entries = (0..501).map(|n| serde_json::json!({"name": format!("skill-{n}")}));
    let noisy = Reply::json(&testweb::build::index(entries));
    site.next_week([Site::new("noisy.test").route(testweb::build::INDEX, noisy)]);
    let feed = site.page("/changes.atom?kind=skill-added");
    let next = feed.split("<link rel=\"next\" href=\"").nth(1).unwrap().split('"').next().unwrap();
    let rest = site.page(&next[next.find("/changes.atom").unwrap()..].replace("&#38;", "&"));
    assert_eq!([&feed, &rest].map(|feed| feed.matches("<entry>").count()), [500, 1]);
    assert!(!rest.contains("rel=\"next\""));
}
