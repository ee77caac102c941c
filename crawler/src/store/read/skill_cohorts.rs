//! What was true of skills in one scan.

use std::collections::HashMap;

use super::{KnownSkill, Reader, Result};
use crate::store::{SkillFacet, column};

impl Reader {
    /// For each value of a facet, how many of a complete scan's skills have it. Opted-out sites' skills count too.
    pub async fn skill_counts(&self, scan: i32, facet: SkillFacet) -> Result<Vec<(String, u32)>> {
        let sql = "
            SELECT substr(facet, length($2) + 1), sum(size)::int FROM skill_cohorts, unnest(facets) AS facet
            WHERE scan_id = $1 AND starts_with(facet, $2) GROUP BY facet";
        let rows: Vec<(String, i32)> = sqlx::query_as(sql).bind(scan).bind(facet.of("")).fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(|(value, skills)| (value, skills as u32)).collect())
    }

    pub(super) async fn skills_counted(&self, scan: i32, facets: &[String]) -> Result<i64> {
        let sql = "SELECT coalesce(sum(size), 0) FROM skill_cohorts WHERE scan_id = $1 AND facets @> $2";
        Ok(sqlx::query_scalar(sql).bind(scan).bind(facets).fetch_one(&self.pool).await?)
    }

    /// Gives each skill the source, digest and exposures that it had in `scan`.
    pub(super) async fn rewind(&self, skills: &mut [KnownSkill], scan: i32) -> Result<()> {
        let sql = "SELECT id, facets FROM skill_cohorts, unnest(skills) AS id WHERE scan_id = $1 AND id = ANY ($2)";
        let query = sqlx::query_as(sql).bind(scan).bind(column(skills, |skill| skill.id)).persistent(false);
        let facets: HashMap<i32, Vec<String>> = query.fetch_all(&self.pool).await?.into_iter().collect();
        for skill in skills {
            let Some(facets) = facets.get(&skill.id) else { continue };
            skill.exposes.clear();
            for (kind, value) in facets.iter().filter_map(|facet| facet.split_once(':')) {
                match kind.parse() {
                    Ok(SkillFacet::Source) => skill.source = value.parse()?,
                    Ok(SkillFacet::Digest) => skill.digest = value.parse()?,
                    Ok(SkillFacet::Exposure) => skill.exposes.push(value.parse()?),
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
