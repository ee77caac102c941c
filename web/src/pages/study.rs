//! The whole study in one download.

use askama::Template;
use skillcensus_crawler::export::{STUDY_DICTIONARY, STUDY_QUERIES};

use crate::app::App;
use crate::view::layout::{Layout, PageResult};
use crate::view::links::Link;
use crate::view::markdown;

#[derive(Template)]
#[template(path = "study.html")]
struct StudyPage {
    has_scans: bool,
    dictionary: String,
}

pub(super) async fn show(app: App, here: Link) -> PageResult {
    let has_scans = app.store.newest_complete_scan(None).await?.is_some();
    // The page has a title of its own.
    let dictionary = markdown::to_html(STUDY_DICTIONARY.split_once('\n').map_or("", |(_, rest)| rest), &here);
    let layout = Layout::new(&app, "/study", "Download the data").keeping(&here.choice());
    layout.around(&StudyPage { has_scans, dictionary })
}
