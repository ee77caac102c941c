//! A skill's versions, and their files.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use skillcensus_verify::changes::Flaw;
use skillcensus_verify::model::{Sha256, Skill, Source, decode_text};
use utoipa::ToSchema;

use super::{Cursor, KnownSkill, Page, Reader, Window, select};
use crate::store::{Result, count_that_fit};

/// A page of differing files ends early once their texts come to this much.
const COMPARED_BYTES: usize = 2 << 20;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Version {
    /// From 1.
    pub number: i32,
    /// Identifies its files, however they were packed or installed. `pull --digest` takes it.
    pub content: Sha256,
    /// As `content`, but it also covers which files are executable.
    pub snapshot: Sha256,
    /// Where it was first listed. Null for a version that the first release stored.
    pub source: Option<Source>,
    /// Null if it is sound.
    pub flaw: Option<Flaw>,
    /// The snapshot that it replaced at the same path, against which its diff is taken.
    pub replaces: Option<Sha256>,
    /// The number of the version that has that snapshot.
    pub previous: Option<i32>,
    /// The scan that first saw it.
    pub scan: i32,
    pub seen_at: DateTime<Utc>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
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
pub struct FilePair {
    pub path: String,
    pub before: Option<File>,
    pub after: Option<File>,
}

const FILES: &str = "
    SELECT position, path, 'sha256:' || encode(sha256, 'hex') AS sha256, size, executable, has_text FROM snapshot_files";

const VERSIONS: &str = "
    SELECT number, 'sha256:' || encode(content, 'hex') AS content, 'sha256:' || encode(snapshot, 'hex') AS snapshot, source,
           flaw, 'sha256:' || encode(replaces, 'hex') AS replaces, scan_id AS scan, seen_at,
           (SELECT number FROM skill_versions other
            WHERE skill_id = $1 AND snapshot = version.replaces AND number <> version.number
            ORDER BY seen_at > version.seen_at, number DESC LIMIT 1) AS previous
    FROM skill_versions version WHERE skill_id = $1";

// These take a `KnownSkill`, or what came from one, so a site that has opted out is never reached.
impl Reader {
    /// Newest first.
    pub async fn versions(&self, skill: &KnownSkill, window: &Window) -> Result<Page<Version>> {
        let sql = format!("{VERSIONS} AND number < $2 ORDER BY number DESC LIMIT $3");
        let rows = self.all(select(&sql).bind(skill.id).bind(window.below()).bind(window.rows())).await?;
        Ok(window.page(rows, |version: &Version| Cursor::at(version.number)))
    }

    pub async fn version(&self, skill: &KnownSkill, number: i32) -> Result<Option<Version>> {
        let from_there = self.versions(skill, &Window::new(1, Some(Cursor::at(i64::from(number) + 1)))).await?;
        Ok(from_there.data.into_iter().find(|version| version.number == number))
    }

    /// The version that was last served.
    pub async fn current_version(&self, skill: &KnownSkill) -> Result<Option<Version>> {
        let sql = format!(
            "{VERSIONS} ORDER BY (snapshot = (SELECT snapshot FROM visible_skills WHERE id = $1)) IS NOT TRUE, number DESC LIMIT 1"
        );
        self.first(select(&sql).bind(skill.id)).await
    }

    /// The version that `entry`, of a report made `at` that time, stands for.
    pub async fn version_of(&self, skill: &KnownSkill, entry: &Skill, at: DateTime<Utc>) -> Result<Option<Version>> {
        let sql = format!(
            "{VERSIONS} AND (snapshot = $2 OR content = $3)
             ORDER BY seen_at > $4, (snapshot = $2) IS NOT TRUE, number DESC LIMIT 1"
        );
        let [snapshot, content] = [entry.snapshot, entry.content].map(|digest| digest.map(|digest| *digest.as_bytes()));
        self.first(select(&sql).bind(skill.id).bind(snapshot).bind(content).bind(at)).await
    }

    pub async fn files(&self, version: &Version, window: &Window) -> Result<Page<File>> {
        let sql = format!("{FILES} WHERE snapshot = $1 AND position > $2 ORDER BY position LIMIT $3");
        let query = select(&sql).bind(version.snapshot.as_bytes()).bind(window.above()).bind(window.rows());
        Ok(window.page(self.all(query).await?, |file: &File| Cursor::at(file.position)))
    }

    /// The file at `position`, or else SKILL.md.
    pub async fn file(&self, version: &Version, position: Option<i32>) -> Result<Option<File>> {
        let sql =
            format!("{FILES} WHERE snapshot = $1 AND (position = $2 OR $2 IS NULL AND path = 'SKILL.md') LIMIT 1");
        self.first(select(&sql).bind(version.snapshot.as_bytes()).bind(position)).await
    }

    /// One that is not in UTF-8 is read as [`decode_text`] does.
    pub async fn text(&self, file: &File) -> Result<Option<String>> {
        if !file.has_text {
            return Ok(None);
        }
        let query = sqlx::query_scalar("SELECT bytes FROM bodies WHERE sha256 = $1").bind(file.sha256.as_bytes());
        let bytes: Option<Vec<u8>> = query.fetch_optional(&self.pool).await?;
        Ok(bytes.map(|bytes| decode_text(&bytes).into_owned()))
    }

    /// The files that differ from those that `version` replaced, by path. If it replaced none, every file is new.
    pub async fn changed_files(&self, version: &Version, window: &Window) -> Result<Page<FilePair>> {
        let sql = format!(
            "WITH old AS ({FILES} WHERE snapshot = $1), new AS ({FILES} WHERE snapshot = $2)
             SELECT path, to_json(old) AS before, to_json(new) AS after FROM old FULL JOIN new USING (path)
             WHERE (old.sha256, old.executable) IS DISTINCT FROM (new.sha256, new.executable) AND path COLLATE \"C\" > $3
             ORDER BY path COLLATE \"C\" LIMIT $4"
        );
        let query =
            select(&sql).bind(version.replaces.map(|digest| *digest.as_bytes())).bind(version.snapshot.as_bytes());
        let key = |pair: &FilePair| Cursor::new(0, &pair.path);
        let page = window.page(self.all(query.bind(window.text()).bind(window.rows())).await?, key);
        let text_bytes = |pair: &FilePair| {
            pair.before.iter().chain(&pair.after).filter(|file| file.has_text).map(|file| file.size as usize).sum()
        };
        let length = count_that_fit(page.data.iter().map(text_bytes), COMPARED_BYTES);
        Ok(page.cut(length, key))
    }
}
