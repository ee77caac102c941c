//! Reads one listed skill, in the extension's form or an older one, and checks its shape.

use std::collections::HashSet;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde_json::{Map, Value};

use crate::model::Sha256;
use crate::rules::contents::SKILL_MD;
use crate::rules::name::{description_problem, name_problem};
use crate::rules::wording::{clip, quote};

pub(super) const MAX_FILES: usize = 512;
pub(crate) const MAX_BYTES: u64 = 16 << 20;
/// Far more than a skill's name needs. The URI of each of its files repeats it.
const MAX_FASTMCP_ROOT_BYTES: usize = 300;
const NOT_IN_A_PATH: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'?').add(b'#');

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Resource {
    pub(crate) uri: String,
    /// Within the skill.
    pub(super) path: String,
    pub(crate) digest: Option<Sha256>,
    pub(crate) size: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SkillManifest {
    /// Of SKILL.md.
    pub(crate) uri: String,
    pub(crate) name: String,
    /// Older dialects list none.
    pub(super) frontmatter: Option<Map<String, Value>>,
    /// SKILL.md comes first.
    pub(crate) resources: Vec<Resource>,
    pub(crate) is_dynamic: bool,
    /// Each completes "The entry".
    pub(crate) problems: Vec<String>,
}

impl SkillManifest {
    /// An entry of `skills/list`, or the result of `skills/get`.
    pub(crate) fn of_entry(entry: &Value) -> Self {
        let frontmatter = entry["frontmatter"].as_object().cloned();
        let name = entry["frontmatter"]["name"].as_str().or(entry["name"].as_str()).unwrap_or_default().to_owned();
        let uri = entry["uri"].as_str().unwrap_or_default().to_owned();
        let mut manifest = Self { uri, name, frontmatter, ..Self::default() };
        match (entry["frontmatter"]["name"].as_str(), entry["frontmatter"]["description"].as_str()) {
            (Some(name), Some(description)) => {
                manifest.problems.extend(name_problem(name).map(|problem| format!("has a name that {problem}")));
                let problem = description_problem(description);
                manifest.problems.extend(problem.map(|problem| format!("has a description that {problem}")));
            }
            _ => manifest.problems.push("has no `frontmatter` with `name` and `description`".to_owned()),
        }
        match manifest.root().map(|root| decode(root.rsplit('/').next().unwrap_or_default())) {
            None => manifest.problems.push("has no `uri` of the form skill://NAME/SKILL.md".to_owned()),
            Some(folder) if manifest.name.is_empty() => manifest.name = folder,
            Some(folder) if folder != manifest.name => {
                manifest.problems.push(format!(
                    "is named {}, but its `uri` names {}",
                    quote(&manifest.name),
                    quote(&folder)
                ));
            }
            Some(_) => {}
        }
        match &entry["resources"] {
            Value::Array(items) => {
                manifest.list(items.iter().map(|item| (item["uri"].clone(), &item["digest"], &item["size"])))
            }
            resources if resources == "dynamic" => manifest.make_dynamic(),
            _ => manifest.problems.push("has `resources` that is neither an array nor \"dynamic\"".to_owned()),
        }
        manifest
    }

    /// FastMCP's `skill://NAME/_manifest`.
    pub(crate) fn of_fastmcp(manifest_uri: &str, document: &Value) -> Option<Self> {
        let root = manifest_uri.strip_suffix("/_manifest").filter(|root| root.len() <= MAX_FASTMCP_ROOT_BYTES)?;
        let name = document["skill"].as_str()?.to_owned();
        let mut manifest = Self { uri: format!("{root}/{SKILL_MD}"), name, ..Self::default() };
        let uri_of = |path: &str| format!("{root}/{}", utf8_percent_encode(path, NOT_IN_A_PATH));
        let files = document["files"].as_array()?.iter();
        manifest.list(files.map(|file| (file["path"].as_str().map(uri_of).into(), &file["hash"], &file["size"])));
        Some(manifest)
    }

    /// An entry of a draft's `skill://index.json`. Only its SKILL.md can be located.
    pub(crate) fn of_draft(entry: &Value) -> Self {
        let text =
            |key: &str| entry[key].as_str().or(entry["frontmatter"][key].as_str()).unwrap_or_default().to_owned();
        let mut manifest = Self { uri: text("url"), name: text("name"), ..Self::default() };
        if manifest.root().is_some() {
            manifest.make_dynamic();
            manifest.resources[0].digest = Sha256::parse(&text("digest"));
        }
        manifest
    }

    /// A resource that is a skill's SKILL.md, with nothing to list the skill's other files or their digests.
    pub(crate) fn of_plain_resource(uri: String) -> Option<Self> {
        let mut manifest = Self { uri, ..Self::default() };
        manifest.name = decode(manifest.root()?.rsplit('/').next()?);
        manifest.make_dynamic();
        Some(manifest)
    }

    /// The skill's folder, if its URI is well-formed.
    pub(crate) fn root(&self) -> Option<&str> {
        let root = self.uri.strip_suffix(SKILL_MD)?.strip_suffix('/')?;
        let (scheme, path) = root.split_once("://")?;
        (!scheme.is_empty() && is_plain_path(path.strip_prefix('/').unwrap_or(path))).then_some(root)
    }

    fn make_dynamic(&mut self) {
        self.is_dynamic = true;
        self.resources = vec![Resource { uri: self.uri.clone(), path: SKILL_MD.to_owned(), digest: None, size: None }];
    }

    fn list<'a>(&mut self, items: impl Iterator<Item = (Value, &'a Value, &'a Value)>) {
        let Some(root) = self.root().map(|root| format!("{root}/")) else { return };
        let mut paths = HashSet::new();
        for (uri, digest, size) in items {
            let uri = uri.as_str().unwrap_or_default();
            let (digest, size) = (digest.as_str().and_then(Sha256::parse), size.as_u64());
            let path = uri.strip_prefix(&root).filter(|path| is_plain_path(path)).map(decode);
            let problem = match &path {
                None => Some("is not a file inside the skill"),
                Some(path) if !paths.insert(path.clone()) => Some("is listed twice"),
                Some(_) if digest.is_none() => Some("has no `digest` of sha256: and 64 lower-case hex digits"),
                Some(_) => size.is_none().then_some("has no `size` in bytes"),
            };
            self.problems.extend(problem.map(|problem| format!("lists {}, which {problem}", quote(uri))));
            self.resources.extend(path.map(|path| Resource { uri: uri.to_owned(), path, digest, size }));
        }
        if !paths.contains(SKILL_MD) {
            self.problems.push(format!("does not list {} itself", clip(&self.uri, 120)));
        }
        self.resources.sort_by_key(|resource| resource.path != SKILL_MD);
    }

    pub(super) fn size(&self) -> u64 {
        self.resources.iter().filter_map(|resource| resource.size).fold(0, u64::saturating_add)
    }

    pub(super) fn is_over_limit(&self) -> bool {
        self.resources.len() > MAX_FILES || self.size() > MAX_BYTES
    }

    /// What a host would load: nothing of an invalid entry, and of one over the limits only SKILL.md.
    pub(crate) fn to_read(&self) -> &[Resource] {
        match () {
            () if !self.problems.is_empty() => &[],
            () if self.is_over_limit() => &self.resources[..1],
            () => &self.resources,
        }
    }

    /// The entry as `skills/get` gave it later, where both are valid.
    pub(crate) fn refreshed(self, result: Option<&Value>) -> Self {
        let newer = result.map(|result| Self::of_entry(&result["skill"]));
        newer
            .filter(|newer| self.problems.is_empty() && newer.problems.is_empty() && newer.uri == self.uri)
            .unwrap_or(self)
    }
}

