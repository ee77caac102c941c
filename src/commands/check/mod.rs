pub(super) mod outcome;
mod sarif;
mod subject;
pub(super) mod text;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use futures_util::{StreamExt, stream};
use outcome::{FailOn, Outcome};
use skillcensus_crawler::net::Net;
use skillcensus_crawler::probe;
use skillcensus_verify::model::{Report, Status, Target};
use skillcensus_verify::probe::without_placeholder_host;
use skillcensus_verify::publish::{self, Layouts};
use skillcensus_verify::rules::Rule;
use subject::Subject;

use super::explain::known_rule;
use super::skill_folders::{SelectionArgs, write_contents};
use crate::options::fetch::FetchArgs;
use crate::terminal::{print_json, wrong_call};

const AFTER_HELP: &str = "Exit status: 0 if every target is valid, or serves skills over MCP with no error; 1 if any \
falls short; 3 if we merely could not tell; 2 for a wrong call.

Examples:
  skillcensus check example.org example.org/docs
  skillcensus check mcp+https://example.org/mcp --format json
  skillcensus check --dir ./public example.org --format sarif --fail-on warning
  skillcensus check --skills ./skills --ignore frontmatter-rule";

/// Probe sites and report what is wrong and how to fix it. Needs no database
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct CheckArgs {
    /// A host with an optional port and base path, or mcp+https://HOST/PATH
    #[arg(value_name = "TARGET", required_unless_present_any = ["dir", "skills"])]
    targets: Vec<Target>,
    /// Check a built site in this folder, as if it were deployed at TARGET
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
    /// Check one skill's folder, or a folder of them, with no index and no network
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["targets", "dir", "write_fix"])]
    skills: Option<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
    /// How to print the reports. `json` is one object for one target, and an array for several
    #[arg(long, value_enum, default_value_t = ReportFormat::Text)]
    format: ReportFormat,
    /// The least severity that makes the exit status 1
    #[arg(long, value_enum, default_value_t = FailOn::Error)]
    fail_on: FailOn,
    /// Leave findings with this code out of the report and the exit status. Repeat it, or separate codes with commas
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = known_rule)]
    ignore: Vec<&'static Rule>,
    /// Write the corrected index.json to this file, if one can be derived
    #[arg(long, value_name = "FILE")]
    write_fix: Option<PathBuf>,
    /// Do not read robots.txt. For a site of your own
    #[arg(long)]
    ignore_robots: bool,
    /// If a site has no index, do not look for one on its home page and under similar names
    #[arg(long)]
    no_nearby: bool,
    /// Shorten no list, and also give every request and every client's reason
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    fetch: FetchArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ReportFormat {
    Text,
    Json,
    Jsonl,
    Sarif,
}

/// The worst outcome so far, and the reports that are not yet printed.
struct CheckResults {
    outcome: Outcome,
    /// For the formats that are one document.
    held: Vec<(Report, Subject)>,
}

impl CheckArgs {
    pub(crate) async fn run(self) -> anyhow::Result<ExitCode> {
        self.validate().map_err(wrong_call)?;
        let mut results = CheckResults { outcome: Outcome::Passed, held: Vec::new() };
        match &self.skills {
            Some(folder) => self.judge_skills(folder, &mut results)?,
            None => self.examine_sites(&self.fetch.net().map_err(wrong_call)?, &mut results).await?,
        }
        let reports = Vec::from_iter(results.held.iter().map(|(report, _)| report));
        match (self.format, &reports[..]) {
            (ReportFormat::Json, [report]) if self.targets.len() <= 1 => {
                print_json(&serde_json::to_string_pretty(report)?)?
            }
            (ReportFormat::Json, _) if self.targets.len() > 1 => print_json(&serde_json::to_string_pretty(&reports)?)?,
            (ReportFormat::Sarif, _) => print_json(&format!("{:#}", sarif::log(&results.held)))?,
            _ => {}
        }
        Ok(results.outcome.into())
    }

