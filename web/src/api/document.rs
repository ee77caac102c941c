//! The OpenAPI document: what the routes declare, and what the middleware adds to every one of them.

use serde_json::{Value, json};
use skillcensus_crawler::statistics::{Band, Facet, MemberNote, Stage};
use utoipa::OpenApi;

use crate::params::fixed_values;
use crate::problem;
use crate::problem::Problem;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "skillcensus",
        version = "1",
        license(name = "Apache-2.0", identifier = "Apache-2.0"),
        description = "The census of Agent Skills on the web. No key is needed, and any web page may read it.\n\n\
            A list is `{\"data\": [...], \"next\": ...}`. Pass `next` as `cursor` until it is null. An empty \
            parameter counts as left out, and an unknown one is refused. Errors are `application/problem+json`. \
            Answers carry an `ETag` for `If-None-Match`, and a 429 carries `Retry-After`.\n\n\
            Fields may be added, and sets of values (codes, causes, states, kinds) may grow. Any text that came from \
            a site is untrusted. Sites that have opted out are left out of every row, and stay in the totals."
    ),
    tags((name = "Scans"), (name = "Downloads"), (name = "Domains"), (name = "Skills"), (name = "Rules"), (name = "Checks")),
    components(schemas(Problem, Band, Facet, MemberNote, Stage))
)]
pub(super) struct ApiDoc;

const PROBLEMS: [(&str, &str); 4] = [
    ("400", "A parameter is wrong."),
    ("404", "There is no such thing, or it is withheld."),
    ("429", "Too many requests. See `Retry-After`."),
    ("503", "Not just now. See `Retry-After`."),
];

pub(super) fn complete(declared: utoipa::openapi::OpenApi) -> Value {
    let mut document = json!(declared);
    let paths = document["paths"].as_object_mut().into_iter().flat_map(|paths| paths.values_mut());
    for (method, operation) in paths.filter_map(Value::as_object_mut).flatten() {
        add_shared_responses(method, &mut operation["responses"]);
        operation.get_mut("parameters").and_then(Value::as_array_mut).into_iter().flatten().for_each(list_values);
    }
    document
}

fn add_shared_responses(method: &str, responses: &mut Value) {
    if method == "get" {
        responses["304"] = json!({"description": "The copy named by `If-None-Match` is still current."});
    }
    for (status, description) in PROBLEMS {
        responses[status] = json!({"description": description});
    }
    for (_, response) in responses.as_object_mut().into_iter().flatten().filter(|(status, _)| status.as_str() >= "400")
    {
        response["content"] = json!({problem::MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}});
    }
}

fn list_values(parameter: &mut Value) {
    let facet = parameter["name"].as_str().and_then(|name| name.parse().ok());
    if let Some(values) = facet.and_then(fixed_values) {
        parameter["schema"]["enum"] = json!(values);
    }
}
