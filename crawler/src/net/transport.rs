//! One target's connections: resolve, filter, then dial exactly those addresses.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use bytes::Bytes;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header::{ACCEPT_ENCODING, HeaderMap, HeaderValue};
use reqwest::{Client, Response};
use rustls::pki_types::ServerName;
use skillcensus_verify::model::{Failure, FailureKind};
use skillcensus_verify::probe::FetchRequest;
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_rustls::TlsConnector;
use url::{Host, Url};

use super::fault::{RequestError, diagnose, has_route, is_handshake_failure, no_shared_cipher, separate};
use super::{Fault, HostRecords, Meter, Net, guard, handshake};
use crate::locked;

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
    /// Each host's addresses are in the order in which they are dialled.
    records: BTreeMap<String, Result<HostRecords, Failure>>,
    pinned: Arc<PinnedResolver>,
    /// Hosts whose IPv6 addresses have been asked for, after their IPv4 ones failed.
    asked_for_ipv6: HashSet<String>,
    /// Every address that has answered.
    pub(super) answered_from: Vec<(String, IpAddr)>,
    pub(super) meter: Arc<Meter>,
    pub(super) signs_requests: bool,
}

/// The client's resolver. It knows only the addresses that passed the guard for the hop at hand.
#[derive(Default)]
struct PinnedResolver(Mutex<(String, Vec<SocketAddr>)>);

