-- Deleting a scan must find what only that scan used, without reading every other.

-- Only publishers have evidence, so this is small.
CREATE INDEX results_by_report ON results (report_id) WHERE evidence_id IS NOT NULL;

-- The digests that stand as values of `key` anywhere in compact JSON. A regular expression takes 25 times as long.
CREATE FUNCTION digests_in(document text, key text) RETURNS SETOF bytea LANGUAGE sql IMMUTABLE AS $$
    SELECT decode(hex, 'hex')
    FROM string_to_table(document, '"' || key || '":"sha256:') WITH ORDINALITY AS parts (part, place), left(part, 64) AS hex
    WHERE place > 1 AND length(hex) = 64 AND ltrim(hex, '0123456789abcdef') = ''
$$;
