//! `build` publishes nothing private.

use std::os::unix::fs::symlink;

use super::*;

const LEGACY: &str = "build skills --out public --legacy";

/// The files of every skill that was published, as the legacy layout shows them.
fn published(project: &Project) -> String {
    Vec::from_iter(project.files("public/.well-known/skills").into_keys().filter(|path| path != "index.json")).join(" ")
}

fn token() -> String {
    format!("ghp_{}", &testweb::build::digest("made up")[7..43])
}

#[test]
fn what_git_ignores_is_left_out_and_named() {
    let files = [
        "notes.local.md",
        "kept.local.md",
        "cache/a.txt",
        "mine.txt",
        "venv/bin/python",
        ".claude/settings.local.json",
    ];
    let project =
        Project::with(&[files.iter().fold(knots(), |skill, path| skill.file(path, "A.")), Skill::new("drafts")]);
    project.write(".gitignore", "\u{feff}*.local.md\r\n/skills/drafts/\r\n");
    project.write("skills/knots/.gitignore", "cache/\n!kept.local.md\n");
    project.write(".git/info/exclude", "mine.txt\n");
    let ran = project.run(LEGACY);
    assert_eq!(published(&project), "knots/SKILL.md knots/kept.local.md", "{ran:?}");
    assert!(ran.stderr.contains("ignored by git: skills/drafts, skills/knots/cache, skills/knots/mine.txt"), "{ran:?}");
    assert!(ran.stdout.contains("skills/knots: SKILL.md, kept.local.md\n"), "{ran:?}");
    assert_eq!(project.run("check --skills skills").stderr, ran.stderr);

    project.run(&format!("{LEGACY} --include skills/knots/cache/")).ok();
    assert_eq!(published(&project), "knots/SKILL.md knots/cache/a.txt knots/kept.local.md");
}

#[test]
fn a_folder_that_is_named_is_searched_though_git_ignores_it() {
    for patterns in ["skills/", "*", "/skills\nskills/**"] {
        let project = Project::with(&[knots().file("a.md", "A.").file("debug.log", "A.")]);
        project.write(".gitignore", format!("*.log\n{patterns}\n"));
        project.run(LEGACY).ok();
        assert_eq!(published(&project), "knots/SKILL.md knots/a.md", "{patterns}");
    }
    let project = Project::with(&[knots(), Skill::new("drafts")]);
    project.write(".gitignore", "skills/*\n!skills/knots\n");
    project.run(LEGACY).ok();
    assert_eq!(published(&project), "knots/SKILL.md");
}

#[test]
fn a_link_is_judged_by_its_target() {
    let internal = Skill::new("chores").frontmatter_line("metadata:\n  internal: true").file("a.md", "A.");
    let project = Project::with(&[knots(), internal]);
    project.write(".gitignore", "private/\n");
    for path in ["skills/.env", "skills/private/a.md", "skills/.svn/config", "skills/old/a.md", "skills/prod.env"] {
        project.write(path, "A=b");
    }
    project.write("private/bends/SKILL.md", Skill::new("bends").skill_md());
    symlink("../private/bends", project.path("skills/bends")).unwrap();
    for (number, target) in
        [".env", "private/a.md", "private", ".svn/config", "chores/a.md", "old/a.md"].iter().enumerate()
    {
        symlink(format!("../{target}"), project.path(&format!("skills/knots/link-{number}"))).unwrap();
    }
    project.run(&format!("{LEGACY} --exclude old")).ok();
    assert_eq!(published(&project), "knots/SKILL.md");

    symlink("../prod.env", project.path("skills/knots/settings")).unwrap();
    let ran = project.run(LEGACY);
    assert!(
        ran.code == Some(1) && ran.stdout.contains("\"settings\" is what looks like environment settings"),
        "{ran:?}"
    );
}

#[test]
fn a_credential_stops_the_build_unless_it_is_singled_out() {
    let sample = knots().file(".env.example", "TOKEN=your-token");
    let project = Project::with(&[sample.file("keys/id_rsa", "A.").file("run.py", format!("\nTOKEN = '{}'", token()))]);
    for line in [
        LEGACY,
        "check --skills skills",
        "check --skills skills --format sarif",
        "build skills --out public --include keys --include *",
    ] {
        let ran = project.run(line);
        let is_named = ran.stdout.contains("skills/knots/keys/id_rsa") && ran.stdout.contains("skills/knots/run.py");
        assert!(ran.code == Some(1) && is_named && !format!("{ran:?}").contains(&token()), "{ran:?}");
        assert!(!project.path("public").exists());
    }
    // The fix names the flag to add.
    let report = project.json("check --skills skills --format json");
    let fixes = items(&report, "findings").filter_map(|found| found["fix"].as_str()?.split_once("add --include \""));
    let flags = String::from_iter(fixes.map(|(_, path)| format!(" --include {}", path.trim_end_matches(['"', '.']))));
    project.run(&format!("{LEGACY}{flags}")).ok();
    assert_eq!(published(&project), "knots/.env.example knots/SKILL.md knots/keys/id_rsa knots/run.py");
}

#[test]
fn an_internal_or_excluded_skill_is_left_out() {
    let internal = |name, value| Skill::new(name).frontmatter_line(&format!("metadata:\n  internal: {value}"));
    let holder = knots().file("inner/SKILL.md", internal("inner", "true").skill_md());
    let project =
        Project::with(&[holder, internal("chores", "true"), internal("quoted", "'true'"), internal("open", "false")]);
    project.write("skills/sea/folder/SKILL.md", "---\nname: bad\n---\n");
    project.run(LEGACY).failed(1);
    for pattern in [
        "bad",
        "folder",
        "sea/folder",
        "./skills/sea/",
        "skills/*/fold*",
        &project.path("skills/sea").display().to_string(),
    ] {
        let ran = project.run(&format!("{LEGACY} --exclude {pattern}"));
        assert!(ran.code == Some(0) && ran.stderr.contains("internal: true`: skills/chores"), "{ran:?}");
        assert_eq!(published(&project), "knots/SKILL.md open/SKILL.md");
    }
    assert!(project.run(&format!("{LEGACY} --exclude bad --exclude opne")).failed(2).contains("opne matches nothing"));
    assert!(project.run("build skills/chores --out public").failed(1).contains("internal"));
}
