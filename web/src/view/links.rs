//! Addresses within the site.

use std::convert::Infallible;
use std::fmt;
use std::fmt::Display;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use skillcensus_verify::model::Source;
use url::form_urlencoded;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

/// A path and its parameters. As a handler's argument, it is the address that was requested.
#[derive(Clone, Default)]
pub(crate) struct Link {
    pub(crate) path: String,
    pub(crate) pairs: Vec<(String, String)>,
}

impl Link {
    pub(crate) fn to(path: impl Into<String>) -> Self {
        Self { path: path.into(), pairs: Vec::new() }
    }

    /// Another path, with the same parameters.
    pub(crate) fn at(&self, path: &str) -> Self {
        Self { path: path.to_owned(), pairs: self.pairs.clone() }
    }

    pub(crate) fn with(&self, name: &str, value: impl Display) -> Self {
        let mut link = self.without(name);
        link.pairs.push((name.to_owned(), value.to_string()));
        link
    }

    pub(crate) fn with_some(&self, name: &str, value: Option<impl Display>) -> Self {
        value.map_or_else(|| self.clone(), |value| self.with(name, value))
    }

    pub(crate) fn without(&self, name: &str) -> Self {
        Self { path: self.path.clone(), pairs: self.pairs.iter().filter(|pair| pair.0 != name).cloned().collect() }
    }

    pub(crate) fn only(&self, names: &[&str]) -> Self {
        let pairs = self.pairs.iter().filter(|pair| names.contains(&pair.0.as_str())).cloned().collect();
        Self { path: self.path.clone(), pairs }
    }

    /// The same path, with only the parameters that choose a list, a scan and a period.
    pub(crate) fn choice(&self) -> Self {
        self.only(&["list", "scan", "weeks"])
    }

    pub(crate) fn query(&self) -> String {
        form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.pairs).finish()
    }

    /// A parameter's value, or an empty string if there is no such parameter.
    pub(crate) fn get(&self, name: &str) -> &str {
        self.pairs.iter().find(|pair| pair.0 == name).map_or("", |pair| &pair.1)
    }
}

impl Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let query = self.query();
        write!(f, "{}{}{query}", self.path, if query.is_empty() { "" } else { "?" })
    }
}

impl<S: Sync> FromRequestParts<S> for Link {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes()).into_owned();
        Ok(Self { path: parts.uri.path().to_owned(), pairs: pairs.filter(|pair| !pair.1.is_empty()).collect() })
    }
}

pub(crate) fn segment(text: impl Display) -> String {
    utf8_percent_encode(&text.to_string(), RESERVED).to_string()
}

pub(crate) fn domain(target: impl Display) -> String {
    format!("/domains/{}", segment(target))
}

/// The permalink of one result.
pub(crate) fn result(target: impl Display, scan: impl Display) -> String {
    format!("{}/scans/{scan}", domain(target))
}

/// A skill, as one scan saw it and at one source if those are given.
pub(crate) fn skill(id: i32, scan: Option<i32>, source: Option<Source>) -> Link {
    Link::to(format!("/skills/{id}")).with_some("scan", scan).with_some("source", source)
}

/// The page of a finding code, with the figures of `scan` if that is given.
pub(crate) fn rule(code: impl Display, scan: Option<i32>) -> Link {
    Link::to(format!("/failures/{code}")).with_some("scan", scan)
}

/// The members of the fixed panel from one scan to another, with their results in the last.
pub(crate) fn panel(from: i32, to: i32) -> Link {
    Link::to("/panel").with("from", from).with("to", to).with("scan", to)
}

/// Those members of a `panel` that published in `scan`.
pub(crate) fn publishers_in(panel: &Link, scan: i32) -> Link {
    panel.with("scan", scan).with("publishing", true)
}

pub(crate) fn domains_of(scan: impl Display) -> Link {
    Link::to("/domains").with("scan", scan)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_one_segment_and_a_value_stays_a_value() {
        assert_eq!(result("mcp+https://a.test/m?x#", 3), "/domains/mcp%2Bhttps%3A%2F%2Fa.test%2Fm%3Fx%23/scans/3");
        assert_eq!(domains_of(1).with("q", "a").with("q", "&b=\"").to_string(), "/domains?scan=1&q=%26b%3D%22");
    }
}
