//! The rules for a skill's name and description, which every channel shares.

pub(crate) const MAX_DESCRIPTION: usize = 1024;
const MAX_NAME: usize = 64;

/// What is wrong with a name, to follow "The name".
pub(crate) fn name_problem(name: &str) -> Option<String> {
    if let Some(character) = name.chars().find(|c| !matches!(c, 'a'..='z' | '0'..='9' | '-')) {
        Some(format!("holds {character:?}, and only a-z, 0-9 and - are allowed"))
    } else if !(1..=MAX_NAME).contains(&name.len()) {
        Some(format!("has {} characters, and must have 1 to {MAX_NAME}", name.len()))
    } else {
        name.split('-').any(str::is_empty).then(|| "has a hyphen first, last or doubled".to_owned())
    }
}

/// What is wrong with a description, to follow "The description".
pub(crate) fn description_problem(description: &str) -> Option<String> {
    match description.chars().count() {
        _ if description.trim().is_empty() => Some("is empty".to_owned()),
        length if length > MAX_DESCRIPTION => Some(format!("has {length} characters, and may have {MAX_DESCRIPTION}")),
        _ => None,
    }
}

/// The nearest valid name, if anything of it is left.
pub(crate) fn nearest_name(name: &str) -> Option<String> {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut nearest = Vec::from_iter(words).join("-").to_ascii_lowercase();
    nearest.truncate(MAX_NAME);
    Some(nearest.trim_end_matches('-').to_owned()).filter(|nearest| !nearest.is_empty())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_are_short_lower_case_and_singly_hyphenated() {
        for name in ["a", "pdf-2-text", &"a".repeat(64)] {
            assert_eq!(name_problem(name), None, "{name}");
        }
        for name in ["", "-a", "a-", "a--b", "Pdf", "a_b", "é", "a\n", &"a".repeat(65)] {
            assert!(name_problem(name).is_some(), "{name}");
        }
    }

    #[test]
    fn descriptions_are_measured_in_code_points() {
        assert_eq!(description_problem(&"🦀".repeat(1024)), None);
        assert!(description_problem(&"a".repeat(1025)).is_some() && description_problem(" \n").is_some());
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_suggested_name_is_valid(name in "[aB3é _-]{0,90}") {
            prop_assert_eq!(nearest_name(&name).and_then(|nearest| name_problem(&nearest)), None);
        }
    }
}
