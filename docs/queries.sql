-- DuckDB views that give the dashboard's figures from the study's folder. Start DuckDB in that folder:
--
--     duckdb -init queries.sql -c 'FROM headlines ORDER BY scan'
--
-- dictionary.md explains every column. Figures count each of a list's members once, by all its places. A site that has opted out has an unnamed
-- row in `results` and in `faults`, and what it adds to any other count is in `withheld`.
-- A pruned result has such a row in `results` too.

CREATE VIEW scans AS FROM 'scans.parquet';
CREATE VIEW members AS FROM 'results.parquet' WHERE stratum = 'list';
-- The roots and other places whose indexes count, each with its member. An alias has none.
CREATE VIEW places AS FROM 'results.parquet' WHERE counted;
CREATE VIEW owners AS SELECT scan, target, member FROM places;
CREATE VIEW counted_skills AS FROM 'skills.parquet' JOIN owners USING (scan, target) WHERE counted;
CREATE MACRO has(words, word) AS list_contains(string_split(words, ' '), word) IS TRUE;
-- The places of the members that are in the rate, and publish.
CREATE VIEW adopters_places AS SELECT places.* FROM places JOIN members ON (members.scan, members.target) = (places.scan, places.member)
WHERE places.publishing AND has(members.stages, 'publishing');
CREATE VIEW generated_members AS
SELECT scan, member, list(DISTINCT platform) AS platforms FROM adopters_places GROUP BY ALL HAVING count(platform) = count(*);
CREATE VIEW withheld AS FROM 'withheld.parquet' WHERE stratum = 'list';

-- A share with its 95% Wilson interval. A curated list gets none.
CREATE MACRO z() AS 1.959963984540054::DOUBLE;
CREATE MACRO wilson(k, n, side) AS (k + z() ^ 2 / 2 + side * z() * sqrt(k * (n - k) / n + z() ^ 2 / 4)) / (n + z() ^ 2);
CREATE MACRO rate(k, n, curated) AS CASE WHEN n > 0 AND NOT curated
    THEN {'share': k / n, 'low': wilson(k, n, -1), 'high': wilson(k, n, 1)} END;

CREATE VIEW statuses AS SELECT scan, status, count(*) AS domains FROM members GROUP BY ALL;

-- Each client's best verdict on any copy of a skill. Of these clients, only the Claude API can take one served over MCP.
CREATE MACRO best(verdict) AS arg_min(verdict, list_position(['accepts', 'uncertain', 'rejects'], verdict));
CREATE VIEW verdicts AS
WITH copies AS (
    UNPIVOT (FROM 'skills.parquet') ON skills_cli, opencode, claude_api, hermes INTO NAME client VALUE verdict
)
SELECT scan, member, target, source = 'mcp' AS over_mcp, name, replace(client, '_', '-') AS client, best(verdict) AS verdict
FROM copies JOIN (SELECT scan, member, target, publishing, serves_mcp_skills FROM places) USING (scan, target)
WHERE CASE source WHEN 'mcp' THEN serves_mcp_skills AND client = 'claude_api' ELSE publishing END
GROUP BY ALL;

