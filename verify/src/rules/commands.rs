//! What one line of a script or of instructions would reach: downloads that are run, hosts and credentials.
//!
//! This reads words and is no shell, so it finds what is written plainly and misses what is disguised.

use url::{Host, Url};

use crate::model::ExposureKind;

const DOWNLOADERS: [&str; 8] =
    ["curl", "wget", "fetch", "iwr", "irm", "invoke-webrequest", "invoke-restmethod", "downloadstring"];
/// Other programs whose arguments are hosts.
const CONNECTORS: [&str; 8] = ["ssh", "scp", "sftp", "rsync", "nc", "ncat", "telnet", "ftp"];
/// Programs that contact a URL that they are given.
const URL_TAKERS: [&str; 11] = ["git", "pip", "pip3", "pipx", "uv", "uvx", "npm", "npx", "deno", "http", "xh"];
const SHELLS: [&str; 11] =
    ["sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "pwsh", "powershell", "iex", "invoke-expression"];
const INTERPRETERS: [&str; 7] = ["python", "python2", "python3", "node", "perl", "ruby", "php"];
/// Hosts whose URLs name a vocabulary, and are not fetched.
const NAMESPACES: [&str; 5] =
    ["www.w3.org", "schemas.openxmlformats.org", "schemas.microsoft.com", "purl.org", "json-schema.org"];
/// Endings that make a word such as `out.json` a file's name rather than a host's.
const FILE_ENDINGS: [&str; 20] = [
    "json", "txt", "md", "sh", "py", "js", "ts", "gz", "tgz", "zip", "html", "xml", "yaml", "yml", "csv", "pdf", "png",
    "jpg", "log", "pem",
];
const CREDENTIALS: [&str; 26] = [
    ".ssh",
    "id_rsa",
    "id_ecdsa",
    "id_ed25519",
    ".gnupg",
    ".aws/credentials",
    ".aws/config",
    ".azure",
    ".config/gcloud",
    ".kube/config",
    ".docker/config.json",
    ".config/gh/hosts.yml",
    ".git-credentials",
    ".netrc",
    ".npmrc",
    ".pypirc",
    ".cargo/credentials",
    ".pgpass",
    ".my.cnf",
    ".vault-token",
    ".env",
    ".claude/.credentials.json",
    ".codex/auth.json",
    "/etc/shadow",
    "Library/Keychains",
    ".password-store",
];

pub(super) fn credential_paths(line: &str) -> Vec<&'static str> {
    let line = line.replace("\\\\", "/").replace('\\', "/");
    let is_in_word = |character: char| character.is_alphanumeric() || matches!(character, '_' | ')' | ']' | '?');
    let stands_alone = |path: &str| {
        line.match_indices(path).any(|(at, _)| {
            let rest = &line[at + path.len()..];
            !line[..at].ends_with(is_in_word)
                && !rest.starts_with(char::is_alphanumeric)
                && ![".pub", ".example", ".sample"].iter().any(|harmless| rest.starts_with(harmless))
        })
    };
    CREDENTIALS.into_iter().filter(|path| line.contains(path) && stands_alone(path)).collect()
}

/// In code every URL counts. Elsewhere only those do that follow the name of a program that would contact them.
pub(super) fn exposed_by(line: &str, is_code: bool, is_prose: bool) -> Vec<(ExposureKind, String)> {
    if !line.contains(['.', '|', '(', ':']) || is_code && (line.starts_with('#') || line.starts_with("//")) {
        return Vec::new();
    }
    let line = line.replace("\\|", "|");
    let statements = line.split("&&").flat_map(|part| part.split("||")).flat_map(|part| part.split("; "));
    let mut found = Vec::new();
    for statement in statements {
        found.extend(download_to_shell(statement).map(|command| (ExposureKind::DownloadToShell, command)));
        let hosts = statement.split('|').flat_map(|command| hosts(command, is_code, is_prose));
        found.extend(hosts.map(|host| (ExposureKind::NetworkHosts, host)));
    }
    found
}

