//! The flags of every command that fetches.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use ipnet::IpNet;
use parse_size::UnitSystem;
use skillcensus_crawler::net::{Net, NetOptions};
use skillcensus_verify::model::{Channel, Limits, Plan};
use url::Url;

use super::places;

#[derive(clap::Args)]
#[command(next_help_heading = "Network")]
pub(crate) struct FetchArgs {
    /// DNS server [default: the system's]
    #[arg(long, env = "SKILLCENSUS_RESOLVER", value_name = "IP:PORT", value_parser = resolver)]
    resolver: Option<SocketAddr>,
    /// An extra trusted root certificate, in PEM
    #[arg(long, env = "SKILLCENSUS_CA_CERT", value_name = "FILE")]
    ca_cert: Option<PathBuf>,
    /// A non-public range that may be contacted; repeatable
    #[arg(long, env = "SKILLCENSUS_ALLOW_NET", value_name = "CIDR", value_delimiter = ',', value_parser = range)]
    allow_net: Vec<IpNet>,
    /// Deadline for a request, first byte to last
    #[arg(long, env = "SKILLCENSUS_TIMEOUT", value_name = "SECONDS", default_value = "15", value_parser = seconds)]
    timeout: Duration,
    /// Targets in flight
    #[arg(long, env = "SKILLCENSUS_CONCURRENCY", value_name = "N", default_value_t = 512)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=65_536))]
    pub(crate) concurrency: usize,
    /// Where this census is published: for the User-Agent, feeds and citations. With it, a scan's requests are signed
    #[arg(long, env = "SKILLCENSUS_PUBLIC_URL", value_name = "URL", value_parser = web_address)]
    pub(crate) public_url: Option<Url>,
    /// An email or web address at which site owners can ask to opt out: for the User-Agent, and the page /bot
    #[arg(long, env = "SKILLCENSUS_CONTACT", value_name = "ADDRESS", value_parser = contact)]
    pub(crate) contact: Option<Url>,
    /// Requests a second in all; 0 lifts the limit
    #[arg(long, env = "SKILLCENSUS_RATE", value_name = "N", value_parser = rate)]
    #[arg(default_value_t = NetOptions::default().rate)]
    rate: f64,
    /// Requests a second to one host; 0 lifts the limit
    #[arg(long, env = "SKILLCENSUS_HOST_RATE", value_name = "N", value_parser = rate)]
    #[arg(default_value_t = NetOptions::default().host_rate)]
    host_rate: f64,
    /// Requests a second to one address; 0 lifts the limit
    #[arg(long, env = "SKILLCENSUS_IP_RATE", value_name = "N", value_parser = rate)]
    #[arg(default_value_t = NetOptions::default().ip_rate)]
    ip_rate: f64,
    /// Dial this port instead of 443, as for a staging or simulated web
    #[arg(long, env = "SKILLCENSUS_HTTPS_PORT", value_name = "PORT")]
    https_port: Option<u16>,
    /// Dial this port instead of 80
    #[arg(long, env = "SKILLCENSUS_HTTP_PORT", value_name = "PORT")]
    http_port: Option<u16>,
    /// What to probe: well-known, mcp or both
    #[arg(long, env = "SKILLCENSUS_CHANNELS", value_name = "LIST", value_delimiter = ',')]
    #[arg(default_value = "well-known,mcp")]
    channels: Vec<Channel>,
    /// The hosts of a registrable domain at which `scan` and `check` also look for an index, or none
    #[arg(long, env = "SKILLCENSUS_SUBDOMAINS", value_name = "LABELS", value_delimiter = ',')]
    #[arg(default_value = places::DEFAULT_SUBDOMAINS, value_parser = places::label)]
    subdomains: Vec<String>,
    /// The paths of a registrable domain under which they also look, or none
    #[arg(long, env = "SKILLCENSUS_PATHS", value_name = "PATHS", value_delimiter = ',')]
    #[arg(default_value = places::DEFAULT_PATHS, value_parser = places::path)]
    paths: Vec<String>,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
struct LimitArgs {
    /// Largest index, catalog or MCP listing page
    #[arg(long, env = "SKILLCENSUS_MAX_INDEX_SIZE", value_name = "SIZE", default_value = "8MiB", value_parser = size)]
    max_index_size: u64,
    /// Largest SKILL.md, or other file of a legacy skill
    #[arg(long, env = "SKILLCENSUS_MAX_SKILL_SIZE", value_name = "SIZE", default_value = "4MiB", value_parser = size)]
    max_skill_size: u64,
    /// Largest archive, as fetched
    #[arg(long, env = "SKILLCENSUS_MAX_ARCHIVE_SIZE", value_name = "SIZE", default_value = "64MiB", value_parser = size)]
    max_archive_size: u64,
    /// Largest archive, unpacked
    #[arg(long, env = "SKILLCENSUS_MAX_UNPACKED_SIZE", value_name = "SIZE", default_value = "256MiB", value_parser = size)]
    max_unpacked_size: u64,
    /// Most that is fetched and kept from one target
    #[arg(long, env = "SKILLCENSUS_MAX_SITE_SIZE", value_name = "SIZE", default_value = "256MiB", value_parser = size)]
    max_site_size: u64,
    /// Most members of an archive, or files of a legacy entry
    #[arg(long, env = "SKILLCENSUS_MAX_MEMBERS", value_name = "N", default_value_t = Limits::default().archive_members)]
    max_members: usize,
    /// Most entries of an index or an MCP listing
    #[arg(long, env = "SKILLCENSUS_MAX_ENTRIES", value_name = "N", default_value_t = Limits::default().entries)]
    max_entries: usize,
    /// Most redirects of one request
    #[arg(long, env = "SKILLCENSUS_MAX_REDIRECTS", value_name = "N", default_value_t = Limits::default().redirects)]
    max_redirects: usize,
    /// Most files read from one MCP server
    #[arg(long, env = "SKILLCENSUS_MAX_MCP_READS", value_name = "N", default_value_t = Limits::default().mcp_reads)]
    max_mcp_reads: usize,
}

impl FetchArgs {
    pub(crate) fn net(&self) -> anyhow::Result<Net> {
        Ok(Net::new(self.net_options())?)
    }

