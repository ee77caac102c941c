//! The API reference, built from the OpenAPI document so that it needs no script and always matches the routes.

use askama::Template;
use serde_json::Value;

use super::samples::Samples;
use crate::api::DOCUMENT;
use crate::app::App;
use crate::http::BaseUrl;
use crate::view::layout::{Layout, PageResult};
use crate::view::links::Link;
use crate::view::text;

/// A parameter, a response, or a field of a schema.
struct ReferenceRow {
    name: String,
    kind: String,
    /// The schema that `kind` names, if it has a section here.
    schema: Option<&'static str>,
    about: &'static str,
}

struct Operation {
    method: String,
    path: &'static str,
    json: &'static Value,
}

#[derive(Template)]
#[template(path = "reference.html")]
struct Reference {
    samples: Samples,
    origin: String,
    scans: Link,
}

fn words(value: &'static Value) -> &'static str {
    value.as_str().unwrap_or_default()
}

fn items(value: &'static Value) -> impl Iterator<Item = &'static Value> {
    value.as_array().into_iter().flatten()
}

fn members(value: &'static Value) -> impl Iterator<Item = (&'static String, &'static Value)> {
    value.as_object().into_iter().flatten()
}

/// Describes a schema in a few words, such as "list of Scan", and gives the name of the schema that they refer to.
fn describe(schema: &'static Value) -> (String, Option<&'static str>) {
    let within = |prefix: &str, (kind, name): (String, _)| (format!("{prefix}{kind}"), name);
    if let Some(name) = words(&schema["$ref"]).strip_prefix("#/components/schemas/") {
        let row = name.strip_prefix("Page_");
        return (row.map_or(name.to_owned(), |row| format!("page of {row}")), row.or(Some(name)));
    }
    if let Some(one) = items(&schema["oneOf"]).find(|one| one["type"] != "null") {
        let (kind, name) = describe(one);
        return (format!("{kind} or null"), name);
    }
    match (&schema["items"], &schema["additionalProperties"], &schema["type"]) {
        (item @ Value::Object(_), ..) => within("list of ", describe(item)),
        (_, value @ Value::Object(_), _) => within("map to ", describe(value)),
        (.., kinds @ Value::Array(_)) => (items(kinds).map(words).collect::<Vec<_>>().join(" or "), None),
        (.., kind) => (words(kind).to_owned(), None),
    }
}

fn entry(name: impl Into<String>, schema: &'static Value, about: &'static Value) -> ReferenceRow {
    let (kind, named) = describe(schema);
    let nested = || items(&schema["oneOf"]).find_map(|one| one["description"].as_str()).unwrap_or_default();
    ReferenceRow { name: name.into(), kind, schema: named, about: about.as_str().unwrap_or_else(nested) }
}

fn fields(schema: &'static Value) -> Vec<ReferenceRow> {
    let own = members(&schema["properties"]).map(|(name, field)| entry(name, field, &field["description"]));
    let inherited = items(&schema["allOf"]).flat_map(|part| match part.get("$ref") {
        Some(_) => vec![entry("(all fields of)", part, &Value::Null)],
        None => fields(part),
    });
    inherited.chain(own).collect()
}

impl Operation {
    fn word(&self, key: &str) -> &'static str {
        words(&self.json[key])
    }

    fn entries(&self) -> Vec<ReferenceRow> {
        let json = |holder: &'static Value| &holder["content"]["application/json"]["schema"];
        let parameters = items(&self.json["parameters"]).map(|one| {
            let name = words(&one["name"]);
            let name = if one["in"] == "path" { format!("{{{name}}}") } else { format!("?{name}") };
            entry(name, &one["schema"], &one["description"])
        });
        let body = self.json.get("requestBody").map(|body| entry("body", json(body), &Value::Null));
        let answers = members(&self.json["responses"]).filter(|(status, _)| status.starts_with('2'));
        let answers = answers.map(|(status, one)| entry(format!("→ {status}"), json(one), &one["description"]));
        parameters.chain(body).chain(answers).collect()
    }
}

impl Reference {
    fn introduction(&self) -> impl Iterator<Item = &'static str> {
        words(&DOCUMENT["info"]["description"]).split("\n\n")
    }

    fn groups(&self) -> Vec<(&'static str, Vec<Operation>)> {
        let tagged = |tag: &'static str| {
            let operations = members(&DOCUMENT["paths"]).flat_map(|(path, methods)| {
                members(methods).map(|(method, json)| Operation { method: method.to_uppercase(), path, json })
            });
            (tag, operations.filter(|operation| operation.json["tags"][0] == tag).collect())
        };
        items(&DOCUMENT["tags"]).map(|tag| tagged(words(&tag["name"]))).collect()
    }

    /// Name, description, the values it may take, and its fields.
    fn schemas(&self) -> Vec<(&'static String, &'static str, Vec<&'static str>, Vec<ReferenceRow>)> {
        let schemas = members(&DOCUMENT["components"]["schemas"]).filter(|(name, _)| !name.starts_with("Page_"));
        schemas
            .map(|(name, it)| (name, words(&it["description"]), items(&it["enum"]).map(words).collect(), fields(it)))
            .collect()
    }
}

pub(super) async fn show(app: App, BaseUrl(origin): BaseUrl, here: Link) -> PageResult {
    let (samples, scans) = (Samples::of(&app).await?, here.choice().at("/scans"));
    Layout::new(&app, "/api", "API").keeping(&here).around(&Reference { samples, origin, scans })
}
