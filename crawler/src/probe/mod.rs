//! Target in, evidence out: decides what to fetch next, and hands what came to the rules.

mod folder;
mod mcp;
mod well_known;

use std::path::Path;
use std::time::Duration;

use folder::Folder;
pub use folder::local_file;
pub(crate) use mcp::registry_endpoints;
use url::Url;

use crate::model::{Channel, Evidence, FailureKind, Fetch, Plan, Report, Severity, Snapshot, Source, Status, Target};
use crate::net::{Ask, Fault, Holding, Net, Session, off_io_threads};
use crate::rules::{self, Judgement};

/// A host that wants a longer rest than this gets no second try in the same scan.
const LONGEST_WAIT_FOR_A_SECOND_TRY: Duration = Duration::from_secs(120);

const INDEXES: [(&str, Source); 2] =
    [(".well-known/agent-skills/index.json", Source::AgentSkills), (".well-known/skills/index.json", Source::Skills)];

/// It holds a share of the process's memory for bodies, so keep it no longer than they are needed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Examination {
    pub evidence: Evidence,
    pub report: Report,
    pub snapshots: Vec<Snapshot>,
    /// Whether any HTTP answer came.
    pub(crate) answered: bool,
    /// Set if it is inconclusive for a reason that may pass: how long to wait before a second try.
    pub(crate) retry_after: Option<Duration>,
    _holding: Holding,
}

pub(crate) enum Attempt {
    Done(Box<Examination>),
    /// Its address has as many targets at work as its rate can serve. Nothing was sent.
    Busy(std::net::IpAddr),
}

/// Probes and judges one target. It always ends by itself.
pub async fn examine(net: &Net, target: &Target, plan: &Plan) -> Result<Examination, Fault> {
    Visit::begin(net, target, plan).await?.examine().await
}

/// Like [`examine`], but fetches only the files of the skill `name`, so the report holds only for that skill.
pub async fn examine_skill(net: &Net, target: &Target, plan: &Plan, name: &str) -> Result<Examination, Fault> {
    Visit { only_skill: Some(name), ..Visit::begin(net, target, plan).await? }.examine().await
}

pub(crate) async fn examine_unless_busy(net: &Net, target: &Target, plan: &Plan) -> Result<Attempt, Fault> {
    let mut visit = Visit::begin(net, target, plan).await?;
    match visit.session.address_of(&visit.home).await? {
        Ok(address) if !visit.session.take_seat(address) => Ok(Attempt::Busy(address)),
        _ => Ok(Attempt::Done(Box::new(visit.examine().await?))),
    }
}

/// Checks the files in `folder` as if they were deployed at `target`. Other origins are still fetched.
pub async fn examine_folder(
    net: &Net,
    folder: &Path,
    target: Option<&Target>,
    plan: &Plan,
) -> Result<Examination, Fault> {
    let plan = Plan { channels: vec![Channel::WellKnown], ..plan.clone() };
    let target = match target {
        Some(target) => target.clone(),
        None => folder::likely_target(folder, plan.limits).await,
    };
    let mut visit = Visit::new(net, &target, &plan);
    visit.folder = Some(Folder::new(folder, &target));
    visit.examine().await
}

struct Visit<'a> {
    target: &'a Target,
    plan: &'a Plan,
    /// The base path, ending in a slash, or the MCP endpoint.
    home: Url,
    session: Session<'a>,
    folder: Option<Folder>,
    only_skill: Option<&'a str>,
}

fn home_of(target: &Target) -> Url {
    let home = target.mcp_endpoint().map_or_else(|| format!("https://{target}/"), str::to_owned);
    Url::parse(&home).expect("a target is part of a valid URL")
}

impl<'a> Visit<'a> {
    fn new(net: &'a Net, target: &'a Target, plan: &'a Plan) -> Self {
        Self { target, plan, home: home_of(target), session: Session::new(net, plan), folder: None, only_skill: None }
    }

    /// Finds the host to ask: a registrable domain with no address may still have one for `www.`.
    async fn begin(net: &'a Net, target: &'a Target, plan: &'a Plan) -> Result<Self, Fault> {
        let mut visit = Self::new(net, target, plan);
        let is_nameless = |found: Result<_, crate::model::Failure>| {
            found.is_err_and(|failure| failure.kind == FailureKind::DnsNotFound)
        };
        if is_nameless(visit.session.address_of(&visit.home).await?)
            && target.host() == target.registrable_domain()
            && let Some(www) = target.with_subdomain("www").as_ref().map(home_of)
            && !is_nameless(visit.session.address_of(&www).await?)
        {
            visit.home = www;
        }
        Ok(visit)
    }

    async fn fetch(&mut self, ask: Ask) -> Result<Fetch, Fault> {
        match &self.folder {
            Some(folder) if folder.serves(&ask.url) => Ok(Box::pin(folder.fetch(ask)).await),
            _ => self.session.fetch(ask).await,
        }
    }

    fn below_home(&self, path: &str) -> Url {
        self.home.join(path).expect("a relative path")
    }

    async fn examine(mut self) -> Result<Examination, Fault> {
        self.session.settle_at(&self.home);
        let is_endpoint = self.target.mcp_endpoint().is_some();
        let (mut well_known, mut mcp) = (None, None);
        if !is_endpoint && self.plan.channels.contains(&Channel::WellKnown) {
            well_known = Some(well_known::probe(&mut self).await?);
        }
        if is_endpoint || self.plan.channels.contains(&Channel::Mcp) {
            mcp = Some(Box::pin(mcp::probe(&mut self)).await?);
        }
        let robots = std::mem::take(&mut self.session.robots_fetches);
        let (answered, asked_to_wait) = (self.session.answered, self.session.asked_to_wait);
        let holding = self.session.finish();

        let evidence = Evidence { target: self.target.clone(), limits: self.plan.limits, robots, well_known, mcp };
        // A small body can be an archive or YAML that takes long to judge.
        let work = if evidence.bodies().next().is_some() { usize::MAX } else { 0 };
        let (Judgement { report, snapshots }, evidence) =
            off_io_threads(work, || (rules::judge(&evidence), evidence)).await;
        let retry_after =
            (may_improve(&report) && asked_to_wait <= LONGEST_WAIT_FOR_A_SECOND_TRY).then_some(asked_to_wait);
        Ok(Examination { evidence, report, snapshots, answered, retry_after, _holding: holding })
    }
}

fn may_improve(report: &Report) -> bool {
    let is_open = matches!(report.status, Status::Blocked | Status::Unreachable | Status::Unverified)
        || report.status == Status::NotProbed && report.mcp_conclusive == Some(false);
    let mut unobserved = report.findings.iter().filter(|finding| finding.severity == Severity::Unobserved);
    is_open && unobserved.any(|finding| finding.code.parse().is_ok_and(FailureKind::may_pass))
}
