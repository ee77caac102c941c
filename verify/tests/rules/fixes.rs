//! Each mechanical fix is read from the report and applied to the site. Its finding must go, and no new one may come.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use testsite::archive::{Member, tar_gz};
use testsite::build::{BASE, OLD_BASE, OLD_INDEX};

use super::*;

/// A site with one skill, as its publisher would edit it.
#[derive(Clone)]
struct EditableSite {
    index_path: String,
    index: Value,
    /// Where the skill is served: the archive, SKILL.md, or for a legacy skill its folder.
    path: String,
    files: BTreeMap<String, Vec<u8>>,
    /// By path. `None` leaves the header out.
    headers: BTreeMap<(String, String), Option<String>>,
}

impl EditableSite {
    fn of(skill: &Skill) -> Self {
        let (files, headers) = (skill.all_files().into_iter().collect(), BTreeMap::new());
        let mut site =
            Self { index_path: INDEX.into(), index: index([skill.entry()]), path: skill.path(), files, headers };
        site.update_digest();
        site
    }

    fn legacy() -> Self {
        let index = json!({"skills": [knots().legacy_entry()]});
        Self { index_path: OLD_INDEX.into(), index, path: format!("{OLD_BASE}/knots/"), ..Self::of(&knots()) }
    }

    fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    fn with_field(self, key: &str, value: impl Into<Value>) -> Self {
        self.with(|site| site.index["skills"][0][key] = value.into())
    }

    fn with_header(self, path: &str, name: &str, value: Option<&str>) -> Self {
        self.with(|site| drop(site.headers.insert((path.into(), name.into()), value.map(Into::into))))
    }

    fn rename(&mut self, change: impl Fn(&str) -> String) {
        self.files = self.files.iter().map(|(path, bytes)| (change(path), bytes.clone())).collect();
        self.update_digest();
    }

    fn edit(&mut self, change: impl Fn(&str) -> String) {
        self.files.values_mut().for_each(|bytes| *bytes = change(str::from_utf8(bytes).unwrap()).into());
        self.update_digest();
    }

    fn artifacts(&self) -> Vec<(String, Reply)> {
        if self.path.ends_with(".tar.gz") {
            let members = Vec::from_iter(self.files.iter().map(|(path, bytes)| (path.as_str(), Member::File(bytes))));
            return vec![(self.path.clone(), Reply::ok("application/gzip", tar_gz(&members)))];
        }
        let place =
            |name: &str| if self.path.ends_with('/') { format!("{}{name}", self.path) } else { self.path.clone() };
        self.files.iter().map(|(name, bytes)| (place(name), Reply::markdown(bytes.clone()))).collect()
    }

    fn update_digest(&mut self) {
        if self.index["skills"][0]["digest"].is_string() {
            self.index["skills"][0]["digest"] = digest(&self.artifacts()[0].1.body).into();
        }
    }

    fn report(&self) -> Value {
        let mut site = Site::new("a.test");
        for (path, mut reply) in
            self.artifacts().into_iter().chain([(self.index_path.clone(), Reply::json(&self.index))])
        {
            for ((_, name), value) in self.headers.iter().filter(|((at, _), _)| *at == path) {
                reply = match value {
                    Some(value) => reply.header(name, value),
                    None => reply.without_header(name),
                };
            }
            site = site.route(&path, reply);
        }
        let mut web = Web::with([site]);
        web.plan.looks_nearby = true;
        web.report("a.test")
    }