    pub(crate) fn net_options(&self) -> NetOptions {
        NetOptions {
            resolver: self.resolver,
            ca_cert: self.ca_cert.clone(),
            allow_net: self.allow_net.clone(),
            timeout: self.timeout,
            public_url: self.public_url.clone(),
            contact: self.contact.clone(),
            rate: self.rate,
            host_rate: self.host_rate,
            ip_rate: self.ip_rate,
            https_port: self.https_port,
            http_port: self.http_port,
        }
    }

    pub(crate) fn plan(&self) -> Plan {
        let mut plan = Plan::default();
        plan.channels.retain(|channel| self.channels.contains(channel));
        (plan.subdomains, plan.paths) = (places::distinct(&self.subdomains), places::distinct(&self.paths));
        plan.limits.index_bytes = self.limits.max_index_size;
        plan.limits.skill_bytes = self.limits.max_skill_size;
        plan.limits.archive_bytes = self.limits.max_archive_size;
        plan.limits.unpacked_bytes = self.limits.max_unpacked_size;
        plan.limits.site_bytes = self.limits.max_site_size;
        plan.limits.archive_members = self.limits.max_members;
        plan.limits.entries = self.limits.max_entries;
        plan.limits.redirects = self.limits.max_redirects;
        plan.limits.mcp_reads = self.limits.max_mcp_reads;
        plan
    }
}

fn resolver(text: &str) -> Result<SocketAddr, &'static str> {
    let on_port_53 = |_| text.parse::<IpAddr>().map(|address| SocketAddr::new(address, 53));
    text.parse().or_else(on_port_53).map_err(|_| "expected an IP address and a port, such as 127.0.0.1:53")
}

pub(crate) fn range(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| "expected a range such as 127.0.0.0/8")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.01..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds, from 0.01 to 3600")
}

fn rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|rate| *rate == 0.0 || (0.001..=1e6).contains(rate));
    rate.ok_or("expected 0, or requests a second from 0.001 to 1000000")
}

fn contact(text: &str) -> Result<Url, &'static str> {
    let url =
        if text.contains('@') && !text.contains(':') { format!("mailto:{text}").parse() } else { Url::parse(text) };
    let url = url.ok().filter(|url| matches!(url.scheme(), "mailto" | "https" | "http"));
    url.ok_or("expected an address such as census@example.org or https://example.org/contact")
}

pub(crate) fn web_address(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.query().is_none());
    url.ok_or("expected an address such as https://census.example.org")
}

/// As for `dd`, `8M` is 8 MiB and `8MB` is 8,000,000 bytes.
fn size(text: &str) -> Result<u64, &'static str> {
    let units = if text.ends_with(['b', 'B']) { UnitSystem::Decimal } else { UnitSystem::Binary };
    let bytes = parse_size::Config::new().with_unit_system(units).parse_size(text.trim_start_matches('+')).ok();
    bytes.filter(|bytes| (1..=1 << 40).contains(bytes)).ok_or("expected a size such as 500000, 512KiB or 8MiB")
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct FetchCommand {
        #[command(flatten)]
        fetch: FetchArgs,
    }

    #[test]
    fn the_flags_default_to_the_librarys_plan() {
        let root_only = FetchCommand::parse_from(["skillcensus", "--subdomains", "none", "--paths", "none"]);
        assert_eq!(root_only.fetch.plan(), Plan::default());
    }

    #[test]
    fn sizes_take_units() {
        assert_eq!(
            ["+12", "2 KiB", "3mb", "1G", "1.5k"].map(|text| size(text).unwrap()),
            [12, 2048, 3_000_000, 1 << 30, 1536]
        );
        assert!(["", "0", "MiB", "1,5MiB", "8 bits", "99999999999GiB"].iter().all(|text| size(text).is_err()));
    }
}
