//! On-demand checks.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use skillcensus_verify::words;
use utoipa::ToSchema;

use super::{Reader, Result, select};
use crate::model::{Report, Target};
use crate::policy::opt_outs::reveals_site;
use crate::store::exclusions;
use crate::store::reports::read_report;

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
#[non_exhaustive]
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
    /// If the site has opted out, the check is given only when its report says no more than that we did not look.
    pub async fn check(&self, id: &str) -> Result<Option<Check>> {
        #[derive(Deserialize)]
        struct CheckRow {
            body: Option<String>,
            #[serde(flatten)]
            check: Check,
        }
        let sql =
            "SELECT id, target, state, report AS body, failure, requested_at, finished_at FROM checks WHERE id = $1";
        let Some(CheckRow { body, mut check }) = self.first(select(sql).bind(id)).await? else { return Ok(None) };
        check.report = body.map(|body| read_report(check.target.as_str(), &body)).transpose()?;
        let is_withheld = check.report.as_ref().is_some_and(reveals_site) && self.has_opted_out(&check.target).await?;
        Ok(if is_withheld { None } else { Some(check) })
    }

    /// A target that is in no list has no `withheld` mark, so the exclusions are asked too.
    async fn has_opted_out(&self, target: &Target) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM targets WHERE name = $1 AND withheld)");
        let is_withheld = query.bind(target.as_str()).fetch_one(&self.pool).await?;
        Ok(is_withheld || exclusions::in_force(&self.pool).await?.covers(target))
    }

    /// How many checks are unfinished, and the id of one of `target` among them.
    pub async fn unfinished_checks(&self, target: &Target) -> Result<(i64, Option<String>)> {
        let sql =
            "SELECT count(*), min(id) FILTER (WHERE target = $1) FROM checks WHERE state IN ('queued', 'running')";
        Ok(sqlx::query_as(sql).bind(target.as_str()).fetch_one(&self.pool).await?)
    }
}
