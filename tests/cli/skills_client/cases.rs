//! Sites at the edges of what npm `skills` takes. Many skills share an index, as each run of the client takes a while.

use std::time::Instant;

use serde_json::{Value, json};
use testweb::archive::Member::{self, *};
use testweb::archive::{gzip, long_name_tar, tar, tar_gz, zip};
use testweb::build::{BASE, INDEX, OLD_BASE, OLD_INDEX, SCHEMA, Skill, digest, index};
use testweb::samples::{knots, publisher};
use testweb::{Reply, Request, Site};

const OPENINGS: [&str; 8] = [
    "--- \n",
    "\u{feff}---\n",
    "\u{feff}\u{feff}---\n",
    "\n---\n",
    "----\n",
    "---yaml\n",
    "---\t\n",
    "---\n\n# Notes\n",
];
const NAMES: [&str; 17] = [
    "name: Other Name",
    "name: 2048",
    "name: '2048'",
    "name: 0b11",
    "name: 0o17",
    "name: 0x1F",
    "name: 1e3",
    "name: 1_000",
    "name: .inf",
    "name: nan",
    "name: no",
    "name: ~",
    "name: \"\"",
    "name: 2026-01-01",
    "\"name\": quoted",
    "name : spaced",
    "Name: upper",
];
const DESCRIPTIONS: [&str; 33] = [
    "description: a\rb",
    "description: \u{feff}pasted",
    "description: ''",
    "description: \" \"",
    "description:",
    "description: true",
    "description: tRue",
    "description: Null",
    "description: nULL",
    "description: Use when: asked",
    "description: Ends in:",
    "description: a:b",
    "description: Berth #4",
    "description: [a, b]",
    "description: [a] b",
    "description: `code` first",
    "description: @home",
    "description: *star",
    "description: &a text",
    "description: !tag text",
    "description: !!str 12",
    "description: \"C:\\Users\"",
    "description: 'It's'",
    "description: \"two\n  lines\"",
    "description: \"two\nlines\"",
    "description: two\n  lines",
    "description: >\n  folded",
    "description: |\n  ---\n  kept",
    "description: > same line",
    "description:\tTabbed",
    "description: a\u{7}b",
    "description:\n\tbelow",
    "<<: {description: merged}",
];
const EXTRAS: [&str; 24] = [
    "name: again",
    "metadata:\n  internal: true",
    "metadata:\n  internal: \"true\"",
    "metadata: {internal: True}",
    "metadata: [internal]",
    "metadata:\n\ta: b",
    "metadata:\n  a: b\n  a: c",
    "metadata:\n    a: b\n  c: d",
    "tags: [\n  a,\n  b\n]",
    "tags: [a,\nb]",
    "tags:\n- a\n- b",
    "hint: [a] [b]",
    "v: {{ x }}",
    "a: &a x\nb: *a",
    "b: *nowhere",
    "1: a\n\"1\": b",
    "? [a]\n: b",
    "at: !!timestamp 2026-01-01",
    "n: !!int x",
    "just words",
    "...",
    "...\nmore: 1",
    "---more: 1",
    "k: \"a\"#c",
];
const CLOSINGS: [&str; 7] = ["---", "--- \n", "---# Title\n", "----\n", " ---\n", "...\n", ""];
const GENERATED: usize = 600;

pub(super) fn all() -> Vec<Site> {
    let mut sites = vec![
        listing("picked.test", picked_texts()),
        listing("generated.test", generated_texts()),
        archives(),
        entries(),
    ];
    sites.extend(indexes());
    sites
}

/// The file that the client may lose or misname, for a skill that has one.
pub(super) fn awkward_path(skill: &str) -> Option<String> {
    let long = skill.starts_with("long-").then(|| format!("references/{}ports.md", "north-sea-".repeat(9)));
    long.or_else(|| skill.starts_with("accent-").then(|| "café.md".to_owned()))
}

/// The text at `url`, to show beside a disagreement.
pub(super) fn served(site: &Site, url: &str) -> Option<String> {
    let (method, path) = ("GET".to_owned(), url.split_once(&site.host)?.1.to_owned());
    let request = Request {
        at: Instant::now(),
        connection: 0,
        host: site.host.clone(),
        method,
        path,
        headers: [].into(),
        body: Vec::new(),
    };
    String::from_utf8(site.answer(&request).body).ok()
}

