//! What was true of skills in one scan.

use super::{KnownSkill, Reader};
use crate::statistics::{IdSet, SkillFacet};
use crate::store::Result;

impl Reader {
    /// For each value of a facet, how many of a complete scan's skills have it. Opted-out sites' skills count too.
    pub async fn skill_counts(&self, scan: i32, facet: SkillFacet) -> Result<Vec<(String, u32)>> {
        let sql = "
            SELECT substr(facet, length($2) + 1), sum(size)::int FROM skill_cohorts, unnest(facets) AS facet
            WHERE scan_id = $1 AND starts_with(facet, $2) GROUP BY facet";
        let rows: Vec<(String, i32)> = sqlx::query_as(sql).bind(scan).bind(facet.of("")).fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(|(value, skills)| (value, skills as u32)).collect())
    }

    pub(super) async fn skill_cohorts(&self, scan: i32) -> Result<SkillCohorts> {
        let sql = "SELECT facets, size, skills FROM skill_cohorts WHERE scan_id = $1";
        Ok(SkillCohorts(sqlx::query_as(sql).bind(scan).fetch_all(&self.pool).await?))
    }
}

/// The skills that one scan counted, in groups that had the same facets.
pub(super) struct SkillCohorts(Vec<SkillCohort>);

#[derive(sqlx::FromRow)]
struct SkillCohort {
    facets: Vec<String>,
    size: i32,
    /// Their ids, in ascending order.
    skills: Vec<i32>,
}

impl SkillCohorts {
    fn having(&self, facets: &[String]) -> impl Iterator<Item = &SkillCohort> {
        self.0.iter().filter(|cohort| facets.iter().all(|facet| cohort.facets.contains(facet)))
    }

    pub(super) fn skills_with(&self, facets: &[String]) -> IdSet {
        self.having(facets).flat_map(|cohort| cohort.skills.iter().copied()).collect()
    }

    /// As the scan's figures count them, with the skills of sites that have opted out.
    pub(super) fn count_with(&self, facets: &[String]) -> i64 {
        self.having(facets).map(|cohort| i64::from(cohort.size)).sum()
    }

    /// Gives the skill the source, digest and exposures that it had in the scan.
    pub(super) fn rewind(&self, skill: &mut KnownSkill) -> Result<()> {
        let Some(cohort) = self.0.iter().rfind(|cohort| cohort.skills.binary_search(&skill.id).is_ok()) else {
            return Ok(());
        };
        skill.exposes.clear();
        for (kind, value) in cohort.facets.iter().filter_map(|facet| facet.split_once(':')) {
            match kind.parse() {
                Ok(SkillFacet::Source) => skill.source = value.parse()?,
                Ok(SkillFacet::Digest) => skill.digest = value.parse()?,
                Ok(SkillFacet::Exposure) => skill.exposes.push(value.parse()?),
                Ok(SkillFacet::Rejection) => skill.rejections.push(value.to_owned()),
                _ => {}
            }
        }
        Ok(())
    }
}
