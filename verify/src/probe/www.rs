//! When to fall back from a bare domain to its `www.` host, and which of the two is then judged.

use url::Url;

use super::context::home_of;
use crate::model::{FailureKind, Fetch, Target};

/// Where to ask instead, if `fetch` shows that the bare domain cannot serve. A refusal never does.
pub(super) fn home_instead(target: &Target, fetch: &Fetch) -> Option<Url> {
    if fetch.redirects.is_empty() && !is_dead(fetch) {
        return None;
    }
    let (home, asked) = (home_of(&target.www()?), Url::parse(&fetch.url).ok()?);
    let mut hops = fetch.redirects.iter().filter_map(|hop| Url::parse(&hop.to).ok());
    let loses_the_path = hops.find(|hop| hop.host() == home.host()).is_some_and(|hop| hop.path() != asked.path());
    (is_dead(fetch) || loses_the_path).then_some(home)
}

/// Whether the answers of `www.` are the better evidence. `found_at` is where its index or card lay, if it has one.
pub(super) fn is_better(target: &Target, bare: &Fetch, www: &Fetch, found_at: Option<&str>) -> bool {
    let is_nameless = |fetch: &Fetch| fetch.failure().is_some_and(|failure| failure.kind == FailureKind::DnsNotFound);
    let is_own = |url: &str| Target::parse(url).is_ok_and(|place| place.registrable_domain() == target.host());
    found_at.is_none_or(is_own) && (!is_dead(www) || is_nameless(bare) && !is_nameless(www))
}

fn is_dead(fetch: &Fetch) -> bool {
    fetch.redirects.is_empty() && fetch.failure().is_some_and(|failure| failure.never_connected)
}
