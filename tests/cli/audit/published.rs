//! The lock against what its sites publish now.

use testweb::archive::{Member, zip};
use testweb::build::OLD_INDEX;
use testweb::{Network, Request};

use super::*;

/// Installs `knots` from the site, and gives the verdict on what the site publishes.
fn verdict(station: &Workstation, skill: &Skill, site: Site) -> String {
    station.install(skill, &site.host);
    station.web.put(site);
    let report = station.report(&[]);
    assert_eq!(report["skills"][0]["installed"], "intact", "{report:#}");
    report["skills"][0]["published"].as_str().unwrap().to_owned()
}

#[test]
fn the_verdict_follows_what_the_installer_would_get() {
    let (old, new) = (with_script("knots"), with_script("knots").body(PIPED));
    let (olds, news) = ([old.clone()], [new.clone()]);
    let files = old.all_files();
    let repacked = zip(&Vec::from_iter(files.iter().map(|(path, bytes)| (path.as_str(), Member::File(bytes)))));
    let mut entry = old.entry();
    entry["digest"] = digest(&repacked).into();
    let (honest, hidden) = (Site::new("").publishing(&olds), Site::new("").publishing(&news));
    let cloak = move |request: &Request| {
        if request.header("user-agent") == Some("node") { &hidden } else { &honest }.answer(request)
    };
    let station = Workstation::on([]);
    for (site, expected) in [
        (
            Site::new("shy.test").publishing(&olds).route("/robots.txt", Reply::text("User-agent: *\nDisallow: /")),
            "same",
        ),
        (
            (Site::new("repacked.test").route(INDEX, Reply::json(&index([entry]))))
                .route(&old.path(), Reply::ok("application/zip", repacked)),
            "same",
        ),
        (Site::new("demoted.test").publishing_legacy(&olds), "same"),
        (Site::new("moved.test").publishing(&news).publishing_legacy(&olds), "changed"),
        (Site::new("cloaked.test").handle_otherwise(cloak), "changed"),
        (Site::new("stale.test").publishing(&olds).route(&old.path(), new.artifact()), "changed"),
        (
            Site::new("twice.test").publishing(&olds).route(INDEX, twice(&old, &new)).route("/new", new.artifact()),
            "changed",
        ),
        (Site::new("bucket.test").publishing_legacy(&news).route(INDEX, Reply::status(403)), "changed"),
        (Site::new("unlisted.test").publishing(&[Skill::new("bends")]), "withdrawn"),
        (Site::new("gone.test"), "withdrawn"),
        (Site::new("lost.test").publishing(&olds).route(&old.path(), Reply::not_found()), "withdrawn"),
        (Site::new("deploying.test").publishing(&news).route(&old.path(), old.artifact()), "unknown"),
        (Site::new("down.test").publishing_legacy(&news).route(INDEX, Reply::status(500)), "unknown"),
        (Site::new("half.test").route(OLD_INDEX, Reply::status(500)), "unknown"),
        (Site::new("cut.test").route(INDEX, Reply::ok("application/json", "{\"skills\": [")), "unknown"),
        (Site::new("lapsed.test").network(Network::NoSuchName), "unknown"),
        (Site::new("private.test").network(Network::Canary), "unknown"),
    ] {
        let host = site.host.clone();
        assert_eq!(verdict(&station, &old, site), expected, "{host}");
    }
    assert_eq!(station.web.canary_hits(), 0);
}

/// An index that lists the name again, at `/new`.
fn twice(old: &Skill, new: &Skill) -> Reply {
    let mut again = new.entry();
    again["url"] = "/new".into();
    Reply::json(&index([old.entry(), again]))
}

#[test]
fn a_site_is_asked_for_its_index_once_and_for_no_other_skill() {
    let skills = ["bends", "hitches", "knots"].map(Skill::new);
    let station = Workstation::on([Site::new("a.test").publishing(&skills)]);
    skills[1..].iter().for_each(|skill| station.install(skill, "a.test"));
    station.audit(&[]).ok();
    let paths = Vec::from_iter(station.web.requests().into_iter().map(|request| request.path));
    assert_eq!(paths, [INDEX.to_owned(), skills[1].path(), skills[2].path()]);
}

#[test]
fn an_old_entry_is_never_taken_for_withdrawn() {
    let skills = ["changed", "elsewhere", "kept"].map(Skill::new);
    let station =
        Workstation::on([Site::new("www.a.test").publishing(&[skills[0].clone().body(PIPED), skills[2].clone()])]);
    for skill in &skills {
        station.copy(skill, ".agents/skills");
        let entry = json!({"source": "a.test", "sourceType": "well-known", "computedHash": computed_hash(skill)});
        station.lock(&skill.name, entry);
    }
    station.assert_verdicts(&[], &["changed intact changed", "elsewhere intact unknown", "kept intact same"]);
}
