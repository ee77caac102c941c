//! What one MCP server is asked. It only lists and reads: no tool is ever called.

use std::collections::HashSet;

use serde_json::{Value, json};
use url::Url;

use super::client::McpClient;
use crate::model::Conversation;
use crate::probe::Fetcher;
use crate::probe::context::ProbeContext;
use crate::rules::mcp::{MAX_BYTES, MAX_JSON_VALUES, Resource, RpcReply, SkillManifest, count_values, disagrees};

const MAX_SKILL_PAGES: usize = 200;
/// `resources/list` is read only to recognise older dialects.
const MAX_RESOURCE_PAGES: usize = 20;
const MAX_DIRECTORIES: usize = 5;

enum Pass {
    First,
    Second,
}

struct SkillReader<'v, 'a, F> {
    client: McpClient<'v, 'a, F>,
    max_entries: usize,
    only_skill: Option<&'a str>,
    reads_left: usize,
    /// How many more JSON values may be listed. It bounds memory, as the rules keep every listing parsed.
    values_left: usize,
    /// A separate budget for the second fetch that confirms a mismatch.
    values_left_to_confirm: usize,
    reread: HashSet<String>,
}

pub(super) async fn read_skills<F: Fetcher>(
    context: &mut ProbeContext<'_, F>,
    endpoint: Url,
    found_in: Option<String>,
) -> Result<Conversation, F::Fault> {
    let (limits, only_skill) = (context.plan.limits, context.only_skill);
    let client = McpClient::open(context, endpoint, found_in).await?;
    let mut reader = SkillReader {
        client,
        max_entries: limits.entries,
        only_skill,
        reads_left: limits.mcp_reads,
        values_left: MAX_JSON_VALUES,
        values_left_to_confirm: 4 * MAX_JSON_VALUES,
        reread: HashSet::new(),
    };
    if let Some(handshake) = reader.client.conversation.handshake() {
        if let Some(settings) = handshake.extension().or(handshake.experimental_extension()) {
            reader.by_extension(settings["directoryRead"] == true).await?;
        }
        if !reader.client.conversation.uses_extension(&handshake) && !handshake.capabilities["resources"].is_null() {
            reader.by_older_dialect().await?;
        }
    }
    reader.client.close().await
}

impl<F: Fetcher> SkillReader<'_, '_, F> {
    async fn by_extension(&mut self, reads_directories: bool) -> Result<(), F::Fault> {
        self.walk("skills/list", "skills", MAX_SKILL_PAGES).await?;
        let entries = self.client.conversation.items("skills/list", "skills");
        let manifests = entries.iter().take(self.max_entries).map(SkillManifest::of_entry);
        for (position, manifest) in manifests.filter(|manifest| manifest.problems.is_empty()).enumerate() {
            let is_first = position == 0;
            let is_doubted = self.read_all(&manifest).await?;
            // One skill shows whether the other methods work.
            if is_first || is_doubted {
                let newer = self
                    .list(Pass::Second, "skills/get", json!({"uri": manifest.uri}))
                    .await?
                    .and_then(RpcReply::result);
                self.read_again(&manifest.clone().refreshed(newer.as_ref())).await?;
            }
            if let Some(root) = manifest.root().filter(|_| is_first && reads_directories) {
                self.walk_directories(root).await?;
            }
        }
        Ok(())
    }

    async fn by_older_dialect(&mut self) -> Result<(), F::Fault> {
        self.walk("resources/list", "resources", MAX_RESOURCE_PAGES).await?;
        for manifest in self.client.conversation.plain_skills().iter().take(self.max_entries) {
            self.read_all(manifest).await?;
        }
        for uri in self.client.conversation.older_listings() {
            if !self.take_read() || self.list(Pass::First, "resources/read", json!({"uri": uri})).await?.is_none() {
                break;
            }
            let manifests = self.client.conversation.older_manifests(&uri).unwrap_or_default();
            let mut is_doubted = false;
            for manifest in manifests.iter().take(self.max_entries) {
                is_doubted |= self.read_all(manifest).await?;
            }
            if is_doubted {
                self.list(Pass::Second, "resources/read", json!({"uri": uri})).await?;
                for manifest in self.client.conversation.older_manifests(&uri).iter().flatten().take(self.max_entries) {
                    self.read_again(manifest).await?;
                }
            }
        }
        Ok(())
    }

