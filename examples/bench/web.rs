//! A web of any size, served by this process. Each host is made up from its number when it is asked for.

use std::net::Ipv4Addr;
use std::sync::LazyLock;

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use testweb::archive::gzip;
use testweb::build::Skill;
use testweb::{Reply, Site, TestWeb};

/// There are enough addresses that no ordinary host waits for its address's rate limit.
const ADDRESSES: u32 = 2_000;
/// A host has one of these only if a benchmark moves it there.
const SPARE_ADDRESSES: u32 = 4;
pub(crate) const BOTH_CHANNELS: &str = "well-known,mcp";
const ENDINGS: [&str; 3] = ["test", "example", "alt"];

/// A name starts with scrambled characters so that, as in a real list, the order of ranks is not that of names.
pub(crate) fn host(number: u32) -> String {
    format!("s{:06x}-{number}.{}", number.wrapping_mul(0x9e37_79b1) >> 8, ENDINGS[number as usize % ENDINGS.len()])
}

const fn address(index: u32) -> Ipv4Addr {
    Ipv4Addr::new(127, 77, (1 + index / 250) as u8, (1 + index % 250) as u8)
}

pub(crate) fn spare_address(index: u32) -> Ipv4Addr {
    address(ADDRESSES + index)
}

/// Nothing listens there.
pub(crate) fn closed_address(number: u32) -> Ipv4Addr {
    address(ADDRESSES + SPARE_ADDRESSES + number % ADDRESSES)
}

/// `shape` is given each host's number and a site that answers 404 to everything.
pub(crate) fn start(shape: impl Fn(u32, Site) -> Site + Send + Sync + 'static) -> anyhow::Result<TestWeb> {
    start_with_subdomains(move |number, label, site| label.is_empty().then(|| shape(number, site)))
}

/// `shape` is also given what stands before the host's name, such as `docs.`, and says whether that name exists.
pub(crate) fn start_with_subdomains(
    shape: impl Fn(u32, &str, Site) -> Option<Site> + Send + Sync + 'static,
) -> anyhow::Result<TestWeb> {
    let (_, most) = getrlimit(Resource::RLIMIT_NOFILE)?;
    setrlimit(Resource::RLIMIT_NOFILE, most, most)?;
    Ok(TestWeb::generating((0..ADDRESSES + SPARE_ADDRESSES).map(address), move |name| {
        let number = name.rsplit(['-', '.']).nth(1)?.parse().ok()?;
        shape(number, name.strip_suffix(&host(number))?, Site::new(name).at(address(number % ADDRESSES)))
    }))
}

/// Five skills of about 4 kB, one of them an archive with a script. The first differs with `version`.
pub(crate) fn skills(number: u32, version: u32) -> Vec<Skill> {
    let skill = |name: &str, version| {
        let steps: String = (1..=60)
            .map(|step| format!("{step}. Check the {name} figures for site {number}, then carry on.\n"))
            .collect();
        Skill::new(name).body(&format!("Version {version}.\n\n{steps}"))
    };
    let archive = skill("deploy", 0).file("scripts/deploy.sh", "#!/bin/sh\necho deploying\n");
    vec![
        skill("billing", version),
        skill("search", 0),
        skill("reports", 0),
        skill(&format!("own-{number}"), 0),
        archive,
    ]
}

/// A page of about `bytes`, which compresses as poorly as prose does.
pub(crate) fn page(bytes: u32) -> String {
    let scramble = |number: u32| number.wrapping_mul(number).wrapping_mul(0x9e37_79b1);
    let words: String = (0..bytes / 9).map(|place| format!("{:08x} ", scramble(scramble(place) >> 23))).collect();
    format!("<!doctype html><title>Welcome</title><p>{words}")
}

pub(crate) fn gzipped_page(bytes: u32) -> Reply {
    Reply::html(gzip(page(bytes).as_bytes())).header("Content-Encoding", "gzip")
}

/// Every host has a robots.txt and an error page of 40 KiB. One in a hundred publishes.
pub(crate) fn ordinary(number: u32, site: Site) -> Site {
    static ERROR_PAGE: LazyLock<Reply> = LazyLock::new(|| gzipped_page(40 << 10).with_status(404));
    let robots = Reply::text("User-agent: *\nDisallow: /admin/\n");
    let site = site.route("/robots.txt", robots).handle_otherwise(|_| ERROR_PAGE.clone());
    if number.is_multiple_of(100) { site.publishing(&skills(number, 0)) } else { site }
}
