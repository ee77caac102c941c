//! A list of organisations that keep their skills in all sorts of places.

use testweb::build::{INDEX, Skill, index};
use testweb::{Network, Reply, Site};

use super::sites::{publisher, tides};
use super::survey::Survey;

/// The flags' own defaults, which the tests otherwise turn off.
pub(crate) const EVERYWHERE: [&str; 4] = ["--subdomains", "docs,developers,developer,agents", "--paths", "/docs"];

/// Adds a valid index below the base path `base`.
pub(crate) fn publishing_under(site: Site, base: &str) -> Site {
    let skill = Skill::new("below");
    let mut entry = skill.entry();
    entry["url"] = format!("{base}{}", skill.path()).into();
    site.route(&format!("{base}{INDEX}"), Reply::json(&index([entry])))
        .route(&format!("{base}{}", skill.path()), skill.artifact())
}

pub(crate) fn forwarding(host: &str, to: &'static str) -> Site {
    Site::new(host).handle_otherwise(move |request| Reply::redirect(&format!("https://{to}{}", request.path)))
}

/// Thirteen members, of which eleven have a root that can be judged. Seven of those publish, and three roots give an index.
pub(crate) fn organisations() -> Survey {
    let page = || Reply::html("<html><title>For sale</title></html>");
    let link = "</help/.well-known/agent-skills/index.json>; rel=\"describedby\"";
    let survey = Survey::of([
        publisher("root.test"),
        publisher("twice.test"),
        forwarding("old-brand.test", "root.test"),
        Site::new("manual.test"),
        Site::new("hosted.test"),
        publishing_under(Site::new("folder.test"), "/docs"),
        publishing_under(Site::new("linking.test"), "/help").otherwise(Reply::not_found().header("Link", link)),
        Site::new("wild.test"),
        Site::new("parked.test").otherwise(page()),
        Site::new("plain.test"),
        Site::new("guarded.test"),
        Site::new("walled.test").otherwise(Reply::status(403)),
        Site::new("unwilling.test").route("/robots.txt", Reply::text("User-agent: skillcensus\nDisallow: /\n")),
    ]);
    let mut hosted = publisher("developers.hosted.test");
    hosted.cname = Some("cname.mintlify-dns.com".to_owned());
    for place in [
        forwarding("docs.root.test", "root.test"),
        Site::new("docs.twice.test").publishing_legacy(&[Skill::new("winds")]),
        Site::new("docs.manual.test").publishing_legacy(&[tides("One.")]),
        forwarding("developer.manual.test", "docs.manual.test"),
        hosted,
        Site::new("docs.hosted.test").network(Network::WrongCertificate),
        Site::new("*.wild.test").otherwise(page()),
        publisher("agents.wild.test"),
        Site::new("*.parked.test").otherwise(page()),
        Site::new("docs.guarded.test").otherwise(Reply::status(403)),
        publisher("docs.walled.test"),
        publisher("docs.unwilling.test"),
    ] {
        survey.web.put(place);
    }
    survey
}
