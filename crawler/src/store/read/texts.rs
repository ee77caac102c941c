//! Finding an exact string in skills' files.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use sqlx::AssertSqlSafe;
use utoipa::ToSchema;

use super::Reader;
use crate::search::bloom::{MAX_STRING_BYTES, hashes_to_test};
use crate::store::Result;

/// How much of a long line is shown on each side of the string.
const CONTEXT_BYTES: i32 = 120;

/// Where a skill holds the string that was searched for: in the version that is served if it can, or else the newest.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, sqlx::FromRow)]
pub struct TextMatch {
    pub version: i32,
    /// Whether that version is one that was last served, at either path.
    pub is_current: bool,
    pub path: String,
    /// The file's `position`.
    pub position: i32,
    /// From 1.
    pub line: i32,
    /// That line, or of a long one the part around the string. It is untrusted.
    #[sqlx(skip)]
    pub text: String,
}

#[derive(sqlx::FromRow)]
struct FoundString {
    id: i32,
    #[sqlx(flatten)]
    place: TextMatch,
    before: Vec<u8>,
    after: Vec<u8>,
}

/// Marks where a query tests the Bloom filter `bits`. [`for_each_bit`] puts the real tests in its place.
const HAS_THE_BITS: &str = "bits IS NOT NULL";

impl Reader {
    /// The ids of all the skills that may hold `string`, and few others.
    pub(super) async fn skills_that_may_hold(&self, string: &str) -> Result<Vec<i32>> {
        let sql = format!(
            "SELECT ARRAY(
                 SELECT DISTINCT skill_id FROM skill_versions WHERE snapshot IN (
                     SELECT snapshot FROM snapshot_files WHERE has_text AND sha256 = ANY (ARRAY(
                         SELECT sha256 FROM text_filters WHERE {HAS_THE_BITS}))))"
        );
        let query = sqlx::query_scalar(for_each_bit(&sql, string)).persistent(false);
        Ok(query.fetch_one(&self.pool).await?)
    }

    /// By id, for at most `most` of `skills`, which are tried in their order.
    pub(super) async fn find_string(&self, string: &str, skills: &[i32], most: i64) -> Result<HashMap<i32, TextMatch>> {
        let sql = format!(
            "SELECT wanted.id, number AS version, is_current, path, position,
                    octet_length(earlier) - octet_length(replace(earlier, chr(10), '')) + 1 AS line,
                    substr(text, greatest(1, at - $4), least(at - 1, $4)) AS before,
                    substr(text, at + octet_length($1::bytea), $4) AS after
             FROM unnest($2::int[]) AS wanted (id), LATERAL (
                 SELECT number, is_current, path, position, text, at FROM (
                     SELECT number, snapshot, (snapshot = ANY ((
                         SELECT ARRAY[snapshot, other_snapshot] FROM visible_skills WHERE id = wanted.id)::bytea[])) IS TRUE AS is_current
                     FROM skill_versions WHERE skill_id = wanted.id ORDER BY is_current DESC, number DESC OFFSET 0) version,
                 LATERAL (
                     SELECT path, position, sha256 FROM snapshot_files file WHERE snapshot = version.snapshot AND has_text
                     AND EXISTS (SELECT FROM text_filters WHERE sha256 = file.sha256 AND {HAS_THE_BITS} OFFSET 0)
                     ORDER BY position OFFSET 0) file,
                 LATERAL (SELECT coalesce(recoded, bytes) || '' AS text FROM bodies WHERE sha256 = file.sha256 OFFSET 0) body,
                 LATERAL (SELECT position($1 IN text) AS at OFFSET 0) place
                 WHERE at > 0 LIMIT 1) found,
             LATERAL (SELECT encode(substr(text, 1, at - 1), 'escape') AS earlier OFFSET 0) lines
             LIMIT $3"
        );
        let query = sqlx::query_as(for_each_bit(&sql, string)).bind(string.as_bytes()).bind(skills);
        let rows: Vec<FoundString> =
            query.bind(most).bind(CONTEXT_BYTES).persistent(false).fetch_all(&self.pool).await?;
        let found = rows.into_iter().map(|FoundString { id, place, before, after }| {
            (id, TextMatch { text: line_around(&before, string, &after), ..place })
        });
        Ok(found.collect())
    }
}

/// Writes out one test for each hash of `string`, which costs much less than a subquery over them.
fn for_each_bit(sql: &str, string: &str) -> AssertSqlSafe<String> {
    let hashes = hashes_to_test(&string.as_bytes()[..string.len().min(MAX_STRING_BYTES)]);
    let tests = hashes.iter().map(|hash| format!("get_bit(bits, {hash} % (8 * octet_length(bits))) = 1 AND "));
    AssertSqlSafe(sql.replace(HAS_THE_BITS, &(String::from_iter(tests) + HAS_THE_BITS)))
}

fn line_around(before: &[u8], string: &str, after: &[u8]) -> String {
    let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let [start, end] = [before.rsplit(is_break).next(), after.split(is_break).next()].map(|side| {
        let side = side.unwrap_or_default();
        // A character may have been cut in two.
        (String::from_iter(side.utf8_chunks().map(|chunk| chunk.valid())), side.len() == CONTEXT_BYTES as usize)
    });
    let more = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{string}{}{}", more(start.1), start.0, end.0, more(end.1))
}
