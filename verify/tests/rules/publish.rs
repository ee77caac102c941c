//! From skills' files to a well-known tree.

use skillcensus_verify::model::{Severity, Sha256};
use skillcensus_verify::publish::{Layouts, SkillFolder, build};

use super::*;

fn folder(name: &str, skill: &Skill) -> SkillFolder {
    let mut folder = SkillFolder::new(name, name);
    for (path, bytes) in skill.all_files() {
        folder.add(&path, bytes, path.ends_with(".sh"));
    }
    folder
}

/// If this fails after an update of a library, every publisher's digests would change with it.
#[test]
fn archives_have_the_same_bytes_everywhere() {
    let skill = knots().file("scripts/tie.sh", "echo tied\n".repeat(50));
    let long = skill.clone().file(&"a".repeat(101), "");
    for (skill, path, expected) in [
        (skill, "knots.tar.gz", "7dc80a878f53f0992b8673b654ae002bde07ce6579a2f1fa147f8f879d4ff7f4"),
        (long, "knots.zip", "6d948e94afe042787482b2b84832e6b017304fcf5345d85a1f886fdfe8f29efd"),
    ] {
        let tree = build(&[folder("knots", &skill)], Layouts::Current).unwrap().tree.unwrap();
        assert_eq!(Sha256::of(&tree[&format!(".well-known/agent-skills/{path}")]).hex(), expected);
    }
}

#[test]
fn what_no_index_could_list_stops_the_build() {
    let current = |folders| (folders, Layouts::Current);
    for ((folders, layouts), expected) in [
        (current(vec![folder("rope", &knots())]), "built name-differs"),
        (current(vec![folder("knots", &knots()), folder("knots", &knots())]), "refused name-duplicate"),
        (current(vec![folder("Knots", &Skill::new("Knots"))]), "refused name-invalid frontmatter-rule"),
        (
            current(vec![folder("knots", &knots().description(&"a".repeat(1025)))]),
            "refused description-invalid frontmatter-rule",
        ),
        (current(vec![folder("knots", &knots().frontmatter_line("a: b: c"))]), "refused frontmatter-invalid"),
        (current(vec![folder("knots", &knots().file("../x", ""))]), "refused archive-unsafe"),
        (current(vec![folder("knots", &knots().file("é.md", ""))]), "built"),
        ((vec![folder("knots", &knots().file("é.md", ""))], Layouts::CurrentAndLegacy), "refused files-invalid"),
    ] {
        let built = build(&folders, layouts).unwrap();
        let codes = built.findings.iter().filter(|found| found.severity != Severity::Info).map(|found| &*found.code);
        let outcome = if built.tree.is_some() { "built" } else { "refused" };
        assert_eq!(Vec::from_iter([outcome].into_iter().chain(codes)).join(" "), expected);
    }
}
