//! What can be checked: a host with an optional port and base path, or an MCP endpoint.

use std::fmt;
use std::net::Ipv4Addr;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::{Host, Position, Url};

const MCP_PREFIX: &str = "mcp+";
/// Well below PostgreSQL's limit on an index key.
const MAX_BYTES: usize = 1024;

/// A target in its one canonical spelling: `example.org`, `example.org:8443/docs` or `mcp+https://example.org/mcp`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(transparent)]
pub struct Target(String);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    #[error("it is empty")]
    Empty,
    #[error("it is longer than {MAX_BYTES} bytes")]
    TooLong,
    #[error("only https, http and mcp+https addresses can be checked")]
    Scheme,
    #[error("it holds a user name or is an email address")]
    Credentials,
    #[error("it is a single label, not a domain")]
    SingleLabel,
    #[error("it is not a host name")]
    NotAHost,
}

impl Target {
    /// Reads a target as people type or paste it. A base path is kept, and an address is cut at `/.well-known/`.
    pub fn parse(text: &str) -> Result<Self, TargetError> {
        let text = text.trim();
        if text.is_empty() {
            return Err(TargetError::Empty);
        }
        if text.len() > 4 * MAX_BYTES {
            return Err(TargetError::TooLong);
        }
        // Ranked lists hold millions of names that need none of the work below.
        if is_plain_name(text) {
            return Ok(Self(text.to_owned()));
        }
        let is_endpoint = text.get(..MCP_PREFIX.len()).is_some_and(|start| start.eq_ignore_ascii_case(MCP_PREFIX));
        let url = parse_url(if is_endpoint { &text[MCP_PREFIX.len()..] } else { text })?;
        let host = checked_host(&url)?;
        let port = url.port().filter(|port| is_endpoint || *port != 443).map(|port| format!(":{port}"));
        let port = port.unwrap_or_default();
        let canonical = if is_endpoint {
            format!("{MCP_PREFIX}{}://{host}{port}{}", url.scheme(), &url[Position::BeforePath..Position::AfterQuery])
        } else {
            let path = format!("{}/", url.path());
            let base = path.split("/.well-known/").next().unwrap_or_default();
            format!("{host}{port}{}", base.trim_end_matches('/'))
        };
        if canonical.len() > MAX_BYTES { Err(TargetError::TooLong) } else { Ok(Self(canonical)) }
    }

    /// For text that was a `Target` when it was stored.
    pub fn from_stored(text: String) -> Self {
        Self(text)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The URL of an `mcp+` target.
    pub fn mcp_endpoint(&self) -> Option<&str> {
        self.0.strip_prefix(MCP_PREFIX)
    }

    /// The host with its port, if it has one.
    pub fn authority(&self) -> &str {
        let rest = self.mcp_endpoint().and_then(|url| url.split_once("://")).map_or(&*self.0, |(_, rest)| rest);
        rest.split('/').next().unwrap_or(rest)
    }

    pub fn host(&self) -> &str {
        let authority = self.authority();
        match authority.rsplit_once(':') {
            Some((host, port)) if !port.ends_with(']') => host,
            _ => authority,
        }
    }

    /// Whether the host is an IP address rather than a name.
    pub fn is_address(&self) -> bool {
        self.host().starts_with('[') || self.host().parse::<Ipv4Addr>().is_ok()
    }

    /// The same target without its base path. An MCP endpoint keeps its path, which is what names it.
    pub fn without_path(&self) -> Self {
        if self.mcp_endpoint().is_some() { self.clone() } else { Self(self.authority().to_owned()) }
    }

    /// The root of its site: the same target with neither a base path nor `www.` before a registrable domain.
    pub fn root(&self) -> Self {
        let rooted = self.without_path();
        let bare = rooted.0.strip_prefix("www.").map(|bare| Self(bare.to_owned()));
        bare.filter(|bare| bare.www().as_ref() == Some(&rooted)).unwrap_or(rooted)
    }

    /// The name that someone registered, by the Public Suffix List; the host itself if it has none.
    pub fn registrable_domain(&self) -> &str {
        psl::domain_str(self.host()).filter(|_| !self.is_address()).unwrap_or(self.host())
    }

    /// The last label of the host; empty for an address.
    pub fn top_level_domain(&self) -> &str {
        self.host().rsplit('.').next().filter(|_| !self.is_address()).unwrap_or_default()
    }

    /// The `www.` twin of a registrable domain. Under a public suffix that host would be someone else's.
    pub fn www(&self) -> Option<Self> {
        self.with_subdomain("www").filter(|www| www.registrable_domain() == self.host())
    }

    /// `label` in front of the host, keeping the port and base path.
    pub fn with_subdomain(&self, label: &str) -> Option<Self> {
        if self.mcp_endpoint().is_some() || self.is_address() {
            return None;
        }
        Self::parse(&format!("{label}.{}", self.0)).ok()
    }
}

fn parse_url(text: &str) -> Result<Url, TargetError> {
    // The URL parser would silently drop tabs and line breaks, and so join two words into one name.
    if text.contains(char::is_control) {
        return Err(TargetError::NotAHost);
    }
    let has_scheme = text.split_once("://").is_some_and(|(scheme, _)| !scheme.contains(['/', '?', '#']));
    let url = if has_scheme { Url::parse(text) } else { Url::parse(&format!("https://{text}")) };
    match url.map_err(|_| TargetError::NotAHost)? {
        url if !matches!(url.scheme(), "https" | "http") => Err(TargetError::Scheme),
        url if !url.username().is_empty() || url.password().is_some() => Err(TargetError::Credentials),
        url => Ok(url),
    }
}

fn checked_host(url: &Url) -> Result<String, TargetError> {
    match url.host().ok_or(TargetError::NotAHost)? {
        Host::Domain(name) => match name.strip_suffix('.').unwrap_or(name) {
            name if !is_host_name(name) => Err(TargetError::NotAHost),
            name if !name.contains('.') => Err(TargetError::SingleLabel),
            name => Ok(name.to_owned()),
        },
        address => Ok(address.to_string()),
    }
}

fn is_host_name(name: &str) -> bool {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && !label.starts_with('-')
            && !label.ends_with('-')
            && label.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    };
    name.len() <= 253 && name.split('.').all(is_label)
}

