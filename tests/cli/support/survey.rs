//! A census with a simulated web to scan.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::Stdio;

use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, PgConnection, Row};
use testweb::{Site, TestWeb};

use super::binary::{Ran, run};
use super::census::Census;
use super::process::{Running, http_get, wait_for};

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
        survey.import("all", &hosts, &["--public"]);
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

    pub(crate) fn try_scan(&self, flags: &[&str]) -> Ran {
        run(self.command(&["scan", "--list", "all"]).args(flags))
    }

    /// Scans to the end, and gives the summary.
    pub(crate) fn scan(&self, flags: &[&str]) -> Value {
        serde_json::from_str(&self.try_scan(&[flags, &["--format", "json"]].concat()).ok()).unwrap()
    }

    pub(crate) fn spawn(&self, args: &[&str]) -> Running {
        let log = File::options().create(true).append(true).open(self.census.path("spawned.log")).unwrap();
        Running(self.command(args).stdout(Stdio::null()).stderr(log).spawn().unwrap())
    }

    /// What the spawned commands have written to standard error so far.
    pub(crate) fn log(&self) -> String {
        fs::read_to_string(self.census.path("spawned.log")).unwrap()
    }

    /// Has a worker run a scan to its end, and gives the number of times that it put a target off.
    pub(crate) fn deferrals_in_a_scan(&self, flags: &[&str]) -> u32 {
        self.try_scan(&["--detach"]).ok();
        let _worker =
            self.spawn(&[&["worker", "--log-format", "json", "--metrics-listen", "127.0.0.1:0"], flags].concat());
        wait_for("the scan", || self.states() == ["complete"]);
        let events = Vec::from_iter(self.log().lines().flat_map(serde_json::from_str::<Value>));
        let address = events.iter().find_map(|event| event["address"].as_str()).unwrap();
        let metrics = http_get(address, "/metrics").unwrap();
        let count = metrics.lines().find_map(|line| line.strip_prefix("skillcensus_targets_deferred_total "));
        count.map_or(0, |count| count.parse().unwrap())
    }

    pub(crate) fn rejudge(&self, scan: &str) -> Value {
        serde_json::from_str(&self.census.run(["rejudge", "--scan", scan, "--format", "json"]).ok()).unwrap()
    }

    /// The reports of the latest complete scan, by target.
    pub(crate) fn reports(&self) -> BTreeMap<String, Value> {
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
    pub(crate) fn refuse_rows_of(&self, target: &str, table: &str, condition: &str) {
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

    pub(crate) fn states(&self) -> Vec<String> {
        self.sql("SELECT state FROM scans ORDER BY id")
    }
}
