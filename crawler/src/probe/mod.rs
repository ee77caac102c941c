//! Examines one target over the network: the verifier's probe and rules, on a `net` session.

#![cfg_attr(not(feature = "census"), allow(dead_code, reason = "scans use the rest"))]

mod judgement;
mod places;

use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use skillcensus_verify::model::{Channel, Evidence, FailureKind, Guess, Plan, Report, Severity, Snapshot, Target};
use skillcensus_verify::probe::{Fetcher, Folder, gather};
use skillcensus_verify::rules::Judgement;
use tokio::sync::oneshot;

pub(crate) use self::judgement::judge;
pub(crate) use self::places::KnownPlaces;
use crate::net::{Fault, MemoryPermits, Meter, Net, Session};

/// A host that wants a longer rest than this gets no second try in the same scan.
const LONGEST_WAIT_FOR_A_SECOND_TRY: Duration = Duration::from_secs(120);

/// It holds a share of the process's memory for bodies, so keep it no longer than they are needed.
#[derive(Debug)]
pub struct Examination {
    pub evidence: Evidence,
    pub report: Report,
    pub snapshots: Vec<Snapshot>,
    /// Whether any HTTP answer came.
    pub(crate) answered: bool,
    pub(crate) witness: Option<Witness>,
    /// The address at which the target was first tried.
    pub(crate) first_address: Option<IpAddr>,
    /// Every host that answered, with its address. Addresses vary, so they are in neither the evidence nor the report.
    pub(crate) peers: Vec<(String, IpAddr)>,
    /// Set if part of it went unseen for a reason that may pass: how long to wait before a second try.
    pub(crate) retry_after: Option<Duration>,
    /// In a scan, the member's other places that are worth examining.
    pub(crate) places: Vec<Guess>,
    memory: MemoryPermits,
}

impl Examination {
    /// The bytes of its bodies and unpacked files. `None` if it holds permits, for which other targets may be waiting.
    pub(crate) fn size(&self) -> Option<usize> {
        let files = self.snapshots.iter().flat_map(|snapshot| &snapshot.files).map(|file| file.size as usize);
        self.memory.is_empty().then(|| self.evidence.bodies().map(|body| body.bytes.len()).chain(files).sum())
    }
}

/// A target that answered, or its `www.` twin if that answered first. It can later show whether we still reach the web.
#[derive(Debug)]
pub(crate) struct Witness {
    pub(crate) target: Target,
    /// False if it refused us or asked us to wait.
    pub(crate) may_dial: bool,
}

/// A step on the way to a site at which an outage of ours looks like the site's failure. Each needs the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    Dns,
    Connection,
}

impl Layer {
    /// The furthest at which any request of the report failed. `None` if every one got an answer.
    pub(crate) fn of_failures(report: &Report) -> Option<Self> {
        let kinds = report.requests.iter().filter_map(|request| request.failure.as_ref()?.parse().ok());
        let layer = |kind| match kind {
            FailureKind::DnsNotFound | FailureKind::DnsFailed => Some(Self::Dns),
            FailureKind::ConnectionFailed | FailureKind::TlsFailed | FailureKind::Timeout => Some(Self::Connection),
            _ => None,
        };
        kinds.filter_map(layer).max()
    }
}

pub(crate) enum Attempt {
    Done(Box<Examination>),
    /// Its address, or one that it redirects to, has all the work that its rate allows.
    Busy(IpAddr),
}

/// What a scan adds to the examination of one of its targets.
pub(crate) struct ScanContext<'a> {
    pub(crate) scan: i32,
    pub(crate) meter: Arc<Meter>,
    /// The examination ends early where it would wait for a busy address.
    pub(crate) gives_way: bool,
    pub(crate) is_second_try: bool,
    /// Set for a member of the list. Nothing else gets guesses.
    pub(crate) places: Option<&'a KnownPlaces>,
}

/// For requests that are no probe of a target. They pass the same guard and limiters, and count as one target's.
pub fn fetcher<'a>(net: &'a Net, plan: &'a Plan) -> impl Fetcher<Fault = Fault> {
    Session::new(net, plan)
}

/// Probes and judges one target, and the other places that `plan` names. It always ends by itself.
pub async fn examine(net: &Net, target: &Target, plan: &Plan) -> Result<Examination, Fault> {
    let mut session = Session::new(net, plan);
    let mut seen = Examination::of(gather(&mut session, target, plan, None).await?, &mut session).await;
    places::examine_all(&mut session, plan, &mut seen).await?;
    Ok(seen.ending(session))
}

