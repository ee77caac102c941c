//! Keeping which skills a scan counted, so that each count of skills can be opened as a list.

use sqlx::PgConnection;

use crate::statistics::PublisherTally;
use crate::store::{Result, column};

/// The skills must have their rows in `skills` already.
pub(crate) async fn record(db: &mut PgConnection, scan: i32, publishers: &PublisherTally) -> Result<()> {
    let query = "
        INSERT INTO skill_cohorts (scan_id, facets, size, skills)
        SELECT $1, $2, count(*), coalesce(array_agg(id ORDER BY id) FILTER (WHERE id IS NOT NULL), '{}')
        FROM unnest($3::text[], $4::text[], $5::text[]) AS given (target, channel, name) LEFT JOIN LATERAL (
            SELECT id FROM skills WHERE target_id = (SELECT id FROM targets WHERE name = given.target COLLATE \"C\")
            AND channel = given.channel AND name = given.name COLLATE \"C\" LIMIT 1) skill ON true";
    for (facets, skills) in publishers.skill_cohorts() {
        let query = sqlx::query(query).bind(scan).bind(facets).bind(column(&skills, |skill| &*skill.target));
        let query = query.bind(column(&skills, |skill| skill.channel.as_str()));
        query.bind(column(&skills, |skill| skill.name.as_str())).execute(&mut *db).await?;
    }
    Ok(())
}
