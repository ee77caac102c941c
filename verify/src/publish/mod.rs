//! Skills' files in, the files of a well-known tree out. The same input gives the same bytes on any machine.
//!
//! ```
//! use skillcensus_verify::publish::{Layouts, SkillFolder, build};
//!
//! let mut tides = SkillFolder::new("tides", "skills/tides");
//! tides.add("SKILL.md", "---\nname: tides\ndescription: Reads tide tables.\n---\n", false);
//! let tree = build(&[tides], Layouts::Current).unwrap().tree.expect("no skill has an error");
//! assert!(tree.contains_key(".well-known/agent-skills/index.json"));
//! ```

mod folder;
mod pack;
mod review;
mod tree;

pub use folder::{FolderFile, SkillFolder, SkillHeader, is_junk};
pub use review::{BuildOutput, Builder, build};
pub use tree::{CURRENT_FOLDER, LEGACY_FOLDER, Layouts, Tree};