/// Like [`examine`], but fetches only the files of the skill `name`, so the report holds only for that skill.
pub async fn examine_skill(net: &Net, target: &Target, plan: &Plan, name: &str) -> Result<Examination, Fault> {
    let mut session = Session::new(net, plan);
    let evidence = gather(&mut session, target, plan, Some(name)).await?;
    Ok(Examination::of(evidence, &mut session).await.ending(session))
}

/// Like [`examine`], for a target of a scan.
pub(crate) async fn examine_in_scan(
    net: &Net,
    target: &Target,
    plan: &Plan,
    ScanContext { scan, meter, gives_way, is_second_try, places }: ScanContext<'_>,
) -> Result<Attempt, Fault> {
    let (set_aside, busy_address) = oneshot::channel();
    let mut session = Session::new(net, plan).in_scan(scan, target, meter);
    session.is_second_try = is_second_try;
    let visit = async {
        if gives_way {
            session.give_way(target, set_aside).await?;
        }
        let mut seen = Examination::of(gather(&mut session, target, plan, None).await?, &mut session).await;
        match places {
            // Guessing waits for the root's last try, so that no place is asked twice.
            Some(_) if seen.retry_after.is_some() && !is_second_try => {
                seen.report.unseen_places = plan.guesses(target).into_iter().map(|guess| guess.target).collect();
            }
            Some(known) => seen.places = places::find(&mut session, plan, &mut seen, known).await?,
            None => {}
        }
        Ok::<_, Fault>(seen.ending(session))
    };
    tokio::select! {
        Ok(address) = busy_address => Ok(Attempt::Busy(address)),
        examination = visit => Ok(Attempt::Done(Box::new(examination?))),
    }
}

/// Checks the files in `folder` as if they were deployed at `target`. Other origins are still fetched.
pub async fn examine_folder(
    net: &Net,
    folder: &Path,
    target: Option<&Target>,
    plan: &Plan,
) -> Result<Examination, Fault> {
    let mut plan = plan.clone();
    plan.channels = vec![Channel::WellKnown];
    let mut session = Session::new(net, &plan);
    let mut folder = Folder::new(folder, target, plan.limits, &mut session);
    let target = folder.target.clone();
    let evidence = gather(&mut folder, &target, &plan, None).await?;
    Ok(Examination::of(evidence, &mut session).await.ending(session))
}

impl Examination {
    /// Takes what the session has seen so far, before any other place is asked.
    async fn of(evidence: Evidence, session: &mut Session<'_>) -> Self {
        let (first_answered, first_address, asked_to_wait) =
            (session.first_answered.take(), session.first_address, session.asked_to_wait);
        let (Judgement { report, snapshots, .. }, evidence) = judge(evidence, Vec::new()).await;
        let retry_after =
            (may_improve(&report) && asked_to_wait <= LONGEST_WAIT_FOR_A_SECOND_TRY).then_some(asked_to_wait);
        let witness = first_answered.as_ref().and_then(|url| {
            if url.host_str() == Some(report.target.host()) { Some(report.target.clone()) } else { report.target.www() }
        });
        let may_dial = asked_to_wait.is_zero() && !has_refused(&report);
        let witness = witness.map(|target| Witness { target, may_dial });
        let answered = first_answered.is_some();
        let (peers, places, memory) = Default::default();
        Self { evidence, report, snapshots, answered, witness, first_address, peers, retry_after, places, memory }
    }

    fn ending(mut self, session: Session<'_>) -> Self {
        (self.peers, self.memory) = session.finish();
        self
    }
}

fn has_refused(report: &Report) -> bool {
    let failures = report.requests.iter().filter_map(|request| request.failure.as_ref());
    let mut codes = report.findings.iter().map(|finding| &finding.code).chain(failures);
    codes.any(|code| code.parse().is_ok_and(FailureKind::is_refusal))
}

fn may_improve(report: &Report) -> bool {
    let mut unobserved = report.findings.iter().filter(|finding| finding.severity == Severity::Unobserved);
    // A bare domain that failed for a moment must not earn its publisher a warning.
    let is_www_only = report.findings.iter().any(|finding| finding.code == "www-only");
    unobserved.any(|finding| finding.code.parse().is_ok_and(FailureKind::may_pass))
        || is_www_only && report.requests.iter().any(|request| request.failure.is_some())
}