/// A name that is canonical already. Punycode and numeric endings (which may spell an address) need the full parser.
fn is_plain_name(text: &str) -> bool {
    is_host_name(text)
        && !text.contains("xn--")
        && text.rsplit_once('.').is_some_and(|(_, last)| last.starts_with(|first: char| first.is_ascii_lowercase()))
}

impl FromStr for Target {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(text)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn typed_and_pasted_addresses_have_one_spelling() {
        for (typed, canonical) in [
            (" HTTPS://Alpha.test./Docs/?x=1#top ", "alpha.test/Docs"),
            ("http://alpha.test:80/", "alpha.test"),
            ("http://alpha.test:443/", "alpha.test"),
            ("alpha.test:8443/docs/.well-known/agent-skills/index.json", "alpha.test:8443/docs"),
            ("alpha.test/.well-known", "alpha.test"),
            ("alpha.test/?next=https://beta.test", "alpha.test"),
            ("bücher.test", "xn--bcher-kva.test"),
            ("gov.uk", "gov.uk"),
            ("0x7f.1", "127.0.0.1"),
            ("MCP+https://Alpha.test:443/mcp/?team=a#x", "mcp+https://alpha.test/mcp/?team=a"),
        ] {
            assert_eq!(Target::parse(typed).unwrap().as_str(), canonical, "{typed}");
        }
    }

    #[test]
    fn what_is_no_target_says_why() {
        for (typed, error) in [
            (" ", TargetError::Empty),
            ("localhost", TargetError::SingleLabel),
            ("_wildcard_.test", TargetError::NotAHost),
            ("alpha..test", TargetError::NotAHost),
            ("alpha.test\tbeta.test", TargetError::NotAHost),
            ("ftp://alpha.test", TargetError::Scheme),
            ("post@alpha.test", TargetError::Credentials),
            (&format!("alpha.test/{}", "a".repeat(2000)), TargetError::TooLong),
        ] {
            assert_eq!(Target::parse(typed), Err(error), "{typed}");
        }
    }

    #[test]
    fn a_target_knows_its_parts() {
        let parts = |text| {
            let target = Target::parse(text).unwrap();
            [target.host(), target.registrable_domain(), target.top_level_domain()].map(str::to_owned)
        };
        assert_eq!(parts("docs.alpha.co.uk:8443/a"), ["docs.alpha.co.uk", "alpha.co.uk", "uk"]);
        assert_eq!(parts("mcp+https://api.alpha.test/mcp"), ["api.alpha.test", "alpha.test", "test"]);
        assert_eq!(parts("[::1]:8443"), ["[::1]", "[::1]", ""]);
        assert_eq!(parts("[::1]"), ["[::1]", "[::1]", ""]);
    }

    #[test]
    fn the_root_has_no_path_and_no_www_but_is_never_another_owners() {
        for (typed, root) in [
            ("https://www.alpha.test:8443/blog/post?x", "alpha.test:8443"),
            ("docs.alpha.test/a", "docs.alpha.test"),
            ("www.github.io", "www.github.io"),
            ("mcp+https://www.alpha.test/mcp", "mcp+https://www.alpha.test/mcp"),
        ] {
            assert_eq!(Target::parse(typed).unwrap().root().as_str(), root);
        }
    }

    #[test]
    fn only_a_registrable_domain_has_a_www_twin() {
        let www = |text| Target::parse(text).unwrap().www().map(|twin| twin.0);
        assert_eq!(www("alpha.co.uk:8443/docs").as_deref(), Some("www.alpha.co.uk:8443/docs"));
        for text in ["docs.alpha.test", "www.alpha.test", "github.io", "127.0.0.1", "mcp+https://alpha.test/mcp"] {
            assert_eq!(www(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn the_canonical_form_is_a_fixed_point(text in "(mcp\\+)?(https?://)?[a-cA0-9é_.-]{1,9}\\.[a-c0-9]{1,3}(:[0-9]{1,3})?[/a.%?# é]{0,8}") {
            if let Ok(target) = Target::parse(&text) {
                prop_assert_eq!(Target::parse(target.as_str()), Ok(target));
            }
        }
    }
}
