use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use skillcensus_crawler::lists::{self, ImportCounts, ListError, ListOptions, ListReader, ListSource};
use url::Url;

use crate::census::options::database::DatabaseArgs;
use crate::options::fetch::FetchArgs;
use crate::terminal;

/// Store a list of domains, replacing the members of any list with that name
#[derive(clap::Args)]
#[command(after_help = "Examples:
  skillcensus import https://tranco-list.eu/top-1m.csv.zip --list tranco --top 100000
  skillcensus import customers.csv --list customers --curated --column Website
  skillcensus import sites.txt --dry-run")]
pub(crate) struct Args {
    /// A file, an https URL, or - for standard input: text, CSV, gzip, zip or an MCP Registry listing
    file: PathBuf,
    /// The name to store it under
    #[arg(long, value_name = "NAME", required_unless_present = "dry_run", value_parser = list_name)]
    list: Option<String>,
    /// Mark it as no sample of anything, so that it gets counts and never a rate. Later imports keep the mark
    #[arg(long)]
    curated: bool,
    /// Undo --curated
    #[arg(long, conflicts_with = "curated")]
    sample: bool,
    /// Declare that anyone may see it, as a new list from a URL is. Later imports keep this
    #[arg(long)]
    public: bool,
    /// Undo --public, or keep a list from a URL private
    #[arg(long, conflicts_with = "public")]
    private: bool,
    /// Keep only ranks up to N; of a list with no ranks, the first N targets
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    top: Option<u32>,
    /// The column of domains, by heading or by number from 1
    #[arg(long, value_name = "COLUMN")]
    column: Option<String>,
    /// The column of ranks, by heading or by number from 1, or none
    #[arg(long, value_name = "COLUMN")]
    rank_column: Option<String>,
    /// Keep base paths, as in example.org/docs
    #[arg(long)]
    keep_paths: bool,
    /// Store nothing: print rank,target a line, and every rejected row on standard error
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    database: DatabaseArgs,
    #[command(flatten)]
    fetch: FetchArgs,
}

fn list_name(name: &str) -> Result<String, ListError> {
    lists::check_name(name).map(|()| name.to_owned())
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let done = match self.list.as_deref().filter(|_| !self.dry_run) {
            Some(name) => self.store(name).await,
            None => self.print().await,
        };
        done.with_context(|| format!("cannot import {}", self.file.display()))
    }

    async fn store(&self, name: &str) -> anyhow::Result<()> {
        let origin = self.origin()?;
        let store = self.database.create().await?.store().await?;
        let imported = lists::import(&store, name, origin, &self.options()).await?;
        let counts = &imported.counts;
        for rejection in &counts.first_rejections {
            eprintln!("rejected {}", terminal::plain(&rejection.to_string()));
        }
        if let more @ 1.. = counts.rejected - counts.first_rejections.len() as u64 {
            eprintln!("rejected {more} more; --dry-run shows them all");
        }
        let has = if imported.changed { "now has" } else { "is unchanged, with" };
        let list =
            store.stored_lists().await?.into_iter().find(|list| list.name == name).context("the list was deleted")?;
        let kind =
            if list.curated { "It is curated: counts, but no rate" } else { "It counts as a sample: it gets a rate" };
        let readers =
            if list.public { "It is public" } else { "It is private: no public server will run on this census" };
        writeln!(
            std::io::stdout(),
            "{}\nList {name:?} {has} {} targets. {kind}. {readers}.",
            summary(counts),
            counts.kept
        )?;
        Ok(())
    }

    async fn print(&self) -> anyhow::Result<()> {
        let mut reader = ListReader::open(self.origin()?, &self.options()).await?;
        let mut out = BufWriter::new(std::io::stdout().lock());
        while let Some(row) = reader.next_row()? {
            match row {
                Ok(member) => writeln!(out, "{member}")?,
                Err(rejection) => eprintln!("rejected {}", terminal::plain(&rejection.to_string())),
            }
        }
        out.flush()?;
        eprintln!("{}", summary(&reader.counts));
        Ok(())
    }

    fn origin(&self) -> anyhow::Result<ListSource> {
        Ok(match self.file.to_str() {
            Some("-") => ListSource::Stdin,
            Some(text) if text.contains("://") => {
                let url = Url::parse(text)?;
                ensure!(url.scheme() == "https", "lists are fetched over https only");
                ListSource::Url(self.fetch.net()?, url)
            }
            _ => ListSource::File(self.file.clone()),
        })
    }

    fn options(&self) -> ListOptions {
        ListOptions {
            curated: (self.curated || self.sample).then_some(self.curated),
            public: (self.public || self.private).then_some(self.public),
            keep_paths: self.keep_paths,
            top: self.top,
            column: self.column.clone(),
            rank_column: self.rank_column.clone(),
        }
    }
}

fn summary(counts: &ImportCounts) -> String {
    let ImportCounts { read, kept, duplicates, rejected, beyond_top, .. } = counts;
    let beyond = if *beyond_top > 0 { format!(", {beyond_top} beyond --top") } else { String::new() };
    let layout = terminal::plain(&counts.layout);
    let paths = match counts.paths_dropped {
        0 => String::new(),
        rows => format!("\nPaths dropped: {rows}. Only the host is kept, unless you add --keep-paths."),
    };
    format!(
        "Layout: {layout}.\nRows: {read} read, {kept} kept, {duplicates} duplicate, {rejected} rejected{beyond}.{paths}"
    )
}
