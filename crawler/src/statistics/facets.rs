//! What results are counted and filtered by.

use std::collections::BTreeSet;
use std::fmt::Display;

use skillcensus_verify::model::{ROOT, Report, Severity, Status};
use skillcensus_verify::words;

use super::verdicts::{verdicts_by_skill, verdicts_on_site};

/// A site may invent any `$schema` or `type`. Only this many of its values are counted, and each is shortened.
const QUOTED_VALUES: usize = 10;
const QUOTED_CHARACTERS: usize = 200;
const MOST_REJECTIONS: usize = 50;

words! {
    /// A kind of fact about a result. Stored as `kind:value`, in `cohorts.facets` and `facet_counts.facet`.
    pub enum Facet {
        /// A `Status`.
        Status = "status",
        /// Each `Stage` that it reached.
        Stage = "stage",
        /// Its `Band`, if it has a rank.
        Band = "band",
        /// The `Format` of the deciding index.
        Format = "format",
        /// Each finding's code.
        Code = "code",
        /// Each mismatch's `Cause`.
        Cause = "cause",
        /// Each unknown `$schema`, as found. Untrusted.
        Schema = "schema",
        /// Each unknown `type`, as found. Untrusted.
        Type = "type",
        /// Each `ExposureKind` of any of its skills.
        Exposure = "exposure",
        /// `CLIENT:VERDICT`, with the best verdict of that client on any of its skills.
        Client = "client",
        /// The platform that generated its index, or every one of a member's indexes.
        Platform = "platform",
        /// The platform that hosts any of its indexes.
        HostedOn = "hosted_on",
        /// The label of each place at which it publishes: `root`, a guess such as `docs.` or `/docs`, or `link`.
        Place = "place",
        /// The best `Status` among the places at which it publishes.
        Best = "best",
        /// Each `MemberNote` that applies.
        Member = "member",
        /// Each endpoint's `EndpointStatus`, `conclusive` if we could tell whether it serves skills over MCP, and `only`
        /// if it serves them and has no index.
        Mcp = "mcp",
        /// `links`, if it points at other targets.
        Has = "has",
        /// `PLACE:NAME`, for each field that no specification defines. Untrusted.
        Field = "field",
        /// `CHANNEL:CODE` for each error and warning, and `CHANNEL:CODE:CAUSE` for each that has a cause.
        Fault = "fault",
        /// `CLIENT:REASON`, for each reason for which that client rejects any of its skills.
        Rejection = "rejection",
    }
}

words! {
    /// A kind of fact about a skill in one scan. Stored as `kind:value`, in `skill_cohorts.facets`.
    pub enum SkillFacet {
        Channel = "channel",
        Source = "source",
        Digest = "digest",
        Exposure = "exposure",
        /// `CLIENT:VERDICT`, with the best verdict of that client on any copy of it.
        Client = "client",
        /// `CLIENT:REASON`
        Rejection = "rejection",
        /// `true` for one skill of each content.
        Distinct = "distinct",
        /// `true` if another target uses its name for different content.
        NameShared = "name-shared",
    }
}

impl SkillFacet {
    /// The stored spelling.
    pub(crate) fn of(self, value: impl Display) -> String {
        format!("{self}:{value}")
    }
}

impl Facet {
    /// The stored spelling.
    pub fn of(self, value: impl Display) -> String {
        format!("{self}:{value}")
    }

    pub(crate) fn kind_of(stored: &str) -> Option<Self> {
        stored.split_once(':')?.0.parse().ok()
    }

    /// Whether its values are sites' own words, which may name them.
    pub(crate) const fn is_written_by_sites(self) -> bool {
        matches!(self, Self::Schema | Self::Type | Self::Field)
    }

    /// The values of this kind among stored facets.
    pub(crate) fn values_in(self, facets: &[String]) -> impl Iterator<Item = &str> {
        facets.iter().filter_map(move |stored| stored.strip_prefix(self.as_str())?.strip_prefix(':'))
    }
}

