//! The shipped DuckDB queries against what the site publishes.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::{Value, json};
use testweb::Site;
use testweb::build::Skill;
use testweb::mcp::Server;

use crate::support::{EVERYWHERE, Served, four_weeks, organisations, run, tides, two_weeks};

/// Each column of `headlines`, and where the API has it in a scan's totals.
const HEADLINES: &str = "listed=funnel/listed conclusive=funnel/conclusive publishing=funnel/publishing \
    well_formed=funnel/well_formed verified=funnel/verified installable=funnel/installable generated=generated \
    distinct_indexes=distinct_indexes mcp_conclusive=mcp/conclusive serving_mcp=mcp/serving skills=skills/listed \
    skills_over_mcp=skills/over_mcp distinct_contents=skills/distinct_contents shared_names=skills/name_shared \
    aliases=aliases with_unseen_place=with_unseen_place publishing_with_unjudged_root=publishing_with_unjudged_root \
    adoption_at_root=adoption_at_root adoption=adoption adoption_without_platforms=adoption_without_platforms mcp_adoption=mcp/adoption";

fn ask<const N: usize>(site: &Served, queries: [String; N]) -> [Vec<Value>; N] {
    let mut python = Command::new("python3");
    python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/study/query.py")).args(queries);
    let lines = run(python.current_dir(site.survey.census.path("study"))).ok();
    Vec::from_iter(lines.lines().map(|line| serde_json::from_str(line).unwrap())).try_into().unwrap()
}

/// Whether `published` has every value that `computed` has, but for rounding.
fn agree(computed: &Value, published: &Value) -> bool {
    match computed {
        Value::Object(fields) => fields.iter().all(|(name, value)| agree(value, &published[name])),
        Value::Number(number) => published.as_f64().is_some_and(|it| (it - number.as_f64().unwrap()).abs() < 1e-9),
        _ => computed == published,
    }
}

#[track_caller]
fn assert_same_rows(computed: &[Value], published: &Value) {
    let published = published.as_array().unwrap();
    let is_published = |row| published.iter().any(|other| agree(row, other));
    assert!(computed.len() == published.len() && computed.iter().all(is_published), "{computed:?}\n{published:?}");
}

fn assert_scan_is_reproduced(site: &Served, scan: u32) {
    let select = |columns: &str, rest: &str| format!("SELECT {columns} FROM {rest} scan = {scan}");
    let slice = "{'conclusive': conclusive, 'publishing': publishing} AS funnel, adoption";
    let [headlines, statuses, others, bands, tlds, counts, panel, lifetimes] = ask(
        site,
        [
            select("*", "headlines WHERE"),
            select("status AS value, domains", "statuses WHERE"),
            select("total, n", "publisher_totals WHERE n > 0 AND"),
            select(&format!("value, {slice}"), "slices WHERE figure = 'band' AND"),
            select(&format!("value AS tld, {slice}"), "slices WHERE figure = 'tld' AND"),
            select("figure, value, domains", "domain_counts WHERE"),
            format!("FROM panel(1, {scan})"),
            select(
                "channel, code, days, at_risk, fixed, censored, {'share': surviving} AS surviving",
                "lifetimes WHERE",
            ),
        ],
    );
    let rows = |route: &str| site.api(&format!("/scans/{scan}/{route}?limit=1000"))["data"].take();
    let totals = site.api(&format!("/scans/{scan}"))["totals"].take();
    for (column, path) in HEADLINES.split(' ').filter_map(|pair| pair.split_once('=')) {
        assert!(agree(&headlines[0][column], totals.pointer(&format!("/{path}")).unwrap()), "{column}: {headlines:?}");
    }
    let verdicts = totals["skills"]["clients"].as_object().unwrap().values().flat_map(|it| it.as_object().unwrap());
    let is_a_verdict = |row: &&Value| row["total"].as_str().unwrap().starts_with("skills.clients.");
    assert_eq!(others.iter().filter(is_a_verdict).count(), verdicts.count());
    for row in others {
        assert_eq!(totals.pointer(&format!("/{}", row["total"].as_str().unwrap().replace('.', "/"))), Some(&row["n"]));
    }
    let page = site.page(&format!("/?scan={scan}"));
    assert!(
        ["publishing", "verified", "installable", "skills"]
            .iter()
            .all(|it| page.contains(&format!("<b>{}</b>", headlines[0][it])))
    );
    assert_same_rows(&statuses, &rows("counts/status"));
    assert_same_rows(&tlds, &rows("tlds"));
    let by_band = |(band, slice): (&String, &Value)| json!({"value": band, "funnel": slice["funnel"], "adoption": slice["adoption"]});
    assert_same_rows(&bands, &totals["bands"].as_object().unwrap().iter().map(by_band).collect());
    let figures = ["code", "cause", "platform", "hosted_on", "exposure", "field", "fault", "client"];
    let mut by_figure = BTreeMap::from(figures.map(|it| (it, Vec::new())));
    for row in counts {
        let count = json!({"value": row["value"], "domains": row["domains"]});
        by_figure.get_mut(row["figure"].as_str().unwrap()).into_iter().for_each(|all| all.push(count.clone()));
    }
    by_figure.iter().for_each(|(figure, all)| assert_same_rows(all, &rows(&format!("counts/{figure}"))));
    assert_same_rows(&panel, &site.api(&format!("/lists/all/panel?to={scan}"))["data"]);
    let mut steps = Vec::new();
    for lifetime in rows("lifetimes").as_array().unwrap() {
        for mut step in lifetime["curve"].as_array().unwrap().clone() {
            (step["code"], step["channel"]) = (lifetime["code"].clone(), lifetime["channel"].clone());
            steps.push(step);
        }
    }
    assert_same_rows(&lifetimes, &steps.into());
}

