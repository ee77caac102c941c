//! The form that filters a list. It is filled from the page's own address, so every view can be shared as a link.

use std::fmt::Display;

use askama::Template;

use super::links::Link;

struct Field {
    label: &'static str,
    name: &'static str,
    /// A field with no options takes text.
    options: Vec<String>,
    /// What is shown while the field is blank: the default choice, or an example of what to type.
    blank: &'static str,
}

#[derive(Template)]
#[template(path = "parts/filters.html")]
pub(crate) struct Filters {
    here: Link,
    fields: Vec<Field>,
    /// Parameters that are only passed on to other pages, and filter nothing here.
    carried: Vec<&'static str>,
}

impl askama::filters::HtmlSafe for Filters {}

impl Filters {
    pub(crate) fn new(here: &Link) -> Self {
        Self { here: here.without("cursor"), fields: Vec::new(), carried: vec!["weeks", "live"] }
    }

    pub(crate) fn carrying(mut self, name: &'static str) -> Self {
        self.carried.push(name);
        self
    }

    pub(crate) fn text(mut self, label: &'static str, name: &'static str, hint: &'static str) -> Self {
        self.fields.push(Field { label, name, options: Vec::new(), blank: hint });
        self
    }

    /// Adds a drop-down list, unless it would have no options.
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
            self.fields.push(Field { label, name, options, blank });
        }
        self
    }

    fn chips(&self) -> Vec<&(String, String)> {
        self.others().into_iter().filter(|(name, _)| !self.carried.contains(&name.as_str())).collect()
    }

    /// Parameters that a link set, and that no field shows.
    fn others(&self) -> Vec<&(String, String)> {
        self.here.pairs.iter().filter(|(name, _)| self.fields.iter().all(|field| field.name != name)).collect()
    }
}
