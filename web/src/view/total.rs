//! How long a list is, and why it may be shorter than the count that led to it.

use askama::Template;
use skillcensus_crawler::store::read::RowCount;

use super::text::Number;

#[derive(Template)]
#[template(path = "parts/total.html")]
pub(crate) struct Total {
    pub(crate) noun: &'static str,
    pub(crate) count: RowCount,
}

impl askama::filters::HtmlSafe for Total {}
