use serde_json::json;
use skillcensus_verify::model::{Report, Sha256};

use super::*;

/// A report that lists one skill, `tides`, if it has `files`.
fn report(status: &str, files: Option<&str>) -> Report {
    let skill = |files| {
        json!({
            "name": "tides", "source": "agent-skills", "digest": "verified", "content": Sha256::of(files),
            "exposes": [{"kind": "scripts", "detail": ""}], "clients": {}, "client_reasons": {},
        })
    };
    let report = json!({
        "target": "alpha.test", "status": status, "findings": [], "skills": Vec::from_iter(files.map(skill)),
        "indexes": [], "mcp": [], "links": [], "requests": [],
    });
    serde_json::from_value(report).unwrap()
}

/// Cohorts 0 to 4.
fn tally(scan: i32, curated: bool) -> ScanTally {
    let results = [
        (Stratum::List, Some(1), "valid"),
        (Stratum::List, Some(1_000), "valid"),
        (Stratum::List, Some(1_001), "broken"),
        (Stratum::List, None, "absent"),
        (Stratum::List, None, "blocked"),
        (Stratum::Link, None, "valid"),
    ];
    let facets = results.map(|(.., status)| facets_of(&report(status, None)));
    let rows = results.iter().zip(&facets).map(|(&(stratum, rank, _), facets)| (stratum, rank, &facets[..]));
    let (cohorts, positions) = group_into_cohorts(rows);
    assert_eq!(positions, [0, 0, 1, 2, 3, 4]);
    let plan = serde_json::from_value(json!({"channels": ["well-known"]})).unwrap();
    ScanTally { scan, curated, plan, cohorts: (0..).zip(cohorts).collect() }
}

fn stages(funnel: Funnel) -> [u32; 5] {
    [funnel.listed, funnel.conclusive, funnel.publishing, funnel.well_formed, funnel.verified]
}

#[test]
fn each_status_reaches_its_stages() {
    for (status, expected) in [
        ("blocked", "listed"),
        ("absent", "conclusive listed"),
        ("broken", "conclusive listed publishing"),
        ("legacy", "conclusive listed publishing well-formed"),
        ("valid", "conclusive listed publishing verified well-formed"),
    ] {
        let facets = facets_of(&report(status, None));
        assert_eq!(Vec::from_iter(facets.iter().filter_map(|it| it.strip_prefix("stage:"))).join(" "), expected);
    }
}

#[test]
fn only_members_count_and_only_a_sample_gets_rates() {
    for (curated, adoption) in [(false, Rate::new(3, 4)), (true, None)] {
        let totals = tally(1, curated).totals(&PublisherTally::default(), None);
        assert_eq!((stages(totals.funnel), totals.adoption, totals.mcp), ([5, 4, 3, 2, 2], adoption, None));
        assert_eq!(stages(totals.bands[&Band::Thousand].funnel), [2; 5]);
        assert_eq!(stages(totals.bands[&Band::TenThousand].funnel), [1, 1, 1, 0, 0]);
        assert_eq!(Vec::from_iter(totals.strata.keys()), [&Stratum::Link]);
    }
    let tlds = tally(1, false).by_tld(vec![("test".into(), 0, 1), ("test".into(), 2, 1), ("example".into(), 4, 1)]);
    assert_eq!((tlds.len(), tlds["test"].adoption), (1, Rate::new(1, 2)));
}

#[test]
fn a_name_is_shared_when_its_contents_differ() {
    for (contents, expected) in [(&["a", "a"][..], [2, 1, 0]), (&["a", "a", "b"], [3, 2, 3])] {
        let mut publishers = PublisherTally::default();
        contents.iter().for_each(|files| publishers.add(&report("valid", Some(files)), None));
        publishers.add(&report("blocked", Some("unpublished")), None);
        let skills = publishers.skill_totals();
        assert_eq!([skills.listed, skills.distinct_contents, skills.name_shared], expected);
        assert_eq!(skills.exposures.values().sum::<u32>(), skills.listed);
    }
}
