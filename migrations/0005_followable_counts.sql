-- What lets every count open exactly its rows, in the order of rank.

-- The skills that a complete scan's totals count, grouped by what was true of them in that scan.
CREATE TABLE skill_cohorts (
    scan_id integer NOT NULL REFERENCES scans ON DELETE CASCADE,
    -- Each is 'kind:value', such as 'digest:mismatch'. store::SkillFacet lists the kinds.
    facets text[] NOT NULL,
    size integer NOT NULL,
    skills integer[] NOT NULL -- skills
);
CREATE INDEX skill_cohorts_by_scan ON skill_cohorts (scan_id);

-- The faults that a scan's fault_lifetimes count.
CREATE TABLE fault_spans (
    scan_id integer NOT NULL REFERENCES scans ON DELETE CASCADE,
    channel text NOT NULL,
    code text NOT NULL,
    -- A store::fault_spans::StoredSpan for each.
    json text NOT NULL,
    PRIMARY KEY (scan_id, channel, code)
);
-- A program that connects makes the missing lifetimes anew, and their spans with them.
DELETE FROM fault_lifetimes;

-- Many rows share each key, and PostgreSQL stores it once for them. An index of exact ranks would be four times as large.
CREATE INDEX results_by_rank ON results (cohort_id, (rank / 1024)) WHERE rank IS NOT NULL;

-- Earlier releases counted clients' verdicts wrongly, and only the program can read the reports to count them again. It
-- sees this mark, does so, and removes it.
INSERT INTO marks (key) SELECT 'miscounted' WHERE EXISTS (SELECT FROM cohorts);
