//! The files on disk against the lock.

use super::*;

fn from_github(skill: &Skill) -> Value {
    json!({"source": "harbour/skills", "sourceType": "github", "computedHash": computed_hash(skill)})
}

#[test]
fn an_edit_is_found_in_any_copy_and_a_working_trees_litter_is_none() {
    let skills = ["added", "copied", "gone", "linked", "littered", "relocked", "removed", "windows"].map(with_script);
    let station = Workstation::on([Site::new("a.test").publishing(&skills)]);
    skills.iter().for_each(|skill| station.install(skill, "a.test"));
    station.write(".agents/skills/added/.env", "API_TOKEN=only-mine-0123456789\n");
    station.copy(&with_script("copied").body(PIPED), ".claude/skills");
    fs::remove_dir_all(station.path(".agents/skills/gone")).unwrap();
    station.link(".claude/skills/linked", "../../.agents/skills/linked");
    for litter in [".DS_Store", "scripts/__pycache__/run.pyc", "node_modules/a/index.js"] {
        station.write(&format!(".agents/skills/littered/{litter}"), "Litter.");
    }
    let (relocked, mut entry) = (with_script("relocked").body(PIPED), site_entry(&skills[5], "a.test"));
    entry["computedHash"] = computed_hash(&relocked).into();
    station.copy(&relocked, ".agents/skills");
    station.lock("relocked", entry);
    fs::remove_file(station.path(".agents/skills/removed/scripts/run.sh")).unwrap();
    station.write(".agents/skills/windows/scripts/run.sh", "#!/bin/sh\r\ntrue\r\n");
    let expected = [
        "added edited same",
        "copied edited same",
        "gone missing same",
        "linked intact same",
        "littered intact same",
        "relocked edited same",
        "removed edited same",
        "windows intact same",
    ];
    station.assert_verdicts(&[], &expected);
    let report = station.report(&[]);
    assert_eq!(report["skills"][0]["edits"]["files"], json!([{"path": ".env", "change": "added", "diff": null}]));
    assert_eq!(report["skills"][1]["edits"]["exposures"][0]["kind"], "download-to-shell");
    assert_eq!(report["skills"][3]["paths"], json!([".agents/skills/linked"]));
    assert!(report["skills"][4]["installed_detail"].as_str().unwrap().contains("node_modules"));
}

#[test]
fn a_hash_of_the_source_proves_an_edit_only_beside_a_copy_that_fits_it() {
    let station = Workstation::on([]);
    for name in ["alone", "beside", "whole"] {
        station.copy(&with_script(name), ".agents/skills");
        station.lock(name, from_github(&with_script(name)));
    }
    station.copy(&with_script("alone").body("Edited."), ".agents/skills");
    station.copy(&with_script("beside").body("Edited."), ".roo/skills");
    station
        .assert_verdicts(&[], &["alone unknown not-checked", "beside edited not-checked", "whole intact not-checked"]);
    station.audit(&["--skip=beside"]).failed(3);
    station.audit(&["--skip=beside,alone"]).ok();
    assert_eq!(station.web.request_count(), 0);
}

#[test]
fn no_link_leads_the_audit_out_of_the_project() {
    let skills = ["inner", "outer"].map(Skill::new);
    let station = Workstation::on([Site::new("a.test").publishing(&skills)]);
    skills.iter().for_each(|skill| station.install(skill, "a.test"));
    station.write("../home/private/SKILL.md", "A secret.");
    station.link(".agents/skills/inner/notes.md", "../../../../home/private/SKILL.md");
    station.link(".claude/skills/outer", "../../../home/private");
    station.lock("../../../home/private", site_entry(&skills[0], "a.test"));
    let expected = ["../../../home/private missing withdrawn", "inner edited same", "outer unknown same"];
    station.assert_verdicts(&[], &expected);
    assert!(!station.audit(&["--verbose"]).stdout.contains("secret"));

    fs::rename(station.path("skills-lock.json"), station.path("../home/lock.json")).unwrap();
    station.link("skills-lock.json", "../home/lock.json");
    assert!(station.audit(&[]).failed(2).contains("leads out of the project"));
}

#[test]
fn hermes_is_audited_with_the_users_own_skills() {
    let skills = ["bends", "knots"].map(with_script);
    let station = Workstation::on([Site::new("a.test").publishing_legacy(&skills)]);
    let entry = |skill: &Skill, path: &str| {
        let files =
            skill.all_files().into_iter().flat_map(|(path, bytes)| [path.into_bytes(), vec![0], bytes].concat());
        json!({
            "source": "well-known",
            "identifier": format!("well-known:https://a.test/.well-known/skills/{}", skill.name),
            "content_hash": digest(Vec::from_iter(files))[..23],
            "install_path": path,
        })
    };
    let installed = json!({
        "bends": entry(&skills[0], "sea/bends"),
        "knots": entry(&skills[1], "sea/knots"),
        "loose": entry(&skills[1], "../../loose"),
    });
    station.write("../home/.hermes/skills/.hub/lock.json", json!({"version": 1, "installed": installed}).to_string());
    station.copy(&skills[0], "../home/.hermes/skills/sea");
    station.copy(&skills[1].clone().body("Edited."), "../home/.hermes/skills/sea");
    station.assert_verdicts(&["--global"], &["bends intact same", "knots edited same", "loose unknown withdrawn"]);
    station.web.put(Site::new("a.test").publishing_legacy(&skills.map(|skill| skill.body(PIPED))));
    station.assert_verdicts(&["--global", "--skip=loose"], &["bends intact changed", "knots edited changed"]);
}

#[test]
fn no_lock_or_a_damaged_one_is_a_wrong_call() {
    let station = Workstation::on([]);
    assert!(station.audit(&[]).failed(2).contains("no lock file at skills-lock.json"));
    assert!(station.audit(&["--global"]).failed(2).contains(".skill-lock.json"));
    station.write("skills-lock.json", "{\n<<<<<<< HEAD\n");
    assert!(station.audit(&[]).failed(2).contains("skills-lock.json: line 2 starts a merge conflict"));
    station.write("skills-lock.json", "\u{feff}{\"version\": 1, \"skills\": {}}\r\n");
    station.copy(&knots(), ".claude/skills");
    assert!(station.audit(&[]).ok().contains("in no lock file\n  .claude/skills/knots\n"));
}
