//! Looks for an organisation's index at its other places, as cheaply as can be.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use skillcensus_verify::model::{Failure, FailureKind, Guess, OtherPlace, Plan, Sha256, Target};
use skillcensus_verify::probe::{Fetcher, IndexPresence, gather, look_for_index};

use super::Examination;
use super::judgement::judge;
use crate::net::{Fault, HostRecords, Session};

/// What a scan knows of one member's guesses before it asks for any.
#[derive(Clone, Debug, Default)]
pub(crate) struct KnownPlaces {
    /// Those that are examined for another reason: they are members too, or the member's bare domain is.
    pub(crate) listed: Vec<Target>,
    /// Those that have ever had an index. They are examined in full, and so get a second try.
    pub(crate) published: Vec<Target>,
}

/// Gives the places to examine, and notes in the root's report those that we could not see.
pub(super) async fn find(
    session: &mut Session<'_>,
    plan: &Plan,
    seen: &mut Examination,
    known: &KnownPlaces,
) -> Result<Vec<Guess>, Fault> {
    let (is_from_www, root) = (seen.evidence.is_from_www(), &mut seen.report);
    let mut guesses = plan.guesses(&root.target);
    guesses.retain(|guess| !known.listed.contains(&guess.target));
    let has_failed = |kind: FailureKind| root.findings.iter().any(|finding| finding.code == kind.as_str());
    // If the domain's name servers do not answer for its root, they will not for any other name.
    let is_hopeless =
        !root.status.is_conclusive() && (has_failed(FailureKind::DnsFailed) || has_failed(FailureKind::OptedOut));
    let is_refused = session.is_shut_out_by_name();
    session.stop_giving_way();
    let (mut places, mut found, mut hosts) = (Vec::new(), Vec::new(), HostSieve::default());
    for guess in guesses {
        let is_known = known.published.contains(&guess.target);
        // A path lies on the root's own server, whose refusal or failure holds for it too.
        let is_closed = is_refused || !is_known && (is_hopeless || guess.is_path() && !root.status.is_conclusive());
        let presence = match () {
            () if is_closed => None,
            () if guess.is_path() && !is_known => {
                let asked = guess.target.www().filter(|_| is_from_www).unwrap_or_else(|| guess.target.clone());
                Some(look_for_index(session, &asked, plan.limits).await?)
            }
            () if is_known => {
                hosts.answers.extend(session.look_up(guess.target.host()).await?.ok().filter(|_| !guess.is_path()));
                places.push(guess);
                continue;
            }
            () => Some(hosts.look_at(session, &guess.target, plan).await?),
        };
        match presence {
            Some(IndexPresence::Found(url, digest)) => found.push((guess, url, digest)),
            Some(IndexPresence::Absent) => {}
            Some(IndexPresence::Unobserved(failure)) if !guess.is_path() && is_no_site(&failure) => {}
            Some(IndexPresence::Unobserved(_)) | None => root.unseen_places.push(guess.target),
        }
    }
    // Under a wildcard, the root's own server answers for every name.
    found.retain(|(_, _, digest)| !hosts.has_wildcard() || root.indexes.iter().all(|index| index.sha256 != *digest));
    let own = root.indexes.iter().filter_map(|index| Target::of_index(&index.url));
    let taken = own.chain(known.published.iter().chain(&known.listed).map(Target::without_www));
    places.extend(distinct(found, taken.collect()));
    Ok(places)
}

/// Whether a guessed host failed in a way that shows it to be no public web site.
fn is_no_site(failure: &Failure) -> bool {
    use FailureKind::{AddressRefused, ConnectionFailed, DnsNotFound, OptedOut, TlsFailed};
    matches!(failure.kind, DnsNotFound | AddressRefused | OptedOut)
        || matches!(failure.kind, TlsFailed | ConnectionFailed) && failure.never_connected && !failure.is_our_limit
}

/// Lets through each guessed host that exists, but only the first of those that get a wildcard's answer.
#[derive(Default)]
struct HostSieve {
    /// Of the hosts that were let through.
    answers: Vec<HostRecords>,
    /// What a made-up name gets, once we have asked.
    wildcard: Option<Option<HostRecords>>,
}

impl HostSieve {
    async fn look_at(&mut self, session: &mut Session<'_>, host: &Target, plan: &Plan) -> Result<IndexPresence, Fault> {
        let records = match session.look_up(host.host()).await? {
            Ok(records) => records,
            Err(failure) => return Ok(IndexPresence::Unobserved(failure)),
        };
        if !self.answers.is_empty() && self.wildcard.is_none() {
            let domain = host.registrable_domain();
            let made_up = format!("skillcensus-{:08x}.{domain}", RandomState::new().hash_one(domain) as u32);
            self.wildcard = Some(session.look_up(&made_up).await?.ok());
        }
        if let Some(Some(wildcard)) = &self.wildcard
            && is_same_answer(wildcard, &records)
            && self.answers.iter().any(|earlier| is_same_answer(wildcard, earlier))
        {
            return Ok(IndexPresence::Absent);
        }
        self.answers.push(records);
        look_for_index(session, host, plan.limits).await
    }

    fn has_wildcard(&self) -> bool {
        matches!(self.wildcard, Some(Some(_)))
    }
}

/// A large host answers with a few of its many addresses each time, so one in common is enough.
fn is_same_answer(one: &HostRecords, other: &HostRecords) -> bool {
    one.cnames.first() == other.cnames.first()
        && (!one.cnames.is_empty() || one.addresses.iter().any(|address| other.addresses.contains(address)))
}

/// One guess for each index that is not `taken`. Where several lead to one, it is the guess at which that really lies.
fn distinct(mut found: Vec<(Guess, String, Sha256)>, mut taken: HashSet<Target>) -> Vec<Guess> {
    found.sort_by_cached_key(|(guess, url, _)| Target::of_index(url) != Some(guess.target.without_www()));
    found.retain(|(_, url, _)| Target::of_index(url).is_none_or(|home| taken.insert(home)));
    found.into_iter().map(|(guess, ..)| guess).collect()
}

/// For a check, which has no queue: examines the other places at once, and lists in the report those that have an index.
pub(super) async fn examine_all(session: &mut Session<'_>, plan: &Plan, seen: &mut Examination) -> Result<(), Fault> {
    if !plan.looks_further() || !seen.report.target.is_organisation() {
        return Ok(());
    }
    let guessed = find(session, plan, seen, &KnownPlaces::default()).await?;
    let root = &mut seen.report;
    let is_own = |link: &&Target| link.registrable_domain() == root.target.registrable_domain();
    let linked = root.links.iter().filter(is_own).filter(|_| !session.is_shut_out_by_name()).cloned();
    let mut homes: HashSet<_> = root.indexes.iter().filter_map(|index| Target::of_index(&index.url)).collect();
    let plan = Plan { looks_nearby: false, ..plan.clone() };
    for target in Vec::from_iter(guessed.into_iter().map(|guess| guess.target).chain(linked)) {
        if root.elsewhere.iter().any(|place| place.target == target) {
            continue;
        }
        let (judgement, evidence) = judge(gather(session, &target, &plan, None).await?, Vec::new()).await;
        session.note_dropped(evidence.bodies().map(|body| body.bytes.len() as u64).sum());
        let home = judgement.report.deciding_index().and_then(|index| Target::of_index(&index.url));
        if home.is_some_and(|home| homes.insert(home)) {
            root.elsewhere.push(OtherPlace { target, status: judgement.report.status });
        }
    }
    if !root.elsewhere.is_empty() {
        root.findings.retain(|finding| finding.code != "index-not-found");
    }
    Ok(())
}
