//! One of our own docs as HTML. Never give it fetched text: HTML in the Markdown is passed through.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

use super::links::Link;

/// Its links to our pages keep the list and scan that `here` names.
pub(crate) fn to_html(markdown: &str, here: &Link) -> String {
    let mut events = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect::<Vec<_>>().into_iter();
    let (mut shown, mut is_link_kept) = (Vec::new(), false);
    while let Some(mut event) = events.next() {
        match &mut event {
            Event::Start(Tag::Heading { id, .. }) => *id = Some(anchor(events.as_slice()).into()),
            Event::Start(Tag::Link { dest_url, .. }) => {
                let address = on_the_site(dest_url, &here.choice());
                is_link_kept = address.is_some();
                let Some(address) = address else { continue };
                *dest_url = address.into();
            }
            Event::End(TagEnd::Link) if !is_link_kept => continue,
            _ => {}
        }
        shown.push(event);
    }
    let mut page = String::new();
    html::push_html(&mut page, shown.into_iter());
    page
}

/// The anchor that GitHub gives the heading whose content starts these events, so that a link works in both places.
fn anchor(events: &[Event]) -> String {
    let heading = events.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let text = heading.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.to_lowercase().replace(' ', "-")),
        _ => None,
    });
    text.collect::<String>().replace(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_'), "")
}

/// Where a doc's link leads on the site. None if the site has no such page, and then only the link's text is shown.
fn on_the_site(address: &str, chosen: &Link) -> Option<String> {
    match address.split_once('#').unwrap_or((address, "")) {
        ("rules.md", _) => Some(format!("{}#rules", chosen.at("/methodology"))),
        ("glossary.md", _) => Some(chosen.at("/glossary").to_string()),
        ("methodology.md", part) => Some(format!("{}#{part}", chosen.at("/methodology"))),
        ("api.md", _) => Some(chosen.at("/api").to_string()),
        (file, _) => (file.is_empty() || file.starts_with("https://")).then(|| address.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_get_anchors_and_links_work_or_become_text() {
        for (markdown, html) in [
            (
                "## A `skill-md`, or *not*?",
                r#"<h2 id="a-skill-md-or-not">A <code>skill-md</code>, or <em>not</em>?</h2>"#,
            ),
            ("[a](#rates) [b](operating.md#workers)", r##"<p><a href="#rates">a</a> b</p>"##),
            ("[a](lists.md) [b](rules.md#errors)", r#"<p>a <a href="/methodology#rules">b</a></p>"#),
            ("[a](https://example.org/a.md#b)", r#"<p><a href="https://example.org/a.md#b">a</a></p>"#),
        ] {
            assert_eq!(to_html(markdown, &Link::default()).trim_end(), html);
        }
    }
}
