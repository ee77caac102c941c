mod interrupt;
mod output;
mod spool;
mod swap;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use interrupt::Interrupts;
use output::Update;
use skillcensus_verify::model::{Limits, Severity};
use skillcensus_verify::publish::{Builder, CURRENT_FOLDER, LEGACY_FOLDER, Layouts};

use self::spool::Spool;
use super::check::text;
use super::skill_folders::{SelectionArgs, write_contents};
use crate::INTERRUPTED;
use crate::terminal::{plain, wrong_call};

const AFTER_HELP: &str =
    "Exit status: 0 if the site is written or up to date; 1 if a skill has an error or holds a credential, \
in which case nothing is written, or if --check finds the site out of date; 2 for a wrong call.

Examples:
  skillcensus build skills --out public
  skillcensus build skills --out public --legacy --check
  skillcensus build . --out public --exclude drafts --include tides/assets/demo.pem";

/// Write the index and the artifacts for a folder of skills. Needs no database and no network
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct BuildArgs {
    /// One skill's folder, or a folder of them
    #[arg(value_name = "FOLDER")]
    folder: PathBuf,
    /// The site's root, in which .well-known/agent-skills/ is written
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also write the v0.1.0 layout in .well-known/skills/, for clients that read nothing else
    #[arg(long)]
    legacy: bool,
    /// Write nothing, and exit 1 if DIR is out of date
    #[arg(long)]
    check: bool,
    /// Replace files in the way that no earlier build wrote, such as a hand-written index.json
    #[arg(long, conflicts_with = "check")]
    force: bool,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Shorten no list of files
    #[arg(long, short)]
    verbose: bool,
}

impl BuildArgs {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        self.validate().map_err(wrong_call)?;
        let output = [self.out.clone(), self.out.join(".well-known")];
        let mut builder = Builder::new(if self.legacy { Layouts::CurrentAndLegacy } else { Layouts::Current });
        let mut spool = Spool::new();
        let pack = |skill: &_| spool.add(builder.add(skill)?);
        let skills = self.selection.read(&self.folder, &output, Limits::default(), self.verbose, pack)?;
        let built = builder.finish();
        let mut report = built.report(&self.folder.to_string_lossy());
        report.findings.retain(|finding| finding.severity != Severity::Info || text::needs_fixing(finding));
        let mut out = anstream::stdout().lock();
        text::write_findings(&mut out, &report)?;
        let Some(indexes) = built.tree else {
            eprintln!("error: nothing was written, because not every skill can be published. --exclude leaves one out");
            return Ok(ExitCode::FAILURE);
        };

        let _lock = if self.check { None } else { swap::lock(&self.out)? };
        if !self.check {
            write_contents(&mut out, &skills, self.verbose)?;
        }
        spool.add(indexes)?;
        let advice = what_the_host_needs(&self.out, &spool);
        let update = Update::plan(&self.out, spool)?;
        let place = plain(&self.out.join(CURRENT_FOLDER).display().to_string());
        if update.is_empty() {
            writeln!(out, "{place} is up to date.")?;
        } else if self.check {
            writeln!(out, "{place} is out of date. Without --check, this command would:")?;
            update.steps().iter().try_for_each(|step| writeln!(out, "  {}", plain(step)))?;
            return Ok(ExitCode::FAILURE);
        } else {
            let mut interrupts = Interrupts::catch()?;
            match update.apply(self.force, || interrupts.has_come()) {
                Err(error) if interrupts.has_come() => {
                    eprintln!("error: {}", plain(&format!("{error:#}")));
                    return Ok(INTERRUPTED.into());
                }
                applied => applied?,
            }
            let count = skills.len();
            writeln!(out, "Wrote {count} skill{} to {place}.", if count == 1 { "" } else { "s" })?;
        }
        if !self.check {
            write!(out, "{advice}")?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn validate(&self) -> anyhow::Result<()> {
        anyhow::ensure!(self.folder.is_dir(), "{} is not a folder", self.folder.display());
        anyhow::ensure!(self.out.is_dir() || !self.out.exists(), "{} is not a folder", self.out.display());
        let is_inside = self.out.components().rev().take(2).any(|part| part.as_os_str() == ".well-known");
        anyhow::ensure!(!is_inside, "--out takes the site's root, which is the folder that holds .well-known");
        let source = self.folder.canonicalize()?;
        for written in [CURRENT_FOLDER, LEGACY_FOLDER].map(|folder| self.out.join(folder)) {
            let is_source = written.canonicalize().is_ok_and(|written| source.starts_with(written));
            anyhow::ensure!(!is_source, "the build writes to {}, so keep the skills somewhere else", written.display());
        }
        Ok(())
    }
}

fn what_the_host_needs(out: &Path, spool: &Spool) -> String {
    let types = [
        ("index.json", "application/json"),
        ("SKILL.md", "text/markdown, exactly as written: no site generator may render it"),
        (".tar.gz", "application/gzip, with no Content-Encoding header"),
        (".zip", "application/zip"),
    ];
    let mut text = "\nYour host must still:\n".to_owned();
    for (ending, media_type) in types.iter().filter(|(ending, _)| spool.paths().any(|path| path.ends_with(ending))) {
        text += &format!("  - serve {ending} with the media type {media_type}\n");
    }
    text += "  - deploy .well-known, though its name starts with a dot, and answer 404 for what is not in it\n";
    if !out.join(".nojekyll").exists() {
        text += "  - on GitHub Pages, have an empty .nojekyll at the site's root, or Jekyll drops the folder\n";
    }
    text + "Once it is live, run `skillcensus check YOUR-DOMAIN`.\n"
}
