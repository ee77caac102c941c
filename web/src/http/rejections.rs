//! Says in plain words what is wrong with a part of an address.

use axum::extract::path::ErrorKind;
use axum::extract::rejection::PathRejection;

use crate::problem::Problem;

/// What a parameter takes, where its type's own complaint would be about digits and bits.
fn range_of(name: &str) -> Option<&'static str> {
    Some(match name {
        "limit" => "a whole number from 1 to 1000",
        "weeks" => "a whole number from 0 to 65535",
        "scan" | "ruleset" | "version" | "file" | "from" | "to" => "a whole number from 1 to 2147483647",
        "min_days" | "max_days" => "a whole number from 0 to 4294967295",
        "conclusive" | "differs" | "distinct" | "generated" | "listed" | "name_shared" | "publishing" => {
            "`true` or `false`"
        }
        _ => return None,
    })
}

pub(super) fn of_query(error: &serde_path_to_error::Error<serde_urlencoded::de::Error>) -> Problem {
    let (name, complaint) = (error.path().to_string(), error.inner().to_string());
    Problem::bad_request(match (range_of(&name), complaint.split_once("expected ")) {
        _ if error.path().iter().next().is_none() => format!("A parameter is wrong: {complaint}."),
        (Some(range), _) => format!("`{name}` must be {range}."),
        (None, Some((_, expected))) => format!("`{name}` must be {expected}."),
        (None, None) => format!("`{name}` is wrong: {complaint}."),
    })
}

pub(super) fn of_path(rejection: &PathRejection) -> Problem {
    match rejection {
        PathRejection::FailedToDeserializePathParams(failure) => match failure.kind() {
            ErrorKind::ParseErrorAtKey { value, .. }
            | ErrorKind::ParseErrorAtIndex { value, .. }
            | ErrorKind::ParseError { value, .. } => {
                Problem::bad_request(format!("`{value}` in the address must be a whole number from 1 to {}.", i32::MAX))
            }
            _ => Problem::new(rejection.status(), rejection.body_text()),
        },
        _ => Problem::new(rejection.status(), rejection.body_text()),
    }
}
