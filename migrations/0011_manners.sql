-- Witnesses that take turns, rates that workers share, and the key that signs requests.

CREATE TABLE witnesses (
    scan_id integer NOT NULL REFERENCES scans ON DELETE CASCADE,
    target text NOT NULL,
    dials_left integer NOT NULL,
    position bigint GENERATED ALWAYS AS IDENTITY,
    PRIMARY KEY (scan_id, target)
);
CREATE INDEX witnesses_in_turn ON witnesses (scan_id, dials_left DESC, position);
INSERT INTO witnesses (scan_id, target, dials_left) SELECT DISTINCT id, unnest(witnesses), 0 FROM scans;
ALTER TABLE scans DROP COLUMN witnesses;

ALTER TABLE waiting ADD COLUMN was_unreached boolean NOT NULL DEFAULT false;

CREATE TABLE slowdowns (
    address inet PRIMARY KEY,
    rate double precision NOT NULL,
    resumes_at timestamptz NOT NULL
);

CREATE TABLE signing_keys (
    id integer PRIMARY KEY,
    seed bytea NOT NULL,
    signs_from timestamptz NOT NULL
);
