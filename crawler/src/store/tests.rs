//! Finds every SQL statement in the source, and has PostgreSQL plan it against the migrated schema.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use super::Store;
use crate::postgres::scratch_database;

const PLANNED: [&str; 7] = ["SELECT", "WITH", "INSERT", "UPDATE", "DELETE", "TABLE", "VALUES"];
/// PostgreSQL cannot prepare these, so they are run.
const RUN: [&str; 10] = ["CREATE", "ALTER", "DROP", "TRUNCATE", "LOCK", "SET", "BEGIN", "ANALYZE", "NOTIFY", "LISTEN"];

/// The string literals of some source files.
#[derive(Default)]
struct Literals {
    all: Vec<String>,
    constants: BTreeMap<String, String>,
}

impl Literals {
    fn add(&mut self, tokens: TokenStream) {
        let mut constant = None;
        let mut tokens = tokens.into_iter();
        while let Some(token) = tokens.next() {
            match token {
                TokenTree::Group(group) => self.add(group.stream()),
                // An attribute, which is also what a doc comment becomes.
                TokenTree::Punct(mark) if mark.as_char() == '#' => {
                    tokens.find(|token| matches!(token, TokenTree::Group(_)));
                }
                TokenTree::Punct(mark) if mark.as_char() == ';' => constant = None,
                TokenTree::Ident(word) if word == "const" => constant = tokens.next().map(|name| name.to_string()),
                TokenTree::Literal(literal) => {
                    if let syn::Lit::Str(text) = syn::Lit::new(literal) {
                        self.all.push(text.value());
                        if let Some(name) = constant.take() {
                            let namesake = self.constants.insert(name.clone(), text.value());
                            assert!(namesake.is_none(), "two constants are named {name}");
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// Each statement, with its `{CONSTANTS}` filled in. Any other placeholder stays, and so fails as a syntax error.
    fn statements(&self) -> Vec<String> {
        let mut fragments = BTreeSet::new();
        let mut filled = Vec::new();
        for literal in &self.all {
            // `read::select` wraps any statement in another.
            let mut text = literal.replace("FROM ({sql}) found", "FROM (SELECT 1) found").replace("{{}}", "{}");
            for (name, value) in &self.constants {
                if text.contains(&format!("{{{name}}}")) {
                    text = text.replace(&format!("{{{name}}}"), value);
                    fragments.insert(value);
                }
            }
            filled.push((literal, text));
        }
        let whole = filled.iter().filter(|(literal, text)| !fragments.contains(literal) && is_sql(text));
        whole.flat_map(|(_, text)| text.split(";\n")).map(|statement| statement.trim().to_owned()).collect()
    }
}

fn first_word(text: &str) -> String {
    text.split([' ', '\n', '(', ';']).find(|word| !word.is_empty()).unwrap_or_default().to_uppercase()
}

/// Errs towards yes: text that starts with a placeholder or holds a `$1` counts too.
fn is_sql(text: &str) -> bool {
    let word = first_word(text);
    let is_keyword = PLANNED.contains(&&*word) || RUN.contains(&&*word) || word == "COPY";
    text.contains("$1") || text.trim().contains(' ') && (is_keyword || word.starts_with('{'))
}

/// The product's files under `folder`, without their tests.
fn sources(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(sources(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs")
            && !path.to_string_lossy().ends_with("tests.rs")
        {
            let text = fs::read_to_string(&path).unwrap();
            found.insert(path, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned());
        }
    }
    found
}

fn statements_in(sources: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut literals = Literals::default();
    sources.into_iter().for_each(|source| literals.add(source.parse().unwrap()));
    literals.statements()
}

async fn try_statement(db: &mut PgConnection, statement: &str) -> sqlx::Result<()> {
    let word = first_word(statement);
    if word == "COPY" {
        return db.copy_in_raw(statement).await?.abort("only its columns were to be checked").await;
    }
    let script = if RUN.contains(&&*word) {
        statement.replace("ON COMMIT DROP", "")
    } else {
        let number = |rest: &str| rest.split(|it: char| !it.is_ascii_digit()).next()?.parse::<usize>().ok();
        let used = BTreeSet::from_iter(statement.split('$').skip(1).filter_map(number));
        // PostgreSQL infers each parameter's type from its use. One more keeps the lists from being empty.
        let numbers = 1..=used.last().unwrap_or(&0) + 1;
        let types = Vec::from_iter(numbers.map(|number| if used.contains(&number) { "unknown" } else { "text" }));
        let (nulls, types) = (vec!["NULL"; types.len()].join(", "), types.join(", "));
        // Some mistakes, such as an ON CONFLICT that fits no index, show only in planning.
        format!("DEALLOCATE ALL; PREPARE checked ({types}) AS {statement}; EXPLAIN EXECUTE checked ({nulls})")
    };
    let outcome = sqlx::raw_sql(AssertSqlSafe(script)).execute(&mut *db).await;
    if word == "BEGIN" {
        sqlx::raw_sql("ROLLBACK").execute(db).await?;
    }
    outcome.map(drop)
}

pub(super) async fn migrated_database() -> PgConnection {
    let url = scratch_database().unwrap();
    Store::connect(&url).await.unwrap();
    PgConnection::connect(&url).await.unwrap()
}

/// PostgreSQL's message for each statement that it refuses, followed by the statement.
async fn refusals(mut db: PgConnection, mut statements: Vec<String>) -> Vec<String> {
    // Temporary tables must exist before the statements that use them.
    statements.sort_by_key(|statement| first_word(statement) != "CREATE");
    let mut refused = Vec::new();
    for statement in statements {
        refused.extend(try_statement(&mut db, &statement).await.err().map(|error| format!("{error}\n{statement}")));
    }
    refused
}

fn folder(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[tokio::test]
async fn every_statement_fits_the_schema() {
    let statements = statements_in(sources(&folder("src/store")).into_values());
    println!("{} statements", statements.len());
    assert!(statements.len() > 100, "the statements were not found");
    let refused = refusals(migrated_database().await, statements).await;
    assert!(refused.is_empty(), "{}", refused.join("\n\n"));
}

#[tokio::test]
async fn a_mistake_is_caught_however_the_statement_is_written() {
    let source = r##"
        /// SELECT nothing from a comment.
        const COLUMNS: &str = "SELECT id, nmae FROM targets";
        fn queries() {
            query("SELECT name FROM targets WHERE id = $1");
            query("select witheld from targets");
            query(format!("{COLUMNS} WHERE id = $1"));
            query(format!("SELECT id FROM targets ORDER BY {chosen_at_run_time}"));
            query(r#"INSERT INTO targets (name, tld) VALUES ($1, $2) ON CONFLICT (tld) DO NOTHING"#);
            copy("COPY targets (nmae) FROM STDIN");
        }"##;
    let refused = refusals(migrated_database().await, statements_in([source.to_owned()])).await;
    let causes = [r#"column "witheld""#, r#"column "nmae""#, "syntax error", "no unique", r#"column "nmae""#];
    assert_eq!(refused.len(), causes.len(), "{refused:#?}");
    assert!(refused.iter().zip(causes).all(|(refusal, cause)| refusal.contains(cause)), "{refused:#?}");
}

/// The readers' statements are planned under a role that may not read the tables behind the `visible_*` views.
#[tokio::test]
async fn no_reader_goes_around_the_filter_that_hides_a_target() {
    let mut db = migrated_database().await;
    let role = "
        CREATE ROLE reader; GRANT ALL ON ALL TABLES IN SCHEMA public TO reader;
        GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO reader;
        REVOKE ALL ON targets, publishers, skills, changes, evidence, histories, retired_skills, content_sources, served_digests FROM reader;
        SET ROLE reader";
    sqlx::raw_sql(role).execute(&mut db).await.unwrap();
    let readers = sources(&folder("src/store/read"));
    for (path, source) in &readers {
        let is_unredacted = ["read_report", "load_report", "report_json"].iter().any(|name| source.contains(name));
        assert!(!is_unredacted, "{} must get its reports from a Redactor", path.display());
    }
    let careless = r#"query("SELECT name FROM targets WHERE id = $1");"#.to_owned();
    let refused = refusals(db, statements_in(readers.into_values().chain([careless]))).await;
    assert_eq!(refused.len(), 1, "{}", refused.join("\n\n"));
    assert!(refused[0].contains("permission denied") && refused[0].ends_with("WHERE id = $1"), "{}", refused[0]);
}

#[test]
fn no_other_module_talks_to_the_database() {
    for (path, source) in sources(&folder("src")) {
        let is_allowed = path.starts_with(folder("src/store")) || path.ends_with("postgres/scratch.rs");
        assert!(is_allowed || !source.contains("sqlx::"), "{}", path.display());
    }
}

#[test]
fn items_are_taken_in_order_until_one_does_not_fit() {
    for (sizes, count) in [([4, 6, 0], 3), ([4, 7, 1], 1), ([11, 1, 1], 1), ([5, 5, 1], 2)] {
        assert_eq!(super::count_that_fit(sizes.into_iter(), 10), count, "{sizes:?}");
    }
}
