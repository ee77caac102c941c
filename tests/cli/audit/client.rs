//! Lock files and folders that npm `skills` itself wrote.

use std::net::Ipv4Addr;
use std::os::unix::fs::PermissionsExt;

use testweb::build::BASE;

use super::*;

/// The client knows nothing of our DNS or our certificates, so it reaches sites over HTTP, by address.
fn site(number: u8) -> Site {
    let address = Ipv4Addr::new(127, 77, 2, number);
    Site::new(&address.to_string()).at(address)
}

/// Its files are in one order by bytes, in another by `localeCompare`, and in a third by UTF-16 units.
fn awkward(name: &str) -> Skill {
    let paths = "_a.md a-b.md a_b.md a.md a/b.md a10.md a2.md Ab.md B.md é.md f.md Ω.md 海.md ～.md 🌊.md";
    paths.split(' ').fold(with_script(name), |skill, path| skill.file(path, path))
}

fn sites(body: &str) -> [Site; 3] {
    let marked = [b"\xef\xbb\xbf", &Skill::new("marked").body(body).skill_md()[..]].concat();
    let mut marked_entry = Skill::new("marked").entry();
    marked_entry["digest"] = digest(&marked).into();
    let (current, manual) =
        ([awkward("archive").body(body), Skill::new("single").body(body)], Skill::new("manual").body(body));
    let legacy =
        ["_a.md", "a-b.md", "a/b.md", "B.md"].iter().fold(with_script("legacy"), |it, path| it.file(path, *path));
    [
        (site(1).publishing(&current).route(&format!("{BASE}/marked/SKILL.md"), Reply::markdown(marked)))
            .route(INDEX, Reply::json(&index(current.iter().map(Skill::entry).chain([marked_entry])))),
        site(2).publishing_legacy(&[legacy.file("logo.png", b"\x89PNG\0\xff").body(body)]),
        site(3)
            .route(&format!("/docs{INDEX}"), Reply::json(&index([manual.entry()])))
            .route(&manual.path(), manual.artifact()),
    ]
}

impl Workstation {
    fn add(&self, source: &str, flags: &str) {
        let mut client = Command::new("skills");
        self.enter(&mut client).envs([("DISABLE_TELEMETRY", "1"), ("DO_NOT_TRACK", "1"), ("CI", "1")]);
        run(client.args(["add", source, "--yes"]).args(flags.split(' '))).ok();
    }

    fn add_all_sites(&self, flags: &str) {
        for (number, path) in [(1, ""), (2, "/"), (3, "/docs")] {
            self.add(&format!("http://{}:{}{path}", site(number).host, self.web.http_port), flags);
        }
    }

    #[track_caller]
    fn assert_all(&self, args: &[&str], verdicts: &str) {
        let expected = ["archive", "legacy", "manual", "marked", "single"].map(|name| format!("{name} {verdicts}"));
        self.assert_verdicts(args, &expected.each_ref().map(String::as_str));
    }
}

#[test]
#[ignore = "needs Node 22 and npm's skills 1.7.4 on PATH"]
fn what_the_client_installs_from_sites_is_followed_through_an_update_and_an_edit() {
    for (flags, args, folder) in [
        ("--agent claude-code cursor windsurf", &[][..], ".agents/skills"),
        ("--copy --agent claude-code openclaw", &[], ".claude/skills"),
        ("--global --agent claude-code cursor windsurf", &["--global"], "../home/.agents/skills"),
        ("--global --copy --agent windsurf", &["--global"], "../home/.codeium/windsurf/skills"),
    ] {
        let station = Workstation::on(sites("As reviewed."));
        station.add_all_sites(flags);
        station.assert_all(args, "intact same");
        assert_eq!(station.report(args)["unlocked"], json!([]), "{flags}");

        sites(PIPED).into_iter().for_each(|site| station.web.put(site));
        // The global lock has only the digest of the archive, which is now gone.
        let archive = if args.is_empty() { "archive intact changed" } else { "archive unknown changed" };
        let others =
            ["legacy intact changed", "manual intact changed", "marked intact changed", "single intact changed"];
        station.assert_verdicts(args, &[&[archive][..], &others].concat());

        sites("As reviewed.").into_iter().for_each(|site| station.web.put(site));
        for skill in fs::read_dir(station.path(folder)).unwrap() {
            fs::write(skill.unwrap().path().join("SKILL.md"), "Edited.").unwrap();
        }
        station.assert_all(args, "edited same");
    }
}

#[test]
#[ignore = "needs Node 22 and npm's skills 1.7.4 on PATH"]
fn what_the_client_installs_from_git_is_never_wrongly_called_edited() {
    let station = Workstation::on([]);
    station.copy(&awkward("whole"), "../source/skills");
    station.copy(&with_script("trimmed").file("metadata.json", "{}"), "../source/skills");
    fs::set_permissions(station.path("../source/skills/whole/scripts/run.sh"), fs::Permissions::from_mode(0o755))
        .unwrap();
    let git = |line: &str| {
        let mut git = Command::new("git");
        run(station.enter(&mut git).args(["-C", "../source"]).args(line.split(' '))).ok()
    };
    for line in ["init -q", "add .", "-c user.name=test -c user.email=test@example.org commit -qm Add"] {
        git(line);
    }
    let source = format!("file://{}", station.folder.path().join("source").display());
    station.add(&source, "--agent claude-code cursor");
    let expected = ["trimmed unknown not-checked", "whole intact not-checked"];
    station.assert_verdicts(&[], &expected);

    // For GitHub, the global lock has the id of the folder's tree.
    let entry =
        |name| json!({"sourceType": "github", "skillFolderHash": git(&format!("rev-parse HEAD:skills/{name}")).trim()});
    station.add(&source, "--global --agent claude-code cursor");
    let lock = json!({"version": 3, "skills": {"trimmed": entry("trimmed"), "whole": entry("whole")}});
    station.write("../home/.agents/.skill-lock.json", lock.to_string());
    station.assert_verdicts(&["--global"], &expected);
}

#[test]
#[ignore = "needs Node 22 and npm's skills 1.7.4 on PATH"]
fn a_copy_is_found_for_every_agent_that_the_client_knows() {
    for (flags, args, root) in
        [("--copy --agent *", &[][..], ""), ("--global --copy --agent *", &["--global"], "../home")]
    {
        let station = Workstation::on([site(1).publishing(&[knots()])]);
        station.add(&format!("http://{}:{}", site(1).host, station.web.http_port), flags);
        let written = run(Command::new("find").arg(station.path(root)).args(["-name", "SKILL.md"])).ok();
        let skill = station.report(args)["skills"][0].take();
        assert!(skill["installed"] != "edited" && skill["published"] == "same", "{skill:#}");
        let found = skill["paths"].as_array().unwrap().len();
        assert!(found > 40 && found == written.lines().count(), "{found} of\n{written}");
    }
}
