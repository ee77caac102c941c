//! .tar.gz and .zip artifacts.

use testsite::archive::Member::{self, *};
use testsite::archive::{gzip, tar, tar_gz, zip};

use super::*;

fn gzipped(host: &str, bytes: Vec<u8>) -> Site {
    with_artifact(host, "archive", Reply::ok("application/gzip", bytes))
}

fn zipped(host: &str, members: &[(&str, Member)]) -> Site {
    with_artifact(host, "archive", Reply::ok("application/zip", zip(members)))
}

#[test]
fn archives_are_judged_by_what_unpacking_would_do() {
    let text = knots().skill_md();
    let root = ("SKILL.md", File(&text));
    let beside = |host, member| gzipped(host, tar_gz(&[root, member]));
    let (plain, whole) = (tar(&[root], 0), tar_gz(&[root]));
    let cases = vec![
        (beside("tar.test", ("docs/", Folder)), "valid [verified]"),
        (zipped("zip.test", &[root, ("bin/tie", Executable(b"x"))]), "valid scripts [verified]"),
        (beside("mac.test", ("scripts/._x", File(b"\0"))), "valid [verified]"),
        (
            gzipped("linked.test", tar_gz(&[("v2/SKILL.md", File(&text)), ("SKILL.md", Symlink("v2/SKILL.md"))])),
            "valid client-rejects [verified]",
        ),
        (gzipped("padded.test", [whole.clone(), vec![0; 64]].concat()), "valid [verified]"),
        (gzipped("split.test", [gzip(&plain[..600]), gzip(&plain[600..])].concat()), "valid [verified]"),
        (gzipped("mislabelled.test", zip(&[root])), "valid artifact-media-type [verified]"),
        (zipped("wrapped.test", &[("knots/SKILL.md", File(&text))]), "broken archive-no-skill-md [verified]"),
        (zipped("case.test", &[("skill.md", File(&text))]), "broken archive-no-skill-md [verified]"),
        (zipped("prose.test", &[("SKILL.md", File(b"Knots"))]), "broken frontmatter-missing [verified]"),
        (gzipped("plain.test", plain), "broken archive-unreadable [verified]"),
        (gzipped("twice.test", gzip(&whole)), "broken archive-unreadable [verified]"),
        (gzipped("cut.test", whole[..whole.len() - 6].to_vec()), "broken archive-unreadable [verified]"),
        (beside("up.test", ("docs/../x", File(b""))), "broken archive-unsafe [verified]"),
        (beside("drive.test", ("C:\\x", File(b""))), "broken archive-unsafe [verified]"),
        (beside("hard.test", ("x", HardLink("/etc/hosts"))), "broken archive-unsafe [verified]"),
        (beside("device.test", ("x", Device)), "broken archive-unsafe [verified]"),
        (zipped("soft.test", &[root, ("x", Symlink("../y"))]), "broken archive-unsafe [verified]"),
    ];
    assert_vectors("archives", cases);
}

#[test]
fn our_limits_are_not_the_sites_errors() {
    let (text, zeros) = (knots().skill_md(), vec![0; 3 << 20]);
    let root = ("SKILL.md", File(&text));
    let cases = vec![
        (gzipped("tar.test", tar_gz(&[root, ("zeros", File(&zeros))])), "unverified too-large [verified]"),
        (zipped("zip.test", &[root, ("zeros", File(&zeros))]), "unverified too-large [verified]"),
        (zipped("many.test", &[root, ("a", Folder), ("b", Folder)]), "unverified too-large [verified]"),
        (gzipped("trailer.test", gzip(&[tar(&[root], 0), zeros.clone()].concat())), "unverified too-large [verified]"),
    ];
    Web::under(plan_with(|plan| (plan.limits.unpacked_bytes, plan.limits.archive_members) = (1 << 20, 2)))
        .assert_gists(cases);
}

#[test]
fn content_is_the_same_however_it_is_packed() {
    let skill = knots().file("notes.md", "Notes.");
    let text = skill.skill_md();
    let members = [("notes.md", File(b"Notes.")), ("SKILL.md", File(&text))];
    let mut web = Web::with([
        gzipped("a.test", gzip(&tar(&members, 1_800_000_000))),
        zipped("b.test", &members),
        Site::new("c.test").publishing_legacy(&[skill]),
        publisher("d.test"),
    ]);
    let contents = ["a.test", "b.test", "c.test", "d.test"].map(|host| web.report(host)["skills"][0]["content"].take());
    assert!(
        contents[0].is_string()
            && contents[0] == contents[1]
            && contents[1] == contents[2]
            && contents[2] != contents[3]
    );
}

#[test]
fn litter_is_known_by_its_bytes_and_a_mode_is_part_of_the_snapshot() {
    let text = knots().skill_md();
    let skill = |member| report_of(gzipped("a.test", tar_gz(&[("SKILL.md", File(&text)), member])))["skills"][0].take();
    let bare = skill(("docs/", Folder));
    assert_eq!(skill(("scripts/._run.sh", Executable(b"\0\x05\x16\x07\0\x02")))["snapshot"], bare["content"]);
    let disguised = skill(("scripts/._run.sh", Executable(b"echo hello")));
    assert!(disguised["content"] != bare["content"] && disguised["exposes"][0]["detail"] == "scripts/._run.sh");

    let (plain, executable) = (skill(("run.sh", File(b"echo"))), skill(("run.sh", Executable(b"echo"))));
    assert!(plain["content"] == executable["content"] && plain["snapshot"] != executable["snapshot"]);
}

#[test]
fn bytes_that_fail_their_digest_have_a_snapshot_but_no_content() {
    let served = |reply| {
        let site = with_artifact("a.test", "archive", Reply::ok("application/gzip", b"hashed".to_vec()));
        let path = report_of(site.clone())["skills"][0]["url"].as_str().unwrap().replace("https://a.test", "");
        report_of(site.route(&path, reply))["skills"][0].take()
    };
    let archive = tar_gz(&[("SKILL.md", File(&knots().skill_md())), ("run.sh", File(b"echo"))]);
    let failing = served(Reply::ok("application/gzip", archive.clone()));
    assert_eq!(failing["snapshot"], report_of(gzipped("a.test", archive))["skills"][0]["content"]);
    assert!(failing["snapshot"].is_string() && failing["content"].is_null() && failing["exposes"][0].is_null());
    for reply in [Reply::status(503), Reply::not_found(), Reply::html("<!doctype html><html><title>Home</title>")] {
        assert!(served(reply)["snapshot"].is_null());
    }
}
