//! axum's extractors, with every refusal as a [`Problem`].

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::header::HOST;
use axum::http::request::Parts;
use serde::de::DeserializeOwned;
use url::{Url, form_urlencoded};

use crate::problem::{Problem, Result};
use crate::site::Site;

/// The query string. An empty value, which is what a form sends for a blank field, counts as left out.
pub(crate) struct Query<T>(pub(crate) T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let query = parts.uri.query().unwrap_or_default();
        refuse_nul(query)?;
        let filled = form_urlencoded::parse(query.as_bytes()).filter(|(_, value)| !value.is_empty());
        let filled = form_urlencoded::Serializer::new(String::new()).extend_pairs(filled).finish();
        let fields = serde_urlencoded::Deserializer::new(form_urlencoded::parse(filled.as_bytes()));
        let parsed = serde_path_to_error::deserialize(fields);
        parsed.map(Self).map_err(|error| Problem::bad_request(format!("A parameter is wrong: {error}.")))
    }
}

pub(crate) struct Path<T>(pub(crate) T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        refuse_nul(parts.uri.path())?;
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0)).map_err(|refusal| Problem::new(refusal.status(), refusal.body_text()))
    }
}

pub(crate) struct JsonBody<T>(pub(crate) T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let json = axum::Json::from_request(request, state).await;
        json.map(|json| Self(json.0)).map_err(|refusal| Problem::new(refusal.status(), refusal.body_text()))
    }
}

pub(crate) struct Form<T>(pub(crate) T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Form<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let form = axum::Form::from_request(request, state).await;
        form.map(|form| Self(form.0)).map_err(|refusal| Problem::new(refusal.status(), refusal.body_text()))
    }
}

/// The site's address with no final slash, for the few links that must be absolute.
pub(crate) struct Origin(pub(crate) String);

impl FromRequestParts<Site> for Origin {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self> {
        let asked = || {
            let host = parts.headers.get(HOST)?.to_str().ok()?;
            Some(Url::parse(&format!("http://{host}")).ok()?.origin().ascii_serialization())
        };
        Ok(Self(site.public_url().map(str::to_owned).or_else(asked).unwrap_or_else(|| "http://localhost".to_owned())))
    }
}

/// PostgreSQL refuses NUL in text, so nothing stored can match it.
fn refuse_nul(encoded: &str) -> Result<()> {
    if encoded.contains("%00") { Err(Problem::bad_request("The address holds a NUL character.")) } else { Ok(()) }
}
