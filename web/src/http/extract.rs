//! What a handler can ask for as an argument. Unlike axum's own extractors, these refuse a request with a [`Problem`].

use std::convert::Infallible;
use std::net::SocketAddr;

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::header::HOST;
use axum::http::request::Parts;
use serde::de::DeserializeOwned;
use skillcensus_crawler::store::read::Window;
use url::{Url, form_urlencoded};

use super::rejections;
use crate::app::App;
use crate::params::Paging;
use crate::problem::{Problem, Result};
use crate::requester::Requester;

impl FromRequestParts<App> for App {
    type Rejection = Infallible;

    async fn from_request_parts(_: &mut Parts, app: &App) -> Result<Self, Infallible> {
        Ok(app.clone())
    }
}

/// The query string. An empty value, which is what a form sends for a blank field, counts as left out.
pub(crate) struct Query<T>(pub(crate) T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        Self::parse(parts.uri.query().unwrap_or_default())
    }
}

impl<T: DeserializeOwned> Query<T> {
    pub(crate) fn parse(query: &str) -> Result<Self> {
        refuse_nul(query)?;
        let filled = form_urlencoded::parse(query.as_bytes()).filter(|(_, value)| !value.is_empty());
        let filled = form_urlencoded::Serializer::new(String::new()).extend_pairs(filled).finish();
        let fields = serde_urlencoded::Deserializer::new(form_urlencoded::parse(filled.as_bytes()));
        let parsed = serde_path_to_error::deserialize(fields);
        parsed.map(Self).map_err(|error| rejections::of_query(&error))
    }
}

pub(crate) struct Path<T>(pub(crate) T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        refuse_nul(parts.uri.path())?;
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0)).map_err(|rejection| rejections::of_path(&rejection))
    }
}

/// The dashboard's own address with no final slash, for the few links that must be absolute.
pub(crate) struct BaseUrl(pub(crate) String);

impl FromRequestParts<App> for BaseUrl {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let asked = || {
            let host = parts.headers.get(HOST)?.to_str().ok()?;
            Some(Url::parse(&format!("http://{host}")).ok()?.origin().ascii_serialization())
        };
        Ok(Self(app.public_url().map(str::to_owned).or_else(asked).unwrap_or_else(|| "http://localhost".to_owned())))
    }
}

impl FromRequestParts<App> for Requester {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let ConnectInfo(peer) =
            ConnectInfo::<SocketAddr>::from_request_parts(parts, app).await.map_err(Problem::internal)?;
        Ok(Self::behind(&app.settings.trusted_proxies, peer.ip(), &parts.headers))
    }
}

/// The page of a list that `limit` and `cursor` ask for.
impl FromRequestParts<App> for Window {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        Query::<Paging>::from_request_parts(parts, app).await?.0.window()
    }
}

/// PostgreSQL refuses NUL in text, so nothing stored can match it.
fn refuse_nul(encoded: &str) -> Result<()> {
    if encoded.contains("%00") { Err(Problem::bad_request("The address holds a NUL character.")) } else { Ok(()) }
}