/// Every facet of a report, in order. The band depends on the list, and is added later.
pub(crate) fn facets_of(report: &Report) -> Vec<String> {
    let mut facets = BTreeSet::from([Facet::Status.of(report.status)]);
    facets.extend(Stage::ALL.iter().filter(|stage| stage.holds(report)).map(|stage| Facet::Stage.of(stage)));
    facets.extend(report.deciding_index().and_then(|index| index.format).map(|format| Facet::Format.of(format)));
    for finding in &report.findings {
        facets.insert(Facet::Code.of(&finding.code));
        facets.extend(finding.cause.map(|cause| Facet::Cause.of(cause)));
        if matches!(finding.severity, Severity::Error | Severity::Warning) {
            let fault = Facet::Fault.of(format!("{}:{}", finding.source.channel(), finding.code));
            facets.extend(finding.cause.map(|cause| format!("{fault}:{cause}")));
            facets.insert(fault);
        }
    }
    for (facet, code) in [(Facet::Schema, "schema-unknown"), (Facet::Type, "type-unknown")] {
        let found = report.findings.iter().filter(|finding| finding.code == code).flat_map(|finding| &finding.found);
        let values: BTreeSet<String> = found.map(|value| value.chars().take(QUOTED_CHARACTERS).collect()).collect();
        facets.extend(values.iter().take(QUOTED_VALUES).map(|value| facet.of(value.replace('\0', "\u{fffd}"))));
    }
    for skill in &report.skills {
        facets.extend(skill.exposes.iter().map(|exposure| Facet::Exposure.of(exposure.kind)));
    }
    facets.extend(client_facets(report));
    for field in &report.undefined_fields {
        facets.insert(Facet::Field.of(format!("{}:{}", field.place, field.name.replace('\0', "\u{fffd}"))));
    }
    if report.status.is_publishing() {
        facets.extend([Facet::Place.of(ROOT), Facet::Best.of(report.status)]);
        facets.extend(report.hosted_on.iter().map(|platform| Facet::HostedOn.of(platform)));
    }
    if report.status.is_conclusive() && !report.unseen_places.is_empty() {
        facets.insert(Facet::Member.of(MemberNote::UnseenPlace));
    }
    facets.extend(report.platform.iter().map(|platform| Facet::Platform.of(platform)));
    facets.extend(report.mcp.iter().map(|endpoint| Facet::Mcp.of(endpoint.status)));
    facets.extend((report.mcp_conclusive == Some(true)).then(|| Facet::Mcp.of("conclusive")));
    facets.extend((report.serves_mcp_skills() && report.status == Status::Absent).then(|| Facet::Mcp.of("only")));
    facets.extend((!report.links.is_empty()).then(|| Facet::Has.of("links")));
    facets.into_iter().collect()
}

fn client_facets(report: &Report) -> Vec<String> {
    let verdicts = verdicts_by_skill(report);
    let on_site = verdicts_on_site(verdicts.values().flatten());
    let on_site = on_site.iter().map(|(client, verdict)| Facet::Client.of(format!("{client}:{verdict}")));
    // An entry with no name is in no count of skills, so neither is the reason for rejecting it.
    let named = verdicts.iter().filter(|((_, name), _)| !name.is_empty()).flat_map(|(_, verdicts)| verdicts);
    let reasons = named.filter_map(|it| Some(Facet::Rejection.of(format!("{}:{}", it.client, it.rejection.as_ref()?))));
    on_site.chain(BTreeSet::from_iter(reasons).into_iter().take(MOST_REJECTIONS)).collect()
}

words! {
    /// A step of the funnel.
    pub enum Stage {
        Listed = "listed",
        Conclusive = "conclusive",
        Publishing = "publishing",
        WellFormed = "well-formed",
        Verified = "verified",
        /// Part of `publishing`, not of `verified`: clients install from legacy and partly broken indexes too.
        Installable = "installable",
    }
}

impl Stage {
    fn holds(self, report: &Report) -> bool {
        match self {
            Self::Listed => true,
            Self::Conclusive => report.status.is_conclusive(),
            Self::Publishing => report.status.is_publishing(),
            Self::WellFormed => report.status.is_well_formed(),
            Self::Verified => report.status == Status::Valid,
            Self::Installable => report.is_installable(),
        }
    }
}

words! {
    /// A range of ranks. The upper bounds are those of CrUX's and Radar's buckets, so a bucket is never split.
    pub enum Band {
        Thousand = "1-1k",
        TenThousand = "1k-10k",
        HundredThousand = "10k-100k",
        Million = "100k-1m",
        Beyond = "over-1m",
    }
}

impl Band {
    pub const fn of(rank: i32) -> Self {
        match rank {
            ..=1_000 => Self::Thousand,
            1_001..=10_000 => Self::TenThousand,
            10_001..=100_000 => Self::HundredThousand,
            100_001..=1_000_000 => Self::Million,
            _ => Self::Beyond,
        }
    }
}

words! {
    /// How a target came to be in a scan. The set may grow.
    #[derive(Default)]
    pub enum Stratum {
        /// A member of the list.
        #[default]
        List = "list",
        /// A member's place, guessed by `--subdomains`.
        Subdomain = "subdomain",
        /// Named by a link. On the domain of a member that links to it, it is one of that member's places.
        Link = "link",
        /// A member's place, guessed by `--paths`.
        Path = "path",
    }
}

words! {
    /// What sets a member apart, once all its places are considered. The set may grow.
    pub enum MemberNote {
        /// Its root's index lies on another member's domain.
        Forwarded = "forwarded",
        /// That is its only index, so it is no adopter.
        Alias = "alias",
        /// Its root could be judged, but some other place could not.
        UnseenPlace = "unseen-place",
        /// A place that published when we last saw it could not be seen.
        OutOfSight = "out-of-sight",
        /// It publishes at another place, but its root could not be judged, so it is in no rate.
        UnjudgedRoot = "unjudged-root",
    }
}
