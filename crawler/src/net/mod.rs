//! The only way out. Every hop of every request passes the exclusions, the address guard, robots.txt and the limiters.

mod body;
mod dns;
mod download;
mod fault;
mod guard;
mod memory;
mod pacing;
mod request;
mod retry_after;
mod robots;
mod session;
mod signatures;
mod tls;
mod transport;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

pub use fault::Fault;
use ipnet::IpNet;
pub(crate) use memory::{Holding, off_io_threads};
pub(crate) use request::{Ask, Cap};
use reqwest::header::HeaderValue;
pub(crate) use session::Session;
pub use tls::install_tls_provider;
use url::Url;

use crate::model::Exclusions;

/// Settings that belong to the process. A rate is in requests a second, and 0 lifts it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NetOptions {
    pub resolver: Option<SocketAddr>,
    pub ca_cert: Option<PathBuf>,
    pub allow_net: Vec<IpNet>,
    pub timeout: Duration,
    pub public_url: Option<Url>,
    pub rate: f64,
    pub host_rate: f64,
    pub ip_rate: f64,
    /// Dialled instead of 443 where a URL names a host and no port.
    pub https_port: Option<u16>,
    /// Dialled instead of 80, likewise.
    pub http_port: Option<u16>,
}

impl Default for NetOptions {
    fn default() -> Self {
        Self {
            resolver: None,
            ca_cert: None,
            allow_net: Vec::new(),
            timeout: Duration::from_secs(15),
            public_url: None,
            rate: 500.0,
            host_rate: 4.0,
            ip_rate: 20.0,
            https_port: None,
            http_port: None,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    #[error("cannot use the certificate in {}: {reason}", path.display())]
    Certificate { path: PathBuf, reason: String },
    #[error("this system has no root certificates: install its ca-certificates package, or pass --ca-cert")]
    NoRoots,
    #[error("cannot set up a DNS resolver ({0}): pass --resolver IP:PORT")]
    Resolver(String),
}

/// What all the requests of a process share. Clones are cheap, and share their limits.
#[derive(Clone)]
pub struct Net(Arc<Shared>);

struct Shared {
    options: NetOptions,
    user_agent: HeaderValue,
    tls: rustls::ClientConfig,
    dns: dns::Dns,
    pacer: pacing::Pacer,
    pauses: retry_after::Pauses,
    memory: memory::Memory,
    exclusions: RwLock<Arc<Exclusions>>,
}

impl Net {
    pub fn new(options: NetOptions) -> Result<Self, SetupError> {
        fault::raise_descriptor_limit();
        Ok(Self(Arc::new(Shared {
            user_agent: user_agent(options.public_url.as_ref()),
            tls: tls::client_config(options.ca_cert.as_deref())?,
            dns: dns::Dns::new(&options)?,
            pacer: pacing::Pacer::new(&options),
            pauses: retry_after::Pauses::default(),
            memory: memory::Memory::default(),
            exclusions: RwLock::default(),
            options,
        })))
    }

    pub(crate) fn options(&self) -> &NetOptions {
        &self.0.options
    }

    /// Divides the rate limits among this many processes.
    pub(crate) fn set_fleet_size(&self, workers: usize) {
        self.0.pacer.set_fleet_size(workers);
    }

    /// Takes effect from the next hop of every request.
    pub(crate) fn set_exclusions(&self, exclusions: Exclusions) {
        *self.0.exclusions.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(exclusions);
    }

    /// Asks the resolver questions that any working one can answer.
    pub(crate) async fn check_resolver(&self) -> Result<(), Fault> {
        self.0.dns.check_health().await
    }

    fn exclusions(&self) -> Arc<Exclusions> {
        self.0.exclusions.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

fn user_agent(public_url: Option<&Url>) -> HeaderValue {
    let contact = public_url.map(|url| format!(" (+{}/bot)", url.as_str().trim_end_matches('/')));
    let text = format!("skillcensus/{}{}", env!("CARGO_PKG_VERSION"), contact.unwrap_or_default());
    HeaderValue::try_from(text).expect("a parsed URL is printable ASCII")
}
