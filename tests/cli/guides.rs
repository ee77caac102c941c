//! The guides' commands, against a simulated web. A block fenced as `sh` is run. One fenced as `bash` needs root, the
//! internet or a terminal, so only its `skillcensus` lines are tried, to see that they parse.

use std::fs;
use std::path::Path;
use std::process::Command;

use testweb::Site;
use testweb::build::Skill;

use crate::audit::site_entry;
use crate::support::{Census, Served, Survey, publisher, run, skillcensus};

/// The guides' hosts, and the simulated ones that stand in for them.
const HOSTS: [(&str, &str); 3] =
    [("example.org", "org.test"), ("example.com", "com.test"), ("example.net", "net.test")];

fn survey() -> Survey {
    let web = testweb::TestWeb::with([publisher("org.test"), Site::new("com.test"), Site::new("net.test")]);
    let survey = Survey { census: Census::new(), web };
    fs::write(survey.census.path("top-sites.csv"), "1,org.test\n2,com.test\n3,net.test\n").unwrap();
    survey
}

fn blocks(guide: &str, language: &str) -> String {
    let page = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(guide)).unwrap();
    let page = HOSTS.iter().fold(page, |page, (written, simulated)| page.replace(written, simulated));
    page.split(&format!("```{language}\n")).skip(1).map(|block| block.split_once("```\n").unwrap().0).collect()
}

/// Runs `script` in the survey's folder, with nothing but the simulated web to reach.
fn run_script(survey: &Survey, script: &str, census: &str) {
    let binary = skillcensus();
    let folders = [Path::new(binary.get_program()).parent().unwrap().to_owned()];
    let path = std::env::var_os("PATH").unwrap();
    let mut bash = Command::new("bash");
    bash.env_clear()
        .env("PATH", std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&path))).unwrap());
    for flag in survey.web.unlimited_flags() {
        let (name, value) = flag[2..].split_once('=').unwrap();
        bash.env(format!("SKILLCENSUS_{}", name.to_uppercase().replace('-', "_")), value);
    }
    bash.env("DATABASE_URL", &survey.census.url).env("CENSUS", census).env("HOME", survey.census.path("home"));
    bash.envs(std::env::var_os("SKILLCENSUS_POSTGRES_BIN").map(|folder| ("SKILLCENSUS_POSTGRES_BIN", folder)));
    run(bash.args(["-euxo", "pipefail", "-c", script]).current_dir(survey.census.path(""))).ok();
}

fn follow(guide: &str, survey: &Survey, census: &str) {
    let script = blocks(guide, "sh");
    assert!(script.matches("skillcensus ").count() > 1, "{guide} has too little to run");
    run_script(survey, &script, census);
    assert_commands_parse(&blocks(guide, "bash"), survey);
}

fn assert_commands_parse(script: &str, survey: &Survey) {
    let script = script.replace("\\\n", " ");
    let commands = script.lines().filter_map(|line| line.strip_prefix("skillcensus "));
    let parsed =
        commands.map(|line| format!("skillcensus {} --help\n", line.split(['#', '|', '>', '&']).next().unwrap()));
    run_script(survey, &format!("set +u\n{}", String::from_iter(parsed)), "");
}

#[test]
fn the_readmes_commands_parse() {
    assert_commands_parse(&(blocks("README.md", "sh") + &blocks("README.md", "bash")), &survey());
}

#[test]
#[ignore = "needs jq on PATH"]
fn publishing() {
    follow("docs/publishing.md", &survey(), "");
}

#[test]
#[ignore = "needs jq on PATH"]
fn auditing() {
    let (survey, skill) = (survey(), Skill::new("tides"));
    fs::create_dir_all(survey.census.path(".agents/skills/tides")).unwrap();
    fs::write(survey.census.path(".agents/skills/tides/SKILL.md"), skill.skill_md()).unwrap();
    let lock = serde_json::json!({"version": 1, "skills": {"tides": site_entry(&skill, "org.test")}});
    fs::write(survey.census.path("skills-lock.json"), lock.to_string()).unwrap();
    follow("docs/auditing.md", &survey, "");
}

#[test]
#[ignore = "needs jq on PATH"]
fn running_a_census() {
    follow("docs/running.md", &survey(), "");
}

#[test]
#[ignore = "needs curl, jq, and python3 with DuckDB, on PATH"]
fn studying_the_data() {
    let survey = survey();
    survey.census.run(["import", "top-sites.csv", "--list", "top-sites"]).ok();
    run(&mut survey.command(&["scan", "--list", "top-sites"])).ok();
    let site = Served::start(survey, &["--no-worker"]);
    follow("docs/studying.md", &site.survey, &site.origin);
}
