//! A skill's versions, and their files.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Cursor, KnownSkill, Page, Reader, Result, Window, select};
use crate::model::Sha256;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Version {
    /// From 1.
    pub number: i32,
    /// Identifies its files, however they were packed.
    pub content: Sha256,
    /// The scan that first saw it.
    pub scan: i32,
    pub seen_at: DateTime<Utc>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct File {
    /// Its place among the version's files, which are in order of path.
    pub position: i32,
    pub path: String,
    pub sha256: Sha256,
    pub size: i64,
    pub executable: bool,
    /// Whether its text was kept. Binary and very large files are known only by their digest.
    pub has_text: bool,
}

/// A path whose file differs between two versions. It is missing on one side if it was added or removed.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct FilePair {
    pub path: String,
    pub before: Option<File>,
    pub after: Option<File>,
}

const FILES: &str = "
    SELECT position, path, 'sha256:' || encode(sha256, 'hex') AS sha256, size, executable, has_text FROM snapshot_files";

// These take a `KnownSkill`, or what came from one, so a site that has opted out is never reached.
impl Reader {
    /// Newest first.
    pub async fn versions(&self, skill: &KnownSkill, window: &Window) -> Result<Page<Version>> {
        let sql = "
            SELECT number, 'sha256:' || encode(content, 'hex') AS content, scan_id AS scan, seen_at FROM skill_versions
            WHERE skill_id = $1 AND number < $2 ORDER BY number DESC LIMIT $3";
        let rows = self.all(select(sql).bind(skill.id).bind(window.below()).bind(window.rows())).await?;
        Ok(window.page(rows, |version: &Version| Cursor::at(version.number)))
    }

    pub async fn version(&self, skill: &KnownSkill, number: i32) -> Result<Option<Version>> {
        let from_there = self.versions(skill, &Window::new(1, Some(Cursor::at(i64::from(number) + 1)))).await?;
        Ok(from_there.data.into_iter().find(|version| version.number == number))
    }

    pub async fn files(&self, version: &Version, window: &Window) -> Result<Page<File>> {
        let sql = format!("{FILES} WHERE content = $1 AND position > $2 ORDER BY position LIMIT $3");
        let query = select(&sql).bind(version.content.as_bytes()).bind(window.above()).bind(window.rows());
        Ok(window.page(self.all(query).await?, |file: &File| Cursor::at(file.position)))
    }

    /// The file at `position`, or else SKILL.md.
    pub async fn file(&self, version: &Version, position: Option<i32>) -> Result<Option<File>> {
        let sql = format!("{FILES} WHERE content = $1 AND (position = $2 OR $2 IS NULL AND path = 'SKILL.md') LIMIT 1");
        self.first(select(&sql).bind(version.content.as_bytes()).bind(position)).await
    }

    pub async fn text(&self, file: &File) -> Result<Option<String>> {
        if !file.has_text {
            return Ok(None);
        }
        let query = sqlx::query_scalar("SELECT bytes FROM bodies WHERE sha256 = $1").bind(file.sha256.as_bytes());
        let bytes: Option<Vec<u8>> = query.fetch_optional(&self.pool).await?;
        Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// By path. With no `before`, every file is new.
    pub async fn differing_files(
        &self,
        before: Option<&Version>,
        after: &Version,
        window: &Window,
    ) -> Result<Page<FilePair>> {
        let sql = format!(
            "WITH old AS ({FILES} WHERE content = $1), new AS ({FILES} WHERE content = $2)
             SELECT path, to_json(old) AS before, to_json(new) AS after FROM old FULL JOIN new USING (path)
             WHERE old.sha256 IS DISTINCT FROM new.sha256 AND path COLLATE \"C\" > $3
             ORDER BY path COLLATE \"C\" LIMIT $4"
        );
        let query = select(&sql).bind(before.map(|version| version.content.as_bytes())).bind(after.content.as_bytes());
        let rows = self.all(query.bind(window.text()).bind(window.rows())).await?;
        Ok(window.page(rows, |pair: &FilePair| Cursor::new(0, &pair.path)))
    }
}
