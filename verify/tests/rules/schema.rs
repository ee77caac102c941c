//! The JSON Schema for the index accepts just the indexes in which the rules find no error.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;
use testsite::build::SCHEMA;

use super::*;

/// The errors that can be seen in an index without fetching what it lists.
const ABOUT_THE_INDEX: [&str; 10] = [
    "index-shape",
    "schema-missing",
    "schema-unknown",
    "draft-format",
    "field-missing",
    "name-invalid",
    "type-unknown",
    "description-invalid",
    "url-invalid",
    "digest-malformed",
];

fn assert_agreement() -> impl Fn(&Value) {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    let schema = std::fs::read(format!("{}/index.schema.json", vectors::FOLDER)).unwrap();
    compiler.add_resource("urn:index", serde_json::from_slice(&schema).unwrap()).unwrap();
    let compiled = compiler.compile("urn:index", &mut schemas).unwrap();
    move |document| {
        let report = report_of(publisher("a.test").route(INDEX, Reply::json(document)));
        let has_error =
            items(&report, "findings").any(|found| ABOUT_THE_INDEX.iter().any(|code| found["code"] == *code));
        let is_sound = report["indexes"][0]["format"] == "v0.2.0" && !has_error;
        assert_eq!(schemas.validate(document, compiled).is_ok(), is_sound, "{document}: {}", gist(&report));
    }
}

fn with_field(key: &str, value: Value) -> Value {
    let mut entry = knots().entry();
    entry[key] = value;
    index([entry])
}

#[test]
fn they_agree_on_the_shape_and_on_each_limit() {
    let agree = assert_agreement();
    let entry = knots().entry();
    for document in [
        index([]),
        json!({"$schema": SCHEMA, "own": 1, "skills": [entry]}),
        json!({"skills": [entry]}),
        json!({"skills": [knots().legacy_entry()]}),
        json!({"$schema": null, "skills": [entry]}),
        json!({"$schema": format!("{SCHEMA}#"), "skills": [entry]}),
        json!({"$schema": SCHEMA}),
        json!({"$schema": SCHEMA, "skills": {"knots": entry}}),
        json!([entry]),
        index([Value::Null]),
        index([json!({})]),
        index([entry.clone(), entry.clone()]),
    ] {
        agree(&document);
    }
    let hex = "0123456789abcdef".repeat(4);
    let texts = [
        "",
        " ",
        "\u{a0}\u{85}\u{3000}",
        "\u{feff}",
        "a\n",
        "skill-md",
        "archive",
        "Archive",
        &"a".repeat(64),
        &"a".repeat(65),
        &"🪢".repeat(1024),
        &"a".repeat(1025),
        &format!("sha256:{hex}"),
        &format!("sha256:{hex}\n"),
        &format!("sha256:{hex}0"),
        &format!("sha256:{}", hex.to_uppercase()),
        &hex,
        "../a.md",
        "/a b.md?c#d",
        "//b.test/a",
        "HTTP://b.test:81/a@b",
        "https://",
        "https://me@b.test/a",
        "//me:pw@b.test",
        "file:///a",
        "data:text/plain,a",
        "ftp://b.test/a",
        "a:b",
        "./a:b",
    ];
    for key in ["name", "type", "description", "url", "digest", "own"] {
        let values = texts.iter().map(|text| json!(text)).chain([json!(null), json!(1), json!(["a"]), json!({})]);
        values.for_each(|value| agree(&with_field(key, value)));
    }
}

#[test]
fn they_agree_on_generated_fields() {
    let agree = assert_agreement();
    let fields = prop_oneof![
        (Just("name"), "[a1Bé_-]{0,5}|[a-]{60,66}"),
        (Just("description"), "[ \t\n\u{a0}\u{2003}a]{0,3}"),
        (
            Just("url"),
            "(https?://|HTTPS://|//|ftp://|mailto:)(me@)?b\\.test(:81)?(/[a@:.]{0,3})?|[a./?#]?(/a|a|\\.){0,3}"
        ),
        (Just("digest"), "(sha256:|SHA256:|sha256-)[0-9a-f]{63,64}[0Ag]?"),
    ];
    let mut runner = TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 1000,
        ..Config::default()
    });
    let check = |(key, text): (&str, String)| {
        agree(&with_field(key, text.into()));
        Ok(())
    };
    runner.run(&fields, check).unwrap();
}
