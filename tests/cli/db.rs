//! The private PostgreSQL.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, User, geteuid};
use skillcensus_crawler::postgres::ScratchServer;
use sqlx::{Connection, PgConnection};
use testweb::TestWeb;

use crate::support::{Census, DataDir, Ran, Running, http_get, run, wait_for};

async fn ask(url: &str, query: &'static str) -> Option<String> {
    let mut connection = PgConnection::connect(url.trim()).await.unwrap();
    sqlx::query_scalar(query).fetch_optional(&mut connection).await.unwrap()
}

#[tokio::test]
async fn concurrent_first_runs_share_one_private_durable_server() {
    let data = DataDir::named("data");
    assert!(run(&mut data.db("status")).ok().contains("not created"));

    let starts: Vec<_> = (0..3).map(|_| data.db("create").stdout(Stdio::piped()).spawn().unwrap()).collect();
    starts.into_iter().for_each(|start| drop(Ran::from(start.wait_with_output().unwrap()).ok()));
    let url = run(&mut data.db("url")).ok();
    assert!(run(&mut data.db("status")).ok().contains("running"));
    assert_eq!(ask(&url, "SHOW fsync").await.unwrap(), "on");
    assert_eq!(ask(&url, "SHOW listen_addresses").await.unwrap(), "");
    ask(&url, "CREATE TABLE kept AS SELECT 'still here' AS note").await;

    assert!(run(&mut data.db("stop")).ok().contains("has stopped"));
    assert!(run(&mut data.db("stop")).ok().contains("not running"));
    assert_eq!(run(&mut data.db("url")).ok(), url);
    assert_eq!(ask(&url, "SELECT note FROM kept").await.unwrap(), "still here");
}

#[tokio::test]
async fn a_long_odd_path_gets_a_socket_that_is_still_private() {
    let data = DataDir::named(&format!("it's $HOME, \"é\" {}", "x".repeat(120)));
    run(&mut data.db("create")).ok();
    let url = run(&mut data.db("url")).ok();
    let sockets = ask(&url, "SHOW unix_socket_directories").await.unwrap();
    assert_eq!(fs::metadata(&sockets).unwrap().mode() & 0o777, 0o700);
    drop(data);
    fs::remove_dir(sockets).unwrap();
}

#[test]
fn without_postgresql_the_error_says_how_to_install_it() {
    let data = DataDir::named("data");
    let error = run(data.db("create").args(["--postgres-bin", "/nowhere"])).failed(1);
    assert!(error.contains("/nowhere") && error.contains("Install PostgreSQL with"), "{error}");
}

#[test]
fn a_given_url_wins_and_creates_nothing() {
    let census = Census::new();
    assert_eq!(census.run(["db", "url", "--data-dir", "data"]).ok().trim(), census.url);
    assert!(!census.path("data").exists());
}

#[tokio::test]
async fn a_scratch_server_survives_a_restart_and_leaves_nothing() {
    let server = ScratchServer::start().unwrap();
    let (url, folder) = (server.new_database().unwrap(), server.cluster().folder());
    ask(&url, "CREATE TABLE kept AS SELECT 'still here' AS note").await;
    assert!(server.cluster().stop().unwrap());
    server.cluster().start().unwrap();
    assert_eq!(ask(&url, "SELECT note FROM kept").await.unwrap(), "still here");

    let mut open = PgConnection::connect(&url).await.unwrap();
    drop(server);
    assert!(open.ping().await.is_err());
    assert!(!folder.exists());
}

#[test]
fn no_other_command_makes_a_census_where_there_is_none() {
    let data = DataDir::named("data");
    for call in [&["exclude", "shy.test"][..], &["db", "url"], &["export"], &["lists"], &["prune"], &["worker"]] {
        let ran = run(&mut data.command(call));
        assert_eq!(ran.stdout, "");
        assert!(ran.failed(1).contains(&format!("no census in {}", data.path.display())), "{call:?}");
    }
    assert!(!data.path.exists());
}

fn crash(data: &DataDir) -> String {
    let lock = fs::read_to_string(data.path.join("postgres/postmaster.pid")).unwrap();
    let pid = lock.lines().next().unwrap();
    kill(Pid::from_raw(pid.parse().unwrap()), Signal::SIGKILL).unwrap();
    pid.to_owned()
}

#[test]
fn serve_restarts_a_crashed_database_and_ends_with_one_that_was_stopped() {
    let (data, web) = (DataDir::named("data"), TestWeb::start());
    let log = data.path.with_file_name("serve.log");
    let mut serve = data.command(&["serve", "--listen", "127.0.0.1:0", "--schedule", "off"]);
    let server = Running(serve.args(web.flags()).stderr(fs::File::create(&log).unwrap()).spawn().unwrap());
    let address = || Some(fs::read_to_string(&log).ok()?.split_once("is at http://")?.1.split_once('\n')?.0.to_owned());
    let is_up = || address().is_some_and(|address| http_get(&address, "/api/v1/scans").unwrap().contains(" 200 OK"));
    wait_for("the server", is_up);

    let old = crash(&data);
    let status = || run(&mut data.db("status")).ok();
    wait_for("a new process", || status().contains("running") && !status().contains(&format!("process {old})")));
    wait_for("pages", is_up);

    run(&mut data.db("stop")).ok();
    assert_eq!(server.exit_code(), Some(1));
    assert!(status().contains("stopped") && fs::read_to_string(&log).unwrap().contains("db stop"));
}

#[test]
fn a_lock_file_whose_process_id_was_reused_blocks_no_start() {
    let data = DataDir::named("data");
    run(&mut data.db("create")).ok();
    let (old, folder) = (crash(&data), data.path.join("postgres"));
    let mut other = Command::new("cat");
    let other = Running(other.uid(fs::metadata(&folder).unwrap().uid()).stdin(Stdio::piped()).spawn().unwrap());
    for lock_file in ["postmaster.pid", ".s.PGSQL.5432.lock"].map(|name| folder.join(name)) {
        fs::write(&lock_file, fs::read_to_string(&lock_file).unwrap().replacen(&old, &other.0.id().to_string(), 1))
            .unwrap();
    }
    run(&mut data.command(&["lists"])).ok();
}

#[test]
#[ignore = "shows something only as root"]
fn root_takes_a_cluster_away_from_the_user_nobody() {
    if !geteuid().is_root() {
        return;
    }
    let (data, nobody) = (DataDir::named("data"), User::from_name("nobody").unwrap().unwrap().uid.as_raw());
    run(&mut data.db("create")).ok();
    run(&mut data.db("stop")).ok();
    run(Command::new("chown").args(["-R", "nobody"]).arg(data.path.join("postgres"))).ok();
    run(&mut data.command(&["lists"])).ok();
    assert_ne!(fs::metadata(data.path.join("postgres/postmaster.pid")).unwrap().uid(), nobody);
}
