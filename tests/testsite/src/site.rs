//! What a simulated site is asked, and what it answers.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::{Duration, Instant};

#[derive(Clone, Debug)]
pub struct Request {
    pub at: Instant,
    /// Counts up over the whole web, one number a TCP connection.
    pub connection: usize,
    pub host: String,
    pub method: String,
    /// With its query.
    pub path: String,
    /// Names are in lower case.
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// Never answers.
    Stall,
    /// Closes the connection without answering.
    Drop,
    /// Closes the connection halfway through the body.
    Cut,
    /// Sends no length, and ends the body by hanging up with no TLS close.
    HangUp,
    /// Follows the body with a space every 100 ms, for a minute.
    Drip,
    /// Follows the body with a gibibyte of spaces.
    Endless,
    /// Repeats the body until it comes to a gibibyte.
    Repeat,
}

#[derive(Clone, Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    pub fault: Option<Fault>,
    pub delay: Duration,
}

impl Reply {
    /// An empty answer, with the cache and CORS headers that a careful publisher sends.
    pub fn status(status: u16) -> Self {
        Self { status, headers: Vec::new(), body: Vec::new(), fault: None, delay: Duration::ZERO }
            .header("Cache-Control", "max-age=300")
            .header("Access-Control-Allow-Origin", "*")
    }

    pub fn ok(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..Self::status(200) }.header("Content-Type", content_type)
    }

    pub fn json(value: &serde_json::Value) -> Self {
        Self::ok("application/json", format!("{value:#}"))
    }

    pub fn markdown(body: impl Into<Vec<u8>>) -> Self {
        Self::ok("text/markdown; charset=utf-8", body)
    }

    pub fn html(body: impl Into<Vec<u8>>) -> Self {
        Self::ok("text/html; charset=utf-8", body)
    }

    pub fn text(body: impl Into<Vec<u8>>) -> Self {
        Self::ok("text/plain", body)
    }

    pub fn not_found() -> Self {
        Self::html("<!doctype html><title>No such page</title>").with_status(404)
    }

    pub fn redirect(to: &str) -> Self {
        Self::status(302).header("Location", to)
    }

    pub fn with_status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    /// Sets a header, replacing any of that name.
    pub fn header(self, name: &str, value: &str) -> Self {
        let mut reply = self.without_header(name);
        reply.headers.push((name.to_owned(), value.to_owned()));
        reply
    }

    pub fn without_header(mut self, name: &str) -> Self {
        self.headers.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        self
    }

    pub fn fault(self, fault: Fault) -> Self {
        Self { fault: Some(fault), ..self }
    }

    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }
}

/// What happens before HTTP.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Network {
    Up,
    NoSuchName,
    ServerFailure,
    /// Its name servers never answer.
    SilentNameServer,
    Refused,
    /// Its IPv4 address refuses connections, and its IPv6 one, ::1, serves.
    OnlyIpv6Works,
    WrongCertificate,
    ExpiredCertificate,
    /// It answers every TLS handshake with alert 40. It needs an address of its own.
    NoCertificate,
    /// It answers with alert 40 unless the client offers a CBC cipher. It needs an address of its own.
    OnlyCbcCiphers,
    /// The name resolves to the test web's canary.
    Canary,
}

type Handler = Arc<dyn Fn(&Request) -> Reply + Send + Sync>;

#[derive(Clone)]
pub struct Site {
    pub host: String,
    pub network: Network,
    /// Within the test web's range. The web chooses one if this is `None`.
    pub address: Option<Ipv4Addr>,
    /// Further addresses that its name has.
    pub other_addresses: Vec<Ipv4Addr>,
    /// The name of which its own is an alias in DNS.
    pub cname: Option<String>,
    routes: HashMap<String, Handler>,
    otherwise: Handler,
}

impl Site {
    /// A site that answers 404 to everything. The host `*.a.test` is a wildcard.
    pub fn new(host: &str) -> Self {
        let otherwise = Arc::new(|_: &Request| Reply::not_found());
        Self {
            host: host.to_owned(),
            network: Network::Up,
            address: None,
            other_addresses: Vec::new(),
            cname: None,
            routes: HashMap::new(),
            otherwise,
        }
    }

    pub fn route(self, path: &str, reply: Reply) -> Self {
        self.handle(path, move |_| reply.clone())
    }

    pub fn handle(mut self, path: &str, handler: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        self.routes.insert(path.to_owned(), Arc::new(handler));
        self
    }

    /// The answer at every path that has no route.
    pub fn otherwise(self, reply: Reply) -> Self {
        self.handle_otherwise(move |_| reply.clone())
    }

    pub fn handle_otherwise(self, handler: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        Self { otherwise: Arc::new(handler), ..self }
    }

    pub fn network(self, network: Network) -> Self {
        Self { network, ..self }
    }

    pub fn at(self, address: Ipv4Addr) -> Self {
        Self { address: Some(address), ..self }
    }

    pub fn answer(&self, request: &Request) -> Reply {
        let path = request.path.split('?').next().unwrap_or_default();
        self.routes.get(path).unwrap_or(&self.otherwise)(request)
    }
}
