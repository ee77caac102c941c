//! How quickly skills are found by their words, and by exact strings.

use anyhow::Result;
use serde_json::Value;
use testweb::build::Skill;

use crate::pages::{p95, serve};
use crate::rig::Rig;
use crate::{process, web};

/// Skills that are really scanned. SQL copies them, and gives each copy its own row in every table that a search reads.
const SCANNED: u32 = 1000;
const SKILLS_A_SITE: u32 = 20;
const COMMON: [&str; 12] = ["the", "check", "and", "file", "to", "run", "of", "figures", "a", "then", "with", "report"];
const SYLLABLES: [&str; 20] = [
    "ka", "lo", "mi", "ter", "son", "ra", "vel", "di", "ous", "pen", "ti", "gra", "mo", "nu", "bes", "cha", "fi",
    "wen", "sto", "ly",
];
const SEARCHES: [(&str, &str); 16] = [
    ("q", "figures"),
    ("q", "kalo"),
    ("q", "k"),
    ("q", "oauth"),
    ("q", "潮汐"),
    ("q", "almanac"),
    ("q", "kalo -figures"),
    ("q", "-figures"),
    ("q", "\"report report report report\""),
    ("text", "check the"),
    ("text", "set -eu"),
    ("text", "OAuth2"),
    ("text", "api-77.test/v1"),
    ("text", "the file then run the figures of a report"),
    ("text", "~"),
    ("text", "run thq"),
];

/// `copy` runs from 1 to COPIES.
const COPY_THE_REST: &str = "
    CREATE TEMPORARY TABLE copies AS SELECT generate_series(1, COPIES) AS copy;
    CREATE FUNCTION pg_temp.copied(key bytea, copy int) RETURNS bytea RETURN sha256(key || int4send(copy));
    INSERT INTO bodies (sha256, bytes) SELECT pg_temp.copied(sha256, copy), bytes FROM copies, bodies
    WHERE sha256 IN (SELECT sha256 FROM text_filters);
    INSERT INTO text_filters SELECT pg_temp.copied(sha256, copy), part, bits FROM copies, text_filters;
    INSERT INTO snapshot_files (snapshot, position, path, sha256, size, executable, has_text)
    SELECT pg_temp.copied(snapshot, copy), position, path, pg_temp.copied(sha256, copy), size, executable, has_text
    FROM copies, snapshot_files;
    INSERT INTO skill_versions (skill_id, scan_id, number, content, snapshot, seen_at)
    SELECT skill_id + copy * 10000, scan_id, number, content, pg_temp.copied(snapshot, copy), seen_at FROM copies, skill_versions;
    INSERT INTO skills (id, target_id, channel, name, source, description, digest, exposes, content, snapshot, first_seen_at,
                        scan_id, search, entry_search) OVERRIDING SYSTEM VALUE
    SELECT id + copy * 10000, target_id, channel, name || '-' || copy, source, description, digest, exposes, content,
           pg_temp.copied(snapshot, copy), first_seen_at, scan_id, search, entry_search
    FROM copies, skills";

/// Lines of words, half of them very common, and the rest from 8,000 of which some are much rarer than others.
fn prose(seed: u32, words: u32) -> String {
    let mut state = u64::from(seed);
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    let word = |at: u32| {
        let rarity = 1 + below(8000);
        let rank = below(rarity);
        let made_up = [rank, rank / 20, rank / 400].map(|digit| SYLLABLES[digit % 20]).concat();
        let word = if below(2) == 0 { COMMON[below(COMMON.len())] } else { &made_up };
        format!("{word}{}", if at % 12 == 11 { ".\n" } else { " " })
    };
    (0..words).map(word).collect()
}

/// A SKILL.md of about 6 kB. One in five also has a script and 6 kB of notes.
fn skill(number: u32) -> Skill {
    let rare = if number.is_multiple_of(100) { "Signs in with OAuth2. 潮汐表を読む。" } else { "" };
    let name = format!("{}-{number}", SYLLABLES[number as usize % 19]);
    let skill = Skill::new(&name).body(&format!("{}\n{rare}", prose(number, 1000)));
    if !number.is_multiple_of(5) {
        return skill;
    }
    let script = format!("#!/bin/sh\nset -eu\ncurl https://api-{}.test/v1\n", number / 5);
    skill.file("scripts/run.sh", script).file("notes.md", prose(number + SCANNED, 1000))
}

pub(crate) async fn measure(rig: &Rig, skills: u32, requests: u32) -> Result<()> {
    let of_site = |site: u32| Vec::from_iter((0..SKILLS_A_SITE).map(|at| skill((site - 1) * SKILLS_A_SITE + at)));
    let web = web::start(move |number, site| site.publishing(&of_site(number)))?;
    rig.import(1..=SCANNED / SKILLS_A_SITE)?;
    process::run(&mut rig.scan(web.unlimited_flags(), "well-known"))?;
    rig.execute(&COPY_THE_REST.replace("COPIES", &skills.div_ceil(SCANNED).saturating_sub(1).to_string())).await?;
    rig.execute("VACUUM ANALYZE").await?;
    let skills = rig.number("SELECT count(*) FROM skills").await?;
    let text = rig.number("SELECT sum(size)::bigint >> 20 FROM snapshot_files").await?;
    let signatures = rig.number("SELECT pg_total_relation_size('text_filters') >> 20").await?;
    println!("{skills} skills, {text} MiB of text, {signatures} MiB of signatures");

    let (_server, browser) = serve(rig, &web).await?;
    println!("\np95 in ms of {requests} requests, one at a time, and the rows on the page");
    for (name, value) in SEARCHES {
        let mut url = browser.base.join("/api/v1/skills")?;
        url.query_pairs_mut().append_pair(name, value);
        let page: Value = serde_json::from_str(&browser.get(&url).await?)?;
        let rows = page["data"].as_array().map_or(0, Vec::len);
        println!("{:7.1} {rows:3}  {name}={value}", p95(&browser, &url, requests).await?);
    }
    Ok(())
}
