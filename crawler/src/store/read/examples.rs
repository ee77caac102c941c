//! Things that this census has, for the examples in the API's reference.

use serde::Deserialize;
use skillcensus_verify::model::Target;

use super::{Reader, select_prepared};
use crate::store::Result;

/// Each is `None` if the census has no such thing yet.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Examples {
    /// A target, and a complete scan that has a result for it. It is a publisher, if there is one.
    pub result: Option<(Target, i32)>,
    /// A skill's id, the number of one of its versions, and the position of a file in that.
    pub file: Option<(i32, i32, i32)>,
    /// A scan, and a ruleset under which it was judged again.
    pub rejudged: Option<(i32, i32)>,
}

impl Reader {
    pub async fn examples(&self) -> Result<Examples> {
        let sql = "
            SELECT (SELECT json_build_array(name, scan) FROM (
                        SELECT id, scan_id AS scan FROM cohorts
                        WHERE scan_id = (SELECT max(id) FROM scans WHERE state = 'complete')
                        ORDER BY NOT 'status:valid' = ANY (facets), id OFFSET 0) cohort,
                    LATERAL (SELECT target_id FROM results WHERE scan_id = scan AND cohort_id = cohort.id
                             ORDER BY target_id LIMIT 100) result,
                    LATERAL (SELECT name FROM visible_targets WHERE id = target_id LIMIT 1) target LIMIT 1) AS result,
                   (SELECT json_build_array(skill_id, number, position) FROM skill_versions version,
                    LATERAL (SELECT position FROM snapshot_files WHERE snapshot = version.snapshot AND has_text LIMIT 1) file
                    WHERE EXISTS (SELECT FROM visible_skills WHERE id = skill_id OFFSET 0)
                    ORDER BY skill_id, number LIMIT 1) AS file,
                   (SELECT json_build_array(scan_id, ruleset) FROM rejudged LIMIT 1) AS rejudged";
        Ok(self.first(select_prepared(sql)).await?.unwrap_or_default())
    }
}
