//! One target's connections: resolve, filter, then dial exactly those addresses.

use std::collections::{HashMap, HashSet};
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header::{ACCEPT_ENCODING, HeaderValue};
use reqwest::{Client, Response};
use rustls::pki_types::ServerName;
use skillcensus_verify::model::{Failure, FailureKind};
use skillcensus_verify::probe::FetchRequest;
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_rustls::TlsConnector;
use url::{Host, Url};

use super::fault::{RequestError, diagnose, has_route, separate};
use super::{Fault, Meter, Net, guard};

/// Each further address shortens the time that the others get to connect.
const ADDRESSES_TRIED: usize = 12;
/// Node takes up to 2,000.
const MAX_HEADERS: usize = 2048;
/// Connecting must end a little before the deadline, or we could not tell a host that we never reached from a slow one.
const SHARE_FOR_CONNECTING: f64 = 0.95;

/// reqwest's pool has no overall bound, so each target gets a client of its own, whose sockets close with it.
pub(super) struct Transport {
    net: Net,
    /// Made on first use, since many names do not resolve.
    client: Option<Client>,
    addresses: HashMap<String, Result<Vec<IpAddr>, Failure>>,
    pinned: Arc<PinnedResolver>,
    /// Hosts whose IPv6 addresses have been asked for, after their IPv4 ones failed.
    asked_for_ipv6: HashSet<String>,
    /// Every address that has answered.
    pub(super) answered_from: Vec<(String, IpAddr)>,
    pub(super) meter: Arc<Meter>,
}

/// The client's resolver. It knows only the addresses that passed the guard for the hop at hand.
#[derive(Default)]
struct PinnedResolver(Mutex<(String, Vec<SocketAddr>)>);

impl Resolve for PinnedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let (host, addresses) = &*self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let addresses = (host == name.as_str()).then(|| Box::new(addresses.clone().into_iter()) as Addrs);
        Box::pin(std::future::ready(addresses.ok_or_else(|| "the host was not vetted".into())))
    }
}

/// The head of an answer, and when the rest is due.
pub(super) struct OpenResponse {
    pub(super) response: Response,
    pub(super) address: IpAddr,
    pub(super) deadline: Instant,
    meter: Arc<Meter>,
}

impl OpenResponse {
    /// The next piece of the body, as it was sent.
    pub(super) async fn chunk(&mut self) -> reqwest::Result<Option<Bytes>> {
        Ok(self.response.chunk().await?.inspect(|chunk| self.meter.count_bytes(chunk.len())))
    }
}

impl Transport {
    pub(super) fn new(net: &Net) -> Self {
        Self {
            net: net.clone(),
            client: None,
            addresses: HashMap::new(),
            pinned: Arc::default(),
            asked_for_ipv6: HashSet::new(),
            answered_from: Vec::new(),
            meter: Arc::default(),
        }
    }

