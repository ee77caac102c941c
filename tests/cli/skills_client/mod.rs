//! Our model of npm `skills`, against the program itself.

mod cases;

use std::net::Ipv4Addr;
use std::process::Command;

use serde_json::Value;
use testweb::build::Skill;
use testweb::samples::{items, knots};
use testweb::{Reply, Site, TestWeb};

use crate::support::{Project, run, skillcensus, tides_with_files};

const ADDRESS: Ipv4Addr = Ipv4Addr::new(127, 77, 1, 1);

/// Has the client install all that it can from `site`, into `.claude/skills` of a new project.
fn install(web: &TestWeb, site: &Site, flags: &[&str]) -> Project {
    // The client knows nothing of our DNS or our certificates, so it gets the same answers over HTTP, by address.
    let mut by_address = site.clone().at(ADDRESS);
    by_address.host = ADDRESS.to_string();
    web.put(by_address);
    let project = Project::with(&[]);
    let mut client = Command::new("skills");
    client.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", project.path(""));
    client.envs([("DISABLE_TELEMETRY", "1"), ("DO_NOT_TRACK", "1"), ("CI", "1")]).current_dir(project.path(""));
    web.clear_log();
    let ran = run(client
        .args(["add", &format!("http://{ADDRESS}:{}", web.http_port), "--yes", "--copy", "--agent", "claude-code"])
        .args(flags));
    assert!(web.request_count() > 0, "{ran:?}");
    project
}

/// Each skill of `site` on which the client and the model differ, and how many verdicts were compared.
fn disagreements(web: &TestWeb, site: &Site) -> (Vec<String>, usize) {
    web.put(site.clone());
    let checked = run(skillcensus()
        .args(["check", &site.host, "--channels=well-known", "--format=json"])
        .args(web.unlimited_flags()));
    let report: Value = serde_json::from_str(&checked.stdout).unwrap();
    let installed = install(web, site, &[]).files(".claude/skills");
    let (mut wrong, mut compared) = (Vec::new(), 0);
    for skill in items(&report, "skills").filter(|skill| skill["clients"]["skills-cli"] != "uncertain") {
        let name = skill["name"].as_str().unwrap();
        let is_installed = installed.contains_key(&format!("{name}/SKILL.md"));
        let about_it = || items(&report, "findings").filter(|found| found["skill"] == name || found["skill"].is_null());
        let is_warned = about_it().any(|found| found["code"] == "client-rejects");
        let is_explained = about_it().any(|found| found["severity"] == "error" || found["code"] == "redirect-base");
        let is_whole = cases::awkward_path(name).is_none_or(|path| installed.contains_key(&format!("{name}/{path}")));
        let fault = match skill["clients"]["skills-cli"] == "accepts" {
            accepts if accepts != is_installed => "the verdict is wrong",
            true if is_whole == is_warned => "client-rejects does not match the damage",
            false if report["indexes"][1].is_null() && !is_warned && !is_explained && report["status"] != "broken" => {
                "no finding says why"
            }
            _ => "",
        };
        compared += 1;
        if !fault.is_empty() {
            let text = skill["url"].as_str().and_then(|url| cases::served(site, url)).unwrap_or_default();
            wrong.push(format!("{} {name}: {fault}. {} {text:?}", site.host, skill["client_reasons"]["skills-cli"]));
        }
    }
    (wrong, compared)
}

#[test]
#[ignore = "needs Node 22 and npm's skills 1.7.4 on PATH"]
fn the_model_agrees_with_the_client() {
    assert_eq!(run(Command::new("skills").arg("--version").env("DISABLE_TELEMETRY", "1")).ok().trim(), "1.7.4");
    let (web, mut wrong, mut compared) = (TestWeb::start(), Vec::new(), 0);
    for site in cases::all() {
        let (differing, count) = disagreements(&web, &site);
        wrong.extend(differing);
        compared += count;
    }
    println!("{compared} verdicts compared");
    assert!(wrong.is_empty(), "{} of {compared} differ:\n{}", wrong.len(), wrong.join("\n"));
    // A model that is always uncertain would never be wrong.
    assert!(compared > 700, "{compared}");
}

#[test]
#[ignore = "needs Node 22 and npm's skills 1.7.4 on PATH"]
fn the_client_installs_every_file_of_what_is_built() {
    let deep = tides_with_files()
        .file(&format!("references/{}/ports.md", "north-sea/".repeat(12).trim_end_matches('/')), "Deep.");
    let long =
        Skill::new("long").file(&format!("{}.md", "é".repeat(70)), "Long.").file("logo.png", b"\x89PNG\r\n\x1a\n\xff");
    let project = Project::with(&[knots(), deep, long]);
    project.run("build skills --out public").ok();
    let serve =
        |site: Site, (path, bytes)| site.route(&format!("/{path}"), Reply::ok("application/octet-stream", bytes));
    let site = project.files("public").into_iter().fold(Site::new("built.test"), serve);
    let web = TestWeb::start();
    assert_eq!(install(&web, &site, &[]).files(".claude/skills"), project.files("skills"));
    // As a skill's page says to install it.
    let one = install(&web, &site, &["--skill", "long"]).files(".claude/skills");
    assert!(one.len() == 3 && one.keys().all(|path| path.starts_with("long/")), "{:?}", one.keys());
}
