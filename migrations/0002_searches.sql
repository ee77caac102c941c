-- Searches that may have to pass over every publisher or skill read these, and leave the wide tables alone.

ALTER TABLE publishers ADD COLUMN name text COLLATE "C";
UPDATE publishers SET name = (SELECT name FROM targets WHERE id = target_id);
ALTER TABLE publishers ALTER COLUMN name SET NOT NULL;
CREATE INDEX publishers_by_name ON publishers (name) INCLUDE (target_id);

DROP INDEX skills_by_name;
CREATE INDEX skills_by_name ON skills (name, id) INCLUDE (target_id, channel, digest, exposes, content, listed);
-- Only pages that a vacuum has passed since their last change can be answered from the index.
ALTER TABLE skills SET (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_insert_scale_factor = 0.01);
-- A few names stand on thousands of sites. Left to its average, the planner would look one skill up by name alone.
ALTER TABLE skills ALTER COLUMN name SET (n_distinct = 100);