    /// Does what the words of the fix say, and nothing else.
    fn follow(&mut self, finding: &Value) {
        let fix = finding["fix"].as_str().unwrap();
        let code = Vec::from_iter(fix.split('`').skip(1).step_by(2));
        let path_of = |url: &str| url.trim_start_matches("https://a.test").trim_end_matches(['.', ',']).to_owned();
        if let Some(edited) =
            self.files.get("SKILL.md").and_then(|text| advice::follow(str::from_utf8(text).unwrap(), fix))
        {
            self.edit(|_| edited.clone());
        }
        for key in ["$schema", "name", "type", "description", "url", "digest", "files"] {
            let Some((_, rest)) = fix.split_once(&format!("\"{key}\": ")) else { continue };
            let object = if key == "$schema" { &mut self.index } else { &mut self.index["skills"][0] };
            object[key] = serde_json::Deserializer::from_str(rest).into_iter().next().unwrap().unwrap();
        }
        if fix.starts_with("Send `") {
            let (name, value) = code[0].split_once(": ").unwrap();
            self.headers.insert((path_of(finding["url"].as_str().unwrap()), name.into()), Some(value.into()));
        } else if fix.starts_with("Send a short lifetime") {
            self.headers.insert(
                (self.index_path.clone(), "Cache-Control".into()),
                code[0].split_once(": ").map(|(_, value)| value.into()),
            );
        } else if let Some(rest) = fix.strip_prefix("Serve it at ") {
            self.index_path = path_of(rest.split(' ').next().unwrap());
        } else if fix.starts_with("Remove `$schema`") {
            self.index.as_object_mut().unwrap().remove("$schema");
        } else if fix.starts_with("List it as \"SKILL.md\"") {
            self.index["skills"][0]["files"] = json!(["SKILL.md"]);
        } else if fix.contains("` in place of `") {
            self.edit(|text| text.replace(code[1], code[0]));
        } else if fix.starts_with("Name its interpreter") {
            self.edit(|text| text.replace(&format!("./{}", finding["found"].as_str().unwrap()), code[0]));
        } else if fix.starts_with("Save it with LF") {
            self.edit(|text| text.replace("\r\n", "\n"));
        } else if fix.contains("without a byte order mark") {
            self.edit(|text| text.replace('\u{feff}', ""));
        } else if code.contains(&"tar -czf ../NAME.tar.gz *") {
            self.rename(|path| path.trim_start_matches("knots/").trim_start_matches("./").to_owned());
        } else if fix.contains("If the file itself is named skill.md, rename it") {
            self.rename(|path| path.replace("skill.md", "SKILL.md"));
        }
    }
}

fn codes(report: &Value) -> BTreeSet<&str> {
    items(report, "findings").map(|found| found["code"].as_str().unwrap()).collect()
}

