//! Skills across scans.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use skillcensus_verify::model::{Channel, DigestVerdict, ExposureKind, Sha256, Source, Target};
use utoipa::ToSchema;

use super::skill_cohorts::SkillCohorts;
use super::{Cursor, Page, Reader, RowCount, Select, TextMatch, Window, select};
use crate::search::query::WordQuery;
use crate::search::words::folded;
use crate::statistics::{IdSet, SkillFacet};
use crate::store::{Result, column};

/// A search for a string tries the skills in turn for as long as one in this many holds it.
const TRIED_FOR_A_ROW: usize = 8;
/// How far we count the skills that mention words, and those that hold a string.
const MOST_MENTIONS: i64 = 1000;
const MOST_MATCHES: i64 = 100;

/// One name on one channel of one target, as last seen.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct KnownSkill {
    pub id: i32,
    pub target: Target,
    pub name: String,
    pub channel: Channel,
    pub source: Source,
    pub description: Option<String>,
    pub digest: DigestVerdict,
    /// Of every copy that is listed.
    pub exposes: Vec<ExposureKind>,
    /// Identifies the last set of its files that could be read whole.
    pub content: Option<Sha256>,
    /// Whether that set is still what is served. False if it has been altered, or has gone missing.
    pub is_intact: bool,
    /// False once the site no longer lists it.
    pub listed: bool,
    pub versions: i32,
    pub first_seen_at: DateTime<Utc>,
    /// The scan in which it last differed.
    pub scan: i32,
    /// The highest number that any of its versions has had.
    #[serde(skip_serializing)]
    #[schema(ignore)]
    pub last_version: i32,
    /// In the scan that was asked for: `CLIENT:REASON` for each client that rejects it.
    #[serde(skip)]
    pub rejections: Vec<String>,
    /// For a search by `text`.
    #[serde(rename = "match", default, skip_serializing_if = "Option::is_none")]
    pub found: Option<TextMatch>,
}

#[derive(Clone, Debug, Default)]
pub struct SkillFilter {
    pub id: Option<i32>,
    /// Words of the name, description or SKILL.md, or their beginnings. It takes "a phrase", `or` and `-word`.
    pub search: Option<String>,
    /// An exact string in any text file of any version.
    pub text: Option<String>,
    pub target: Option<Target>,
    pub name: Option<String>,
    pub channel: Option<Channel>,
    pub digest: Option<DigestVerdict>,
    pub exposure: Option<ExposureKind>,
    /// Only those that still serve it.
    pub content: Option<Sha256>,
    /// Only those that do not serve this content.
    pub other_content: Option<Sha256>,
    /// Only names that stand for different content on different targets.
    pub name_shared: bool,
    pub listed: Option<bool>,
    /// Only those that this scan's totals count. Their sources, digests and exposures are then as they were in it.
    pub scan: Option<i32>,
    /// With `scan`: `CLIENT:VERDICT`.
    pub client: Option<String>,
    /// With `scan`: `CLIENT:REASON`.
    pub rejection: Option<String>,
    /// With `scan`: only one skill of each content.
    pub distinct: bool,
}

impl SkillFilter {
    /// What it asks of a skill as `scan` saw it.
    fn facets(&self) -> Vec<String> {
        let facets = [
            self.channel.map(|channel| SkillFacet::Channel.of(channel)),
            self.digest.map(|digest| SkillFacet::Digest.of(digest)),
            self.exposure.map(|kind| SkillFacet::Exposure.of(kind)),
            self.client.as_ref().map(|verdict| SkillFacet::Client.of(verdict)),
            self.rejection.as_ref().map(|reason| SkillFacet::Rejection.of(reason)),
            self.distinct.then(|| SkillFacet::Distinct.of(true)),
            self.name_shared.then(|| SkillFacet::NameShared.of(true)),
        ];
        facets.into_iter().flatten().collect()
    }

    /// Whether it asks anything that no figure of a scan does.
    fn is_narrowed(&self) -> bool {
        let given = [&self.search, &self.text, &self.name].into_iter().any(Option::is_some);
        let others = [self.id.is_some(), self.target.is_some(), self.listed.is_some()];
        given || others.contains(&true) || self.content.or(self.other_content).is_some() || self.facets().len() > 1
    }
}

