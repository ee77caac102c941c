//! Workers of two versions at one database, and a pooler between them and it.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use testweb::TestWeb;

use crate::support::{Census, Running, Survey, open_folder, publisher, run, slow_sites, wait_for};

#[test]
fn a_scan_of_a_later_ruleset_is_refused_until_it_is_cancelled() {
    let survey = Survey::of([publisher("alpha.test")]);
    survey.web.put(publisher("beta.test"));
    survey.import("other", "beta.test", &[]);
    survey.try_scan(&["--detach"]).ok();
    survey.sql("UPDATE scans SET ruleset = 99");
    assert!(survey.try_scan(&[]).failed(1).contains("begun under ruleset 99"));

    let mut worker = Running(survey.command(&["worker"]).stderr(Stdio::piped()).spawn().unwrap());
    let mut log = BufReader::new(worker.0.stderr.take().unwrap()).lines().map_while(Result::ok);
    assert!(log.any(|line| line.contains("refusing a scan") && line.contains("skillcensus cancel 1")));
    run(&mut survey.command(&["scan", "--list", "other", "--detach"])).ok();
    wait_for("the worker to do its own ruleset's scan", || survey.states() == ["queued", "complete"]);
    assert!(survey.web.requests_to("alpha.test").is_empty());

    survey.census.run(["cancel", "1"]).ok();
    assert_eq!(survey.scan(&[])["counts"]["valid"], 1);
}

#[test]
fn a_worker_from_before_rulesets_were_checked_gets_no_lease() {
    let survey = Survey::of([publisher("alpha.test")]);
    let refusal = survey.sql(
        "CREATE FUNCTION lease_as_released() RETURNS text LANGUAGE plpgsql AS $$ BEGIN
             INSERT INTO workers VALUES ('old', now()) ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at;
             RETURN 'leased';
         EXCEPTION WHEN check_violation THEN RETURN SQLERRM;
         END $$;
         SELECT lease_as_released()",
    );
    assert!(refusal[0].contains("this worker is older than the database"), "{refusal:?}");
}

#[test]
#[ignore = "needs pgbouncer"]
fn an_ordinary_role_scans_through_pgbouncer_in_session_mode() {
    let direct = Survey { census: Census::new(), web: TestWeb::start() };
    let (database, socket) =
        (direct.sql("SELECT current_database()").remove(0), direct.sql("SHOW unix_socket_directories").remove(0));
    // Exactly the privileges that docs/operating.md names.
    direct.sql(&format!(
        "CREATE ROLE pooled LOGIN;
         REVOKE ALL ON DATABASE {database} FROM PUBLIC;
         GRANT CONNECT, CREATE, TEMPORARY ON DATABASE {database} TO pooled;
         GRANT USAGE, CREATE ON SCHEMA public TO pooled"
    ));
    let (folder, address) = (open_folder(), TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    let settings = format!(
        "[databases]\ncensus = host={socket} dbname={database} user=pooled\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
         listen_port = {}\nunix_socket_dir =\nauth_type = any\npool_mode = session\n",
        address.port()
    );
    std::fs::write(folder.path().join("pgbouncer.ini"), settings).unwrap();
    // Only the server's own user may open its socket, and Debian keeps the program outside an ordinary PATH.
    let mut pgbouncer = Command::new("pgbouncer");
    pgbouncer.env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap()));
    pgbouncer.uid(std::fs::metadata(&socket).unwrap().uid()).arg("pgbouncer.ini").current_dir(&folder);
    let _pooler = Running(pgbouncer.stderr(Stdio::null()).spawn().unwrap());
    wait_for("pgbouncer to listen", || TcpStream::connect(address).is_ok());

    let survey = Survey::within(Census::at(&format!("postgres://pooled@{address}/census")), slow_sites(30));
    for _week in 0..2 {
        assert_eq!(survey.scan(&[])["counts"], serde_json::json!({"valid": 3, "absent": 27}));
    }
    assert_eq!(survey.reports().len(), 30);
    assert_eq!(survey.census.run(["prune", "--results-older-than", "0"]).ok(), "Dropped 27 results of scan 1.\n");
}

#[test]
fn a_scan_that_can_never_end_starts_afresh() {
    let survey = Survey::of([publisher("alpha.test")]);
    let stall = |change: &str| {
        survey.try_scan(&["--detach", "--vantage", "harbour"]).ok();
        survey.sql(&format!("UPDATE scans SET {change} WHERE state = 'queued'"));
    };
    stall("ruleset = 1");
    assert_eq!(survey.scan(&[])["id"], 2);
    for (change, scans) in [("ruleset = 1", 4), ("state = 'paused', resume_at = now() + interval '1 year'", 6)] {
        stall(change);
        let _worker = survey.spawn(&["worker", "--lease", "2"]);
        wait_for("a new scan", || survey.states() == ["cancelled", "complete"].repeat(scans / 2));
    }
    assert_eq!(survey.count("scans WHERE vantage = 'harbour' AND state = 'complete'"), 2);
}
