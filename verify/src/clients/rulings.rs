//! Asks every client's model about every skill.

use super::Client;
use super::model::{Offer, Ruling};
use crate::model::{Acceptance, Format};
use crate::rules::clip;
use crate::rules::examined::ExaminedSkill;
use crate::rules::registry::UNVERIFIED_FALLBACK;
use crate::rules::well_known::{JudgedIndex, JudgedIndexes};

pub(crate) fn rule_on_indexes(indexes: &mut JudgedIndexes) {
    for &client in Client::ALL {
        let unseen = if indexes.is_current_unobserved { Acceptance::Uncertain } else { Acceptance::Rejects };
        let current =
            indexes.current.as_mut().map_or(unseen, |index| rule_on_index(client, index, Acceptance::Rejects));
        let Some(old) = &mut indexes.old else { continue };
        let falls_back = rule_on_index(client, old, current) == Acceptance::Accepts && current == Acceptance::Rejects;
        if let Some(current) = indexes.current.as_mut().filter(|_| falls_back && client == Client::SkillsCli)
            && old.format() == Some(Format::Legacy)
            && current.format() != Some(Format::Legacy)
        {
            let message = "No skill here can be installed, so `skills` silently installs the unverified legacy files.";
            current.report(UNVERIFIED_FALLBACK.finding(message));
        }
    }
}

pub(crate) fn rule_on_mcp_skill(skill: &mut ExaminedSkill) {
    for &client in Client::ALL {
        record(client, (client.model().on_mcp)(skill), skill);
    }
}

/// Returns the best of the verdicts.
fn rule_on_index(client: Client, judged: &mut JudgedIndex, at_current_path: Acceptance) -> Acceptance {
    let Ok(document) = &judged.index.document else { return Acceptance::Rejects };
    let rulings = (client.model().on_index)(&Offer { document, entries: &judged.entries, at_current_path });
    let is_given = |verdict: &Acceptance| rulings.iter().any(|ruling| ruling.0 == *verdict);
    let best = [Acceptance::Accepts, Acceptance::Uncertain].into_iter().find(is_given);
    for (ruling, entry) in rulings.into_iter().zip(&mut judged.entries) {
        record(client, ruling, &mut entry.examined);
    }
    best.unwrap_or(Acceptance::Rejects)
}

fn record(client: Client, Ruling(verdict, reason): Ruling, examined: &mut ExaminedSkill) {
    examined.skill.clients.insert(client, verdict);
    examined.skill.client_reasons.insert(client, clip(&reason, 500));
}