/// The skills to choose among ($16) and those to leave out ($17) are bitmaps, which are much quicker to test than lists.
const FILTERS: &str = "
    ($1::int IS NULL OR id = $1) AND ($2::text IS NULL OR target_id = (SELECT id FROM visible_targets WHERE name = $2))
    AND ($3::text IS NULL OR name = $3) AND ($4::text IS NULL OR channel = $4) AND ($5::text IS NULL OR digest = $5)
    AND ($6::text IS NULL OR $6 = ANY (exposes)) AND ($7::bytea IS NULL OR content = $7 AND is_intact)
    AND ($8::bytea IS NULL OR content IS DISTINCT FROM $8 OR NOT is_intact) AND ($9::bool IS NULL OR listed = $9)
    AND ($16::bytea IS NULL OR CASE WHEN id / 8 < octet_length($16) THEN get_bit($16, id) = 1 ELSE false END)
    AND ($17::bytea IS NULL OR CASE WHEN id / 8 < octet_length($17) THEN get_bit($17, id) = 0 ELSE true END)
    AND (NOT $10 OR content IS NOT NULL AND name IN (SELECT name FROM shared_names WHERE scan_id IS NULL))";

/// Whether a skill matches the words ($11). A search that only excludes words is already done by the set of excluded
/// skills ($17). The subquery hides the words from the planner, which would not use the index for a common one.
const MENTIONS: &str = "($17 IS NOT NULL OR search @@ (SELECT $11::text::tsquery))";

// Skills in tier `a` have the search in their name, those in `b` in their name and description, and those in `c` only
// mention it. These give the skills of each tier that lie past the cursor, whose text ($13) is the tier's letter followed
// by the name.
const REST_OF_TIER_A: &str = "
    ($11::text IS NULL OR strpos(name, $12) > 0)
    AND left($13, 1) <= 'a' AND (left($13, 1) < 'a' OR (name, id) > (substr($13, 2), $14))";
const REST_OF_TIER_B: &str = "
    strpos(name, $12) = 0 AND entry_search @@ (SELECT $11::text::tsquery)
    AND left($13, 1) <= 'b' AND (left($13, 1) < 'b' OR (name, id) > (substr($13, 2), $14))";
const REST_OF_TIER_C: &str = "
    coalesce(strpos(name, $12), 0) < 1 AND (left($13, 1) < 'c' OR (name, id) > (substr($13, 2), $14))";
const ONLY_MENTIONS: &str = "($12 IS NULL OR NOT entry_search @@ (SELECT $11::text::tsquery))";

#[derive(Deserialize)]
struct TieredSkill {
    tier: char,
    #[serde(flatten)]
    skill: KnownSkill,
}

impl TieredSkill {
    fn cursor(&self) -> Cursor {
        Cursor::new(self.skill.id, &format!("{}{}", self.tier, self.skill.name))
    }
}

/// A search for words, as the query takes it.
#[derive(Default)]
struct WordSearch {
    tsquery: Option<String>,
    /// For a search that only excludes: the skills that it excludes. No index leads to the others.
    excluded: Option<IdSet>,
    /// What a name must hold to come first.
    in_name: Option<String>,
}

/// A filter, with what had to be looked up for it.
struct SkillSearch<'a> {
    filter: &'a SkillFilter,
    words: WordSearch,
    /// Of the filter's scan.
    cohorts: Option<SkillCohorts>,
    /// The skills that had the filter's facets in that scan.
    among: Option<IdSet>,
}

impl Reader {
    /// By name. A search gives first the skills whose name holds it, then those whose description does, then those
    /// that only mention it.
    pub async fn skills(&self, filter: &SkillFilter, window: &Window) -> Result<Page<KnownSkill>> {
        self.page_of_skills(&self.skill_search(filter).await?, window).await
    }

    /// As [`Self::skills`], with how many there are on all the pages.
    pub async fn counted_skills(&self, filter: &SkillFilter, window: &Window) -> Result<(Page<KnownSkill>, RowCount)> {
        let search = self.skill_search(filter).await?;
        let page = self.page_of_skills(&search, window).await?;
        let mut count = if window.after.is_none() && page.next.is_none() {
            RowCount::without(page.data.len() as i64, 0)
        } else {
            self.count_skills(&search).await?
        };
        if let Some(cohorts) = search.cohorts.filter(|_| !filter.is_narrowed()) {
            count.withheld = cohorts.count_with(&filter.facets()) - count.shown;
        }
        Ok((page, count))
    }

