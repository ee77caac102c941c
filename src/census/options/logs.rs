//! Logs, which go to standard error.

use std::io::{IsTerminal, stderr};

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::format::OutputFormat;

#[derive(clap::Args)]
#[command(next_help_heading = "Logs")]
pub(crate) struct LogArgs {
    /// What to log, such as debug or skillcensus=debug,sqlx=warn [default: info for serve and worker, else warn]
    #[arg(long, env = "SKILLCENSUS_LOG", value_name = "FILTER", global = true, value_parser = filter)]
    log: Option<Targets>,
    /// Logs as lines of text, or as one JSON object a line
    #[arg(long, env = "SKILLCENSUS_LOG_FORMAT", value_name = "FORMAT", default_value = "text", global = true)]
    log_format: OutputFormat,
}

/// A bare level speaks of our own logs. Libraries are silent unless named: we report their errors ourselves.
fn filter(text: &str) -> Result<Targets, String> {
    match text.parse::<Level>() {
        Ok(level) => Ok(ours(level)),
        Err(_) if !text.contains('=') => Err("expected error, warn, info, debug, trace, or MODULE=LEVEL".to_owned()),
        Err(_) => text.parse::<Targets>().map_err(|error| error.to_string()),
    }
}

fn ours(level: Level) -> Targets {
    Targets::new().with_target("skillcensus", level)
}

impl LogArgs {
    pub(crate) fn start(self, is_service: bool) {
        let filter = self.log.unwrap_or_else(|| ours(if is_service { Level::INFO } else { Level::WARN }));
        let layer = tracing_subscriber::fmt::layer().with_writer(stderr).log_internal_errors(false);
        let layer = match self.log_format {
            OutputFormat::Text if stderr().is_terminal() => layer.with_target(false).boxed(),
            OutputFormat::Text => layer.with_target(false).with_ansi(false).boxed(),
            OutputFormat::Json => layer.json().flatten_event(true).boxed(),
        };
        tracing_subscriber::registry().with(layer).with(filter).init();
    }
}
