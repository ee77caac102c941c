//! Scans, from the queue to their figures.

mod evidence;
mod faults;
mod figures;
mod history;
mod holding;
mod monitoring;
mod opting_out;
mod partitions;
mod pauses;
mod recovery;
mod redirected;
mod rounds;
mod schedule;
mod stragglers;
mod traffic;
mod upgrades;

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, PgConnection, Row};
use testweb::build::Skill;
use testweb::{Reply, Site, TestWeb};

use crate::process::{Running, wait_for};
use crate::support::{Census, Ran};

/// A census, and a web whose sites make up its list `all`.
pub(crate) struct Survey {
    pub(crate) census: Census,
    pub(crate) web: TestWeb,
}

impl Survey {
    pub(crate) fn of(sites: impl IntoIterator<Item = Site>) -> Self {
        Self::within(Census::new(), sites)
    }

    pub(crate) fn within(census: Census, sites: impl IntoIterator<Item = Site>) -> Self {
        let sites = Vec::from_iter(sites);
        let hosts = Vec::from_iter(sites.iter().map(|site| site.host.as_str())).join("\n");
        let survey = Self { census, web: TestWeb::with(sites) };
        survey.import("all", &hosts, &[]);
        survey
    }

    pub(crate) fn import(&self, list: &str, text: &str, flags: &[&str]) {
        std::fs::write(self.census.path("list.txt"), text).unwrap();
        self.census.run([&["import", "list.txt", "--list", list], flags].concat()).ok();
    }

    /// `args`, pointed at the test web with no rate limits, and at the well-known channel unless they name others.
    pub(crate) fn command(&self, args: &[&str]) -> std::process::Command {
        let mut command = self.census.command(args);
        command.args(self.web.flags()).env("SKILLCENSUS_CHANNELS", "well-known");
        command.envs(["RATE", "HOST_RATE", "IP_RATE"].map(|limit| (format!("SKILLCENSUS_{limit}"), "0")));
        command
    }

    fn try_scan(&self, flags: &[&str]) -> Ran {
        crate::support::run(self.command(&["scan", "--list", "all"]).args(flags))
    }

    /// Scans to the end, and gives the summary.
    pub(crate) fn scan(&self, flags: &[&str]) -> Value {
        serde_json::from_str(&self.try_scan(&[flags, &["--format", "json"]].concat()).ok()).unwrap()
    }

    fn spawn(&self, args: &[&str]) -> Running {
        Running(self.command(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }

    /// The reports of the latest complete scan, by target.
    fn reports(&self) -> BTreeMap<String, Value> {
        let lines = self.census.run(["export"]).ok();
        let reports = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        reports.map(|report| (report["target"].as_str().unwrap().to_owned(), report)).collect()
    }

    /// Runs statements, and gives the first column of their rows as text.
    pub(crate) fn sql(&self, statements: &str) -> Vec<String> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            let mut db = PgConnection::connect(&self.census.url).await.unwrap();
            let rows = sqlx::raw_sql(AssertSqlSafe(statements)).fetch_all(&mut db).await.unwrap();
            rows.iter().map(|row| row.get_unchecked(0)).collect()
        })
    }

    /// Runs a statement in a transaction, which holds its locks until the result is dropped.
    pub(crate) fn open_transaction(&self, statement: &str) -> impl Sized + use<> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let mut db = runtime.block_on(PgConnection::connect(&self.census.url)).unwrap();
        runtime.block_on(sqlx::raw_sql(AssertSqlSafe(format!("BEGIN; {statement}"))).execute(&mut db)).unwrap();
        (db, runtime)
    }

    /// Makes the database refuse, as bad data, those of a target's new rows in `table` that meet `condition`.
    fn refuse_rows_of(&self, target: &str, table: &str, condition: &str) {
        self.sql(&format!(
            "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                 IF {condition} AND NEW.target_id = (SELECT id FROM targets WHERE name = '{target}') THEN
                     RAISE data_exception;
                 END IF;
                 RETURN NEW;
             END $$;
             CREATE TRIGGER refuse BEFORE INSERT ON {table} FOR EACH ROW EXECUTE FUNCTION refuse()"
        ));
    }

    pub(crate) fn count(&self, rows: &str) -> usize {
        self.sql(&format!("SELECT count(*) FROM {rows}"))[0].parse().unwrap()
    }

    fn states(&self) -> Vec<String> {
        self.sql("SELECT state FROM scans ORDER BY id")
    }
}

fn publisher(host: &str) -> Site {
    Site::new(host).publishing(&[Skill::new("tides")])
}

/// Sites that take a while, of which every tenth publishes.
fn slow_sites(count: usize) -> impl Iterator<Item = Site> {
    (0..count).map(|n| {
        let host = format!("site-{n}.test");
        let site = if n % 10 == 0 { publisher(&host) } else { Site::new(&host) };
        site.otherwise(Reply::not_found().after(Duration::from_millis(60)))
    })
}

fn codes(report: &Value) -> Vec<&str> {
    report["findings"].as_array().unwrap().iter().map(|finding| finding["code"].as_str().unwrap()).collect()
}