    async fn skill_search<'a>(&self, filter: &'a SkillFilter) -> Result<SkillSearch<'a>> {
        let cohorts = match filter.scan {
            Some(scan) => Some(self.skill_cohorts(scan).await?),
            None => None,
        };
        let among = cohorts.as_ref().map(|cohorts| cohorts.skills_with(&filter.facets()));
        Ok(SkillSearch { filter, words: self.word_search(filter.search.as_deref()).await?, cohorts, among })
    }

    async fn page_of_skills(&self, search: &SkillSearch<'_>, window: &Window) -> Result<Page<KnownSkill>> {
        let rows = match &search.filter.text {
            Some(string) => self.skills_that_hold(string, search, window).await?,
            None => self.tiered_skills(search, search.among.as_ref(), window).await?,
        };
        let mut page = window.page(rows, TieredSkill::cursor).map(|row| row.skill);
        if let Some(cohorts) = &search.cohorts {
            page.data.iter_mut().try_for_each(|skill| cohorts.rewind(skill))?;
        }
        Ok(page)
    }

    async fn count_skills(&self, search: &SkillSearch<'_>) -> Result<RowCount> {
        if search.filter.text.is_some() {
            let found = self.page_of_skills(search, &Window::first(MOST_MATCHES as usize + 1)).await?.data;
            return Ok(RowCount::up_to(MOST_MATCHES, found.len() as i64));
        }
        // Finding the names that hold a search means reading them all, which enough mentions make needless.
        let sql = format!(
            "WITH mentioning AS (SELECT id FROM visible_skills WHERE {FILTERS} AND $11::text IS NOT NULL AND {MENTIONS} LIMIT $15)
             SELECT count(*) AS shown FROM (
                 TABLE mentioning UNION ALL
                 SELECT id FROM visible_skills WHERE {FILTERS} AND {REST_OF_TIER_A} AND ($11 IS NULL OR id NOT IN (TABLE mentioning))
                 LIMIT $15) fitting"
        );
        let most = if search.filter.search.is_some() { MOST_MENTIONS } else { i32::MAX.into() };
        let query = bind(select(&sql), search, search.among.as_ref(), &Window::first(most as usize));
        let counted: RowCount = self.first(query).await?.unwrap_or_default();
        Ok(RowCount::up_to(most, counted.shown))
    }

    async fn word_search(&self, typed: Option<&str>) -> Result<WordSearch> {
        let Some(typed) = typed else { return Ok(WordSearch::default()) };
        let words = WordQuery::parse(typed);
        let sql = "SELECT word, unnest(ts_lexize('english_stem', word)) FROM unnest($1::text[]) AS word";
        let stems = HashMap::from_iter(sqlx::query_as(sql).bind(words.words()).fetch_all(&self.pool).await?);
        let in_name = (!words.excludes()).then(|| String::from_iter(folded(typed.trim())).replace(' ', "-"));
        let excluded = match words.unwanted(&stems) {
            Some(unwanted) => Some(self.skills_that_mention(&unwanted).await?),
            None => None,
        };
        Ok(WordSearch { tsquery: Some(words.to_tsquery(&stems)), excluded, in_name })
    }

    async fn skills_that_mention(&self, tsquery: &str) -> Result<IdSet> {
        let sql = "SELECT ARRAY(SELECT id FROM visible_skills WHERE search @@ (SELECT $1::text::tsquery))";
        let ids: Vec<i32> = sqlx::query_scalar(sql).bind(tsquery).persistent(false).fetch_one(&self.pool).await?;
        Ok(IdSet::from_iter(ids))
    }

    /// A common string fills the page from the next few skills. For a rare one, the Bloom filters lead to few skills.
    async fn skills_that_hold(
        &self,
        string: &str,
        search: &SkillSearch<'_>,
        window: &Window,
    ) -> Result<Vec<TieredSkill>> {
        let (mut found, mut tried, mut candidates) = (Vec::new(), 0, None);
        let mut next = Window::new(window.limit, window.after.clone());
        loop {
            let rows = self.tiered_skills(search, candidates.as_ref().or(search.among.as_ref()), &next).await?;
            let (is_last, wanted) = ((rows.len() as i64) < next.rows(), window.rows() - found.len() as i64);
            next = Window::new(window.limit * TRIED_FOR_A_ROW, rows.last().map(TieredSkill::cursor));
            tried += rows.len();
            let mut places = self.find_string(string, &column(&rows, |row| row.skill.id), wanted).await?;
            found.extend(rows.into_iter().filter_map(|mut row| {
                row.skill.found = Some(places.remove(&row.skill.id)?);
                Some(row)
            }));
            if is_last || found.len() > window.limit {
                return Ok(found);
            }
            if candidates.is_none() && found.len() * TRIED_FOR_A_ROW < tried {
                let may_hold = self.skills_that_may_hold(string).await?.into_iter();
                candidates =
                    Some(may_hold.filter(|id| search.among.as_ref().is_none_or(|it| it.contains(*id))).collect());
            }
        }
    }

    /// Up to one more than the window's limit. With `among`, only those that have one of these ids.
    async fn tiered_skills(
        &self,
        search: &SkillSearch<'_>,
        among: Option<&IdSet>,
        window: &Window,
    ) -> Result<Vec<TieredSkill>> {
        // Matching words means reading wide rows. A common word fills the page from the next few names (`nearby`). For a
        // rare one, the index of words leads to few rows (`anywhere`). The planner cannot tell which, so we try both.
        let sql = format!(
            "WITH named AS MATERIALIZED (
                 SELECT name, id FROM visible_skills WHERE {FILTERS} AND {REST_OF_TIER_A} ORDER BY name, id LIMIT $15),
             described AS MATERIALIZED (
                 SELECT name, id FROM (
                     SELECT name, id FROM visible_skills WHERE {FILTERS} AND {REST_OF_TIER_B}
                     AND $12 IS NOT NULL AND (SELECT count(*) FROM named) < $15 OFFSET 0) fitting
                 ORDER BY name, id LIMIT $15),
             next AS (SELECT name, id FROM visible_skills WHERE {FILTERS} AND {REST_OF_TIER_C} ORDER BY name, id LIMIT 10 * $15),
             nearby AS MATERIALIZED (
                 SELECT name, id FROM next WHERE (SELECT {ONLY_MENTIONS} AND {MENTIONS} FROM visible_skills WHERE id = next.id)
                 ORDER BY name, id LIMIT $15),
             anywhere AS (
                 SELECT name, id FROM visible_skills WHERE {FILTERS} AND {REST_OF_TIER_C} AND {MENTIONS} AND {ONLY_MENTIONS}
                 AND (SELECT count(*) FROM nearby) < $15 OFFSET 0),
             mentioning AS (
                 SELECT name, id FROM nearby UNION (SELECT name, id FROM anywhere ORDER BY name, id LIMIT $15) OFFSET 0),
             page AS (
                 SELECT 'a' AS tier, name, id FROM named UNION ALL
                 SELECT 'b', name, id FROM described UNION ALL
                 SELECT 'c', name, id FROM mentioning
                 WHERE $11 IS NOT NULL AND (SELECT count(*) FROM named) + (SELECT count(*) FROM described) < $15
                 ORDER BY tier, name, id LIMIT $15)
             SELECT tier, skills.id, targets.name AS target, skills.name, channel, source, description, digest, exposes,
                    'sha256:' || encode(content, 'hex') AS content, is_intact, listed, first_seen_at, scan_id AS scan, last_version,
                    (SELECT count(*) FROM skill_versions WHERE skill_id = skills.id) AS versions
             FROM page JOIN visible_skills skills ON skills.id = page.id JOIN visible_targets targets ON targets.id = skills.target_id
             ORDER BY tier, skills.name, skills.id"
        );
        self.all(bind(select(&sql), search, among, window)).await
    }

    pub async fn skill(&self, id: i32) -> Result<Option<KnownSkill>> {
        Ok(self.skills(&SkillFilter { id: Some(id), ..SkillFilter::default() }, &Window::first(1)).await?.data.pop())
    }
}

