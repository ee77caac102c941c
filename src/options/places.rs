//! The flags that say where else an organisation's index is looked for.

use skillcensus_verify::model::Target;

pub(crate) const DEFAULT_SUBDOMAINS: &str = "docs,developers,developer,agents";
pub(crate) const DEFAULT_PATHS: &str = "/docs";
const NONE: &str = "none";

/// The values of a flag in their order, once each, and without the empty ones that stand for none.
pub(crate) fn distinct(values: &[String]) -> Vec<String> {
    let is_first = |(at, value): &(usize, &String)| !value.is_empty() && !values[..*at].contains(value);
    values.iter().enumerate().filter(is_first).map(|(_, value)| value.clone()).collect()
}

pub(crate) fn label(text: &str) -> Result<String, &'static str> {
    let text = text.trim().trim_end_matches('.');
    if text.is_empty() || text.eq_ignore_ascii_case(NONE) {
        return Ok(String::new());
    }
    let host = Target::parse(&format!("{text}.example.org")).ok().filter(|target| target.as_str() == target.host());
    let label = host.as_ref().and_then(|host| host.as_str().strip_suffix(".example.org"));
    label.map(str::to_owned).ok_or("expected labels of a host name, such as docs,developers, or none")
}

pub(crate) fn path(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    if text.is_empty() || text.eq_ignore_ascii_case(NONE) {
        return Ok(String::new());
    }
    let place = Target::parse(&format!("example.org/{}", text.trim_start_matches('/'))).ok();
    let path = place.as_ref().and_then(|place| place.as_str().strip_prefix("example.org"));
    let is_plain = |path: &&str| !path.is_empty() && !text.contains(['?', '#', ':']);
    path.filter(is_plain).map(str::to_owned).ok_or("expected base paths, such as /docs,/help, or none")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_read_as_people_type_them() {
        assert_eq!([" Docs.", "api.docs", "None"].map(|text| label(text).unwrap()), ["docs", "api.docs", ""]);
        assert_eq!(
            ["docs/", "/en/docs", "none", "/none"].map(|text| path(text).unwrap()),
            ["/docs", "/en/docs", "", "/none"]
        );
        assert!(label("a/b").is_err() && ["/", "/a?b", "https://a.test/docs"].iter().all(|text| path(text).is_err()));
    }
}
