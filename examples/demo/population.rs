//! Which simulated sites exist, and what each is like in a given week.

use skillcensus_verify::model::Sha256;
use testweb::build::{INDEX, OLD_INDEX};
use testweb::mcp::Server;
use testweb::{Network, Reply, Site};

use super::publishers::FAULTS;
use super::{publishers, skills};

const SITES: usize = 320;
/// From this week the ranked list swaps its last members for new ones, as real rankings do.
const CHURN_WEEK: u32 = 8;
const CHURN: usize = 16;
/// A site that publishes, and later opts out.
pub(crate) const OPTED_OUT: &str = "bashful.example";
/// A site that is in every week's list, so that the last week shows a silent fallback.
const HALF_MIGRATED: &str = "halfway.example";

const FIRST: [&str; 20] = [
    "amber", "birch", "cobalt", "delta", "ember", "fjord", "granite", "harbor", "indigo", "juniper", "kestrel",
    "lumen", "maple", "nimbus", "orchid", "pebble", "quartz", "rowan", "sable", "tundra",
];
const LAST: [&str; 17] = [
    "pay", "cloud", "maps", "mail", "base", "forge", "stack", "desk", "cart", "metrics", "auth", "news", "travel",
    "labs", "search", "books", "radio",
];
/// These suffixes are reserved, so no simulated name can belong to anyone.
const ENDINGS: [&str; 3] = ["example", "test", "example"];

fn brand(number: usize) -> String {
    format!("{}{}", FIRST[number % FIRST.len()], LAST[number % LAST.len()])
}

fn host(number: usize) -> String {
    format!("{}.{}", brand(number), ENDINGS[number % ENDINGS.len()])
}

/// A number below `sides` that is the same on every run.
pub(crate) fn roll(subject: &str, question: &str, sides: u32) -> u32 {
    let [a, b, c, d, ..] = *Sha256::of(format!("{subject} {question}")).as_bytes();
    u32::from_be_bytes([a, b, c, d]) % sides
}

/// A sample across four rank bands, thinning out down the ranking.
pub(crate) fn ranked_list(week: u32) -> String {
    let members = (0..SITES).map(|at| if week >= CHURN_WEEK && at >= SITES - CHURN { at + CHURN } else { at });
    let rank = |at: usize| at + 1 + 10_f64.powf(2.0 + 4.0 * at as f64 / SITES as f64) as usize - 100;
    let rows: String = members.enumerate().map(|(at, number)| format!("{},{}\n", rank(at), host(number))).collect();
    format!("rank,domain\n{rows}990001,{OPTED_OUT}\n990002,www.{}\n990003,{HALF_MIGRATED}\n", host(0))
}

pub(crate) fn curated_list() -> String {
    (0..24).map(|number| host(number) + "\n").collect()
}

pub(crate) fn sites(week: u32) -> Vec<Site> {
    let mut sites: Vec<_> = (0..SITES + CHURN).flat_map(|number| organisation(number, week)).collect();
    let home = format!("https://{}", host(0));
    let twin = Site::new(&format!("www.{}", host(0)));
    sites.push(twin.handle_otherwise(move |request| Reply::redirect(&format!("{home}{}", request.path))));
    sites.push(Site::new(OPTED_OUT).publishing(&skills::of("bashful", week)));
    let skills = skills::of("halfway", week);
    sites.push(publishers::half_migrated(Site::new(HALF_MIGRATED).publishing(&skills), &skills));
    sites.push(publishers::code_host(week));
    sites.push(publishers::generated(Site::new(&format!("docs.{}", host(1))), &brand(1), week));
    sites
}

