//! Tells the path of a file in a skill from the other things that stand in links, code spans and commands.

use percent_encoding::percent_decode_str;

/// The folders that the skill format suggests, and a common slip for the first.
const USUAL_FOLDERS: [&str; 4] = ["references/", "reference/", "scripts/", "assets/"];
const INTERPRETERS: [&str; 11] =
    ["python", "python3", "bash", "sh", "node", "uv", "run", "ruby", "deno", "bun", "source"];
const DOMAIN_ENDINGS: [&str; 10] = ["com", "org", "net", "io", "dev", "ai", "app", "co", "edu", "gov"];
const PLACEHOLDER_NAMES: [&str; 13] = [
    "thing",
    "something",
    "my_script",
    "my-script",
    "foo",
    "bar",
    "x",
    "xxx",
    "name",
    "file",
    "filename",
    "path",
    "topic",
];
/// What agents replace with the folder of the installed skill.
const OWN_FOLDER: [&str; 5] =
    ["{baseDir}/", "${CLAUDE_SKILL_DIR}/", "$CLAUDE_SKILL_DIR/", "${SKILL_DIR}/", "$SKILL_DIR/"];

fn without_own_folder(path: &str) -> Option<&str> {
    OWN_FOLDER.iter().find_map(|variable| path.strip_prefix(variable))
}

/// The `src` and `href` of HTML tags, outside comments. Prose quotes tags as examples, so only the usual folders count.
pub(super) fn html_links(html: &str) -> impl Iterator<Item = &str> {
    let uncommented = html.split("-->").filter_map(|part| part.split("<!--").next());
    let values =
        uncommented.flat_map(|part| [" src=", " href="].into_iter().flat_map(move |key| part.split(key).skip(1)));
    let values = values.filter_map(|value| value.split(['"', '\'', ' ', '>']).find(|word| !word.is_empty()));
    values.filter(|value| USUAL_FOLDERS.iter().any(|folder| value.trim_start_matches("./").starts_with(folder)))
}

fn has_ending(path: &str) -> bool {
    let ending = path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).map_or("", |(_, ending)| ending);
    (1..=8).contains(&ending.len())
        && ending.starts_with(char::is_alphabetic)
        && ending.chars().all(char::is_alphanumeric)
}

/// Whether it stands for any file, as `references/<topic>.md` and `path/to/file.md` do.
fn is_pattern(path: &str) -> bool {
    let stem = path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
    path.contains(['<', '>', '{', '}', '[', ']', '*', '$', '|', '…'])
        || path.contains("...")
        || path.contains("path/to/")
        || PLACEHOLDER_NAMES.contains(&&*stem.to_lowercase())
}

/// The file that a link names, unless it leads to a URL, an anchor or a page of the site.
pub(super) fn link_path(destination: &str) -> Option<String> {
    let path = percent_decode_str(destination.split(['#', '?']).next()?).decode_utf8_lossy();
    let path = without_own_folder(&path).unwrap_or(&path).trim_start_matches("./");
    let first = path.split('/').next()?;
    let is_host =
        first.starts_with("www.") || first.rsplit_once('.').is_some_and(|(_, end)| DOMAIN_ENDINGS.contains(&end));
    let is_elsewhere = path.starts_with(['/', '~', '@']) || first.contains(':') || is_host;
    let is_file =
        has_ending(path) || path.starts_with("../") || USUAL_FOLDERS.iter().any(|folder| path.starts_with(folder));
    (is_file && !is_elsewhere && !is_pattern(path)).then(|| path.to_owned())
}

/// The file in one of the usual folders that a code span names, alone or as the script of a command.
pub(super) fn named_path(code: &str) -> Option<String> {
    let word = code.split_whitespace().find(|word| !INTERPRETERS.contains(word))?;
    let path = word.trim_matches('"').split(['#', ':']).next()?;
    let own = without_own_folder(path);
    let path = own.unwrap_or(path).trim_start_matches("./");
    let is_usual = own.is_some() || USUAL_FOLDERS.iter().any(|folder| path.starts_with(folder));
    (is_usual && has_ending(path) && !is_pattern(path)).then(|| path.to_owned())
}

/// The program that a command starts, if it is given by a relative path. In prose, a bare path only names a file.
pub(super) fn command(line: &str, is_in_a_shell: bool) -> Option<String> {
    let mut words = line.trim_start().trim_start_matches("$ ").split_whitespace();
    let program = words.next()?;
    let has_arguments = words.next().is_some_and(|word| word.starts_with(['-', '<', '"', '$']) && word != "-");
    let is_run = program.starts_with("./") || program.starts_with("scripts/") && (is_in_a_shell || has_arguments);
    is_run.then(|| program.trim_start_matches("./").to_owned())
}
