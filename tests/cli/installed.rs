//! The main job from an empty folder, with no set-up. .ci/try-archive runs this on the release archive's binary.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use testweb::build::Skill;
use testweb::{Site, TestWeb};

use crate::support::{DataDir, http_get, run};

#[test]
fn the_binary_alone_imports_scans_exports_and_serves() {
    let list = testweb::Reply::text("north.test\n");
    let web = TestWeb::with([Site::new("north.test").publishing(&[Skill::new("tides")]).route("/list.txt", list)]);
    let data = DataDir::named("data");
    run(data.command(&["import", "https://north.test/list.txt", "--list", "mine"]).args(web.flags())).ok();
    run(data.command(&["scan", "--list", "mine"]).args(web.unlimited_flags())).ok();
    assert!(run(&mut data.command(&["export", "--format", "csv"])).ok().contains(",test,valid,"));

    let mut serve = data.command(&["serve", "--listen", "127.0.0.1:0", "--schedule", "off"]);
    let mut server = serve.args(web.flags()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(server.stderr.take().unwrap()).lines().map_while(Result::ok);
    let port = said.find_map(|line| {
        Some(line.split_once("http://127.0.0.1:")?.1.split(|c: char| !c.is_ascii_digit()).next()?.to_owned())
    });
    let address = format!("127.0.0.1:{}", port.unwrap_or_default());
    let answers = ["/domains/north.test", "/assets/site.css"].map(|path| http_get(&address, path));
    server.kill().unwrap();
    server.wait().unwrap();

    let [page, style] = answers.map(Result::unwrap);
    assert!(page.contains(" 200 OK") && page.contains("tides"), "{page}");
    assert!(style.contains(" 200 OK") && style.contains("text/css"), "{style}");
}
