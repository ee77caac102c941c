//! The private PostgreSQL.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Stdio;

use skillcensus_crawler::postgres::ScratchServer;
use sqlx::{Connection, PgConnection};

use crate::support::{Census, DataDir, Ran, run};

async fn ask(url: &str, query: &'static str) -> Option<String> {
    let mut connection = PgConnection::connect(url.trim()).await.unwrap();
    sqlx::query_scalar(query).fetch_optional(&mut connection).await.unwrap()
}

#[tokio::test]
async fn concurrent_first_runs_share_one_private_durable_server() {
    let data = DataDir::named("data");
    assert!(run(&mut data.db("status")).ok().contains("not created"));

    let starts: Vec<_> = (0..3).map(|_| data.db("url").stdout(Stdio::piped()).spawn().unwrap()).collect();
    let urls: Vec<_> = starts.into_iter().map(|start| Ran::from(start.wait_with_output().unwrap()).ok()).collect();
    assert!(urls.iter().all(|url| *url == urls[0]), "{urls:?}");
    assert!(run(&mut data.db("status")).ok().contains("running"));
    assert_eq!(ask(&urls[0], "SHOW fsync").await.unwrap(), "on");
    assert_eq!(ask(&urls[0], "SHOW listen_addresses").await.unwrap(), "");
    ask(&urls[0], "CREATE TABLE kept AS SELECT 'still here' AS note").await;

    assert!(run(&mut data.db("stop")).ok().contains("has stopped"));
    assert!(run(&mut data.db("stop")).ok().contains("not running"));
    assert_eq!(run(&mut data.db("url")).ok(), urls[0]);
    assert_eq!(ask(&urls[0], "SELECT note FROM kept").await.unwrap(), "still here");
}

#[tokio::test]
async fn a_long_odd_path_gets_a_socket_that_is_still_private() {
    let data = DataDir::named(&format!("it's $HOME, \"é\" {}", "x".repeat(120)));
    let url = run(&mut data.db("url")).ok();
    let sockets = ask(&url, "SHOW unix_socket_directories").await.unwrap();
    assert_eq!(fs::metadata(&sockets).unwrap().mode() & 0o777, 0o700);
    drop(data);
    fs::remove_dir(sockets).unwrap();
}

#[test]
fn without_postgresql_the_error_says_how_to_install_it() {
    let data = DataDir::named("data");
    let error = run(data.db("url").args(["--postgres-bin", "/nowhere"])).failed(1);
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
