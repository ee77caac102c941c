mod sarif;
mod text;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use futures_util::{StreamExt, stream};
use skillcensus_crawler::model::{Report, Severity, Source, Status, Target, displayable_json};
use skillcensus_crawler::probe;

use crate::options::fetch::FetchArgs;
use crate::terminal;

const AFTER_HELP: &str = "Exit status: 0 if every target is valid, or serves skills over MCP with no error; 1 if any \
falls short; 3 if we merely could not tell; 2 for a wrong call.

Examples:
  skillcensus check example.org example.org/docs
  skillcensus check mcp+https://example.org/mcp --format json
  skillcensus check --dir ./public example.org --format sarif --fail-on warning";

/// Probe sites and report what is wrong and how to fix it. Needs no database
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// A host with an optional port and base path, or mcp+https://HOST/PATH
    #[arg(value_name = "TARGET", required_unless_present = "dir")]
    targets: Vec<Target>,
    /// Check a built site in this folder, as if it were deployed at TARGET
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
    /// How to print the reports. `json` is one object for one target, and an array for several
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// The least severity that makes the exit status 1
    #[arg(long, value_enum, default_value_t = FailOn::Error)]
    fail_on: FailOn,
    /// Write the corrected index.json to this file, if one can be derived
    #[arg(long, value_name = "FILE")]
    write_fix: Option<PathBuf>,
    /// Do not read robots.txt. For a site of your own
    #[arg(long)]
    ignore_robots: bool,
    /// Also list every request, and every client's reason
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    fetch: FetchArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Jsonl,
    Sarif,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum FailOn {
    Error,
    Warning,
}

/// The worst over all targets decides the exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Passed,
    CouldNotTell,
    FellShort,
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<ExitCode> {
        let net = match self.validate().and_then(|()| self.fetch.net()) {
            Ok(net) => net,
            Err(error) => {
                eprintln!("error: {}", terminal::plain(&error.to_string()));
                return Ok(ExitCode::from(2));
            }
        };
        let mut plan = self.fetch.plan();
        plan.obey_robots = !self.ignore_robots;
        let targets =
            if self.targets.is_empty() { vec![None] } else { self.targets.iter().cloned().map(Some).collect() };
        let examine = |target: Option<Target>| {
            let (net, plan, dir) = (net.clone(), plan.clone(), self.dir.clone());
            tokio::spawn(async move {
                let examination = match (&dir, &target) {
                    (None, Some(target)) => probe::examine(&net, target, &plan).await,
                    _ => probe::examine_folder(&net, &dir.unwrap_or_default(), target.as_ref(), &plan).await,
                };
                examination.map(|examination| examination.report).map_err(|fault| (target, fault))
            })
        };
        let mut results = stream::iter(targets).map(examine).buffered(self.fetch.concurrency);

        let (mut outcome, mut held) = (Outcome::Passed, Vec::new());
        while let Some(result) = results.next().await {
            match result? {
                Ok(report) => {
                    outcome = outcome.max(self.outcome_of(&report));
                    self.write_fix(&report)?;
                    if let Some(dir) = self.dir.as_ref().filter(|_| report.status == Status::Absent) {
                        let index = dir.join(".well-known/agent-skills/index.json");
                        eprintln!("No index at {}. Does the build leave out dot-folders?", index.display());
                    }
                    match self.format {
                        Format::Text => {
                            text::write(&mut anstream::stdout().lock(), &report, self.dir.as_deref(), self.verbose)?
                        }
                        Format::Jsonl => print_json(&serde_json::to_string(&report)?)?,
                        Format::Json | Format::Sarif => held.push(report),
                    }
                }
                Err((target, fault)) => {
                    outcome = outcome.max(Outcome::CouldNotTell);
                    eprintln!(
                        "error: no verdict on {}, because {fault}",
                        target.as_ref().map_or("the folder", Target::as_str)
                    );
                }
            }
        }
        match (self.format, &held[..]) {
            (Format::Json, [report]) if self.targets.len() <= 1 => print_json(&serde_json::to_string_pretty(report)?)?,
            (Format::Json, _) if self.targets.len() > 1 => print_json(&serde_json::to_string_pretty(&held)?)?,
            (Format::Sarif, _) => print_json(&format!("{:#}", sarif::log(&held, self.dir.as_deref())))?,
            _ => {}
        }
        Ok(ExitCode::from(match outcome {
            Outcome::Passed => 0,
            Outcome::FellShort => 1,
            Outcome::CouldNotTell => 3,
        }))
    }

    fn validate(&self) -> anyhow::Result<()> {
        let takes_one_target = self.dir.is_some() || self.write_fix.is_some();
        anyhow::ensure!(!takes_one_target || self.targets.len() <= 1, "--dir and --write-fix take one target at most");
        if let Some(dir) = &self.dir {
            anyhow::ensure!(dir.is_dir(), "{} is not a folder", dir.display());
            anyhow::ensure!(
                self.targets.iter().all(|target| target.mcp_endpoint().is_none()),
                "a folder is no MCP endpoint"
            );
        }
        Ok(())
    }

    fn outcome_of(&self, report: &Report) -> Outcome {
        let has_mcp_error = report.findings.iter().any(|f| f.source == Source::Mcp && f.severity == Severity::Error);
        match report.status {
            _ if self.fail_on == FailOn::Warning && (report.has(Severity::Warning) || report.has(Severity::Error)) => {
                Outcome::FellShort
            }
            Status::Valid => Outcome::Passed,
            Status::Absent | Status::NotProbed if has_mcp_error => Outcome::FellShort,
            Status::Absent | Status::NotProbed if report.serves_mcp_skills() => Outcome::Passed,
            Status::Absent if report.mcp_conclusive == Some(false) => Outcome::CouldNotTell,
            Status::NotProbed if report.mcp_conclusive == Some(true) => Outcome::FellShort,
            Status::Absent | Status::Broken | Status::Legacy | Status::Empty => Outcome::FellShort,
            _ => Outcome::CouldNotTell,
        }
    }

    fn write_fix(&self, report: &Report) -> anyhow::Result<()> {
        match (&self.write_fix, &report.correction) {
            (Some(path), Some(correction)) => {
                std::fs::write(path, &correction.index_json)
                    .with_context(|| format!("cannot write {}", path.display()))?;
                eprintln!("Wrote the corrected index to {}.", path.display());
            }
            (Some(path), None) => eprintln!("No corrected index was derived, so {} was not written.", path.display()),
            (None, _) => {}
        }
        Ok(())
    }
}

fn print_json(json: &str) -> std::io::Result<()> {
    writeln!(std::io::stdout(), "{}", displayable_json(json))
}
