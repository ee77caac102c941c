//! A publisher's working folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value;
use testweb::build::Skill;

use super::binary::{Ran, run, skillcensus};

/// A folder in which commands run.
pub(crate) struct Project(pub(crate) tempfile::TempDir);

impl Project {
    /// With `skills` in the folder `skills`.
    pub(crate) fn with(skills: &[Skill]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        skills.iter().for_each(|skill| project.add(skill));
        project
    }

    pub(crate) fn add(&self, skill: &Skill) {
        skill.all_files().iter().for_each(|(path, bytes)| self.write(&format!("skills/{}/{path}", skill.name), bytes));
    }

    pub(crate) fn path(&self, path: &str) -> std::path::PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub(crate) fn run(&self, line: &str) -> Ran {
        run(skillcensus().current_dir(self.0.path()).args(line.split(' ')))
    }

    pub(crate) fn json(&self, line: &str) -> Value {
        let ran = self.run(line);
        serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"))
    }

    /// Every file below `folder`, by its path from there.
    pub(crate) fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        fn below(folder: &Path, prefix: &str) -> Vec<(String, Vec<u8>)> {
            let entries = fs::read_dir(folder).into_iter().flatten().map(Result::unwrap);
            let files = entries.flat_map(|entry| {
                let path = format!("{prefix}{}", entry.file_name().display());
                fs::read(entry.path())
                    .map_or_else(|_| below(&entry.path(), &format!("{path}/")), |bytes| vec![(path.clone(), bytes)])
            });
            files.collect()
        }
        below(&self.path(folder), "").into_iter().collect()
    }
}

pub(crate) fn tides_with_files() -> Skill {
    let skill = Skill::new("tides").body("See [the ports](references/ports.md), and run `sh scripts/gauge.sh`.");
    skill.file("references/ports.md", "# Ports\n").file("scripts/gauge.sh", "#!/bin/sh\n")
}
