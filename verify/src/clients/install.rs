//! Which copy of a skill each client takes, and what its user types to install it.

use std::borrow::Cow;

use super::Client;
use crate::model::{Acceptance, Channel, Report, Skill, Source, Target};
use crate::rules::nearby::is_in_a_well_known_place;

/// Where a copy lies, in the forms that clients take.
pub(super) struct Origin<'a> {
    /// It needs no quoting.
    pub(super) name: &'a str,
    /// The address under which a client finds the index by itself. Only a catalog leads to some.
    pub(super) site: Option<Target>,
    pub(super) index: Option<&'a str>,
    /// The command that writes this very copy as NAME.zip.
    pub(super) pull: Option<String>,
}

pub struct Instruction {
    /// What to do with `text`. Empty for a command.
    pub lead: &'static str,
    pub text: String,
}

impl Instruction {
    pub(super) fn run(text: String) -> Option<Self> {
        Some(Self { lead: "", text })
    }
}

/// A skill with each copy of it that one report lists. A site can serve different copies at its two paths.
pub struct ListedSkill<'a> {
    report: &'a Report,
    /// The current path's first.
    pub copies: Vec<&'a Skill>,
}

/// A client's best verdict on any copy.
pub struct ClientChoice<'a> {
    pub client: Client,
    pub verdict: Acceptance,
    pub copy: &'a Skill,
    pub reason: &'a str,
    pub instruction: Option<Instruction>,
}

/// As one word of a POSIX shell.
pub(super) fn quoted(text: &str) -> Cow<'_, str> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-./:_".contains(&byte));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")).into() }
}

impl Skill {
    /// `None` for a skill over MCP, if the client has nothing to do with MCP. Figures leave that verdict out too.
    pub fn verdict_of(&self, client: Client) -> Option<Acceptance> {
        self.clients.get(&client).copied().filter(|_| self.source != Source::Mcp || client.is_meant_for(Source::Mcp))
    }
}

impl Client {
    /// Of two rejections, it gives that of the copy which the client looks for.
    pub fn best_copy<'a>(self, copies: &[&'a Skill]) -> Option<(&'a Skill, Acceptance)> {
        let verdicts = copies.iter().filter_map(|copy| Some((*copy, copy.verdict_of(self)?)));
        verdicts.min_by_key(|(copy, verdict)| (verdict.rank(), !self.is_meant_for(copy.source), copy.source))
    }
}

impl Report {
    /// `None` if it does not list the skill.
    pub fn listed_skill(&self, channel: Channel, name: &str) -> Option<ListedSkill<'_>> {
        let copies =
            Vec::from_iter(self.skills.iter().filter(|skill| skill.name == name && skill.source.channel() == channel));
        (!copies.is_empty()).then_some(ListedSkill { report: self, copies })
    }

    /// In the order in which each name first stands. Entries with no name stay apart.
    pub fn listed_skills(&self) -> impl Iterator<Item = ListedSkill<'_>> {
        let mut seen = std::collections::HashSet::new();
        self.skills.iter().filter_map(move |skill| match skill.name.as_str() {
            "" => Some(ListedSkill { report: self, copies: vec![skill] }),
            name => {
                seen.insert((skill.source.channel(), name)).then(|| self.listed_skill(skill.source.channel(), name))?
            }
        })
    }
}

impl<'a> ListedSkill<'a> {
    pub fn choices(&self) -> Vec<ClientChoice<'a>> {
        let choice = |&client: &Client| {
            let (copy, verdict) = client.best_copy(&self.copies)?;
            let install = || (client.model().install)(&self.origin(copy)?);
            let reason = copy.client_reasons.get(&client).map_or("", String::as_str);
            let instruction = if verdict == Acceptance::Accepts { install() } else { None };
            Some(ClientChoice { client, verdict, copy, reason, instruction })
        };
        Client::ALL.iter().filter_map(choice).collect()
    }

    /// The command that downloads exactly the files that the report describes, if they are sound.
    pub fn pull_command(&self) -> Option<String> {
        self.origin(self.copies[0])?.pull
    }

    /// `None` for a name that a command line could take for something else.
    fn origin(&self, copy: &'a Skill) -> Option<Origin<'a>> {
        let (report, name) = (self.report, copy.name.as_str());
        if !name.starts_with(|first: char| first.is_ascii_alphanumeric())
            || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        {
            return None;
        }
        let has = |code| report.findings.iter().any(|finding| finding.code == code);
        let index = report.indexes.iter().find(|index| index.source == copy.source).map(|index| index.url.as_str());
        let home = index.filter(|url| is_in_a_well_known_place(url)).and_then(|url| Target::parse(url).ok());
        // The finding may be about MCP alone.
        let www =
            report.target.www().filter(|www| has("www-only") && index.is_some_and(|url| url.contains(www.host())));
        let site = www.unwrap_or_else(|| report.target.clone());
        let source = copy.endpoint.as_ref().map_or_else(|| site.to_string(), |endpoint| format!("mcp+{endpoint}"));
        // `pull` takes the first entry of a name, so it can give another copy only if that has the same files.
        let content = copy.content.filter(|_| copy.content == self.copies[0].content);
        let pull =
            content.map(|it| format!("skillcensus pull {} {name} --digest {it} --output {name}.zip", quoted(&source)));
        let site = if has("index-in-catalog") { home } else { Some(site) };
        Some(Origin { name, site, index, pull })
    }
}
