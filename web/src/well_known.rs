//! The site's own skill index, with one skill on querying the census.

use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;
use skillcensus_crawler::model::Sha256;

use crate::site::Site;

const SKILL: &str = include_str!("../assets/SKILL.md");
const SKILL_PATH: &str = "/.well-known/agent-skills/query-skillcensus/SKILL.md";
/// Short, because a cached index beside a newer skill is a digest mismatch.
const CACHE: &str = "public, max-age=60";

pub(crate) fn routes() -> Router<Site> {
    Router::new().route("/.well-known/agent-skills/index.json", get(index)).route(SKILL_PATH, get(skill))
}

fn skill_text(site: &Site) -> String {
    SKILL.replace("ORIGIN", site.public_url().unwrap_or("the origin that this skill was installed from"))
}

fn frontmatter(key: &str) -> Option<&'static str> {
    SKILL.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(": "))
}

async fn index(State(site): State<Site>) -> impl IntoResponse {
    let index = json!({
        "$schema": "https://schemas.agentskills.io/discovery/0.2.0/schema.json",
        "skills": [{
            "name": frontmatter("name"),
            "type": "skill-md",
            "description": frontmatter("description"),
            "url": SKILL_PATH,
            "digest": Sha256::of(skill_text(&site)),
        }],
    });
    ([(CACHE_CONTROL, CACHE)], Json(index))
}

async fn skill(State(site): State<Site>) -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/markdown; charset=utf-8"), (CACHE_CONTROL, CACHE)], skill_text(&site))
}
