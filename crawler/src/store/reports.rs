//! Reports, stored once for all the hosts that answer alike.

use super::Result;
use crate::model::{Report, Target};

/// Stands for the target's host. JSON never holds a raw control character, so the exchange is exactly reversible.
const HOST: &str = "\u{1}";

/// The report that `body` (`reports.body` or `checks.report`) stands for at `target`.
pub fn read_report(target: &str, body: &str) -> Result<Report> {
    Ok(serde_json::from_str(&report_json(target, body))?)
}

/// As [`read_report`], but left as JSON text.
pub(super) fn report_json(target: &str, body: &str) -> String {
    body.replace(HOST, Target::from_stored(target.to_owned()).host())
}
