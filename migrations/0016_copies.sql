ALTER TABLE skills
    ADD COLUMN other_snapshot bytea,
    ADD COLUMN entry_search tsvector NOT NULL DEFAULT '',
    ADD COLUMN last_version integer NOT NULL DEFAULT 0;
UPDATE skills SET last_version = coalesce((SELECT max(number) FROM skill_versions WHERE skill_id = skills.id), 0);
CREATE INDEX skills_by_entry_word ON skills USING gin (entry_search);
CREATE OR REPLACE VIEW visible_skills AS SELECT * FROM skills WHERE target_id NOT IN (SELECT id FROM withheld_targets);

-- A site's page tells of its latest check.
CREATE TRIGGER note_edit AFTER UPDATE ON checks FOR EACH ROW WHEN (NEW.state = 'complete') EXECUTE FUNCTION note_edit();
CREATE TRIGGER note_deletion AFTER DELETE ON checks FOR EACH ROW EXECUTE FUNCTION note_edit();

-- SQL cannot split words as the program does. The program sees this mark, indexes the skills anew, and removes it.
INSERT INTO marks (key) SELECT 'unfolded' WHERE EXISTS (SELECT FROM skills);