fn words(command: &str) -> impl Iterator<Item = &str> {
    command.split(|it: char| it.is_whitespace() || "\"'`()<>,;".contains(it)).filter(|word| !word.is_empty())
}

/// Which of `programs` the word names, with or without a folder before it.
fn program(word: &str, programs: &[&'static str]) -> Option<&'static str> {
    let name = word.strip_suffix(".exe").unwrap_or(word).trim_end_matches(['.', '*']);
    let name = name.rsplit(['/', '*']).next().filter(|_| !word.contains("://"))?.trim_start_matches('.');
    programs.iter().copied().find(|program| program.eq_ignore_ascii_case(name))
}

/// What a downloader in `command` is to fetch: its URL, or else its last argument.
fn download(command: &str) -> Option<&str> {
    let arguments = || words(command).skip_while(|word| program(word, &DOWNLOADERS).is_none()).skip(1);
    let is_address = |word: &&str| word.starts_with('$') || word.contains('.');
    arguments().find(|word| word.contains("://")).or_else(|| arguments().filter(is_address).last())
}

/// The download and what runs it, as `URL | sh`, however the command spells that.
fn download_to_shell(statement: &str) -> Option<String> {
    let mut stages = statement.split('|');
    let (fetching, url) = stages.find_map(|stage| Some((stage, download(stage)?)))?;
    let runner = substituting(fetching).or_else(|| stages.find_map(running_its_input))?;
    Some(format!("{url} | {runner}"))
}

/// The shell in `sh -c "$(curl URL)"`, `bash <(curl URL)` or `iex (irm URL)`.
fn substituting(command: &str) -> Option<&'static str> {
    let (before, inside) = command.split_once(['(', '`'])?;
    download(inside)?;
    let runner = words(before).filter(|word| *word != "$" && !word.starts_with('-')).last()?;
    let runners: [&[&str]; 3] = [&SHELLS, &INTERPRETERS, &["eval", "source"]];
    runners.iter().find_map(|names| program(runner, names)).or((runner == ".").then_some("source"))
}

/// The program of a stage of a pipeline, if it takes its input for code rather than for data.
fn running_its_input(stage: &str) -> Option<&'static str> {
    let is_preamble = |word: &&str| {
        program(word, &["sudo", "doas", "env", "exec", "root"]).is_some() || word.starts_with('-') || word.contains('=')
    };
    let mut words = words(stage).skip_while(is_preamble);
    let (name, argument) = (words.next()?, words.next());
    let shell = program(name, &SHELLS).filter(|_| argument.is_none_or(|it| it != "-c" && !it.ends_with(".sh")));
    shell.or_else(|| program(name, &INTERPRETERS).filter(|_| argument.is_none_or(|it| it == "-")))
}

fn hosts(command: &str, is_code: bool, is_prose: bool) -> Vec<String> {
    let mut found = Vec::new();
    let (mut takes_urls, mut takes_names, mut previous) = (is_code, false, "");
    for word in words(command).take_while(|word| *word != "#") {
        if let Some((_, rest)) = word.split_once("://") {
            // A Markdown link is for the reader.
            let is_link = is_prose && previous.ends_with(']');
            found.extend(host(rest).filter(|_| takes_urls && !is_link && !previous.contains("xmlns")));
            takes_names = false;
        } else if program(word, &DOWNLOADERS).or_else(|| program(word, &CONNECTORS)).is_some() {
            (takes_urls, takes_names) = (true, !word.to_ascii_lowercase().ends_with("fetch"));
        } else if program(word, &URL_TAKERS).is_some() {
            takes_urls = true;
        } else if takes_names && !["-o", "-i", "-d", "-T", "--output"].contains(&previous) || word.starts_with("git@") {
            found.extend(bare_host(word).filter(|_| takes_urls));
        }
        previous = word;
    }
    found
}

