//! Lists that are hard on a scan, each in its own way.

use std::sync::LazyLock;

use testweb::build::{INDEX, OLD_INDEX, Skill, index};
use testweb::{Fault, Network, Reply, Site};

use crate::web;

/// It is on no list. Others redirect to it, or keep their files there.
const SHARED_HOST: u32 = 999_999;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum List {
    /// 10,000 hosts: 10% are dead, and four addresses carry 3.5, 3, 2 and 1%
    Skewed,
    /// 5,000 hosts: 10% are dead, and three addresses carry 10, 5 and 3%
    Crowded,
    /// 10,000 hosts: 1,000 redirect every path to one host's home page
    Parked,
    /// 1,470 hosts: 7% stall or drip their answers
    Slow,
    /// 1,300 hosts: 300 answer every path with a gzipped page of 2 MiB
    Fat,
    /// 1,470 hosts: 100 answer every path with a page of 2 MiB, 100 stall or drip, and 10 stream events without end
    Mixed,
    /// 300 publishers whose files lie on one code host
    Hosted,
    /// 5,000 domains: a fifth are dead, a tenth have a docs host, a fifth a wildcard, and a quarter redirect to www.
    Places,
}

impl List {
    pub(crate) fn size(self) -> u32 {
        match self {
            Self::Skewed | Self::Parked => 10_000,
            Self::Crowded | Self::Places => 5_000,
            Self::Slow | Self::Mixed => 1_470,
            Self::Hosted => 300,
            Self::Fat => 1_300,
        }
    }

    /// Whether the host is one that does not answer as it should. No publisher is.
    pub(crate) fn is_ailing(self, number: u32) -> bool {
        match self {
            Self::Skewed | Self::Crowded => number % 10 == 1,
            Self::Slow => (1..=7).contains(&(number % 100)),
            Self::Mixed => (1..=7).contains(&(number % 100)) || number % 147 == 50,
            Self::Places => number % 5 == 1,
            Self::Parked | Self::Fat | Self::Hosted => false,
        }
    }

    pub(crate) fn status(self, number: u32) -> &'static str {
        if self == Self::Hosted || number.is_multiple_of(100) { "valid" } else { "absent" }
    }

    /// The site at `label` under the host `number`, if there is one.
    pub(crate) fn site(self, number: u32, label: &str, site: Site) -> Option<Site> {
        let is_alive = self == Self::Places && !self.is_ailing(number);
        match label {
            "" => Some(self.root(number, site)),
            "www." => is_alive.then(|| web::ordinary(number, site)),
            // One docs host in ten publishes.
            "docs." if is_alive && number % 10 == 3 => Some(web::ordinary(number - 3, site)),
            _ => (is_alive && number % 5 == 4).then(|| web::ordinary(number, site)),
        }
    }

    fn root(self, number: u32, site: Site) -> Site {
        static FAT_PAGE: LazyLock<Reply> = LazyLock::new(|| web::gzipped_page(2 << 20));
        match self {
            Self::Hosted => hosted(number, site),
            _ if number == SHARED_HOST => site.route("/", web::gzipped_page(40 << 10)),
            Self::Mixed if number % 147 == 50 => streaming(number, site),
            Self::Slow | Self::Mixed if self.is_ailing(number) => slow(number, site),
            _ if self.is_ailing(number) => dead(number, site),
            Self::Skewed => crowd(number, web::ordinary(number, site), &[35, 30, 20, 10]),
            Self::Crowded => crowd(number, web::ordinary(number, site), &[100, 50, 30]),
            Self::Parked if number % 10 == 1 => {
                site.otherwise(Reply::redirect(&format!("https://{}/", web::host(SHARED_HOST))))
            }
            Self::Fat if number % 13 < 3 && !number.is_multiple_of(100) => site.handle_otherwise(|_| FAT_PAGE.clone()),
            Self::Mixed if (11..=17).contains(&(number % 100)) => {
                static PLAIN_PAGE: LazyLock<Reply> = LazyLock::new(|| Reply::html(web::page(2 << 20)));
                site.handle_otherwise(move |_| match number % 3 {
                    0 => FAT_PAGE.clone(),
                    1 => PLAIN_PAGE.clone(),
                    _ => PLAIN_PAGE.clone().fault(Fault::HangUp),
                })
            }
            Self::Places if number % 4 == 2 => {
                let www = format!("https://www.{}", site.host);
                site.handle_otherwise(move |request| Reply::redirect(&format!("{www}{}", request.path)))
            }
            _ => web::ordinary(number, site),
        }
    }
}

/// Moves so many of each thousand hosts to each of the spare addresses.
fn crowd(number: u32, site: Site, shares: &[u32]) -> Site {
    // The tenth that is dead is left out of the count.
    let place = number % 1000 - (number % 1000 + 8) / 10;
    let mut ends = shares.iter().scan(0, |end, share| {
        *end += share;
        Some(*end)
    });
    match ends.position(|end| place < end) {
        Some(index) => site.at(web::spare_address(index as u32)),
        None => site,
    }
}

fn hosted(number: u32, site: Site) -> Site {
    let skill = |path: &str| Skill::new("tides").body(&format!("Read the table at {path}."));
    if number == SHARED_HOST {
        return site.route("/robots.txt", Reply::text("")).handle_otherwise(move |it| skill(&it.path).artifact());
    }
    let path = format!("/{number}/SKILL.md");
    let mut entry = skill(&path).entry();
    entry["url"] = format!("https://{}{path}", web::host(SHARED_HOST)).into();
    site.route(INDEX, Reply::json(&index([entry])))
}

/// Every other one streams only at its MCP endpoint.
fn streaming(number: u32, site: Site) -> Site {
    let stream = Reply::ok("text/event-stream", "data: {\"method\": \"ping\"}\n\n").fault(Fault::Repeat);
    if number.is_multiple_of(2) { site.announcing_mcp().route("/mcp", stream) } else { site.otherwise(stream) }
}

fn dead(number: u32, site: Site) -> Site {
    match number / 10 % 3 {
        0 => site.network(Network::NoSuchName),
        1 => site.at(web::closed_address(number)),
        _ => site.otherwise(Reply::not_found().fault(Fault::Stall)),
    }
}

fn slow(number: u32, site: Site) -> Site {
    let (stall, drip) = (Reply::not_found().fault(Fault::Stall), Reply::text("").fault(Fault::Drip));
    match number % 100 {
        1 => site.otherwise(stall),
        2 => site.otherwise(drip),
        3 | 4 => site.otherwise(Reply::not_found().fault(Fault::Drip)),
        5 => site.route("/robots.txt", Reply::not_found()).otherwise(stall),
        6 => site.route("/robots.txt", Reply::not_found()).otherwise(drip),
        _ => site.route(INDEX, stall).route(OLD_INDEX, drip),
    }
}
