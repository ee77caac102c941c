-- Years of data: `results` is partitioned by scan, and old scans can be pruned.
--
-- Each new scan gets a partition. A query over all scans has to plan and lock every one, so finished scans that have few
-- rows are later gathered into shared partitions (store::partitions). There is no default partition, because adding
-- another beside it would have to wait for every reader, such as a backup.

-- When the results of its targets that had never published were dropped.
ALTER TABLE scans ADD COLUMN pruned_at timestamptz;
-- How many of `targets` no longer have a row in `results`.
ALTER TABLE cohorts ADD COLUMN pruned integer NOT NULL DEFAULT 0;

ALTER TABLE results RENAME TO unpartitioned;
CREATE TABLE results (LIKE unpartitioned) PARTITION BY LIST (scan_id);

DO $$
DECLARE
    ids integer[];
BEGIN
    FOR ids IN
        SELECT array_agg(id ORDER BY id) FROM (
            SELECT id, is_small, row_number() OVER (PARTITION BY is_small ORDER BY id) - 1 AS place FROM (
                SELECT id, finished_at IS NOT NULL AND
                           (SELECT coalesce(sum(targets), 0) FROM cohorts WHERE scan_id = scans.id) < 20000 AS is_small
                FROM scans) sized) placed
        GROUP BY is_small, CASE WHEN is_small THEN place / 25 ELSE place END
    LOOP
        EXECUTE format('CREATE TABLE results_%s PARTITION OF results FOR VALUES IN (%s)', ids[1], array_to_string(ids, ', '));
    END LOOP;
END $$;

-- The indexes are built afterwards, which is several times quicker.
INSERT INTO results SELECT * FROM unpartitioned;
DROP TABLE unpartitioned;
ALTER TABLE results ADD PRIMARY KEY (scan_id, target_id);
CREATE INDEX results_by_cohort ON results (cohort_id, target_id);
CREATE INDEX results_by_rank ON results (cohort_id, (rank / 1024)) WHERE rank IS NOT NULL;
ANALYZE results;

-- Attaching a table, unlike creating it as a partition, waits for no reader or writer.
CREATE FUNCTION add_partition() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE TABLE results_%s (LIKE results INCLUDING INDEXES)', NEW.id);
    EXECUTE format('ALTER TABLE results ATTACH PARTITION results_%1$s FOR VALUES IN (%1$s)', NEW.id);
    RETURN NULL;
END $$;
CREATE TRIGGER add_partition AFTER INSERT ON scans FOR EACH ROW EXECUTE FUNCTION add_partition();

-- Each partition, with the scans that it was made for. Some of those may have been deleted since.
CREATE VIEW partitions AS
SELECT relname::text AS name,
       string_to_array(substring(pg_get_expr(relpartbound, 0) FROM '\((.*)\)'), ',')::integer[] AS scan_ids
FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE inhparent = 'results'::regclass;

-- Drops partitions, and puts the table `repacked` in their place for the scans `kept`, if there are any.
CREATE FUNCTION replace_partitions(outdated text[], kept integer[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    fresh text := format('results_%s_%s', kept[1], pg_current_xact_id());
    one text;
BEGIN
    LOCK TABLE ONLY results IN ACCESS EXCLUSIVE MODE;
    FOREACH one IN ARRAY outdated LOOP
        EXECUTE format('DROP TABLE %I', one);
    END LOOP;
    IF kept = '{}' THEN
        DROP TABLE repacked;
        RETURN;
    END IF;
    FOR one IN SELECT relname FROM pg_index JOIN pg_class ON oid = indexrelid WHERE indrelid = to_regclass('repacked') LOOP
        EXECUTE format('ALTER INDEX %I RENAME TO %I', one, replace(one, 'repacked', fresh));
    END LOOP;
    EXECUTE format('ALTER TABLE repacked RENAME TO %I', fresh);
    EXECUTE format('ALTER TABLE results ATTACH PARTITION %I FOR VALUES IN (%s)', fresh, array_to_string(kept, ', '));
END $$;
