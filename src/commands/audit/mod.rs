mod census;
mod disk;
mod report;
mod sarif;
mod scope;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use disk::LockedSkill;
use futures_util::{StreamExt, TryStreamExt, stream};
use report::{AuditReport, SkillReport, UnlockedSkill};
use scope::InstallScope;
use skillcensus_crawler::net::Net;
use skillcensus_crawler::probe::fetcher;
use skillcensus_verify::audit::{Publication, PublishedState, Supplier, audit};
use skillcensus_verify::model::Plan;
use url::Url;

use super::check::outcome::Outcome;
use crate::options::fetch::{FetchArgs, web_address};
use crate::terminal::{print_json, wrong_call};
use crate::webhook::WebhookArgs;

/// Each holds one skill in memory, as installed and as published.
const SITES_AT_ONCE: usize = 32;

const AFTER_HELP: &str = "Exit status: 1 if a skill is edited, missing, changed or withdrawn; else 3 if something is \
unknown; 2 for a wrong call, or a lock file that is absent or damaged.

Examples:
  skillcensus audit
  skillcensus audit --global
  skillcensus audit ./app --format sarif --census https://census.example.org";

/// Hold installed skills against their lock file, and against what their sites publish now. Writes nothing
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct AuditArgs {
    /// The project, which has skills-lock.json [default: this folder, unless --global is given]
    folder: Option<PathBuf>,
    /// Audit the skills that are installed for the user, by npm `skills` or by Hermes
    #[arg(long, short)]
    global: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value_t = AuditFormat::Text)]
    format: AuditFormat,
    /// Leave this skill out of the report and the exit status. Repeat it, or separate names with commas
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    skip: Vec<String>,
    /// Also ask this census where it has seen each copy that came from a site. It is sent only their digests
    #[arg(long, value_name = "URL", value_parser = web_address)]
    census: Option<Url>,
    #[command(flatten)]
    webhook: WebhookArgs,
    /// Shorten no diff, and give each skill's digest
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    fetch: FetchArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AuditFormat {
    Text,
    Json,
    Sarif,
}

impl AuditArgs {
    pub(crate) async fn run(self) -> anyhow::Result<ExitCode> {
        let mut report = AuditReport::default();
        let skills = self.find_skills(&mut report).map_err(wrong_call)?;
        let net = self.fetch.net().map_err(wrong_call)?;
        let webhook = self.webhook.open(&self.fetch).map_err(wrong_call)?;
        // The user asks for what their installer would fetch, so robots.txt, which is for crawlers, has no say.
        let plan = Plan { obey_robots: false, ..self.fetch.plan() };
        let mut by_site = BTreeMap::<_, Vec<_>>::new();
        for skill in skills {
            let site = skill.entry.indexes.iter().flatten().next().map(|index| index.url.clone());
            by_site.entry(site).or_default().push(skill);
        }
        let audits = stream::iter(by_site.into_values()).map(|skills| audit_site(&net, &plan, skills));
        report.skills = audits.buffer_unordered(self.fetch.concurrency.min(SITES_AT_ONCE)).try_concat().await?;
        report.skills.sort_by(|a, b| (&a.name, &a.lock).cmp(&(&b.name, &b.lock)));
        if let Some(census) = &self.census {
            let mut fetcher = fetcher(&net, &plan);
            for skill in report.skills.iter_mut().filter(|skill| skill.published != PublishedState::NotChecked) {
                let Some(content) = skill.content else { continue };
                skill.census = Some(census::look_up(&mut fetcher, census, content).await);
            }
        }

        match self.format {
            AuditFormat::Text => text::write(&mut anstream::stdout().lock(), &report, self.verbose)?,
            AuditFormat::Json => print_json(&serde_json::to_string_pretty(&report)?)?,
            AuditFormat::Sarif => print_json(&format!("{:#}", sarif::log(&report)))?,
        }
        if let Some(webhook) = webhook.filter(|_| report.outcome() != Outcome::Passed) {
            webhook.post(&text::chat_items(&report), |_| Ok(())).await?;
        }
        Ok(report.outcome().into())
    }

    fn scopes(&self) -> anyhow::Result<Vec<InstallScope>> {
        let mut scopes = Vec::new();
        if let Some(folder) = self.folder.clone().or((!self.global).then(|| ".".into())) {
            ensure!(folder.is_dir(), "{} is not a folder. Name the folder that has the lock file", folder.display());
            scopes.push(InstallScope::project(&folder)?);
        }
        if self.global {
            scopes.push(InstallScope::global(&std::env::home_dir().context("cannot find the home folder; set HOME")?));
        }
        Ok(scopes)
    }

    /// Gives the locks' entries, and notes in `report` the lock files and the skills that are in none.
    fn find_skills(&self, report: &mut AuditReport) -> anyhow::Result<Vec<LockedSkill>> {
        let (scopes, mut skills) = (self.scopes()?, Vec::new());
        let mut asked = Vec::new();
        for (scope, (lock, kind)) in scopes.iter().flat_map(|scope| scope.locks.iter().map(move |lock| (scope, lock))) {
            asked.push(lock.display().to_string());
            if let Some(entries) = disk::read_entries(scope, lock, *kind)? {
                report.locks.push(lock.display().to_string());
                skills.extend(entries);
            }
        }
        let hint = if self.global { "" } else { ". For the skills that are installed for the user, add --global" };
        ensure!(!report.locks.is_empty(), "there is no lock file at {}{hint}", asked.join(", "));

        let places = skills.iter().flat_map(|skill| &skill.places);
        let locked = BTreeSet::from_iter(places.filter_map(|place| place.path.canonicalize().ok()));
        for path in scopes.iter().flat_map(|scope| scope.unlocked(&locked)) {
            let name = path.file_name().unwrap_or_default().display().to_string();
            report.unlocked.push(UnlockedSkill { name, path: path.display().to_string() });
        }
        report.unlocked.retain(|skill| !self.skip.contains(&skill.name));
        skills.retain(|skill| !self.skip.contains(&skill.entry.name));
        Ok(skills)
    }
}

async fn audit_site(net: &Net, plan: &Plan, skills: Vec<LockedSkill>) -> anyhow::Result<Vec<SkillReport>> {
    let (limits, mut reports) = (plan.limits, Vec::new());
    let mut supplier = Supplier::new(fetcher(net, plan), limits);
    for skill in skills {
        let unasked = |fault| Some(Publication::Unknown(format!("We could not ask the site, because {fault}.")));
        let publication = supplier.publication(&skill.entry).await.unwrap_or_else(unasked);
        let judge = move || {
            let copies = Vec::from_iter(skill.places.iter().map(|place| place.read(limits)));
            SkillReport::new(&skill, audit(&skill.entry, &copies, publication.as_ref()))
        };
        reports.push(tokio::task::spawn_blocking(judge).await?);
    }
    Ok(reports)
}
