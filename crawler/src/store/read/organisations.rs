//! The other stored targets of one organisation.

use skillcensus_verify::model::Target;

use super::{Domain, Reader, Result};
use crate::store::queue::shard;

/// A platform's domain can have thousands of publishing hosts.
const RELATIVES_SHOWN: i64 = 10;

impl Reader {
    /// The member that a place belonged to in a scan.
    pub async fn member_of(&self, place: &Target, scan: i32) -> Result<Option<Target>> {
        let query = "
            SELECT name FROM places JOIN visible_targets ON id = member_id
            WHERE scan_id = $2 AND target_id = (SELECT id FROM visible_targets WHERE name = $1) AND member_id <> target_id";
        let name = sqlx::query_scalar(query).bind(place.as_str()).bind(scan).fetch_optional(&self.pool).await?;
        Ok(name.map(Target::from_stored))
    }

    /// The first few other targets on the same registrable domain that published an index when they were last examined.
    pub async fn publishing_relatives(&self, target: &Target) -> Result<Vec<Domain>> {
        let query =
            "SELECT name FROM visible_publishers WHERE shard = $1 AND name <> $2 ORDER BY length(name), name LIMIT $3";
        let query = sqlx::query_scalar(query).bind(shard(target)).bind(target.as_str()).bind(RELATIVES_SHOWN);
        let mut relatives = Vec::new();
        for relative in query.fetch_all(&self.pool).await?.into_iter().map(Target::from_stored) {
            if relative.registrable_domain() == target.registrable_domain() {
                relatives
                    .extend(self.domain(&relative).await?.filter(|it| it.status.is_some_and(|it| it.is_publishing())));
            }
        }
        Ok(relatives)
    }
}
