//! One target's connections: resolve, filter, then dial exactly those addresses.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, PoisonError};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header::{ACCEPT_ENCODING, HeaderValue};
use reqwest::{Client, Response};
use skillcensus_verify::probe::Ask;
use tokio::time::{Instant, timeout_at};
use url::{Host, Url};

use super::fault::{Trouble, diagnose, separate};
use super::{Net, guard};
use crate::model::{Failure, FailureKind};

/// Each further address shortens the time that the others get to connect.
const ADDRESSES_TRIED: usize = 3;
const MAX_HEADERS: usize = 256;

/// reqwest's pool has no overall bound, so each target gets a client of its own, whose sockets close with it.
pub(super) struct Transport {
    net: Net,
    /// Made on first use, since many names do not resolve.
    client: Option<Client>,
    addresses: HashMap<String, Result<Vec<IpAddr>, Failure>>,
    vetted: Arc<Vetted>,
}

/// The client's resolver. It knows only the addresses that passed the guard for the hop at hand.
#[derive(Default)]
struct Vetted(Mutex<(String, Vec<SocketAddr>)>);

impl Resolve for Vetted {
    fn resolve(&self, name: Name) -> Resolving {
        let (host, addresses) = &*self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let addresses = (host == name.as_str()).then(|| Box::new(addresses.clone().into_iter()) as Addrs);
        Box::pin(std::future::ready(addresses.ok_or_else(|| "the host was not vetted".into())))
    }
}

/// The head of an answer, and when the rest is due.
pub(super) struct Sent {
    pub(super) response: Response,
    pub(super) address: IpAddr,
    pub(super) deadline: Instant,
}

impl Transport {
    pub(super) fn new(net: &Net) -> Self {
        Self { net: net.clone(), client: None, addresses: HashMap::new(), vetted: Arc::default() }
    }

    /// The addresses at which `url` may be dialled: at least one.
    pub(super) async fn vet(&mut self, url: &Url) -> Result<Vec<IpAddr>, Trouble> {
        let exclusions = self.net.exclusions();
        let opted_out = || FailureKind::OptedOut.because("it has opted out of this census").into();
        let mut addresses = match url.host() {
            Some(Host::Ipv4(address)) => vec![address.into()],
            Some(Host::Ipv6(address)) => vec![address.to_canonical()],
            Some(Host::Domain(host)) if !exclusions.covers_host(host) => self.resolve(host).await?,
            _ => return Err(opted_out()),
        };
        if addresses.iter().any(|address| exclusions.covers_address(*address)) {
            return Err(opted_out());
        }
        if let Some(port) = url.port().filter(|port| !guard::permits_port(*port)) {
            return Err(FailureKind::AddressRefused.because(format!("port {port} belongs to another protocol")).into());
        }
        addresses.retain(|address| guard::permits_address(*address, &self.net.options().allow_net));
        addresses.truncate(ADDRESSES_TRIED);
        if addresses.is_empty() {
            // The address stays out of the message: it could tell a stranger about the network that we run in.
            return Err(FailureKind::AddressRefused.because("its address is not a public one").into());
        }
        Ok(addresses)
    }

    async fn resolve(&mut self, host: &str) -> Result<Vec<IpAddr>, Trouble> {
        if !self.addresses.contains_key(host) {
            let mut found = separate(Box::pin(self.net.0.dns.resolve(host)).await)?;
            // Resolvers rotate their answers, and the limit by address needs tenants of one host to agree.
            found.iter_mut().for_each(|addresses| addresses.sort_unstable());
            self.addresses.insert(host.to_owned(), found);
        }
        Ok(self.addresses[host].clone()?)
    }

    /// Sends one request, once the limiters allow it. The deadline starts then.
    pub(super) async fn send(&mut self, ask: &Ask) -> Result<Sent, Trouble> {
        let url = &ask.url;
        let host = url.host_str().unwrap_or_default();
        let addresses = self.vet(url).await?;
        let address = addresses[0];
        self.net.0.pacer.wait(host, address).await;

        let options = self.net.options();
        let port = if url.scheme() == "https" { options.https_port } else { options.http_port };
        // Port 0 leaves the choice to the URL.
        let sockets = addresses.iter().map(|address| SocketAddr::new(*address, port.unwrap_or(0))).collect();
        *self.vetted.0.lock().unwrap_or_else(PoisonError::into_inner) = (host.to_owned(), sockets);

        let mut request = reqwest::Request::new(ask.method.clone(), url.clone());
        *request.headers_mut() = ask.headers.clone();
        request.headers_mut().entry(ACCEPT_ENCODING).or_insert(HeaderValue::from_static("gzip"));
        *request.body_mut() = ask.message.clone().map(Into::into);
        let client = self.client.get_or_insert_with(|| new_client(&self.net, self.vetted.clone()));
        let deadline = Instant::now() + options.timeout;
        let response = timeout_at(deadline, client.execute(request)).await.map_err(|_| late(&self.net))?;
        // The client's own timer, on connecting, may end just before ours.
        let explain =
            |error: reqwest::Error| if error.is_timeout() { late(&self.net).into() } else { diagnose(&error, address) };
        let response = response.map_err(explain)?;

        // Later requests go, and are charged, to the address that answered.
        if let Some((remote, Ok(known))) = response.remote_addr().zip(self.addresses.get_mut(host)) {
            known.sort_by_key(|address| *address != remote.ip());
        }
        Ok(Sent { response, address, deadline })
    }
}

pub(super) fn late(net: &Net) -> Failure {
    FailureKind::Timeout.because(format!("no complete answer came within {} s", net.options().timeout.as_secs_f64()))
}

#[allow(clippy::disallowed_methods, reason = "this is the guarded client")]
fn new_client(net: &Net, vetted: Arc<Vetted>) -> Client {
    Client::builder()
        .tls_backend_preconfigured(net.0.tls.clone())
        .dns_resolver(vetted)
        .user_agent(net.0.user_agent.clone())
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .retry(reqwest::retry::never())
        // Any dependency could switch these on, and we need the bytes as they were sent.
        .no_gzip()
        .no_brotli()
        .no_zstd()
        .no_deflate()
        .http1_only()
        .http1_max_headers(MAX_HEADERS)
        .http1_ignore_invalid_headers_in_responses(true)
        .http1_allow_obsolete_multiline_headers_in_responses(true)
        .http1_allow_spaces_after_header_name_in_responses(true)
        .connect_timeout(net.options().timeout)
        .pool_idle_timeout(None)
        .pool_max_idle_per_host(1)
        // These would cost system calls on every connection, and the deadline covers what they are for.
        .tcp_keepalive(None)
        .tcp_keepalive_interval(None)
        .tcp_keepalive_retries(None)
        .build()
        .expect("the TLS configuration is of the type that reqwest expects")
}