/// Two in five of the publishers keep their skills on a host for documentation, where a platform often generates them.
fn organisation(number: usize, week: u32) -> Vec<Site> {
    let (brand, root) = (brand(number), site(number, week));
    let label = match roll(&brand, "place", 20) {
        _ if number < 2 => return vec![root],
        0..=5 => "docs",
        6..=7 => "developers",
        _ => return vec![root],
    };
    let docs = Site::new(&format!("{label}.{}", host(number)));
    match (publishes(number, week), roll(&brand, "platform", 2)) {
        (false, _) => vec![root, docs],
        (true, 0) => vec![bystander(Site::new(&host(number)), number), publishers::generated(docs, &brand, week)],
        (true, _) => vec![bystander(Site::new(&host(number)), number), publisher(docs, number, week)],
    }
}

/// A third of the top sites take up skills sooner or later, and one in eight of the last.
fn is_keen(number: usize) -> bool {
    number == 0 || roll(&brand(number), "keen", 100) < 44 - (number * 32 / SITES) as u32
}

fn publishes(number: usize, week: u32) -> bool {
    let has_begun = week + 7 >= roll(&brand(number), "start", 20);
    let has_left = roll(&brand(number), "leaves", 24) == 0 && week >= 10;
    number == 0 || is_keen(number) && has_begun && !has_left
}

fn site(number: usize, week: u32) -> Site {
    let (brand, site) = (brand(number), Site::new(&host(number)));
    if !is_keen(number) && roll(&brand, "closed", 100) < 17
        || roll(&brand, &format!("outage {week}"), 90) == 0 && number != 0
    {
        return inconclusive(site, roll(&brand, "how", 6));
    }
    let site = if publishes(number, week) { publisher(site, number, week) } else { bystander(site, number) };
    if week + 2 >= roll(&brand, "mcp start", 14) { with_mcp(site, &brand, week) } else { site }
}

fn publisher(site: Site, number: usize, week: u32) -> Site {
    let brand = brand(number);
    let skills = skills::of(&brand, week);
    let turning_point = 5 + roll(&brand, "turns", 14);
    match if number == 0 { 0 } else { roll(&brand, "kind", 20) } {
        0..=3 => site.publishing(&skills),
        4 => publishers::on_a_branch(site, week),
        5 => publishers::drifting(site, &brand, week),
        6..=8 => publishers::generated(site, &brand, week),
        9..=11 if week < turning_point => site.publishing_legacy(&skills),
        12.. if week < turning_point + 2 => FAULTS[number % FAULTS.len()](site.publishing(&skills), &skills),
        _ => site.publishing(&skills),
    }
}

fn bystander(site: Site, number: usize) -> Site {
    match roll(&brand(number), "bystander", 40) {
        0..=4 => site.otherwise(Reply::html("<!doctype html><title>Welcome</title><div id=app></div>")),
        5 => {
            let link = format!("<https://docs.{}{INDEX}>; rel=\"agent-skills\"", host(1));
            site.route(OLD_INDEX, Reply::not_found().header("Link", &link))
        }
        _ => site,
    }
}

fn inconclusive(site: Site, how: u32) -> Site {
    match how {
        0 => site.network(Network::NoSuchName),
        1 => site.network(Network::ExpiredCertificate),
        2 => site.route("/robots.txt", Reply::text("User-agent: *\nDisallow: /\n")),
        3 => site.route(INDEX, Reply::status(401)),
        _ => site.otherwise(Reply::html("Just a moment").with_status(403).header("cf-mitigated", "challenge")),
    }
}

fn with_mcp(site: Site, brand: &str, week: u32) -> Site {
    let skills = skills::of(brand, week);
    let mut server = Server::new(&skills);
    match roll(brand, "mcp", 90) {
        0..=2 => {}
        3 => server.needs_handshake = true,
        4 => server = Server::fastmcp(&skills),
        5 => server.files.values_mut().for_each(|file| file.extend(b"Edited after the manifest was made.\n")),
        6..=9 => server.extension = None,
        10..=12 => return site.announcing_mcp().route("/mcp", Reply::status(401).header("WWW-Authenticate", "Bearer")),
        _ => return site,
    }
    site.serving_mcp(server)
}
