//! Resolves names, and checks the resolver itself before blaming a name.

use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, SocketAddr};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use hickory_resolver::config::{ConnectionConfig, NameServerConfig, ProtocolConfig, ResolveHosts, ResolverConfig};
use hickory_resolver::net::runtime::TokioRuntimeProvider;
use hickory_resolver::net::udp::UdpClientStream;
use hickory_resolver::net::xfer::DnsExchange;
use hickory_resolver::net::{DnsError, NetError};
use hickory_resolver::proto::rr::{Name, RData, RecordType};
use hickory_resolver::{ConnectionProvider, PoolContext, Resolver};
use skillcensus_verify::model::FailureKind;
use tokio::sync::Mutex;

use super::fault::{Fault, RequestError};
use super::{NetOptions, SetupError, fault};

/// A resolver cannot tell from its cache that a new name in these zones does not exist: it has to ask their servers.
const CONTROL_ZONES: [&str; 2] = ["com", "net"];

/// What DNS says of a name that has an address.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HostRecords {
    pub addresses: Vec<IpAddr>,
    /// The names that it is an alias of, in lower case and without a final dot.
    pub cnames: Vec<String>,
}

/// hickory's connections, except that an unanswered query is sent twice in all. Its own send it three times an attempt.
#[derive(Clone, Default)]
struct DnsConnector(TokioRuntimeProvider);

impl ConnectionProvider for DnsConnector {
    type Conn = DnsExchange<TokioRuntimeProvider>;
    type FutureConn = <TokioRuntimeProvider as ConnectionProvider>::FutureConn;
    type RuntimeProvider = TokioRuntimeProvider;

    fn new_connection(
        &self,
        ip: IpAddr,
        config: &ConnectionConfig,
        cx: &PoolContext,
    ) -> Result<Self::FutureConn, NetError> {
        if !matches!(config.protocol, ProtocolConfig::Udp) {
            return self.0.new_connection(ip, config, cx);
        }
        let resend_after = (cx.options.timeout / 4).min(Duration::from_secs(1));
        let stream = UdpClientStream::builder(SocketAddr::new(ip, config.port), self.0.clone())
            .with_timeout(Some(cx.options.timeout))
            .with_max_retries(2)
            .with_retry_interval_floor(resend_after.as_millis() as u64);
        Ok(Box::pin(async { Ok(stream.exchange()) }))
    }

    fn runtime_provider(&self) -> &TokioRuntimeProvider {
        &self.0
    }
}

pub(super) struct Dns {
    resolver: Resolver<DnsConnector>,
    /// When the latest check of the resolver began, and what it found.
    health: Mutex<Option<(Instant, Result<(), Fault>)>>,
    /// The top-level domain of the first name that we were given. A private resolver may know no other.
    known_suffix: OnceLock<String>,
}

impl Dns {
    pub(super) fn new(options: &NetOptions) -> Result<Self, SetupError> {
        let unusable = |error: NetError| SetupError::Resolver(error.to_string());
        let mut builder = match options.resolver {
            None => Resolver::builder(DnsConnector::default()).map_err(unusable)?,
            Some(address) => {
                let mut server = NameServerConfig::udp_and_tcp(address.ip());
                server.connections.iter_mut().for_each(|connection| connection.port = address.port());
                let config = ResolverConfig::from_name_servers(vec![server]);
                let mut builder = Resolver::builder_with_config(config, DnsConnector::default());
                builder.options_mut().use_hosts_file = ResolveHosts::Never;
                builder
            }
        };
        let settings = builder.options_mut();
        settings.timeout = options.timeout.min(Duration::from_secs(10));
        // These are further attempts, on top of the connector's second query.
        settings.attempts = 0;
        // A scan meets nearly every name once.
        settings.cache_size = 0;
        Ok(Self {
            resolver: builder.build().map_err(unusable)?,
            health: Mutex::default(),
            known_suffix: OnceLock::new(),
        })
    }

