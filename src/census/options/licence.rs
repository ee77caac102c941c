//! The terms on which the operator offers the data.

#[derive(clap::Args)]
pub(crate) struct LicenceArgs {
    /// The licence that you give the census's data, such as CC-BY-4.0. Skills' texts remain their publishers'
    #[arg(long, alias = "data-license", env = "SKILLCENSUS_DATA_LICENCE", value_name = "LICENCE")]
    data_licence: Option<String>,
}

impl LicenceArgs {
    pub(crate) fn licence(&self) -> Option<&str> {
        self.data_licence.as_deref().filter(|licence| !licence.is_empty())
    }
}
