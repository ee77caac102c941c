//! Faults in how an MCP server is deployed behind its public address.

use crate::model::{Conversation, FailureKind, Finding};
use crate::rules::registry::URL_INSECURE;
use crate::rules::wording::clip;

/// The SDKs guard against DNS rebinding by accepting only `localhost` as `Host`, until they are told the public name.
/// Python's then answers 421. The others answer 403, which only their text tells from a request to sign in.
pub(super) fn refused_host(conversation: &Conversation) -> Option<Finding> {
    let fetch = &conversation.calls.last()?.fetch;
    let status = fetch.response().filter(|response| response.page.is_none())?.status;
    let start = fetch.bytes().get(..500).unwrap_or(fetch.bytes());
    let text = String::from_utf8_lossy(start).to_lowercase();
    let names_the_host = ["invalid host", "host header", "host not allowed"].iter().any(|words| text.contains(words));
    (status == 421 || matches!(status, 400 | 403) && names_the_host).then(|| {
        let detail = format!("it answered {status}, refusing its own public name in the Host header");
        let host = clip(fetch.final_url().split('/').nth(2).unwrap_or_default(), 260);
        FailureKind::ServerError.because(detail).finding("the MCP server's list of skills").with_fix(format!(
            "Add {host} to the server's allowed hosts. Its protection against DNS rebinding accepts only localhost by default."
        ))
    })
}

/// A 301 or 302 is not followed with a POST, so its `Location` counts too.
pub(super) fn insecure_redirect(conversation: &Conversation) -> Option<Finding> {
    let leads_to_http = conversation.calls.iter().map(|call| &call.fetch).any(|fetch| {
        fetch.redirects.iter().any(|hop| hop.to.starts_with("http:"))
            || fetch
                .response()
                .is_some_and(|it| (301..=303).contains(&it.status) && it.header("location") == Some("http:"))
    });
    (leads_to_http && conversation.endpoint.starts_with("https:")).then(|| {
        URL_INSECURE.finding("The endpoint redirects to plain HTTP, where skills and their digests can be replaced.").with_fix(
            "Redirect only to https://, or publish the endpoint's final address, with its trailing slash if it has one. \
             A server behind a proxy writes http:// unless it is told to trust X-Forwarded-Proto.",
        )
    })
}