-- The totals that only publishers' own rows can give, each under its path in the API's `totals`.
CREATE VIEW publisher_totals AS
WITH contents AS (
    -- A site that uses a name on both channels has one content for it: its index's.
    SELECT scan, target, name, arg_min(content, source = 'mcp') AS content
    FROM counted_skills WHERE content IS NOT NULL GROUP BY ALL
), exposures AS (
    -- A skill exposes you to whatever any of its copies does.
    SELECT DISTINCT scan, target, name, copy.source = 'mcp', unnest(string_split(copy.exposes, ' ')) AS exposure
    FROM 'skills.parquet' copy JOIN counted_skills skill USING (scan, target, name)
    WHERE (copy.source = 'mcp') = (skill.source = 'mcp')
)
SELECT scan, total, sum(n)::BIGINT AS n FROM (
    SELECT scan, 'generated' AS total, count(*) AS n FROM generated_members GROUP BY scan
    UNION ALL SELECT scan, 'distinct_indexes', count(DISTINCT regexp_replace(index_url, '://www\.', '://'))
        FROM places WHERE publishing GROUP BY scan
    UNION ALL SELECT scan, 'skills.listed', 1 FROM counted_skills
    UNION ALL SELECT scan, 'skills.over_mcp', 1 FROM counted_skills WHERE source = 'mcp'
    UNION ALL SELECT scan, 'skills.digests.' || digest, 1 FROM counted_skills
    UNION ALL SELECT scan, 'skills.exposures.' || exposure, 1 FROM exposures
    UNION ALL SELECT scan, concat_ws('.', 'skills.clients', client, verdict), 1 FROM verdicts WHERE name <> ''
    UNION ALL SELECT scan, 'skills.distinct_contents', count(DISTINCT content) FROM contents GROUP BY scan
    UNION ALL SELECT scan, 'skills.name_shared', count(*) FROM contents GROUP BY scan, name
        HAVING count(DISTINCT content) > 1
    UNION ALL SELECT scan, value, count FROM withheld WHERE figure = 'totals'
) GROUP BY ALL;

-- The numbers at the top of the dashboard's pages, in one row for each scan.
CREATE VIEW headlines AS
WITH funnel AS (
    SELECT scan, count(*) AS listed, count(*) FILTER (conclusive) AS conclusive,
           count(*) FILTER (has(stages, 'publishing')) AS publishing, count(*) FILTER (publishing) AS publishing_at_root,
           count(*) FILTER (has(stages, 'well-formed')) AS well_formed,
           count(*) FILTER (has(stages, 'verified')) AS verified,
           count(*) FILTER (has(stages, 'installable')) AS installable,
           count(*) FILTER (has(notes, 'alias')) AS aliases, count(*) FILTER (has(notes, 'unseen-place')) AS with_unseen_place,
           count(*) FILTER (has(notes, 'unjudged-root')) AS publishing_with_unjudged_root,
           count(*) FILTER (mcp_conclusive) AS mcp_conclusive,
           count(*) FILTER (mcp_conclusive AND has(notes, 'serves-mcp')) AS serving_mcp,
           count(*) FILTER (has(notes, 'only-mcp')) AS only_over_mcp
    FROM members GROUP BY scan
), others AS (
    SELECT scan, sum(n * (total = 'generated')::INT) AS generated,
           sum(n * (total = 'distinct_indexes')::INT) AS distinct_indexes,
           sum(n * (total = 'skills.listed')::INT) AS skills,
           sum(n * (total = 'skills.over_mcp')::INT) AS skills_over_mcp,
           sum(n * (total = 'skills.distinct_contents')::INT) AS distinct_contents,
           sum(n * (total = 'skills.name_shared')::INT) AS shared_names
    FROM (FROM publisher_totals UNION ALL SELECT scan, '', 0 FROM scans) GROUP BY scan
)
SELECT scan, list, started_at::DATE AS day, funnel.* EXCLUDE (scan), others.* EXCLUDE (scan),
       rate(publishing, conclusive, curated) AS adoption, rate(publishing_at_root, conclusive, curated) AS adoption_at_root,
       rate(publishing - others.generated, conclusive, curated) AS adoption_without_platforms,
       rate(serving_mcp, mcp_conclusive, curated) AS mcp_adoption
FROM scans JOIN funnel USING (scan) JOIN others USING (scan);

-- Adoption in each rank band (figure = 'band') and top-level domain (figure = 'tld').
CREATE VIEW slices AS
WITH parts AS (
    SELECT scan, 'band' AS figure, band AS value, conclusive::INT AS yes_or_no, has(stages, 'publishing')::INT AS yes
    FROM members WHERE band IS NOT NULL
    UNION ALL SELECT scan, 'tld', coalesce(tld, ''), conclusive::INT, has(stages, 'publishing')::INT
    FROM members WHERE target IS NOT NULL
    UNION ALL SELECT scan, figure, value, count * (stage = 'conclusive')::INT, count * (stage = 'publishing')::INT
    FROM withheld WHERE figure IN ('band', 'tld')
)
SELECT scan, figure, value, sum(yes_or_no) AS conclusive, sum(yes) AS publishing,
       rate(sum(yes), sum(yes_or_no), curated) AS adoption
