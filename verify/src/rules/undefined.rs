//! Collects the fields that the specifications do not define.

use std::collections::{BTreeMap, BTreeSet};

use super::examined::ExaminedSkill;
use super::well_known::JudgedIndexes;
use super::wording::clip;
use crate::model::{FieldPlace, Format, UndefinedField};

const FRONTMATTER: &[&str] = &["name", "description", "license", "compatibility", "metadata", "allowed-tools"];
/// A site may invent any number of fields. For each place we keep this many, the first in order of name.
const KEPT: usize = 30;

/// The fields that a format defines at the top of an index, and in an entry.
fn defined(format: Format) -> (&'static [&'static str], &'static [&'static str]) {
    match format {
        Format::Current => (&["$schema", "skills"], &["name", "type", "description", "url", "digest"]),
        Format::Legacy => (&["$schema", "skills"], &["name", "description", "files"]),
        Format::FebruaryDraft => (&["$schema", "version", "skills"], &["name", "description", "files", "digest"]),
    }
}

#[derive(Default)]
pub(super) struct UndefinedFields(BTreeMap<FieldPlace, BTreeSet<String>>);

impl UndefinedFields {
    pub(super) fn note_indexes(&mut self, indexes: &JudgedIndexes) {
        for document in indexes.current.iter().chain(&indexes.old).flat_map(|judged| &judged.index.document) {
            let (at_the_top, in_an_entry) = defined(document.format);
            self.note(FieldPlace::Index, document.top.keys(), at_the_top);
            self.note(FieldPlace::Entry, document.entries.iter().flat_map(|entry| entry.fields.keys()), in_an_entry);
        }
    }

    pub(super) fn note_skill(&mut self, skill: &ExaminedSkill) {
        let names = skill.usable_frontmatter().into_iter().flat_map(|frontmatter| frontmatter.fields.keys());
        self.note(FieldPlace::Frontmatter, names, FRONTMATTER);
    }

    fn note<'a>(&mut self, place: FieldPlace, names: impl Iterator<Item = &'a String>, defined: &[&str]) {
        let kept = self.0.entry(place).or_default();
        for name in names.filter(|name| !defined.contains(&name.as_str())) {
            kept.insert(clip(name, 100));
            if kept.len() > KEPT {
                kept.pop_last();
            }
        }
    }

    pub(super) fn finish(self) -> Vec<UndefinedField> {
        let at = |(place, names): (_, BTreeSet<_>)| names.into_iter().map(move |name| UndefinedField { place, name });
        self.0.into_iter().flat_map(at).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_fields_in_one_place_crowds_out_no_other() {
        let mut fields = UndefinedFields::default();
        let flood = Vec::from_iter((0..1000).rev().map(|n| format!("{n:03}")));
        fields.note(FieldPlace::Entry, flood.iter(), &["000"]);
        fields.note(FieldPlace::Frontmatter, ["name".into(), "x".repeat(999)].iter(), FRONTMATTER);
        let fields = fields.finish();
        assert_eq!((fields.len(), &*fields[0].name, &*fields[KEPT - 1].name), (KEPT + 1, "001", "030"));
        assert!(fields[KEPT].name.chars().count() <= 101);
    }
}
