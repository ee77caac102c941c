//! Facts about what a skill exposes. None is a judgement of safety.

use super::{INTEGRITY, Level, Rule, SECURITY, SKILL_FORMAT};
use crate::model::Severity;

pub(crate) const CROSS_ORIGIN: Rule = Rule {
    code: "cross-origin",
    severity: Severity::Info,
    level: Level::None,
    citation: SECURITY,
    summary: "An artifact comes from another origin than its index.",
    explanation: "Clients should keep a list of trusted origins, so users have to trust that one too.",
    fix: "Nothing, if that is intended. Otherwise serve the artifact beside the index.",
};

pub(crate) const SCRIPTS: Rule = Rule {
    code: "scripts",
    severity: Severity::Info,
    level: Level::None,
    citation: SECURITY,
    summary: "The skill carries scripts or executables.",
    explanation: "We count files under `scripts/`, and files with an executable bit, a script's extension, a `#!` \
        line or a binary's signature. Clients must not run them by default, and we never do.",
    fix: "Nothing. Say in SKILL.md what they do.",
};

pub(crate) const ALLOWED_TOOLS: Rule = Rule {
    code: "allowed-tools",
    severity: Severity::Info,
    level: Level::None,
    citation: SKILL_FORMAT,
    summary: "The skill asks for tools to be approved in advance.",
    explanation: "Some agents grant what `allowed-tools` names without asking. An MCP host must not honour it unless \
        the user agrees.",
    fix: "Nothing. Ask for as little as the skill needs.",
};

pub(crate) const MOVING_BRANCH: Rule = Rule {
    code: "moving-branch",
    severity: Severity::Info,
    level: Level::None,
    citation: INTEGRITY,
    summary: "An artifact's URL follows a branch or the latest release.",
    explanation: "The digest is fixed and the file is not, so the next commit to it breaks the skill.",
    fix: "Point at a commit or a tag.",
};

pub(crate) const HIDDEN_UNICODE: Rule = Rule {
    code: "hidden-unicode",
    severity: Severity::Info,
    level: Level::None,
    citation: SECURITY,
    summary: "The skill's text holds invisible or direction-changing characters.",
    explanation: "A model reads them, and a person reviewing the text does not. Joiners and variation selectors are \
        not counted where emoji and ordinary writing use them.",
    fix: "Remove them, unless the language needs them.",
};
