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

    DOWNLOAD_TO_SHELL = Rule::new("download-to-shell", Info, Level::None, SECURITY) {
        summary: "The skill hands a download to a shell or an interpreter.",
        explanation: "A command such as `curl URL | sh` runs whatever the server sends on that day, which no digest \
            covers. We read the text and run nothing, so a warning against such a command counts too, and a disguised \
            one does not.",
        fix: "Nothing, if that is intended. Otherwise ship the script in the skill, or check its digest before it \
            runs.",
        needs_fixing: false,
    }

    NETWORK_HOSTS = Rule::new("network-hosts", Info, Level::None, SECURITY) {
        summary: "The skill's scripts or commands name hosts on the network.",
        explanation: "We list the hosts of the URLs in scripts and in blocks of code, and those given to commands such \
            as `curl` and `ssh`. Links in prose, comments, XML namespaces and the user's own machine are left out. We \
            cannot see a host that a script puts together as it runs.",
        fix: "Nothing. Say in SKILL.md what is sent to them.",
        needs_fixing: false,
    }

    CREDENTIAL_PATHS = Rule::new("credential-paths", Info, Level::None, SECURITY) {
        summary: "The skill names a well-known place where credentials are kept.",
        explanation: "Examples are `.ssh`, `.aws/credentials`, `.netrc` and `.env`. Naming one is not reading it, and \
            many skills do so to explain how to sign in.",
        fix: "Nothing. Say in SKILL.md why it is needed.",
        needs_fixing: false,
    }
}
