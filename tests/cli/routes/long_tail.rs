//! Visitors' additions to the weekly scans.

use reqwest::Method;
use serde_json::json;
use testweb::Site;

use crate::support::{Served, Survey, run, tides};

fn served(flags: &[&str]) -> Served {
    let survey = Survey::of([Site::new("plain.test")]);
    for host in ["one.test", "two.test", "three.test"] {
        survey.web.put(Site::new(host).publishing(&[tides("")]));
    }
    Served::start(survey, flags)
}

impl Served {
    /// Checks the site, and gives whether it is offered the list, the status of adding it anyway, and its page after that.
    fn suggest(&self, target: &str, from: &str) -> (bool, u16, String) {
        let page = self.check(target).replace("/api/v1", "");
        let is_offered = self.page(&page).contains("/long-tail");
        let answer = self.send(self.request(Method::POST, &format!("{page}/long-tail")).header("sec-fetch-site", from));
        (is_offered, answer.status, self.page(&page))
    }
}

#[test]
fn it_is_off_unless_the_operator_turns_it_on() {
    let site = served(&[]);
    assert!(matches!(site.suggest("one.test", "same-origin"), (false, 409, _)));
    assert_eq!(site.column("/lists", "name"), ["all"]);
    assert!(std::fs::read_to_string(site.survey.census.path("serve.log")).unwrap().contains("--contact"));
}

#[test]
fn publishers_are_added_up_to_the_cap_and_get_no_rate() {
    let site = served(&["--long-tail", "2"]);
    assert!(matches!(site.suggest("plain.test", "same-origin"), (false, 409, _)));
    assert!(matches!(site.suggest("one.test", "cross-site"), (true, 403, _)));
    for (target, is_offered, said) in [
        ("one.test", true, "It is on our curated list"),
        ("one.test", false, "It is on our curated list"),
        ("two.test", true, "It is on our curated list"),
        ("three.test", false, "is full"),
    ] {
        let (was_offered, status, page) = site.suggest(target, "same-origin");
        assert!(was_offered == is_offered && status == 303 && page.contains(said), "{target}: {status}");
    }
    run(&mut site.survey.command(&["scan", "--list", "long-tail"])).ok();
    let (list, scan) = (site.api("/lists")["data"][0].take(), site.api("/scans/latest"));
    assert_eq!(
        json!([list["name"], list["size"], list["curated"], list["scheduled"]]),
        json!(["long-tail", 2, true, true])
    );
    assert!(scan["counts"] == json!({"valid": 2}) && scan["totals"]["adoption"].is_null());
    assert!(site.api("/lists/long-tail/panel")["data"][0]["adoption"].is_null());
}

#[test]
fn a_sample_of_the_same_name_is_left_alone() {
    let site = served(&["--long-tail", "9"]);
    site.survey.import("long-tail", "plain.test", &[]);
    assert!(!site.suggest("one.test", "same-origin").0);
    assert_eq!(site.column("/lists", "size"), ["1", "1"]);
}
