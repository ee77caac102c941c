//! A scan's totals.

use serde_json::{Value, json};
use testweb::build::{INDEX, Skill};
use testweb::{Network, Reply, Site, mcp};

use crate::support::{Survey, publisher};

fn funnel([listed, conclusive, publishing, well_formed, verified, installable]: [u32; 6]) -> Value {
    json!({"listed": listed, "conclusive": conclusive, "publishing": publishing, "well_formed": well_formed,
           "verified": verified, "installable": installable})
}

fn share(rate: &Value) -> [u64; 2] {
    ["count", "denominator"].map(|part| rate[part].as_u64().unwrap())
}

#[test]
fn every_figure_has_the_right_denominator() {
    let tides = Skill::new("tides");
    let survey = Survey::of([
        publisher("alpha.test"),
        publisher("www.alpha.test"),
        Site::new("alias.test").route(INDEX, Reply::redirect(&format!("https://alpha.test{INDEX}"))),
        Site::new("old.test").publishing_legacy(&[tides.clone().body("Other words.")]),
        publisher("broken.example").route(&tides.path(), Reply::markdown("changed")),
        Site::new("plain.example"),
        Site::new("gone.example").network(Network::NoSuchName),
    ]);
    let ranks = "1,alpha.test\n2,www.alpha.test\n1000,plain.example\n1001,alias.test\n1002,old.test\n\
                 1003,gone.example\n20000,broken.example";
    survey.import("all", ranks, &[]);
    let totals = &survey.scan(&[])["totals"];

    // www.alpha.test and alias.test are aliases of alpha.test.
    assert_eq!(totals["funnel"], funnel([7, 6, 3, 2, 1, 2]));
    assert_eq!([share(&totals["adoption"]), share(&totals["adoption_at_root"])], [[3, 6], [5, 6]]);
    assert_eq!(totals["distinct_indexes"], 3);
    for (band, expected) in [("1-1k", [1, 3]), ("1k-10k", [1, 2]), ("10k-100k", [1, 1])] {
        assert_eq!(share(&totals["bands"][band]["adoption"]), expected, "{band}");
    }
    let tlds = "SELECT concat_ws(' ', tld, listed, slice #> '{adoption,count}', slice #> '{adoption,denominator}') FROM tld_totals ORDER BY 1";
    assert_eq!(survey.sql(tlds), ["example 3 1 2", "test 4 2 4"]);
    let skills = &totals["skills"];
    assert_eq!([&skills["listed"], &skills["distinct_contents"], &skills["name_shared"]], [3, 2, 2]);
    assert_eq!(survey.sql("SELECT targets FROM facet_counts WHERE facet = 'code:digest-mismatch'"), ["1"]);
    assert_eq!((&totals["panel"], &totals["mcp"]), (&Value::Null, &Value::Null));
}

#[test]
fn churn_and_outages_do_not_move_the_panel() {
    let survey = Survey::of([
        publisher("stays.test"),
        Site::new("adopts.test"),
        publisher("fails.test"),
        publisher("leaves.test"),
    ]);
    survey.scan(&[]);
    survey.web.put(publisher("adopts.test"));
    survey.web.put(publisher("joins.test"));
    survey.web.put(Site::new("fails.test").network(Network::NoSuchName));
    survey.import("all", "stays.test\nadopts.test\nfails.test\njoins.test", &[]);
    let panel = &survey.scan(&[])["totals"]["panel"];
    assert_eq!(panel["previous_scan"], 1);
    assert_eq!([share(&panel["adoption_before"]), share(&panel["adoption_now"])], [[1, 2], [2, 2]]);
}

#[test]
fn a_curated_list_gets_counts_and_no_rate() {
    let survey = Survey::of([publisher("alpha.test"), Site::new("beta.test")]);
    survey.import("all", "1,alpha.test\n2,beta.test", &["--curated"]);
    let summary = survey.try_scan(&[]).ok();
    assert!(summary.contains("Listed 2, conclusive 2, publishing 1") && !summary.contains('%'), "{summary}");
    let second = survey.scan(&["--channels", "well-known,mcp"]).to_string();
    assert!(second.contains("publishing_before") && !second.contains("denominator"), "{second}");
    assert_eq!(survey.count("tld_totals WHERE slice::text LIKE '%denominator%'"), 0);
}

#[test]
fn mcp_has_a_series_of_its_own() {
    let survey = Survey::of([
        Site::new("serves.test").serving_mcp(mcp::Server::new(&[Skill::new("tides")])),
        Site::new("sign-in.test").announcing_mcp().route("/mcp", Reply::status(401)),
        publisher("plain.test"),
    ]);
    let totals = &survey.scan(&["--channels", "well-known,mcp"])["totals"];
    assert_eq!([share(&totals["adoption"]), share(&totals["mcp"]["adoption"])], [[1, 3], [1, 2]]);
}
