-- What figures over many scans need, so that no page has to read the scans' results.

-- The operator's label for where the scan ran from.
ALTER TABLE scans ADD COLUMN vantage text;

-- Which of a list's members one scan saw on one channel. Each complete scan has a row for every channel. A missing row
-- is made anew from the results when a program connects.
CREATE TABLE rolls (
    scan_id integer NOT NULL REFERENCES scans ON DELETE CASCADE,
    channel text NOT NULL,
    -- Each is a statistics::TargetSet, which has one bit for each target's id.
    conclusive bytea NOT NULL,
    publishing bytea NOT NULL,
    -- A statistics::Symptoms for each publisher that has any, by the target's id.
    symptoms text NOT NULL,
    PRIMARY KEY (scan_id, channel)
);

-- The statistics::FaultLifetime of each code, from the list's complete scans up to this one.
CREATE TABLE fault_lifetimes (
    scan_id integer PRIMARY KEY REFERENCES scans ON DELETE CASCADE,
    json text NOT NULL
);
