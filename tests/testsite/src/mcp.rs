//! A mock MCP server. Its fields are public so that a test can make it wrong in ways that no SDK allows.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::build::{Skill, digest};
use crate::{Reply, Request, Site};

const UNKNOWN_METHOD: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const SESSION: &str = "session-7";

#[derive(Clone)]
pub struct Server {
    /// What `skills/list` gives, two a page.
    pub entries: Vec<Value>,
    /// Resources by URI.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The extension's settings; `None` leaves it undeclared.
    pub extension: Option<Value>,
    /// Speaks 2025-11-25 in server-sent events, rather than 2026-07-28 in JSON.
    pub needs_handshake: bool,
    pub missing_methods: Vec<&'static str>,
}

impl Server {
    /// A conforming server. Each skill's extra frontmatter must be plain `key: text` lines.
    pub fn new(skills: &[Skill]) -> Self {
        let (mut entries, mut files) = (Vec::new(), BTreeMap::new());
        for skill in skills {
            let mut resources = Vec::new();
            for (path, data) in skill.all_files() {
                let uri = format!("skill://{}/{path}", skill.name);
                resources.push(json!({"uri": uri, "size": data.len(), "digest": digest(&data)}));
                files.insert(uri, data);
            }
            let mut frontmatter = json!({"name": skill.name, "description": skill.description});
            for (key, value) in skill.extra.lines().filter_map(|line| line.split_once(": ")) {
                frontmatter[key] = value.into();
            }
            entries.push(json!({"uri": resources[0]["uri"], "frontmatter": frontmatter, "resources": resources}));
        }
        let extension = Some(json!({"directoryRead": true}));
        Self { entries, files, extension, needs_handshake: false, missing_methods: Vec::new() }
    }

    /// A server in FastMCP's older dialect: no extension, and a `_manifest` resource a skill.
    pub fn fastmcp(skills: &[Skill]) -> Self {
        let mut server = Self { extension: None, ..Self::new(skills) };
        for skill in skills {
            let describe =
                |(path, data): (_, Vec<u8>)| json!({"path": path, "size": data.len(), "hash": digest(&data)});
            let files = Vec::from_iter(skill.all_files().into_iter().map(describe));
            let manifest = json!({"skill": skill.name, "files": files}).to_string();
            server.files.insert(format!("skill://{}/_manifest", skill.name), manifest.into());
        }
        server
    }

    pub fn answer(&self, request: &Request) -> Reply {
        let Ok(message) = serde_json::from_slice::<Value>(&request.body) else { return Reply::status(405) };
        let (id, method) = (&message["id"], message["method"].as_str().unwrap_or_default());
        let error = |code, status| {
            Reply::json(&json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": "no"}}))
                .with_status(status)
        };
        if self.needs_handshake && method != "initialize" && request.header("mcp-session-id") != Some(SESSION) {
            return error(-32000, 400);
        }
        let is_named = method != "resources/read" || request.header("mcp-name").is_some();
        if !(self.needs_handshake || request.header("mcp-method") == Some(method) && is_named) {
            return error(-32020, 400);
        }
        if id.is_null() {
            return Reply::status(202);
        }
        match self.result(method, &message["params"]) {
            Err(UNKNOWN_METHOD) if !self.needs_handshake => error(UNKNOWN_METHOD, 404),
            Err(code) => error(code, 200),
            Ok(result) if self.needs_handshake => {
                let reply = json!({"jsonrpc": "2.0", "id": id, "result": result});
                let progress = json!({"jsonrpc": "2.0", "method": "notifications/progress"});
                Reply::ok("text/event-stream", format!("data:\n\ndata: {progress}\n\ndata: {reply}\n\n"))
                    .header("Mcp-Session-Id", SESSION)
            }
            Ok(mut result) => {
                result["resultType"] = "complete".into();
                result["ttlMs"] = 0.into();
                result["cacheScope"] = "public".into();
                Reply::json(&json!({"jsonrpc": "2.0", "id": id, "result": result}))
            }
        }
    }

    fn result(&self, method: &str, params: &Value) -> Result<Value, i32> {
        let uri = params["uri"].as_str().unwrap_or_default();
        let mut capabilities = json!({"resources": {}});
        if let Some(settings) = &self.extension {
            capabilities["extensions"] = json!({"io.modelcontextprotocol/skills": settings});
        }
        match method {
            _ if self.missing_methods.contains(&method) => Err(UNKNOWN_METHOD),
            "server/discover" => Ok(json!({"supportedVersions": ["2026-07-28"], "capabilities": capabilities})),
            "initialize" => Ok(json!({"protocolVersion": "2025-11-25", "capabilities": capabilities})),
            "skills/list" if self.extension.is_some() => {
                let start = params["cursor"].as_str().and_then(|cursor| cursor.parse().ok()).unwrap_or(0);
                let next = (start + 2 < self.entries.len()).then(|| (start + 2).to_string());
                Ok(json!({"skills": Vec::from_iter(self.entries.iter().skip(start).take(2)), "nextCursor": next}))
            }
            "skills/get" if self.extension.is_some() => {
                Ok(json!({"skill": self.entries.iter().find(|entry| entry["uri"] == uri).ok_or(INVALID_PARAMS)?}))
            }
            "resources/list" => {
                Ok(json!({"resources": Vec::from_iter(self.files.keys().map(|uri| json!({"uri": uri})))}))
            }
            "resources/read" => {
                let data = self.files.get(uri).ok_or(INVALID_PARAMS)?;
                Ok(json!({"contents": [match str::from_utf8(data) {
                    Ok(text) => json!({"uri": uri, "text": text}),
                    Err(_) => json!({"uri": uri, "blob": BASE64_STANDARD.encode(data)}),
                }]}))
            }
            "resources/directory/read" => self.directory(uri),
            _ => Err(UNKNOWN_METHOD),
        }
    }

    fn directory(&self, uri: &str) -> Result<Value, i32> {
        let below = self.files.keys().filter_map(|file| file.strip_prefix(uri)?.strip_prefix('/'));
        let mut children = Vec::from_iter(below.map(|path| match path.split_once('/') {
            Some((folder, _)) => json!({"uri": format!("{uri}/{folder}"), "mimeType": "inode/directory"}),
            None => json!({"uri": format!("{uri}/{path}")}),
        }));
        children.dedup();
        if children.is_empty() { Err(INVALID_PARAMS) } else { Ok(json!({"resources": children})) }
    }
}

impl Site {
    /// Adds a server card that names `/mcp` as the site's endpoint.
    pub fn announcing_mcp(self) -> Self {
        let card = json!({"remotes": [{"type": "streamable-http", "url": format!("https://{}/mcp", self.host)}]});
        self.route("/.well-known/mcp/server-card.json", Reply::json(&card))
    }

    /// Adds `server` at `/mcp`, and its card.
    pub fn serving_mcp(self, server: Server) -> Self {
        self.announcing_mcp().handle("/mcp", move |request| server.answer(request))
    }
}
