//! A census that has run for some weeks.

use serde_json::json;
use testweb::build::{INDEX, Skill, index};
use testweb::mcp::Server;
use testweb::{Reply, Site};

use super::binary::run;
use super::server::Served;
use super::sites::tides;
use super::survey::Survey;

pub(crate) const STUDY_FLAGS: &[&str] = &["--channels", "well-known,mcp", "--vantage", "harbour"];

/// It publishes `skill`, with a digest that is out of date if `is_stale`.
fn publisher_of(host: &str, skill: Skill, is_stale: bool) -> Site {
    let site = Site::new(host).publishing(std::slice::from_ref(&skill));
    if is_stale { site.route(&skill.path(), skill.body("Moved on.").artifact()) } else { site }
}

/// In each week of the study, from 1.
fn sites(week: u32) -> Vec<Site> {
    let secret = Skill::new("secret-skill").body("A secret text.").frontmatter_line("secret-field: 1\nversion: 2");
    let mut tagged = index([tides("Tagged.").entry()]);
    (tagged["publisher"], tagged["skills"][0]["tags"]) = (json!("us"), json!(["sea"]));
    vec![
        publisher_of("quick.test", tides("Read the table.").frontmatter_line("version: 1"), week == 2),
        publisher_of("secret-one.example", secret, (2..4).contains(&week)),
        publisher_of("never.test", tides("Read the almanac."), week >= 2),
        publisher_of("always.test", tides("Read the almanac."), true),
        Site::new("secret-two.test").publishing(&[tides("Tagged.")]).serving_mcp(Server::new(&[tides("Served.")])),
        if week < 3 { Site::new("late.test") } else { Site::new("late.test").publishing_legacy(&[tides("Late.")]) },
        if week == 2 { Site::new("walled.test").otherwise(Reply::status(403)) } else { Site::new("walled.test") },
        Site::new("tagged.test").publishing(&[tides("Tagged.")]).route(INDEX, Reply::json(&tagged)),
        Site::new("server.test").serving_mcp(Server::new(&[Skill::new("berths")])),
    ]
}

/// Scans 1 to 4 are a week apart, 5 is retracted and 6 is unfinished. After them, both `secret` sites opt out.
pub(crate) fn four_weeks() -> Served {
    let survey = Survey::of(sites(1));
    let ranked: String = (1..).zip(sites(1)).map(|(at, site)| format!("{},{}\n", at * 300, site.host)).collect();
    survey.import("all", &ranked, &[]);
    for week in 1..=5 {
        sites(week).into_iter().for_each(|site| survey.web.put(site));
        if week == 5 {
            survey.web.put(publisher_of("never.test", tides("A retracted text."), false));
        }
        survey.sql("UPDATE scans SET started_at = started_at - interval '1 week'");
        survey.scan(STUDY_FLAGS);
    }
    survey.census.run(["retract", "5", "--reason", "a test"]).ok();
    run(&mut survey.command(&["scan", "--list", "all", "--detach"])).ok();
    survey.census.run(["exclude", "secret-one.example"]).ok();
    survey.census.run(["exclude", "secret-two.test", "--purge"]).ok();
    Served::start(survey, &["--no-worker"])
}
