//! Many clients at once, each going through all the addresses.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use futures_util::future::try_join_all;
use url::{Position, Url};

use crate::routes::Browser;
use crate::times::Times;

const CLIENTS: u32 = 20;
const SLOWEST_SHOWN: usize = 8;

/// After each answer a client waits for between nothing and twice `pause`, so that the clients do not fall into step.
pub(crate) async fn measure(browser: &Browser, addresses: &[Url], pause: Duration, length: Duration) -> Result<()> {
    let end = Instant::now() + length;
    let browse = async |client: u32| {
        let (mut answers, mut chance) = (Vec::new(), client + 1);
        for address in addresses.iter().cycle().skip(addresses.len() * client as usize / CLIENTS as usize) {
            chance = chance.wrapping_mul(0x9e37_79b1).wrapping_add(12_345);
            tokio::time::sleep(pause * 2 * (chance >> 24) / 255).await;
            let path = &address[Position::BeforePath..];
            let (url, start) = (browser.base.join(path)?, Instant::now());
            if start > end {
                break;
            }
            browser.get(&url).await?;
            answers.push((path, start.elapsed()));
        }
        anyhow::Ok(answers)
    };
    let (mut pages, mut api, mut each) = (Times::default(), Times::default(), BTreeMap::<_, Times>::new());
    for (path, time) in try_join_all((0..CLIENTS).map(browse)).await?.concat() {
        if path.starts_with("/api/v1/") { &mut api } else { &mut pages }.add(time);
        each.entry(path).or_default().add(time);
    }
    println!("{CLIENTS} clients for {length:?}, pausing {pause:?} on average\npages: {pages}\nAPI: {api}");
    let mut medians = Vec::from_iter(each.iter().map(|(path, times)| (times.percentile(50), path)));
    medians.sort_by(|one, other| other.0.total_cmp(&one.0));
    medians.iter().take(SLOWEST_SHOWN).for_each(|(median, path)| println!("  median {median:7.1}  {path}"));
    Ok(())
}
