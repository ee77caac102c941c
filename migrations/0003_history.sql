-- A history that follows every copy of a skill and can be replayed, searches in any script, and whole opt-outs.

----------------------------------------------------------------------------------------------------------- History

-- The order in which scans entered the history. It is null for a scan that does not count.
ALTER TABLE scans ADD COLUMN counted_as integer UNIQUE;
UPDATE scans SET counted_as = place
FROM (SELECT id AS scan, row_number() OVER (ORDER BY finished_at, id) AS place FROM scans WHERE state = 'complete') ordered
WHERE id = scan;

-- What is known of one channel of a publisher. A missing row is made anew from the results, so any may be deleted.
CREATE TABLE histories (
    target_id integer NOT NULL, -- publishers
    channel text NOT NULL,
    -- A changes::ChannelHistory.
    json text NOT NULL,
    -- While a withdrawal awaits a second scan: the last scan whose result stands.
    trusted_scan_id integer, -- scans
    PRIMARY KEY (target_id, channel)
);

-- As in `members`, where it is part of the key. It is null only until the program has caught up with this migration.
ALTER TABLE publishers ADD COLUMN shard integer;

-- A snapshot's key was model::Skill::content, and is now model::Skill::snapshot, which also covers executable bits.
ALTER TABLE snapshots RENAME COLUMN content TO id;
ALTER TABLE snapshots ADD COLUMN content bytea;
ALTER TABLE snapshot_files RENAME COLUMN content TO snapshot;
UPDATE snapshots SET content = id;
UPDATE snapshots SET id = rekeyed.id FROM (
    SELECT snapshot, sha256(string_agg(
        convert_to(path, 'UTF8') || '\x00'::bytea
        || convert_to(encode(sha256, 'hex') || CASE WHEN executable THEN ' x' ELSE '' END || chr(10), 'UTF8'),
        '' ORDER BY position)) AS id
    FROM snapshot_files GROUP BY snapshot HAVING bool_or(executable)) rekeyed
WHERE content = rekeyed.snapshot;
UPDATE snapshot_files SET snapshot = id FROM snapshots WHERE snapshot = content AND id <> content;
ALTER TABLE snapshots ALTER COLUMN content SET NOT NULL;
CREATE INDEX snapshots_by_content ON snapshots (content);
CREATE INDEX snapshot_files_by_body ON snapshot_files (sha256) INCLUDE (snapshot) WHERE has_text;

-- The snapshot that a report means by `key`. One of ruleset 1 knows only its content.
CREATE FUNCTION stored_snapshot(key bytea) RETURNS snapshots LANGUAGE sql STABLE STRICT
RETURN (SELECT snapshots FROM snapshots WHERE id = key OR content = key ORDER BY id <> key LIMIT 1);

ALTER TABLE skill_versions
    ADD COLUMN snapshot bytea, -- snapshots
    -- The snapshot that it replaced at the same path, with which it is compared.
    ADD COLUMN replaces bytea, -- snapshots
    -- Null for a version that an earlier release stored.
    ADD COLUMN source text,
    -- A changes::Flaw.
    ADD COLUMN flaw text;
UPDATE skill_versions SET snapshot = id FROM snapshots WHERE snapshots.content = skill_versions.content;
UPDATE skill_versions later SET replaces = earlier.snapshot FROM skill_versions earlier
WHERE earlier.skill_id = later.skill_id AND earlier.number = later.number - 1;
ALTER TABLE skill_versions ALTER COLUMN snapshot SET NOT NULL;
CREATE INDEX skill_versions_by_snapshot ON skill_versions (snapshot) INCLUDE (skill_id);

ALTER TABLE skills
    -- What was last served, sound or not.
    ADD COLUMN snapshot bytea, -- snapshots
    -- Whether `content` is still what is served.
    ADD COLUMN is_intact boolean NOT NULL DEFAULT false;
UPDATE skills SET snapshot = snapshots.id, is_intact = digest IN ('verified', 'none')
FROM snapshots WHERE snapshots.content = skills.content;

ALTER TABLE changes
    ADD COLUMN source text,
    -- The skill's version that came with it.
    ADD COLUMN version integer,
    -- A description as it was and is, or in `after` what an exposure gained.
    ADD COLUMN before text,
    ADD COLUMN after text,
    -- When readers could first see it, which can be long after `seen_at`.
    ADD COLUMN recorded_at timestamptz;
UPDATE changes SET
    recorded_at = coalesce((SELECT finished_at FROM scans WHERE id = changes.scan_id), seen_at),
    version = (SELECT max(number) FROM skills JOIN skill_versions ON skill_id = skills.id
               WHERE skills.target_id = changes.target_id AND skills.channel = changes.channel
                 AND skills.name = changes.skill COLLATE "C" AND skill_versions.scan_id = changes.scan_id);
ALTER TABLE changes ALTER COLUMN recorded_at SET NOT NULL;

------------------------------------------------------------------------------------------------------------ Search

-- Takes words as search::words splits them, and adds their English stems.
CREATE FUNCTION with_stems(words tsvector) RETURNS tsvector LANGUAGE sql IMMUTABLE
RETURN words || strip(to_tsvector('english', array_to_string(tsvector_to_array(words), ' ')));

-- For a skill's text that is not in UTF-8: the same text in UTF-8.
ALTER TABLE bodies ADD COLUMN recoded bytea;

-- A search::signature of each part of a skill's text. A search for a string reads only the texts that may hold it.
CREATE TABLE text_signatures (
    sha256 bytea NOT NULL, -- bodies
    part integer NOT NULL,
    bits bytea NOT NULL,
    PRIMARY KEY (sha256, part)
);
-- They do not compress, and a search reads them all.
ALTER TABLE text_signatures ALTER COLUMN bits SET STORAGE PLAIN;

-------------------------------------------------------------------------------------------------------- Opting out

-- Every host and address from which a publisher's stored content came. Excluding any of them withholds the target.
CREATE TABLE content_sources (
    target_id integer NOT NULL, -- publishers
    source text COLLATE "C" NOT NULL,
    PRIMARY KEY (target_id, source)
);

-- The addresses that answered. Null for a check that an earlier release made.
ALTER TABLE checks ADD COLUMN addresses inet[];

-- SQL cannot split words, sign texts or read reports as the program does. It sees this mark, does so, and removes it.
INSERT INTO marks (key) SELECT 'unindexed' WHERE EXISTS (SELECT FROM publishers) OR EXISTS (SELECT FROM snapshots);
