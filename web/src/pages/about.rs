//! How we measure, how to cite us, and who our crawler is.

use askama::Template;
use skillcensus_verify::rules::{RULES, RULESET};
use url::Url;

use crate::app::App;
use crate::figures::Choice;
use crate::http::BaseUrl;
use crate::view::layout::{Layout, PageResult};
use crate::view::links::Link;
use crate::view::scan::Progress;
use crate::view::text::{Number, Time};
use crate::view::words;
use crate::view::{markdown, text};

#[derive(Template)]
#[template(path = "methodology.html")]
struct Methodology {
    html: String,
    /// The query string that its links to rules keep.
    chosen: Link,
}

pub(super) async fn methodology(app: App, here: Link) -> PageResult {
    let html = markdown::to_html(include_str!("../../../docs/methodology.md"), &here);
    Layout::new(&app, "/methodology", "Method")
        .keeping(&here)
        .around(&Methodology { html, chosen: here.choice().at("") })
}

#[derive(Template)]
#[template(ext = "html", source = r#"<article class="card prose">{{ self.0|safe }}</article>"#)]
struct Glossary(String);

pub(super) async fn glossary(app: App, here: Link) -> PageResult {
    let html = markdown::to_html(include_str!("../../../docs/glossary.md"), &here);
    Layout::new(&app, "/glossary", "Glossary").keeping(&here).around(&Glossary(html))
}

#[derive(Template)]
#[template(path = "cite.html")]
struct Cite<'a> {
    choice: &'a Choice,
    progress: Option<Progress<'a>>,
    origin: String,
    app: &'a App,
}

pub(super) async fn cite(app: App, BaseUrl(origin): BaseUrl, choice: Choice) -> PageResult {
    let progress = choice.progress(&app).await?;
    Layout::new(&app, "/cite", "How to cite").keeping(choice.link()).around(&Cite {
        choice: &choice,
        progress,
        origin,
        app: &app,
    })
}

#[derive(Template)]
#[template(path = "bot.html")]
struct Bot<'a> {
    contact: Option<&'a Url>,
    signs_requests: bool,
}

pub(super) async fn bot(app: App, here: Link) -> PageResult {
    let page = Bot { contact: app.settings.contact.as_ref(), signs_requests: app.settings.public_url.is_some() };
    Layout::new(&app, "", "Our crawler").keeping(&here).around(&page)
}
