//! Skills across scans.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Cursor, Page, Reader, Result, Window, select};
use crate::model::{Channel, DigestVerdict, ExposureKind, Sha256, Source, Target};

/// One name on one channel of one target, as last seen.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct KnownSkill {
    pub id: i32,
    pub target: Target,
    pub name: String,
    pub channel: Channel,
    pub source: Source,
    pub description: Option<String>,
    pub digest: DigestVerdict,
    pub exposes: Vec<ExposureKind>,
    /// Identifies the last set of its files that could be read whole.
    pub content: Option<Sha256>,
    /// False once the site no longer lists it.
    pub listed: bool,
    pub versions: i32,
    pub first_seen_at: DateTime<Utc>,
    /// The scan in which it last differed.
    pub scan: i32,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SkillFilter {
    pub id: Option<i32>,
    /// Words of the name, description or SKILL.md, in the syntax of PostgreSQL's `websearch_to_tsquery`.
    pub search: Option<String>,
    pub target: Option<Target>,
    pub name: Option<String>,
    pub channel: Option<Channel>,
    pub digest: Option<DigestVerdict>,
    pub exposure: Option<ExposureKind>,
    pub content: Option<Sha256>,
    /// Known content other than this.
    pub other_content: Option<Sha256>,
    /// Only names that stand for different content on different targets.
    pub name_shared: bool,
    pub listed: Option<bool>,
    /// Only those of the sites whose skills this scan's totals count.
    pub scan: Option<i32>,
}

/// The ids of the members that published in scan $16. Those that serve MCP are negated, because a key of one integer
/// hashes much faster than a key of id and channel.
///
/// The array hides the planner's estimate, which is that of an average cohort. From it, the planner would size each hash
/// for most of the list, or give up hashing.
const PUBLISHED: &str = "
    SELECT unnest(ARRAY(
        SELECT result.target_id * way.sign
        FROM (VALUES (1, 'stage:publishing'), (-1, 'mcp:serves-skills')) way (sign, facet)
        JOIN cohorts ON cohorts.scan_id = $16 AND cohorts.stratum = 'list' AND way.facet = ANY (cohorts.facets),
        LATERAL (SELECT target_id FROM results WHERE cohort_id = cohorts.id OFFSET 0) result))";

/// `IS TRUE` keeps a subquery a hash that is built once, where the planner would join it anew for each name.
const FILTERS: &str = "
    ($1::int IS NULL OR id = $1) AND ($2::text IS NULL OR target_id = (SELECT id FROM targets WHERE name = $2))
    AND ($3::text IS NULL OR name = $3) AND ($4::text IS NULL OR channel = $4) AND ($5::text IS NULL OR digest = $5)
    AND ($6::text IS NULL OR $6 = ANY (exposes)) AND ($7::bytea IS NULL OR content = $7)
    AND ($8::bytea IS NULL OR content <> $8) AND ($9::bool IS NULL OR listed = $9)
    AND target_id NOT IN (SELECT id FROM targets WHERE withheld)
    AND ($16 IS NULL OR (CASE channel WHEN 'mcp' THEN -target_id ELSE target_id END IN (TABLE published)) IS TRUE)
    AND (NOT $10 OR content IS NOT NULL AND name IN (
        SELECT name FROM shared_names WHERE scan_id = $16 OR scan_id IS NULL AND $16 IS NULL))";

const MENTIONS: &str = "search @@ websearch_to_tsquery('english', $11)";

// Skills in tier `a` have the search in their name, and those in tier `b` only mention it. These give the skills of each
// tier that lie past the cursor, whose text ($13) is the tier's letter followed by the name.
const REST_OF_TIER_A: &str = "
    ($11::text IS NULL OR strpos(name, $12) > 0)
    AND left($13, 1) <= 'a' AND (left($13, 1) < 'a' OR (name, id) > (substr($13, 2), $14))";
