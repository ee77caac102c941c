//! Posts alerts to an incoming webhook of Slack, or of a chat that takes the same body.

use anyhow::{Context, anyhow, bail};
use http::header::CONTENT_TYPE;
use http::{HeaderValue, Method};
use serde_json::json;
use skillcensus_crawler::net::Net;
use skillcensus_crawler::probe::fetcher;
use skillcensus_verify::model::{Failure, FailureKind, Plan};
use skillcensus_verify::probe::{FetchRequest, Fetcher};
use skillcensus_verify::rules::clip;
use url::Url;

use crate::options::fetch::FetchArgs;
use crate::terminal::plain;

/// Discord takes 2,000 characters, which is the fewest of these chats.
const MESSAGE_LENGTH: usize = 1900;
const LINE_LENGTH: usize = 300;
/// What Slack allows one webhook.
const MESSAGES_A_SECOND: f64 = 1.0;

#[derive(clap::Args)]
pub(crate) struct WebhookArgs {
    /// Also post what needs attention to this incoming webhook, of Slack or a compatible chat
    #[arg(long, env = "SKILLCENSUS_WEBHOOK", hide_env_values = true, value_name = "URL")]
    webhook: Option<String>,
}

pub(crate) struct Webhook {
    /// A secret, so no message names it.
    url: Url,
    net: Net,
}

impl WebhookArgs {
    /// `None` if none was given. An empty one counts as none, as CI gives that for a secret that a job may not see.
    pub(crate) fn open(&self, fetch: &FetchArgs) -> anyhow::Result<Option<Webhook>> {
        let Some(typed) = self.webhook.as_deref().filter(|typed| !typed.trim().is_empty()) else { return Ok(None) };
        let url = Url::parse(typed).ok().filter(|url| matches!(url.scheme(), "https" | "http"));
        let url = url.context("the webhook is not an address that starts with https:// or http://")?;
        let mut options = fetch.net_options();
        options.host_rate = options.host_rate.min(MESSAGES_A_SECOND);
        Ok(Some(Webhook { url, net: Net::new(options)? }))
    }
}

impl Webhook {
    /// Posts the items, each of which is some lines, in as few messages as hold them. After each message that was
    /// accepted, it tells `on_delivery` how many items have been delivered so far.
    pub(crate) async fn post(
        &self,
        items: &[Vec<String>],
        mut on_delivery: impl FnMut(usize) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let plan = Plan { obey_robots: false, ..Plan::default() };
        let mut fetcher = fetcher(&self.net, &plan);
        for (text, delivered) in messages(items) {
            let mut request = FetchRequest::new(Method::POST, self.url.clone());
            request.headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
            request.message =
                Some(json!({"text": text, "unfurl_links": false, "unfurl_media": false}).to_string().into());
            let outcome = fetcher.fetch(request).await?.outcome;
            match outcome.map_err(|failure| anyhow!("cannot post to the webhook: {}", explain(&failure)))?.status {
                200..300 => on_delivery(delivered)?,
                status => bail!("cannot post to the webhook: it answered {status}"),
            }
        }
        Ok(())
    }
}

/// Why an address that the user gave could not be reached.
pub(crate) fn explain(failure: &Failure) -> String {
    let hint = if failure.kind == FailureKind::AddressRefused { " (--allow-net permits a private one)" } else { "" };
    format!("{}{hint}", failure.detail)
}

/// Each message, with the number of items up to its end. A block of code keeps Markdown from making links and images.
fn messages(items: &[Vec<String>]) -> Vec<(String, usize)> {
    let mut messages: Vec<(String, usize)> = Vec::new();
    for (item, count) in items.iter().zip(1..) {
        let text = String::from_iter(item.iter().map(|line| inert(line) + "\n"));
        let text = if text.len() > MESSAGE_LENGTH {
            format!("{}…\n", &text[..text.floor_char_boundary(MESSAGE_LENGTH)])
        } else {
            text
        };
        match messages.last_mut().filter(|(last, _)| last.len() + text.len() <= MESSAGE_LENGTH) {
            Some(last) => *last = (format!("{}{text}", last.0), count),
            None => messages.push((text, count)),
        }
    }
    messages.into_iter().map(|(text, count)| (format!("```\n{text}```"), count)).collect()
}

/// Slack's mentions and links start with `<`, and other chats' mentions with `@`. A backtick could end the block.
fn inert(line: &str) -> String {
    let escaped = clip(&plain(line), LINE_LENGTH).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    escaped.replace('@', "＠").replace('`', "'")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sites_text_mentions_nobody_and_stays_in_its_block() {
        let sent = messages(&[vec!["<!channel> @all ```\n[a](b) &".to_owned()]]);
        assert_eq!(sent, [("```\n&lt;!channel&gt; ＠all '''\\n[a](b) &amp;\n```".to_owned(), 1)]);
    }

    #[test]
    fn no_message_is_too_long_and_none_splits_an_item() {
        let mut items = vec![vec!["a".repeat(299); 2]; 4];
        items.push(vec!["<é".repeat(500); 9]);
        let sent = messages(&items);
        assert_eq!(Vec::from_iter(sent.iter().map(|(_, count)| *count)), [3, 4, 5]);
        assert!(sent.iter().all(|(text, _)| text.len() < 2000));
    }
}
