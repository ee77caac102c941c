//! Fetches the two indexes and what they list.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use http::header::ORIGIN;
use http::{HeaderValue, Method};
use url::Url;

use super::context::{INDEXES, ProbeContext, below};
use super::timestamps::is_packed_on_request;
use super::{Cap, FetchRequest, Fetcher, www};
use crate::model::{Fetch, MismatchClues, Source, Target, WellKnown};
use crate::rules::well_known::misplaced::{self, is_absent};
use crate::rules::well_known::{FetchedIndex, ListedFile, Role};
use crate::rules::{Answer, answer};

/// Files asked for on behalf of one index. The rules report the rest as past our limit.
const MAX_FILES: usize = 4000;
/// After this many guesses in a row at where a missing file is, the rest of an index gets none.
const MAX_WRONG_GUESSES: usize = 4;
const SKILLS_CLI_DEADLINE: Duration = Duration::from_secs(10);
const MADE_UP_SKILL: &str = "skillcensus-no-such-skill/SKILL.md";
const MADE_UP_ORIGIN: &str = "https://skillcensus.example";

/// An index's files.
#[derive(Default)]
struct FilesToFetch {
    files: Vec<ListedFile>,
    /// Pairs of one file's two possible places, where the index was redirected.
    by_other_base: Vec<(Url, ListedFile)>,
    /// Each entry's main file, with where else to look if it is missing.
    alternatives: Vec<(Url, Vec<ListedFile>)>,
}

struct Probe<'v, 'a, F> {
    context: &'v mut ProbeContext<'a, F>,
    artifacts: BTreeMap<String, Fetch>,
    superseded: Vec<Fetch>,
    clues: MismatchClues,
}

pub(super) async fn probe<F: Fetcher>(context: &mut ProbeContext<'_, F>) -> Result<WellKnown, F::Fault> {
    let mut bare = probe_at(context, &context.home.clone()).await?;
    let instead = www::home_instead(context.target, &bare.current).filter(|_| found_at(&bare).is_none());
    let Some(home) = instead else { return Ok(bare) };
    context.fetcher.note_own_origin(&home);
    let mut at_www = Box::pin(probe_at(context, &home)).await?;
    if www::is_better(context.target, &bare.current, &at_www.current, found_at(&at_www)) {
        at_www.www.bare_domain = vec![bare.current, bare.old];
        return Ok(at_www);
    }
    bare.www.in_vain = [at_www.current, at_www.old].map(|fetch| context.forget_body(fetch)).into();
    Ok(bare)
}

/// Where an index was found. Only an index keeps its body.
pub(super) fn found_at(seen: &WellKnown) -> Option<&str> {
    [&seen.current, &seen.old].into_iter().find(|fetch| fetch.body().is_some()).map(Fetch::final_url)
}

async fn probe_at<F: Fetcher>(context: &mut ProbeContext<'_, F>, home: &Url) -> Result<WellKnown, F::Fault> {
    let makes_trials = F::IS_A_SERVER && context.only_skill.is_none();
    let mut probe = Probe::new(context);
    let [(current_path, current_source), (old_path, old_source)] = INDEXES;
    // The requests that decide the status go first, in case the host starts to rate-limit us.
    let (mut current, current_files) = probe.index(below(home, current_path), current_source).await?;
    let (mut old, old_files) = probe.index(below(home, old_path), old_source).await?;
    mark_late([&mut current, &mut old]);
    if current_files.is_none() && old_files.is_none() {
        probe.context.fetcher.note_no_index([&current, &old]);
    }
    let (mut heads, mut made_up, mut cors_trials) = (Vec::new(), None, Vec::new());
    let published = current_files.map(|files| (&current, files)).or(old_files.map(|files| (&old, files)));
    if let Some((index, wanted)) = published.filter(|_| makes_trials) {
        (heads, made_up) = Box::pin(probe.trials(index, &wanted)).await?;
        cors_trials = Box::pin(probe.cors_trials([&current, &old])).await?;
    }
    let Probe { artifacts, superseded, clues, .. } = probe;
    Ok(WellKnown {
        current,
        old,
        artifacts,
        superseded,
        heads,
        made_up,
        cors_trials,
        cataloged: None,
        clues,
        www: Default::default(),
    })
}

/// npm `skills` asks for the indexes in turn, under one deadline.
fn mark_late(indexes: [&mut Fetch; 2]) {
    let mut elapsed = Duration::ZERO;
    for response in indexes.into_iter().filter_map(|fetch| fetch.outcome.as_mut().ok()) {
        elapsed += response.elapsed;
        response.is_late = response.body.is_some() && elapsed > SKILLS_CLI_DEADLINE;
    }
}

