//! `pull` writes only what it has verified.

use std::io::Read;

use testweb::archive::{Member, tar_gz};
use testweb::mcp::Server;

use super::*;

#[test]
fn every_channel_gives_the_same_zip_with_one_folder() {
    let skills = [knots().file("assets/bowline.bin", [0xff, 0])];
    let web = TestWeb::with([
        Site::new("archive.test").publishing(&skills),
        Site::new("mcp.test").serving_mcp(Server::new(&skills)),
        Site::new("legacy.test").publishing_legacy(&skills),
    ]);
    for host in ["archive.test", "mcp.test", "legacy.test"] {
        let output = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        command(&web, "pull", &[host, "knots", "--unverified", "--output", output.to_str().unwrap()]).ok();
        let mut zip = zip::ZipArchive::new(std::fs::File::open(&output).unwrap()).unwrap();
        assert_eq!(zip.len(), 2);
        for (path, content) in skills[0].all_files() {
            let mut written = Vec::new();
            zip.by_name(&format!("knots/{path}")).unwrap().read_to_end(&mut written).unwrap();
            assert_eq!(written, content, "{host} {path}");
        }
    }
}

#[test]
fn what_is_not_verified_is_refused_and_the_old_file_kept() {
    let web = TestWeb::with([
        with_entry("stale.test", |entry| entry["digest"] = digest("old").into()).publishing_legacy(&[knots()]),
        Site::new("legacy.test").publishing_legacy(&[knots()]),
        with_entry("loose.test", |entry| entry["digest"] = digest("old").to_uppercase().into()),
    ]);
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("knots.zip");
    std::fs::write(&output, "earlier").unwrap();
    for (args, reason) in [
        (&["stale.test", "knots", "--unverified"][..], "the bytes served give"),
        (&["loose.test", "knots", "--unverified"], "not that of the file served"),
        (&["legacy.test", "knots"], "declares no digest"),
        (&["legacy.test", "bends"], "it has knots"),
    ] {
        let error = command(&web, "pull", &[args, &["--output", output.to_str().unwrap()]].concat()).failed(1);
        assert!(error.contains(reason), "{error}");
    }
    assert_eq!(
        (std::fs::read_to_string(output).unwrap().as_str(), folder.path().read_dir().unwrap().count()),
        ("earlier", 1)
    );
}

#[test]
fn only_the_named_skill_is_fetched() {
    let skills = [Skill::new("bends"), knots()];
    let web = TestWeb::with([
        Site::new("index.test").publishing(&skills),
        Site::new("mcp.test").serving_mcp(Server::new(&skills)),
    ]);
    let output = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    for host in ["index.test", "mcp.test"] {
        command(&web, "pull", &[host, "knots", "--max-mcp-reads=1", "--output", output.to_str().unwrap()]).ok();
    }
    assert!(web.requests().iter().all(|request| !request.path.contains("bends")));
}

#[test]
fn the_last_member_of_a_path_is_the_file() {
    let skill_md = knots().skill_md();
    let archive = tar_gz(&[("SKILL.md", Member::File(b"Draft")), ("SKILL.md", Member::File(&skill_md))]);
    let web = TestWeb::with([with_artifact("alpha.test", "archive", Reply::ok("application/gzip", archive))]);
    let output = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    command(&web, "pull", &["alpha.test", "knots", "--output", output.to_str().unwrap()]).ok();
    let mut zip = zip::ZipArchive::new(std::fs::File::open(&output).unwrap()).unwrap();
    assert_eq!((zip.len(), zip.by_name("knots/SKILL.md").unwrap().size()), (1, skill_md.len() as u64));
}

#[test]
fn with_a_digest_only_the_version_that_was_reviewed_is_taken() {
    let skill = |text: &str| knots().file("run.sh", text);
    let sites = |text| {
        [Site::new("archive.test").publishing(&[skill(text)]), Site::new("old.test").publishing_legacy(&[skill(text)])]
    };
    let (web, folder) = (TestWeb::with(sites("true")), tempfile::tempdir().unwrap());
    let output = folder.path().join("knots.zip");
    let pull = |host, digest: &str| {
        command(&web, "pull", &[host, "knots", "--digest", digest, "-o", output.to_str().unwrap()])
    };

    let refusal = pull("old.test", &digest(knots().skill_md())).failed(1);
    assert!(refusal.contains("only part of it") && !output.exists(), "{refusal}");
    let content = refusal.trim().rsplit(':').next().unwrap();
    let in_lock = digest([b"SKILL.md\0", &knots().skill_md()[..], b"\0run.sh\0true\0"].concat());
    let in_index = digest(skill("true").artifact().body);
    let reviewed =
        [("old.test", content), ("old.test", &in_lock), ("archive.test", content), ("archive.test", &in_index)];
    for (host, digest) in reviewed {
        pull(host, digest).ok();
    }
    sites("false").into_iter().for_each(|site| web.put(site));
    for (host, digest) in reviewed {
        assert!(pull(host, digest).failed(1).contains("not the version that was reviewed"));
    }
    pull("old.test", "abc").failed(2);

    let [archive, old] = sites("false");
    web.put(archive.route(&skill("").path(), Reply::status(500)));
    web.put(old.route(INDEX, Reply::status(500)));
    web.put(Site::new("down.test").otherwise(Reply::status(500)));
    for host in ["archive.test", "old.test", "down.test"] {
        assert!(pull(host, content).failed(3).contains("it answered 500"));
    }
}
