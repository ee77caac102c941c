ALTER TABLE scans ADD COLUMN busiest_hosts jsonb, ADD COLUMN busiest_host_requests bigint NOT NULL DEFAULT 0;

-- The part of a history that concerns one skill which is no longer listed.
CREATE TABLE retired_skills (
    target_id integer NOT NULL,
    channel text NOT NULL,
    name text COLLATE "C" NOT NULL,
    json text NOT NULL,
    PRIMARY KEY (target_id, channel, name),
    FOREIGN KEY (target_id, channel) REFERENCES histories ON DELETE CASCADE
);
