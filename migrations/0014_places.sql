-- An organisation is counted once, by all the places at which it publishes.

CREATE TABLE places (
    scan_id integer NOT NULL REFERENCES scans,
    target_id integer NOT NULL,
    member_id integer NOT NULL,
    label text NOT NULL,
    is_counted boolean NOT NULL,
    PRIMARY KEY (target_id, scan_id)
);
CREATE INDEX places_by_scan ON places (scan_id);
CREATE INDEX publishers_by_shard ON publishers (shard);

CREATE VIEW attributed_results AS
SELECT results.*, owner.member_id, coalesce(place.is_counted, cohorts.stratum = 'list') AS is_counted,
       (SELECT 'stage:publishing' = ANY (facets) FROM cohorts WHERE id = CASE WHEN place.member_id IS NULL THEN results.cohort_id ELSE (
           SELECT cohort_id FROM results root WHERE root.scan_id = results.scan_id AND root.target_id = place.member_id) END
       ) AS is_adopter
FROM results JOIN cohorts ON cohorts.id = results.cohort_id
LEFT JOIN places place ON (place.target_id, place.scan_id) = (results.target_id, results.scan_id),
LATERAL (SELECT coalesce(place.member_id, CASE WHEN cohorts.stratum = 'list' THEN results.target_id END) AS member_id) owner;

ALTER TABLE member_sets ADD COLUMN places jsonb NOT NULL DEFAULT '{}';

-- Earlier scans counted only the root, so both of their rates are the same.
UPDATE scans SET totals = totals || jsonb_build_object(
    'publishing_at_root', coalesce(totals #> '{funnel,publishing}', '0'), 'adoption_at_root', totals -> 'adoption')
WHERE totals IS NOT NULL;

ALTER TABLE lists ADD COLUMN provenance jsonb NOT NULL DEFAULT '{}',
                  ADD COLUMN is_bundled boolean NOT NULL DEFAULT false,
                  ADD COLUMN scheduled_plan jsonb NOT NULL DEFAULT '{}';
ALTER TABLE scans ADD COLUMN provenance jsonb NOT NULL DEFAULT '{}', ADD COLUMN version text;

-- This is the hash of the seeds of release 0.1.0.
UPDATE lists SET is_bundled = true FROM editions
WHERE editions.id = edition_id AND name = 'seeds' AND curated AND source_url IS NULL
  AND hash = '\xbc42478146d902a77d97ef3a53de73d728d4c10c76d9c12ab5808e1557f95a81';
