//! `pull` writes only what it has verified.

use std::io::Read;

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
    ]);
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("knots.zip");
    std::fs::write(&output, "earlier").unwrap();
    for (args, reason) in [
        (&["stale.test", "knots", "--unverified"][..], "the bytes served give"),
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
