-- The hashes that npm `skills` would record for a snapshot's files. Both are null if they cannot be unpacked.
CREATE TABLE lock_hashes (
    snapshot bytea PRIMARY KEY REFERENCES snapshots ON DELETE CASCADE,
    computed_hash bytea,
    legacy_digest bytea
);
CREATE INDEX lock_hashes_by_computed_hash ON lock_hashes (computed_hash);
CREATE INDEX lock_hashes_by_legacy_digest ON lock_hashes (legacy_digest);

CREATE INDEX served_digests_by_digest ON served_digests (digest);
CREATE VIEW visible_served_digests AS
SELECT target_id, skill, digest FROM served_digests WHERE target_id NOT IN (SELECT id FROM withheld_targets);

-- SQL cannot sort paths as that client does. The program sees this mark, hashes the stored files, and removes it.
INSERT INTO marks (key) SELECT 'unhashed' WHERE EXISTS (SELECT FROM snapshots);