impl Resolve for PinnedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let (host, addresses) = &*locked(&self.0);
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
            records: BTreeMap::new(),
            pinned: Arc::default(),
            asked_for_ipv6: HashSet::new(),
            answered_from: Vec::new(),
            meter: Arc::default(),
            signs_requests: false,
        }
    }

    /// The addresses at which `url` may be dialled: at least one.
    pub(super) async fn addresses_for(&mut self, url: &Url) -> Result<Vec<IpAddr>, RequestError> {
        let exclusions = self.net.exclusions();
        let mut addresses = match url.host() {
            Some(Host::Ipv4(address)) => vec![address.into()],
            Some(Host::Ipv6(address)) => vec![address.to_canonical()],
            Some(Host::Domain(host)) => self.resolve(host).await?.addresses.clone(),
            None => return Err(opted_out()),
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

    /// The address at which this URL's host is dialled, if it has been looked up.
    pub(super) fn known_address(&self, url: &Url) -> Option<IpAddr> {
        self.records.get(url.domain()?)?.as_ref().ok()?.addresses.first().copied()
    }

    pub(super) fn known_cnames(&self, host: &str) -> &[String] {
        self.records.get(host).and_then(|records| records.as_ref().ok()).map_or(&[], |records| &records.cnames)
    }

    /// Asks DNS once for each host, and not at all for one that has opted out.
    pub(super) async fn resolve(&mut self, host: &str) -> Result<&HostRecords, RequestError> {
        if self.net.exclusions().covers_host(host) {
            return Err(opted_out());
        }
        if !self.records.contains_key(host) {
            let mut found = separate(Box::pin(self.net.0.dns.resolve(host)).await)?;
            found.iter_mut().for_each(|records| spread(host, &mut records.addresses));
            self.records.insert(host.to_owned(), found);
        }
        Ok(self.records[host].as_ref().map_err(Failure::clone)?)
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
            if let Some(Ok(records)) = self.records.get_mut(request.url.host_str().unwrap_or_default()) {
                records.addresses = ipv4;
            }
            outcome
        })
    }

    /// Replaces a host's IPv4 addresses, which it returns, if the host has IPv6 ones that we may dial. It tries once.
    async fn fall_back_to_ipv6(&mut self, url: &Url) -> Option<Vec<IpAddr>> {
        let host = url.domain().filter(|host| self.asked_for_ipv6.insert((*host).to_owned()))?;
        let known = self.records.get_mut(host)?.as_mut().ok().filter(|known| known.addresses[0].is_ipv4())?;
        let mut others = self.net.0.dns.ipv6_addresses(host).await;
        others.retain(|address| guard::permits_address(*address, &self.net.options().allow_net) && has_route(*address));
        spread(host, &mut others);
        (!others.is_empty()).then(|| std::mem::replace(&mut known.addresses, others))
    }

    /// The addresses to dial for `url`, once the limiters allow it.
    async fn wait_for_turn(&mut self, url: &Url) -> Result<Vec<SocketAddr>, RequestError> {
        let (addresses, host) = (self.addresses_for(url).await?, url.host_str().unwrap_or_default());
        self.net.0.throttle.wait(host, addresses[0]).await;
        // It may have opted out while we waited.
        let exclusions = self.net.exclusions();
        if addresses.iter().any(|address| exclusions.covers_peer(host, *address)) {
            return Err(opted_out());
        }
        let options = self.net.options();
        let staged = if url.scheme() == "https" { options.https_port } else { options.http_port };
        let port = url.port().or(staged).or(url.port_or_known_default()).unwrap_or_default();
        Ok(addresses.into_iter().map(|address| SocketAddr::new(address, port)).collect())
    }

    /// Whether a connection comes about, TLS included. It sends no request.
    pub(super) async fn can_connect(&mut self, url: &Url) -> Result<(), RequestError> {
        let sockets = self.wait_for_turn(url).await?;
        self.meter.count_request(sockets[0].ip());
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

    /// Whether a server that refused our handshake would take Node's. That costs it one more connection.
    async fn accepts_other_clients(&mut self, url: &Url) -> Result<bool, RequestError> {
        let sockets = self.wait_for_turn(url).await?;
        self.meter.count_request(sockets[0].ip());
        let reply = timeout(self.net.options().timeout, handshake::accepts_wider_offer(&sockets, url.domain())).await;
        Ok(matches!(reply, Ok(Ok(true))))
    }

    async fn send_once(&mut self, request: &FetchRequest) -> Result<OpenResponse, RequestError> {
        let url = &request.url;
        let host = url.host_str().unwrap_or_default();
        let sockets = self.wait_for_turn(url).await?;
        let address = sockets[0].ip();
        *locked(&self.pinned.0) = (host.to_owned(), sockets);

        let mut outgoing = reqwest::Request::new(request.method.clone(), url.clone());
        // The client adds `Host`, `User-Agent` and `Accept`, for which the map would have to grow.
        *outgoing.headers_mut() = HeaderMap::with_capacity(request.headers.len() + 4);
        outgoing.headers_mut().extend(request.headers.iter().map(|(name, value)| (name.clone(), value.clone())));
        outgoing.headers_mut().entry(ACCEPT_ENCODING).or_insert(HeaderValue::from_static("gzip"));
        *outgoing.body_mut() = request.message.clone().map(Into::into);
        if let (true, Some(public_url)) = (self.signs_requests, &self.net.options().public_url)
            && let Some(key) = self.net.signing_key()
        {
            for (name, value) in key.request_headers(url, public_url, SystemTime::now()) {
                outgoing.headers_mut().insert(name, HeaderValue::try_from(value).expect("a signature is ASCII"));
            }
        }
        let client = self.client.get_or_insert_with(|| new_client(&self.net, self.pinned.clone()));
        self.meter.count_request(address);
        let deadline = Instant::now() + self.net.options().timeout;
        let response = timeout_at(deadline, client.execute(outgoing)).await.map_err(|_| timed_out(&self.net))?;
        let response = match response {
            Ok(response) => response,
            Err(error) if !error.is_connect() => return Err(diagnose(&error, address, false)),
            Err(error) if error.is_timeout() => return Err(timed_out(&self.net).in_connecting().into()),
            Err(error) if is_handshake_failure(&error) && Box::pin(self.accepts_other_clients(url)).await? => {
                return Err(no_shared_cipher().in_connecting().into());
            }
            Err(error) => return Err(diagnose(&error, address, true)),
        };

        // Later requests go, and are charged, to the address that answered.
        let address = response.remote_addr().map_or(address, |remote| remote.ip().to_canonical());
        if let Some(Ok(known)) = self.records.get_mut(host) {
            known.addresses.sort_by_key(|other| *other != address);
        }
        if !self.answered_from.iter().any(|(known, at)| known == host && *at == address) {
            self.answered_from.push((host.to_owned(), address));
        }
        self.meter.count_head(&response);
        Ok(OpenResponse { response, address, deadline, meter: self.meter.clone() })
    }
}

fn opted_out() -> RequestError {
    FailureKind::OptedOut.because("it has opted out of this census").into()
}

/// Orders a host's addresses by a hash of the two, so that the many hosts of a CDN spread over its addresses. Resolvers
/// rotate their answers, but in this order every try and every worker dials a host at the same address.
fn spread(host: &str, addresses: &mut [IpAddr]) {
    addresses.sort_by_cached_key(|address| BuildHasherDefault::<DefaultHasher>::default().hash_one((host, address)));
}

pub(super) fn timed_out(net: &Net) -> Failure {
    FailureKind::Timeout.because(format!("no complete answer came within {} s", net.options().timeout.as_secs_f64()))
}

#[allow(clippy::disallowed_methods, reason = "this is the guarded client")]
fn new_client(net: &Net, pinned: Arc<PinnedResolver>) -> Client {
    let builder = Client::builder();
    #[cfg(target_os = "linux")]
    let builder = builder.tcp_user_timeout(None);
    builder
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