#[test]
fn a_fix_removes_its_finding_and_brings_no_other() {
    let plain = || EditableSite::of(&knots());
    let script = |body: &str, text: &str| EditableSite::of(&knots().body(body).file("scripts/tie.sh", text));
    let packed = || script("Run `sh scripts/tie.sh`.", "true\n");
    let served_at = |path: &str, url: &str| plain().with_field("url", url).with(|site| site.path = path.into());
    let in_lower_case = || EditableSite::legacy().with_field("files", json!(["skill.md"]));
    let cases = [
        ("schema-missing", plain().with(|site| site.index["$schema"] = Value::Null)),
        ("schema-unknown", plain().with(|site| site.index["$schema"] = "0.2.0".into())),
        ("schema-unknown", EditableSite::legacy().with(|site| site.index["$schema"] = "0.1.0".into())),
        ("index-wrong-path", plain().with(|site| site.index_path = OLD_INDEX.into())),
        ("index-elsewhere", plain().with(|site| site.index_path = BASE.into())),
        ("index-elsewhere", plain().with(|site| site.index_path = format!("{BASE}/"))),
        ("index-elsewhere", plain().with(|site| site.index_path = format!("{BASE}.json"))),
        ("index-media-type", plain().with_header(INDEX, "Content-Type", Some("text/plain"))),
        ("cors-missing", plain().with_header(INDEX, "Access-Control-Allow-Origin", None)),
        ("cache-control-missing", plain().with_header(INDEX, "Cache-Control", None)),
        ("artifact-media-type", plain().with_header(&knots().path(), "Content-Type", Some("text/x-markdown"))),
        ("artifact-media-type", packed().with_header(&packed().path, "Content-Type", Some("application/x-tar"))),
        ("field-missing", plain().with_field("type", Value::Null)),
        ("field-missing", plain().with_field("description", Value::Null)),
        ("field-missing", packed().with_field("digest", Value::Null)),
        ("name-invalid", plain().with_field("name", "Knot Guide")),
        ("name-differs", plain().with_field("name", "ropes")),
        ("type-unknown", packed().with_field("type", "bundle")),
        ("description-invalid", plain().with_field("description", "")),
        ("description-differs", plain().with_field("description", "Something else.")),
        ("digest-malformed", plain().with_field("digest", "sha256:1")),
        ("digest-mismatch", plain().with_field("digest", digest("old"))),
        ("digest-mismatch", plain().with(|site| site.files.values_mut().for_each(|bytes| bytes.push(b'\n')))),
        (
            "frontmatter-missing",
            packed().with_field("type", "skill-md").with_header(&packed().path, "Cache-Control", None),
        ),
        ("frontmatter-missing", plain().with(|site| site.edit(|_| "# Knots\n".into()))),
        ("frontmatter-rule", EditableSite::of(&knots().frontmatter_line("allowed-tools: [Read, Grep]"))),
        ("archive-unreadable", plain().with_field("type", "archive")),
        ("byte-order-mark", plain().with(|site| site.edit(|text| format!("\u{feff}{text}")))),
        ("artifact-missing", served_at("/skills/knots/SKILL.md", "./skills/knots/SKILL.md")),
        (
            "artifact-missing",
            served_at("/skills/knots/SKILL.md", "skills/knots/SKILL.md").with_field("digest", digest("old")),
        ),
        ("artifact-missing", served_at(&knots().path(), &knots().path()[1..])),
        ("artifact-missing", served_at(&knots().path(), "agent-skills/knots/SKILL.md")),
        ("artifact-missing", served_at(&knots().path(), "/knots/SKILL.md")),
        ("artifact-missing", served_at(&knots().path(), "knots/skill.md")),
        ("artifact-missing", in_lower_case()),
        ("files-invalid", in_lower_case()),
        ("files-invalid", in_lower_case().with(|site| site.rename(str::to_lowercase))),
        ("files-invalid", EditableSite::legacy().with_field("files", json!(["knots/SKILL.md"]))),
        (
            "archive-no-skill-md",
            EditableSite::of(&knots().file("a.md", "A.")).with(|site| site.rename(|path| format!("knots/{path}"))),
        ),
        ("client-rejects", packed().with(|site| site.rename(|path| format!("./{path}")))),
        ("script-crlf", script("Run `sh scripts/tie.sh`.", "set -eu\r\ntrue\r\n")),
        ("script-not-executable", script("Run `./scripts/tie.sh`.", "true\n")),
        ("install-path-assumed", script("Run `sh ~/.claude/skills/knots/scripts/tie.sh`.", "true\n")),
    ];
    let mut failures = String::new();
    for (number, (code, mut site)) in cases.into_iter().enumerate() {
        let before = site.report();
        site.follow(finding(&before, code));
        let after = site.report();
        // An archive that could not be examined before may turn out to hold scripts, which is no fault.
        let left = Vec::from_iter(
            codes(&after)
                .into_iter()
                .filter(|other| *other == code || *other != "scripts" && !codes(&before).contains(other)),
        );
        if !left.is_empty() {
            failures += &format!("case {number}, {code}: {left:?} after {}\n", finding(&before, code)["fix"]);
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn a_corrected_index_has_the_url_at_which_the_file_was_found() {
    let wrong_base = EditableSite::of(&knots())
        .with_field("url", "skills/knots.md")
        .with(|site| site.path = "/skills/knots.md".into());
    for mut site in [wrong_base, EditableSite::legacy().with_field("files", json!(["skill.md"]))] {
        site.index = site.report()["correction"]["index_json"].as_str().unwrap().parse().unwrap();
        site.index_path = INDEX.into();
        assert_eq!(gist(&site.report()), "valid [verified]", "{}", site.index);
    }
}