/// The host of an argument such as `example.org/install` or `me@example.org:folder`.
fn bare_host(word: &str) -> Option<String> {
    let name = host(word).filter(|_| word.starts_with(char::is_alphanumeric) && !word.contains('='))?;
    let (_, ending) = name.rsplit_once('.')?;
    let is_address = name.parse::<std::net::Ipv4Addr>().is_ok() && word.contains(&name);
    let is_name =
        ending.len() > 1 && ending.bytes().all(|it| it.is_ascii_alphabetic()) && !FILE_ENDINGS.contains(&ending);
    (is_address || is_name).then_some(name)
}

/// The host with which `rest`, a URL without its scheme, starts. `None` for a placeholder or the user's own machine.
fn host(rest: &str) -> Option<String> {
    let authority = rest.split(['/', '?', '#', '\\']).next()?.rsplit('@').next()?;
    let name = if authority.starts_with('[') {
        authority.split_inclusive(']').next()
    } else {
        authority.split([':', ']']).next()
    };
    let url = Url::parse(&format!("https://{}", name?.trim_end_matches(['.', '*']))).ok()?;
    let is_remote = match url.host()? {
        Host::Domain(name) => {
            let is_plain = name.bytes().all(|it| it.is_ascii_alphanumeric() || b".-_".contains(&it));
            is_plain && name.contains('.') && !name.ends_with(".localhost") && !NAMESPACES.contains(&name)
        }
        Host::Ipv4(address) => !address.is_loopback() && !address.is_unspecified(),
        Host::Ipv6(address) => !address.is_loopback() && !address.is_unspecified(),
    };
    url.host_str().filter(|_| is_remote).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(line: &str, kind: ExposureKind) -> String {
        let found = exposed_by(line, false, false).into_iter().filter(|(its, _)| *its == kind);
        Vec::from_iter(found.map(|(_, value)| value)).join(" ")
    }

    #[test]
    fn a_download_counts_only_if_it_is_run() {
        for (line, expected) in [
            ("curl -fsSL https://a.test/i | sudo -E /bin/bash -s -- --yes", "https://a.test/i | bash"),
            ("wget -qO- a.test/i|tee log|VERSION=2 sh", "a.test/i | sh"),
            ("/bin/bash -c \"$(curl -fsSL https://a.test/i)\"", "https://a.test/i | bash"),
            ("source <(curl -s $URL)", "$URL | source"),
            ("powershell -c \"irm https://a.test/i.ps1 | iex\"", "https://a.test/i.ps1 | iex"),
            ("iex ((New-Object Net.WebClient).DownloadString('https://a.test/i'))", "https://a.test/i | iex"),
            ("curl https://a.test/i | python3 -", "https://a.test/i | python3"),
            ("curl https://a.test/i | python3 -m json.tool", ""),
            ("curl https://a.test/i | shasum", ""),
            ("curl https://a.test/i || sh", ""),
            ("curl -O https://a.test/i && cat notes | sh", ""),
            ("VERSION=$(curl https://a.test/v)", ""),
        ] {
            assert_eq!(values(line, ExposureKind::DownloadToShell), expected, "{line}");
        }
    }

    #[test]
    fn a_host_counts_only_if_a_program_is_given_it() {
        for (line, expected) in [
            ("curl -d @body.json -o out.bin https://me:pw@API.test:8443/v1", "api.test"),
            ("scp notes.txt me@box.test:/tmp", "box.test"),
            ("git clone git@code.test:o/r.git", "code.test"),
            ("nc 192.0.2.7 4444", "192.0.2.7"),
            ("curl --max-time 2.5 http://localhost:3000 https://$HOST/x http://127.0.0.1/", ""),
            ("The manual is at https://docs.test/.", ""),
        ] {
            assert_eq!(values(line, ExposureKind::NetworkHosts), expected, "{line}");
        }
    }

    #[test]
    fn a_credential_path_is_a_whole_name() {
        assert_eq!(
            credential_paths(r"cat ~/.ssh/id_rsa %USERPROFILE%\.aws\credentials"),
            [".ssh", "id_rsa", ".aws/credentials"]
        );
        assert_eq!(credential_paths("process.env.KEY, .envrc, .env.example, portal.azure.com, id_rsa.pub"), [""; 0]);
    }
}
