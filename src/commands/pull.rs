use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use skillcensus_crawler::probe;
use skillcensus_verify::model::{Client, Sha256, Target};
use skillcensus_verify::rules;

use crate::options::fetch::FetchArgs;
use crate::terminal::plain;

/// Download one skill, verify it, and write the zip that the Claude Skills API takes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  skillcensus pull example.org release-notes --output release-notes.zip")]
pub(crate) struct PullArgs {
    /// The site or MCP endpoint that lists the skill
    target: Target,
    /// The skill's name
    skill: String,
    /// The zip to write. It is replaced only once the skill has passed
    #[arg(long, short, value_name = "FILE.zip")]
    output: PathBuf,
    /// Take only this version: the digest that `pull` printed or the census shows for it, or the one in its index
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
    let typed = typed.trim().to_lowercase();
    Sha256::parse(&format!("sha256:{}", typed.trim_start_matches("sha256:")))
        .ok_or("expected 64 hex digits, with or without `sha256:` before them")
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
        let seen = probe::examine_skill(&self.fetch.net()?, &self.target, &plan, &self.skill).await?;
        // The user's own digest verifies a skill that declares none.
        let needs_digest = !self.unverified && self.digest.is_none();
        let skill = rules::pull(&seen.evidence, &seen.report, &seen.snapshots, &self.skill, needs_digest, &mut file)
            .and_then(|skill| {
                self.digest.map_or(Ok(()), |digest| rules::confirm_version(skill, digest)).map(|()| skill)
            })
            .with_context(|| format!("cannot pull {} from {}", self.skill, self.target))?;
        file.persist(&self.output).with_context(cannot_write)?;

        eprintln!("Wrote {} (digest: {}).", self.output.display(), skill.digest);
        if let Some(snapshot) = skill.snapshot.filter(|_| self.digest.is_none()) {
            eprintln!("To take only this version again, add --digest {snapshot}");
        }
        eprintln!("{}: {}", Client::ClaudeApi.title(), plain(&skill.client_reasons[&Client::ClaudeApi]));
        for exposure in &skill.exposes {
            eprintln!("Note, {}: {}", exposure.kind, plain(&exposure.detail));
        }
        Ok(ExitCode::SUCCESS)
    }
}
