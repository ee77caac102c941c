//! The table of skills, with the reason for each verdict but "accepts".

use std::collections::BTreeSet;
use std::io::{self, Write};

use anstyle::Style;
use skillcensus_verify::model::{Acceptance, Client, DigestVerdict, Skill};

use super::style::*;
use crate::terminal::plain;

/// Without `--verbose`: how many kinds of row are shown, and how many rows of each kind.
const KINDS_SHOWN: usize = 15;
const ROWS_SHOWN: usize = 20;

/// Skills in a folder are not `is_published`, so they have no source and no digest to show.
pub(super) fn write(out: &mut impl Write, skills: &[Skill], is_published: bool, is_verbose: bool) -> io::Result<()> {
    let Some(width) = skills.iter().map(|skill| plain(&skill.name).chars().count().clamp(5, 40)).max() else {
        return Ok(());
    };
    let clients: String = Client::ALL.iter().map(|client| cell(*client, client.name())).collect();
    let origin = if is_published { format!("{:14}{:11}", "source", "digest") } else { String::new() };
    writeln!(out, "\n{BOLD}{:width$}  {origin}{}{BOLD:#}", "skill", clients.trim_end())?;
    let kinds = grouped(skills, |skill| (skill.source, skill.digest, &skill.clients, reasons(skill, is_verbose)));
    let (shown, rest) = shortened(&kinds, KINDS_SHOWN, is_verbose);
    // If a client never reads a source, that reason is printed once, and not for each skill.
    let mut said_once = BTreeSet::new();
    for alike in shown {
        let (rows, more) = shortened(alike, ROWS_SHOWN, is_verbose);
        rows.iter().try_for_each(|skill| row(out, skill, width, is_published))?;
        if !more.is_empty() {
            writeln!(out, "{}", and_more(more.len()))?;
        }
        let skill = alike[0];
        for (client, reason) in reasons(skill, is_verbose) {
            let is_news = client.is_meant_for(skill.source) || said_once.insert((client, skill.source, reason));
            if is_verbose || is_news {
                writeln!(out, "  {DIM}{} {}: {}{DIM:#}", client.title(), skill.clients[client], plain(reason))?;
            }
        }
    }
    if !rest.is_empty() {
        writeln!(out, "{}", and_more(rest.iter().map(Vec::len).sum()))?;
    }
    Ok(())
}

fn cell(client: Client, text: &str) -> String {
    format!("{text:width$}  ", width = client.name().len().max(Acceptance::Uncertain.as_str().len()))
}

fn reasons(skill: &Skill, is_verbose: bool) -> Vec<(&Client, &String)> {
    skill
        .client_reasons
        .iter()
        .filter(|(client, _)| skill.verdict_of(**client).is_some_and(|it| is_verbose || it != Acceptance::Accepts))
        .collect()
}

fn row(out: &mut impl Write, skill: &Skill, width: usize, is_published: bool) -> io::Result<()> {
    let style = match skill.digest {
        DigestVerdict::Verified => GREEN,
        DigestVerdict::Mismatch => RED,
        DigestVerdict::None | DigestVerdict::Unchecked => Style::new(),
    };
    let verdicts: String =
        skill.clients.keys().map(|it| cell(*it, skill.verdict_of(*it).map_or("-", Acceptance::as_str))).collect();
    let name = plain(&skill.name);
    let origin = format!("{:14}{style}{:11}{style:#}", skill.source, skill.digest);
    writeln!(out, "{name:width$}  {}{}", if is_published { &origin } else { "" }, verdicts.trim_end())
}
