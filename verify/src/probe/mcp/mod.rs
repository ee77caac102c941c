//! Finds a target's MCP endpoints, and talks to each.

mod client;
mod reader;

use std::collections::VecDeque;

use http::header::{ACCEPT, HeaderValue};
use serde_json::Value;
use url::Url;

use super::context::{ProbeContext, below};
use super::www;
use crate::model::{Failure, Fetch, McpEvidence, Target};
use crate::probe::{Cap, FetchRequest, Fetcher};
use crate::rules::answer;
use crate::rules::mcp::{CatalogLink, RpcReply, links_of, parse_json, reply};

const WELL_KNOWN: [&str; 5] = ["ai-catalog.json", "ard.json", "mcp/server-card.json", "mcp.json", "mcp/server-card"];
const MAX_DOCUMENTS: usize = 15;
const MAX_ENDPOINTS: usize = 5;
const MAX_INDEXES: usize = 16;

struct Candidate {
    endpoint: Url,
    document: Option<String>,
    is_guess: bool,
}

pub(super) async fn probe<F: Fetcher>(context: &mut ProbeContext<'_, F>) -> Result<McpEvidence, F::Fault> {
    let mut evidence = McpEvidence::default();
    let endpoints = match context.target.mcp_endpoint() {
        Some(_) => vec![Candidate { endpoint: context.home.clone(), document: None, is_guess: false }],
        None => discover_with_fallback(context, &mut evidence).await?,
    };
    for found in endpoints {
        let conversation = Box::pin(reader::read_skills(context, found.endpoint, found.document)).await?;
        let is_mcp = conversation.calls.iter().any(|call| !matches!(reply(&call.fetch), RpcReply::Foreign(_)));
        if is_mcp || !found.is_guess {
            evidence.conversations.push(conversation);
        } else {
            evidence.cut_short = true;
            evidence.documents.extend(conversation.calls.into_iter().map(|call| call.fetch.without_body()));
        }
    }
    Ok(evidence)
}

async fn discover_with_fallback<F: Fetcher>(
    context: &mut ProbeContext<'_, F>,
    evidence: &mut McpEvidence,
) -> Result<Vec<Candidate>, F::Fault> {
    let found = discover(context, &context.home.clone(), evidence).await?;
    let instead = www::home_instead(context.target, &evidence.documents[0]).filter(|_| found_at(evidence).is_none());
    let Some(home) = instead else { return Ok(found) };
    context.fetcher.note_own_origin(&home);
    let mut at_www = McpEvidence::default();
    let found_at_www = Box::pin(discover(context, &home, &mut at_www)).await?;
    if www::is_better(context.target, &evidence.documents[0], &at_www.documents[0], found_at(&at_www)) {
        at_www.www.bare_domain = std::mem::take(&mut evidence.documents);
        *evidence = at_www;
        return Ok(found_at_www);
    }
    evidence.www.in_vain = at_www.documents.into_iter().map(|fetch| context.forget_body(fetch)).collect();
    Ok(found)
}

/// Where the first catalog or card was found. Only those keep their bodies.
fn found_at(evidence: &McpEvidence) -> Option<&str> {
    evidence.documents.iter().find(|fetch| fetch.body().is_some()).map(Fetch::final_url)
}

async fn discover<F: Fetcher>(
    context: &mut ProbeContext<'_, F>,
    home: &Url,
    evidence: &mut McpEvidence,
) -> Result<Vec<Candidate>, F::Fault> {
    let cap = Cap::of_index(context.plan.limits);
    let mut queue = VecDeque::from(WELL_KNOWN.map(|name| (below(home, &format!(".well-known/{name}")), "*/*")));
    let mut found: Vec<Candidate> = Vec::new();
    while let Some((url, accept)) = queue.pop_front() {
        if evidence.documents.iter().any(|fetch| fetch.url == url.as_str()) {
            continue;
        }
        if evidence.documents.len() == MAX_DOCUMENTS {
            evidence.cut_short = true;
            break;
        }
        let mut request = FetchRequest::get(url, cap);
        request.headers.insert(ACCEPT, HeaderValue::from_static(accept));
        let fetch = context.fetcher.fetch(request).await?;
        let (links_of, fetch) = F::compute(fetch.bytes().len(), move || (links_in(&fetch), fetch)).await;
        evidence.cut_short |= links_of.is_err();
        let links_of = links_of.unwrap_or_default();
        let is_evidence = !links_of.is_empty();
        for link in links_of {
            let is_guess = matches!(link, CatalogLink::Guess(_));
            match link {
                CatalogLink::Document(url, accept) => queue.push_back((url, accept)),
                CatalogLink::Index(url) if evidence.named_indexes.len() < MAX_INDEXES => {
                    evidence.named_indexes.push(url.into())
                }
                CatalogLink::Index(_) => {}
                CatalogLink::Endpoint(endpoint) | CatalogLink::Guess(endpoint) if found.len() <= MAX_ENDPOINTS => {
                    if !found.iter().any(|earlier| earlier.endpoint == endpoint) {
                        found.push(Candidate { endpoint, document: Some(fetch.url.clone()), is_guess });
                    }
                }
                _ => evidence.cut_short = true,
            }
        }
        evidence.documents.push(if is_evidence { fetch } else { context.forget_body(fetch) });
    }
    if found.iter().any(|found| !found.is_guess) {
        found.retain(|found| !found.is_guess);
    }
    evidence.cut_short |= found.len() > MAX_ENDPOINTS;
    found.truncate(MAX_ENDPOINTS);
    Ok(found)
}

/// An error if the document is too large to parse.
fn links_in(fetch: &Fetch) -> Result<Vec<CatalogLink>, Failure> {
    let Some(body) = answer(fetch).body() else { return Ok(Vec::new()) };
    let document = parse_json(&body.bytes)?;
    Ok(Url::parse(fetch.final_url()).map(|base| links_of(&document, &base)).unwrap_or_default())
}

/// The endpoints in one row of an MCP Registry listing. A deleted server has none.
pub fn registry_endpoints(row: &Value) -> Vec<Target> {
    if row["_meta"]["io.modelcontextprotocol.registry/official"]["status"] == "deleted" {
        return Vec::new();
    }
    // A registry's URLs are absolute, and one that is not must not resolve to anything.
    let nowhere = Url::parse("about:blank").expect("a URL");
    let target =
        |link| if let CatalogLink::Endpoint(url) = link { Target::parse(&format!("mcp+{url}")).ok() } else { None };
    links_of(row.get("server").unwrap_or(row), &nowhere).into_iter().filter_map(target).collect()
}