    /// A host's IPv4 addresses or, if it has none, its IPv6 ones. That is one query for nearly every host.
    pub(super) async fn resolve(&self, host: &str) -> Result<HostRecords, RequestError> {
        let error = match self.lookup(host, RecordType::A).await {
            Ok(records) if !records.addresses.is_empty() => return Ok(records),
            Ok(_) => match self.lookup(host, RecordType::AAAA).await {
                Ok(records) if !records.addresses.is_empty() => return Ok(records),
                outcome => outcome.err(),
            },
            Err(error) => Some(error),
        };
        let detail = match error.filter(|error| !error.is_nx_domain()) {
            None => {
                return Err(FailureKind::DnsNotFound.because("the name has no address in DNS").in_connecting().into());
            }
            Some(NetError::Io(error)) if fault::is_exhaustion(&error) => return Err(Fault::Descriptors.into()),
            Some(NetError::Dns(DnsError::ResponseCode(code))) => format!("the DNS lookup gave \"{code}\""),
            Some(_) => "the DNS lookup got no usable answer".to_owned(),
        };
        self.known_suffix.get_or_init(|| suffix_of(host));
        self.check_health().await?;
        Err(FailureKind::DnsFailed.because(detail).in_connecting().into())
    }

    /// For a host whose IPv4 addresses cannot be connected to.
    pub(super) async fn ipv6_addresses(&self, host: &str) -> Vec<IpAddr> {
        self.lookup(host, RecordType::AAAA).await.unwrap_or_default().addresses
    }

    /// Empty if the name exists, but has no address of this kind.
    async fn lookup(&self, host: &str, kind: RecordType) -> Result<HostRecords, NetError> {
        let Ok(mut name) = Name::from_ascii(host) else { return Ok(HostRecords::default()) };
        name.set_fqdn(true);
        match self.resolver.lookup(name, kind).await {
            Ok(lookup) => {
                self.known_suffix.get_or_init(|| suffix_of(host));
                let data = || lookup.answers().iter().map(|record| &record.data);
                let cname = |data: &RData| match data {
                    RData::CNAME(name) => Some(name.0.to_ascii().trim_end_matches('.').to_ascii_lowercase()),
                    _ => None,
                };
                let addresses = data().filter_map(RData::ip_addr).collect();
                Ok(HostRecords { addresses, cnames: data().filter_map(cname).collect() })
            }
            Err(error) if error.is_no_records_found() && !error.is_nx_domain() => Ok(HostRecords::default()),
            Err(error) => Err(error),
        }
    }

    /// Callers that wait together share one check, but never one that began before they asked.
    pub(super) async fn check_health(&self) -> Result<(), Fault> {
        let asked = Instant::now();
        let mut health = self.health.lock().await;
        match &*health {
            Some((began, result)) if *began >= asked => result.clone(),
            _ => health.insert((Instant::now(), self.ask_control_questions().await)).1.clone(),
        }
    }

    /// Asks for the addresses of made-up names. No cache has those, and even the simplest resolver takes such questions.
    async fn ask_control_questions(&self) -> Result<(), Fault> {
        fault::check_sockets()?;
        let zones = [CONTROL_ZONES[0], CONTROL_ZONES[1], self.known_suffix.get().map_or("test", String::as_str)];
        let made_up = |zone| format!("skillcensus-{:016x}.{zone}.", RandomState::new().hash_one(zone));
        let results = join_all(zones.map(|zone| self.resolver.lookup(made_up(zone), RecordType::A))).await;
        let errors = Vec::from_iter(results.into_iter().filter_map(Result::err).filter(|e| !e.is_no_records_found()));
        if errors.iter().any(|error| matches!(error, NetError::Io(error) if fault::is_exhaustion(error))) {
            return Err(Fault::Descriptors);
        }
        let unanswered = errors.iter().filter(|error| !matches!(error, NetError::Dns(_))).count();
        let symptom = match unanswered {
            0 if errors.len() < zones.len() => return Ok(()),
            0 => "answers every new question with an error, as it does when its uplink is lost",
            count if count == zones.len() => "does not answer",
            _ => "is overloaded and drops questions",
        };
        Err(Fault::Resolver { symptom })
    }
}

fn suffix_of(host: &str) -> String {
    host.trim_end_matches('.').rsplit('.').next().unwrap_or_default().to_owned()
}
