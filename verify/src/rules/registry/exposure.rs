//! Facts about what a skill exposes. None is a judgement of safety.

use super::citations::*;
use super::rule::{Level, Rule, rules};
use crate::model::Severity::*;

rules! {
    CROSS_ORIGIN = Rule::new("cross-origin", Info, Level::None, SECURITY) {
        summary: "An artifact comes from another origin than its index.",
        explanation: "Clients should keep a list of trusted origins, so users have to trust that one too.",
        fix: "Nothing, if that is intended. Otherwise serve the artifact beside the index.",
        needs_fixing: false,
    }

    SCRIPTS = Rule::new("scripts", Info, Level::None, SECURITY) {
        summary: "The skill carries scripts or executables.",
        explanation: "We count files under `scripts/`, and files with an executable bit, a script's extension, a `#!` \
            line or a binary's signature. Clients must not run them by default, and we never do.",
        fix: "Nothing. Say in SKILL.md what they do.",
        needs_fixing: false,
    }

    ALLOWED_TOOLS = Rule::new("allowed-tools", Info, Level::None, SKILL_FORMAT) {
        summary: "The skill asks for tools to be approved in advance.",
        explanation: "Some agents grant what `allowed-tools` names without asking. An MCP host must not honour it \
            unless the user agrees.",
        fix: "Nothing. Ask for as little as the skill needs.",
        needs_fixing: false,
    }

    MOVING_BRANCH = Rule::new("moving-branch", Info, Level::None, INTEGRITY) {
        summary: "An artifact's URL follows a branch or the latest release.",
        explanation: "The digest is fixed and the file is not, so the next commit to it breaks the skill.",
        fix: "Point at a commit or a tag.",
    }

    HIDDEN_UNICODE = Rule::new("hidden-unicode", Info, Level::None, SECURITY) {
        summary: "The skill's text holds invisible or direction-changing characters.",
        explanation: "A model reads them, and a person reviewing the text does not. Joiners and variation selectors \
            are not counted where emoji and ordinary writing use them.",
        fix: "Remove them, unless the language needs them.",
    }
}
