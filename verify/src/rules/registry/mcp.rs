//! Rules about skills served over MCP.

use super::citations::*;
use super::rule::{Level, Rule, rules};
use crate::model::Severity::*;

rules! {
    MCP_ENTRY_INVALID = Rule::new("mcp-entry-invalid", Error, Level::Must, SKILLS_OVER_MCP) {
        summary: "An entry of `skills/list` is malformed.",
        explanation: "It needs a `uri` that ends in the skill's name and `/SKILL.md`, `frontmatter` with a valid \
            `name` and `description`, and `resources`: either `\"dynamic\"`, or each file inside the skill once, with \
            its `digest` and `size`.",
        fix: "Mend the entry as the message says. The official SDKs build valid entries from a folder.",
    }

    MCP_SIZE_MISMATCH = Rule::new("mcp-size-mismatch", Error, Level::Must, SKILLS_OVER_MCP) {
        summary: "A file's size differs from the manifest's.",
        explanation: "The digest matches, but hosts check both.",
        fix: "Give `size` in bytes of the file's UTF-8, not in characters or as base64.",
    }

    MCP_FRONTMATTER_DIFFERS = Rule::new("mcp-frontmatter-differs", Error, Level::Must, SKILLS_OVER_MCP) {
        summary: "The entry's frontmatter is not that of SKILL.md.",
        explanation: "Users approve a skill by its entry, so the two must agree field by field.",
        fix: "Put the whole frontmatter of SKILL.md in the entry.",
    }

    MCP_METHOD_MISSING = Rule::new("mcp-method-missing", Error, Level::Must, SKILLS_OVER_MCP) {
        summary: "The server declares the Skills extension, but lacks one of its methods.",
        explanation: "`skills/list`, `skills/get` and `resources/read` must work for every skill, and \
            `resources/directory/read` too if `directoryRead` is declared.",
        fix: "Implement the method, or stop declaring the capability.",
    }

    MCP_OVER_LIMIT = Rule::new("mcp-over-limit", Warning, Level::Should, SKILLS_OVER_MCP) {
        summary: "A skill has more than 512 files or 16 MiB.",
        explanation: "Hosts need not load anything larger. We read only its SKILL.md.",
        fix: "Split the skill, or move large files out of it.",
    }

    MCP_PROTOCOL = Rule::new("mcp-protocol", Warning, Level::Must, SKILLS_OVER_MCP) {
        summary: "A reply breaks a rule of the extension, though its skills can be read.",
        explanation: "For example, `resources` is not declared beside the extension, a result lacks `ttlMs` or \
            `cacheScope`, or a cursor repeats.",
        fix: "Mend the reply as the message says.",
    }

    MCP_FILE_UNLISTED = Rule::new("mcp-file-unlisted", Warning, Level::Must, SKILLS_OVER_MCP) {
        summary: "A directory read shows a file that the manifest leaves out.",
        explanation: "The manifest must list every file, or hosts cannot verify it. The directory may also be newer \
            than the entry.",
        fix: "List every file of the skill in `resources`.",
    }

    MCP_DYNAMIC = Rule::new("mcp-dynamic", Info, Level::None, SKILLS_OVER_MCP) {
        summary: "The skill is generated, and has no digests.",
        explanation: "`\"resources\": \"dynamic\"` is valid, but only the frontmatter can be compared.",
        fix: "Nothing, if the content really changes. Otherwise list the files with their digests.",
        needs_fixing: false,
    }

    MCP_OLDER_DIALECT = Rule::new("mcp-older-dialect", Info, Level::None, SKILLS_OVER_MCP) {
        summary: "The server offers skills in a form that predates the extension.",
        explanation: "FastMCP's `_manifest` resources, a `skill://index.json` resource, plain `skill://` resources, a \
            declaration under `experimental` and a listing without sizes all came before the final text. Hosts that \
            follow the extension do not load them.",
        fix: "Upgrade the server's library, and declare `io.modelcontextprotocol/skills`.",
    }

    MCP_FRONTMATTER_TYPE = Rule::new("mcp-frontmatter-type", Info, Level::None, SKILLS_OVER_MCP) {
        summary: "A frontmatter value differs from the entry's in type alone.",
        explanation: "The extension does not say how YAML becomes JSON, so `1.0` may be a number to one parser and \
            text to another.",
        fix: "Put the value in quotes in SKILL.md.",
    }
}