const REST_OF_TIER_B: &str =
    "strpos(name, $12) < 1 AND left($13, 1) <= 'b' AND (left($13, 1) < 'b' OR (name, id) > (substr($13, 2), $14))";

impl Reader {
    /// By name. A search gives first the skills whose name holds it, then those that only mention it.
    pub async fn skills(&self, filter: &SkillFilter, window: &Window) -> Result<Page<KnownSkill>> {
        #[derive(Deserialize)]
        struct TieredSkill {
            tier: char,
            #[serde(flatten)]
            skill: KnownSkill,
        }
        // Matching words means reading wide rows. A common word fills the page from the next few names (`nearby`). For a
        // rare one, the index of words leads to few rows (`anywhere`). The planner cannot tell which, so we try both.
        let sql = format!(
            "WITH published AS MATERIALIZED ({PUBLISHED}),
             named AS MATERIALIZED (
                 SELECT name, id FROM skills WHERE {FILTERS} AND {REST_OF_TIER_A} ORDER BY name, id LIMIT $15),
             next AS (SELECT name, id FROM skills WHERE {FILTERS} AND {REST_OF_TIER_B} ORDER BY name, id LIMIT 10 * $15),
             nearby AS MATERIALIZED (
                 SELECT name, id FROM next WHERE (SELECT {MENTIONS} FROM skills WHERE id = next.id)
                 ORDER BY name, id LIMIT $15),
             anywhere AS (
                 SELECT name, id FROM skills WHERE {FILTERS} AND {REST_OF_TIER_B} AND {MENTIONS}
                 AND (SELECT count(*) FROM nearby) < $15 OFFSET 0),
             mentioning AS (
                 SELECT name, id FROM nearby UNION (SELECT name, id FROM anywhere ORDER BY name, id LIMIT $15) OFFSET 0),
             page AS (
                 SELECT 'a' AS tier, name, id FROM named UNION ALL
                 SELECT 'b', name, id FROM mentioning WHERE $11 IS NOT NULL AND (SELECT count(*) FROM named) < $15
                 ORDER BY tier, name, id LIMIT $15)
             SELECT tier, skills.id, targets.name AS target, skills.name, channel, source, description, digest, exposes,
                    'sha256:' || encode(content, 'hex') AS content, listed, first_seen_at, scan_id AS scan,
                    (SELECT coalesce(max(number), 0) FROM skill_versions WHERE skill_id = skills.id) AS versions
             FROM page JOIN skills ON skills.id = page.id JOIN targets ON targets.id = skills.target_id
             ORDER BY tier, skills.name, skills.id"
        );
        let as_name = filter.search.as_ref().map(|search| search.trim().to_lowercase().replace(' ', "-"));
        let bytes = |digest: Option<Sha256>| digest.map(|digest| digest.as_bytes().to_vec());
        let query = select(&sql)
            .bind(filter.id)
            .bind(filter.target.as_ref().map(Target::as_str))
            .bind(&filter.name)
            .bind(filter.channel.map(Channel::as_str))
            .bind(filter.digest.map(DigestVerdict::as_str))
            .bind(filter.exposure.map(ExposureKind::as_str))
            .bind(bytes(filter.content))
            .bind(bytes(filter.other_content))
            .bind(filter.listed)
            .bind(filter.name_shared)
            .bind(&filter.search)
            .bind(as_name)
            .bind(window.text())
            .bind(window.above())
            .bind(window.rows())
            .bind(filter.scan);
        let key = |row: &TieredSkill| Cursor::new(row.skill.id, &format!("{}{}", row.tier, row.skill.name));
        Ok(window.page(self.all(query).await?, key).map(|row| row.skill))
    }

    pub async fn skill(&self, id: i32) -> Result<Option<KnownSkill>> {
        Ok(self.skills(&SkillFilter { id: Some(id), ..SkillFilter::default() }, &Window::first(1)).await?.data.pop())
    }
}