/// Binds the parameters of `FILTERS` and of the tiers.
fn bind<'q>(
    query: Select<'q>,
    SkillSearch { filter, words, .. }: &'q SkillSearch<'_>,
    among: Option<&'q IdSet>,
    window: &Window,
) -> Select<'q> {
    let bytes = |digest: Option<Sha256>| digest.map(|digest| digest.as_bytes().to_vec());
    // Of a scan, the facets are asked instead.
    let as_last_seen = filter.scan.is_none();
    query
        .bind(filter.id)
        .bind(filter.target.as_ref().map(Target::as_str))
        .bind(&filter.name)
        .bind(filter.channel.map(Channel::as_str))
        .bind(filter.digest.filter(|_| as_last_seen).map(DigestVerdict::as_str))
        .bind(filter.exposure.filter(|_| as_last_seen).map(ExposureKind::as_str))
        .bind(bytes(filter.content))
        .bind(bytes(filter.other_content))
        .bind(filter.listed)
        .bind(filter.name_shared && as_last_seen)
        .bind(&words.tsquery)
        .bind(&words.in_name)
        .bind(window.text())
        .bind(window.above())
        .bind(window.rows())
        .bind(among.map(|skills| &skills.0))
        .bind(words.excluded.as_ref().map(|skills| &skills.0))
}
