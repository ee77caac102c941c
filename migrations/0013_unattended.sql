-- The lists that are stored already have been shown to every reader, and stay so.
ALTER TABLE lists ADD COLUMN is_public boolean NOT NULL DEFAULT true, ADD COLUMN refresh_failure text;
ALTER TABLE lists ALTER COLUMN is_public SET DEFAULT false;

ALTER TABLE exclusions ADD COLUMN is_purged boolean NOT NULL DEFAULT false;

-- For the scans stored so far, only the clock can tell. Two scans of one list never overlap, whatever it says.
ALTER TABLE scans ADD COLUMN last_concurrent_scan integer;
UPDATE scans SET last_concurrent_scan = (
    SELECT coalesce(max(later.id), scans.id) FROM scans later
    WHERE later.id > scans.id AND later.started_at BETWEEN scans.started_at AND scans.finished_at
      AND later.id < ALL (SELECT id FROM scans next WHERE next.list_id = scans.list_id AND next.id > scans.id))
WHERE finished_at IS NOT NULL;
