//! Tells from the words before a path whether it names a file that the skill brings, or some other file.

/// The path is to be read or run.
const USING: [&str; 24] = [
    "see", "read", "reads", "run", "runs", "running", "execute", "use", "uses", "using", "load", "open", "follow",
    "consult", "refer", "check", "call", "invoke", "via", "from", "per", "bundled", "included", "copy",
];
/// The path is to be written.
const WRITING: [&str; 26] = [
    "write",
    "writes",
    "written",
    "create",
    "creates",
    "created",
    "save",
    "saves",
    "saved",
    "generate",
    "generates",
    "generated",
    "output",
    "outputs",
    "produce",
    "produces",
    "store",
    "stored",
    "put",
    "place",
    "add",
    "append",
    "export",
    "emit",
    "record",
    "scaffold",
];
/// A verb before one of these has another object, as in "the output is described in PATH".
const STATING: [&str; 12] = [
    "is",
    "are",
    "described",
    "documented",
    "explained",
    "defined",
    "listed",
    "found",
    "shown",
    "covered",
    "according",
    "conform",
];
/// The sentence is about an example, about the user's own files, or about a file that may not be there.
const ELSEWHERE: [&str; 22] = [
    "good",
    "bad",
    "e.g",
    "eg",
    "example",
    "examples",
    "such",
    "like",
    "your",
    "user's",
    "their",
    "project",
    "project's",
    "repo",
    "repo's",
    "repository",
    "workspace",
    "checkout",
    "exists",
    "present",
    "don't",
    "never",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cue {
    Using,
    /// With the path as the verb's object: "save it to PATH", unlike "to save a chart: PATH".
    Writing,
    None,
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !".'".contains(c));
    words.map(|word| word.trim_matches(['.', '\'']).to_lowercase()).filter(|word| !word.is_empty())
}

fn is_sentence_end(text: &str, at: usize) -> bool {
    text[at..].starts_with(". ") && !text[..at].ends_with("e.g") && !text[..at].ends_with("i.e")
}

/// The sentence around `at`, as what comes before it and what comes after.
pub(super) fn sentence_around(block: &str, at: usize) -> (&str, &str) {
    const REACH: usize = 300;
    let before = &block[block.floor_char_boundary(at.saturating_sub(REACH))..at];
    let after = &block[at..block.floor_char_boundary(at + REACH)];
    let ends =
        |text: &str| Vec::from_iter(text.match_indices('.').map(|(at, _)| at).filter(|at| is_sentence_end(text, *at)));
    (
        &before[ends(before).last().map_or(0, |at| at + 1)..],
        &after[..ends(after).first().copied().unwrap_or(after.len())],
    )
}

/// The verb nearest to the path decides.
pub(super) fn cue(before: &str) -> Cue {
    let leads_to_it = |word: &str| ["to", "as", "into", "in", "at", "under"].contains(&word) || WRITING.contains(&word);
    let is_object = !before.trim_end().ends_with([':', '-', '—', '('])
        && words(before).next_back().is_some_and(|last| leads_to_it(&last));
    let cue_of = |word: String| match &*word {
        word if USING.contains(&word) => Some(Cue::Using),
        word if WRITING.contains(&word) => Some(if is_object { Cue::Writing } else { Cue::None }),
        word => STATING.contains(&word).then_some(Cue::None),
    };
    words(before).rev().find_map(cue_of).unwrap_or(Cue::None)
}

/// "A PATH file" is any such file, and "`other`'s PATH" is another skill's. Code spans are no part of `text`.
pub(super) fn is_about_elsewhere(text: &str) -> bool {
    words(text).any(|word| ELSEWHERE.contains(&&*word))
        || words(text).next_back().is_some_and(|last| ["a", "s", "its"].contains(&&*last))
}

/// Whether the words after a path say that it lies among the user's files, or may not be there.
pub(super) fn is_placed_elsewhere(after: &str) -> bool {
    let next = Vec::from_iter(words(after).take(6));
    let is_place = next.first().is_some_and(|word| ["in", "from", "of", "at", "if", "when"].contains(&&**word));
    is_place && is_about_elsewhere(&next.join(" "))
}

/// Whether the words after a path are such as "will be generated".
pub(super) fn is_made_later(after: &str) -> bool {
    let mut next = words(after).peekable();
    let mut has_helper = false;
    while next.next_if(|word| ["which", "is", "will", "be", "gets", "then"].contains(&&**word)).is_some() {
        has_helper = true;
    }
    has_helper && next.next().is_some_and(|word| ["written", "created", "generated", "saved"].contains(&&*word))
}

/// Whether the words before a path are such as "never" and "instead of".
pub(super) fn is_rejected(before: &str) -> bool {
    words(before)
        .rev()
        .take(2)
        .any(|word| ["never", "not", "avoid", "instead", "than", "bad", "wrong", "don't"].contains(&&*word))
}

pub(super) fn asks_to_run(before: &str) -> bool {
    words(before).any(|word| ["run", "running", "execute", "call", "invoke", "use"].contains(&&*word))
}
