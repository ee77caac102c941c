//! Figures over many scans of a list. Like all totals, they count opted-out targets too.

use super::{Reader, Result};
use crate::statistics::{FaultLifetime, PanelPoint, panel_over};
use crate::store::rolls::index_rolls;

impl Reader {
    /// The fixed panel of the list's complete scans whose ids run from `first` to `last`. Oldest first.
    pub async fn panel(&self, list: &str, first: i32, last: i32) -> Result<Vec<PanelPoint>> {
        Ok(panel_over(&index_rolls(&mut *self.pool.acquire().await?, list, first, last).await?))
    }

    /// From the list's complete scans up to this one, the commonest code first. Empty unless the scan is complete.
    pub async fn fault_lifetimes(&self, scan: i32) -> Result<Vec<FaultLifetime>> {
        let query = "SELECT json FROM fault_lifetimes JOIN scans ON id = scan_id WHERE id = $1 AND state = 'complete'";
        let json: Option<String> = sqlx::query_scalar(query).bind(scan).fetch_optional(&self.pool).await?;
        Ok(serde_json::from_str(json.as_deref().unwrap_or("[]"))?)
    }
}
