//! The rule registry.

use axum::Json;
use serde::Serialize;
use skillcensus_crawler::store::read::{Page, Window};
use skillcensus_verify::model::Severity;
use skillcensus_verify::rules;
use skillcensus_verify::rules::Level;
use utoipa::ToSchema;

use crate::http::{JsonPage, Path};
use crate::lookup::find_rule;
use crate::params::Paging;
use crate::problem::Result;

#[derive(Serialize, ToSchema)]
#[schema(as = Rule)]
pub(super) struct RuleJson {
    code: &'static str,
    severity: Severity,
    /// `MUST` or `SHOULD`; null if no rule of a specification is broken.
    level: Option<String>,
    summary: &'static str,
    explanation: &'static str,
    fix: &'static str,
    citation_title: &'static str,
    citation_url: &'static str,
}

impl From<&rules::Rule> for RuleJson {
    fn from(rule: &rules::Rule) -> Self {
        Self {
            code: rule.code,
            severity: rule.severity,
            level: (rule.level != Level::None).then(|| rule.level.to_string()),
            summary: rule.summary,
            explanation: rule.explanation,
            fix: rule.fix,
            citation_title: rule.citation.title,
            citation_url: rule.citation.url,
        }
    }
}

/// Every finding code
#[utoipa::path(get, path = "/api/v1/rules", tag = "Rules", params(Paging),
    responses((status = 200, description = "Today's ruleset.", body = Page<RuleJson>)))]
pub(super) async fn list_rules(window: Window) -> JsonPage<RuleJson> {
    Ok(Json(Page::of(rules::RULES.iter(), &window).map(RuleJson::from)))
}

/// One finding code
#[utoipa::path(get, path = "/api/v1/rules/{code}", tag = "Rules",
    params(("code" = String, Path, example = "digest-mismatch")),
    responses((status = 200, description = "What it means, and how to fix it.", body = RuleJson)))]
pub(super) async fn get_rule(Path(code): Path<String>) -> Result<Json<RuleJson>> {
    Ok(Json(find_rule(&code)?.into()))
}
