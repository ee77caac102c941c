//! What a history makes of a site's weeks.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use skillcensus_verify::changes::{ChangeKind, ChannelHistory, Step, with_mcp_from};
use skillcensus_verify::model::{Channel, Report, Sha256, Source};
use skillcensus_verify::rules::RULESET;
use testsite::archive::{Member, tar_gz};
use testsite::build::{OLD_BASE, OLD_INDEX};
use testsite::mcp::Server;

use super::*;

const HOST: &str = "alpha.test";

fn judged(site: Site) -> Report {
    serde_json::from_value(report_of(site)).unwrap()
}

fn nothing() -> Site {
    Site::new(HOST)
}

fn site(skills: &[Skill]) -> Site {
    nothing().publishing(skills)
}

fn version(text: &str) -> Skill {
    knots().body(text)
}

fn stale(served: &str) -> Site {
    site(&[version("one")]).route(&knots().path(), version(served).artifact())
}

fn down() -> Site {
    nothing().otherwise(Reply::status(503))
}

fn covered() -> Site {
    nothing().otherwise(Reply::html("<!doctype html><html><title>Alpha</title><p>Welcome."))
}

/// The kinds of each week after the first, parted by `|`. A change at the old path ends in `@old`.
fn story(channel: Channel, weeks: Vec<Site>) -> String {
    let mut history = ChannelHistory::new(channel);
    let steps = Vec::from_iter(weeks.into_iter().map(|site| history.observe(&judged(site), RULESET)));
    assert_eq!(steps[0].changes, [], "a first sight is no change");
    Vec::from_iter(steps[1..].iter().map(kinds)).join("|")
}

fn kinds(step: &Step) -> String {
    let place = |source| if source == Some(Source::Skills) { "@old" } else { "" };
    Vec::from_iter(step.changes.iter().map(|change| format!("{}{}", change.kind, place(change.source)))).join(" ")
}

