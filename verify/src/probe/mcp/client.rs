//! JSON-RPC over streamable HTTP, in the stateless protocol or after the older handshake.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::Method;
use http::header::{ACCEPT, CONTENT_TYPE, HeaderValue};
use serde_json::{Value, json};
use url::{Origin, Url};

use crate::model::{Call, Conversation, FailureKind, Fetch};
use crate::probe::context::ProbeContext;
use crate::probe::request::Expected;
use crate::probe::{Cap, FetchRequest, Fetcher};
use crate::rules::mcp::{EXTENSION, LEGACY, MODERN, RpcReply, reply};

/// Errors that only a server of the stateless protocol sends, so that a handshake would not help.
const MODERN_ERRORS: [i64; 2] = [-32020, -32021];

pub(super) struct McpClient<'v, 'a, F> {
    context: &'v mut ProbeContext<'a, F>,
    endpoint: Url,
    /// `None` during the handshake.
    protocol: Option<&'static str>,
    session: Option<(Origin, HeaderValue)>,
    may_reopen: bool,
    pub(super) conversation: Conversation,
}

impl<'v, 'a, F: Fetcher> McpClient<'v, 'a, F> {
    /// Agrees on a protocol version. [`Conversation::handshake`] then says whether that worked.
    pub(super) async fn open(
        context: &'v mut ProbeContext<'a, F>,
        endpoint: Url,
        found_in: Option<String>,
    ) -> Result<Self, F::Fault> {
        let conversation = Conversation { endpoint: endpoint.to_string(), found_in, calls: Vec::new() };
        let mut client =
            Self { context, endpoint, protocol: Some(MODERN), session: None, may_reopen: true, conversation };
        let first = client.call("server/discover", json!({}), 0).await?;
        let is_settled = match &first {
            // Older servers often crash on a method that they do not know.
            RpcReply::Unobserved(failure) => {
                let may_be_a_crash = matches!(failure.kind, FailureKind::ServerError | FailureKind::ConnectionFailed);
                !may_be_a_crash || failure.never_connected || failure.is_unsent
            }
            _ => first.error_code().is_some_and(|code| MODERN_ERRORS.contains(&code)),
        };
        if client.conversation.handshake().is_none() && !is_settled {
            client.initialize().await?;
        }
        Ok(client)
    }

    async fn initialize(&mut self) -> Result<(), F::Fault> {
        (self.protocol, self.session) = (None, None);
        let params = json!({"protocolVersion": LEGACY[0], "capabilities": capabilities(), "clientInfo": identity()});
        let fetch = self.post("initialize", params, 0).await?;
        let origin = Url::parse(fetch.final_url()).ok().map(|url| url.origin());
        self.session = origin.zip(fetch.response().and_then(|response| response.mcp_session.clone()));
        self.record("initialize", None, fetch);
        self.protocol = self.conversation.handshake().map(|handshake| handshake.protocol);
        if self.protocol.is_some() {
            let fetch = self.post("notifications/initialized", json!({}), 0).await?;
            self.record("notifications/initialized", None, fetch.without_body());
        }
        Ok(())
    }

    /// `size` is that of the file in the reply, if one is expected.
    pub(super) async fn call(&mut self, method: &str, params: Value, size: u64) -> Result<RpcReply, F::Fault> {
        let mut fetch = self.post(method, params.clone(), size).await?;
        let is_session_over = self.session.is_some() && fetch.status() == Some(404);
        if is_session_over && std::mem::take(&mut self.may_reopen) {
            self.initialize().await?;
            fetch = self.post(method, params.clone(), size).await?;
        }
        let reply = reply(&fetch);
        if matches!(reply, RpcReply::Foreign(_)) {
            fetch = self.context.forget_body(fetch);
        }
        self.record(method, params["uri"].as_str(), fetch);
        Ok(reply)
    }

    fn record(&mut self, method: &str, uri: Option<&str>, fetch: Fetch) {
        self.conversation.calls.push(Call { method: method.to_owned(), uri: uri.map(str::to_owned), fetch });
    }

    async fn post(&mut self, method: &str, mut params: Value, size: u64) -> Result<Fetch, F::Fault> {
        let mut request = self.request(Method::POST);
        // JSON can spend six bytes on one of a file's.
        let bytes = self.context.plan.limits.index_bytes.max(size * 6 + (64 << 10));
        (request.cap, request.expected) = (Some(Cap { bytes, flag: "--max-index-size" }), Expected::Json);
        request.headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        request.headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        if self.protocol == Some(MODERN) {
            request.headers.insert("mcp-method", header_text(method));
            if let Some(uri) = params["uri"].as_str().filter(|_| method == "resources/read") {
                request.headers.insert("mcp-name", header_text(uri));
            }
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": MODERN,
                "io.modelcontextprotocol/clientCapabilities": capabilities(),
                "io.modelcontextprotocol/clientInfo": identity(),
            });
        }
        let mut message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        if !method.starts_with("notifications/") {
            message["id"] = (self.conversation.calls.len() + 1).into();
        }
        request.message = Some(message.to_string().into());
        self.context.fetcher.fetch(request).await
    }

    fn request(&self, method: Method) -> FetchRequest {
        let mut request = FetchRequest::new(method, self.endpoint.clone());
        self.protocol
            .inspect(|version| drop(request.headers.insert("mcp-protocol-version", HeaderValue::from_static(version))));
        request.session.clone_from(&self.session);
        request
    }

    /// Ends the server's session, if it keeps one. How it takes that says nothing about its skills.
    pub(super) async fn close(self) -> Result<Conversation, F::Fault> {
        if self.session.is_some() {
            let request = self.request(Method::DELETE);
            self.context.fetcher.fetch(request).await?;
        }
        Ok(self.conversation)
    }
}

/// The extension asks no client to declare it, but some servers hide their skills from one that does not.
fn capabilities() -> Value {
    json!({"extensions": {EXTENSION: {}}})
}

fn identity() -> Value {
    json!({"name": "skillcensus", "version": env!("CARGO_PKG_VERSION")})
}

/// Text that a header cannot carry as it is goes as base64, by the protocol's rule.
fn header_text(text: &str) -> HeaderValue {
    let is_plain =
        text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && text.trim() == text && !text.starts_with("=?base64?");
    let text = if is_plain { text.to_owned() } else { format!("=?base64?{}?=", BASE64_STANDARD.encode(text)) };
    HeaderValue::try_from(text).expect("printable ASCII")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_uri_cannot_break_out_of_its_header() {
        assert_eq!(header_text("skill://a/b c.md"), "skill://a/b c.md");
        assert_eq!(header_text("é\r\nX: y"), "=?base64?w6kNClg6IHk=?=");
    }
}
