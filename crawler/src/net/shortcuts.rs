//! What one target's redirects have shown, so that its later requests need not go the whole way again.

use skillcensus_verify::model::{Fetch, Response};
use skillcensus_verify::probe::FetchRequest;
use url::{Position, Url};

use super::redirect_cache::{Hop, RedirectCache, is_shareable};
use super::session::origin_of;

/// Each may hold the start of a web page.
const MAX_LANDINGS: usize = 4;

#[derive(Default)]
pub(super) struct Shortcuts {
    forwardings: Vec<Forwarding>,
    /// The answers at the pages to which the site sends what it does not know, such as its home page.
    landings: Vec<(Url, Hop)>,
}

/// An origin that redirects to the same path at another origin.
#[derive(PartialEq)]
struct Forwarding {
    from: String,
    to: String,
    status: u16,
}

impl Forwarding {
    fn of(fetch: &Fetch) -> Option<Self> {
        let redirect = fetch.redirects.first()?;
        let (from, to) = (Url::parse(&fetch.url).ok()?, Url::parse(&redirect.to).ok()?);
        (from.path() == to.path() && from.host() != to.host()).then(|| Self {
            from: origin_of(&from).to_owned(),
            to: origin_of(&to).to_owned(),
            status: redirect.status,
        })
    }
}

impl Shortcuts {
    /// A rule for the two `indexes` alone says nothing of other paths, so robots.txt must have gone the same way.
    pub(super) fn note_forwarding(&mut self, indexes: [&Fetch; 2], robots: &[Fetch]) {
        if let [Some(current), Some(old)] = indexes.map(Forwarding::of)
            && current == old
            && robots.iter().filter_map(Forwarding::of).any(|other| other == current)
        {
            self.forwardings.push(current);
        }
    }

    /// Notes the answer at a place to which a request for the file `name` was redirected.
    pub(super) fn note_landing(&mut self, name: &str, request: &FetchRequest, hop: &Hop) {
        let is_landing = !request.url.path().ends_with(name) || is_sign_in(hop);
        if is_landing
            && self.landings.len() < MAX_LANDINGS
            && RedirectCache::is_cacheable(request)
            && (is_shareable(request, hop) || is_sign_in(hop))
        {
            self.landings.push((request.url.clone(), hop.clone()));
        }
    }

    /// The answer that `request` would get, if we know it.
    pub(super) fn known_answer(&self, request: &FetchRequest, is_redirected: bool) -> Option<Hop> {
        let url = &request.url;
        if !RedirectCache::is_cacheable(request) {
            return None;
        }
        if !is_redirected {
            let known = self.forwardings.iter().find(|known| known.from == origin_of(url))?;
            let to = Url::parse(&[&known.to, &url[Position::BeforePath..]].concat()).ok()?;
            return Some(Hop::Redirect(known.status, to));
        }
        // A sign-in page's query only says where to return to. Any other page's may choose what is served.
        let is_same = |(known, hop): &&(Url, Hop)| {
            known == url || is_sign_in(hop) && known[..Position::AfterPath] == url[..Position::AfterPath]
        };
        self.landings.iter().find(is_same).map(|(_, hop)| hop.clone())
    }
}

fn is_sign_in(hop: &Hop) -> bool {
    matches!(hop, Hop::Answer(response @ Response { status: 200, .. }) if response.is_sign_in_page())
}
