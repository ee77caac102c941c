//! Finds endpoints in catalogs, server cards and registry rows, by their content and not by where they were served.

use serde_json::Value;
use url::Url;

use crate::rules::is_fetchable;

#[derive(Debug, PartialEq)]
pub(crate) enum CatalogLink {
    Endpoint(Url),
    /// It counts only if it speaks MCP: the usual `/mcp` for a card that names none, or a URL in what may be a card.
    Guess(Url),
    /// A card or a nested catalog to fetch, with the media type to ask for.
    Document(Url, &'static str),
    /// An index of skills, which is no concern of MCP but stands in the same catalog.
    Index(Url),
    /// An endpoint that we cannot ask: it has the deprecated SSE transport, or a variable in its URL.
    Unusable,
}

const CARD: &str = "application/mcp-server-card+json";
const CATALOG: &str = "application/ai-catalog+json";
const INDEX: &str = "application/agent-skills+json";

pub(crate) fn links_of(document: &Value, base: &Url) -> Vec<CatalogLink> {
    let Some(entries) = document["entries"].as_array() else { return card_links(document, base) };
    let entry_links = |entry: &Value| {
        let url = entry["url"].as_str().and_then(|url| locate(url, base));
        let media_type = entry["type"].as_str().or(entry["mediaType"].as_str()).unwrap_or_default();
        let kind = match &*media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase() {
            CARD | "application/mcp-server+json" => CARD,
            CATALOG => CATALOG,
            INDEX => return Vec::from_iter(url.map(CatalogLink::Index)),
            _ => {
                return Vec::from_iter(
                    url.filter(|url| url.path().trim_end_matches('/').ends_with("/mcp")).map(CatalogLink::Endpoint),
                );
            }
        };
        url.map_or_else(|| links_of(&entry["data"], base), |url| vec![CatalogLink::Document(url, kind)])
    };
    entries.iter().flat_map(entry_links).collect()
}

fn card_links(card: &Value, base: &Url) -> Vec<CatalogLink> {
    let servers = card["mcpServers"].as_object().into_iter().flat_map(|servers| servers.values());
    let lists = ["remotes", "transports", "servers"].into_iter().filter_map(|key| card[key].as_array()).flatten();
    let mut links_of =
        Vec::from_iter(lists.chain(servers).chain([&card["transport"]]).filter_map(|remote| remote_link(remote, base)));
    // Any JSON can have a `url`, so the top level is believed only in what is plainly a card.
    let is_card = ["serverInfo", "protocolVersion", "transport", "mcp_endpoint", "tools", "capabilities"]
        .iter()
        .any(|key| !card[key].is_null());
    if links_of.is_empty() {
        let named = ["mcp_endpoint", "endpoint", "url"].iter().find_map(|key| locate(card[key].as_str()?, base));
        links_of.extend(match named {
            Some(url) if is_card => Some(CatalogLink::Endpoint(url)),
            None if is_card => base.join("/mcp").ok().map(CatalogLink::Guess),
            // A catch-all may echo the address that was asked for.
            Some(url) if !url.path().contains("/.well-known/") => {
                (card["endpoint"].is_string() || url.as_str().contains("mcp")).then_some(CatalogLink::Guess(url))
            }
            _ => None,
        });
    }
    if links_of.iter().any(|link| matches!(link, CatalogLink::Endpoint(_))) {
        links_of.retain(|link| *link != CatalogLink::Unusable);
    }
    links_of
}

fn remote_link(remote: &Value, base: &Url) -> Option<CatalogLink> {
    let mut url = remote["url"].as_str().or(remote["endpoint"].as_str())?.to_owned();
    for (name, variable) in remote["variables"].as_object().into_iter().flatten().take(16) {
        if let Some(value) = variable["value"].as_str().or(variable["default"].as_str()) {
            // Values may name other variables, and so multiply.
            url = if url.len() * value.len() > 1 << 20 { break } else { url.replace(&format!("{{{name}}}"), value) };
        }
    }
    let is_usable = remote["type"] != "sse" && !url.contains('{');
    Some(locate(&url, base).filter(|_| is_usable).map_or(CatalogLink::Unusable, CatalogLink::Endpoint))
}

fn locate(reference: &str, base: &Url) -> Option<Url> {
    let mut url = base.join(reference).ok().filter(|url| is_fetchable(url) && url.as_str().len() <= 1000)?;
    url.set_fragment(None);
    Some(url)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn url(text: &str) -> Url {
        Url::parse("https://alpha.test/.well-known/mcp.json").unwrap().join(text).unwrap()
    }

    #[test]
    fn every_known_shape_gives_its_endpoint() {
        let remote = json!({"type": "streamable-http", "url": "https://{host}/api", "variables": {"host": {"default": "alpha.test"}}});
        for document in [
            json!({"remotes": [{"type": "sse", "url": "/sse"}, remote]}),
            json!({"transport": {"endpoint": "/api"}}),
            json!({"serverInfo": {}, "url": "/api"}),
            json!({"mcpServers": {"alpha": {"url": "/api"}}}),
            json!({"entries": [{"type": CARD, "data": {"remotes": [remote]}}, {"type": "text/html", "url": "/docs"}]}),
        ] {
            assert_eq!(links_of(&document, &url("")), [CatalogLink::Endpoint(url("/api"))], "{document}");
        }
    }

    #[test]
    fn what_names_no_usable_endpoint_is_not_taken_for_one() {
        assert_eq!(links_of(&json!({"error": "not found", "url": "/help"}), &url("")), []);
        assert_eq!(
            links_of(&json!({"remotes": [{"url": "https://{tenant}.alpha.test/"}]}), &url("")),
            [CatalogLink::Unusable]
        );
        assert_eq!(links_of(&json!({"name": "a", "endpoint": "/api"}), &url("")), [CatalogLink::Guess(url("/api"))]);
        assert_eq!(links_of(&json!({"error": 404, "url": "/.well-known/mcp.json"}), &url("")), []);
        assert_eq!(links_of(&json!({"serverInfo": {}, "tools": []}), &url("")), [CatalogLink::Guess(url("/mcp"))]);
    }
}
