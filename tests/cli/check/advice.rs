//! Advice that rests on what only the real fetcher does, such as reading robots.txt.

use super::*;
use crate::support::Project;

#[test]
fn the_allow_lines_that_we_print_lift_the_rule() {
    let web = TestWeb::start();
    for rules in [
        "Disallow: /",
        "Allow: /\nDisallow: /.well-known/agent-skills/",
        "Disallow: /.well-known/agent-skills/index.json",
        "Disallow: /.well-known/agent-skills/\nDisallow: /.well-known/skills/",
        "Disallow: /*.md$",
        "Disallow: /*.well-known*/agent-skills*/index*.json$",
    ] {
        let with_robots = |text: &str| {
            web.put(publisher("alpha.test").route("/robots.txt", Reply::text(format!("User-agent: *\n{text}\n"))));
            report(&web, "alpha.test")
        };
        let blocked = with_robots(rules);
        finding(&blocked, "robots-disallowed");
        let lines =
            Vec::from_iter(items(&blocked, "findings").filter_map(|found| found["fix"].as_str()?.split('`').nth(1)));
        assert_eq!(
            gist(&with_robots(&format!("{rules}\n{}", lines.join("\n")))),
            "valid [verified]",
            "{rules} {lines:?}"
        );
    }
}

#[test]
fn a_failing_origin_is_named_though_only_robots_txt_was_asked_for() {
    let web = TestWeb::with([Site::new("alpha.test").otherwise(Reply::status(521))]);
    let fix = finding(&report(&web, "alpha.test"), "server-error")["fix"].to_string();
    assert!(fix.contains("refused a connection by your origin server"), "{fix}");
}

#[test]
fn without_a_network_the_rest_of_a_folder_is_judged() {
    let (web, project) = (TestWeb::start(), Project::with(&[]));
    web.set_resolver(testweb::Resolver::Down);
    let mut remote = Skill::new("bends").entry();
    remote["url"] = "https://cdn.test/bends.md".into();
    project.write(&format!("public{INDEX}"), index([remote, knots().entry()]).to_string());
    project.write(&format!("public{}", knots().path()), knots().skill_md());
    let ran = command(&web, "check", &["--format=json", "--dir", project.path("public").to_str().unwrap()]);
    let report = ran.stdout.parse().unwrap();
    assert_eq!(
        (ran.code, &*gist(&report)),
        (Some(3), "unverified connection-failed cross-origin [unchecked] [verified]")
    );
}
