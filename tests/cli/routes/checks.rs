use reqwest::Method;
use serde_json::{Value, json};
use testweb::{Fault, Network, Reply, Site};

use crate::support::{Served, Survey, tides};

impl Served {
    fn report(&self, target: &str) -> Value {
        self.get(&self.check(target)).json()["report"].take()
    }
}

fn idle(flags: &[&str]) -> Served {
    Served::start(Survey::of([Site::new("plain.test")]), &[&["--no-worker"], flags].concat())
}

#[test]
fn a_check_reports_reaches_nothing_private_and_is_no_scan() {
    let sites = [Site::new("one.test").publishing(&[tides("")]), Site::new("inside.test").network(Network::Canary)];
    let site = Served::start(Survey::of(sites), &[]);
    assert_eq!(site.report("https://One.test/.well-known/agent-skills/index.json")["status"], "valid");
    assert_eq!(site.report("inside.test")["status"], "blocked");
    assert_eq!(site.survey.web.canary_hits(), 0);
    assert!(site.column("/scans", "id").is_empty());
    assert_eq!(site.get("/api/v1/domains/one.test").status, 404);
}

#[test]
fn opting_out_withholds_an_inconclusive_check_too() {
    let walled = Site::new("walled.test").publishing_legacy(&[tides("")]);
    let site = Served::start(Survey::of([walled.route(testweb::build::INDEX, testweb::Reply::status(403))]), &[]);
    let check = site.check("walled.test");
    assert_eq!(site.get(&check).json()["report"]["status"], "blocked");
    site.survey.census.run(["exclude", "walled.test"]).ok();
    assert_eq!(site.get(&check).status, 404);
}

#[test]
fn a_client_cannot_pose_as_others_unless_a_trusted_proxy_says_so() {
    for (flags, third) in [(&[][..], 429), (&["--trusted-proxy", "127.0.0.1"][..], 202)] {
        let site = idle(&[flags, &["--check-rate", "2"]].concat());
        let answers = [1, 2, 3].map(|n| site.ask(&format!("site-{n}.test"), &format!("192.0.2.{n}")));
        assert_eq!(answers.each_ref().map(|answer| answer.status), [202, 202, third]);
        assert_eq!(answers[2].header("retry-after").is_empty(), third == 202);
    }
}

#[test]
fn one_site_cannot_be_flooded_under_many_names() {
    let site = idle(&["--check-rate", "0"]);
    let first = site.ask("victim.test", "192.0.2.1");
    assert_eq!(site.ask("victim.test", "192.0.2.1").header("location"), first.header("location"));
    let mut statuses = (0..40).map(|n| site.ask(&format!("n{n}.victim.test/{n}"), "192.0.2.1").status);
    assert!(statuses.any(|status| status == 429));
    assert_eq!(site.ask("other.test", "192.0.2.1").status, 202);
}

#[test]
fn a_hundred_checks_of_one_site_make_one_visit_and_its_other_names_hold_back_no_other_site() {
    let stalling = |host: &str| Site::new(host).otherwise(Reply::not_found().fault(Fault::Stall));
    let names = Vec::from_iter((0..12).map(|n| format!("n{n}.popular.test")));
    let sites = names.iter().map(|name| stalling(name)).chain([stalling("popular.test"), Site::new("other.test")]);
    let site = Served::start(Survey::of(sites), &["--trusted-proxy", "127.0.0.1", "--timeout", "600"]);
    let ask = |n| site.ask("popular.test", &format!("192.0.2.{n}")).header("location").to_owned();
    let mut checks = std::thread::scope(|scope| {
        let asking = Vec::from_iter((1..=100).map(|n| scope.spawn(move || ask(n))));
        Vec::from_iter(asking.into_iter().map(|asked| asked.join().unwrap()))
    });
    checks.dedup();
    assert!(checks.len() == 1 && checks[0].contains("/checks/"), "{checks:?}");

    assert!(names.iter().all(|name| site.ask(name, "192.0.2.200").status == 202));
    site.check("other.test");
    assert_eq!(site.survey.web.requests_to("popular.test").len(), 1);
    assert!(names.iter().all(|name| site.survey.web.requests_to(name).is_empty()));
}

#[test]
fn the_form_keeps_what_was_typed_and_refuses_other_sites_pages() {
    let site = idle(&[]);
    let submit = |body: &'static str, from| {
        let form = site.request(Method::POST, "/check").header("content-type", "application/x-www-form-urlencoded");
        site.send(form.header("sec-fetch-site", from).body(body))
    };
    let wrong = submit("target=intranet", "same-origin");
    assert!(
        wrong.status == 400 && wrong.text().contains("single label") && wrong.text().contains("value=\"intranet\"")
    );
    assert_eq!(submit("target=one.test", "cross-site").status, 403);
    assert!(site.page(submit("target=one.test", "same-origin").header("location")).contains("Checking one.test"));
}

#[test]
fn our_own_index_is_valid_with_no_finding() {
    let site = Served::start(Survey::of([Site::new("census.test")]), &["--public-url", "https://census.test"]);
    // The simulated web stands in for the proxy that gives the site its TLS.
    let (client, origin, runtime) = (site.client.clone(), site.origin.clone(), site.runtime.handle().clone());
    site.survey.web.put(Site::new("census.test").handle_otherwise(move |request| {
        let passed_on = client.request(request.method.parse().unwrap(), format!("{origin}{}", request.path));
        let fetch = async {
            let response = passed_on.send().await.unwrap();
            let mut reply = Reply::status(response.status().as_u16());
            let headers = response.headers().iter().filter(|(name, _)| *name != "content-length");
            reply.headers = headers.map(|(name, value)| (name.to_string(), value.to_str().unwrap().into())).collect();
            reply.body = response.bytes().await.unwrap().into();
            reply
        };
        std::thread::scope(|scope| scope.spawn(|| runtime.block_on(fetch)).join().unwrap())
    }));
    let report = site.report("census.test");
    assert_eq!((&report["status"], &report["findings"]), (&json!("valid"), &json!([])));
    assert!(report["skills"][0]["clients"]["skills-cli"] == "accepts");
    let agent = site.survey.web.requests().remove(0).headers.remove("user-agent").unwrap();
    assert!(agent.contains("https://census.test/bot"), "{agent}");
    assert!(site.page("/bot").contains("User-agent: skillcensus"));
}
