//! The pages of figures about one list.

use askama::Template;
use axum::Router;
use axum::routing::get;
use skillcensus_crawler::statistics::{Facet, Stratum};
use skillcensus_crawler::store::read::{ChangeFilter, ResultFilter, Window};
use skillcensus_verify::changes::ChangeKind;
use skillcensus_verify::model::Channel;
use skillcensus_verify::rules::{Level, Rule};

use super::domains::ResultTable;
use crate::app::App;
use crate::figures::tiles::Tile;
use crate::figures::{Choice, Figure, Headline, Scope, is_fault, places, tiles};
use crate::http::Path;
use crate::lookup::find_rule;
use crate::problem::Result;
use crate::view::changes::ChangeTable;
use crate::view::layout::{Layout, PageResult};
use crate::view::links::Link;
use crate::view::scan::Progress;
use crate::view::text;
use crate::view::text::Number;
use crate::view::total::Total;
use crate::view::words;

const RECENT_CHANGES: usize = 8;
const AFFECTED_SITES: usize = 20;

/// The names of a page's figures, row by row.
type FigureNames<'a> = &'a [&'a [&'a str]];

/// One page of figures.
struct Topic {
    path: &'static str,
    title: &'static str,
    lead: &'static str,
    tiles: fn(&Scope) -> Vec<Tile>,
    rows: FigureNames<'static>,
    /// Set if the page ends with recent changes. They may be narrowed to one kind or one channel.
    changes: Option<(Option<ChangeKind>, Option<Channel>)>,
}

const TOPICS: &[Topic] = &[
    Topic {
        path: "/",
        title: "Who publishes Agent Skills, and do they work?",
        lead: "Each week we ask a list of domains for their skill index, fetch every skill, and check its digest.",
        tiles: tiles::overview,
        rows: &[&["formats"], &["funnel", "failures"]],
        changes: Some((None, None)),
    },
    Topic {
        path: "/adoption",
        title: "Adoption",
        lead: "How many domains publish an index of skills, and how that changes.",
        tiles: tiles::adoption,
        rows: &[
            &["adoption", "indexes"],
            &["bands", "tlds"],
            &["long-panel", "statuses"],
            &["panel"],
            &["places", "strata"],
            &["platforms", "hosts"],
        ],
        changes: None,
    },
    Topic {
        path: "/failures",
        title: "Faults",
        lead: "An error stops an agent from using an index or a skill. A warning breaks a rule or one client, but \
               leaves the skill usable.",
        tiles: |_| Vec::new(),
        rows: &[
            &["failures"],
            &["lifetimes"],
            &["causes"],
            &["schemas", "types"],
            &["unobserved"],
            &["notes"],
            &["fields"],
        ],
        changes: None,
    },
    Topic {
        path: "/clients",
        title: "Clients",
        lead: "A client is a program that installs skills. Each has rules of its own, so a skill with no error may \
               still be refused by one.",
        tiles: tiles::clients,
        rows: &[&["client-skills", "client-domains"], &["rejections"], &["installable"], &["fallback", "digests"]],
        changes: None,
    },
    Topic {
        path: "/exposures",
        title: "What skills expose you to",
        lead: "Facts that you may want to know before installing a skill. They are not a safety score: most have \
               ordinary reasons, and a skill with none can still do harm.",
        tiles: tiles::exposures,
        rows: &[&["exposures"]],
        changes: Some((Some(ChangeKind::ExposureAdded), None)),
    },
    Topic {
        path: "/mcp",
        title: "Skills over MCP",
        lead: "A server can also offer skills through the Model Context Protocol (MCP), with no index. We count \
               those apart.",
        tiles: tiles::mcp,
        rows: &[&["mcp"], &["endpoints"], &["mcp-findings"]],
        changes: Some((None, Some(Channel::Mcp))),
    },
];

pub(super) fn routes() -> Router<App> {
    TOPICS.iter().fold(Router::new(), |routes, topic| {
        routes.route(topic.path, get(move |app: App, choice| async move { show(&app, &choice, topic).await }))
    })
}

#[derive(Template)]
#[template(path = "board.html")]
struct Board<'a> {
    topic: &'a Topic,
    choice: &'a Choice,
    headline: Option<Headline<'a>>,
    progress: Option<Progress<'a>>,
    tiles: Vec<Tile>,
    figures: Grid,
    changes: Option<(ChangeTable, Link)>,
}

#[derive(Default, Template)]
#[template(
    ext = "html",
    source = r#"{% for row in self.0 %}<div class="columns">{% for figure in row %}{{ figure }}{% endfor %}</div>{% endfor %}"#
)]
pub(super) struct Grid(Vec<Vec<Figure>>);

impl askama::filters::HtmlSafe for Grid {}

