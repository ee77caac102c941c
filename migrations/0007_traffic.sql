-- What each scan cost the sites. These stay null for the scans that ran before it was measured.
ALTER TABLE scans
    ADD COLUMN requests bigint,
    -- Of the answers' heads and bodies, as they were sent.
    ADD COLUMN bytes bigint,
    ADD COLUMN busiest_address_requests bigint,
    -- While the scan is unfinished: the requests so far to each of its busiest addresses.
    ADD COLUMN crowds jsonb;
ALTER TABLE scans
    ALTER COLUMN requests SET DEFAULT 0,
    ALTER COLUMN bytes SET DEFAULT 0,
    ALTER COLUMN busiest_address_requests SET DEFAULT 0;

-- Targets that were set aside go back on the queue while the list is still under way, a few for each address at a time.
CREATE INDEX waiting_to_deal ON waiting (scan_id, address, not_before) WHERE batch_id IS NULL;
