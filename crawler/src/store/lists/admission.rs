//! Which sites a visitor may add to the curated list of publishers that no ranked list has.

use skillcensus_verify::model::Target;

/// The name of that list.
pub const LONG_TAIL: &str = "long-tail";

/// Subdomains, ports and paths cost nothing to invent, so one owner could otherwise fill the list.
const TARGETS_OF_A_DOMAIN: usize = 3;

/// What adding a site to the long-tail list would do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Admission {
    /// There is room for it.
    Admitted,
    AlreadyMember,
    /// Another list on the schedule has it.
    ScannedElsewhere,
    ListFull,
    /// The list has as many targets of its registrable domain as it takes.
    DomainFull,
    /// The operator has a list of that name which is a sample, or which is fetched from a URL.
    NameTaken,
}

/// What the decision needs to know of the stored lists.
#[derive(Default)]
pub(crate) struct LongTail {
    pub(crate) members: Vec<(Target, Option<i32>)>,
    pub(crate) is_name_taken: bool,
    pub(crate) is_scanned_elsewhere: bool,
}

impl LongTail {
    pub(crate) fn admission(&self, target: &Target, cap: u32) -> Admission {
        let members = || self.members.iter().map(|(member, _)| member);
        let kin = members().filter(|member| member.registrable_domain() == target.registrable_domain());
        match () {
            () if self.is_name_taken => Admission::NameTaken,
            () if members().any(|member| member == target) => Admission::AlreadyMember,
            () if self.is_scanned_elsewhere => Admission::ScannedElsewhere,
            () if self.members.len() >= cap as usize => Admission::ListFull,
            () if kin.count() >= TARGETS_OF_A_DOMAIN => Admission::DomainFull,
            () => Admission::Admitted,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_the_list_nor_one_owner_grows_past_its_cap() {
        let members = ["a.test", "docs.a.test", "a.test/b"].map(|name| (Target::parse(name).unwrap(), None)).to_vec();
        let list = LongTail { members, ..LongTail::default() };
        for (target, cap, expected) in [
            ("b.test", 4, Admission::Admitted),
            ("b.test", 3, Admission::ListFull),
            ("a.test", 3, Admission::AlreadyMember),
            ("x.a.test:8443", 9, Admission::DomainFull),
        ] {
            assert_eq!(list.admission(&Target::parse(target).unwrap(), cap), expected, "{target}");
        }
    }
}
