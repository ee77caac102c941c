//! What `build` writes, and what it leaves alone.

mod layouts;
mod private;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use testweb::build::Skill;
use testweb::samples::{gist, items, knots};

use crate::support::{Project, skillcensus, tides_with_files};

const BUILD: &str = "build skills --out public";
const INDEX: &str = "public/.well-known/agent-skills/index.json";

fn chmod(project: &Project, path: &str, mode: u32) {
    fs::set_permissions(project.path(path), fs::Permissions::from_mode(mode)).unwrap();
}

#[test]
fn what_is_built_is_valid_and_says_what_the_host_needs() {
    let project = Project::with(&[tides_with_files(), knots().file(".DS_Store", "").file(".env", "KEY=secret")]);
    let ran = project.run(&format!("{BUILD} --legacy"));
    assert!(ran.stderr.contains("skills/knots/.env"), "{ran:?}");
    let said = ran.ok();
    assert!(["Wrote 2 skills", "application/gzip", ".nojekyll"].iter().all(|words| said.contains(words)), "{said}");
    let report = project.json("check --dir public --format json");
    assert_eq!(gist(&report), "valid scripts [verified] [verified] [none] [none]");
    assert_eq!((&report["skills"][0]["type"], &report["skills"][1]["type"]), (&"skill-md".into(), &"archive".into()));
}

#[test]
fn only_the_owners_executable_bit_changes_the_bytes() {
    let built = |script, document| {
        let project = Project::with(&[tides_with_files()]);
        chmod(&project, "skills/tides/scripts/gauge.sh", script);
        chmod(&project, "skills/tides/SKILL.md", document);
        project.run(BUILD).ok();
        project.files("public")
    };
    assert_eq!(built(0o700, 0o600), built(0o775, 0o664));
    assert_ne!(built(0o700, 0o600), built(0o600, 0o600));
}

#[test]
fn a_rebuild_removes_its_own_files_and_no_others() {
    let project = Project::with(&[tides_with_files(), knots()]);
    let theirs = ["index.html", ".well-known/security.txt", ".well-known/agent-skills/knots/logo.svg"];
    theirs.iter().for_each(|path| project.write(&format!("public/{path}"), "Theirs."));
    project.run(&format!("{BUILD} --legacy")).ok();
    project.run(&format!("{BUILD} --legacy --check")).ok();
    fs::remove_dir_all(project.path("skills/knots")).unwrap();
    let (before, stale) = (project.files("public"), project.run(&format!("{BUILD} --check")));
    assert!(
        stale.code == Some(1) && stale.stdout.contains("remove .well-known/agent-skills/knots/SKILL.md"),
        "{stale:?}"
    );
    assert_eq!(project.files("public"), before);

    project.run(BUILD).ok();
    let ours =
        ["index.json", "skillcensus-build.json", "tides.tar.gz"].map(|name| format!(".well-known/agent-skills/{name}"));
    let mut expected = Vec::from_iter(theirs.map(str::to_owned).into_iter().chain(ours));
    expected.sort();
    assert_eq!(Vec::from_iter(project.files("public").into_keys()), expected);
    assert!(!project.path("public/.well-known/skills").exists());
}

#[test]
fn someone_elses_file_is_replaced_only_by_force() {
    let project = Project::with(&[knots()]);
    project.write(INDEX, "By hand.");
    assert!(project.run(BUILD).failed(1).contains("--force"));
    assert_eq!(project.files("public").len(), 1);
    project.run(&format!("{BUILD} --force")).ok();
    project.write(INDEX, "Edited since.");
    project.run(BUILD).ok();
    project.run("check --dir public").ok();
}

