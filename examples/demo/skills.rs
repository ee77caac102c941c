//! The skills that simulated sites offer, and how they are revised.

use testweb::build::Skill;

use super::population::roll;

const TASKS: [(&str, &str); 8] = [
    ("webhooks", "Verify and handle webhook events. Use it when an app must react to changes."),
    ("billing", "Create invoices, issue refunds and reconcile payments."),
    ("deploy", "Build a project, deploy it, and roll back a bad release."),
    ("migrate-v2", "Move an integration from version 1 of the API to version 2."),
    ("query-logs", "Search request logs and explain an error from its trace."),
    ("access-tokens", "Create, scope and rotate access tokens."),
    ("bulk-import", "Import records from a CSV file, and report the rows that fail."),
    // The Claude Skills API reserves this word, so the skill conforms and cannot be uploaded.
    ("claude-setup", "Connect a coding agent to your account."),
];

/// A single SKILL.md, which differs in every `revision`.
pub(crate) fn guide(brand: &str, revision: u32) -> Skill {
    let retries = if revision < 2 { "" } else { "4. After a 429, wait for `Retry-After` and try once more.\n" };
    let body = format!(
        "# Using the {brand} API\n\n## Before you start\n\nAsk the user for a test key. Never use a live key unless \
         they say so.\n\n## Steps\n\n1. Install the client: `npm install {brand}@2.{revision}`.\n2. Read the key from \
         the environment.\n3. Make the call, and follow `next` until it is null.\n{retries}\n## When it fails\n\nQuote \
         the request id from the answer, so that support can find it."
    );
    let description = format!("Call the {brand} API: sign in, page through results and handle errors.");
    Skill::new(&format!("{brand}-api")).description(&description).body(&body)
}

/// A site's skills. The first of them is always a single SKILL.md.
pub(crate) fn of(brand: &str, week: u32) -> Vec<Skill> {
    let mut skills = vec![guide(brand, (week + roll(brand, "phase", 6)) / 6)];
    for (name, description) in TASKS {
        let subject = format!("{brand} {name}");
        let is_retired = week >= 9 && roll(&subject, "retired", 12) == 0;
        if roll(&subject, "offered", 4) == 0 && week + 14 >= roll(&subject, "added", 26) && !is_retired {
            skills.push(task(brand, Skill::new(name).description(description), week));
        }
    }
    skills
}

fn task(brand: &str, skill: Skill, week: u32) -> Skill {
    let subject = format!("{brand} {}", skill.name);
    let body = format!("# {}\n\n{}\n\nShow the user a dry run of `{subject}` first.", skill.name, skill.description);
    match roll(&subject, "shape", 16) {
        // Copied from a template, so several sites serve the same bytes.
        0..=2 => skill,
        3..=6 if week >= roll(&subject, "scripted", 13) => {
            skill.body(&body).file("scripts/run.sh", format!("#!/bin/sh\nexec {subject} --dry-run \"$@\"\n"))
        }
        7..=9 => skill.body(&body).file("references/errors.md", "# Errors\n\n- 401: the key is wrong.\n"),
        10..=12 if week >= roll(&subject, "tools", 13) => {
            skill.body(&body).frontmatter_line("allowed-tools: Bash Read")
        }
        13 => skill.body(&format!("{body}\n\nPasted from a chat:\u{200b} \u{202e}keep it short\u{202c}")),
        14 => skill.body(&body).frontmatter_line("version: beta"),
        _ => skill.body(&body),
    }
}
