//! Rules about skills served over MCP.

use super::{Level, Rule, SKILLS_OVER_MCP};
use crate::model::Severity;

pub(crate) const MCP_ENTRY_INVALID: Rule = Rule {
    code: "mcp-entry-invalid",
    severity: Severity::Error,
    level: Level::Must,
    citation: SKILLS_OVER_MCP,
    summary: "An entry of `skills/list` is malformed.",
    explanation: "It needs a `uri` that ends in the skill's name and `/SKILL.md`, `frontmatter` with a valid `name` \
        and `description`, and `resources`: either `\"dynamic\"`, or each file inside the skill once, with its \
        `digest` and `size`.",
    fix: "Mend the entry as the message says. The official SDKs build valid entries from a folder.",
};

pub(crate) const MCP_SIZE_MISMATCH: Rule = Rule {
    code: "mcp-size-mismatch",
    severity: Severity::Error,
    level: Level::Must,
    citation: SKILLS_OVER_MCP,
    summary: "A file's size differs from the manifest's.",
    explanation: "The digest matches, but hosts check both.",
    fix: "Give `size` in bytes of the file's UTF-8, not in characters or as base64.",
};

pub(crate) const MCP_FRONTMATTER_DIFFERS: Rule = Rule {
    code: "mcp-frontmatter-differs",
    severity: Severity::Error,
    level: Level::Must,
    citation: SKILLS_OVER_MCP,
    summary: "The entry's frontmatter is not that of SKILL.md.",
    explanation: "Users approve a skill by its entry, so the two must agree field by field.",
    fix: "Put the whole frontmatter of SKILL.md in the entry.",
};

pub(crate) const MCP_METHOD_MISSING: Rule = Rule {
    code: "mcp-method-missing",
    severity: Severity::Error,
    level: Level::Must,
    citation: SKILLS_OVER_MCP,
    summary: "The server declares the Skills extension, but lacks one of its methods.",
    explanation: "`skills/list`, `skills/get` and `resources/read` must work for every skill, and \
        `resources/directory/read` too if `directoryRead` is declared.",
    fix: "Implement the method, or stop declaring the capability.",
};

pub(crate) const MCP_OVER_LIMIT: Rule = Rule {
    code: "mcp-over-limit",
    severity: Severity::Warning,
    level: Level::Should,
    citation: SKILLS_OVER_MCP,
    summary: "A skill has more than 512 files or 16 MiB.",
    explanation: "Hosts need not load anything larger. We read only its SKILL.md.",
    fix: "Split the skill, or move large files out of it.",
};

pub(crate) const MCP_PROTOCOL: Rule = Rule {
    code: "mcp-protocol",
    severity: Severity::Warning,
    level: Level::Must,
    citation: SKILLS_OVER_MCP,
    summary: "A reply breaks a rule of the extension, though its skills can be read.",
    explanation: "For example, `resources` is not declared beside the extension, a result lacks `ttlMs` or \
        `cacheScope`, or a cursor repeats.",
    fix: "Mend the reply as the message says.",
};

pub(crate) const MCP_FILE_UNLISTED: Rule = Rule {
    code: "mcp-file-unlisted",
    severity: Severity::Warning,
    level: Level::Must,
    citation: SKILLS_OVER_MCP,
    summary: "A directory read shows a file that the manifest leaves out.",
    explanation: "The manifest must list every file, or hosts cannot verify it. The directory may also be newer than \
        the entry.",
    fix: "List every file of the skill in `resources`.",
};

pub(crate) const MCP_DYNAMIC: Rule = Rule {
    code: "mcp-dynamic",
    severity: Severity::Info,
    level: Level::None,
    citation: SKILLS_OVER_MCP,
    summary: "The skill is generated, and has no digests.",
    explanation: "`\"resources\": \"dynamic\"` is valid, but only the frontmatter can be compared.",
    fix: "Nothing, if the content really changes. Otherwise list the files with their digests.",
};

pub(crate) const MCP_OLDER_DIALECT: Rule = Rule {
    code: "mcp-older-dialect",
    severity: Severity::Info,
    level: Level::None,
    citation: SKILLS_OVER_MCP,
    summary: "The server offers skills in a form that predates the extension.",
    explanation: "FastMCP's `_manifest` resources, a `skill://index.json` resource and a listing without sizes all \
        came before the final text. Hosts that follow the extension do not load them.",
    fix: "Upgrade the server's library, and declare `io.modelcontextprotocol/skills`.",
};

pub(crate) const MCP_FRONTMATTER_TYPE: Rule = Rule {
    code: "mcp-frontmatter-type",
    severity: Severity::Info,
    level: Level::None,
    citation: SKILLS_OVER_MCP,
    summary: "A frontmatter value differs from the entry's in type alone.",
    explanation: "The extension does not say how YAML becomes JSON, so `1.0` may be a number to one parser and text \
        to another.",
    fix: "Put the value in quotes in SKILL.md.",
};
