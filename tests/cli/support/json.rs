//! Reading reports and rows.

use serde_json::Value;

pub(crate) fn codes(report: &Value) -> Vec<&str> {
    report["findings"].as_array().unwrap().iter().map(|finding| finding["code"].as_str().unwrap()).collect()
}

/// The fields of a row that are not null, as words.
pub(crate) fn words(row: &Value, fields: &[&str]) -> String {
    let values = fields.iter().map(|field| row.pointer(&format!("/{field}")).unwrap_or(&Value::Null));
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    Vec::from_iter(values.filter(|value| !value.is_null()).map(word)).join(" ")
}
