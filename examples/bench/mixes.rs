//! Measures whether slow hosts hold up the others, by timing the requests that the others receive.

use std::collections::HashMap;
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use testweb::build::OLD_INDEX;
use testweb::{Fault, Reply, Site};

use crate::process::Running;
use crate::rig::Rig;
use crate::web;

struct Mix {
    name: &'static str,
    is_slow: fn(u32) -> bool,
    slow: fn(Site) -> Site,
}

const MIXES: [Mix; 3] = [
    Mix { name: "no slow hosts", is_slow: |_| false, slow: |site| site },
    Mix {
        name: "10% stall",
        is_slow: |number| number % 10 == 1,
        slow: |site| site.otherwise(Reply::not_found().fault(Fault::Stall)),
    },
    Mix { name: "20% share an address", is_slow: |number| number % 5 == 1, slow: |site| site.at(web::SPARE_ADDRESS) },
];

pub(crate) async fn compare<F: Future<Output = Result<Rig>>>(
    rig: impl Fn() -> F,
    size: u32,
    channels: &str,
) -> Result<()> {
    let mut usual = None;
    for mix in &MIXES {
        let rate = pace(&rig().await?, mix, size, channels)?;
        let share = 100.0 * rate / *usual.get_or_insert(rate);
        println!("{}: the other hosts go at {rate:.1} a second, {share:.0}% of usual", mix.name);
    }
    Ok(())
}

/// How many ordinary hosts are scanned each second. The clock runs from the first to the last request for one's index
/// at the old path. The scan is then stopped.
fn pace(rig: &Rig, mix: &'static Mix, size: u32, channels: &str) -> Result<f64> {
    let asked = Arc::new(Mutex::new(HashMap::new()));
    let noting = asked.clone();
    let web = web::start(move |number, site| {
        if (mix.is_slow)(number) {
            return (mix.slow)(site);
        }
        let asked = noting.clone();
        web::ordinary(number, site).handle(OLD_INDEX, move |request| {
            asked.lock().unwrap().entry(number).or_insert(request.at);
            Reply::not_found()
        })
    })?;
    rig.import(1..=size)?;
    let others = (1..=size).filter(|&number| !(mix.is_slow)(number)).count();
    let mut scan = Running::start(rig.scan(web.flags(), channels).stderr(Stdio::null()))?;
    loop {
        let has_ended = scan.0.try_wait()?.is_some();
        let times: Vec<Instant> = asked.lock().unwrap().values().copied().collect();
        if let (Some(first), Some(last)) = (times.iter().min(), times.iter().max())
            && times.len() == others
        {
            return Ok(others as f64 / (*last - *first).as_secs_f64());
        }
        ensure!(!has_ended, "the scan ended having reached {} of {others} ordinary hosts", times.len());
        std::thread::sleep(Duration::from_millis(250));
    }
}
