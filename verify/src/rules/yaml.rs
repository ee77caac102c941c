//! YAML as the clients read it, turned into JSON values. Whatever is valid must come through, however odd.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use serde_saphyr::{Error, MergeKeyPolicy, Options};

/// Far more than real frontmatter repeats through aliases, and quick to reach for a file built to expand.
const MAX_ALIASED_EVENTS: usize = 20_000;
const MAX_ALIASED_BYTES: usize = 1 << 20;

/// The parser's own words are meant for programmers, so only the kind of its error is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum YamlFault {
    Syntax,
    RepeatedKey,
    /// Aliases or nesting go past our limits.
    Runaway,
}

/// The error has its line, from 1.
pub(crate) fn parse(yaml: &str) -> Result<Value, (YamlFault, u32)> {
    parse_with(yaml, Options::default())
}

/// As [`parse`], but with nothing that YAML 1.2 dropped or forbids: `<<` is a key like any other, and what is in
/// brackets must be indented.
pub(crate) fn parse_strictly(yaml: &str) -> Result<Value, (YamlFault, u32)> {
    let mut options = Options::default();
    (options.merge_keys, options.strict_indentation) = (MergeKeyPolicy::AsOrdinary, true);
    parse_with(yaml, options)
}

fn parse_with(yaml: &str, mut options: Options) -> Result<Value, (YamlFault, u32)> {
    // YAML 1.2: `no` and `1_000` are text.
    (options.strict_booleans, options.allow_numeric_underscores) = (true, false);
    options.non_finite_float_policy = serde_saphyr::options::NonFiniteFloatPolicy::AsString;
    (options.ignore_binary_tag_for_string, options.with_snippet) = (true, false);
    options.alias_limits.max_total_replayed_events = MAX_ALIASED_EVENTS;
    if let Some(budget) = &mut options.budget {
        budget.enforce_alias_anchor_ratio = false;
        // An escape can stand for more bytes than it takes.
        budget.max_total_scalar_bytes = 2 * yaml.len() + MAX_ALIASED_BYTES;
    }
    match serde_saphyr::from_str_with_options(yaml, options.clone()) {
        Ok(LenientValue(value)) => Ok(value),
        // The parser gives a timestamp only to a caller that expects one there.
        Err(Error::TaggedScalarCannotDeserializeIntoString { .. }) if yaml.contains("!!timestamp") => {
            parse_with(&yaml.replace("!!timestamp", "!!str"), options)
        }
        Err(error) => Err((fault_of(&error), error.location().map_or(1, |location| location.line() as u32))),
    }
}

fn fault_of(error: &Error) -> YamlFault {
    match error {
        Error::DuplicateMappingKey { .. } => YamlFault::RepeatedKey,
        Error::Budget { .. }
        | Error::AliasError { .. }
        | Error::AliasReplayLimitExceeded { .. }
        | Error::AliasExpansionLimitExceeded { .. }
        | Error::AliasReplayStackDepthExceeded { .. }
        | Error::RecursiveReferencesRequireWeakTypes { .. } => YamlFault::Runaway,
        _ => YamlFault::Syntax,
    }
}

/// Whether two values may be one YAML text, read once by YAML 1.1's rules and once by 1.2's, or once as a string.
pub(super) fn is_same_but_for_type(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Object(x), Value::Object(y)) => {
            x.keys().chain(y.keys()).all(|key| is_same_but_for_type(&a[key], &b[key]))
        }
        (Value::Array(x), Value::Array(y)) => {
            x.len() == y.len() && x.iter().zip(y).all(|(a, b)| is_same_but_for_type(a, b))
        }
        (Value::Bool(truth), Value::String(word)) | (Value::String(word), Value::Bool(truth)) => {
            (if *truth { ["true", "yes", "on"] } else { ["false", "no", "off"] }).contains(&&*word.to_lowercase())
        }
        (Value::String(x), Value::String(y)) => {
            x == y || x.strip_prefix(y.as_str()).is_some_and(|time| time.starts_with("T00:00:00"))
        }
        _ => a == b || numbers(a).iter().any(|number| numbers(b).contains(number)),
    }
}

/// Each number that it may stand for. A leading zero, which the parser drops, made it octal in YAML 1.1.
fn numbers(value: &Value) -> Vec<f64> {
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.replace('_', ""));
    let digits = text.strip_suffix(".0").unwrap_or(&text);
    let in_base = |(prefix, base)| Some(u64::from_str_radix(digits.strip_prefix(prefix)?, base).ok()? as f64);
    let whole = [("", 8), ("0o", 8), ("0b", 2), ("0x", 16)].into_iter().filter_map(in_base);
    whole.chain(text.parse()).collect()
}

/// Unlike [`Value`], it takes any integer, and any node as a key.
struct LenientValue(Value);

impl<'de> Deserialize<'de> for LenientValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyNode).map(Self)
    }
}

struct AnyNode;

macro_rules! scalars {
    ($($method:ident($value:ident: $kind:ty) => $json:expr;)*) => {
        $(fn $method<E>(self, $value: $kind) -> Result<Value, E> {
            Ok($json.into())
        })*
    };
}

impl<'de> Visitor<'de> for AnyNode {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any YAML")
    }

    scalars! {
        visit_bool(truth: bool) => truth;
        visit_str(text: &str) => text;
        visit_i64(number: i64) => number;
        visit_u64(number: u64) => number;
        visit_f64(number: f64) => number;
        visit_i128(number: i128) => number as f64;
        visit_u128(number: u128) => number as f64;
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut nodes: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(LenientValue(item)) = nodes.next_element()? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut nodes: A) -> Result<Value, A::Error> {
        let mut members = Map::new();
        while let Some((LenientValue(key), LenientValue(value))) = nodes.next_entry()? {
            // Cut, because the escapes in a key within a key double at each level.
            members.insert(key.as_str().map_or_else(|| super::clip(&key.to_string(), 200), str::to_owned), value);
        }
        Ok(members.into())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn odd_but_valid_yaml_is_read() {
        let aliases = format!("a: &a x\nb: [{}]", ["*a"; 150].join(", "));
        let long = format!("id: {}", "7".repeat(30));
        for yaml in [&*aliases, &long, "at: !!timestamp 2026-01-01", "icon: !!binary /9j/", "v: {{ x }}", "~: a"] {
            assert!(parse(yaml).unwrap().is_object(), "{yaml}");
        }
    }

    #[test]
    fn the_two_versions_of_yaml_differ_only_in_type() {
        for (yaml, elsewhere) in
            [("1_000", json!(1000)), ("0b11", json!("0b11")), ("01234", json!(668)), ("yes", json!(true))]
        {
            assert!(is_same_but_for_type(&parse(yaml).unwrap(), &elsewhere), "{yaml}");
        }
        assert!(!is_same_but_for_type(&json!(2), &json!("3")));
    }
}
