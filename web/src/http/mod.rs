//! What every route shares: extractors, limits, caching and security headers.

mod etag;
mod extract;
mod rejections;

use std::time::{Duration, Instant};

use axum::extract::{DefaultBodyLimit, MatchedPath, Request};
use axum::http::{Extensions, HeaderMap, HeaderName, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::{Next, from_fn, map_response};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Json, Router};
pub(crate) use extract::{BaseUrl, Path, Query};
use skillcensus_crawler::store::read::Page;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::predicate::{DefaultPredicate, Predicate};
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::cors::{Any, CorsLayer};

use crate::app::App;
use crate::problem::{Problem, Result};
use crate::requester::Requester;

/// What every API route that gives a list answers with.
pub(crate) type JsonPage<T> = Result<Json<Page<T>>>;

const MAX_BODY_BYTES: usize = 16 << 10;
/// How long we may take to produce an answer's headers. A download may then stream for as long as it needs.
const DEADLINE: Duration = Duration::from_secs(30);
pub(crate) const DURATION_METRIC: &str = "skillcensus_http_request_duration_seconds";

const SECURITY_HEADERS: [(HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; style-src 'self'; img-src 'self'; font-src 'self'; form-action 'self'; base-uri 'none'; \
         frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
];

pub(crate) fn wrap(routes: Router) -> Router {
    // A download's ETag and ranges stand for its exact bytes, so it compresses itself.
    let is_no_download = |_, _, headers: &HeaderMap, _: &Extensions| !headers.contains_key(header::ACCEPT_RANGES);
    let worth_compressing = DefaultPredicate::new().and(is_no_download);
    routes
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(CatchPanicLayer::custom(|_| Problem::internal("a handler panicked").into_response()))
        .layer(from_fn(etag::revalidate))
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest).compress_when(worth_compressing))
        .layer(map_response(add_security_headers))
        .layer(from_fn(record_request))
}

/// Lets a page on any site read our data. POST is not allowed, so such a page cannot make its visitors queue checks.
pub(crate) fn cors_for_reads() -> CorsLayer {
    CorsLayer::new()
        .allow_origin(Any)
        .allow_methods([Method::GET, Method::HEAD])
        .allow_headers([header::IF_NONE_MATCH, header::IF_RANGE, header::RANGE])
        .expose_headers([header::ETAG, header::RETRY_AFTER, header::CONTENT_DISPOSITION, header::CONTENT_RANGE])
}

pub(crate) async fn within_deadline(request: Request, next: Next) -> Result<Response> {
    let answer = tokio::time::timeout(DEADLINE, next.run(request)).await;
    answer.map_err(|_| Problem::unavailable("The answer took too long. Try again shortly."))
}

/// No route ends in a slash, so such an address is sent on to the one without it.
pub(crate) async fn no_such_route(uri: Uri) -> Result<Redirect> {
    let path = uri.path().trim_end_matches('/');
    // A browser would read the start of `//host` or `/\host` as another site's name.
    if path == uri.path() || path.is_empty() || path.starts_with("//") || path.contains('\\') {
        return Err(Problem::not_found("There is nothing at this address."));
    }
    Ok(Redirect::permanent(&uri.query().map_or_else(|| path.to_owned(), |query| format!("{path}?{query}"))))
}

pub(crate) async fn wrong_method(method: Method) -> Problem {
    Problem::new(StatusCode::METHOD_NOT_ALLOWED, format!("This address does not take {method}."))
}

async fn add_security_headers(mut response: Response) -> Response {
    response.headers_mut().extend(SECURITY_HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// Records a request's metrics. They are labelled by route, not by URL, so that the number of series stays bounded.
async fn record_request(request: Request, next: Next) -> Response {
    let route = request.extensions().get::<MatchedPath>().map_or("none", MatchedPath::as_str).to_owned();
    let started = Instant::now();
    let response = next.run(request).await;
    let (status, seconds) = (response.status().as_u16(), started.elapsed().as_secs_f64());
    tracing::debug!(route, status, seconds, "answered");
    metrics::counter!("skillcensus_http_requests_total", "route" => route.clone(), "status" => status.to_string())
        .increment(1);
    metrics::histogram!(DURATION_METRIC, "route" => route).record(seconds);
    response
}

pub(crate) async fn limit_requests(app: App, requester: Requester, request: Request, next: Next) -> Result<Response> {
    if requester.is_proxy(&app.settings.trusted_proxies, app.public_url().is_some(), request.headers()) {
        metrics::counter!("skillcensus_http_unattributed_requests_total").increment(1);
        if app.limits.proxy_warnings.admit(&()).is_ok() {
            tracing::warn!(
                "a request came through a proxy without its reader's address, so all such readers share one rate limit. \
                 Have the proxy send X-Forwarded-For, and name it in --trusted-proxy"
            );
        }
    }
    app.limits.requests.admit(&requester)?;
    let permit = app.limits.concurrent_requests.acquire(requester).await?;
    // A query runs on after its client hangs up, so the permit is held in a task that outlives the connection.
    let work = tokio::spawn(async move { (within_deadline(request, next).await, permit) });
    work.await.map_err(Problem::internal)?.0
}

/// A route opts in to the response cache with this layer. It may then read only tables that `DataVersion` covers.
pub(crate) async fn cached(app: App, BaseUrl(base): BaseUrl, request: Request, next: Next) -> Result<Response> {
    if !app.responses.is_enabled() || request.method() != Method::GET {
        return Ok(next.run(request).await);
    }
    // The key has the site's own address, since some pages link to it.
    let key = format!("{base} {}", request.uri());
    // The version is read first, so a response is never older than the version that it is cached under.
    app.responses.get_or_run(key, app.read.data_version().await?, request, next).await
}
