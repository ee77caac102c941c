//! Builds skills, and sites that publish them.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::archive::{self, Member};
use crate::{Reply, Site};

pub const SCHEMA: &str = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";
pub const BASE: &str = "/.well-known/agent-skills";
pub const INDEX: &str = "/.well-known/agent-skills/index.json";
pub const OLD_BASE: &str = "/.well-known/skills";
pub const OLD_INDEX: &str = "/.well-known/skills/index.json";

pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().fold("sha256:".to_owned(), |hex, byte| hex + &format!("{byte:02x}"))
}

/// A v0.2.0 index.
pub fn index(entries: impl IntoIterator<Item = Value>) -> Value {
    json!({"$schema": SCHEMA, "skills": Vec::from_iter(entries)})
}

#[derive(Clone, Debug)]
pub struct Skill {
    pub name: String,
    pub description: String,
    /// More lines of frontmatter, each ending in a line break.
    pub extra: String,
    pub body: String,
    /// Files beside SKILL.md. A skill that has any is published as a .tar.gz.
    pub files: Vec<(String, Vec<u8>)>,
}

impl Skill {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            description: format!("Explains {name}. Use it when a task needs that."),
            extra: String::new(),
            body: "Follow the steps in order.".to_owned(),
            files: Vec::new(),
        }
    }

    pub fn description(self, description: &str) -> Self {
        Self { description: description.to_owned(), ..self }
    }

    pub fn frontmatter_line(self, line: &str) -> Self {
        Self { extra: format!("{}{line}\n", self.extra), ..self }
    }

    pub fn body(self, body: &str) -> Self {
        Self { body: body.to_owned(), ..self }
    }

    pub fn file(mut self, path: &str, content: impl Into<Vec<u8>>) -> Self {
        self.files.push((path.to_owned(), content.into()));
        self
    }

    pub fn skill_md(&self) -> Vec<u8> {
        let Self { name, description, extra, body, .. } = self;
        format!("---\nname: {name}\ndescription: {}\n{extra}---\n\n{body}\n", json!(description)).into_bytes()
    }

    /// SKILL.md and the rest.
    pub fn all_files(&self) -> Vec<(String, Vec<u8>)> {
        [vec![("SKILL.md".to_owned(), self.skill_md())], self.files.clone()].concat()
    }

    /// Where the artifact is served.
    pub fn path(&self) -> String {
        format!("{BASE}/{}{}", self.name, if self.files.is_empty() { "/SKILL.md" } else { ".tar.gz" })
    }

    pub fn artifact(&self) -> Reply {
        if self.files.is_empty() {
            return Reply::markdown(self.skill_md());
        }
        let files = self.all_files();
        let members: Vec<_> = files.iter().map(|(path, data)| (path.as_str(), Member::File(data))).collect();
        Reply::ok("application/gzip", archive::tar_gz(&members))
    }

    /// Its entry in a v0.2.0 index.
    pub fn entry(&self) -> Value {
        json!({
            "name": self.name,
            "type": if self.files.is_empty() { "skill-md" } else { "archive" },
            "description": self.description,
            "url": self.path(),
            "digest": digest(self.artifact().body),
        })
    }

    /// Its entry in a v0.1.0 index.
    pub fn legacy_entry(&self) -> Value {
        let paths = Vec::from_iter(self.all_files().into_iter().map(|(path, _)| path));
        json!({"name": self.name, "description": self.description, "files": paths})
    }
}

impl Site {
    /// Adds a valid v0.2.0 index with its artifacts. Later routes replace them, to break it.
    pub fn publishing(self, skills: &[Skill]) -> Self {
        let site = self.route(INDEX, Reply::json(&index(skills.iter().map(Skill::entry))));
        skills.iter().fold(site, |site, skill| site.route(&skill.path(), skill.artifact()))
    }

    /// Adds a valid v0.1.0 index at the old path, with its files.
    pub fn publishing_legacy(self, skills: &[Skill]) -> Self {
        let entries = Vec::from_iter(skills.iter().map(Skill::legacy_entry));
        let mut site = self.route(OLD_INDEX, Reply::json(&json!({"skills": entries})));
        for skill in skills {
            for (path, data) in skill.all_files() {
                site = site.route(&format!("{OLD_BASE}/{}/{path}", skill.name), Reply::markdown(data));
            }
        }
        site
    }
}