    /// Asks for something that lists skills or files. `None` if the server has listed too much already.
    async fn list(&mut self, look: Pass, method: &str, params: Value) -> Result<Option<RpcReply>, F::Fault> {
        let left = match look {
            Pass::First => &mut self.values_left,
            Pass::Second => &mut self.values_left_to_confirm,
        };
        if *left == 0 {
            return Ok(None);
        }
        let uri = params["uri"].as_str().unwrap_or_default().to_owned();
        let reply = self.client.call(method, params, 0).await?;
        // An older dialect's listing is a document inside the reply.
        let inner = reply.content(&uri);
        let outer = self.client.conversation.calls.last().and_then(|call| call.fetch.body());
        let values = inner.iter().chain(outer).map(|body| count_values(&body.bytes)).sum();
        *left = left.saturating_sub(values);
        Ok(Some(reply))
    }

    async fn walk(&mut self, method: &str, key: &str, max_pages: usize) -> Result<(), F::Fault> {
        let (mut params, mut cursors, mut items) = (json!({}), HashSet::new(), 0);
        while let Some(RpcReply::Result(page)) = self.list(Pass::First, method, params).await? {
            items += page[key].as_array().map_or(0, Vec::len);
            // An empty string is a real cursor.
            match page["nextCursor"].as_str() {
                Some(cursor)
                    if cursors.insert(cursor.to_owned()) && cursors.len() < max_pages && items <= self.max_entries =>
                {
                    params = json!({"cursor": cursor});
                }
                _ => break,
            }
        }
        Ok(())
    }

    async fn walk_directories(&mut self, root: &str) -> Result<(), F::Fault> {
        let mut directories = vec![root.to_owned()];
        for _ in 0..MAX_DIRECTORIES {
            let Some(uri) = directories.pop() else { break };
            let result = self
                .client
                .call("resources/directory/read", json!({"uri": uri}), 0)
                .await?
                .result()
                .unwrap_or_default();
            let children = result["resources"].as_array().into_iter().flatten();
            let folders = children
                .filter(|child| child["mimeType"] == "inode/directory")
                .filter_map(|child| child["uri"].as_str());
            directories.extend(folders.filter(|folder| folder.starts_with(&format!("{uri}/"))).map(str::to_owned));
        }
        Ok(())
    }

    /// Reads the skill's files as far as the limit allows, and says whether any disagrees with the manifest.
    async fn read_all(&mut self, manifest: &SkillManifest) -> Result<bool, F::Fault> {
        let mut is_doubted = false;
        for resource in self.wanted(manifest) {
            if !self.take_read() {
                break;
            }
            is_doubted |= disagrees(manifest, resource, self.read(resource).await?.content(&resource.uri).as_ref());
        }
        Ok(is_doubted)
    }

    /// The skill may have changed meanwhile, so what was read and still disagrees is read once more.
    async fn read_again(&mut self, manifest: &SkillManifest) -> Result<(), F::Fault> {
        for resource in self.wanted(manifest) {
            let is_due = match self.client.conversation.latest("resources/read", &resource.uri) {
                Some(earlier) => {
                    disagrees(manifest, resource, earlier.content(&resource.uri).as_ref())
                        && self.reread.insert(resource.uri.clone())
                }
                None => self.take_read(),
            };
            if is_due {
                self.read(resource).await?;
            }
        }
        Ok(())
    }

    fn wanted<'m>(&self, manifest: &'m SkillManifest) -> &'m [Resource] {
        if self.only_skill.is_none_or(|name| name == manifest.name) { manifest.to_read() } else { &[] }
    }

    fn take_read(&mut self) -> bool {
        self.reads_left.checked_sub(1).inspect(|left| self.reads_left = *left).is_some()
    }

    async fn read(&mut self, resource: &Resource) -> Result<RpcReply, F::Fault> {
        let size = resource.size.unwrap_or(0).min(MAX_BYTES);
        self.client.call("resources/read", json!({"uri": resource.uri}), size).await
    }
}
