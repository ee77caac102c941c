//! Resolves names, and checks the resolver itself before blaming a name.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use hickory_resolver::TokioResolver;
use hickory_resolver::config::{NameServerConfig, ResolveHosts, ResolverConfig};
use hickory_resolver::net::runtime::TokioRuntimeProvider;
use hickory_resolver::net::{DnsError, NetError};
use hickory_resolver::proto::rr::{Name, RecordType};
use tokio::sync::Mutex;

use super::fault::{self, Fault, Trouble};
use super::{NetOptions, SetupError};
use crate::model::FailureKind;

const CONTROL_QUESTIONS: [(&str, RecordType); 3] =
    [(".", RecordType::NS), (".", RecordType::SOA), ("arpa.", RecordType::NS)];

pub(super) struct Dns {
    resolver: TokioResolver,
    /// When the latest check of the resolver began, and what it found.
    health: Mutex<Option<(Instant, Result<(), Fault>)>>,
}

impl Dns {
    pub(super) fn new(options: &NetOptions) -> Result<Self, SetupError> {
        let unusable = |error: NetError| SetupError::Resolver(error.to_string());
        let mut builder = match options.resolver {
            None => TokioResolver::builder_tokio().map_err(unusable)?,
            Some(address) => {
                let mut server = NameServerConfig::udp_and_tcp(address.ip());
                server.connections.iter_mut().for_each(|connection| connection.port = address.port());
                let config = ResolverConfig::from_name_servers(vec![server]);
                let mut builder = TokioResolver::builder_with_config(config, TokioRuntimeProvider::default());
                builder.options_mut().use_hosts_file = ResolveHosts::Never;
                builder
            }
        };
        let settings = builder.options_mut();
        // The first query and one more fit into a request's deadline.
        settings.timeout = (options.timeout / 2).min(Duration::from_secs(5));
        settings.attempts = 1;
        // A scan meets nearly every name once.
        settings.cache_size = 0;
        Ok(Self { resolver: builder.build().map_err(unusable)?, health: Mutex::default() })
    }

    /// A host's IPv4 addresses or, if it has none, its IPv6 ones. That is one query for nearly every host.
    pub(super) async fn resolve(&self, host: &str) -> Result<Vec<IpAddr>, Trouble> {
        let not_found = || FailureKind::DnsNotFound.because("the name has no address in DNS").into();
        let Ok(mut name) = Name::from_ascii(host) else { return Err(not_found()) };
        name.set_fqdn(true);
        for kind in [RecordType::A, RecordType::AAAA] {
            let detail = match self.resolver.lookup(name.clone(), kind).await {
                Ok(lookup) => {
                    let addresses = Vec::from_iter(lookup.answers().iter().filter_map(|record| record.data.ip_addr()));
                    if addresses.is_empty() {
                        continue;
                    }
                    return Ok(addresses);
                }
                Err(error) if error.is_nx_domain() => break,
                Err(error) if error.is_no_records_found() => continue,
                Err(NetError::Io(error)) if fault::is_exhaustion(&error) => return Err(Fault::Descriptors.into()),
                Err(NetError::Dns(DnsError::ResponseCode(code))) => format!("the DNS lookup gave \"{code}\""),
                Err(_) => "the DNS lookup got no usable answer".to_owned(),
            };
            self.check_health().await?;
            return Err(FailureKind::DnsFailed.because(detail).into());
        }
        Err(not_found())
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

    async fn ask_control_questions(&self) -> Result<(), Fault> {
        fault::check_sockets()?;
        let results = join_all(CONTROL_QUESTIONS.map(|(name, kind)| self.resolver.lookup(name, kind))).await;
        let errors = Vec::from_iter(results.into_iter().filter_map(Result::err).filter(|e| !e.is_no_records_found()));
        if errors.iter().any(|error| matches!(error, NetError::Io(error) if fault::is_exhaustion(error))) {
            return Err(Fault::Descriptors);
        }
        let unanswered = errors.iter().filter(|error| !matches!(error, NetError::Dns(_))).count();
        let symptom = match unanswered {
            // Some forwarders refuse one kind of question and work well otherwise.
            0 if errors.len() < CONTROL_QUESTIONS.len() => return Ok(()),
            0 => "answers every question with an error",
            count if count == CONTROL_QUESTIONS.len() => "does not answer",
            _ => "is overloaded and drops questions",
        };
        Err(Fault::Resolver { symptom })
    }
}
