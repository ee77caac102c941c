-- docs/schema.sql has the whole schema, with today's comments.

ALTER TABLE waiting RENAME COLUMN strikes TO internal_errors;
ALTER TABLE scans RENAME COLUMN crowds TO busiest_addresses;
ALTER TABLE rolls RENAME TO member_sets;
ALTER TABLE text_signatures RENAME TO text_filters;

-- A report names the snapshots that it needs, so that deleting need not know which scans count or are running.
ALTER TABLE reports ADD COLUMN snapshots bytea[] NOT NULL DEFAULT '{}';
UPDATE reports SET snapshots = ARRAY(
    SELECT DISTINCT coalesce((stored_snapshot(digest)).id, digest)
    FROM (SELECT digests_in(body, 'snapshot') UNION SELECT digests_in(body, 'content')) named (digest))
WHERE skills > 0;
ALTER TABLE reports ALTER COLUMN snapshots DROP DEFAULT;

-- An address is kept with its host. One that was stored alone is taken for the publisher's own.
ALTER TABLE content_sources RENAME COLUMN source TO host;
ALTER TABLE content_sources DROP CONSTRAINT content_sources_pkey, ADD COLUMN address text COLLATE "C" NOT NULL DEFAULT '';
UPDATE content_sources SET address = host, host = (
    SELECT btrim(substring(name FROM '^(?:mcp\+https?://)?(\[[^]]*\]|[^:/]*)'), '[]') FROM targets WHERE id = target_id)
WHERE host ~ '^[0-9.]+$' OR strpos(host, ':') > 0;
ALTER TABLE content_sources ADD PRIMARY KEY (target_id, host, address);

-- What readers may see. Pages, the API and exports read these views, and never the tables behind them.
ALTER INDEX withheld_targets RENAME TO targets_withheld;
CREATE VIEW withheld_targets AS SELECT id, tld FROM targets WHERE withheld;
CREATE VIEW visible_targets AS SELECT id, name, tld FROM targets WHERE NOT withheld;
DO $$
DECLARE
    one text;
BEGIN
    FOREACH one IN ARRAY ARRAY['changes', 'publishers', 'results', 'skills'] LOOP
        EXECUTE format(
            'CREATE VIEW visible_%1$s AS SELECT * FROM %1$s WHERE target_id NOT IN (SELECT id FROM withheld_targets)', one);
    END LOOP;
END $$;

-- Texts that are not UTF-8 are now decoded otherwise, so their index is made again.
WITH outdated AS (UPDATE bodies SET recoded = NULL WHERE recoded IS NOT NULL RETURNING sha256),
     unfiltered AS (DELETE FROM text_filters WHERE sha256 IN (TABLE outdated))
INSERT INTO marks (key) SELECT 'unindexed' WHERE EXISTS (TABLE outdated) ON CONFLICT DO NOTHING;

-- Deleting during a scan could lose a report or a version. The program sees this mark, mends them, and removes it.
INSERT INTO marks (key) SELECT 'unrepaired' WHERE EXISTS (SELECT FROM targets);
