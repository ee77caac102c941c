//! A working example of each route of the API, made of things that this census has.

use skillcensus_crawler::store::read::Examples;
use skillcensus_verify::model::Sha256;

use crate::app::App;
use crate::problem::Result;
use crate::view::links;

pub(super) struct Samples {
    list: Option<String>,
    stored: Examples,
    digest: Option<Sha256>,
}

impl Samples {
    pub(super) async fn of(app: &App) -> Result<Self> {
        let list = app.read.lists().await?.into_iter().find(|list| list.latest_scan.is_some()).map(|list| list.name);
        let stored = app.read.examples().await?;
        let skill = if let Some(file) = &stored.file { app.read.skill(file.0).await? } else { None };
        Ok(Self { list, stored, digest: skill.and_then(|skill| skill.content) })
    }

    /// `route` with its placeholders filled in. `None` if the census has nothing to fill one with.
    pub(super) fn address(&self, route: &str) -> Option<String> {
        let Examples { result, file, rejudged, .. } = &self.stored;
        let fill = |segment: &str| match segment {
            "{id}" if route.contains("/skills/{id}") => Some(file.as_ref()?.0.to_string()),
            "{id}" if route.contains("{ruleset}") => Some(rejudged.as_ref()?.0.to_string()),
            "{id}" | "{scan}" if route.contains("{target}") => Some(result.as_ref()?.1.to_string()),
            "{id}" => self.list.as_ref().map(|_| "latest".to_owned()),
            "{name}" => self.list.as_ref().map(links::segment),
            "{target}" => Some(links::segment(&result.as_ref()?.0)),
            "{ruleset}" => Some(rejudged.as_ref()?.1.to_string()),
            "{number}" => Some(file.as_ref()?.1.to_string()),
            "{position}" => Some(file.as_ref()?.2.to_string()),
            "{digest}" => Some(self.digest?.hex()),
            "{facet}" => Some("status".to_owned()),
            "{code}" => Some("digest-mismatch".to_owned()),
            "{file}" => Some("domains.csv".to_owned()),
            "study.zip" => self.list.as_ref().map(|_| segment.to_owned()),
            _ => (!segment.starts_with('{')).then(|| segment.to_owned()),
        };
        Some(route.split('/').map(fill).collect::<Option<Vec<_>>>()?.join("/"))
    }

    pub(super) fn main_call(&self) -> String {
        self.address("/api/v1/domains/{target}").unwrap_or_else(|| "/api/v1/domains/example.org".to_owned())
    }

    /// A check has no address until it is asked for, so its example asks for one and then reads it.
    pub(super) fn check_commands(&self, origin: &str) -> String {
        let target = self.stored.result.as_ref().map_or("example.org", |(target, _)| target.host());
        format!(
            "id=$(curl -s '{origin}/api/v1/checks' --json '{{\"target\": \"{target}\"}}' | jq -r .id)\n\
             curl \"{origin}/api/v1/checks/$id\""
        )
    }
}
