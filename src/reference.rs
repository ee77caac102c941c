//! Keeps docs/reference.md in step with the commands.

use std::collections::BTreeMap;
use std::fs;

use clap::{Arg, Command, CommandFactory};

use crate::cli::Cli;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference.md");
const INTRODUCTION: &str = "# Commands and settings

Generated from the binary by `UPDATE_DOCS=1 cargo test`. Results go to standard output, and progress and logs to standard
error. A wrong call exits 2. Flags that can also be set in the environment are under [Settings](#settings).
";

/// Every command and subcommand, with the words that call it.
fn commands() -> Vec<(String, Command)> {
    fn below(parent: &Command, path: &str) -> Vec<(String, Command)> {
        let shown = parent.get_subcommands().filter(|command| !command.is_hide_set() && command.get_name() != "help");
        let with_its_own = |command: &Command| {
            let path = format!("{path} {}", command.get_name()).trim().to_owned();
            [vec![(path.clone(), command.clone())], below(command, &path)].concat()
        };
        shown.flat_map(with_its_own).collect()
    }
    let mut cli = Cli::command();
    cli.build();
    below(&cli, "")
}

fn arguments(command: &Command) -> impl Iterator<Item = &Arg> {
    command.get_arguments().filter(|argument| !argument.is_hide_set() && argument.get_id() != "help")
}

/// The flag, and what it means, as two cells of a table.
fn cells(argument: &Arg) -> String {
    let help = argument.get_long_help().or(argument.get_help()).map(ToString::to_string).unwrap_or_default();
    let mut meaning = help.split_whitespace().collect::<Vec<_>>().join(" ");
    if argument.get_action().takes_values() {
        let values: Vec<_> = argument.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
        let defaults: Vec<_> = argument.get_default_values().iter().map(|value| value.to_string_lossy()).collect();
        for (label, values) in [("values", values.join("`, `")), ("default", defaults.join(","))] {
            if !values.is_empty() {
                meaning += &format!(" [{label}: `{values}`]");
            }
        }
    }
    format!("`{}` | {}", argument.to_string().replace('|', "\\|"), meaning.replace('|', "\\|"))
}

fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    let mut settings = BTreeMap::<_, Vec<String>>::new();
    let commands = commands();
    for (name, command) in &commands {
        let about = command.get_long_about().or(command.get_about()).unwrap().to_string();
        page += &format!("\n## {name}\n\n{}.\n\n", about.trim_end_matches('.'));
        page += &format!("```text\n{}\n```\n", command.get_after_help().unwrap().to_string().trim());
        let mut heading = "\n| Argument | Meaning |\n|---|---|\n";
        for argument in arguments(command) {
            match argument.get_env() {
                Some(_) if name.contains(' ') && argument.is_global_set() => {}
                Some(variable) => settings.entry((variable, cells(argument))).or_default().push(name.clone()),
                None => page += &format!("{}| {} |\n", std::mem::take(&mut heading), cells(argument)),
            }
        }
    }
    page += "\n## Settings\n\nA flag wins over its variable.\n\n| Variable | Flag | Meaning | Commands |\n|---|---|---|---|\n";
    let top_level = commands.iter().filter(|(name, _)| !name.contains(' ')).count();
    for ((variable, cells), users) in settings {
        let users = if users.len() == top_level { "all".to_owned() } else { users.join(", ") };
        page += &format!("| `{}` | {cells} | {users} |\n", variable.display());
    }
    page
}

#[test]
fn every_command_has_an_example_and_every_argument_a_meaning() {
    for (name, command) in commands() {
        let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        assert!(examples.contains(&format!("skillcensus {name}")), "`{name} --help` has no example");
        for argument in arguments(&command) {
            assert!(argument.get_help().is_some(), "{name} {argument} has no help");
        }
    }
}

#[test]
fn the_reference_is_in_step_with_the_binary() {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, page()).unwrap();
    }
    assert!(fs::read_to_string(PAGE).unwrap() == page(), "docs/reference.md is stale: run UPDATE_DOCS=1 cargo test");
}
