//! Walks the pages of the demo's census, and follows their counts and links as a reader would.

use std::collections::{BTreeMap, BTreeSet};

use scraper::{ElementRef, Html, Selector};
use testweb::TestWeb;
use url::Url;

use crate::support::{Census, Served, Survey, population, run};

const BOARDS: [&str; 8] =
    ["/", "/adoption", "/failures", "/failures/digest-mismatch", "/clients", "/exposures", "/mcp", "/failures/scripts"];

/// The demo's first and last weeks. Scans 1 and 3 are of `tools`, and 2 and 4 of `top`.
fn demo() -> Served {
    let survey = Survey { census: Census::new(), web: TestWeb::start() };
    for week in [0, 12] {
        population::sites(week).into_iter().for_each(|site| survey.web.put(site));
        survey.import("tools", &population::curated_list(), &["--curated"]);
        survey.import("top", &population::ranked_list(week), &[]);
        for list in [&["tools", "--subdomains", "docs"][..], &["top"]] {
            run(&mut survey.command(&[&["scan", "--channels", "well-known,mcp", "--list"], list].concat())).ok();
        }
    }
    survey.census.run(["exclude", population::OPTED_OUT]).ok();
    Served::start(survey, &["--no-worker"])
}

fn all<'a>(page: &'a Html, selector: &str) -> Vec<ElementRef<'a>> {
    page.select(&Selector::parse(selector).unwrap()).collect()
}

fn words(element: &ElementRef) -> String {
    element.text().collect()
}

fn first_number(page: &Html, selector: &str) -> Option<usize> {
    words(all(page, selector).first()?).split(' ').find_map(|word| word.replace(',', "").parse().ok())
}

impl Served {
    fn parsed(&self, path: &str) -> Html {
        Html::parse_document(&self.page(path))
    }

    /// The text of each row of a list, over all its pages.
    fn listed(&self, mut page: Html, selector: &str) -> Vec<String> {
        let mut rows = Vec::new();
        loop {
            rows.extend(all(&page, selector).iter().map(words));
            let Some(next) = all(&page, "a[rel=next]").pop() else { return rows };
            page = self.parsed(next.attr("href").unwrap());
        }
    }
}

#[test]
fn the_demos_counts_open_exactly_their_rows_and_its_links_keep_the_scan() {
    let site = demo();
    each_count_opens_its_rows(&site);
    each_link_keeps_the_choice(&site);

    // The later import put new members, which have the highest ids, before three old ones.
    for filter in ["", "&tld=example", "&stage=conclusive"] {
        let ranks = site.listed(site.parsed(&format!("/domains?scan=4&limit=70{filter}")), "td[data-label=Rank]");
        let ranks = Vec::from_iter(ranks.iter().map(|rank| rank.replace(',', "").parse::<u32>().unwrap()));
        assert!(ranks.len() > 200 && ranks.is_sorted(), "{filter}: {ranks:?}");
    }
    let crossed = site.get("/?list=tools&scan=2");
    assert!(crossed.status == 400 && crossed.text().contains("Scan 2 is of the list <code>top</code>"));
    assert!(site.page("/cite?list=tools&scan=latest").contains("skillcensus-scan-3,"));
}

fn each_count_opens_its_rows(site: &Served) {
    let boards = [2, 3, 4].into_iter().flat_map(|scan| BOARDS.map(|path| format!("{path}?scan={scan}")));
    let mut counts = BTreeMap::new();
    for path in boards.chain(["/scans", "/scans/3", "/scans/4"].map(str::to_owned)) {
        let page = site.parsed(&path);
        for link in
            all(&page, "main a:is([href^='/domains?'], [href^='/skills?'], [href^='/panel?'], [href*='/faults?'])")
        {
            let figure = link.child_elements().find(|child| child.value().name() == "b").unwrap_or(link);
            if let Ok(count) = words(&figure).replace(',', "").parse::<usize>() {
                let href = link.attr("href").unwrap().to_owned();
                assert_eq!(*counts.entry(href.clone()).or_insert(count), count, "{path} disagrees on {href}");
            }
        }
    }
    let mut shortened = BTreeSet::new();
    for (href, count) in &counts {
        let page = site.parsed(&format!("{href}&limit=200"));
        let (total, withheld) = (first_number(&page, ".total b"), first_number(&page, ".withheld").unwrap_or(0));
        let rows = site.listed(page, "main tbody tr, main .items > li").len();
        assert_eq!((Some(rows), rows + withheld), (total, *count), "{href}");
        // One site has opted out, and it has few skills.
        assert!(withheld <= if href.starts_with("/skills") { 5 } else { 1 }, "{href}");
        shortened.extend((withheld > 0).then(|| href.split('?').next().unwrap()));
    }
    println!("followed {} counts", counts.len());
    assert!(counts.len() > 200, "only {} counts were followed", counts.len());
    assert_eq!(Vec::from_iter(shortened), ["/domains", "/panel", "/skills"]);
    assert!(counts.iter().any(|(href, count)| href.contains("/faults?") && *count > 1));
}

fn each_link_keeps_the_choice(site: &Served) {
    let others = ["/domains", "/skills", "/changes", "/scans", "/study", "/api", "/cite", "/methodology", "/bot"];
    for (name, value, scan) in [("scan", "1", "1"), ("list", "tools", "3")] {
        let mut paths = Vec::from_iter(BOARDS.iter().chain(&others).map(|path| format!("{path}?{name}={value}")));
        if name == "scan" {
            paths.extend(["/scans/1".to_owned(), "/domains/amberpay.example/scans/1".to_owned()]);
        }
        for path in paths {
            let page = site.parsed(&path);
            // Pickers, chips and the rows of other scans are there to leave the choice.
            let leaving = ":is(#scan-picker, #list-picker, nav[aria-label=Lists], #history, .folds.middle, .readings, .past) a, a.chosen";
            let leaving = all(&page, leaving);
            for link in all(&page, "a[href^='/']").iter().filter(|link| !leaving.contains(link)) {
                let url = Url::parse(&site.origin).unwrap().join(link.attr("href").unwrap()).unwrap();
                let is_scoped = BOARDS.iter().chain(&others).any(|scoped| *scoped == url.path())
                    || url.path().starts_with("/failures/")
                    || url.path().starts_with("/figures/");
                let keeps = url
                    .query_pairs()
                    .any(|(key, given)| key == name && given == value || key == "scan" && given == scan);
                assert!(keeps || !is_scoped, "{path} links to {url}");
            }
        }
    }
    assert!(site.page("/cite?scan=1").contains("skillcensus-scan-1,"));
}
