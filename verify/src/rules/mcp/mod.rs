//! The verdict on skills served over MCP (SEP-2640), and on the dialects that came before it.

mod discovery;
mod hosting;
mod manifest;
mod reply;
mod skill;
mod transcript;

use std::collections::HashSet;

pub(crate) use discovery::{CatalogLink, links_of};
pub(crate) use manifest::{MAX_BYTES, Resource, SkillManifest};
use reply::UNKNOWN_METHOD;
pub(crate) use reply::{MAX_JSON_VALUES, RpcReply, count_values, parse_json, reply};
use serde_json::Value;
pub(crate) use skill::disagrees;
use transcript::{DRAFT_INDEX, Handshake};
pub(crate) use transcript::{EXTENSION, LEGACY, MODERN};

use super::budget::Budget;
use super::examined::ExaminedSkill;
use super::registry::*;
use super::wording::{quote, some_of};
use super::{Answer, ServedDigest, answer};
use crate::model::{
    Conversation, Endpoint, EndpointStatus, Failure, FailureKind, Finding, McpEvidence, Report, Source, Status,
};

/// What a server lists, as far as we saw.
#[derive(Default)]
struct ServerListing {
    manifests: Vec<SkillManifest>,
    dialect: Option<&'static str>,
    findings: Vec<Finding>,
    /// Why there may be more.
    failure: Option<Failure>,
}

/// Fills in the endpoints and their findings, and returns the skills.
pub(super) fn judge(
    seen: &McpEvidence,
    earlier: &[ServedDigest],
    budget: &mut Budget,
    report: &mut Report,
) -> Vec<ExaminedSkill> {
    let mut skills = Vec::new();
    let mut is_all_seen = !seen.cut_short;
    for fetch in &seen.documents {
        if let Answer::Unobserved(failure) = answer(fetch) {
            is_all_seen = false;
            let finding = failure.finding("the MCP catalogs and server cards").within(Source::Mcp).at(&fetch.url);
            if !report.findings.iter().any(|earlier| earlier.code == finding.code) {
                report.findings.push(finding);
            }
        }
    }
    for conversation in &seen.conversations {
        let handshake = conversation.handshake();
        let mut listing = match &handshake {
            Some(handshake) if conversation.uses_extension(handshake) => {
                list_by_extension(conversation, handshake, budget.limits.entries)
            }
            Some(_) => list_by_older_dialect(conversation, budget.limits.entries),
            None => ServerListing {
                failure: conversation.calls.last().map(|call| reply(&call.fetch).failure()),
                ..ServerListing::default()
            },
        };
        if listing.manifests.len() > budget.limits.entries {
            listing.manifests.truncate(budget.limits.entries);
            listing.failure = Some(too_long());
        }
        if handshake.as_ref().is_some_and(|it| it.extension().is_none() && it.experimental_extension().is_some()) {
            let finding = MCP_OLDER_DIALECT
                .finding("It declares the Skills extension under `experimental`, where hosts do not look for it.");
            listing.findings.push(finding.with_fix(format!("Declare `{EXTENSION}` under `capabilities.extensions`.")));
        }
        let refusal = hosting::refused_host(conversation).filter(|_| handshake.is_none());
        if refusal.is_some() {
            listing.failure = Some(FailureKind::ServerError.because("it refuses the Host header"));
        }
        listing.findings.extend(hosting::insecure_redirect(conversation));
        let names_a_skill = listing.manifests.iter().any(|manifest| !manifest.name.trim().is_empty());
        let status = match &listing.failure {
            _ if names_a_skill => EndpointStatus::ServesSkills,
            None => EndpointStatus::NoSkills,
            Some(failure) if failure.kind == FailureKind::AccessDenied => EndpointStatus::AuthRequired,
            Some(_) => EndpointStatus::Unreachable,
        };
        is_all_seen &= listing.failure.is_none();
        // An `mcp+` target has no index, so its status says only whether it answered.
        if report.target.mcp_endpoint().is_some() {
            report.status = match &listing.failure {
                Some(failure) if !names_a_skill && failure.kind.is_refusal() => Status::Blocked,
                Some(_) if !names_a_skill => Status::Unreachable,
                _ => Status::Absent,
            };
        }
        listing
            .findings
            .extend(refusal.or(listing.failure.map(|failure| failure.finding("the MCP server's list of skills"))));
        report.findings.extend(listing.findings.into_iter().map(|f| f.within(Source::Mcp).at(&conversation.endpoint)));
        report.mcp.push(Endpoint {
            endpoint: conversation.endpoint.clone(),
            status,
            protocol: handshake.map(|handshake| handshake.protocol.to_owned()),
            dialect: listing.dialect.map(str::to_owned),
            found_in: conversation.found_in.clone(),
        });
        skills.extend(judge_skills(&listing.manifests, conversation, earlier, budget));
    }
    report.mcp_conclusive = Some(is_all_seen || report.serves_mcp_skills());
    skills
}

