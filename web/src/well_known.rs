//! The site's own skill on querying the census, published by the code behind `skillcensus build`.

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::get;
use skillcensus_verify::publish::{Layouts, SkillFolder, build};

use crate::app::App;

const SKILL: &str = include_str!("../assets/SKILL.md");
const FILES: [(&str, &str); 2] = [
    (".well-known/agent-skills/index.json", "application/json"),
    (".well-known/agent-skills/query-skillcensus/SKILL.md", "text/markdown; charset=utf-8"),
];
/// The time is short, because a client that has a cached index and a newer skill would see a digest mismatch.
const CACHE: &str = "public, max-age=60";

pub(crate) fn routes() -> Router<App> {
    FILES.into_iter().fold(Router::new(), |router, (path, media_type)| {
        router.route(&format!("/{path}"), get(move |app: App| async move { file(&app, path, media_type) }))
    })
}

fn file(app: &App, path: &str, media_type: &'static str) -> impl IntoResponse + use<> {
    let origin = app.public_url().unwrap_or("the origin that this skill was installed from");
    let mut skill = SkillFolder::new("query-skillcensus", "web");
    skill.add("SKILL.md", SKILL.replace("ORIGIN", origin), false);
    let bytes = build(&[skill], Layouts::Current).ok().and_then(|output| output.tree?.remove(path));
    ([(CONTENT_TYPE, media_type), (CACHE_CONTROL, CACHE)], bytes.expect("the site's own skill has no error"))
}
