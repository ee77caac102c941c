//! The pages. None needs a script.

mod about;
mod badge;
mod boards;
mod changes;
mod checks;
mod digests;
mod domains;
mod over_time;
mod reference;
mod samples;
mod scans;
mod skill;
mod skills;
mod study;

use askama::Template;
use axum::Router;
use axum::extract::Request;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use crate::app::App;
use crate::problem::Problem;
use crate::view::layout::Layout;
use crate::view::text;
use crate::{figures, http};

pub(crate) fn routes(app: &App) -> Router<App> {
    let cached = boards::routes()
        .route("/failures/{code}", get(boards::failure))
        .route("/failures/{code}/faults", get(over_time::faults))
        .route("/panel", get(over_time::panel))
        .route("/figures/{file}", get(figures::csv))
        .route("/search", get(domains::search))
        .route("/domains", get(domains::list))
        .route("/domains/{target}", get(domains::latest))
        .route("/domains/{target}/scans/{scan}", get(domains::past))
        .route("/domains/{target}/scans/{scan}/index.json", get(domains::correction))
        .route("/domains/{target}/badge.svg", get(badge::show))
        .route("/domains/{target}/changes.atom", get(changes::feed_of_domain))
        .route("/skills", get(skills::list))
        .route("/skills/{id}", get(skill::show))
        .route("/skills/{id}/versions/{number}/diff", get(skill::diff))
        .route("/changes", get(changes::list))
        .route("/changes.atom", get(changes::feed))
        .route("/scans", get(scans::list))
        .route("/scans/{id}", get(scans::show))
        .route("/scans/{id}/rejudged/{ruleset}", get(scans::rejudged))
        .route("/study", get(study::show))
        .route("/api", get(reference::show))
        .route("/cite", get(about::cite))
        .route_layer(from_fn_with_state(app.clone(), http::cached));
    cached
        .route("/check", get(checks::form).post(checks::submit))
        .route("/checks/{id}", get(checks::show))
        .route("/checks/{id}/index.json", get(checks::correction))
        .route("/checks/{id}/long-tail", post(checks::add_to_long_tail))
        .route("/methodology", get(about::methodology))
        .route("/glossary", get(about::glossary))
        .route("/bot", get(about::bot))
        .method_not_allowed_fallback(http::wrong_method)
        .fallback(http::no_such_route)
}

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage(Problem);

/// Turns a [`Problem`] into a page, keeping its status and headers.
pub(crate) async fn show_problems(app: App, request: Request, next: Next) -> Response {
    let mut response = next.run(request).await;
    let Some(problem) = response.extensions_mut().remove::<Problem>() else { return response };
    let Ok(page) = Layout::new(&app, "", problem.title).around(&ProblemPage(problem)) else { return response };
    let (mut parts, _) = response.into_parts();
    parts.headers.remove(CONTENT_TYPE);
    parts.headers.remove(CONTENT_LENGTH);
    (parts, page).into_response()
}
