//! Importing lists, and what is stored afterwards.

use std::fs;
use std::fs::File;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use skillcensus_crawler::lists;
use skillcensus_crawler::store::Store;
use skillcensus_verify::model::Sha256;
use sqlx::{Connection, PgConnection};
use testweb::{Fault, Reply, Site, TestWeb};

use crate::support::{Census, Ran, net, run, skillcensus};

fn import(census: &Census, text: &str, flags: &[&str]) -> Ran {
    fs::write(census.path("list.csv"), text).unwrap();
    census.run([&["import", "list.csv", "--list", "mine"], flags].concat())
}

fn stored(census: &Census) -> Value {
    serde_json::from_str(&census.run(["lists", "--format", "json"]).ok()).unwrap()
}

/// Every row of `members`, whichever edition it belongs to.
async fn members(census: &Census) -> Vec<String> {
    let query = "SELECT concat(rank, ',', name) FROM members JOIN targets ON id = target_id ORDER BY rank, name";
    let mut connection = PgConnection::connect(&census.url).await.unwrap();
    sqlx::query_scalar(query).fetch_all(&mut connection).await.unwrap()
}

#[tokio::test]
async fn an_import_accounts_for_its_rows_and_replaces_the_members() {
    let census = Census::new();
    let first = import(&census, "1,north.test\n2,\x1b[2J\n3,North.test\n4,south.test\n", &[]);
    assert!(first.stderr.contains("line 2") && !first.stderr.contains('\x1b'), "{}", first.stderr);
    assert!(first.ok().contains("4 read, 2 kept, 1 duplicate, 1 rejected"));
    assert_eq!(members(&census).await, ["1,north.test", "4,south.test"]);

    let second = "1,south.test\n2,west.test\n";
    assert!(import(&census, second, &["--curated"]).ok().contains("now has 2 targets"));
    assert!(import(&census, second, &["--curated"]).ok().contains("unchanged"));
    assert_eq!(members(&census).await, ["1,south.test", "2,west.test"]);
    let list = &stored(&census)[0];
    assert_eq!((&list["targets"], &list["curated"]), (&json!(2), &json!(true)));
    assert_eq!(list["hash"], Sha256::of(second).to_string());
    assert!(census.run(["lists"]).ok().contains("curated"));
}

#[tokio::test]
async fn an_import_that_fails_late_leaves_the_old_list() {
    let census = Census::new();
    import(&census, "north.test\n", &[]).ok();
    let before = stored(&census);
    let many: String = (1..=25_000).map(|rank| format!("{rank},site-{rank}.test\n")).collect();
    assert!(import(&census, &(many + "25001,\"cut"), &[]).failed(1).contains("line 25001"));
    assert!(import(&census, "", &[]).failed(1).contains("no domain"));
    assert_eq!(stored(&census), before);
    assert_eq!(members(&census).await, [",north.test"]);
}

#[test]
fn a_dry_run_reads_standard_input_and_needs_no_database() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "Website;Rank\nhttps://North.test/a;7\nsouth.test;\n").unwrap();
    let ran = run(skillcensus().args(["import", "-", "--dry-run"]).stdin(File::open(&file).unwrap()));
    assert_eq!(ran.ok(), "7,north.test\n,south.test\n");
}

#[test]
fn wrong_calls_exit_2() {
    for call in
        [&["import", "a.csv"][..], &["import", "a.csv", "--list", "a/b"], &["import", "-", "--dry-run", "--top", "0"]]
    {
        run(skillcensus().args(call)).failed(2);
    }
}

