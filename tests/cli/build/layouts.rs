//! Where `build` finds skills in a repository.

use std::os::unix::fs::symlink;

use super::*;

fn repository(folders: &[&str]) -> Project {
    let project = Project::with(&[]);
    for folder in folders {
        let name = folder.rsplit('/').next().filter(|name| *name != ".").unwrap_or("root");
        project.write(&format!("{folder}/SKILL.md"), Skill::new(name).body(folder).skill_md());
    }
    project
}

/// The names in the index, and what was said on standard error.
#[track_caller]
fn built(project: &Project, flags: &str) -> (String, String) {
    let ran = project.run(&format!("build . --out public{flags}"));
    assert_eq!(ran.code, Some(0), "{ran:?}");
    let index: serde_json::Value = serde_json::from_slice(&fs::read(project.path(INDEX)).unwrap()).unwrap();
    (Vec::from_iter(items(&index, "skills").map(|entry| entry["name"].as_str().unwrap())).join(" "), ran.stderr)
}

#[test]
fn skills_are_found_where_the_skills_command_finds_them() {
    for (folders, names, left_out) in [
        (&[".claude/skills/a", "skills/.curated/b", "plugins/sea/skills/c"][..], "a b c", ""),
        (&["skills/a", "tests/fixtures/b"], "a", "./tests/fixtures/b"),
        (&["skills/a", ".agents/skills/a"], "a", "another copy of a skill: ./.agents/skills/a"),
        (&["skills/a", ".cursor/skills/b"], "a", "./.cursor/skills/b"),
        (&[".cursor/skills/b", "test/c"], "b", "./test/c"),
        (&["skills/a", ".claude/skills/borrowed"], "a", "by skills-lock.json: ./.claude/skills/borrowed"),
    ] {
        let project = repository(folders);
        project.write("skills-lock.json", r#"{"skills": {"borrowed": {}}}"#);
        let (listed, said) = built(&project, "");
        assert!(
            listed == names && said.contains(left_out) && said.is_empty() == left_out.is_empty(),
            "{folders:?}: {listed} {said}"
        );
    }
    assert_eq!(built(&repository(&["skills/a", "examples/b"]), " --include examples/b").0, "a b");
}

#[test]
fn nested_skills_are_named_with_the_flags_that_list_them() {
    let project = repository(&[".", "weather/winds", "weather/fog", "tests/sample"]);
    let (listed, said) = built(&project, "");
    assert!(listed == "root" && said.contains("./weather/fog, ./weather/winds"), "{said}");
    assert_eq!(built(&project, " --include **/SKILL.md").0, "fog root sample winds");
    assert_eq!(built(&project, " --exclude ./SKILL.md").0, "fog winds");
}

#[test]
fn a_folder_is_searched_once_however_many_links_lead_to_it() {
    let project = repository(&["sea/a"]);
    // Followed blindly, these would make 400^3 folders.
    (0..400).for_each(|number| symlink(".", project.path(&format!("sea/link-{number}"))).unwrap());
    symlink("sea/a", project.path("alias")).unwrap();
    assert_eq!(built(&project, ""), ("a".to_owned(), String::new()));
}
