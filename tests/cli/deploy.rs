//! The files in deploy/, with the programs that read them.

use std::fs;
use std::net::{IpAddr, Ipv4Addr, TcpListener, TcpStream};
use std::process::{Command, Stdio};

use reqwest::Client;
use testweb::Site;

use crate::support::{Running, Served, Survey, wait_for};

#[test]
#[ignore = "needs caddy"]
fn behind_caddy_each_reader_has_an_allowance_and_none_sees_the_metrics() {
    let flags = [
        "--public-url",
        "https://census.example.org",
        "--trusted-proxy",
        "127.0.0.1",
        "--check-rate",
        "1",
        "--no-worker",
    ];
    let site = Served::start(Survey::of([Site::new("plain.test")]), &flags);
    let (folder, address) =
        (site.survey.census.path(""), TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    // Plain HTTP on loopback, so that Caddy asks nobody for a certificate.
    let caddyfile = include_str!("../../deploy/Caddyfile")
        .replace("census.example.org {", &format!("http://{address} {{\nbind 127.0.0.1"))
        .replace("127.0.0.1:8080", &site.origin)
        .replace("servers {", "admin off\nservers {");
    fs::write(folder.join("Caddyfile"), caddyfile).unwrap();
    let mut caddy = Command::new("caddy");
    caddy.arg("run").current_dir(&folder).envs(["XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, &folder)));
    let _caddy = Running(caddy.stderr(Stdio::null()).spawn().unwrap());
    wait_for("Caddy to listen", || TcpStream::connect(address).is_ok());

    let reader =
        |n| Client::builder().no_proxy().local_address(IpAddr::V4(Ipv4Addr::new(127, 0, 0, n))).build().unwrap();
    let check = |n, claimed: &str| {
        let request = reader(n).post(format!("http://{address}/api/v1/checks")).header("x-forwarded-for", claimed);
        site.send(request.header("content-type", "application/json").body(r#"{"target": "plain.test"}"#)).status
    };
    assert_eq!([check(2, "192.0.2.1"), check(2, "192.0.2.2"), check(3, "192.0.2.1")], [202, 429, 202]);
    let status = |path| site.send(reader(2).get(format!("http://{address}{path}"))).status;
    assert_eq!(["/", "/healthz", "/metrics"].map(status), [200, 200, 404]);
    assert!(!site.log().contains("share one rate limit"));
}