pub(super) fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn is_plain_path(path: &str) -> bool {
    let is_plain = |segment: &str| !matches!(segment, "" | "." | "..") && !segment.contains(char::is_control);
    path.len() <= 1000 && !path.contains(['?', '#']) && decode(path).split(['/', '\\']).all(is_plain)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn problems(uri: &str, other: &str) -> Vec<String> {
        let file = |uri| json!({"uri": uri, "size": 1, "digest": Sha256::of("a")});
        let frontmatter = json!({"name": "knots", "description": "Ties knots."});
        SkillManifest::of_entry(&json!({"uri": uri, "frontmatter": frontmatter, "resources": [file(other), file(uri)]}))
            .problems
    }

    #[test]
    fn the_name_may_sit_in_the_authority_or_below_any_prefix() {
        assert_eq!(problems("skill://knots/SKILL.md", "skill://knots/a%20b.md"), [""; 0]);
        assert_eq!(problems("docs://deck/rope/knots/SKILL.md", "docs://deck/rope/knots/x/y"), [""; 0]);
    }

    #[test]
    fn a_file_must_lie_inside_the_skill_once() {
        for other in [
            "skill://knots-2/a",
            "skill://knots/%2e%2e/a",
            "skill://knots//a",
            "skill://knots/a?b",
            "skill://knots/SKILL.md",
        ] {
            assert_eq!(problems("skill://knots/SKILL.md", other).len(), 1, "{other}");
        }
    }

    #[test]
    fn the_limits_are_inclusive() {
        let resource = |size| Resource { uri: String::new(), path: String::new(), digest: None, size: Some(size) };
        let is_over = |count, size| {
            SkillManifest { resources: vec![resource(size); count], ..SkillManifest::default() }.is_over_limit()
        };
        assert_eq!(
            [is_over(512, 32_768), is_over(513, 0), is_over(512, 32_769), is_over(2, u64::MAX)],
            [false, true, true, true]
        );
    }
}