impl Grid {
    pub(super) async fn of(app: &App, scope: &Scope, rows: FigureNames<'_>, is_summary: bool) -> Result<Self> {
        let mut grid = Vec::new();
        for names in rows {
            let mut row = Vec::new();
            for name in *names {
                row.extend(Figure::named(name, app, scope).await?.map(|figure| match *name {
                    "failures" if is_summary => figure.brief(5, ("All faults", scope.link.at("/failures"))),
                    "fields" => figure.top(25),
                    "tlds" | "schemas" | "types" | "panel" => figure.top(10),
                    _ => figure,
                }));
            }
            grid.extend((!row.is_empty()).then_some(row));
        }
        Ok(Self(grid))
    }
}

async fn show(app: &App, choice: &Choice, topic: &Topic) -> PageResult {
    let is_overview = topic.path == "/";
    let mut board = Board {
        topic,
        choice,
        headline: None,
        progress: None,
        tiles: Vec::new(),
        figures: Grid::default(),
        changes: None,
    };
    let mut layout = Layout::new(app, topic.path, topic.title).keeping(choice.link());
    let Some(scope) = &choice.scope else { return layout.around(&board) };
    let newer = choice.list.as_ref().and_then(|list| list.unfinished_scan).filter(|_| is_overview);
    let newer = if let Some(id) = newer { app.read.scan(id).await? } else { None };
    if !scope.is_complete() {
        let progress = Progress::new(app, &scope.scan, &choice.here, true).await?;
        layout = layout.reloading(progress.reload_seconds());
        board.progress = Some(progress);
        let so_far = if is_overview { &[&["statuses", "failures"][..]][..] } else { topic.rows };
        board.figures = Grid::of(app, scope, so_far, is_overview).await?;
        return layout.around(&board);
    }
    if let Some(scan) = &newer {
        board.progress = Some(Progress::new(app, scan, &choice.here, false).await?);
    }
    if is_overview {
        board.headline = Some(Headline::of(app, scope).await?);
    }
    board.tiles = (topic.tiles)(scope);
    board.figures = Grid::of(app, scope, topic.rows, is_overview).await?;
    if let Some((kind, channel)) = topic.changes {
        let scan = (!scope.link.get("scan").is_empty()).then_some(scope.scan.id);
        let filter = ChangeFilter { scan, kind, channel, list: Some(scope.scan.list.clone()), ..Default::default() };
        let changes = app.read.changes(&filter, &Window::first(RECENT_CHANGES)).await?.data;
        let all = scope.link.at("/changes").with("list", &scope.scan.list);
        let all = all.with_some("kind", kind).with_some("channel", channel);
        board.changes = Some((ChangeTable { changes, names_targets: true }, all));
    }
    layout.around(&board)
}

#[derive(Template)]
#[template(path = "failure.html")]
struct FailurePage<'a> {
    rule: &'static Rule,
    choice: &'a Choice,
    progress: Option<Progress<'a>>,
    figures: Grid,
    affected: Vec<AffectedSites>,
}

/// The first sites with a finding, how many there are, and where to see them all.
struct AffectedSites {
    heading: String,
    table: ResultTable,
    total: Total,
    all: Link,
}

pub(super) async fn failure(app: App, Path(code): Path<String>, choice: Choice) -> PageResult {
    let rule = find_rule(&code)?;
    let mut page = FailurePage {
        rule,
        choice: &choice,
        progress: choice.progress(&app).await?,
        figures: Grid::default(),
        affected: Vec::new(),
    };
    let layout = Layout::new(&app, "/failures", rule.code).keeping(choice.link());
    let Some(scope) = &choice.scope else { return layout.around(&page) };
    let breakdown = match rule.code {
        "digest-mismatch" => "causes",
        "schema-unknown" => "schemas",
        "type-unknown" => "types",
        _ => "",
    };
    page.figures =
        Grid::of(&app, scope, &[&[&format!("code-{code}")], &[breakdown], &[&format!("lifetime-{code}")]], false)
            .await?;
    let parts = if is_fault(rule) {
        let part = |(channel, place): (Channel, &str)| {
            (format!("{place}: affected domains"), Facet::Fault, format!("{channel}:{code}"))
        };
        places(&scope.scan).map(part).collect()
    } else {
        vec![("Affected domains".to_owned(), Facet::Code, code)]
    };
    for (heading, facet, value) in parts {
        let (scan, mut filter) = (scope.scan.id, ResultFilter::new(Stratum::List));
        filter.require(facet, &value);
        let rows = app.read.results_by_rank(scan, &filter, &Window::first(AFFECTED_SITES)).await?.data;
        let total = Total { noun: "domain", count: app.read.count_results(scan, &filter).await? };
        page.affected.push(AffectedSites {
            heading,
            table: ResultTable { rows, scan },
            total,
            all: scope.domains(facet, value),
        });
    }
    layout.around(&page)
}