/// For a site with no index at either path, reads the first of its own that its AI catalog names.
pub(super) async fn follow_catalog<F: Fetcher>(
    context: &mut ProbeContext<'_, F>,
    seen: &mut WellKnown,
    named: &[String],
) -> Result<(), F::Fault> {
    let is_own =
        |url: &str| Target::parse(url).is_ok_and(|it| it.registrable_domain() == context.target.registrable_domain());
    let is_new = |url: &str| [&seen.current, &seen.old].iter().all(|fetch| fetch.url != url);
    let url = named.iter().find(|url| is_own(url) && is_new(url)).and_then(|url| Url::parse(url).ok());
    let Some(url) = url.filter(|_| found_at(seen).is_none()) else { return Ok(()) };
    let mut probe = Probe::new(context);
    let (index, _) = probe.index(url, Source::AgentSkills).await?;
    if F::IS_A_SERVER {
        seen.cors_trials = probe.cors_trials([&index]).await?;
    }
    (seen.cataloged, seen.artifacts, seen.superseded) = (Some(index), probe.artifacts, probe.superseded);
    seen.clues = probe.clues;
    Ok(())
}

impl<'v, 'a, F: Fetcher> Probe<'v, 'a, F> {
    fn new(context: &'v mut ProbeContext<'a, F>) -> Self {
        Self { context, artifacts: BTreeMap::new(), superseded: Vec::new(), clues: MismatchClues::default() }
    }

    async fn index(&mut self, url: Url, source: Source) -> Result<(Fetch, Option<FilesToFetch>), F::Fault> {
        match self.fetch_index(url, source).await? {
            // Boxed, so that the many sites without an index do not carry this state.
            (index, Some(wanted)) => Box::pin(self.follow_index(source, index, wanted)).await,
            none => Ok(none),
        }
    }

    async fn fetch_index(&mut self, url: Url, source: Source) -> Result<(Fetch, Option<FilesToFetch>), F::Fault> {
        let limits = self.context.plan.limits;
        let cap = Cap::of_index(limits);
        let fetch = self.context.fetcher.fetch(FetchRequest::get(url, cap)).await?;
        let size = fetch.bytes().len();
        let only = self.context.only_skill.map(str::to_owned);
        let read =
            move || (FetchedIndex::read(&fetch, source, limits).map(|index| wanted(&index, only.as_deref())), fetch);
        Ok(match F::compute(size, read).await {
            (None, fetch) => (self.context.forget_body(fetch), None),
            (wanted, fetch) => (fetch, wanted),
        })
    }

    async fn follow_index(
        &mut self,
        source: Source,
        mut index: Fetch,
        mut wanted: FilesToFetch,
    ) -> Result<(Fetch, Option<FilesToFetch>), F::Fault> {
        Url::parse(index.final_url()).iter().for_each(|url| self.context.fetcher.note_own_origin(url));
        let known: HashSet<String> = self.artifacts.keys().cloned().collect();
        self.fetch_missing(&wanted.files).await?;

        // A deploy may have been under way, so a mismatch must be seen twice.
        if wanted.files.iter().any(|file| self.fails_digest(file)) {
            self.note_if_cached(&index);
            match self.fetch_index(Url::parse(&index.url).expect("it was asked for"), source).await? {
                (again, Some(listed)) => {
                    wanted = listed;
                    self.supersede(std::mem::replace(&mut index, again));
                }
                (again, None) => self.supersede(again),
            }
            // A file that both indexes list is not fetched again for the old one: the current one's verdict rests on it.
            let failing =
                wanted.files.iter().filter(|file| self.fails_digest(file) && !known.contains(file.url.as_str()));
            let mut first_digests = Vec::new();
            for url in Vec::from_iter(failing.map(|file| file.url.as_str())) {
                let Some(first) = self.artifacts.remove(url) else { continue };
                // Only the first response can tell: our own request may have filled the cache.
                self.note_if_cached(&first);
                first_digests.extend(first.body().map(|body| (url, body.sha256)));
                self.supersede(first);
            }
            self.fetch_missing(&wanted.files).await?;
            for (url, first) in first_digests {
                let Some(Answer::Found(again)) = self.artifacts.get(url).map(answer) else { continue };
                let has_changed = again.body.as_ref().is_some_and(|body| body.sha256 != first);
                if has_changed && !self.clues.cached.contains(url) || is_packed_on_request(again) {
                    self.clues.varying.insert(url.to_owned());
                }
            }
        }
        self.look_for_misplaced(&wanted.alternatives).await?;

        for (ours, other) in &wanted.by_other_base {
            self.fetch_missing(std::slice::from_ref(other)).await?;
            // Where only the host differs and one file is the same, the whole site is redirected, as to `www.`.
            let digest = |url: &Url| Some(answer(self.artifacts.get(url.as_str())?).body()?.sha256);
            if ours.path() == other.url.path() && digest(ours).is_some() && digest(ours) == digest(&other.url) {
                break;
            }
        }
        Ok((index, Some(wanted)))
    }

