//! The parameters that pages and the API share.

use std::fmt::Display;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};
use skillcensus_crawler::statistics::{Band, Facet, MemberNote, Stage, Stratum};
use skillcensus_crawler::store::queue::ScanState;
use skillcensus_crawler::store::read::{ChangeFilter, Cursor, ResultFilter, ScanFilter, Since, SkillFilter, Window};
use skillcensus_verify::changes::ChangeKind;
use skillcensus_verify::model::{
    Acceptance, Cause, Channel, Client, DigestVerdict, ExposureKind, Format, Sha256, Status, Target,
};
use skillcensus_verify::rules;
use utoipa::IntoParams;

use crate::problem::{Problem, Result};

/// How many past scans or versions a page shows. This is three years of weekly scans.
pub(crate) const HISTORY_SHOWN: usize = 156;
const MAX_LIMIT: usize = 1000;
const MAX_SEARCH: usize = 200;

/// A value that is read by its `FromStr`.
pub(crate) struct Parsed<T>(pub(crate) T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(de::Error::custom)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Paging {
    /// The most rows to give. A page of large reports may end sooner.
    #[param(minimum = 1, maximum = 1000, default = 50)]
    limit: Option<usize>,
    /// The `next` of the page before.
    #[param(value_type = Option<String>, pattern = "^[0-9]{1,18}([.~]|$)")]
    cursor: Option<Parsed<Cursor>>,
}

impl Paging {
    pub(crate) fn window(self) -> Result<Window> {
        match self.limit.unwrap_or(50) {
            limit @ 1..=MAX_LIMIT => Ok(Window::new(limit, self.cursor.map(|cursor| cursor.0))),
            _ => Err(Problem::bad_request(format!("`limit` must be a whole number from 1 to {MAX_LIMIT}."))),
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct ResultParams {
    pub(crate) status: Option<Status>,
    /// A finding's code.
    #[param(example = "digest-mismatch")]
    pub(crate) code: Option<String>,
    /// A step of the funnel that the target reached.
    pub(crate) stage: Option<Stage>,
    /// If false, only the targets of which we could not tell whether they publish.
    pub(crate) conclusive: Option<bool>,
    /// How the target came to be scanned. The default is `list`, which is what every figure counts. A member
    /// then fits a filter if any of its places does, but `status` is its root's.
    pub(crate) stratum: Option<Stratum>,
    /// A range of ranks.
    pub(crate) band: Option<Band>,
    /// A top-level domain.
    pub(crate) tld: Option<String>,
    /// The start of any target, or any part of a publisher's. Results then come by name.
    #[param(max_length = 200)]
    pub(crate) q: Option<String>,
    /// The format of the index that decided the status.
    pub(crate) format: Option<Format>,
    /// The cause of a digest mismatch.
    pub(crate) cause: Option<Cause>,
    /// An unknown `$schema`, as `counts/schema` gives it.
    pub(crate) schema: Option<String>,
    /// An unknown `type`, as `counts/type` gives it.
    #[serde(rename = "type")]
    pub(crate) kind: Option<String>,
    /// A field that no specification defines, as `fields` gives it.
    pub(crate) field: Option<String>,
    /// Something that one of its skills exposes.
    pub(crate) exposure: Option<ExposureKind>,
    /// `CLIENT:VERDICT`: that client's best verdict on any of its skills. So `rejects` means that it installs none.
    #[param(example = "skills-cli:rejects")]
    pub(crate) client: Option<String>,
    /// `CLIENT:REASON`, as `counts/rejection` gives it: why that client rejects at least one of its skills.
    pub(crate) rejection: Option<String>,
    /// `CHANNEL:CODE` or `CHANNEL:CODE:CAUSE`: an error or warning on that channel.
    #[param(example = "mcp:digest-mismatch")]
    pub(crate) fault: Option<String>,
    /// The platform that generated its index.
    pub(crate) platform: Option<String>,
    /// The platform that hosts any of its indexes.
    pub(crate) hosted_on: Option<String>,
    /// A place at which it publishes: `root`, a guess such as `docs.` or `/docs`, or `link`.
    #[param(example = "docs.")]
    pub(crate) place: Option<String>,
    /// The best status among the places at which it publishes.
    pub(crate) best: Option<Status>,
    /// What sets it apart, once all its places are considered.
    pub(crate) member: Option<MemberNote>,
    /// Whether a platform generated every one of its indexes.
    pub(crate) generated: Option<bool>,
    /// The status of one of its MCP endpoints; `conclusive`, if we could tell whether it serves skills over MCP; or
    /// `only`, if it serves them and has no index.
    #[param(example = "serves-skills")]
    pub(crate) mcp: Option<String>,
}

impl ResultParams {
    pub(crate) fn filter(&self) -> Result<ResultFilter> {
        let facets = [
            (Facet::Status, self.status.map(Status::as_str)),
            (Facet::Code, self.code.as_deref()),
            (Facet::Stage, self.stage.map(Stage::as_str)),
            (Facet::Band, self.band.map(Band::as_str)),
            (Facet::Format, self.format.map(Format::as_str)),
            (Facet::Cause, self.cause.map(Cause::as_str)),
            (Facet::Schema, self.schema.as_deref()),
            (Facet::Type, self.kind.as_deref()),
            (Facet::Field, self.field.as_deref()),
            (Facet::Exposure, self.exposure.map(ExposureKind::as_str)),
            (Facet::Client, self.client.as_deref()),
            (Facet::Rejection, self.rejection.as_deref()),
            (Facet::Fault, self.fault.as_deref()),
            (Facet::Platform, self.platform.as_deref()),
            (Facet::HostedOn, self.hosted_on.as_deref()),
            (Facet::Place, self.place.as_deref()),
            (Facet::Best, self.best.map(Status::as_str)),
            (Facet::Member, self.member.map(MemberNote::as_str)),
            (Facet::Mcp, self.mcp.as_deref()),
        ];
        let mut filter = ResultFilter::new(self.stratum.unwrap_or_default());
        (filter.tld, filter.search) = (self.tld.clone(), search(self.q.as_deref())?);
        (filter.conclusive, filter.generated) = (self.conclusive, self.generated);
        for (facet, value) in facets {
            let Some(value) = value else { continue };
            refuse_misspelt(facet, value)?;
            filter.require(facet, value);
        }
        Ok(filter)
    }
}

/// An empty answer would suggest that nothing has that value.
fn refuse_misspelt(facet: Facet, value: &str) -> Result<()> {
    let is_fault = |(channel, rest): (&str, &str)| {
        Channel::ALL.iter().any(|one| one.as_str() == channel) && rest.split(':').next().and_then(rules::find).is_some()
    };
    if facet == Facet::Fault && !value.split_once(':').is_some_and(is_fault) {
        return Err(Problem::bad_request("`fault` must be a channel and a code, as in `well-known:digest-mismatch`."));
    }
    match fixed_values(facet).filter(|known| !known.iter().any(|one| one == value)) {
        Some(known) => Err(Problem::bad_request(format!("`{facet}` must be one of {}.", known.join(", ")))),
        None => Ok(()),
    }
}

/// The values of the filters that have a fixed set but no enum of their own.
pub(crate) fn fixed_values(facet: Facet) -> Option<Vec<String>> {
    let verdicts = |client| Acceptance::ALL.iter().map(move |verdict| format!("{client}:{verdict}"));
    let endpoints = skillcensus_verify::model::EndpointStatus::ALL.iter().map(ToString::to_string);
    match facet {
        Facet::Code => Some(rules::RULES.iter().map(|rule| rule.code.to_owned()).collect()),
        Facet::Client => Some(Client::ALL.iter().flat_map(verdicts).collect()),
        Facet::Mcp => Some(endpoints.chain(["conclusive", "only"].map(str::to_owned)).collect()),
        _ => None,
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct SkillParams {
    /// Words of the name, description or SKILL.md, or their beginnings, in any script. Takes "quoted phrases", `or`,
    /// and `-` before a word to leave out.
    #[param(max_length = 200)]
    pub(crate) q: Option<String>,
    /// An exact string in any text file of any version, scripts included. Each skill's `match` says where it stands.
    #[param(max_length = 200)]
    pub(crate) text: Option<String>,
    /// The exact name.
    pub(crate) name: Option<String>,
    #[param(example = "example.org")]
    pub(crate) target: Option<String>,
    pub(crate) channel: Option<Channel>,
    pub(crate) digest: Option<DigestVerdict>,
    pub(crate) exposure: Option<ExposureKind>,
    /// A skill's `content`, to find every site that serves the same files today.
    pub(crate) content: Option<Sha256>,
    /// If true, only names that stand for different content on different sites.
    pub(crate) name_shared: Option<bool>,
    /// Whether its site still lists it.
    pub(crate) listed: Option<bool>,
    /// Only the skills that this complete scan counted, with the sources, digests and exposures that they had in it.
    pub(crate) scan: Option<i32>,
    /// With `scan`: `CLIENT:VERDICT`, that client's best verdict on any copy of the skill.
    #[param(example = "skills-cli:rejects")]
    pub(crate) client: Option<String>,
    /// With `scan`: `CLIENT:REASON`, as `counts/rejection` gives it.
    pub(crate) rejection: Option<String>,
    /// With `scan`: if true, only one skill of each content.
    pub(crate) distinct: Option<bool>,
}

impl SkillParams {
    /// Whether it asks something that is known only of the skills of one scan.
    pub(crate) fn needs_scan(&self) -> bool {
        self.client.is_some() || self.rejection.is_some() || self.distinct == Some(true)
    }

    pub(crate) fn filter(&self) -> Result<SkillFilter> {
        let filter = SkillFilter {
            search: search(self.q.as_deref())?,
            // Spaces are part of an exact string.
            text: search(self.text.as_deref()).and(Ok(self.text.clone()))?,
            target: self.target.as_deref().map(parse_target).transpose()?,
            name: self.name.clone(),
            name_shared: self.name_shared == Some(true),
            channel: self.channel,
            digest: self.digest,
            exposure: self.exposure,
            content: self.content,
            listed: self.listed,
            scan: self.scan,
            client: self.client.clone(),
            rejection: self.rejection.clone(),
            distinct: self.distinct == Some(true),
            ..SkillFilter::default()
        };
        self.client.iter().try_for_each(|client| refuse_misspelt(Facet::Client, client))?;
        if self.scan.is_none() && self.needs_scan() {
            return Err(Problem::bad_request("`client`, `rejection` and `distinct` need a `scan`."));
        }
        Ok(filter)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct ChangeParams {
    pub(crate) kind: Option<ChangeKind>,
    pub(crate) channel: Option<Channel>,
    /// Only the changes of this list's members, whichever scan saw them first.
    pub(crate) list: Option<String>,
    /// A change's `cursor`, a date or a time. Only what was recorded since then is given, oldest first.
    #[param(value_type = Option<String>, example = "2026-03-01")]
    pub(crate) since: Option<Parsed<Since>>,
    #[param(example = "example.org")]
    pub(crate) target: Option<String>,
}

impl ChangeParams {
    pub(crate) fn filter(&self, scan: Option<i32>) -> Result<ChangeFilter> {
        let (since, target) =
            (self.since.as_ref().map(|since| since.0), self.target.as_deref().map(parse_target).transpose()?);
        Ok(ChangeFilter {
            scan,
            list: self.list.clone(),
            target,
            search: None,
            kind: self.kind,
            channel: self.channel,
            since,
        })
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct ScanParams {
    /// A list's name.
    pub(crate) list: Option<String>,
    pub(crate) state: Option<ScanState>,
}

impl ScanParams {
    pub(crate) fn filter(&self) -> ScanFilter {
        ScanFilter { list: self.list.clone(), state: self.state, up_to: None }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Search {
    /// The start of any target, or any part of a publisher's.
    #[param(max_length = 200)]
    pub(crate) q: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Ruleset {
    /// Gives the report as rejudged under this ruleset, in place of the original.
    pub(crate) ruleset: Option<i32>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Differs {
    /// Whether the report differs from the original.
    pub(crate) differs: Option<bool>,
}

pub(crate) fn search(typed: Option<&str>) -> Result<Option<String>> {
    if typed.is_some_and(|typed| typed.chars().count() > MAX_SEARCH) {
        return Err(Problem::bad_request(format!("A search may have at most {MAX_SEARCH} characters.")));
    }
    Ok(typed.map(str::trim).filter(|typed| !typed.is_empty()).map(str::to_owned))
}

pub(crate) fn parse_target(typed: &str) -> Result<Target> {
    Target::parse(typed)
        .map_err(|why| Problem::bad_request(format!("That is not a target such as example.org: {why}.")))
}
