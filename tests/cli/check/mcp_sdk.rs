//! Skills over MCP, against the official Python SDK's server.

use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use super::*;
use crate::support::{Running, wait_for};

#[test]
#[ignore = "needs a python3 with tests/mcp-sdk/requirements.txt on PATH"]
fn the_official_server_is_verified_without_a_finding() {
    let folder = tempfile::tempdir().unwrap();
    let skill = knots()
        .frontmatter_line("metadata: {since: \"2026\"}")
        .file("docs/a b.md", "é\r\n")
        .file("assets/x.bin", [0xff, 0]);
    for skill in [skill, Skill::new("bends")] {
        for (path, content) in skill.all_files() {
            let file = folder.path().join(&skill.name).join(path);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, content).unwrap();
        }
    }
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut server = Command::new("python3");
    server
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mcp-sdk/server.py"))
        .arg(folder.path())
        .arg(address.port().to_string());
    let mut peer = Running(server.stdout(Stdio::null()).spawn().unwrap());
    wait_for("the server to listen", || {
        assert_eq!(peer.0.try_wait().unwrap(), None, "the server ended");
        TcpStream::connect(address).is_ok()
    });

    let report = reports(&TestWeb::start(), &[&format!("mcp+http://{address}/mcp"), "--allow-net=127.0.0.1"]).remove(0);
    assert_eq!(gist(&report), "absent serves-skills [verified] [verified]", "{report:#}");
    assert_eq!(report["mcp"][0]["protocol"], "2026-07-28");
    assert!(items(&report, "requests").any(|request| request["rpc"] == "resources/directory/read"));
}
