-- Scans that could not see: holding and retracting them, and saying who kept us out.

ALTER TABLE scans
    DROP CONSTRAINT scans_state_check,
    ADD CONSTRAINT scans_state_check
        CHECK (state IN ('queued', 'running', 'paused', 'held', 'complete', 'retracted', 'cancelled')),
    -- Why it was held. It stays after the scan is accepted, so that readers of its figures are warned.
    ADD COLUMN hold_reason text,
    ADD COLUMN retraction_reason text;

-- For each network, the members there that refused us or never answered. A finished scan keeps only the largest.
CREATE TABLE refusals (
    scan_id integer NOT NULL REFERENCES scans,
    network cidr NOT NULL,
    targets integer NOT NULL,
    PRIMARY KEY (scan_id, network)
);

-- A worker from before this migration does not know that it must leave other rulesets' scans alone. It names no
-- ruleset, so it can hold no lease, and the constraint's name tells its operator why.
ALTER TABLE workers
    ADD COLUMN ruleset integer,
    ADD CONSTRAINT "this worker is older than the database: upgrade it" CHECK (ruleset IS NOT NULL) NOT VALID;
