//! Rules about an index as a whole, and how it is served.

use super::citations::*;
use super::rule::{Level, Rule, rules};
use crate::model::Severity::*;

rules! {
    INDEX_NOT_JSON = Rule::new("index-not-json", Error, Level::Must, INDEX_FORMAT) {
        summary: "The index is not valid JSON.",
        explanation: "The body is recognisably meant as an index, but a JSON parser refuses it, so no agent can read \
            any of it. Trailing commas, comments and UTF-16 are the usual reasons.",
        fix: "Mend the syntax at the line given, and save the file as UTF-8. Better, write it with a JSON serialiser.",
    }

    INDEX_SHAPE = Rule::new("index-shape", Error, Level::Must, INDEX_FORMAT) {
        summary: "The index is not an object with a `skills` array of objects.",
        explanation: "Agents read the entries from a top-level `skills` array. A bare array, a map of names or an \
            entry that is no object gives them nothing to read.",
        fix: "Use the shape `{\"$schema\": \"...\", \"skills\": [{\"name\": \"...\", ...}]}`.",
    }

    INDEX_WRONG_PATH = Rule::new("index-wrong-path", Error, Level::Must, DISCOVERY_INDEX) {
        summary: "A v0.2.0 index is served only at the old path.",
        explanation: "Version 0.2.0 moved the index from `/.well-known/skills/` to `/.well-known/agent-skills/`. A \
            conforming agent never looks at the old path, and a v0.1.0 client cannot read the new format.",
        fix: "Serve the index at `/.well-known/agent-skills/index.json`.",
    }

    SCHEMA_MISSING = Rule::new("schema-missing", Error, Level::Must, VERSIONING) {
        summary: "The index has no `$schema`.",
        explanation: "Agents read an index without `$schema` as v0.1.0, look for `files` in each entry, and find none.",
        fix: "Add `\"$schema\": \"https://schemas.agentskills.io/discovery/0.2.0/schema.json\"` at the top level.",
    }

    SCHEMA_UNKNOWN = Rule::new("schema-unknown", Error, Level::Must, VERSIONING) {
        summary: "Agents drop an index whose `$schema` they do not know.",
        explanation: "The value is compared as an opaque string and never fetched, so a URL that looks right, or even \
            one that resolves, is not enough.",
        fix: "Write exactly `\"$schema\": \"https://schemas.agentskills.io/discovery/0.2.0/schema.json\"`.",
    }

    DRAFT_FORMAT = Rule::new("draft-format", Error, Level::Must, COMPATIBILITY) {
        summary: "The index follows the withdrawn draft of February 2026.",
        explanation: "That draft called itself 0.2.0, but lists `files` as objects with digests. Neither v0.2.0 nor \
            v0.1.0 clients read it. We still verify its digests.",
        fix: "Publish a v0.2.0 index at `/.well-known/agent-skills/index.json`, with one `type`, `url` and `digest` a \
            skill.",
    }

    LEGACY_FORMAT = Rule::new("legacy-format", Warning, Level::Should, COMPATIBILITY) {
        summary: "The site publishes only a v0.1.0 index.",
        explanation: "The legacy format has no digests, so nothing that is installed from it can be verified, and a \
            v0.2.0 client does not look at its path.",
        fix: "Also publish a v0.2.0 index at `/.well-known/agent-skills/index.json`. Keep the old one for clients that \
            read nothing else.",
    }

    INDEX_MEDIA_TYPE = Rule::new("index-media-type", Warning, Level::Must, HTTP) {
        summary: "The index is not served as `application/json`.",
        explanation: "Most clients parse it anyway, but a strict one may not. Parameters and letter case are ignored.",
        fix: "Send `Content-Type: application/json` with the index.",
    }

    HEAD_UNSUPPORTED = Rule::new("head-unsupported", Warning, Level::Must, HTTP) {
        summary: "The server does not answer HEAD as it answers GET.",
        explanation: "We send one HEAD for the index and one for an artifact on the same origin. A HEAD that is \
            blocked or fails for a passing reason is not counted.",
        fix: "Answer HEAD with the same status and headers as GET.",
    }

    MISSING_404 = Rule::new("missing-404", Warning, Level::Must, HTTP) {
        summary: "A skill that does not exist does not give 404.",
        explanation: "We ask publishers for one made-up skill beside the index. A catch-all answer makes clients take \
            a web page for a file that a deploy left out.",
        fix: "Exempt `/.well-known/` from catch-all routes, so that unknown paths give 404.",
    }

    SOFT_404 = Rule::new("soft-404", Info, Level::None, HTTP) {
        summary: "The index's path answers 200 with something that is no index.",
        explanation: "App shells, home pages and API catch-alls answer every path. We count that as having no index.",
        fix: "Nothing, unless you meant to publish. Then check that the deploy includes dot-folders, and that no \
            catch-all route comes first.",
        needs_fixing: false,
    }

    INDEX_NOT_FOUND = Rule::new("index-not-found", Info, Level::None, DISCOVERY_INDEX) {
        summary: "There is no index at either well-known path, nor under a similar name.",
        explanation: "Only a check looks under similar names, and so only it reports this. A host that adds a slash to \
            the index's path, and then finds nothing, gets it in a scan too.",
        fix: "Nothing, unless you meant to publish. If you did, check that the deploy kept the dot-folder \
            `.well-known`: GitHub Pages needs an empty `.nojekyll` at the site's root, and a CI job that uploads the \
            site must include hidden files.",
        needs_fixing: false,
    }

    INDEX_ELSEWHERE = Rule::new("index-elsewhere", Info, Level::None, DISCOVERY_INDEX) {
        summary: "The site has an index, but not where clients look for it.",
        explanation: "When neither path has an index, a check looks at the home page's links, at the site's root, and \
            under names that publishers use by mistake. A scan does not, and the status stays `absent`.",
        fix: "Serve the index at `/.well-known/agent-skills/index.json`.",
    }

    CORS_MISSING = Rule::new("cors-missing", Info, Level::Should, HTTP) {
        summary: "The index has no CORS header.",
        explanation: "Clients that run in a browser cannot read it. Others are not affected.",
        fix: "Send `Access-Control-Allow-Origin: *` with the index and the artifacts.",
    }

    CACHE_CONTROL_MISSING = Rule::new("cache-control-missing", Info, Level::Should, HTTP) {
        summary: "The index has no `Cache-Control` header.",
        explanation: "Caches then guess how long to keep it, and an old index with new artifacts fails its digests.",
        fix: "Send a short lifetime, such as `Cache-Control: max-age=300`.",
    }

    UNVERIFIED_FALLBACK = Rule::new("unverified-fallback", Info, Level::None, INTEGRITY) {
        summary: "npm skills falls back to the unverified legacy files.",
        explanation: "When no skill of the current index can be used, npm skills 1.7.4 installs from the v0.1.0 \
            index without a word. Installing seems to work, and no digest is checked.",
        fix: "Mend the index at the current path.",
    }
}
