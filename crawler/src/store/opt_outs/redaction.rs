//! Takes excluded hosts out of other sites' reports: their answers when we purge, and their names too when we show one.

use std::collections::{BTreeSet, HashSet};

use serde::Deserialize;
use serde_json::Value;
use skillcensus_verify::model::{FailureKind, Fetch, FieldPlace, Report, Request, Skill};
use skillcensus_verify::rules;
use sqlx::PgExecutor;

use super::coverage::{conceal_opt_outs, hops, host_of};
use super::exclusions::in_force;
use crate::net::Exclusions;
use crate::store::Result;
use crate::store::write::reports::report_json;

/// Stands where a report would name an excluded host.
const HIDDEN_HOST: &str = "undisclosed.invalid";

/// Turns stored reports into what readers may see. No reader gets a report in any other way.
#[derive(Default)]
pub(crate) struct Redactor(pub(crate) Exclusions);

impl Redactor {
    pub(crate) async fn load(db: impl PgExecutor<'_>) -> Result<Self> {
        Ok(Self(in_force(db).await?))
    }

    pub(crate) fn report(&self, target: &str, body: &str) -> Result<Report> {
        Ok(serde_json::from_str(&self.json(target, body)?)?)
    }

    pub(crate) fn json(&self, target: &str, body: &str) -> Result<String> {
        let json = report_json(target, body);
        if !json.contains(FailureKind::OptedOut.as_str()) && !self.is_named_in(&json) {
            return Ok(json);
        }
        let mut report: Report = serde_json::from_str(&json)?;
        conceal_opt_outs(&mut report);
        // A name that stands only in our own advice, such as that of the schema, is no link to a site.
        if !links_of(&report).any(|link| self.is_named_in(link)) {
            return Ok(serde_json::to_string(&report)?);
        }
        remove_answers(&mut report, &|host| self.0.covers_host(host));
        report.elsewhere.retain(|place| !self.0.covers(&place.target));
        report.unseen_places.retain(|place| !self.0.covers(place));
        report.links.retain(|link| !self.0.covers(link));
        report.correction.take_if(|correction| self.is_named_in(&correction.index_json));
        Ok(self.hide_names(&serde_json::to_string(&report)?))
    }

    /// Takes plain text or JSON.
    pub(crate) fn hide_names(&self, text: &str) -> String {
        words(text).map(|word| if self.is_excluded(word) { HIDDEN_HOST } else { word }).collect()
    }

    fn is_named_in(&self, text: &str) -> bool {
        !self.0.is_empty() && words(text).any(|word| self.is_excluded(word))
    }

    fn is_excluded(&self, word: &str) -> bool {
        word.contains('.') && self.0.covers_host(&word.to_ascii_lowercase())
    }
}

/// Cuts a text into pieces, each of which is either as much as could be a host name, or no part of one.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut chars = text.chars();
        let length = match chars.next()? {
            // The letter of a JSON escape is no part of the name that follows it.
            '\\' => 1 + chars.next().map_or(0, char::len_utf8),
            first if first.is_ascii_alphanumeric() => {
                let end = text.find(|it: char| !it.is_ascii_alphanumeric() && !matches!(it, '.' | '-'));
                text[..end.unwrap_or(text.len())].trim_end_matches(['.', '-']).len()
            }
            other => other.len_utf8(),
        };
        let word;
        (word, text) = text.split_at(length);
        Some(word)
    })
}

/// Every address to which the site, or one of its skills, points.
fn links_of(report: &Report) -> impl Iterator<Item = &str> {
    let of_skills = report.skills.iter().flat_map(|skill| {
        skill.url.as_deref().into_iter().chain(skill.exposes.iter().flat_map(|it| &it.items).map(|item| &*item.value))
    });
    (report.requests.iter().flat_map(hops).chain(of_skills))
        .chain(report.links.iter().chain(&report.unseen_places).map(|link| link.as_str()))
        .chain(report.elsewhere.iter().map(|place| place.target.as_str()))
        .chain(report.mcp.iter().map(|server| &*server.endpoint))
        .chain(report.findings.iter().filter_map(|finding| finding.url.as_deref()))
}

/// Says whether a host is excluded.
pub(crate) type HostFilter<'a> = &'a (dyn Fn(&str) -> bool + Sync);

fn lies_on(is_excluded: HostFilter, url: &str) -> bool {
    host_of(url).is_some_and(|host| is_excluded(&host))
}

/// The URLs that were asked for, or reached, by way of an excluded host.
fn urls_through(report: &Report, is_excluded: HostFilter) -> HashSet<String> {
    let touches = |request: &&Request| hops(request).any(|url| lies_on(is_excluded, url));
    report.requests.iter().filter(touches).flat_map(hops).map(str::to_owned).collect()
}

