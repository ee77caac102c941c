//! The form that filters a list. It is filled from the page's own address, so every view can be shared as a link.

use std::fmt::Display;

use askama::Template;

use super::links::Link;
use super::{text, words};

struct Field {
    label: &'static str,
    name: &'static str,
    /// What is shown while the field is blank: the default choice, or an example of what to type.
    blank: &'static str,
}

#[derive(Template)]
#[template(path = "parts/filters.html")]
pub(crate) struct Filters {
    here: Link,
    boxes: Vec<Field>,
    pickers: Vec<(Field, Vec<String>)>,
    /// Parameters that are only passed on to other pages, and filter nothing here.
    carried: Vec<&'static str>,
}

impl askama::filters::HtmlSafe for Filters {}

impl Filters {
    pub(crate) fn new(here: &Link) -> Self {
        Self { here: here.without("cursor"), boxes: Vec::new(), pickers: Vec::new(), carried: vec!["weeks", "live"] }
    }

    pub(crate) fn carrying(mut self, name: &'static str) -> Self {
        self.carried.push(name);
        self
    }

    pub(crate) fn text(mut self, label: &'static str, name: &'static str, hint: &'static str) -> Self {
        self.boxes.push(Field { label, name, blank: hint });
        self
    }

    /// Adds a picker, unless it would have no options.
    pub(crate) fn choice(
        mut self,
        (label, name, blank): (&'static str, &'static str, &'static str),
        options: impl IntoIterator<Item = impl Display>,
    ) -> Self {
        let mut options: Vec<_> = options.into_iter().map(|option| option.to_string()).collect();
        let chosen = self.here.get(name).to_owned();
        if !chosen.is_empty() && !options.contains(&chosen) {
            options.push(chosen);
        }
        if !options.is_empty() {
            self.pickers.push((Field { label, name, blank }, options));
        }
        self
    }

    /// A scan belongs to one list, so picking another list clears the scan.
    fn picking(&self, field: &Field, option: &str) -> Link {
        let link = self.here.with(field.name, option);
        if field.name == "list" && option != self.here.get("list") { link.without("scan") } else { link }
    }

    /// The parameters that the form has no box for, and so has to pass on.
    fn untyped(&self) -> impl Iterator<Item = &(String, String)> {
        self.here.pairs.iter().filter(|(name, _)| self.boxes.iter().all(|field| field.name != name))
    }

    fn label_of(&self, name: &str) -> String {
        let field = self.boxes.iter().find(|field| field.name == name);
        field.map_or_else(|| text::capitalised(words::plain(name)), |field| field.label.to_owned())
    }

    /// What was typed, and a name that the operator or a site chose, stay as they are.
    fn shown(&self, name: &str, value: &str) -> String {
        let is_ours = !["list", "name", "schema", "type", "place"].contains(&name)
            && self.boxes.iter().all(|field| field.name != name);
        if is_ours { words::plain(value) } else { value.to_owned() }
    }

    /// The filters in force that no picker shows. They include the typed ones, because after Back a box may
    /// hold other text than the page was made for.
    fn chips(&self) -> impl Iterator<Item = &(String, String)> {
        let is_shown = |name: &str| self.pickers.iter().any(|(field, _)| field.name == name);
        self.here.pairs.iter().filter(move |(name, _)| !is_shown(name) && !self.carried.contains(&name.as_str()))
    }
}
