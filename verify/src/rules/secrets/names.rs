//! Files that are private by their name.

pub(super) const HISTORY: &str = "version control history";
const SAMPLE_WORDS: [&str; 8] = ["example", "examples", "sample", "template", "tmpl", "tpl", "dist", "defaults"];
const SSH_KEYS: [&str; 6] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk"];
const KEY_STORE_ENDINGS: [&str; 6] = ["p12", "pfx", "jks", "keystore", "ppk", "kdbx"];
/// Where tools save a sign-in, each as the end of a path.
const SIGN_INS: [&str; 19] = [
    ".bash_history",
    ".zsh_history",
    "secring.gpg",
    ".aws/credentials",
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".codex/auth.json",
    ".credentials.json",
    ".docker/config.json",
    ".git-credentials",
    ".htpasswd",
    ".kube/config",
    ".netrc",
    ".pgpass",
    ".vault-token",
    "_netrc",
    "application_default_credentials.json",
    "gh/hosts.yml",
    "terraform.tfstate",
];
/// Settings files that may or may not hold a sign-in.
const SETTINGS: [&str; 14] = [
    ".npmrc",
    ".yarnrc.yml",
    ".pypirc",
    ".my.cnf",
    ".s3cfg",
    "credentials",
    "credentials.json",
    "secrets.json",
    "secrets.toml",
    "secrets.yaml",
    "secrets.yml",
    "token.json",
    "kubeconfig",
    "terraform.tfvars",
];

/// The start of `path`, if it lies in a folder such as `.git/`.
pub(super) fn history_folder(path: &str) -> Option<&str> {
    let mut ends = path.match_indices('/').map(|(at, _)| &path[..=at]);
    ends.find(|folder| matches!(folder.rsplit('/').nth(1), Some(".git" | ".hg" | ".svn")))
}

fn is_sample(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.split(['.', '-', '_']).any(|word| SAMPLE_WORDS.iter().any(|sample| word.eq_ignore_ascii_case(sample)))
}

/// Whether it is a sample, a test or a document, where made-up values are to be expected.
pub(super) fn is_illustration(path: &str) -> bool {
    path.split(['/', '.', '_']).any(|word| matches!(word, "test" | "tests" | "spec" | "fixtures"))
        || is_sample(path)
        || [".md", ".mdx", ".rst"].iter().any(|ending| path.ends_with(ending))
}

/// `text` is empty if the bytes are no text.
pub(super) fn kind_of(path: &str, bytes: &[u8], text: &str) -> Option<&'static str> {
    let path = format!("/{}", path.to_ascii_lowercase());
    let name = path.rsplit('/').next().unwrap_or_default();
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    let is_at = |end: &&str| path.strip_suffix(end).is_some_and(|start| start.ends_with('/'));
    let is_env = ending == "env" || name.starts_with(".env.") || matches!(name, ".envrc" | ".dev.vars");
    match ending {
        _ if history_folder(&path).is_some() => Some(HISTORY),
        _ if bytes.trim_ascii().is_empty() || is_sample(&path) => None,
        _ if SSH_KEYS.contains(&name) || path.contains("/.gnupg/") => Some("a private key"),
        // A PEM file says what it holds, so its content decides. Keynote saves a zip under `.key`.
        "pem" | "key" => (!text.contains("-----BEGIN ") && !bytes.starts_with(b"PK")).then_some("a key file"),
        _ if KEY_STORE_ENDINGS.contains(&ending) => Some("a key store"),
        "json" if name.starts_with("client_secret") => Some("a saved sign-in"),
        _ if SIGN_INS.iter().any(is_at) => Some("a saved sign-in"),
        _ if SETTINGS.contains(&name) => assigned_keys(text).any(names_a_secret).then_some("a saved sign-in"),
        _ if is_env => assigned_keys(text).next().map(|_| "environment settings"),
        _ => is_at(&".claude/settings.local.json").then_some("personal settings"),
    }
}

/// The keys that are given a value, other than a reference to a variable.
fn assigned_keys(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with(['#', ';']));
    lines.flat_map(|line| line.split(',')).filter_map(|pair| {
        let (key, value) = pair.split_once('=').or_else(|| pair.rsplit_once(':'))?;
        let value = value.trim().trim_matches(['"', '\'', '{', '}', ' ']);
        (!value.is_empty() && !value.starts_with(['$', '<', '.'])).then_some(key)
    })
}

fn names_a_secret(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    ["token", "passw", "secret", "_auth", "key"].iter().any(|word| key.contains(word))
}
