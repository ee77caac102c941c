//! What an HTTP answer amounts to: it is there, it is not, or we could not tell.

use url::Url;

use crate::model::{Body, Failure, FailureKind, Fetch, PageKind, Response};

#[derive(Debug)]
pub enum Answer<'a> {
    Found(&'a Response),
    /// With the status that says so.
    Missing(u16),
    Unobserved(Failure),
}

pub fn answer(fetch: &Fetch) -> Answer<'_> {
    let response = match &fetch.outcome {
        Ok(response) => response,
        Err(failure) => return Answer::Unobserved(failure.clone()),
    };
    // Walls answer with any status, so they come first.
    if let Some(vendor) = wall(fetch) {
        return Answer::Unobserved(FailureKind::BotChallenge.because(format!("a challenge by {vendor} answered")));
    }
    let by_status = |kind: FailureKind| Answer::Unobserved(kind.because(format!("it answered {}", response.status)));
    match response.status {
        200 | 400 | 405 | 500..=599 if response.page.as_ref().is_some_and(|page| page.kind == PageKind::Refusal) => {
            Answer::Unobserved(FailureKind::AccessDenied.because("it answered with a firewall's refusal"))
        }
        200 if is_sign_in(fetch, response) => {
            Answer::Unobserved(FailureKind::AccessDenied.because("it answered with a sign-in page"))
        }
        200 if response.page.as_ref().is_some_and(|page| page.kind == PageKind::Maintenance) => {
            Answer::Unobserved(FailureKind::ServerError.because("it answered that the site is down for the moment"))
        }
        200 | 203 | 204 => Answer::Found(response),
        404 | 410 => Answer::Missing(response.status),
        403 if response.is_missing_object => Answer::Missing(403),
        401 | 403 | 407 | 451 => by_status(FailureKind::AccessDenied),
        // An MCP server may mean its 406, and then says so in JSON.
        406 if response.body.is_some() && response.page.is_none() => by_status(FailureKind::ServerError),
        // ModSecurity refuses with 406. HTTP gives the others no meaning, and firewalls have taken them for their own.
        406 | 418..=420 | 430 | 432..=499 | 600.. => by_status(FailureKind::AccessDenied),
        429 => by_status(FailureKind::RateLimited),
        300..=399 => by_status(FailureKind::RedirectFailed),
        _ => by_status(FailureKind::ServerError),
    }
}

impl<'a> Answer<'a> {
    /// The body of something that is there, if it was kept.
    pub(crate) fn body(&self) -> Option<&'a Body> {
        if let Self::Found(response) = self { response.body.as_ref() } else { None }
    }
}

/// The vendor of the bot wall that answered.
pub(super) fn wall(fetch: &Fetch) -> Option<&str> {
    let is_anubis = fetch.redirects.iter().any(|redirect| redirect.to.contains("/.within.website/"));
    fetch.response()?.wall().or(is_anubis.then_some("Anubis"))
}

impl Response {
    /// Whether a bot wall sent it, whatever its status.
    pub fn is_challenge(&self) -> bool {
        self.wall().is_some()
    }

    fn wall(&self) -> Option<&str> {
        if let Some(PageKind::Wall(vendor)) = self.page.as_ref().map(|page| &page.kind) {
            return Some(vendor);
        }
        self.headers.iter().find_map(|(name, value)| match name.as_str() {
            "cf-mitigated" if value.eq_ignore_ascii_case("challenge") => Some("Cloudflare"),
            "x-vercel-mitigated" if value.eq_ignore_ascii_case("challenge") => Some("Vercel"),
            "x-amzn-waf-action" => Some("AWS WAF"),
            "x-datadome" if value.eq_ignore_ascii_case("protected") && self.header("x-dd-b").is_some() => {
                Some("DataDome")
            }
            "sg-captcha" => Some("SiteGround"),
            _ => None,
        })
    }
}

/// Many sign-in pages are drawn by scripts, so being sent to an address that says so counts too.
fn is_sign_in(fetch: &Fetch, response: &Response) -> bool {
    const WORDS: [&str; 7] = ["login", "signin", "sso", "auth", "authorize", "oauth", "oauth2"];
    let is_word = |word: &str| WORDS.contains(&&*word.to_ascii_lowercase());
    let names_sign_in = |url: &str| {
        url.split(['/', '.']).any(|part| is_word(&part.replace(['-', '_'], "")) || part.split(['-', '_']).any(is_word))
    };
    response.page.as_ref().is_some_and(|page| {
        page.kind == PageKind::SignIn || names_sign_in(fetch.final_url()) && !names_sign_in(&fetch.url)
    })
}

pub(crate) fn is_fetchable(url: &Url) -> bool {
    matches!(url.scheme(), "https" | "http") && url.username().is_empty() && url.password().is_none()
}

/// The media type in lower case, without parameters. Header rules often send one type twice, which is that type.
pub(super) fn media_type(response: &Response) -> Option<String> {
    let types = response.header("content-type")?.split(',').filter_map(|part| part.split(';').next());
    let mut types = Vec::from_iter(types.map(|part| part.trim().to_ascii_lowercase()).filter(|part| !part.is_empty()));
    types.dedup();
    (!types.is_empty()).then(|| types.join(", "))
}
