//! Rules about the files that an entry points at.

use super::citations::*;
use super::rule::{Level, Rule, rules};
use crate::model::Severity::*;

rules! {
    ARTIFACT_MISSING = Rule::new("artifact-missing", Error, Level::Must, INDEX_FORMAT) {
        summary: "A listed file does not exist.",
        explanation: "Its URL answers 404 or 410, or an MCP server says that it has no such resource. Deploys often \
            leave out dot-folders and `.md` files. We also ask for the file at the addresses that its `url` may have \
            been meant as.",
        fix: "Deploy the file at that URL, or correct the entry.",
    }

    DIGEST_MISMATCH = Rule::new("digest-mismatch", Error, Level::Must, INTEGRITY) {
        summary: "The bytes served do not match their digest.",
        explanation: "Clients must not use them. We fetch index and artifact a second time before saying so, in case a \
            deploy was under way, and name the cause where we can find it. Such bytes are not examined further.",
        fix: "Confirm that the file served is the intended one, then publish its digest.",
    }

    FRONTMATTER_MISSING = Rule::new("frontmatter-missing", Error, Level::Must, SKILL_CONTENTS) {
        summary: "SKILL.md does not open with YAML frontmatter.",
        explanation: "The first line must be `---`. Without the frontmatter's `name` and `description`, agents do not \
            load the skill.",
        fix: "Start the file with `---`, a `name:` line, a `description:` line and another `---`.",
    }

    FRONTMATTER_INVALID = Rule::new("frontmatter-invalid", Error, Level::Must, SKILL_CONTENTS) {
        summary: "The frontmatter of SKILL.md cannot be used.",
        explanation: "It must be a YAML mapping, closed by a `---` line, whose `name` and `description` are text. An \
            unquoted value that holds `: ` is the usual fault. Aliases that expand without bound are refused too.",
        fix: "Mend the YAML at the line given. Put a value in double quotes if it holds `: ` or starts with \
            punctuation, and write each `\"` inside it as `\\\"`.",
    }

    ARCHIVE_UNREADABLE = Rule::new("archive-unreadable", Error, Level::Must, ARCHIVES) {
        summary: "The archive cannot be unpacked.",
        explanation: "It is neither a sound .tar.gz nor a sound .zip. A plain tar, a file gzipped twice and an \
            encrypted zip all count.",
        fix: "Pack it again, with `tar -czf ../NAME.tar.gz *` inside the skill's folder, and update the digest.",
    }

    ARCHIVE_NO_SKILL_MD = Rule::new("archive-no-skill-md", Error, Level::Must, ARCHIVES) {
        summary: "The archive has no SKILL.md at its root.",
        explanation: "The files must lie at the root, not in a wrapper folder, and the name is case-sensitive.",
        fix: "Pack the folder's contents, with `tar -czf ../NAME.tar.gz *` inside it, and update the digest.",
    }

    ARCHIVE_UNSAFE = Rule::new("archive-unsafe", Error, Level::Must, ARCHIVES) {
        summary: "The archive would write outside the skill's folder.",
        explanation: "Clients must reject `..` segments (with either slash), absolute paths, and links that resolve \
            outside the skill. We count device nodes and pipes too.",
        fix: "Remove the member, or replace the link with the file itself, and update the digest.",
    }

    ARTIFACT_MEDIA_TYPE = Rule::new("artifact-media-type", Warning, Level::Must, HTTP) {
        summary: "An artifact has the wrong media type.",
        explanation: "SKILL.md must be `text/markdown` or `text/plain`, a .tar.gz `application/gzip`, and a .zip \
            `application/zip`. Clients choose how to unpack by this header.",
        fix: "Set the `Content-Type` for these files, or serve them from a host that lets you.",
    }

    BYTE_ORDER_MARK = Rule::new("byte-order-mark", Warning, Level::None, SKILL_FORMAT) {
        summary: "A file starts with a byte order mark.",
        explanation: "Many JSON parsers refuse one, and the reference validator does not see frontmatter behind one.",
        fix: "Save the file as UTF-8 without a byte order mark, and update its digest if it has one.",
    }

    NAME_DIFFERS = Rule::new("name-differs", Warning, Level::Must, SKILL_FORMAT) {
        summary: "The index and the frontmatter name the skill differently.",
        explanation: "A skill's name must equal its folder's. Clients disagree about which of the two to install it \
            under.",
        fix: "Use one name in both places.",
    }

    REFERENCE_MISSING = Rule::new("reference-missing", Warning, Level::Should, SKILL_CONTENTS) {
        summary: "SKILL.md refers to a file that the skill does not ship.",
        explanation: "An agent that follows the reference finds nothing. We count Markdown links and images, and a \
            path under `references/`, `scripts/` or `assets/` whose sentence treats it as the skill's own. We do not \
            count code blocks, URLs, anchors, patterns, or files that the skill is to write.",
        fix: "Ship the file with the skill, which `skillcensus build` does, or link to a full URL.",
    }

    FRONTMATTER_RULE = Rule::new("frontmatter-rule", Warning, Level::Must, SKILL_FORMAT) {
        summary: "A field of the frontmatter breaks the skill format's rules.",
        explanation: "`name` has 1 to 64 of `a-z`, `0-9` and single inner hyphens. `description` has at most 1,024 \
            characters, and `compatibility` 1 to 500. `metadata` maps text to text, and `allowed-tools` is one text. \
            We let `metadata.internal` be true or false, because npm skills reads it only so.",
        fix: "Change the field as the finding says, and update the digest if there is one.",
    }

    FRONTMATTER_MISREAD = Rule::new("frontmatter-misread", Warning, Level::None, SKILL_FORMAT) {
        summary: "YAML reads a value otherwise than its author meant.",
        explanation: "Without quotes, a space and `#` start a comment that cuts the value short, `[a, b]` is a list, \
            and `1.10` is the number 1.1. The file is valid, so nothing else warns of it.",
        fix: "Put the value in double quotes, and update the digest if there is one.",
    }

    NOT_UTF8 = Rule::new("not-utf8", Warning, Level::None, SKILL_FORMAT) {
        summary: "SKILL.md, or another text file of the skill, is not UTF-8.",
        explanation: "Some clients fail on such a file, and others replace each character that they cannot read. \
            Beside SKILL.md we look at Markdown, plain text, JSON, YAML, TOML, and shell, Python and JavaScript \
            files.",
        fix: "Save the file as UTF-8, and update the digest if there is one.",
    }

    CLIENT_REJECTS = Rule::new("client-rejects", Warning, Level::None, DISCOVERY_INDEX) {
        summary: "The skill conforms, but npm skills refuses it or installs it damaged.",
        explanation: "Most people install skills with that command, and it does not say why it skips one. This is \
            reported only where no other finding gives the reason.",
        fix: "Follow the finding's own advice, or have `skillcensus build` write the files.",
    }

    PRIVATE_FILE = Rule::new("private-file", Warning, Level::None, SECURITY) {
        summary: "The skill publishes a credential, or a file that is private by its nature.",
        explanation: "We know such a file by its name, as with `.git/`, `id_rsa` and `prod.env`, or by a private key or \
            a token in its text. A placeholder does not count. We never quote the value, and a census neither shows \
            nor searches the file's text. For `build` and `skillcensus check --skills` this is an error.",
        fix: "Revoke any credential, since anyone may have read it. Then publish the skill without it, and update the \
            digest. `skillcensus build` packs no such file.",
    }

    REFERENCE_OUTSIDE = Rule::new("reference-outside", Info, Level::None, SKILL_FORMAT) {
        summary: "SKILL.md links to a path outside the skill's folder.",
        explanation: "The link works in the publisher's repository, but only the folder is installed. A link to \
            another skill works only for those who install that one beside it.",
        fix: "Copy the file into the skill's folder, or link to a full URL. Refer to another skill by its name.",
    }

    SCRIPT_NOT_EXECUTABLE = Rule::new("script-not-executable", Info, Level::None, ARCHIVES) {
        summary: "SKILL.md runs a script directly, and the script has no executable bit.",
        explanation: "The command fails with \"Permission denied\". Only an archive can carry the bit, and npm \
            skills drops it even then.",
        fix: "Name the interpreter in SKILL.md, as in `bash scripts/run.sh`.",
    }

    SCRIPT_CRLF = Rule::new("script-crlf", Info, Level::None, ARCHIVES) {
        summary: "A shell script has Windows line endings.",
        explanation: "A shell takes each carriage return for part of a command, so the script fails on Linux and macOS.",
        fix: "Save it with LF line endings, and update the digest. `*.sh text eol=lf` in .gitattributes keeps it so.",
    }

    FILE_NAME_UNPORTABLE = Rule::new("file-name-unportable", Info, Level::None, ARCHIVES) {
        summary: "A file has a name that Windows refuses, or cannot tell from another.",
        explanation: "Windows allows none of `< > : \" | ? *`, no dot or space at the end, and no device name such as \
            `aux` or `nul`. There and on macOS, two paths that differ only in letter case are one file.",
        fix: "Rename the file, also where SKILL.md refers to it, and update the digest.",
    }

    INSTALL_PATH_ASSUMED = Rule::new("install-path-assumed", Info, Level::None, SKILL_FORMAT) {
        summary: "SKILL.md reaches its own files through one agent's folder.",
        explanation: "A path such as `~/.claude/skills/NAME/scripts/run.py` fails when the skill is installed in a \
            project, or for another agent.",
        fix: "Give the path relative to the skill's folder, as in `scripts/run.py`, and update the digest.",
    }

    BINARY_AS_TEXT = Rule::new("binary-as-text", Info, Level::None, ARCHIVES) {
        summary: "An image or other binary file was packed as text.",
        explanation: "A script that reads each file as a string replaces the bytes that are not UTF-8. The digest \
            matches, and the file no longer opens. Base64 and a Git LFS pointer in a binary file's place count too.",
        fix: "Copy files as bytes, with no text encoding, and pack the skill again.",
    }

    DESCRIPTION_DIFFERS = Rule::new("description-differs", Warning, Level::Should, INDEX_FORMAT) {
        summary: "The index and the frontmatter describe the skill differently.",
        explanation: "Agents choose a skill by the index's text, and then load the other. White space at either end is \
            ignored.",
        fix: "Copy the frontmatter's description into the index.",
    }
}
