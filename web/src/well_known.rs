//! The site's own skill index, with one skill on querying the census.

use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;
use skillcensus_crawler::model::Sha256;

use crate::app::App;

const SKILL: &str = include_str!("../assets/SKILL.md");
const SKILL_PATH: &str = "/.well-known/agent-skills/query-skillcensus/SKILL.md";
/// The time is short, because a client that has a cached index and a newer skill would see a digest mismatch.
const CACHE: &str = "public, max-age=60";

pub(crate) fn routes() -> Router<App> {
    Router::new().route("/.well-known/agent-skills/index.json", get(index)).route(SKILL_PATH, get(skill))
}

fn skill_text(app: &App) -> String {
    SKILL.replace("ORIGIN", app.public_url().unwrap_or("the origin that this skill was installed from"))
}

fn frontmatter(key: &str) -> Option<&'static str> {
    SKILL.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(": "))
}

async fn index(app: App) -> impl IntoResponse {
    let index = json!({
        "$schema": "https://schemas.agentskills.io/discovery/0.2.0/schema.json",
        "skills": [{
            "name": frontmatter("name"),
            "type": "skill-md",
            "description": frontmatter("description"),
            "url": SKILL_PATH,
            "digest": Sha256::of(skill_text(&app)),
        }],
    });
    ([(CACHE_CONTROL, CACHE)], Json(index))
}

async fn skill(app: App) -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/markdown; charset=utf-8"), (CACHE_CONTROL, CACHE)], skill_text(&app))
}
