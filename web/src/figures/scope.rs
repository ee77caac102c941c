//! Which list, scan and stretch of time a page's figures speak of.

use askama::Template;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use chrono::TimeDelta;
use serde::Deserialize;
use skillcensus_crawler::statistics::{Facet, Panel, Stage, Totals};
use skillcensus_crawler::store::queue::ScanState;
use skillcensus_crawler::store::read::{List, Scan, ScanFilter, Window};
use skillcensus_verify::model::{Channel, ROOT};

use crate::app::App;
use crate::http::Query;
use crate::lookup::find_scan;
use crate::params::HISTORY_SHOWN;
use crate::problem::{Problem, Result};
use crate::view::chart::Moment;
use crate::view::links;
use crate::view::links::Link;
use crate::view::scan::Progress;
use crate::view::text::{Number, Time};

/// Values of `weeks`. The empty one leaves it out.
const SPANS: [&str; 4] = ["", "4", "13", "52"];

#[derive(Deserialize)]
struct ScopeParams {
    list: Option<String>,
    scan: Option<String>,
    weeks: Option<u16>,
}

/// The list and scan that the reader chose. It renders as the controls for choosing others.
#[derive(Template)]
#[template(path = "parts/scope.html")]
pub(crate) struct Choice {
    pub(crate) here: Link,
    pub(crate) lists: Vec<List>,
    pub(crate) list: Option<List>,
    /// `None` if the list has never been scanned.
    pub(crate) scope: Option<Scope>,
    /// The list's complete scans, newest first.
    scans: Vec<(i32, String)>,
    /// Whether the reader may be the operator, who can run a command.
    pub(crate) is_private: bool,
}

impl askama::filters::HtmlSafe for Choice {}

pub(crate) struct Scope {
    /// The scan that was asked for. By default it is the list's newest complete scan of the page's channel.
    pub(crate) scan: Scan,
    /// All zero while the scan is not complete.
    pub(crate) totals: Totals,
    /// The list's complete scans up to this one, oldest first.
    pub(crate) history: Vec<Scan>,
    /// The query parameters that chose this scope, so that links to other pages can keep it.
    pub(crate) link: Link,
}

/// A choice whose scope has no history, for a page that lists rows and draws no figure.
pub(crate) struct ChoiceOfScan(pub(crate) Choice);

impl FromRequestParts<App> for ChoiceOfScan {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let Query(params) = Query::<ScopeParams>::from_request_parts(parts, app).await?;
        let Ok(here) = Link::from_request_parts(parts, app).await;
        let (lists, is_private) = (app.read.lists().await?, !app.settings.faces_the_public);
        let asked = match &params.scan {
            Some(id) if id != "latest" || params.list.is_none() => Some(find_scan(app, id).await?),
            _ => None,
        };
        if let Some((scan, name)) = asked.as_ref().zip(params.list.as_ref()).filter(|(scan, name)| scan.list != **name)
        {
            let Scan { id, list, .. } = scan;
            return Err(Problem::bad_request(format!(
                "Scan {id} is of the list `{list}`, not of `{name}`. Leave out either `list` or `scan`."
            )));
        }
        let list = match asked.as_ref().map(|scan| &scan.list).or(params.list.as_ref()) {
            Some(name) => {
                lists.iter().find(|list| list.name == *name).ok_or(Problem::not_found("There is no such list."))?
            }
            None if lists.is_empty() => {
                return Ok(Self(Choice { here, lists, list: None, scope: None, scans: Vec::new(), is_private }));
            }
            None => &lists[0],
        };
        let dates = app.read.scan_dates(&list.name, HISTORY_SHOWN).await?;
        let scans = dates.into_iter().map(|(id, started_at)| (id, started_at.as_day())).collect();
        // By default a page shows the last scan that measured what the page is about.
        let is_about_mcp = ["/mcp", "/failures/mcp-", "/figures/mcp", "/figures/endpoints"]
            .iter()
            .any(|start| here.path.starts_with(start));
        let channel = if is_about_mcp || here.get("channel") == "mcp" || !here.get("mcp").is_empty() {
            Channel::Mcp
        } else {
            Channel::WellKnown
        };
        let measuring = if asked.is_none() { app.read.last_scan_of(&list.name, channel).await? } else { None };
        let scan = match (asked, measuring.or(list.latest_scan).or(list.unfinished_scan)) {
            (None, Some(id)) => app.read.scan(id).await?,
            (asked, _) => asked,
        };
        let scope = scan.map(|scan| {
            // `latest` means another scan next week, and not every page takes it.
            let link = here.choice().with_some("scan", params.scan.is_some().then_some(scan.id));
            Scope { link, ..Scope::of(scan) }
        });
        Ok(Self(Choice { list: Some(list.clone()), here, lists, scope, scans, is_private }))
    }
}

impl FromRequestParts<App> for Choice {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let ChoiceOfScan(mut choice) = ChoiceOfScan::from_request_parts(parts, app).await?;
        let Query(ScopeParams { weeks, .. }) = Query::from_request_parts(parts, app).await?;
        if let Some(Scope { scan, history, .. }) = &mut choice.scope {
            let filter =
                ScanFilter { list: Some(scan.list.clone()), state: Some(ScanState::Complete), up_to: Some(scan.id) };
            // One day is added, because weekly scans do not start exactly a week apart.
            let span = weeks.map_or(TimeDelta::MAX, |weeks| TimeDelta::days(7 * i64::from(weeks) + 1));
            let newest_first = app.read.scans(&filter, &Window::first(HISTORY_SHOWN)).await?.data;
            history.extend(newest_first.into_iter().rev().filter(|it| scan.started_at - it.started_at <= span));
        }
        Ok(choice)
    }
}