fn judge_skills(
    manifests: &[SkillManifest],
    conversation: &Conversation,
    earlier: &[ServedDigest],
    budget: &mut Budget,
) -> Vec<ExaminedSkill> {
    let unasked = Conversation { endpoint: conversation.endpoint.clone(), found_in: None, calls: Vec::new() };
    let (mut names, mut walked) = (HashSet::new(), HashSet::new());
    let judge = |manifest: &SkillManifest| {
        // Many entries can list one large file that was read once.
        let uris: HashSet<_> = manifest.to_read().iter().map(|resource| &resource.uri).collect();
        let reads = conversation.calls.iter().filter(|call| call.uri.as_ref().is_some_and(|uri| uris.contains(uri)));
        let is_affordable = budget.spend(reads.map(|call| call.fetch.bytes().len() as u64).sum()).is_ok();
        let mut examined = skill::judge(manifest, if is_affordable { conversation } else { &unasked }, earlier, budget);
        if walked.insert(manifest.uri.clone()) {
            skill::unlisted_files(manifest, conversation).into_iter().for_each(|finding| examined.report(finding));
        }
        if !names.insert(manifest.name.clone()) && !manifest.name.is_empty() {
            examined.report(
                NAME_DUPLICATE
                    .finding(format!("An earlier entry is named {} too.", quote(&manifest.name)))
                    .at(&manifest.uri),
            );
        }
        examined
    };
    manifests.iter().map(judge).collect()
}

fn too_long() -> Failure {
    FailureKind::TooLarge.because("it goes on past our limit on pages or entries (--max-entries)")
}

/// Why the pages of `method` are not all there.
fn unfinished(conversation: &Conversation, method: &str, key: &str) -> Option<Failure> {
    match reply(&conversation.calls_of(method).next_back()?.fetch) {
        RpcReply::Result(_) if repeats_a_cursor(conversation, method) => {
            Some(FailureKind::ServerError.because("its pages go round in a loop"))
        }
        RpcReply::Result(result) if result[key].is_array() => result["nextCursor"].is_string().then(too_long),
        reply if reply.error_code() == Some(UNKNOWN_METHOD) => None,
        reply => Some(reply.failure()),
    }
}

fn repeats_a_cursor(conversation: &Conversation, method: &str) -> bool {
    let mut cursors = HashSet::new();
    let mut pages = conversation.calls_of(method).filter_map(|call| reply(&call.fetch).result());
    pages.any(|page| page["nextCursor"].as_str().is_some_and(|cursor| !cursors.insert(cursor.to_owned())))
}

/// Both ways of listing stop once they have more than `most`.
fn list_by_extension(conversation: &Conversation, handshake: &Handshake, most: usize) -> ServerListing {
    let entries = conversation.items("skills/list", "skills");
    let mut refreshed = HashSet::new();
    let manifest = |entry| {
        let listed = SkillManifest::of_entry(entry);
        // Many entries with one URI must not each get a copy of one large reply.
        let is_first = listed.problems.is_empty() && refreshed.insert(listed.uri.clone());
        let newer = is_first.then(|| conversation.latest("skills/get", &listed.uri)?.result()).flatten();
        listed.refreshed(newer.as_ref())
    };
    let mut listing = ServerListing {
        manifests: entries.iter().take(most.saturating_add(1)).map(manifest).collect(),
        dialect: Some(if handshake.extension().is_some() { "sep-2640" } else { "experimental" }),
        findings: check_protocol(conversation, handshake),
        failure: unfinished(conversation, "skills/list", "skills"),
    };
    let mut files = entries.iter().filter_map(|entry| entry["resources"].as_array()).flatten().peekable();
    if files.peek().is_some() && files.all(|file| file["size"].is_null()) {
        listing.dialect = Some("draft");
        listing.findings.push(MCP_OLDER_DIALECT.finding("No file has a `size`, as in the draft of July 2026."));
    }
    listing
}