FROM parts JOIN scans USING (scan) GROUP BY scan, figure, value, curated;

-- The domains that have each finding code, cause of a mismatch, platform, exposure, endpoint status or undefined field,
-- each error or warning on each channel (figure = 'fault'), and each client's best verdict on any of their skills.
CREATE VIEW domain_counts AS
WITH facts AS (
    SELECT scan, member, figure, value FROM owners JOIN (
        SELECT scan, target, 'code' AS figure, code AS value FROM 'findings.parquet'
        UNION SELECT scan, target, 'cause', cause FROM 'findings.parquet'
        UNION SELECT scan, target, 'exposure', unnest(string_split(exposes, ' ')) FROM 'skills.parquet'
        UNION SELECT scan, target, 'mcp', status FROM 'endpoints.parquet'
        UNION SELECT scan, target, 'field', place || ':' || name FROM 'fields.parquet'
        UNION SELECT scan, target, 'fault',
                     concat_ws(':', CASE source WHEN 'mcp' THEN 'mcp' ELSE 'well-known' END, code, unnest([NULL, cause]))
            FROM 'findings.parquet' WHERE severity IN ('error', 'warning')
    ) USING (scan, target)
    UNION SELECT scan, member, 'platform', unnest(platforms) FROM generated_members
    UNION SELECT scan, member, 'hosted_on', hosted_on FROM adopters_places
    UNION SELECT scan, member, 'client', client || ':' || best(verdict) FROM verdicts GROUP BY scan, member, client
)
SELECT scan, figure, value, sum(n) AS domains FROM (
    SELECT scan, figure, value, 1 AS n FROM facts WHERE value IS NOT NULL
    UNION ALL SELECT scan, figure, value, count FROM withheld
    WHERE figure IN ('code', 'cause', 'platform', 'hosted_on', 'exposure', 'field', 'fault', 'client')
       OR figure = 'mcp' AND value NOT IN ('conclusive', 'only')
) GROUP BY ALL HAVING domains > 0;

-- The fixed panel from one scan of a list to another, such as: FROM panel(2, 24)
-- It counts only the root, and the places that every one of those scans looked at.
CREATE MACRO panel(first_scan, last_scan) AS TABLE
WITH compared AS (
    FROM scans WHERE list = (SELECT list FROM scans WHERE scan = last_scan) AND scan BETWEEN first_scan AND last_scan
    AND has(channels, 'well-known')
), shared AS (
    SELECT list(label) AS labels FROM (
        SELECT label FROM (SELECT unnest(string_split(concat_ws(' ', 'root', places), ' ')) AS label FROM compared)
        GROUP BY label HAVING count(*) = (SELECT count(*) FROM compared))
)
SELECT scan, count(*) AS size, count(*) FILTER (list_has_any(string_split(places, ' '), labels)) AS publishing
FROM members, shared
WHERE list = (SELECT list FROM scans WHERE scan = last_scan) AND scan BETWEEN first_scan AND last_scan
  AND conclusive_since <= first_scan AND conclusive_until >= last_scan
GROUP BY scan ORDER BY scan;

-- The Kaplan-Meier curve of each code, as it stood at each scan.
CREATE VIEW lifetimes AS
WITH ages AS (
    SELECT scan, channel, code, days, count(*) FILTER (outcome = 'fixed') AS fixed, count(*) AS ended
    FROM 'faults.parquet' WHERE start_known GROUP BY scan, channel, code, days
), steps AS (
    SELECT *, sum(ended) OVER (PARTITION BY scan, channel, code ORDER BY days DESC) AS at_risk FROM ages
)
SELECT scan, channel, code, days, at_risk, fixed, ended - fixed AS censored,
       product(1 - fixed / at_risk) OVER (PARTITION BY scan, channel, code ORDER BY days) AS surviving
FROM steps;
