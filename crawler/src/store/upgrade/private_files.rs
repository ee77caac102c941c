//! Stops showing and searching the credentials that an earlier release stored among skills' files.

use skillcensus_verify::rules::is_private;
use sqlx::PgConnection;

use super::indexing;
use crate::store::{Result, column};

const PAGE: usize = 100;

pub(super) async fn run(db: &mut PgConnection) -> Result<()> {
    let query = "SELECT sha256, array_agg(DISTINCT path) FROM snapshot_files WHERE has_text GROUP BY sha256";
    let texts: Vec<([u8; 32], Vec<String>)> = sqlx::query_as(query).fetch_all(&mut *db).await?;
    let mut private = Vec::new();
    for texts in texts.chunks(PAGE) {
        let query = "
            SELECT (SELECT bytes FROM bodies WHERE sha256 = key)
            FROM unnest($1::bytea[]) WITH ORDINALITY AS given (key, place) ORDER BY place";
        let query = sqlx::query_scalar(query).bind(column(texts, |(key, _)| *key));
        let bodies: Vec<Option<Vec<u8>>> = query.fetch_all(&mut *db).await?;
        for ((key, paths), bytes) in texts.iter().zip(bodies) {
            let bytes = bytes.unwrap_or_default();
            private.extend(paths.iter().filter(|path| is_private(path, &bytes)).map(|path| (*key, path.as_str())));
        }
    }
    let query = "
        WITH hidden AS (
            UPDATE snapshot_files SET has_text = false
            WHERE has_text AND (sha256, path) IN (SELECT unnest($1::bytea[]), unnest($2::text[])) RETURNING snapshot, path
        )
        UPDATE snapshots SET words = '' WHERE id IN (SELECT snapshot FROM hidden WHERE path = 'SKILL.md')";
    let query = sqlx::query(query).bind(column(&private, |(key, _)| *key)).bind(column(&private, |(_, path)| *path));
    if query.execute(&mut *db).await?.rows_affected() > 0 {
        indexing::index_skills(db).await?;
    }
    Ok(())
}