fn list_by_older_dialect(conversation: &Conversation, most: usize) -> ServerListing {
    let mut listing =
        ServerListing { failure: unfinished(conversation, "resources/list", "resources"), ..ServerListing::default() };
    let undescribed = conversation.undescribed_resources();
    if !undescribed.is_empty() {
        (listing.manifests, listing.dialect) = (conversation.plain_skills(), Some("plain-resources"));
        let message =
            format!("It serves plain resources with no listing of skills or digests: {}.", some_of(&undescribed));
        listing.findings.push(MCP_OLDER_DIALECT.finding(message));
    }
    for uri in conversation.older_listings() {
        match (conversation.older_manifests(&uri), conversation.latest("resources/read", &uri)) {
            (Some(manifests), _) => listing.manifests.extend(manifests),
            (None, reply) => listing.failure = Some(reply.map_or_else(too_long, |reply| reply.failure())),
        }
        let (dialect, message) = match &*uri {
            DRAFT_INDEX => ("draft", "It lists its skills in skill://index.json, as the drafts of spring 2026 did."),
            _ => ("fastmcp-manifest", "It describes its skills in FastMCP's _manifest resources."),
        };
        if listing.dialect.is_none() {
            listing.dialect = Some(dialect);
            listing.findings.push(MCP_OLDER_DIALECT.finding(message));
        }
        if listing.manifests.len() > most {
            break;
        }
    }
    listing
}

fn check_protocol(conversation: &Conversation, handshake: &Handshake) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut breaches = Vec::new();
    if handshake.capabilities["resources"].is_null() {
        breaches.push("the `resources` capability is not declared".to_owned());
    }
    for method in ["skills/list", "skills/get", "resources/read", "resources/directory/read"] {
        let Some(call) = conversation.calls_of(method).next() else { continue };
        let has_cache_fields = |result: &Value| {
            result["ttlMs"].is_u64() && matches!(result["cacheScope"].as_str(), Some("public" | "private"))
        };
        match reply(&call.fetch) {
            RpcReply::Error(error) if error["code"] == UNKNOWN_METHOD => {
                findings
                    .push(MCP_METHOD_MISSING.finding(format!("The server does not know {method}.")).expecting(method));
            }
            // What else goes wrong with a file is reported with its skill.
            _ if method == "resources/read" => {}
            RpcReply::Error(error) if error["code"] == -32602 && method != "skills/list" => {
                breaches.push(format!("{method} does not know {}", quote(call.uri.as_deref().unwrap_or_default())));
            }
            reply @ RpcReply::Error(_) if method != "skills/list" => findings.push(reply.failure().finding(method)),
            RpcReply::Result(result) if method == "skills/get" && !result["skill"].is_object() => {
                breaches.push(format!("{method} gives no `skill`"));
            }
            RpcReply::Result(result) if handshake.protocol == MODERN => {
                breaches.extend(result["resultType"].is_null().then(|| format!("{method} gives no `resultType`")));
                if method.starts_with("skills/") && !has_cache_fields(&result) {
                    breaches.push(format!("{method} gives no valid `ttlMs` and `cacheScope`"));
                }
            }
            _ => {}
        }
    }
    if repeats_a_cursor(conversation, "skills/list") {
        breaches.push("skills/list repeats a cursor".to_owned());
    }
    findings.extend(
        breaches.iter().map(|breach| MCP_PROTOCOL.finding(format!("Against the extension's rules, {breach}."))),
    );
    findings
}
