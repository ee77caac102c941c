use std::fmt::Write as _;
use std::io::Write;

use skillcensus_verify::model::{Cause, Severity};
use skillcensus_verify::rules;
use skillcensus_verify::rules::{Level, RULES, RULESET, Rule};

/// Explain a finding code, or list them all
#[derive(clap::Args)]
#[command(after_help = "Example:\n  skillcensus explain digest-mismatch")]
pub(crate) struct ExplainArgs {
    /// A code from a report
    #[arg(value_parser = known_rule)]
    code: Option<&'static Rule>,
    /// Print every rule as one Markdown page
    #[arg(long, conflicts_with = "code")]
    markdown: bool,
}

pub(super) fn known_rule(text: &str) -> Result<&'static Rule, String> {
    let code = text.trim().to_lowercase().replace('_', "-");
    rules::find(&code).ok_or_else(|| {
        let is_near = |rule: &&Rule| rule.code.split('-').any(|word| code.split('-').any(|typed| typed == word));
        match Vec::from_iter(RULES.iter().filter(is_near).map(|rule| rule.code)) {
            near if near.is_empty() => "no such code; `skillcensus explain` lists them".to_owned(),
            near => format!("no such code; similar ones are {}", near.join(", ")),
        }
    })
}

impl ExplainArgs {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let text = match self.code {
            Some(rule) => format!("{} ({})\n\n{}", rule.code, rule.severity, describe(rule)?),
            None if self.markdown => page()?,
            None => {
                RULES.iter().map(|rule| format!("{:24} {:11} {}\n", rule.code, rule.severity, rule.summary)).collect()
            }
        };
        std::io::stdout().write_all(text.as_bytes())?;
        Ok(())
    }
}

/// Reads well both as plain text and as Markdown.
fn describe(rule: &Rule) -> Result<String, std::fmt::Error> {
    let mut text = format!("{} {}\n\nFix: {}\n\n", rule.summary, rule.explanation, rule.fix);
    if rule.code == "digest-mismatch" {
        writeln!(text, "Its `cause` is the first of these that fits:\n")?;
        for cause in Cause::ALL {
            let (meaning, fix) = rules::explain_cause(*cause);
            writeln!(text, "- `{cause}`: {meaning} {fix}")?;
        }
        writeln!(text)?;
    }
    let standing = if rule.level == Level::None { "Background".to_owned() } else { format!("A {} in", rule.level) };
    writeln!(text, "{standing}: {}, <{}>", rule.citation.title, rule.citation.url)?;
    Ok(text)
}

fn page() -> Result<String, std::fmt::Error> {
    let mut page = format!(
        "# Rules\n\nEvery finding code of ruleset {RULESET}. `skillcensus explain --markdown` writes this page, and \
         `skillcensus explain CODE` prints one entry.\nThe set of codes may grow.\n"
    );
    let sections = [
        (Severity::Error, "Errors", "A conforming agent cannot use the index or the skill."),
        (Severity::Warning, "Warnings", "A rule or a known client is broken, but the skill stays usable."),
        (Severity::Unobserved, "Unobserved", "Something that we could not see. It is never held against a site."),
        (Severity::Info, "Information", "Facts that change no verdict."),
    ];
    for (severity, title, meaning) in sections {
        write!(page, "\n## {title}\n\n{meaning}\n")?;
        for rule in RULES.iter().filter(|rule| rule.severity == severity) {
            write!(page, "\n### {}\n\n{}", rule.code, describe(rule)?)?;
        }
    }
    Ok(page)
}
