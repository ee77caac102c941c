//! The ways in which simulated sites publish, and go wrong. Each fault is one that real publishers have made.

use serde_json::{Value, json};
use testweb::archive::{Member, tar_gz};
use testweb::build::{INDEX, SCHEMA, Skill, digest, index};
use testweb::{Reply, Site};

use super::population::roll;
use super::skills;

const CODE_HOST: &str = "codehost.example";
const BRANCH_PATH: &str = "/toolkit/skills/raw/refs/heads/main/SKILL.md";

/// Each of these takes a site that publishes `skills` correctly, and breaks it in one way.
pub(crate) const FAULTS: &[fn(Site, &[Skill]) -> Site] = &[
    |site, skills| with_schema(site, skills, "https://agentskills.io/schema/v0.2.0/index.json"),
    |site, skills| serving(site, skills, Reply::markdown(text(&skills[0]).replace('\n', "\r\n"))),
    |site, skills| editing(site, skills, |entry| entry["type"] = json!("documentation")),
    half_migrated,
    |site, skills| serving(site, skills, Reply::html("<!doctype html><title>Sign in</title><form></form>")),
    |site, skills| editing(site, skills, |entry| entry["sha256"] = take(entry, "digest")),
    |site, skills| site.route(INDEX, Reply::json(&json!({"skills": entries(skills)}))),
    |site, skills| serving(site, skills, Reply::not_found()),
    |site, skills| with_schema(site, skills, "https://agentskills.io/schema/v0.2.0/index.json"),
    |site, skills| serving(site, skills, Reply::markdown(text(&skills[0]).trim_end())),
    |site, skills| honestly_serving(site, skills, "skill-md", Reply::markdown("# Our API\n\nSee the docs.\n")),
    |site, skills| editing(site, skills, |entry| entry["digest"] = json!(format!("sha256:{}", "0".repeat(64)))),
    |site, skills| editing(site, skills, |entry| entry["type"] = json!("api")),
    |site, skills| {
        let wrapped = tar_gz(&[("skill/SKILL.md", Member::File(&skills[0].skill_md()))]);
        honestly_serving(site, skills, "archive", Reply::ok("application/gzip", wrapped))
    },
    |site, skills| editing(site, skills, |entry| entry["name"] = json!("Getting Started")),
    |site, skills| serving(site, skills, Reply::ok("application/octet-stream", skills[0].skill_md())),
    |site, skills| serving(site, skills, Reply::status(403)),
];

fn entries(skills: &[Skill]) -> Vec<Value> {
    skills.iter().map(Skill::entry).collect()
}

fn text(skill: &Skill) -> String {
    String::from_utf8_lossy(&skill.skill_md()).into_owned()
}

fn take(entry: &mut Value, field: &str) -> Value {
    entry.as_object_mut().and_then(|fields| fields.remove(field)).unwrap_or_default()
}

fn with_schema(site: Site, skills: &[Skill], schema: &str) -> Site {
    site.route(INDEX, Reply::json(&json!({"$schema": schema, "skills": entries(skills)})))
}

/// A site whose new index is broken, so that clients fall back to the old one.
pub(crate) fn half_migrated(site: Site, skills: &[Skill]) -> Site {
    with_schema(site, skills, &SCHEMA.replace("0.2.0", "v1")).publishing_legacy(skills)
}

/// Changes the first entry of the index.
fn editing(site: Site, skills: &[Skill], edit: impl FnOnce(&mut Value)) -> Site {
    let mut entries = entries(skills);
    edit(&mut entries[0]);
    site.route(INDEX, Reply::json(&index(entries)))
}

/// Answers `reply` for the first skill, whatever the index says.
fn serving(site: Site, skills: &[Skill], reply: Reply) -> Site {
    site.route(&skills[0].path(), reply)
}

/// Like [`serving`], but the index has the right digest for `reply`.
fn honestly_serving(site: Site, skills: &[Skill], kind: &str, reply: Reply) -> Site {
    let site =
        editing(site, skills, |entry| (entry["type"], entry["digest"]) = (json!(kind), json!(digest(&reply.body))));
    serving(site, skills, reply)
}

/// A site that keeps editing its skills, but stopped updating its index in an earlier week.
pub(crate) fn drifting(site: Site, brand: &str, week: u32) -> Site {
    let remembered = week.min(6 + roll(brand, "forgets", 4));
    let skills = [skills::guide(brand, week)];
    let stale = index([skills::guide(brand, remembered).entry()]);
    site.publishing(&skills).route(INDEX, Reply::json(&stale))
}

/// An index that a documentation platform made for its customer.
pub(crate) fn generated(site: Site, brand: &str, week: u32) -> Site {
    if roll(brand, "platform", 3) == 0 {
        let body = format!("Read https://{}/llms.txt, then the page that fits the task.", site.host);
        return site
            .publishing(&[Skill::new("read-the-docs").description("Find answers in this site's docs.").body(&body)]);
    }
    let skills = [skills::guide(brand, week / 6).frontmatter_line(&format!("metadata:\n  mintlify-proj: {brand}"))];
    site.publishing(&skills).publishing_legacy(&skills)
}

fn shared_skill(week: u32) -> Skill {
    skills::guide("toolkit", week / 5)
}

/// Lists a skill that lives on a branch at a code host.
pub(crate) fn on_a_branch(site: Site, week: u32) -> Site {
    editing(site, &[shared_skill(week)], |entry| entry["url"] = json!(format!("https://{CODE_HOST}{BRANCH_PATH}")))
}

pub(crate) fn code_host(week: u32) -> Site {
    Site::new(CODE_HOST).route(BRANCH_PATH, shared_skill(week).artifact())
}