    /// Where an entry's file is missing, asks for it at the addresses that its author may have meant.
    async fn look_for_misplaced(&mut self, entries: &[(Url, Vec<ListedFile>)]) -> Result<(), F::Fault> {
        let mut misses = 0;
        for (listed, alternatives) in entries {
            if !self.artifacts.get(listed.as_str()).is_some_and(is_absent) {
                continue;
            }
            for file in alternatives {
                if misses == MAX_WRONG_GUESSES {
                    return Ok(());
                }
                self.fetch_missing(std::slice::from_ref(file)).await?;
                if !is_absent(&self.artifacts[file.url.as_str()]) && self.artifacts[file.url.as_str()].body().is_some()
                {
                    // The entries of one index tend to share their mistake.
                    misses = 0;
                    break;
                }
                misses += 1;
            }
        }
        Ok(())
    }

    fn note_if_cached(&mut self, fetch: &Fetch) {
        self.clues.cached.extend(fetch.response().filter(|response| response.is_from_cache).map(|_| fetch.url.clone()));
    }

    fn supersede(&mut self, fetch: Fetch) {
        self.superseded.push(self.context.forget_body(fetch));
    }

    fn fails_digest(&self, file: &ListedFile) -> bool {
        let body = self.artifacts.get(file.url.as_str()).and_then(|fetch| answer(fetch).body());
        file.digest.zip(body).is_some_and(|(declared, body)| declared != body.sha256)
    }

    async fn fetch_missing(&mut self, files: &[ListedFile]) -> Result<(), F::Fault> {
        let limits = self.context.plan.limits;
        for file in files {
            if !self.artifacts.contains_key(file.url.as_str()) {
                let cap = match file.role {
                    Role::Archive => Cap { bytes: limits.archive_bytes, flag: "--max-archive-size" },
                    Role::File(_) => Cap { bytes: limits.skill_bytes, flag: "--max-skill-size" },
                };
                let mut fetch =
                    self.context.fetcher.fetch(FetchRequest::get(file.url.clone(), cap).listed(file.digest)).await?;
                if !matches!(answer(&fetch), Answer::Found(_)) {
                    fetch = self.context.forget_body(fetch);
                }
                self.artifacts.insert(file.url.to_string(), fetch);
            }
        }
        Ok(())
    }

    /// Many servers send their CORS header only to a request that has an `Origin`. Others refuse an origin that they
    /// do not know, so the index itself is asked for without one.
    async fn cors_trials<const N: usize>(&mut self, indexes: [&Fetch; N]) -> Result<Vec<Fetch>, F::Fault> {
        let lacks_header =
            |index: &Fetch| index.response().is_some_and(|it| it.header("access-control-allow-origin").is_none());
        let mut trials = Vec::new();
        for index in indexes.into_iter().filter(|index| index.body().is_some() && lacks_header(index)) {
            let mut request = FetchRequest::new(Method::GET, Url::parse(&index.url).expect("it was asked for"));
            request.headers.insert(ORIGIN, HeaderValue::from_static(MADE_UP_ORIGIN));
            let trial = self.context.fetcher.fetch(request).await?;
            trials.push(self.context.forget_body(trial));
        }
        Ok(trials)
    }

    /// HEAD for the index and for one artifact beside it, and GET for a skill that does not exist.
    async fn trials(&mut self, index: &Fetch, wanted: &FilesToFetch) -> Result<(Vec<Fetch>, Option<Fetch>), F::Fault> {
        let (Ok(asked), Ok(base)) = (Url::parse(&index.url), Url::parse(index.final_url())) else {
            return Ok(Default::default());
        };
        let is_served_here = |url: &&Url| {
            let fetch = self.artifacts.get(url.as_str()).filter(|fetch| fetch.redirects.is_empty());
            url.origin() == base.origin() && fetch.is_some_and(|fetch| answer(fetch).body().is_some())
        };
        let artifact = wanted.files.iter().map(|file| &file.url).find(is_served_here).cloned();
        let made_up = asked.join(MADE_UP_SKILL).expect("a relative path");
        let mut heads = Vec::new();
        for url in [asked].into_iter().chain(artifact) {
            heads.push(self.context.fetcher.fetch(FetchRequest::new(Method::HEAD, url)).await?.without_body());
        }
        Ok((heads, Some(self.context.fetcher.fetch(FetchRequest::new(Method::GET, made_up)).await?.without_body())))
    }
}

fn wanted(index: &FetchedIndex, only: Option<&str>) -> FilesToFetch {
    let mut wanted = FilesToFetch::default();
    for (files, other) in index.listing(only) {
        wanted
            .alternatives
            .extend(files.first().map(|file| (file.url.clone(), misplaced::alternatives(file, &index.base))));
        wanted.by_other_base.extend(files.first().map(|file| file.url.clone()).zip(other));
        wanted.files.extend(files);
        if wanted.files.len() >= MAX_FILES {
            wanted.files.truncate(MAX_FILES);
            break;
        }
    }
    wanted
}
