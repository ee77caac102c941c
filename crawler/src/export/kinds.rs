//! What can be exported. The names are long because OpenAPI has one namespace for all schemas.

use skillcensus_verify::words;

words! {
    pub enum ExportTable {
        /// A row a target.
        Domains = "domains",
        /// A row for each entry of each index or MCP listing.
        Skills = "skills",
        Findings = "findings",
    }
}

words! {
    pub enum ExportFormat {
        Jsonl = "jsonl",
        Csv = "csv",
        Parquet = "parquet",
    }
}

impl ExportFormat {
    pub const fn media_type(self) -> &'static str {
        match self {
            Self::Jsonl => "application/jsonl",
            Self::Csv => "text/csv; charset=utf-8",
            Self::Parquet => "application/vnd.apache.parquet",
        }
    }
}
