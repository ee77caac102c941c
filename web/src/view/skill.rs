//! One skill of a report: how each client installs it, and what each of its copies holds.

use std::collections::BTreeSet;

use askama::Template;
use skillcensus_verify::model::{Acceptance, ClientChoice, ExposureKind, ListedSkill, Source};

use super::links::{self, Link};
use super::report::place;
use super::text::{self, Number};
use super::words;

/// An index may repeat a name any number of times.
const COPIES_SHOWN: usize = 3;

/// It renders as the facts of each copy.
#[derive(Template)]
#[template(path = "parts/skill_facts.html")]
pub(crate) struct SkillView<'a> {
    pub(crate) listed: ListedSkill<'a>,
    choices: Vec<ClientChoice<'a>>,
    /// Of its page, if it has one.
    id: Option<i32>,
    /// For a past result, its scan, which the links keep.
    past_scan: Option<i32>,
}

impl askama::filters::HtmlSafe for SkillView<'_> {}

#[derive(Template)]
#[template(path = "parts/clients.html")]
pub(crate) struct ClientList<'a> {
    choices: &'a [ClientChoice<'a>],
    has_copies: bool,
    /// Comes after the last client.
    pull: Option<String>,
}

impl askama::filters::HtmlSafe for ClientList<'_> {}

impl<'a> SkillView<'a> {
    pub(crate) fn new(listed: ListedSkill<'a>, id: Option<i32>, past_scan: Option<i32>) -> Self {
        Self { choices: listed.choices(), listed, id, past_scan }
    }

    pub(crate) fn has_copies(&self) -> bool {
        self.listed.copies.iter().any(|copy| copy.source != self.listed.copies[0].source)
    }

    pub(crate) fn exposures(&self) -> BTreeSet<ExposureKind> {
        self.listed.copies.iter().flat_map(|copy| &copy.exposes).map(|exposure| exposure.kind).collect()
    }

    /// The clients from one position to another.
    pub(crate) fn clients(&self, from: usize, to: usize) -> ClientList<'_> {
        let choices = self.choices.get(from..to.min(self.choices.len())).unwrap_or_default();
        ClientList {
            choices,
            has_copies: self.has_copies(),
            pull: self.listed.pull_command().filter(|_| to == usize::MAX),
        }
    }

    pub(crate) fn page(&self, source: Option<Source>) -> Option<Link> {
        Some(links::skill(self.id?, self.past_scan, source))
    }
}
