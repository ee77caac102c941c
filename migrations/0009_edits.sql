-- What lets a server tell, with one small query, whether an answer that it made earlier is still right.

-- The latest transactions that changed what readers can see. The set of rows differs after each such commit, and never
-- comes back. A counter would do the same, but every writer would have to wait for its one row.
CREATE TABLE edits (
    -- Whether it changed only how far an unfinished scan has got.
    is_progress boolean NOT NULL,
    made_in xid8 NOT NULL,
    PRIMARY KEY (is_progress, made_in)
);

CREATE FUNCTION note_edit() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    of_progress boolean := false;
BEGIN
    -- Every batch updates its scan's row as it stores its results.
    IF TG_TABLE_NAME = 'scans' AND TG_OP = 'UPDATE' THEN
        of_progress := NEW.state = OLD.state AND NEW.state IN ('queued', 'running', 'paused');
    END IF;
    INSERT INTO edits VALUES (of_progress, pg_current_xact_id()) ON CONFLICT DO NOTHING;
    IF FOUND THEN
        DELETE FROM edits WHERE is_progress = of_progress AND made_in IN (
            SELECT made_in FROM edits WHERE is_progress = of_progress AND made_in <> pg_current_xact_id()
            FOR UPDATE SKIP LOCKED);
    END IF;
    RETURN NULL;
END $$;

-- These are watched by row, because scans and starting programs run statements on them that mostly change none.
CREATE TRIGGER note_edit AFTER INSERT OR UPDATE OR DELETE ON marks FOR EACH ROW EXECUTE FUNCTION note_edit();
CREATE TRIGGER note_edit AFTER INSERT OR UPDATE OR DELETE ON scans FOR EACH ROW EXECUTE FUNCTION note_edit();
CREATE TRIGGER note_edit AFTER INSERT ON publishers FOR EACH ROW EXECUTE FUNCTION note_edit();
CREATE TRIGGER note_edit AFTER UPDATE ON targets FOR EACH ROW EXECUTE FUNCTION note_edit();

CREATE TRIGGER note_new_targets AFTER INSERT ON targets EXECUTE FUNCTION note_edit();

DO $$
DECLARE
    watched text;
BEGIN
    FOREACH watched IN ARRAY ARRAY[
        'changes', 'editions', 'exclusions', 'fault_lifetimes', 'fault_spans', 'lists', 'rejudged', 'rolls',
        'shared_names', 'skill_cohorts', 'skill_versions', 'skills', 'tld_totals']
    LOOP
        EXECUTE format('CREATE TRIGGER note_edit AFTER INSERT OR UPDATE OR DELETE ON %I EXECUTE FUNCTION note_edit()', watched);
    END LOOP;
END $$;
