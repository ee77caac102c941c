//! The roll-up: one member's facets, from those of all its places. Every figure counts members by these.

use std::collections::BTreeSet;

use skillcensus_verify::model::{Status, Target};

use super::facets::{Facet, MemberNote, Stage};
use super::verdicts::best_of_each;

/// From the best to the worst.
const PUBLISHING: [Status; 5] = [Status::Valid, Status::Unverified, Status::Legacy, Status::Empty, Status::Broken];

/// Whether an index that lies at `home` is another member's. `is_member` tells whether the list has a target.
pub(crate) fn is_another_members(member: &Target, home: &Target, is_member: impl Fn(&Target) -> bool) -> bool {
    let own = member.without_www();
    let nearest = [home.clone(), home.without_path()].into_iter().flat_map(|at| [at.www(), Some(at)]).flatten();
    // A host that is listed in its own right keeps its own index, whoever else is listed on its domain.
    home.without_path() != own
        && *home != own
        && nearest.chain(home.organisation()).any(|owner| owner.without_www() != own && is_member(&owner))
}

/// Takes the facets of the member's root, and the label and facets of each other place that counts for it.
pub(crate) fn roll_up(root: &[String], places: &[(&str, &[String])], notes: &[MemberNote]) -> Vec<String> {
    let is_judged = root.contains(&Facet::Stage.of(Stage::Conclusive));
    let is_forwarded = notes.contains(&MemberNote::Forwarded);
    let mut facets = BTreeSet::from_iter(root.iter().filter(|it| !is_forwarded || is_about_the_root(it)).cloned());
    facets.extend(notes.iter().map(|note| Facet::Member.of(note)));
    if places.is_empty() {
        facets.extend(is_forwarded.then(|| Facet::Member.of(MemberNote::Alias)));
        return facets.into_iter().collect();
    }
    for (label, own) in places {
        facets.extend(own.iter().filter(|facet| !is_about_the_root(facet)).cloned());
        facets.insert(Facet::Place.of(label));
    }
    facets.remove(&Facet::Mcp.of("only"));
    let all = Vec::from_iter(facets);
    let best = PUBLISHING.iter().map(|status| Facet::Best.of(status)).find(|facet| all.contains(facet));
    let verdicts = best_verdicts(&all);
    // One index that the owner made is a decision to publish, whatever a platform generates beside it.
    let is_own_work = |facets: &[String]| {
        Facet::Best.values_in(facets).next().is_some() && Facet::Platform.values_in(facets).next().is_none()
    };
    let is_generated = (is_forwarded || !is_own_work(root)) && !places.iter().any(|(_, facets)| is_own_work(facets));
    let stands = |facet: &String| match Facet::kind_of(facet) {
        Some(Facet::Client) => verdicts.contains(facet),
        Some(Facet::Best) => is_judged && best.as_ref() == Some(facet),
        Some(Facet::Platform) => is_judged && is_generated,
        Some(Facet::Stage | Facet::Place | Facet::HostedOn) => is_judged || root.contains(facet),
        _ => true,
    };
    let unjudged = (!is_judged).then(|| Facet::Member.of(MemberNote::UnjudgedRoot));
    Vec::from_iter(BTreeSet::from_iter(all.iter().filter(|facet| stands(facet)).cloned().chain(unjudged)))
}

/// Whether a facet says how a member's root answered, and not what an index holds.
fn is_about_the_root(facet: &str) -> bool {
    match facet.split_once(':').map(|(kind, value)| (kind.parse(), value)) {
        Some((Ok(Facet::Status | Facet::Place | Facet::Member | Facet::Has), _)) => true,
        Some((Ok(Facet::Stage | Facet::Mcp), value)) => ["listed", "conclusive"].contains(&value),
        _ => false,
    }
}

/// Each client's best verdict, as a facet.
fn best_verdicts(facets: &[String]) -> Vec<String> {
    let verdicts = Facet::Client.values_in(facets).filter_map(|value| value.split_once(':'));
    let best = best_of_each(verdicts.filter_map(|(client, verdict)| Some((client, verdict.parse().ok()?))));
    best.iter().map(|(client, verdict)| Facet::Client.of(format!("{client}:{verdict}"))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const ABSENT: &str = "status:absent stage:listed stage:conclusive";
    const VALID: &str =
        "status:valid stage:listed stage:conclusive stage:publishing place:root best:valid client:a:accepts";
    const GENERATED: &str = "status:broken stage:listed stage:conclusive stage:publishing place:root best:broken \
                             client:a:rejects code:x platform:p";

    #[test]
    fn a_member_is_counted_once_by_the_best_of_its_places() {
        let facets = |text: &str| Vec::from_iter(text.split_whitespace().map(str::to_owned));
        for (root, docs, notes, has, lacks) in [
            (
                ABSENT,
                Some(GENERATED),
                &[][..],
                "status:absent stage:publishing place:docs. platform:p code:x",
                "place:root",
            ),
            (
                VALID,
                Some(GENERATED),
                &[],
                "best:valid client:a:accepts code:x",
                "best:broken client:a:rejects platform:p",
            ),
            (
                "status:blocked stage:listed",
                Some(VALID),
                &[],
                "member:unjudged-root",
                "stage:conclusive stage:publishing",
            ),
            (
                GENERATED,
                None,
                &[MemberNote::Forwarded],
                "member:alias stage:conclusive place:root",
                "stage:publishing code:x",
            ),
            (GENERATED, Some(VALID), &[MemberNote::Forwarded], "stage:publishing best:valid", "member:alias code:x"),
        ] {
            let docs = docs.map(facets);
            let rolled = roll_up(&facets(root), &Vec::from_iter(docs.iter().map(|docs| ("docs.", &docs[..]))), notes);
            assert!(facets(has).iter().all(|facet| rolled.contains(facet)), "{rolled:?}");
            assert!(!facets(lacks).iter().any(|facet| rolled.contains(facet)), "{rolled:?}");
        }
    }

    #[test]
    fn an_index_is_another_members_only_if_it_lies_on_that_ones_domain() {
        let list = ["new.test", "www.twin.test", "docs.own.test", "own.test"].map(|it| it.parse::<Target>().unwrap());
        for (member, home, expected) in [
            ("old.test", "new.test", true),
            ("old.test", "help.new.test/en", true),
            ("old.test", "twin.test", true),
            ("old.test", "unlisted.test", false),
            ("new.test", "docs.new.test", false),
            ("www.twin.test", "twin.test/docs", false),
            ("own.test", "docs.own.test", true),
            ("docs.own.test", "docs.own.test", false),
            ("docs.own.test", "own.test", true),
        ] {
            let [member, home] = [member, home].map(|it| it.parse::<Target>().unwrap());
            assert_eq!(is_another_members(&member, &home, |it| list.contains(it)), expected, "{member} {home}");
        }
    }
}
