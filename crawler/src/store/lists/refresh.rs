//! Keeps a bad download from replacing a list when nobody is watching.

use sqlx::PgConnection;

use crate::store::{Result, Store, StoreError};

/// A download that was cut short loses members, and one that is something else replaces them.
fn is_plausible(before: i32, after: i32, removed: i32) -> bool {
    let [before, after, removed] = [before, after, removed].map(i64::from);
    (before - after) * 10 <= before && removed * 2 <= before
}

/// Compares the list's new edition with the one that it is to replace.
pub(super) async fn refuse_if_implausible(db: &mut PgConnection, list: &str, edition: i32, after: i32) -> Result<()> {
    let query = "
        SELECT size, (SELECT count(*)::int FROM (SELECT target_id FROM members WHERE edition_id = editions.id
                                                 EXCEPT SELECT target_id FROM members WHERE edition_id = $2) removed)
        FROM lists JOIN editions ON editions.id = edition_id WHERE name = $1";
    let old = sqlx::query_as(query).bind(list).bind(edition).persistent(false).fetch_optional(db).await?;
    // A list that was deleted during its download must not come back.
    let (before, removed) = old.ok_or_else(|| StoreError::NoSuchList(list.to_owned()))?;
    is_plausible(before, after, removed).then_some(()).ok_or(StoreError::ImplausibleRefresh { before, after, removed })
}

impl Store {
    /// The note stays until the list is next imported.
    pub(crate) async fn note_refresh_failure(&self, list: &str, problem: &str) -> Result<()> {
        let query = sqlx::query("UPDATE lists SET refresh_failure = $2 WHERE name = $1").bind(list);
        query.bind(problem.replace('\0', "")).execute(&self.pool).await?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refresh_may_shrink_a_list_by_a_tenth_and_replace_half() {
        for (after, removed, expected) in
            [(180, 20, true), (179, 21, false), (200, 100, true), (900, 101, false), (1, 200, false)]
        {
            assert_eq!(is_plausible(200, after, removed), expected, "{after} members, {removed} removed");
        }
    }
}