/// Each part of a SKILL.md, with the usual form first.
fn parts() -> [Vec<&'static str>; 5] {
    let with = |usual, odd: &[&'static str]| [&[usual], odd].concat();
    [
        with("---\n", &OPENINGS),
        with("name: knots", &NAMES),
        with("description: Ties.", &DESCRIPTIONS),
        with("license: MIT", &EXTRAS),
        with("---\n\nBody.\n", &CLOSINGS),
    ]
}

fn text([opening, name, description, extra, closing]: [&str; 5]) -> String {
    format!("{opening}{name}\n{description}\n{extra}\n{closing}")
}

/// Each odd part by itself.
fn picked_texts() -> Vec<Vec<u8>> {
    let parts = parts();
    let usual = parts.each_ref().map(|forms| forms[0]);
    let mut texts = Vec::new();
    for (place, forms) in parts.iter().enumerate() {
        texts.extend(
            forms
                .iter()
                .map(|form| text(std::array::from_fn(|at| if at == place { form } else { usual[at] })).into_bytes()),
        );
    }
    let plain = text(usual);
    texts.push(plain.replace('\n', "\r").into());
    texts.push(plain.replace("Ties", "Caf\u{1}").bytes().map(|byte| if byte == 1 { 0xe9 } else { byte }).collect());
    texts.push(format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect());
    texts.extend(
        [&b""[..], b"---\n---\n", b"---\n{name: a, description: b}\n---\n", b"---\n  name: a\n  description: b\n---\n"]
            .map(Vec::from),
    );
    texts
}

/// Odd parts together, the same ones on every run.
fn generated_texts() -> Vec<Vec<u8>> {
    let generate = |number: usize| {
        let mut dice = digest(number.to_string()).into_bytes().split_off(7).into_iter().map(usize::from);
        let mut roll = || dice.by_ref().take(4).fold(0, |sum, digit| sum * 131 + digit);
        let text = text(parts().map(|forms| if roll() % 3 == 0 { forms[roll() % forms.len()] } else { forms[0] }));
        if number.is_multiple_of(3) { text.replace('\n', "\r\n") } else { text }.into_bytes()
    };
    (0..GENERATED).map(generate).collect()
}

fn listing(host: &str, texts: Vec<Vec<u8>>) -> Site {
    let artifacts = texts
        .into_iter()
        .enumerate()
        .map(|(number, text)| (format!("case-{number}"), "skill-md", Reply::markdown(text)));
    publishing(host, artifacts)
}

fn publishing(host: &str, artifacts: impl IntoIterator<Item = (String, &'static str, Reply)>) -> Site {
    let (mut site, mut entries) = (Site::new(host), Vec::new());
    for (name, kind, reply) in artifacts {
        entries.push(json!({"name": name, "type": kind, "description": "Ties.", "url": format!("/{name}"), "digest": digest(&reply.body)}));
        site = site.route(&format!("/{name}"), reply);
    }
    site.route(INDEX, Reply::json(&index(entries)))
}

fn archives() -> Site {
    let text = knots().skill_md();
    let root = ("SKILL.md", File(&text));
    let long = awkward_path("long-").unwrap();
    let paths = Vec::from_iter((0..1000).map(|number| format!("{number}.md")));
    let many =
        |count: usize, member| Vec::from_iter(paths[..count].iter().map(|path| (path.as_str(), member)).chain([root]));
    let beside: [(&str, (&str, Member)); 9] = [
        ("plain", ("docs/a.md", File(b"A."))),
        ("dot-file", ("./a.md", File(b""))),
        ("dot-inside", ("docs/./a.md", File(b""))),
        ("dot-folder", ("./", Folder)),
        ("backslash", ("docs\\a.md", File(b""))),
        ("drive", ("c:a.md", File(b""))),
        ("up", ("../a.md", File(b""))),
        ("symlink", ("a.md", Symlink("SKILL.md"))),
        ("accent", ("café.md", File(b""))),
    ];
    let both = |(name, member): (&str, _)| {
        [(format!("{name}-tar"), tar_gz(&[root, member])), (format!("{name}-zip"), zip(&[root, member]))]
    };
    let mut unmarked = zip(&[root, ("cafXX.md", File(b""))]);
    while let Some(at) = unmarked.windows(5).position(|five| five == b"cafXX") {
        unmarked[at..at + 5].copy_from_slice("café".as_bytes());
    }
    let others = [
        ("accent-unmarked", unmarked),
        ("device", tar_gz(&[root, ("null", Device)])),
        ("up-folder", tar_gz(&[root, ("../x/", Folder)])),
        ("hard-link", tar_gz(&[root, ("a.md", HardLink("SKILL.md"))])),
        ("wrapped", tar_gz(&[("knots/SKILL.md", File(&text))])),
        ("lower-case", zip(&[("skill.md", File(&text))])),
        ("not-gzipped", tar(&[root], 0)),
        ("gzipped-twice", gzip(&tar_gz(&[root]))),
        ("padded-tar", [tar_gz(&[root]), vec![0; 64]].concat()),
        ("padded-zip", [zip(&[root]), vec![0; 64]].concat()),
        ("spaced-fence", tar_gz(&[("SKILL.md", File(b"--- \nname: a\ndescription: b\n---\n"))])),
        ("full-tar", tar_gz(&many(999, File(b"")))),
        ("overfull-tar", tar_gz(&many(1000, File(b"")))),
        ("folders-tar", tar_gz(&many(1000, Folder))),
        ("folders-zip", zip(&many(1000, Folder))),
        ("long-gnu", gzip(&long_name_tar(&[("SKILL.md", &text), (&long, b"")], false))),
        ("long-ustar", gzip(&long_name_tar(&[("SKILL.md", &text), (&long, b"")], true))),
        ("long-zip", zip(&[root, (&long, File(b""))])),
    ];
    let packed = beside.into_iter().flat_map(both).chain(others.map(|(name, bytes)| (name.to_owned(), bytes)));
    let plainly = packed.map(|(name, bytes)| (name, "archive", Reply::ok("application/octet-stream", bytes)));
    let mislabelled = [
        ("tar-as-zip".to_owned(), "archive", Reply::ok("application/zip", tar_gz(&[root]))),
        ("zip-as-tar".to_owned(), "archive", Reply::ok("application/gzip", zip(&[root]))),
        ("tar-as-text".to_owned(), "skill-md", Reply::markdown(tar_gz(&[root]))),
        ("text-as-tar".to_owned(), "archive", Reply::markdown(text.clone())),
    ];
    publishing("archives.test", plainly.chain(mislabelled))
}

fn entries() -> Site {
    let changes = [
        ("description", json!(" ")),
        ("description", json!("")),
        ("description", json!(7)),
        ("description", json!("a".repeat(1024))),
        ("description", json!("a".repeat(1025))),
        ("description", json!("🪢".repeat(512))),
        ("description", json!("🪢".repeat(513))),
        ("type", json!("Skill-md")),
        ("type", Value::Null),
        ("url", json!("knots/SKILL.md#top")),
        ("url", json!(" knots/SKILL.md ")),
        ("url", json!("knots\\SKILL.md")),
        ("url", json!("gone.md")),
        ("url", json!("")),
        ("digest", json!(digest(knots().skill_md()).to_uppercase())),
        ("digest", json!(digest("other"))),
        ("files", json!(["../x"])),
        ("name", json!("two--hyphens")),
    ];
    let changed = changes.into_iter().enumerate().map(|(number, (key, value))| {
        let mut entry = knots().entry();
        entry["name"] = format!("case-{number}").into();
        entry[key] = value;
        entry
    });
    publisher("entries.test").route(INDEX, Reply::json(&index(changed.chain([Value::Null, json!("knots")]))))
}

fn indexes() -> Vec<Site> {
    let bends = Skill::new("bends");
    let legacy = |host: &str| Site::new(host).publishing_legacy(&[knots().file("a.md", "A."), bends.clone()]);
    let beside = |host: &str, key: &str, value: Value| {
        let mut entry = knots().legacy_entry();
        entry[key] = value;
        legacy(host).route(OLD_INDEX, Reply::json(&json!({"skills": [entry, bends.legacy_entry()]})))
    };
    let with_schema = |host, schema: Value| {
        legacy(host).route(OLD_INDEX, Reply::json(&json!({"$schema": schema, "skills": [bends.legacy_entry()]})))
    };
    let current = |host: &str, body: String| publisher(host).route(INDEX, Reply::text(body));
    let hidden = Skill::new("hidden").frontmatter_line("metadata: {internal: true}");
    let mut relative = knots().entry();
    relative["url"] = "moved.md".into();
    vec![
        legacy("legacy.test"),
        legacy("side-file.test").route(&format!("{OLD_BASE}/knots/a.md"), Reply::not_found()),
        legacy("main-file.test").route(&format!("{OLD_BASE}/knots/SKILL.md"), Reply::not_found()),
        legacy("glued.test")
            .route(&format!("{OLD_BASE}/knots/SKILL.md"), Reply::markdown("---\nname: a\ndescription: b\n---# A")),
        beside("two-dots.test", "files", json!(["SKILL.md", "a..b"])),
        beside("no-list.test", "files", json!("SKILL.md")),
        beside("null-file.test", "files", json!(["SKILL.md", null])),
        beside("object.test", "files", json!(["SKILL.md", {"path": "a.md"}])),
        beside("url-file.test", "files", json!(["SKILL.md", "https://url-file.test/a.md"])),
        beside("repeated.test", "files", json!(["knots/SKILL.md"])),
        beside("blank.test", "description", json!(" ")),
        beside("none.test", "description", json!("")),
        beside("upper.test", "name", json!("Knots")),
        with_schema("null-schema.test", Value::Null),
        with_schema("empty-schema.test", json!("")),
        with_schema("new-schema.test", json!(SCHEMA)),
        current("marked.test", format!("\u{feff}{}", index([knots().entry()]))),
        current("no-schema.test", json!({"skills": [knots().entry()]}).to_string()),
        current("twice.test", format!(r#"{{"$schema": "x", "$schema": "{SCHEMA}", "skills": [{}]}}"#, knots().entry())),
        publisher("old-path.test")
            .route(INDEX, Reply::not_found())
            .route(OLD_INDEX, Reply::json(&index([knots().entry()]))),
        legacy("both.test").publishing(&[Skill::new("hitches")]),
        legacy("falls-back.test").publishing(&[hidden]),
        Site::new("new-path.test")
            .route(INDEX, Reply::json(&json!({"skills": [bends.legacy_entry()]})))
            .route(&format!("{BASE}/bends/SKILL.md"), bends.artifact()),
        Site::new("moved.test")
            .route(INDEX, Reply::redirect("/v2/index.json"))
            .route("/v2/index.json", Reply::json(&index([relative])))
            .route("/v2/moved.md", knots().artifact()),
    ]
}
