//! On-demand checks.

use std::net::IpAddr;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use skillcensus_verify::model::{Report, Target};
use skillcensus_verify::words;
use utoipa::ToSchema;

use super::{Reader, select};
use crate::store::Result;
use crate::store::opt_outs::coverage::{covers_report, reveals_site};
use crate::store::opt_outs::redaction::Redactor;

words! {
    pub enum CheckState {
        Queued = "queued",
        Running = "running",
        Complete = "complete",
        /// A fault on our side ended it. That says nothing about the site.
        Failed = "failed",
    }
}

/// A check that someone asked for. It is no part of any scan's figures.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Check {
    pub id: String,
    pub target: Target,
    pub state: CheckState,
    /// Once complete.
    pub report: Option<Report>,
    /// Once failed: the fault on our side.
    pub failure: Option<String>,
    pub requested_at: DateTime<Utc>,
    pub finished_at: Option<DateTime<Utc>>,
}

impl Check {
    pub fn is_finished(&self) -> bool {
        matches!(self.state, CheckState::Complete | CheckState::Failed)
    }
}

impl Reader {
    /// `None` too if its report tells of a site that has opted out. A report that only says we did not look is given.
    pub async fn check(&self, id: &str) -> Result<Option<Check>> {
        #[derive(Deserialize)]
        struct CheckRow {
            body: Option<String>,
            addresses: Option<Vec<IpAddr>>,
            may_lie_in_excluded_range: bool,
            #[serde(flatten)]
            check: Check,
        }
        // An earlier release kept no addresses, so any range may hold one of its checks.
        let sql = "
            SELECT id, target, state, report AS body, failure, requested_at, finished_at, addresses,
                   addresses IS NULL AND EXISTS (SELECT FROM exclusions WHERE range IS NOT NULL) AS may_lie_in_excluded_range
            FROM checks WHERE id = $1";
        let Some(row) = self.first::<CheckRow>(select(sql).bind(id)).await? else { return Ok(None) };
        let Some(body) = row.body else { return Ok(Some(row.check)) };
        let (target, redactor) = (row.check.target.as_str(), Redactor::load(&self.pool).await?);
        let as_stored = Redactor::default().report(target, &body)?;
        let is_withheld = covers_report(&redactor.0, &as_stored, &row.addresses.unwrap_or_default())
            || row.may_lie_in_excluded_range && reveals_site(&as_stored);
        let report = redactor.report(target, &body)?;
        Ok((!is_withheld).then_some(Check { report: Some(report), ..row.check }))
    }

    /// The target's newest complete check, if one has ended since `time`.
    pub async fn check_since(&self, target: &Target, time: DateTime<Utc>) -> Result<Option<Check>> {
        let sql = "
            SELECT id FROM checks WHERE target = $1 AND state = 'complete' AND finished_at > $2
            ORDER BY requested_at DESC LIMIT 1";
        let query = sqlx::query_scalar::<_, String>(sql).bind(target.as_str()).bind(time);
        let Some(id) = query.fetch_optional(&self.pool).await? else { return Ok(None) };
        self.check(&id).await
    }

    /// How many checks are unfinished, and the id of one of `target` among them.
    pub async fn unfinished_checks(&self, target: &Target) -> Result<(i64, Option<String>)> {
        let sql =
            "SELECT count(*), min(id) FILTER (WHERE target = $1) FROM checks WHERE state IN ('queued', 'running')";
        Ok(sqlx::query_as(sql).bind(target.as_str()).fetch_one(&self.pool).await?)
    }
}
