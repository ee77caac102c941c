//! How a process fetches.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use ipnet::IpNet;
use url::Url;

/// Settings that belong to the process. A rate is in requests a second, and 0 lifts it.
#[derive(Clone, Debug)]
pub struct NetOptions {
    pub resolver: Option<SocketAddr>,
    pub ca_cert: Option<PathBuf>,
    pub allow_net: Vec<IpNet>,
    pub timeout: Duration,
    pub public_url: Option<Url>,
    /// A `mailto:` or web address at which site owners reach the operator.
    pub contact: Option<Url>,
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
            contact: None,
            rate: 500.0,
            host_rate: 4.0,
            ip_rate: 20.0,
            https_port: None,
            http_port: None,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("cannot use the certificate in {}: {reason}", path.display())]
    Certificate { path: PathBuf, reason: String },
    #[error("cannot set up a DNS resolver ({0}): pass --resolver IP:PORT")]
    Resolver(String),
}
