//! Rules about one entry of an index.

use super::{INDEX_FORMAT, INTEGRITY, LEGACY, Level, Rule, SECURITY, URL_RESOLUTION};
use crate::model::Severity;

pub(crate) const FIELD_MISSING: Rule = Rule {
    code: "field-missing",
    severity: Severity::Error,
    level: Level::Must,
    citation: INDEX_FORMAT,
    summary: "An entry lacks a required field.",
    explanation: "A v0.2.0 entry needs `name`, `type`, `description`, `url` and `digest`; a v0.1.0 entry needs \
        `name`, `description` and `files`. Agents ignore other spellings, such as `sha256` for `digest`.",
    fix: "Add the field, under exactly that name.",
};

pub(crate) const NAME_INVALID: Rule = Rule {
    code: "name-invalid",
    severity: Severity::Error,
    level: Level::Must,
    citation: INDEX_FORMAT,
    summary: "A skill's name breaks the naming rules.",
    explanation: "A name has 1 to 64 characters from `a-z`, `0-9` and `-`, with no hyphen first, last or doubled. \
        Clients use it as a folder name.",
    fix: "Rename the skill, in the index and in its frontmatter.",
};

pub(crate) const TYPE_UNKNOWN: Rule = Rule {
    code: "type-unknown",
    severity: Severity::Error,
    level: Level::Must,
    citation: INDEX_FORMAT,
    summary: "Agents skip an entry whose `type` they do not know.",
    explanation: "The type says how the skill is packed, not what it is about. Only `skill-md` and `archive` \
        exist.",
    fix: "Write `\"type\": \"skill-md\"` for a single SKILL.md, or `\"type\": \"archive\"` for a .tar.gz or .zip.",
};

pub(crate) const DESCRIPTION_INVALID: Rule = Rule {
    code: "description-invalid",
    severity: Severity::Error,
    level: Level::Must,
    citation: INDEX_FORMAT,
    summary: "A description is empty or too long.",
    explanation: "It must be text of 1 to 1,024 characters, which we count as code points.",
    fix: "Say in at most 1,024 characters what the skill does and when to use it.",
};

pub(crate) const URL_INVALID: Rule = Rule {
    code: "url-invalid",
    severity: Severity::Error,
    level: Level::Must,
    citation: URL_RESOLUTION,
    summary: "An entry's `url` cannot be fetched.",
    explanation: "It must be a URL reference that resolves, against the index's URL, to an HTTP or HTTPS address \
        with no user name or password.",
    fix: "Give a path such as `/.well-known/agent-skills/NAME/SKILL.md`, or a full HTTPS URL.",
};

pub(crate) const DIGEST_MALFORMED: Rule = Rule {
    code: "digest-malformed",
    severity: Severity::Error,
    level: Level::Must,
    citation: INTEGRITY,
    summary: "A digest is not written as the specification demands.",
    explanation: "It must be `sha256:` followed by 64 lower-case hex digits. Clients compare the whole string.",
    fix: "Write `sha256:` and then what `sha256sum FILE` prints.",
};

pub(crate) const FILES_INVALID: Rule = Rule {
    code: "files-invalid",
    severity: Severity::Error,
    level: Level::Must,
    citation: LEGACY,
    summary: "A legacy entry's `files` is not a usable list of paths.",
    explanation: "It must be an array that includes `SKILL.md`. Each path is relative, has no `..` segment, and is \
        printable ASCII without `\\ ? # [ ]`.",
    fix: "List `SKILL.md` first, then the other files by their paths inside the skill's folder.",
};

pub(crate) const NAME_DUPLICATE: Rule = Rule {
    code: "name-duplicate",
    severity: Severity::Warning,
    level: Level::None,
    citation: INDEX_FORMAT,
    summary: "Two entries have the same name.",
    explanation: "Clients install by name, so one skill hides or overwrites the other.",
    fix: "Remove or rename one of the entries.",
};

pub(crate) const URL_INSECURE: Rule = Rule {
    code: "url-insecure",
    severity: Severity::Warning,
    level: Level::None,
    citation: SECURITY,
    summary: "An artifact is fetched over plain HTTP.",
    explanation: "The digest still protects the bytes, but the request can be read on the way, and browser clients \
        refuse it.",
    fix: "Use an `https://` URL, or a path on the same origin.",
};

pub(crate) const REDIRECT_BASE: Rule = Rule {
    code: "redirect-base",
    severity: Severity::Warning,
    level: Level::None,
    citation: URL_RESOLUTION,
    summary: "A relative `url` means two things, because the index is redirected.",
    explanation: "RFC 3986 resolves it against the index's final URL, as we do. Some clients resolve it against the \
        URL that they asked for, and get something else.",
    fix: "Write the `url` in full, or serve the index without a redirect.",
};
