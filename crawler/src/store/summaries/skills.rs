//! Which skills a scan counted, so that each count of skills can be opened as a list.

use sqlx::PgConnection;

use crate::statistics::PublisherTally;
use crate::store::{Result, column};

/// The skills must have their rows in `skills` already.
pub(crate) async fn write_cohorts(db: &mut PgConnection, scan: i32, publishers: &PublisherTally) -> Result<()> {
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

pub(super) async fn write_shared_names(db: &mut PgConnection, scan: i32, publishers: &PublisherTally) -> Result<()> {
    let query = sqlx::query("INSERT INTO shared_names (scan_id, name) SELECT $1::int, unnest($2::text[])").bind(scan);
    query.bind(Vec::from_iter(publishers.shared_names())).execute(db).await?;
    Ok(())
}

/// Finds anew the names that are shared among all listed skills.
pub(crate) async fn renew_shared_names(db: &mut PgConnection) -> Result<()> {
    // If a name has two or more targets and two or more contents, then two of its skills differ in both.
    let query = "
        WITH outdated AS (DELETE FROM shared_names WHERE scan_id IS NULL)
        INSERT INTO shared_names (scan_id, name) SELECT NULL, name FROM skills WHERE listed AND content IS NOT NULL
        GROUP BY name HAVING min(target_id) < max(target_id) AND count(DISTINCT content) > 1";
    sqlx::query(query).execute(db).await?;
    Ok(())
}
