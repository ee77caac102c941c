//! Asks every client's model about every skill.

use super::Client;
use super::model::{IndexInput, Verdict};
use crate::model::{Acceptance, Finding, Format, Severity};
use crate::rules::cache::FileCache;
use crate::rules::clip;
use crate::rules::examined::ExaminedSkill;
use crate::rules::nearby::is_in_a_well_known_place;
use crate::rules::registry::{CLIENT_REJECTS, UNVERIFIED_FALLBACK};
use crate::rules::well_known::{JudgedEntry, JudgedIndex, JudgedIndexes};

pub(crate) fn judge_indexes(indexes: &mut JudgedIndexes, cache: &FileCache) {
    for &client in Client::ALL {
        let unseen = if indexes.is_current_unobserved { Acceptance::Uncertain } else { Acceptance::Rejects };
        let current =
            indexes.current.as_mut().map_or(unseen, |index| judge_index(client, index, Acceptance::Rejects, cache));
        let Some(old) = &mut indexes.old else { continue };
        let falls_back =
            judge_index(client, old, current, cache) == Acceptance::Accepts && current == Acceptance::Rejects;
        if let Some(current) = indexes.current.as_mut().filter(|_| falls_back && client == Client::SkillsCli)
            && old.format() == Some(Format::Legacy)
            && current.format() != Some(Format::Legacy)
        {
            let message =
                "No skill here can be installed, so npm skills silently installs the unverified legacy files.";
            current.report(UNVERIFIED_FALLBACK.finding(message));
        }
    }
}

pub(crate) fn judge_mcp_skill(skill: &mut ExaminedSkill) {
    for &client in Client::ALL {
        record(client, (client.model().on_mcp)(skill), skill);
    }
}

/// Returns the best of the verdicts.
fn judge_index(client: Client, judged: &mut JudgedIndex, at_current_path: Acceptance, cache: &FileCache) -> Acceptance {
    let Ok(document) = &judged.index.document else { return Acceptance::Rejects };
    let (source, url, is_late) = (judged.index.source, &judged.index.base, judged.index.response.is_late);
    let is_at_a_well_known_path = [&judged.index.fetch.url, url.as_str()].into_iter().any(is_in_a_well_known_place);
    let entries = &judged.entries;
    let offer = IndexInput { source, url, is_at_a_well_known_path, is_late, document, entries, at_current_path, cache };
    let verdicts = (client.model().on_index)(&offer);
    let best = verdicts.iter().map(|outcome| outcome.verdict).min_by_key(|verdict| verdict.rank());
    if client == Client::SkillsCli {
        report_unexplained_rejections(client, judged, &verdicts);
    }
    for (outcome, entry) in verdicts.into_iter().zip(&mut judged.entries) {
        record(client, outcome, &mut entry.examined);
    }
    best.unwrap_or(Acceptance::Rejects)
}

/// Reports what the client refuses or damages although no finding says that anything is wrong with it.
fn report_unexplained_rejections(client: Client, judged: &mut JudgedIndex, verdicts: &[Verdict]) {
    let finding = |outcome: &Verdict| {
        let how = if outcome.verdict == Acceptance::Accepts { "damages" } else { "does not install" };
        let what = if outcome.is_about_index { "any of these skills" } else { "this skill" };
        let message = format!("{} {how} {what}. {}", client.title(), outcome.reason);
        Some(CLIENT_REJECTS.finding(message).with_fix(outcome.fix.as_ref()?))
    };
    let is_error = |finding: &Finding| finding.severity == Severity::Error;
    if let Some(outcome) = verdicts.first().filter(|outcome| outcome.is_about_index) {
        // Only an error in the index itself explains why the client drops it.
        let is_explained = judged.all_findings().any(|finding| is_error(finding) && judged.is_at_fault_in(finding));
        finding(outcome).filter(|_| !is_explained).into_iter().for_each(|finding| judged.report(finding.on_line(1)));
        return;
    }
    for (outcome, JudgedEntry { examined, .. }) in verdicts.iter().zip(&mut judged.entries) {
        if let Some(finding) = finding(outcome).filter(|_| !examined.findings.iter().any(is_error)) {
            examined.report(Finding { url: examined.skill.url.clone(), ..finding });
        }
    }
}

fn record(client: Client, Verdict { verdict, reason, .. }: Verdict, examined: &mut ExaminedSkill) {
    examined.skill.clients.insert(client, verdict);
    examined.skill.client_reasons.insert(client, clip(&reason, 500));
}
