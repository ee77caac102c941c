//! A scan of unchanged sites under a fault of ours ends with the right verdicts, or is not complete.

use std::fs::File;
use std::net::Ipv4Addr;
use std::process::{Command, Stdio};

use skillcensus_crawler::postgres::ScratchServer;
use testweb::{Network, Resolver, Site};

use crate::support::{Census, Running, Survey, slow_sites, wait_for};

const SITES: usize = 120;

#[derive(Clone, Copy, Debug)]
enum OurFault {
    Resolver(Resolver),
    RouteToHalf,
    DatabaseRestart,
    FullDisk,
    FewDescriptors,
}

/// The same numbers on every run, unless `FAULT_SEED` asks for others.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) % bound
    }
}

fn scan_under(fault: OurFault, dice: &mut Dice) {
    let server = matches!(fault, OurFault::DatabaseRestart).then(|| ScratchServer::start().unwrap());
    let census = server.as_ref().map_or_else(Census::new, |server| Census::at(server.url()));
    let dead = [Network::NoSuchName, Network::Refused, Network::ServerFailure].into_iter().zip(["a", "b", "c"]);
    let dead = dead.map(|(network, name)| Site::new(&format!("dead-{name}.test")).network(network));
    let survey = Survey::within(census, slow_sites(SITES).chain(dead));
    let verdicts = || {
        Vec::from_iter(
            survey
                .reports()
                .into_values()
                .map(|mut report| (report["target"].take(), report["status"].take(), report["findings"].take())),
        )
    };
    survey.scan(&[]);
    let first = verdicts();
    // With no earlier scan of its channel the second cannot be held, so it has to notice the fault by itself.
    survey.sql("UPDATE scans SET plan = jsonb_set(plan, '{channels}', '[]')");
    survey.web.clear_log();

    let (start, length) = (60 + dice.below(250) as usize, 5 + dice.below(150) as usize);
    let mut command =
        survey.command(&["scan", "--list", "all", "--concurrency", "16", "--timeout", "3", "--lease", "5"]);
    if matches!(fault, OurFault::FewDescriptors) {
        command = with_descriptors(24 + dice.below(12), &command);
    }
    let log = File::create(survey.census.path("spawned.log")).unwrap();
    let mut scan = Running(command.stdout(Stdio::null()).stderr(log).spawn().unwrap());
    wait_for("the scan to be under way", || {
        survey.web.request_count() >= start || scan.0.try_wait().unwrap().is_some()
    });
    for is_on in [true, false] {
        match (fault, is_on) {
            (OurFault::Resolver(resolver), _) => survey.web.set_resolver(if is_on { resolver } else { Resolver::Well }),
            (OurFault::RouteToHalf, _) => {
                survey.web.lose_addresses((1..=16).filter(|_| is_on).map(|n| Ipv4Addr::new(127, 77, 0, 2 * n)))
            }
            (OurFault::DatabaseRestart, true) => assert!(server.as_ref().unwrap().cluster().stop().unwrap()),
            (OurFault::DatabaseRestart, false) => drop(server.as_ref().unwrap().cluster().start().unwrap()),
            (OurFault::FullDisk, true) => drop(survey.sql(
                "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
                 CREATE TRIGGER no_room BEFORE INSERT ON results EXECUTE FUNCTION no_room();",
            )),
            (OurFault::FullDisk, false) => drop(survey.sql("DROP FUNCTION no_room CASCADE")),
            (OurFault::FewDescriptors, _) => {}
        }
        let traffic = || survey.web.request_count() + survey.web.dns_query_count();
        let end = traffic() + length;
        wait_for("the fault to be felt", || {
            !is_on || traffic() >= end || survey.log().contains("interrupted") || scan.0.try_wait().unwrap().is_some()
        });
    }
    if scan.exit_code() != Some(0) {
        assert_ne!(survey.states().get(1).map(String::as_str), Some("complete"), "{fault:?}");
        survey.scan(&[]);
    }
    assert_eq!(survey.states(), ["complete"; 2], "{fault:?}");
    assert_eq!(verdicts(), first, "{fault:?} after {start} requests, for {length} requests and questions");
}

fn with_descriptors(limit: u64, command: &Command) -> Command {
    let mut limited = Command::new("sh");
    limited
        .args(["-c", &format!("ulimit -n {limit} && exec \"$@\""), "sh"])
        .arg(command.get_program())
        .args(command.get_args());
    limited.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    limited
}

#[test]
fn no_fault_of_ours_becomes_a_verdict() {
    let seed: u64 = std::env::var("FAULT_SEED").map_or(1, |seed| seed.parse().unwrap());
    let resolvers = [Resolver::Down, Resolver::CacheOnly, Resolver::DeniesEveryName].map(OurFault::Resolver);
    let others = [OurFault::RouteToHalf, OurFault::DatabaseRestart, OurFault::FullDisk, OurFault::FewDescriptors];
    std::thread::scope(|scope| {
        for (fault, n) in resolvers.into_iter().chain(others).zip(0..) {
            scope.spawn(move || scan_under(fault, &mut Dice(seed * 100 + n)));
        }
    });
}