#[tokio::test]
async fn a_list_from_a_url_is_fetched_again_with_its_options_and_survives_a_bad_week() {
    let answer = Arc::new(Mutex::new(Reply::text("1,north.test\n2,south.test\n3,west.test\n")));
    let current = answer.clone();
    let web = TestWeb::with([Site::new("ranks.test").handle("/top.csv", move |_| current.lock().unwrap().clone())]);
    let census = Census::new();
    let call = ["import", "https://ranks.test/top.csv", "--list", "top", "--top", "2"];
    run(census.command(call).args(web.flags())).ok();
    assert_eq!(members(&census).await, ["1,north.test", "2,south.test"]);

    let (store, net) = (Store::connect(&census.url).await.unwrap(), net(&web));
    let next_week = Reply::text("1,west.test\n2,north.test\n3,east.test\n4,south.test\n");
    for bad in
        [next_week.clone().fault(Fault::Cut), next_week.clone().with_status(404), Reply::html("<html>\nwest.test\n")]
    {
        *answer.lock().unwrap() = bad;
        assert!(lists::refresh(&store, &net, "top").await.is_err());
        assert_eq!(members(&census).await, ["1,north.test", "2,south.test"]);
    }
    *answer.lock().unwrap() = next_week;
    assert!(lists::refresh(&store, &net, "top").await.unwrap().unwrap().changed);
    assert_eq!(members(&census).await, ["1,west.test", "2,north.test"]);

    lists::import_seeds(&store).await.unwrap();
    assert!(lists::refresh(&store, &net, lists::SEEDS).await.unwrap().is_none());
}

#[test]
fn a_registry_is_followed_to_its_last_page_but_not_in_circles() {
    let page = |host: &str, next: &str| {
        let server = json!({"remotes": [{"type": "streamable-http", "url": format!("https://{host}/mcp")}]});
        Reply::json(&json!({"servers": [{"server": server}], "metadata": {"nextCursor": next}}))
    };
    let registry = Site::new("registry.test").route("/circle", page("north.test", "again"));
    let web = TestWeb::with([registry.handle("/servers", move |request| match request.path.as_str() {
        "/servers?version=latest" => page("north.test", "a/b:1&2"),
        "/servers?version=latest&cursor=a%2Fb%3A1%262" => page("south.test", ""),
        _ => Reply::not_found(),
    })]);
    let dry_run = |url| run(skillcensus().args(["import", url, "--dry-run"]).args(web.unlimited_flags()));
    let endpoints = dry_run("https://registry.test/servers?version=latest").ok();
    assert_eq!(endpoints, ",mcp+https://north.test/mcp\n,mcp+https://south.test/mcp\n");
    assert!(dry_run("https://registry.test/circle").failed(1).contains("repeat"));
}

#[test]
fn a_download_is_tried_again_after_failures_that_may_pass() {
    let asked = std::sync::atomic::AtomicUsize::new(0);
    let flaky = move |_: &_| match asked.fetch_add(1, std::sync::atomic::Ordering::SeqCst) {
        0 => Reply::status(502),
        1 => Reply::text("alpha.test\nbeta.test\n").fault(testweb::Fault::Cut),
        _ => Reply::text("alpha.test\nbeta.test\n"),
    };
    let busy = Reply::status(429).header("Retry-After", "3000");
    let web = TestWeb::with([Site::new("lists.test").handle("/flaky.txt", flaky).route("/busy.txt", busy)]);
    let import = |name| {
        run(skillcensus().args(["import", &format!("https://lists.test/{name}"), "--dry-run"]).args(web.flags()))
    };
    assert_eq!(import("flaky.txt").ok(), ",alpha.test\n,beta.test\n");
    assert!(import("gone.txt").failed(1).contains("404") && import("busy.txt").failed(1).contains("429"));
    assert_eq!(web.request_count(), 5);
}

#[test]
fn a_list_stays_curated_and_public_until_that_is_undone() {
    let census = Census::new();
    for (flags, curated, public) in [
        (&[][..], false, false),
        (&["--curated", "--public"], true, true),
        (&[], true, true),
        (&["--sample", "--private"], false, false),
    ] {
        assert_eq!(import(&census, "north.test\n", flags).ok().contains("is curated"), curated);
        assert_eq!([&stored(&census)[0]["curated"], &stored(&census)[0]["public"]], [curated, public], "{flags:?}");
    }
}

#[test]
fn dropped_paths_are_counted() {
    let (census, text) = (Census::new(), "https://north.test/docs\nhttps://north.test/\nsouth.test/a/b\n");
    assert!(
        import(&census, text, &[])
            .ok()
            .contains("Paths dropped: 2. Only the host is kept, unless you add --keep-paths")
    );
    assert!(!import(&census, text, &["--keep-paths"]).ok().contains("dropped"));
}
