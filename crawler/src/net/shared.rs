//! What all the requests of a process share.

use std::net::IpAddr;
use std::sync::{Arc, PoisonError, RwLock};

use reqwest::header::HeaderValue;

use super::backoff::Slowdown;
use super::{
    Exclusions, Fault, NetOptions, SetupError, dns, fault, memory, redirect_cache, retry_after, throttle, tls,
};
use crate::signing::SigningKey;

/// The process's access to the network. Clones are cheap, and share their limits.
#[derive(Clone)]
pub struct Net(pub(super) Arc<NetState>);

pub(super) struct NetState {
    pub(super) options: NetOptions,
    pub(super) user_agent: HeaderValue,
    pub(super) tls: rustls::ClientConfig,
    pub(super) dns: dns::Dns,
    pub(super) throttle: throttle::Throttle,
    pub(super) cooldowns: retry_after::Cooldowns,
    pub(super) memory: memory::MemoryBudget,
    pub(super) redirect_cache: redirect_cache::RedirectCache,
    exclusions: RwLock<Arc<Exclusions>>,
    signing_key: RwLock<Option<Arc<SigningKey>>>,
}

impl Net {
    pub fn new(options: NetOptions) -> Result<Self, SetupError> {
        fault::raise_descriptor_limit();
        Ok(Self(Arc::new(NetState {
            user_agent: user_agent(&options),
            tls: tls::client_config(options.ca_cert.as_deref())?,
            dns: dns::Dns::new(&options)?,
            throttle: throttle::Throttle::new(&options),
            cooldowns: retry_after::Cooldowns::default(),
            memory: memory::MemoryBudget::default(),
            redirect_cache: redirect_cache::RedirectCache::default(),
            exclusions: RwLock::default(),
            signing_key: RwLock::default(),
            options,
        })))
    }

    pub(crate) fn options(&self) -> &NetOptions {
        &self.0.options
    }

    /// Divides the rate limits among this many processes.
    pub(crate) fn set_fleet_size(&self, workers: usize) {
        self.0.throttle.set_fleet_size(workers);
    }

    pub(crate) fn fleet_size(&self) -> usize {
        self.0.throttle.fleet_size()
    }

    /// Returns when a target that was set aside for `address` may begin.
    pub(crate) async fn wait_until_free(&self, address: IpAddr) {
        self.0.throttle.wait_until_free(address).await;
    }

    /// Takes effect from the next hop of every request.
    pub(crate) fn set_exclusions(&self, exclusions: Exclusions) {
        *self.0.exclusions.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(exclusions);
    }

    /// Scans sign their requests with it, if there is a public URL at which sites can look it up.
    pub(crate) fn set_signing_key(&self, key: SigningKey) {
        *self.0.signing_key.write().unwrap_or_else(PoisonError::into_inner) = Some(Arc::new(key));
    }

    pub(super) fn signing_key(&self) -> Option<Arc<SigningKey>> {
        self.0.signing_key.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The slowdowns that this process has decided on since it was last asked.
    pub(crate) fn take_new_slowdowns(&self) -> Vec<Slowdown> {
        self.0.throttle.backoff.take_unshared()
    }

    pub(crate) fn adopt_slowdowns(&self, slowdowns: Vec<Slowdown>) {
        self.0.throttle.backoff.adopt(slowdowns);
    }

    /// Asks the resolver questions that any working one can answer.
    pub(crate) async fn check_resolver(&self) -> Result<(), Fault> {
        self.0.dns.check_health().await
    }

    pub(super) fn exclusions(&self) -> Arc<Exclusions> {
        self.0.exclusions.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

fn user_agent(options: &NetOptions) -> HeaderValue {
    let page = options.public_url.as_ref().map(|url| format!("+{}/bot", url.as_str().trim_end_matches('/')));
    let contacts = Vec::from_iter(page.into_iter().chain(options.contact.as_ref().map(|url| format!("+{url}"))));
    let comment = if contacts.is_empty() { String::new() } else { format!(" ({})", contacts.join("; ")) };
    let text = format!("skillcensus/{}{comment}", env!("CARGO_PKG_VERSION"));
    HeaderValue::try_from(text).expect("a parsed URL is printable ASCII")
}