#[test]
fn a_failed_build_leaves_the_old_site_whole() {
    let project = Project::with(&[knots(), Skill::new("bends")]);
    project.run(BUILD).ok();
    fs::remove_dir_all(project.path("skills/bends")).unwrap();
    project.add(&knots().body("Changed."));
    project.add(&tides_with_files());
    // A folder where the last artifact must go stops the build halfway.
    project.write("public/.well-known/agent-skills/tides.tar.gz/keep", "");
    let before = project.files("public");
    assert!(project.run(BUILD).failed(1).contains("the site is as it was"));
    assert_eq!(project.files("public"), before);

    project.write("skills/tides/SKILL.md", "# No frontmatter\n");
    let ran = project.run(BUILD);
    assert!(ran.code == Some(1) && ran.stdout.contains("at skills/tides/SKILL.md, line 1"), "{ran:?}");
    fs::remove_dir_all(project.path("skills")).and_then(|()| fs::create_dir(project.path("skills"))).unwrap();
    assert!(project.run(BUILD).failed(1).contains("has no SKILL.md"));
    assert_eq!(project.files("public"), before);
}

#[test]
fn a_build_reaches_nothing_outside_its_folders() {
    let project = Project::with(&[knots()]);
    project.write("secret.txt", "Ours.");
    project.write("skills/LICENSE", "Shared.");
    symlink("../LICENSE", project.path("skills/knots/LICENSE")).unwrap();
    project.run(&format!("{BUILD} --legacy")).ok();
    assert_eq!(project.files("public")[".well-known/skills/knots/LICENSE"], b"Shared.");

    for (target, complaint) in
        [("../../secret.txt", "outside"), (".", "a folder that holds it"), ("gone", "leads nowhere")]
    {
        symlink(target, project.path("skills/knots/link")).unwrap();
        assert!(project.run(BUILD).failed(1).contains(complaint), "{target}");
        fs::remove_file(project.path("skills/knots/link")).unwrap();
    }
    let record = r#"{"written": [".well-known/skills/../../../secret.txt"]}"#;
    project.write("public/.well-known/agent-skills/skillcensus-build.json", record);
    assert!(project.run(BUILD).failed(1).contains("which no build writes") && project.path("secret.txt").exists());
    project.run("build public/.well-known/skills --out public").failed(2);
    project.run("build skills --out public/.well-known").failed(2);
}

#[test]
fn a_site_inside_the_skills_own_folder_is_not_packed() {
    let project = Project::with(&[tides_with_files()]);
    project.run("build skills/tides --out skills/tides/site").ok();
    project.run("build skills/tides --out skills/tides/site --check").ok();
}

#[test]
fn the_legacy_version_changes_with_any_file() {
    let version = |notes: &str| {
        let project = Project::with(&[knots().file("notes.md", notes)]);
        project.run(&format!("{BUILD} --legacy")).ok();
        let index = fs::read_to_string(project.path("public/.well-known/skills/index.json")).unwrap();
        index.parse::<serde_json::Value>().unwrap()["skills"][0]["version"].as_str().unwrap().to_owned()
    };
    assert_eq!(version("One."), version("One."));
    assert_ne!(version("One."), version("Two."));
}

#[test]
fn a_build_that_is_stopped_leaves_one_whole_site_and_no_staging_folder() {
    for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGKILL] {
        let project = Project::with(&[knots()]);
        project.run(&format!("{BUILD} --legacy")).ok();
        let old = project.files("public");
        project.add(&(0..1500).fold(knots(), |skill, number| skill.file(&format!("{number}.txt"), "A.")));
        let mut build = skillcensus();
        build.current_dir(project.path("")).args(BUILD.split(' ')).arg("--legacy");
        let mut child = build.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let staging = project.path("public/.well-known/.skillcensus-staging");
        while child.try_wait().unwrap().is_none() {
            if staging.exists() {
                kill(Pid::from_raw(child.id() as i32), signal).unwrap();
                break;
            }
            std::thread::yield_now();
        }
        let status = child.wait().unwrap();
        // Nothing can catch SIGKILL, so there the next build clears up.
        if signal == Signal::SIGKILL {
            project.run(&format!("{BUILD} --legacy")).ok();
        }
        assert!(!staging.exists(), "{signal}");
        match status.code() {
            Some(130) => assert!(project.files("public") == old, "{signal}"),
            _ => drop(project.run(&format!("{BUILD} --legacy --check")).ok()),
        }
    }
}
