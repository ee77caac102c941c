//! What results are counted and filtered by.

use std::collections::BTreeSet;
use std::fmt::Display;

use skillcensus_verify::words;

use crate::model::{Report, Status};

/// A site may invent any `$schema` or `type`. Only this many of its values are counted, and each is shortened.
const QUOTED_VALUES: usize = 10;
const QUOTED_CHARACTERS: usize = 200;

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
        /// `CLIENT:VERDICT`, for each verdict on any of its skills.
        Client = "client",
        Platform = "platform",
        /// Each endpoint's `EndpointStatus`, and `conclusive` if we could tell whether it serves skills over MCP.
        Mcp = "mcp",
        /// `links`, if it points at other targets.
        Has = "has",
        /// `PLACE:NAME`, for each field that no specification defines. Untrusted.
        Field = "field",
    }
}

impl Facet {
    /// The stored spelling.
    pub fn of(self, value: impl Display) -> String {
        format!("{self}:{value}")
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
    }
    for (facet, code) in [(Facet::Schema, "schema-unknown"), (Facet::Type, "type-unknown")] {
        let found = report.findings.iter().filter(|finding| finding.code == code).flat_map(|finding| &finding.found);
        let values: BTreeSet<String> = found.map(|value| value.chars().take(QUOTED_CHARACTERS).collect()).collect();
        facets.extend(values.iter().take(QUOTED_VALUES).map(|value| facet.of(value.replace('\0', "\u{fffd}"))));
    }
    for skill in &report.skills {
        facets.extend(skill.exposes.iter().map(|exposure| Facet::Exposure.of(exposure.kind)));
        facets.extend(skill.clients.iter().map(|(client, verdict)| Facet::Client.of(format!("{client}:{verdict}"))));
    }
    for field in &report.undefined_fields {
        facets.insert(Facet::Field.of(format!("{}:{}", field.place, field.name.replace('\0', "\u{fffd}"))));
    }
    facets.extend(report.platform.iter().map(|platform| Facet::Platform.of(platform)));
    facets.extend(report.mcp.iter().map(|endpoint| Facet::Mcp.of(endpoint.status)));
    facets.extend((report.mcp_conclusive == Some(true)).then(|| Facet::Mcp.of("conclusive")));
    facets.extend((!report.links.is_empty()).then(|| Facet::Has.of("links")));
    facets.into_iter().collect()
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
    pub enum Stratum {
        /// A member of the list. Only these are in the list's figures.
        List = "list",
        /// Guessed, by `--subdomains`.
        Subdomain = "subdomain",
        /// Named by a `rel="agent-skills"` link.
        Link = "link",
    }
}