    fn validate(&self) -> anyhow::Result<()> {
        let takes_one_target = self.dir.is_some() || self.write_fix.is_some();
        anyhow::ensure!(!takes_one_target || self.targets.len() <= 1, "--dir and --write-fix take one target at most");
        anyhow::ensure!(self.skills.is_some() || self.selection.is_empty(), "--exclude and --include need --skills");
        if let Some(dir) = self.dir.as_ref().or(self.skills.as_ref()) {
            anyhow::ensure!(dir.is_dir(), "{} is not a folder", dir.display());
            anyhow::ensure!(
                self.targets.iter().all(|target| target.mcp_endpoint().is_none()),
                "a folder is no MCP endpoint"
            );
        }
        Ok(())
    }

    fn judge_skills(&self, folder: &Path, results: &mut CheckResults) -> anyhow::Result<()> {
        let mut builder = publish::Builder::new(Layouts::Current);
        let judge = |skill: &_| Ok(builder.add(skill).map(drop)?);
        let skills = self.selection.read(folder, &[], self.fetch.plan().limits, self.verbose, judge)?;
        let report = builder.finish().report(&folder.to_string_lossy());
        self.take(report, Subject::Skills, results)?;
        if self.format == ReportFormat::Text {
            write_contents(&mut std::io::stdout(), &skills, self.verbose)?;
        }
        Ok(())
    }

    async fn examine_sites(&self, net: &Net, results: &mut CheckResults) -> anyhow::Result<()> {
        let mut plan = self.fetch.plan();
        (plan.obey_robots, plan.looks_nearby) = (!self.ignore_robots, !self.no_nearby);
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
        let mut examined = stream::iter(targets).map(examine).buffered(self.fetch.concurrency);
        while let Some(result) = examined.next().await {
            match (result?, &self.dir) {
                (Ok(report), None) => self.take(report, Subject::Live, results)?,
                (Ok(report), Some(dir)) => {
                    if report.status == Status::Absent {
                        let index = dir.join(".well-known/agent-skills/index.json");
                        eprintln!("No index at {}. Does the build leave out dot-folders?", index.display());
                    }
                    let subject = Subject::Site(dir.clone(), report.target.clone());
                    self.take(without_placeholder_host(report, dir), subject, results)?;
                }
                (Err((target, fault)), _) => {
                    results.outcome = results.outcome.max(Outcome::CouldNotTell);
                    let target = target.as_ref().map_or("the folder", Target::as_str);
                    eprintln!("error: no verdict on {target}, because {fault}");
                }
            }
        }
        Ok(())
    }

    fn take(&self, mut report: Report, subject: Subject, results: &mut CheckResults) -> anyhow::Result<()> {
        let found = report.findings.len();
        report.findings.retain(|finding| self.ignore.iter().all(|rule| rule.code != finding.code));
        results.outcome = results.outcome.max(Outcome::of(&report, self.fail_on));
        self.write_fix(&report)?;
        match self.format {
            ReportFormat::Text => {
                let (fix_file, ignored) = (self.write_fix.as_deref(), found - report.findings.len());
                let options = text::TextOptions { subject: &subject, is_verbose: self.verbose, fix_file, ignored };
                text::write(&mut anstream::stdout().lock(), &report, &options)?;
            }
            ReportFormat::Jsonl => print_json(&serde_json::to_string(&report)?)?,
            ReportFormat::Json | ReportFormat::Sarif => results.held.push((report, subject)),
        }
        Ok(())
    }

    fn write_fix(&self, report: &Report) -> anyhow::Result<()> {
        match (&self.write_fix, &report.correction) {
            (Some(path), Some(correction)) => {
                std::fs::write(path, &correction.index_json)
                    .with_context(|| format!("cannot write {}", path.display()))?;
                let left = match correction.needs_a_person.len() {
                    0 => String::new(),
                    count => format!(" The report has {count} note(s) on what still needs a person."),
                };
                eprintln!("Wrote the corrected index to {}.{left}", path.display());
            }
            (Some(path), None) => eprintln!("No corrected index was derived, so {} was not written.", path.display()),
            (None, _) => {}
        }
        Ok(())
    }
}
