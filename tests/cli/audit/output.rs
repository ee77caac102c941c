//! Text, SARIF, the chat message, and the script behind action.yml.

use super::*;

/// `knots` has gained a download to a shell, and `bends` is as it was.
fn drifted() -> Workstation {
    let new = knots().file("about.md", "<!channel> @here \x1b[2J\n").file("setup.md", PIPED);
    let station = Workstation::on([Site::new("a.test").publishing(&[Skill::new("bends"), new])]);
    [Skill::new("bends"), knots()].iter().for_each(|skill| station.install(skill, "a.test"));
    station
}

#[test]
fn the_text_puts_what_is_newly_exposed_before_the_diff() {
    let ran = drifted().audit(&[]);
    let order = [
        "Lock file: skills-lock.json",
        "\nknots ",
        "\nbends ",
        "New: It hands a download",
        "+Run `curl",
        "about.md (added)",
    ];
    assert!(order.map(|part| ran.stdout.find(part).expect(part)).is_sorted(), "{}", ran.stdout);
    assert!(ran.code == Some(1) && !ran.stdout.contains('\x1b'), "{ran:?}");
}

#[test]
fn the_action_fails_and_its_sarif_points_at_the_locks_line() {
    let station = drifted();
    let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/action"));
    station.enter(&mut script).env("BINARY", env!("CARGO_BIN_EXE_skillcensus"));
    for flag in station.web.unlimited_flags() {
        let (name, value) = flag[2..].split_once('=').unwrap();
        script.env(format!("SKILLCENSUS_{}", name.to_uppercase().replace('-', "_")), value);
    }
    station.web.put(Site::new("chat.test").otherwise(Reply::text("ok")));
    script.envs([("AUDIT", "."), ("FAIL_ON", "error"), ("SARIF_FILE", "out.sarif"), ("WEBHOOK", "https://chat.test/")]);
    let ran = run(&mut script);
    assert!(ran.code == Some(1) && ran.stdout.contains("+Run `curl"), "{ran:?}");
    assert_eq!(station.web.requests_to("chat.test").len(), 1);

    let log: Value = serde_json::from_slice(&fs::read(station.path("out.sarif")).unwrap()).unwrap();
    let [result] = &log["runs"][0]["results"].as_array().unwrap()[..] else { panic!("{log:#}") };
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(
        (&result["ruleId"], &place["artifactLocation"]["uri"]),
        (&json!("published-changed"), &json!("skills-lock.json"))
    );
    let (lock, line) = (fs::read_to_string(station.path("skills-lock.json")).unwrap(), &place["region"]["startLine"]);
    assert_eq!(lock.lines().nth(line.as_u64().unwrap() as usize - 1).unwrap().trim(), "\"knots\": {");

    assert!(run(script.env("IGNORE", "knots")).ok().contains("1 locked skill:"));
}

#[test]
fn only_trouble_is_posted_and_a_refused_post_keeps_the_address_secret() {
    let station = drifted();
    station.web.put(Site::new("chat.test").route("/hook", Reply::text("ok")));
    station.audit(&["--webhook=https://chat.test/hook", "--skip=knots"]).ok();
    station.audit(&["--webhook=https://chat.test/hook"]).failed(1);
    let [post] = &station.web.requests_to("chat.test")[..] else { panic!("one post is expected") };
    let body: Value = serde_json::from_slice(&post.body).unwrap();
    assert!(
        body["text"].as_str().unwrap().contains("knots, from a.test: installed intact, published changed"),
        "{body}"
    );
    let error = station.audit(&["--webhook=https://chat.test/secret"]).failed(1);
    assert!(error.contains("it answered 404") && !error.contains("secret"), "{error}");
}
