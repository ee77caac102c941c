//! Puts together a report of each channel as it was last examined.

use super::site::is_for_mcp_document;
use crate::model::{Report, Request, Source};

/// `report`, with all that it says of MCP replaced by what `other` says.
pub fn with_mcp_from(mut report: Report, other: Report) -> Report {
    let is_for_mcp = |request: &Request| request.rpc.is_some() || is_for_mcp_document(request);
    report.skills.retain(|skill| skill.source != Source::Mcp);
    report.skills.extend(other.skills.into_iter().filter(|skill| skill.source == Source::Mcp));
    report.findings.retain(|finding| finding.source != Source::Mcp);
    report.findings.extend(other.findings.into_iter().filter(|finding| finding.source == Source::Mcp));
    report.findings.sort_by_key(|finding| finding.severity);
    report.requests.retain(|request| !is_for_mcp(request));
    report.requests.extend(other.requests.into_iter().filter(is_for_mcp));
    Report { mcp: other.mcp, mcp_conclusive: other.mcp_conclusive, ..report }
}
