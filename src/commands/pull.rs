use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use skillcensus_crawler::probe;
use skillcensus_verify::model::{Client, Sha256, Target};
use skillcensus_verify::rules::{self, PullError, Trust};

use super::check::outcome::Outcome;
use crate::options::fetch::FetchArgs;
use crate::terminal::{paragraphs, plain};

/// Download one skill, verify it, and write the zip that the Claude Skills API takes
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 1 if the skill has changed, is gone or is refused; 3 if we could not tell; 2 for a wrong call.

Example:
  skillcensus pull example.org release-notes --output release-notes.zip"
)]
pub(crate) struct PullArgs {
    /// The site or MCP endpoint that lists the skill
    target: Target,
    /// The skill's name
    skill: String,
    /// The zip to write. It is replaced only once the skill has passed
    #[arg(long, short, value_name = "FILE.zip")]
    output: PathBuf,
    /// Take only this version: its content digest, the `wellKnownDigest` in a lock file, or the digest in its index
    #[arg(long, value_name = "SHA256", value_parser = parse_digest)]
    digest: Option<Sha256>,
    /// Also take a skill that declares no digest, such as a legacy one. A digest that fails is still refused
    #[arg(long)]
    unverified: bool,
    /// Do not read robots.txt. For a site of your own
    #[arg(long)]
    ignore_robots: bool,
    #[command(flatten)]
    fetch: FetchArgs,
}

fn parse_digest(typed: &str) -> Result<Sha256, &'static str> {
    Sha256::parse_typed(typed).ok_or("expected 64 hex digits, with or without `sha256:` before them")
}

impl PullArgs {
    pub(crate) async fn run(self) -> anyhow::Result<ExitCode> {
        let folder = self.output.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let cannot_write = || format!("cannot write {}", self.output.display());
        // `make_in` gives the file the permissions of any other that the user creates.
        let mut file = tempfile::Builder::new()
            .make_in(folder, |path| std::fs::File::create_new(path))
            .with_context(cannot_write)?;

        let mut plan = self.fetch.plan();
        plan.obey_robots = !self.ignore_robots;
        let trust = if self.unverified { Trust::Nothing } else { Trust::DeclaredDigest };
        let trust = self.digest.map_or(trust, Trust::Reviewed);
        let fail = |why: String, outcome: Outcome| {
            eprintln!("error: {}", paragraphs(&format!("cannot pull {} from {}: {why}", self.skill, self.target)));
            Ok(outcome.into())
        };
        let seen = match probe::examine_skill(&self.fetch.net()?, &self.target, &plan, &self.skill).await {
            Ok(seen) => seen,
            Err(fault) => return fail(fault.to_string(), Outcome::CouldNotTell),
        };
        let skill = match rules::pull(&seen.evidence, &seen.report, &seen.snapshots, &self.skill, trust, &mut file) {
            Ok(skill) => skill,
            Err(error @ PullError::Unobserved(_)) => return fail(error.to_string(), Outcome::CouldNotTell),
            Err(error) => return fail(error.to_string(), Outcome::FellShort),
        };
        file.persist(&self.output).with_context(cannot_write)?;

        eprintln!("Wrote {} (digest: {}).", self.output.display(), skill.digest);
        if let Some(content) = skill.content.filter(|_| self.digest.is_none()) {
            eprintln!("To take only this version again, add --digest {content}");
        }
        eprintln!("{}: {}", Client::ClaudeApi.title(), plain(&skill.client_reasons[&Client::ClaudeApi]));
        for exposure in &skill.exposes {
            eprintln!("Note, {}: {}", exposure.kind, plain(&exposure.detail));
        }
        Ok(ExitCode::SUCCESS)
    }
}
