//! Asks whether a guessed place has an index, without fetching what that lists.

use super::context::{INDEXES, below, home_of};
use super::{Cap, FetchRequest, Fetcher};
use crate::model::{Failure, Limits, Sha256, Target};
use crate::rules::well_known::FetchedIndex;
use crate::rules::{Answer, answer};

pub enum IndexPresence {
    /// With its URL after redirects, and its digest.
    Found(String, Sha256),
    Absent,
    Unobserved(Failure),
}

/// It makes two requests at most. As with a status, trouble at the old path does not outweigh a 404 at the current one.
pub async fn look_for_index<F: Fetcher>(
    fetcher: &mut F,
    place: &Target,
    limits: Limits,
) -> Result<IndexPresence, F::Fault> {
    let home = home_of(place);
    fetcher.note_own_origin(&home);
    for (path, source) in INDEXES {
        let fetch = fetcher.fetch(FetchRequest::get(below(&home, path), Cap::of_index(limits))).await?;
        let (size, digest) = fetch.body().map_or((0, None), |body| (body.bytes.len(), Some(body.sha256)));
        let (is_index, fetch) =
            F::compute(size, move || (FetchedIndex::read(&fetch, source, limits).is_some(), fetch)).await;
        fetcher.note_dropped(size as u64);
        match (digest.filter(|_| is_index), answer(&fetch)) {
            (Some(digest), _) => return Ok(IndexPresence::Found(fetch.final_url().to_owned(), digest)),
            (_, Answer::Unobserved(failure)) if source == INDEXES[0].1 => {
                return Ok(IndexPresence::Unobserved(failure));
            }
            _ => {}
        }
    }
    Ok(IndexPresence::Absent)
}
