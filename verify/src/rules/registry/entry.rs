//! Rules about one entry of an index.

use super::citations::*;
use super::rule::{Level, Rule, rules};
use crate::model::Severity::*;

rules! {
    FIELD_MISSING = Rule::new("field-missing", Error, Level::Must, INDEX_FORMAT) {
        summary: "An entry lacks a required field.",
        explanation: "A v0.2.0 entry needs `name`, `type`, `description`, `url` and `digest`; a v0.1.0 entry needs \
            `name`, `description` and `files`. Agents ignore other spellings, such as `sha256` for `digest`.",
        fix: "Add the field, under exactly that name.",
    }

    NAME_INVALID = Rule::new("name-invalid", Error, Level::Must, INDEX_FORMAT) {
        summary: "A skill's name breaks the naming rules.",
        explanation: "A name has 1 to 64 characters from `a-z`, `0-9` and `-`, with no hyphen first, last or doubled. \
            Clients use it as a folder name.",
        fix: "Rename the skill, in the index and in its frontmatter.",
    }

    TYPE_UNKNOWN = Rule::new("type-unknown", Error, Level::Must, INDEX_FORMAT) {
        summary: "Agents skip an entry whose `type` they do not know.",
        explanation: "The type says how the skill is packed, not what it is about. Only `skill-md` and `archive` \
            exist.",
        fix: "Write `\"type\": \"skill-md\"` for a single SKILL.md, or `\"type\": \"archive\"` for a .tar.gz or .zip.",
    }

    DESCRIPTION_INVALID = Rule::new("description-invalid", Error, Level::Must, INDEX_FORMAT) {
        summary: "A description is empty or too long.",
        explanation: "It must be text of 1 to 1,024 characters, which we count as code points.",
        fix: "Say in at most 1,024 characters what the skill does and when to use it.",
    }

    URL_INVALID = Rule::new("url-invalid", Error, Level::Must, URL_RESOLUTION) {
        summary: "An entry's `url` cannot be fetched.",
        explanation: "It must be a URL reference that resolves, against the index's URL, to an HTTP or HTTPS address \
            with no user name or password.",
        fix: "Give a path such as `/.well-known/agent-skills/NAME/SKILL.md`, or a full HTTPS URL.",
    }

    DIGEST_MALFORMED = Rule::new("digest-malformed", Error, Level::Must, INTEGRITY) {
        summary: "A digest is not written as the specification demands.",
        explanation: "It must be `sha256:` followed by 64 lower-case hex digits. Clients compare the whole string.",
        fix: "Write `sha256:` and then what `sha256sum FILE` prints.",
    }

    FILES_INVALID = Rule::new("files-invalid", Error, Level::Must, LEGACY) {
        summary: "A legacy entry's `files` is not a usable list of paths.",
        explanation: "It must be an array that includes `SKILL.md`. Each path is relative, has no `..` segment, and is \
            printable ASCII without `\\ ? # [ ]`.",
        fix: "List `SKILL.md` first, then the other files by their paths inside the skill's folder.",
    }

    NAME_DUPLICATE = Rule::new("name-duplicate", Warning, Level::None, INDEX_FORMAT) {
        summary: "Two entries have the same name.",
        explanation: "Clients install by name, so one skill hides or overwrites the other.",
        fix: "Remove or rename one of the entries.",
    }

    URL_INSECURE = Rule::new("url-insecure", Warning, Level::None, SECURITY) {
        summary: "An artifact, an index or an MCP endpoint is reached over plain HTTP.",
        explanation: "The request can be read on the way, and browser clients refuse it. A digest still protects an \
            artifact, but nothing protects an index or an MCP server's replies.",
        fix: "Use an `https://` URL, or a path on the same origin.",
    }

    REDIRECT_BASE = Rule::new("redirect-base", Warning, Level::None, URL_RESOLUTION) {
        summary: "A relative `url` means two things, because the index is redirected.",
        explanation: "RFC 3986 resolves it against the index's final URL, as we do. Some clients resolve it against \
            the URL that they asked for, and get something else.",
        fix: "Write the `url` in full, or serve the index without a redirect.",
    }
}