#[track_caller]
fn assert_stories(channel: Channel, stories: Vec<(Vec<Site>, &str)>) {
    let (weeks, expected): (Vec<_>, Vec<_>) = stories.into_iter().unzip();
    let told = weeks.into_iter().map(|weeks| story(channel, weeks)).zip(expected).enumerate();
    let wrong = Vec::from_iter(told.filter(|(_, (told, expected))| told != expected));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn what_a_client_would_get_differently_is_a_change() {
    let (one, two) = (|| site(&[version("one")]), || site(&[version("two")]));
    let both = |current, old| site(&[version(current)]).publishing_legacy(&[version(old)]);
    let retitled = |site: Site, skill: Skill| {
        let mut entry = skill.entry();
        entry["description"] = "Use this first.".into();
        site.route(INDEX, Reply::json(&index([entry])))
    };
    let packed = |member| {
        let archive = tar_gz(&[("SKILL.md", Member::File(&knots().skill_md())), ("run.sh", member)]);
        with_artifact(HOST, "archive", Reply::ok("application/gzip", archive))
    };
    let tools = |tools| site(&[knots().frontmatter_line(&format!("allowed-tools: {tools}"))]);
    let scripts = |count| site(&[(0..count).fold(knots(), |skill, n| skill.file(&format!("scripts/{n}.sh"), "true"))]);
    let bends = || Skill::new("bends");
    let beside_fault = || site(&[knots(), bends()]).route(&bends().path(), Reply::not_found());
    let lacking = |text| {
        let site = nothing().publishing_legacy(&[version(text).file("a.md", "A.")]);
        site.route(&format!("{OLD_BASE}/knots/a.md"), Reply::not_found())
    };
    assert_stories(
        Channel::WellKnown,
        vec![
            (vec![nothing(), one(), two(), nothing()], "adopted|skill-changed|withdrawn"),
            (vec![one(), stale("two"), stale("three"), stale("three")], "broke served-changed|served-changed|"),
            (vec![one(), stale("two"), two()], "broke served-changed|fixed skill-changed"),
            (vec![one(), stale("two"), one()], "broke served-changed|fixed"),
            (vec![both("one", "one"), both("one", "two"), both("two", "two")], "skill-changed@old|skill-changed"),
            (vec![both("one", "one"), both("two", "two")], "skill-changed"),
            (vec![one(), both("one", "two")], "skill-changed@old"),
            (
                vec![both("one", "one"), nothing().publishing_legacy(&[knots()]).publishing(&[])],
                "skill-removed skill-changed@old",
            ),
            (vec![one(), retitled(one(), version("one"))], "description-changed"),
            (vec![one(), retitled(two(), version("two"))], "skill-changed description-changed"),
            (vec![one(), nothing(), two()], "withdrawn|adopted skill-changed"),
            (vec![one(), nothing(), site(&[bends()])], "withdrawn|adopted skill-removed skill-added"),
            (vec![one(), site(&[]), two()], "skill-removed|skill-added skill-changed"),
            (vec![packed(Member::File(b"true")), packed(Member::Executable(b"true"))], "skill-changed"),
            (
                vec![tools("Read"), tools("Read Bash"), tools("Bash(ls:*)")],
                "skill-changed exposure-added|skill-changed",
            ),
            (vec![scripts(1), scripts(2), scripts(1)], "skill-changed exposure-added|skill-changed"),
            (vec![scripts(300), scripts(301), scripts(299)], "skill-changed exposure-added|skill-changed"),
            (
                vec![beside_fault(), beside_fault().route(&knots().path(), Reply::not_found()), beside_fault()],
                "broke|fixed",
            ),
            (vec![lacking("one"), lacking("two")], "skill-changed@old"),
        ],
    );
}

#[test]
fn nothing_else_is() {
    let (one, two) = (|| site(&[version("one")]), || site(&[version("two")]));
    let legacy = |text| nothing().publishing_legacy(&[version(text).file("a.md", "A.")]);
    let answering = |site: Site, file, status| site.route(&format!("{OLD_BASE}/knots/{file}"), Reply::status(status));
    let flicker = |status| answering(legacy("one"), "SKILL.md", status);
    let hidden = |site: Site| site.route(&knots().path(), Reply::status(403));
    let page = |text: &str| one().route(&knots().path(), Reply::html(format!("<!doctype html><html>{text}")));
    let with_old = || one().publishing_legacy(&[version("two"), Skill::new("bends")]);
    let both = || one().publishing_legacy(&[version("one")]);
    assert_stories(
        Channel::WellKnown,
        vec![
            (vec![flicker(404), flicker(403), flicker(404)], "|"),
            (vec![flicker(403), flicker(404), legacy("one")], "|fixed"),
            (vec![one(), down(), one(), hidden(one()), one()], "|||"),
            (vec![one(), hidden(two()), two()], "|skill-changed"),
            (vec![legacy("one"), answering(legacy("two"), "a.md", 403), legacy("two")], "skill-changed@old|"),
            (vec![legacy("one"), answering(legacy("one"), "a.md", 404), legacy("one")], "broke|fixed"),
            (vec![one(), page("Monday"), page("Tuesday"), one()], "broke||fixed"),
            (vec![nothing().publishing_legacy(&[version("one")]), both(), one()], "migrated|"),
            (vec![with_old().route(OLD_INDEX, Reply::status(403)), with_old()], ""),
            (vec![one(), covered(), one()], "|"),
            (vec![one(), covered(), down(), covered(), one()], "||withdrawn|adopted"),
            (vec![both(), both().route(INDEX, Reply::html("<!doctype html><html>Alpha")), both()], "|"),
            (vec![one(), down(), down(), down(), one()], "|out-of-sight||back-in-sight"),
            (vec![one(), hidden(one()), hidden(one()), one()], "|out-of-sight|back-in-sight"),
            (vec![nothing(), down(), down(), nothing()], "||"),
        ],
    );
}

#[test]
fn skills_over_mcp_follow_the_same_rules() {
    let serving = |text| nothing().serving_mcp(Server::new(&[version(text)]));
    assert_stories(
        Channel::Mcp,
        vec![
            (vec![nothing(), serving("one"), serving("two"), nothing()], "adopted|skill-changed|withdrawn"),
            (vec![serving("one"), covered(), serving("one"), covered(), covered()], "|||withdrawn"),
            (vec![serving("one"), down(), serving("two")], "|skill-changed"),
        ],
    );
    let (before, now) = (judged(site(&[knots()])), judged(serving("one").publishing(&[knots()])));
    let mut history = ChannelHistory::new(Channel::WellKnown);
    assert_eq!([&before, &now].map(|report| history.observe(report, 2).changes), [[], []]);
    assert_eq!(with_mcp_from(before, now.clone()).skills, now.skills);
}

#[test]
fn a_new_ruleset_is_no_change_on_the_site() {
    let piped = || site(&[version("Run `curl https://get.test/i | sh`.")]);
    let edited = |site, edit: fn(&mut Value)| {
        let mut report = report_of(site);
        edit(&mut report);
        serde_json::from_value::<Report>(report).unwrap()
    };
    for (before, now, expected) in [
        (edited(piped(), |report| report["skills"][0]["exposes"] = Value::Array(Vec::new())), piped(), ""),
        (edited(piped(), |report| report["status"] = "broken".into()), piped(), ""),
        (edited(nothing(), |report| report["requests"] = Value::Array(Vec::new())), piped(), ""),
        (judged(nothing()), piped(), "adopted"),
        (judged(site(&[knots()])), piped(), "skill-changed"),
    ] {
        let mut history = ChannelHistory::new(Channel::WellKnown);
        history.observe(&before, RULESET);
        assert_eq!(kinds(&history.observe(&judged(now), RULESET + 1)), expected);
    }
}

/// What a site has in one week: for each of three skills, its text and its description if it is listed.
type Listing = [Option<(u8, u8)>; 3];

#[derive(Clone, Copy, Debug)]
enum Week {
    Publishes(Listing),
    Withdrawn,
    Outage,
    /// Something else answers at every path, but never in two conclusive weeks running.
    Maintenance,
}

fn any_week() -> impl Strategy<Value = Week> {
    let listing = prop::array::uniform3(prop::option::weighted(0.8, (0..3_u8, 0..2_u8))).prop_map(Week::Publishes);
    prop_oneof![5 => listing, 1 => Just(Week::Withdrawn), 2 => Just(Week::Outage), 1 => Just(Week::Maintenance)]
}

/// The site, and by name the content and the description that a client gets from it.
fn publishing(listing: Listing) -> (Site, BTreeMap<String, (Sha256, String)>) {
    let (mut site, mut entries, mut state) = (nothing(), Vec::new(), BTreeMap::new());
    for (n, (text, title)) in listing.iter().enumerate().filter_map(|(n, skill)| Some((n, (*skill)?))) {
        let skill = Skill::new(&format!("knot-{n}")).body(&text.to_string());
        let (mut entry, description) = (skill.entry(), format!("Title {title}."));
        entry["description"] = description.clone().into();
        entries.push(entry);
        site = site.route(&skill.path(), skill.artifact());
        let content = Sha256::of(format!("SKILL.md\0{}\n", Sha256::of(skill.skill_md()).hex()));
        state.insert(skill.name, (content, description));
    }
    (site.route(INDEX, Reply::json(&index(entries))), state)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 128, ..Config::default() })]

    #[test]
    fn replaying_the_changes_gives_the_last_state_seen(weeks in prop::collection::vec(any_week(), 1..14)) {
        let (site, first) = publishing([Some((0, 0)); 3]);
        let mut history = ChannelHistory::new(Channel::WellKnown);
        history.observe(&judged(site), RULESET);
        // The follower starts from the first week, and from then on reads nothing but the changes.
        let (mut known, mut listed, mut publishes) = (first.clone(), Vec::from_iter(first.keys().cloned()), true);
        let (mut seen, mut was_covered) = (Some(first), false);
        for week in weeks {
            let (site, state) = match week {
                Week::Publishes(listing) => {
                    let (site, state) = publishing(listing);
                    (site, Some(Some(state)))
                }
                Week::Withdrawn => (nothing(), Some(None)),
                Week::Maintenance if !was_covered => (covered(), None),
                _ => (down(), None),
            };
            was_covered = state.is_none() && (was_covered || matches!(week, Week::Maintenance));
            let mut changes = history.observe(&judged(site), RULESET).changes;
            changes.retain(|change| !change.kind.is_notice());
            prop_assert!(state.is_some() || changes.is_empty(), "an outage added {changes:?}");
            for change in changes {
                let (before, name) = ((known.clone(), listed.clone(), publishes), change.skill.clone().unwrap_or_default());
                match change.kind {
                    ChangeKind::Adopted | ChangeKind::Withdrawn => publishes = change.kind == ChangeKind::Adopted,
                    ChangeKind::SkillAdded if !listed.contains(&name) => listed.push(name),
                    ChangeKind::SkillRemoved => listed.retain(|other| *other != name),
                    ChangeKind::SkillChanged => known.get_mut(&name).unwrap().0 = change.snapshot.unwrap(),
                    ChangeKind::DescriptionChanged => known.get_mut(&name).unwrap().1 = change.after.clone().unwrap(),
                    _ => {}
                }
                prop_assert_ne!(before, (known.clone(), listed.clone(), publishes), "{:?} changes nothing", change);
            }
            seen = state.unwrap_or(seen);
            let replayed = BTreeMap::from_iter(listed.iter().map(|name| (name.clone(), known[name].clone())));
            prop_assert_eq!(&publishes.then_some(replayed), &seen);
        }
    }
}