    /// The addresses at which `url` may be dialled: at least one.
    pub(super) async fn addresses_for(&mut self, url: &Url) -> Result<Vec<IpAddr>, RequestError> {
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

    async fn resolve(&mut self, host: &str) -> Result<Vec<IpAddr>, RequestError> {
        if !self.addresses.contains_key(host) {
            let mut found = separate(Box::pin(self.net.0.dns.resolve(host)).await)?;
            // Resolvers rotate their answers, and the limit by address needs tenants of one host to agree.
            found.iter_mut().for_each(|addresses| addresses.sort_unstable());
            self.addresses.insert(host.to_owned(), found);
        }
        Ok(self.addresses[host].clone()?)
    }

    /// Sends one request, once the limiters allow it. The deadline starts then.
    pub(super) async fn send(&mut self, request: &FetchRequest) -> Result<OpenResponse, RequestError> {
        let outcome = self.send_once(request).await;
        let is_unreached = match &outcome {
            Err(RequestError::Site(failure)) => {
                failure.never_connected && matches!(failure.kind, FailureKind::ConnectionFailed | FailureKind::Timeout)
            }
            Err(RequestError::Local(fault)) => *fault == Fault::NoRoute,
            Ok(_) => false,
        };
        if !is_unreached {
            return outcome;
        }
        let Some(ipv4) = Box::pin(self.fall_back_to_ipv6(&request.url)).await else { return outcome };
        Box::pin(self.send_once(request)).await.or_else(|_| {
            self.addresses.insert(request.url.host_str().unwrap_or_default().to_owned(), Ok(ipv4));
            outcome
        })
    }

    /// Replaces a host's IPv4 addresses, which it returns, if the host has IPv6 ones that we may dial. It tries once.
    async fn fall_back_to_ipv6(&mut self, url: &Url) -> Option<Vec<IpAddr>> {
        let host = url.domain().filter(|host| self.asked_for_ipv6.insert((*host).to_owned()))?;
        let known = self.addresses.get_mut(host)?.as_mut().ok().filter(|known| known[0].is_ipv4())?;
        let mut others = self.net.0.dns.ipv6_addresses(host).await;
        others.retain(|address| guard::permits_address(*address, &self.net.options().allow_net) && has_route(*address));
        (!others.is_empty()).then(|| std::mem::replace(known, others))
    }

    /// The addresses to dial for `url`, once the limiters allow it.
    async fn wait_for_turn(&mut self, url: &Url) -> Result<Vec<SocketAddr>, RequestError> {
        let addresses = self.addresses_for(url).await?;
        self.net.0.throttle.wait(url.host_str().unwrap_or_default(), addresses[0]).await;
        let options = self.net.options();
        let staged = if url.scheme() == "https" { options.https_port } else { options.http_port };
        let port = url.port().or(staged).or(url.port_or_known_default()).unwrap_or_default();
        Ok(addresses.into_iter().map(|address| SocketAddr::new(address, port)).collect())
    }

    /// Whether a connection comes about, TLS included. It sends no request.
    pub(super) async fn can_connect(&mut self, url: &Url) -> Result<(), RequestError> {
        let sockets = self.wait_for_turn(url).await?;
        let connect = async {
            let stream = TcpStream::connect(&sockets[..]).await?;
            if url.scheme() == "https" {
                let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']).to_owned();
                let name = ServerName::try_from(host).map_err(std::io::Error::other)?;
                TlsConnector::from(Arc::new(self.net.0.tls.clone())).connect(name, stream).await?;
            }
            std::io::Result::Ok(())
        };
        let connected = timeout(self.net.options().timeout, connect).await.map_err(|_| timed_out(&self.net))?;
        connected.map_err(|error| diagnose(&error, sockets[0].ip(), true))
    }

    async fn send_once(&mut self, request: &FetchRequest) -> Result<OpenResponse, RequestError> {
        let url = &request.url;
        let host = url.host_str().unwrap_or_default();
        let sockets = self.wait_for_turn(url).await?;
        let address = sockets[0].ip();
        *self.pinned.0.lock().unwrap_or_else(PoisonError::into_inner) = (host.to_owned(), sockets);

        let mut outgoing = reqwest::Request::new(request.method.clone(), url.clone());
        *outgoing.headers_mut() = request.headers.clone();
        outgoing.headers_mut().entry(ACCEPT_ENCODING).or_insert(HeaderValue::from_static("gzip"));
        *outgoing.body_mut() = request.message.clone().map(Into::into);
        let client = self.client.get_or_insert_with(|| new_client(&self.net, self.pinned.clone()));
        self.meter.count_request(address);
        let deadline = Instant::now() + self.net.options().timeout;
        let response = timeout_at(deadline, client.execute(outgoing)).await.map_err(|_| timed_out(&self.net))?;
        let response = response.map_err(|error| match error.is_connect() {
            true if error.is_timeout() => timed_out(&self.net).in_connecting().into(),
            is_connecting => diagnose(&error, address, is_connecting),
        })?;

        // Later requests go, and are charged, to the address that answered.
        let address = response.remote_addr().map_or(address, |remote| remote.ip().to_canonical());
        if let Some(Ok(known)) = self.addresses.get_mut(host) {
            known.sort_by_key(|other| *other != address);
        }
        if !self.answered_from.iter().any(|(known, at)| known == host && *at == address) {
            self.answered_from.push((host.to_owned(), address));
        }
        self.meter.count_head(&response);
        Ok(OpenResponse { response, address, deadline, meter: self.meter.clone() })
    }
}

pub(super) fn timed_out(net: &Net) -> Failure {
    FailureKind::Timeout.because(format!("no complete answer came within {} s", net.options().timeout.as_secs_f64()))
}

#[allow(clippy::disallowed_methods, reason = "this is the guarded client")]
fn new_client(net: &Net, pinned: Arc<PinnedResolver>) -> Client {
    Client::builder()
        .tls_backend_preconfigured(net.0.tls.clone())
        .dns_resolver(pinned)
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
        .connect_timeout(net.options().timeout.mul_f64(SHARE_FOR_CONNECTING))
        .pool_idle_timeout(None)
        .pool_max_idle_per_host(1)
        // These would cost system calls on every connection, and the deadline covers what they are for.
        .tcp_keepalive(None)
        .tcp_keepalive_interval(None)
        .tcp_keepalive_retries(None)
        .build()
        .expect("the TLS configuration is of the type that reqwest expects")
}