/// Whether one of its indexes came from an excluded host, and with it all that the report says.
pub(crate) fn has_excluded_index(report: &Report, is_excluded: HostFilter) -> bool {
    let urls = urls_through(report, is_excluded);
    report.indexes.iter().any(|index| urls.contains(&index.url))
}

/// Removes what excluded hosts answered, and what was quoted from that. Verdicts and digests stay, so that the site's
/// history does. Gives the names of the skills whose files lay there.
pub(crate) fn remove_answers(report: &mut Report, is_excluded: HostFilter) -> BTreeSet<String> {
    let urls = urls_through(report, is_excluded);
    let is_foreign = |url: &str| urls.contains(url) || lies_on(is_excluded, url);
    let has_foreign_files = |skill: &Skill| {
        // A legacy entry has no type, and its files lie beside its SKILL.md.
        let folder = skill.url.as_deref().filter(|_| skill.kind.is_none()).and_then(|url| url.strip_suffix("SKILL.md"));
        skill.endpoint.iter().chain(&skill.url).any(|url| is_foreign(url))
            || folder.is_some_and(|folder| urls.iter().any(|url| url.starts_with(folder)))
    };
    let mut names = BTreeSet::new();
    for skill in report.skills.iter_mut().filter(|skill| has_foreign_files(skill)) {
        skill.exposes.iter_mut().for_each(|it| (it.detail, it.items, it.count) = Default::default());
        skill.client_reasons.clear();
        names.insert(skill.name.clone());
    }
    // The whole listing of an MCP server is that server's, so we can no longer tell what the site serves.
    let listed = Vec::from_iter(report.skills.extract_if(.., |it| it.endpoint.as_deref().is_some_and(is_foreign)));
    report
        .findings
        .retain(|it| !listed.iter().any(|skill| (skill.source, Some(&skill.name)) == (it.source, it.skill.as_ref())));
    if report.mcp.extract_if(.., |server| is_foreign(&server.endpoint)).count() > 0 {
        report.mcp_conclusive = Some(report.serves_mcp_skills());
    }
    for finding in &mut report.findings {
        if finding.skill.as_ref().is_some_and(|name| names.contains(name))
            || finding.url.as_deref().is_some_and(is_foreign)
        {
            let (summary, fix) = rules::find(&finding.code).map_or(("", ""), |rule| (rule.summary, rule.fix));
            (finding.message, finding.fix) = (summary.to_owned(), fix.to_owned());
            (finding.expected, finding.found, finding.url, finding.line) = Default::default();
        }
    }
    if !names.is_empty() {
        report.correction = None;
        report.undefined_fields.retain(|field| field.place != FieldPlace::Frontmatter);
    }
    report.requests.retain(|request| !lies_on(is_excluded, &request.url));
    for request in &mut report.requests {
        if let Some(at) = request.redirects.iter().position(|hop| lies_on(is_excluded, &hop.to)) {
            request.redirects.truncate(at + 1);
            (request.status, request.content_type) = (None, None);
            request.failure = Some(FailureKind::AddressRefused.to_string());
        }
    }
    names
}

/// Makes each fetch in stored evidence that reached an excluded host look as if we had refused to dial it.
pub(crate) fn refuse_fetches(evidence: &mut Value, is_excluded: HostFilter) -> Result<()> {
    match evidence {
        Value::Object(fields) if fields.contains_key("outcome") && fields.contains_key("redirects") => {
            let mut fetch = Fetch::deserialize(&*evidence)?;
            let redirected = fetch.redirects.iter().map(|hop| &hop.to);
            let reached = [&fetch.url].into_iter().chain(redirected).position(|url| lies_on(is_excluded, url));
            if let Some(redirects) = reached {
                fetch.redirects.truncate(redirects);
                fetch.outcome = Err(FailureKind::AddressRefused.because("we do not dial that address").unsent());
                *evidence = serde_json::to_value(fetch)?;
            }
            Ok(())
        }
        Value::Object(fields) => fields.values_mut().try_for_each(|field| refuse_fetches(field, is_excluded)),
        Value::Array(items) => items.iter_mut().try_for_each(|item| refuse_fetches(item, is_excluded)),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_name_is_hidden_wherever_it_stands_and_no_lookalike_is() {
        let redactor = Redactor(Exclusions::new(["shy.test".to_owned()], ["192.0.2.0/24".parse().unwrap()]));
        for (text, shown) in [
            ("See https://CDN.shy.test:8443/a, or shy.test.", "See https://?:8443/a, or ?."),
            (r"one\nshy.test", r"one\n?"),
            ("http://192.0.2.7/ é", "http://?/ é"),
            ("notshy.test shy.test.example 192.0.3.7", "notshy.test shy.test.example 192.0.3.7"),
        ] {
            assert_eq!(redactor.hide_names(text), shown.replace('?', HIDDEN_HOST));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn the_words_of_a_text_make_up_that_text(text in r"[a.\\é -]{0,12}") {
            prop_assert_eq!(String::from_iter(words(&text)), text);
        }
    }
}
