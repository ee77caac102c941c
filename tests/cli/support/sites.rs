//! Sites and skills that many tests share.

use std::time::Duration;

use serde_json::json;
use testweb::build::{INDEX, Skill, index};
use testweb::mcp::Server;
use testweb::{Network, Reply, Site};

use super::survey::Survey;

pub(crate) fn publisher(host: &str) -> Site {
    Site::new(host).publishing(&[Skill::new("tides")])
}

/// Sites that take a while, of which every tenth publishes.
pub(crate) fn slow_sites(count: usize) -> impl Iterator<Item = Site> {
    (0..count).map(|n| {
        let host = format!("site-{n}.test");
        let site = if n % 10 == 0 { publisher(&host) } else { Site::new(&host) };
        site.otherwise(Reply::not_found().after(Duration::from_millis(60)))
    })
}

pub(crate) fn tides(body: &str) -> Skill {
    Skill::new("tides").body(body)
}

const MARKUP: &str = "<script>alert(1)</script>\u{202e}\0";

/// A ranked list scanned twice, in which one site edits a skill, one breaks, and one is hostile.
pub(crate) fn two_weeks() -> Survey {
    let hostile = Skill::new("hostile").description(MARKUP).body(MARKUP).file("<img src=x>.sh", MARKUP);
    let hostile = hostile.frontmatter_line("metadata:\n  mintlify-proj: hostile");
    let odd = json!({"$schema": "=HYPERLINK(1)<b>", "skills": [tides("Odd.").entry()]});
    let sites = [
        Site::new("edits.test").publishing(&[tides("Read the table.")]),
        Site::new("breaks.test").publishing(&[tides("Read the table.")]),
        Site::new("hostile.example").publishing(&[hostile]),
        Site::new("odd.test").publishing(&[tides("Odd.")]).route(INDEX, Reply::json(&odd)),
        Site::new("old.test").publishing_legacy(&[tides("Read the almanac.")]),
        Site::new("server.test").serving_mcp(Server::new(&[Skill::new("berths")])),
        Site::new("gone.test").network(Network::NoSuchName),
        Site::new("plain.test"),
        Site::new("quiet.example"),
    ];
    let ranked: String = (1..).zip(&sites).map(|(at, site)| format!("{},{}\n", at * 200, site.host)).collect();
    let survey = Survey::of(sites);
    survey.import("all", &format!("rank,domain\n{ranked}"), &[]);
    survey.scan(&["--channels", "well-known,mcp"]);
    survey.web.put(Site::new("edits.test").publishing(&[tides("Read the almanac.")]));
    let stale = Reply::json(&index([tides("Read the table.").entry()]));
    survey.web.put(Site::new("breaks.test").publishing(&[tides("Moved on.")]).route(INDEX, stale));
    survey.scan(&["--channels", "well-known,mcp"]);
    survey
}
