//! The one list of clients. Reports, exports, filters and pages all follow it.

use super::model::ClientModel;
use super::{claude_api, hermes, opencode, skills_cli};
use crate::model::{Source, words};

macro_rules! clients {
    ($($variant:ident = $word:tt => $model:expr,)+) => {
        words! {
            /// A program that takes skills. The set may grow.
            pub enum Client { $($variant = $word,)+ }
        }

        const MODELS: &[ClientModel] = &[$($model),+];
    };
}

// New rows go at the end, because the columns of exports are in this order.
clients! {
    SkillsCli = "skills-cli" => skills_cli::MODEL,
    OpenCode = "opencode" => opencode::MODEL,
    ClaudeApi = "claude-api" => claude_api::MODEL,
    Hermes = "hermes" => hermes::MODEL,
}

impl Client {
    /// Its name, with the version or date whose behaviour is modelled.
    pub fn title(self) -> String {
        format!("{} {}", self.name(), self.model().version)
    }

    pub const fn name(self) -> &'static str {
        self.model().name
    }

    /// Whether it reads skills from `source` at all.
    pub fn is_meant_for(self, source: Source) -> bool {
        self.model().sources.contains(&source)
    }

    pub(super) const fn model(self) -> &'static ClientModel {
        &MODELS[self as usize]
    }
}
