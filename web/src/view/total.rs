//! How long a list is, and why it may be shorter than the count that led to it.

use askama::Template;
use skillcensus_crawler::store::read::RowCount;

use super::text::Number;

#[derive(Template)]
#[template(path = "parts/total.html")]
pub(crate) struct Total {
    noun: &'static str,
    count: RowCount,
}

impl askama::filters::HtmlSafe for Total {}

impl Total {
    pub(crate) fn new(noun: &'static str, count: RowCount) -> Self {
        Self { noun, count }
    }
}
