//! The census's dashboard and API. It only reads the store and queues checks: it never fetches anything itself.

mod api;
mod app;
mod assets;
mod checks;
mod downloads;
mod figures;
mod http;
mod key_directory;
mod limits;
mod lookup;
mod monitoring;
mod pages;
mod params;
mod problem;
mod requester;
mod response_cache;
mod view;
mod well_known;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use app::App;
pub use app::Settings;
use axum::Router;
use axum::middleware::{from_fn, from_fn_with_state};
use monitoring::Monitor;
pub use monitoring::{record_metrics, serve_metrics};
use skillcensus_crawler::store::{Store, StoreError};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
pub use view::changes::describe as describe_change;

/// How long requests under way may take to finish once the server is told to stop.
const GRACE: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the web server failed: {0}")]
    Listener(#[from] std::io::Error),
}

/// Answers on `listener` until `stop` is cancelled.
pub async fn serve(
    listener: TcpListener,
    metrics_listener: Option<TcpListener>,
    store: Store,
    settings: Settings,
    stop: CancellationToken,
) -> Result<(), ServeError> {
    let app = App::open(store, settings).await?;
    record_metrics();
    let monitor = Monitor::start(&app.read).await;
    let metrics_server = async {
        match metrics_listener {
            Some(listener) => axum::serve(listener, monitoring::metrics_route(&monitor)).await,
            None => std::future::pending().await,
        }
    };
    let service = routes(&app, &monitor).into_make_service_with_connect_info::<SocketAddr>();
    let server = axum::serve(listener, service).with_graceful_shutdown(stop.clone().cancelled_owned());
    let grace_expired = async {
        stop.cancelled().await;
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        ended = server => ended?,
        ended = metrics_server => ended?,
        () = monitor.run() => {}
        () = grace_expired => {}
        () = app.run_maintenance() => {}
    }
    Ok(())
}

fn routes(app: &App, monitor: &Arc<Monitor>) -> Router {
    let guarded = |routes: Router<App>| {
        routes.layer(from_fn_with_state(app.clone(), http::limit_requests)).layer(from_fn(http::within_deadline))
    };
    let routes = Router::new()
        .merge(guarded(pages::routes(app)).layer(from_fn_with_state(app.clone(), pages::show_problems)))
        .merge(guarded(api::routes(app)).layer(http::cors_for_reads()))
        .merge(guarded(key_directory::routes()))
        .merge(well_known::routes().layer(http::cors_for_reads()))
        .merge(assets::routes())
        .with_state(app.clone())
        .merge(monitoring::health_route(monitor, &app.settings.liveness_probes));
    http::wrap(if app.settings.faces_the_public { routes } else { routes.merge(monitoring::metrics_route(monitor)) })
}