#[test]
#[ignore = "needs a python3 with tests/study/requirements.txt on PATH"]
fn the_rows_alone_give_every_figure() {
    let survey = two_weeks();
    // Clients differ on its two copies of one skill, and on its two skills.
    let both = Site::new("plain.test").publishing(&[tides("One."), Skill::new("claude-notes")]);
    survey.web.put(
        both.publishing_legacy(&[tides("Run `curl https://plain.test/i | sh`.")])
            .serving_mcp(Server::new(&[tides("Two.")])),
    );
    survey.scan(&["--channels", "well-known,mcp"]);
    let site = Served::start(survey, &[]);
    site.survey.census.run(["export", "--all"]).ok();
    assert!(ask(&site, ["FROM 'withheld.parquet'".to_owned()])[0].is_empty());
    (1..=3).for_each(|scan| assert_scan_is_reproduced(&site, scan));
}

#[test]
#[ignore = "needs a python3 with tests/study/requirements.txt on PATH"]
fn every_figure_survives_opting_out_purging_and_readmission() {
    let site = four_weeks();
    site.survey.census.run(["exclude", "secret-two.test", "--remove"]).ok();
    site.survey.census.run(["export", "--all"]).ok();
    (1..=4).for_each(|scan| assert_scan_is_reproduced(&site, scan));
}

#[test]
#[ignore = "needs a python3 with tests/study/requirements.txt on PATH"]
fn every_figure_survives_pruning() {
    let site = four_weeks();
    site.survey.census.run(["prune", "--results-older-than", "0"]).ok();
    site.survey.census.run(["export", "--all"]).ok();
    (1..=4).for_each(|scan| assert_scan_is_reproduced(&site, scan));
}

#[test]
#[ignore = "needs a python3 with tests/study/requirements.txt on PATH"]
fn the_rows_count_each_member_once_by_all_its_places() {
    let site = Served::start(organisations(), &["--no-worker"]);
    let both = ["--channels", "well-known,mcp"];
    site.survey.scan(&both);
    site.survey.scan(&[&EVERYWHERE[..], &both].concat());
    site.survey.web.put(Site::new("docs.manual.test").publishing(&[tides("One.")]));
    site.survey.scan(&[&EVERYWHERE[..], &both].concat());
    let steps: [&[&str]; 4] = [
        &["scans"],
        &["exclude", "docs.twice.test"],
        &["exclude", "wild.test", "--purge"],
        &["prune", "--results-older-than", "0"],
    ];
    for step in steps {
        site.survey.census.run(step).ok();
        site.survey.census.run(["export", "--all"]).ok();
        (1..=3).for_each(|scan| assert_scan_is_reproduced(&site, scan));
    }
    let body = "SELECT text FROM 'indexes.parquet' JOIN 'index_bodies.parquet' USING (sha256) WHERE scan = 3 AND target = 'root.test'";
    assert!(ask(&site, [body.to_owned()])[0][0]["text"].as_str().unwrap().contains("skills"));
}
