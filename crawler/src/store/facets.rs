//! What results are counted and filtered by.

use std::fmt::Display;

use crate::model::words;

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
    }
}

impl Facet {
    /// The stored spelling.
    pub fn of(self, value: impl Display) -> String {
        format!("{self}:{value}")
    }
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
