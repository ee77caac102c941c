use std::io::Write;

use clap_complete::Shell;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  skillcensus completions bash > ~/.local/share/bash-completion/completions/skillcensus"
)]
pub(crate) struct CompletionsArgs {
    /// The shell to complete in
    shell: Shell,
}

impl CompletionsArgs {
    pub(crate) fn run(self, mut cli: clap::Command) -> anyhow::Result<()> {
        // The generator panics on a closed pipe, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "skillcensus", &mut script);
        std::io::stdout().write_all(&script)?;
        Ok(())
    }
}
