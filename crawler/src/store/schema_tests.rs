//! Keeps docs/schema.sql in step with the migrations. Its comments are written by hand, and carried over.

use std::collections::HashMap;
use std::fs;

use super::tests::migrated_database;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/schema.sql");

/// Each table or view by name, with the lines of its definition.
const DEFINITIONS: &str = "
    SELECT relname::text, ARRAY[format('CREATE %s %s (', CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END, relname)] || ARRAY(
        SELECT concat('    ', attname, ' ', format_type(atttypid, atttypmod), CASE WHEN attnotnull THEN ' NOT NULL' END,
                      ' DEFAULT ' || pg_get_expr(adbin, adrelid), CASE WHEN attidentity <> '' THEN ' GENERATED AS IDENTITY' END, ',')
        FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
        WHERE attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum) || ARRAY(
        SELECT '    ' || pg_get_constraintdef(oid, true) || ',' FROM pg_constraint
        WHERE conrelid = pg_class.oid AND contype <> 'n' ORDER BY contype <> 'p', pg_get_constraintdef(oid) COLLATE \"C\"
    ) || text ');' || ARRAY(
        SELECT replace(replace(pg_get_indexdef(indexrelid), 'public.', ''), ' USING btree', '') || ';' FROM pg_index
        WHERE indrelid = pg_class.oid AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid)
        ORDER BY indexrelid::regclass::text COLLATE \"C\")
    FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p', 'v') AND NOT relispartition
    AND relname !~ '^_sqlx' ORDER BY relkind = 'v', relname";

/// What a line declares: a column by its first word, and anything else by all of it.
fn subject(line: &str) -> &str {
    line.strip_prefix("    ").and_then(|column| column.split(' ').next()).unwrap_or(line)
}

#[tokio::test]
async fn the_schema_page_is_in_step_with_the_migrations() {
    let old = fs::read_to_string(PAGE).unwrap();
    let (preface, body) = old.split_once("\n\n").unwrap();
    let (mut comments, mut comment, mut table) = (HashMap::new(), String::new(), "");
    for line in body.lines() {
        if line.trim_start().starts_with("--") {
            comment += &format!("{line}\n");
            continue;
        }
        table = line.strip_suffix(" (").and_then(|start| start.rsplit(' ').next()).unwrap_or(table);
        comments.entry((table, subject(line))).or_insert(std::mem::take(&mut comment));
    }
    let mut page = format!("{preface}\n");
    let definitions: Vec<(String, Vec<String>)> =
        sqlx::query_as(DEFINITIONS).fetch_all(&mut migrated_database().await).await.unwrap();
    for (table, lines) in &definitions {
        page.push('\n');
        for line in lines {
            page += &format!("{}{line}\n", comments.remove(&(&**table, subject(line))).unwrap_or_default());
        }
    }
    let page = page.replace(",\n);", "\n);");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, &page).unwrap();
    }
    assert!(fs::read_to_string(PAGE).unwrap() == page, "docs/schema.sql is stale: run UPDATE_DOCS=1 cargo test");
    assert!(!page.contains("\n\nCREATE"), "a table or view in docs/schema.sql needs a comment");
}
