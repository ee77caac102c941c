//! Asks a census where it has seen an installed copy.

use http::Method;
use serde::{Deserialize, Serialize};
use skillcensus_verify::model::{Limits, Sha256};
use skillcensus_verify::probe::{Cap, FetchRequest, Fetcher};
use skillcensus_verify::rules::{Answer, answer};
use url::Url;

const SIGHTINGS_SHOWN: usize = 5;

#[derive(Serialize)]
pub(super) struct CensusAnswer {
    /// `None` if the census gave no answer.
    seen: Option<bool>,
    sightings: Vec<RemoteSighting>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// The fields of the API's answer that we show.
#[derive(Deserialize, Serialize)]
struct RemoteSighting {
    target: String,
    skill: String,
    first_seen_at: String,
    last_seen_at: String,
    is_current: bool,
}

#[derive(Deserialize)]
struct SightingPage {
    data: Vec<RemoteSighting>,
}

pub(super) async fn look_up<F: Fetcher<Fault: std::fmt::Display>>(
    fetcher: &mut F,
    census: &Url,
    content: Sha256,
) -> CensusAnswer {
    let mut url = census.clone();
    url.set_path(&format!("{}/api/v1/digests/{content}", census.path().trim_end_matches('/')));
    let mut request = FetchRequest::new(Method::GET, url);
    request.cap = Some(Cap::of_site(Limits { site_bytes: 1 << 20, ..Limits::default() }));
    let page = fetcher.fetch(request).await.map_err(|fault| fault.to_string()).and_then(|fetch| match answer(&fetch) {
        Answer::Found(response) => (response.body.as_ref())
            .and_then(|body| serde_json::from_slice::<SightingPage>(&body.bytes).ok())
            .ok_or_else(|| "its answer is not that of a census".to_owned()),
        Answer::Missing(status) => Err(format!("it answered {status}")),
        Answer::Unobserved(failure) => Err(crate::webhook::explain(&failure)),
    });
    match page {
        Ok(SightingPage { data }) => CensusAnswer { seen: Some(!data.is_empty()), sightings: data, error: None },
        Err(why) => CensusAnswer { seen: None, sightings: Vec::new(), error: Some(why) },
    }
}

impl CensusAnswer {
    pub(super) fn sentences(&self) -> Vec<String> {
        let day = |time: &str| time.chars().take(10).collect::<String>();
        let sentence = |RemoteSighting { target, skill, first_seen_at, last_seen_at, is_current }: &RemoteSighting| {
            let end = if *is_current { "and still sees them there" } else { "but no longer does" };
            let (from, to) = (day(first_seen_at), day(last_seen_at));
            format!("The census saw these files as {skill} on {target} from {from} to {to}, {end}.")
        };
        match &self.error {
            Some(why) => vec![format!("The census could not be asked: {why}.")],
            None if self.sightings.is_empty() => vec!["The census has never seen these files on any site.".to_owned()],
            None => self.sightings.iter().take(SIGHTINGS_SHOWN).map(sentence).collect(),
        }
    }
}