impl Choice {
    /// What links to other pages should keep.
    pub(crate) fn link(&self) -> &Link {
        self.scope.as_ref().map_or(&self.here, |scope| &scope.link)
    }

    /// A notice, if the scan is one that no figure counts.
    pub(crate) async fn progress(&self, app: &App) -> Result<Option<Progress<'_>>> {
        let Some(scope) = self.scope.as_ref().filter(|scope| !scope.is_complete()) else { return Ok(None) };
        Ok(Some(Progress::new(app, &scope.scan, &self.here, false).await?))
    }

    /// If the reader chose a complete scan that its list has a later one than: that scan, and this page for the later.
    pub(crate) fn past(&self) -> Option<(&Scan, Link)> {
        let scope = self.scope.as_ref().filter(|scope| scope.is_complete() && !self.here.get("scan").is_empty())?;
        let (newest, _) = self.scans.first().filter(|(id, _)| *id > scope.scan.id)?;
        Some((&scope.scan, self.filters().with("scan", newest)))
    }

    /// The page's address with only its filters: the list, the scan and the cursor are removed.
    fn filters(&self) -> Link {
        self.here.without("list").without("scan").without("cursor")
    }

    fn is_chosen(&self, list: &List) -> bool {
        self.list.as_ref().is_some_and(|chosen| chosen.name == list.name)
    }

    fn is_span(&self, weeks: &str) -> bool {
        self.here.get("weeks") == weeks
    }

    fn with_span(&self, weeks: &str) -> Link {
        if weeks.is_empty() { self.here.without("weeks") } else { self.here.with("weeks", weeks) }
    }

    fn span_name(weeks: &str) -> String {
        weeks.parse::<u16>().map_or_else(|_| "All weeks".to_owned(), |weeks| weeks.counted("week"))
    }
}

impl Scope {
    /// One scan, with no history.
    pub(crate) fn of(scan: Scan) -> Self {
        let link = Link::default().with("scan", scan.id);
        Self { totals: scan.totals.clone().unwrap_or_default(), scan, history: Vec::new(), link }
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.scan.state == ScanState::Complete
    }

    /// Rates are not shown for a curated list, which is not a sample, or for a scan that has covered only part of one.
    pub(crate) fn has_rates(&self) -> bool {
        self.is_complete() && !self.scan.curated
    }

    /// Whether any scan in the history was of a curated list. The charts then show counts for every scan, and no rates.
    pub(super) fn was_ever_curated(&self) -> bool {
        self.history.iter().any(|scan| scan.curated)
    }

    /// A warning to stand beside any rate over `judged` members, if the scan saw too little for it to be trusted.
    pub(crate) fn caveat(&self, judged: u32) -> Option<String> {
        if self.totals.is_mostly_unjudged(judged) {
            let listed = self.totals.funnel.listed.grouped();
            return Some(format!("this scan could check only {} of the list's {listed} domains", judged.grouped()));
        }
        self.scan
            .hold_reason
            .as_ref()
            .map(|_| "this scan lost sight of many domains that the one before could check".to_owned())
    }

    /// The complete scan before this one.
    pub(crate) fn previous(&self) -> Option<&Scan> {
        self.history.iter().rfind(|earlier| earlier.id < self.scan.id).filter(|_| self.is_complete())
    }

    /// The page that lists this scan's domains with a facet's value.
    pub(crate) fn domains(&self, facet: Facet, value: impl std::fmt::Display) -> Link {
        links::domains_of(self.scan.id).with(facet.as_str(), value)
    }

    /// The page that lists the domains whose root gives an index. Before places were counted, those were all.
    pub(crate) fn publishers_at_root(&self) -> Link {
        match self.totals.best_statuses.is_empty() {
            true => self.domains(Facet::Stage, Stage::Publishing),
            false => self.domains(Facet::Place, ROOT),
        }
    }

    /// The page that lists the skills that this scan counted, as they were then.
    pub(super) fn skills(&self) -> Link {
        Link::to("/skills").with("scan", self.scan.id)
    }

    /// The scan's fixed panel, if it has one, and words for the scan that it is compared with.
    pub(crate) fn panel(&self) -> Option<(Panel, String)> {
        let panel = self.totals.panel.filter(|panel| panel.size > 0)?;
        let before = self.history.iter().find(|scan| scan.id == panel.previous_scan);
        Some((panel, before.map_or_else(|| format!("scan {}", panel.previous_scan), |scan| scan.started_at.as_day())))
    }

    pub(super) fn moments(&self, channel: Channel) -> Vec<Moment> {
        let earlier = std::iter::once(None).chain(self.history.iter().map(Some));
        let moment = |(before, scan): (Option<&Scan>, &Scan)| {
            let event = before.map(|before| changes_of_method(before, scan)).filter(|event| !event.is_empty());
            let refused = scan.totals.as_ref().and_then(|totals| match channel {
                Channel::WellKnown => totals.refused,
                Channel::Mcp => totals.mcp?.refused,
            });
            Moment { scan: scan.id, time: scan.started_at, event, refused }
        };
        earlier.zip(&self.history).map(moment).collect()
    }
}

/// Names what changed on our side between two scans. Each such change can move a figure although no site changed.
fn changes_of_method(before: &Scan, scan: &Scan) -> String {
    let has_moved = before.plan.place_labels() != scan.plan.place_labels();
    let changes = [
        (before.list_hash != scan.list_hash, "the list changed"),
        (before.ruleset != scan.ruleset, "the rules changed"),
        (has_moved, "we looked at other places"),
        (before.plan != scan.plan && !has_moved, "what we probe for changed"),
    ];
    changes.iter().filter(|change| change.0).map(|change| change.1).collect::<Vec<_>>().join(", ")
}
