use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::pin::pin;

use anyhow::{Context, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use futures_util::TryStreamExt;
use skillcensus_crawler::export::{self, Format, Table};
use skillcensus_crawler::store::Store;

use crate::census::options::database::DatabaseArgs;
use crate::census::options::licence::LicenceArgs;
use crate::census::options::scan_choice::ScanChoice;
use crate::terminal;

/// Write a complete scan's domains, skills or findings as JSON Lines, CSV or Parquet, or the whole study
#[derive(clap::Args)]
#[command(after_help = "Examples:
  skillcensus export --scan latest --format jsonl
  skillcensus export --table skills --output skills.csv
  skillcensus export --list tranco --format parquet --dir dataset --data-licence CC-BY-4.0
  skillcensus export --all --dir study")]
pub(crate) struct Args {
    /// The scan's id, or latest for the newest complete one
    #[arg(long, value_name = "ID|latest", default_value = "latest")]
    scan: ScanChoice,
    /// Take the latest scan of this list; with --all, only its scans
    #[arg(long, value_name = "NAME")]
    list: Option<String>,
    /// What a row is
    #[arg(long, default_value = "domains", ignore_case = true, conflicts_with_all = ["dir", "manifest"])]
    #[arg(value_parser = PossibleValuesParser::new(Table::ALL.iter().map(|t| t.as_str())).try_map(|t| t.parse::<Table>()))]
    table: Table,
    /// The file format [default: by the extension of --output, else jsonl]
    #[arg(long, ignore_case = true, conflicts_with = "manifest")]
    #[arg(value_parser = PossibleValuesParser::new(Format::ALL.iter().map(|f| f.as_str())).try_map(|f| f.parse::<Format>()))]
    format: Option<Format>,
    /// Write to this file in place of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write all three tables and the manifest into this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "manifest"])]
    dir: Option<PathBuf>,
    /// Write every complete scan as Parquet tables, with a manifest, a dictionary and queries, into --dir [default: study]
    #[arg(long, conflicts_with_all = ["scan", "table", "manifest"])]
    all: bool,
    /// Write the manifest: list hash, ruleset, counts, checksums and licence
    #[arg(long)]
    manifest: bool,
    #[command(flatten)]
    licence: LicenceArgs,
    #[command(flatten)]
    database: DatabaseArgs,
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        if matches!((self.scan, &self.list), (ScanChoice::Id(_), Some(_))) {
            clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, "--list goes only with --scan latest\n").exit();
        }
        if self.all && self.format.is_some_and(|format| format != Format::Parquet) {
            clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, "--all writes only Parquet\n").exit();
        }
        let store = self.database.store().await?;
        if self.all {
            let folder = self.dir.as_deref().or(self.output.as_deref()).unwrap_or(Path::new("study"));
            ensure!(folder != "-", "--all writes a folder: give --dir DIR");
            write_study(&store, self.list.as_deref(), self.licence.licence(), folder).await?;
            return Ok(());
        }
        let scan = self.scan.id(&store, self.list.as_deref()).await?;
        let found = store.scan(scan).await?;
        if let Some(day) = found.pruned_at.map(|time| time.date_naive()) {
            eprintln!("Scan {scan} was pruned on {day}, and has rows only for the sites that had published by then.");
        }
        let by_extension = || self.output.as_ref()?.extension()?.to_str()?.parse().ok();
        let format = self.format.or_else(by_extension).unwrap_or(Format::Jsonl);
        match &self.dir {
            Some(dir) => {
                fs::create_dir_all(dir).with_context(|| format!("cannot create {}", dir.display()))?;
                for &table in Table::ALL {
                    let path = dir.join(export::file_name_for(&found, table, format));
                    write_table(&store, scan, table, format, Some(&path)).await?;
                }
                self.write_manifest(&store, scan, Some(&dir.join(format!("scan-{scan}-manifest.json")))).await?;
            }
            None if self.manifest => self.write_manifest(&store, scan, self.output.as_deref()).await?,
            None => write_table(&store, scan, self.table, format, self.output.as_deref()).await?,
        }
        Ok(())
    }

    async fn write_manifest(&self, store: &Store, scan: i32, path: Option<&Path>) -> anyhow::Result<()> {
        let manifest = export::manifest(store, scan, self.licence.licence()).await?;
        let mut output = Output::open(path)?;
        output.write((serde_json::to_string_pretty(&manifest)? + "\n").as_bytes())?;
        output.finish()
    }
}

/// The files take their places only once all are whole, so that a failure leaves an older study as it was.
async fn write_study(store: &Store, list: Option<&str>, licence: Option<&str>, folder: &Path) -> anyhow::Result<()> {
    store.newest_complete_scan(None).await?.ok_or(export::ExportError::NoCompleteScan)?;
    ScanChoice::Latest.id(store, list).await?;
    let draft = fs::create_dir_all(folder).and_then(|()| tempfile::Builder::new().prefix(".export").tempdir_in(folder));
    let draft = draft.with_context(|| format!("cannot write in {}", folder.display()))?;
    for name in export::write_study(store, list, licence, draft.path().to_owned()).await? {
        let path = folder.join(&name);
        fs::rename(draft.path().join(name), &path).with_context(|| format!("cannot write {}", path.display()))?;
    }
    eprintln!("Wrote the study to {}", terminal::plain(&folder.to_string_lossy()));
    Ok(())
}

async fn write_table(
    store: &Store,
    scan: i32,
    table: Table,
    format: Format,
    path: Option<&Path>,
) -> anyhow::Result<()> {
    let mut pieces = pin!(export::stream(store, scan, table, format).await?);
    let mut output = Output::open(path)?;
    ensure!(format != Format::Parquet || !matches!(output, Output::Terminal), "Parquet is binary: give --output FILE");
    while let Some(piece) = pieces.try_next().await? {
        output.write(&piece)?;
    }
    output.finish()
}

enum Output {
    Terminal,
    Stream(Box<dyn Write>),
    /// A file that takes its name only once it is whole, so that a failure leaves any older one as it was.
    Draft(tempfile::NamedTempFile, PathBuf),
}

impl Output {
    fn open(path: Option<&Path>) -> anyhow::Result<Self> {
        let Some(path) = path.filter(|path| *path != "-") else {
            return Ok(if io::stdout().is_terminal() { Self::Terminal } else { Self::Stream(Box::new(io::stdout())) });
        };
        // A pipe, a device or a link is written through, not replaced.
        let opened = if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            File::create(path).map(|file| Self::Stream(Box::new(file)))
        } else {
            let folder = path.parent().unwrap_or(path);
            let draft = tempfile::Builder::new().prefix(".export").make_in(folder, |path| File::create_new(path));
            draft.map(|draft| Self::Draft(draft, path.to_owned()))
        };
        opened.with_context(|| format!("cannot write {}", path.display()))
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Terminal => writeln!(io::stdout(), "{}", terminal::paragraphs(&String::from_utf8_lossy(bytes))),
            Self::Stream(stream) => stream.write_all(bytes),
            Self::Draft(draft, _) => draft.write_all(bytes),
        }
    }

    fn finish(self) -> anyhow::Result<()> {
        match self {
            Self::Terminal => {}
            Self::Stream(mut stream) => stream.flush()?,
            Self::Draft(draft, path) => {
                draft.persist(&path).with_context(|| format!("cannot write {}", path.display()))?;
                eprintln!("Wrote {}", terminal::plain(&path.to_string_lossy()));
            }
        }
        Ok(())
    }
}
