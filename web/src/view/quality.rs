//! How much a scan could see, beside the scan before it.

use askama::Template;
use skillcensus_crawler::statistics::Quality;
use skillcensus_verify::model::Channel;

use super::links::Link;
use super::text::Number;
use super::words;
use super::{links, text};

#[derive(Template)]
#[template(path = "parts/quality.html")]
pub(crate) struct QualityPanel {
    /// This scan's, and then that of its list's last complete scan, if it has one.
    scans: Vec<Quality>,
    /// Pages give no percentage for a curated list, so that none can be taken for a rate.
    is_curated: bool,
}

impl askama::filters::HtmlSafe for QualityPanel {}

/// A heading, and its count in each scan. `None` if that scan did not keep it.
type QualityRow<'a> = (&'a str, Vec<Option<u32>>);

impl QualityPanel {
    pub(crate) fn new((this, previous): (Quality, Option<Quality>), is_curated: bool) -> Self {
        Self { scans: [this].into_iter().chain(previous).collect(), is_curated }
    }

    fn causes(&self) -> Vec<QualityRow<'_>> {
        self.rows(Some(0), |scan| scan.causes.iter().map(|cause| (&*cause.code, cause.domains)).collect())
    }

    fn networks(&self) -> Vec<QualityRow<'_>> {
        self.rows(None, |scan| scan.networks.iter().map(|network| (&*network.network, network.domains)).collect())
    }

    /// In this scan's order, followed by what only the earlier one has.
    fn rows(&self, unlisted: Option<u32>, read: fn(&Quality) -> Vec<(&str, u32)>) -> Vec<QualityRow<'_>> {
        let mut rows: Vec<QualityRow> = Vec::new();
        for (column, scan) in self.scans.iter().enumerate() {
            for (heading, count) in read(scan) {
                let row = rows.iter().position(|row| row.0 == heading).unwrap_or_else(|| {
                    rows.push((heading, vec![unlisted; self.scans.len()]));
                    rows.len() - 1
                });
                rows[row].1[column] = Some(count);
            }
        }
        rows
    }

    /// The list of the unjudged members with this finding, where the list of domains can tell them.
    fn link(&self, column: usize, code: &str) -> Option<Link> {
        let scan = &self.scans[column];
        (scan.channel == Channel::WellKnown)
            .then(|| links::domains_of(scan.scan).with("conclusive", false).with("code", code))
    }

    fn share(scan: &Quality) -> String {
        text::percent(text::fraction(scan.judged, scan.members))
    }
}
