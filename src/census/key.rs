use std::io::Write;

use anyhow::Context;

use crate::census::options::database::DatabaseArgs;

/// Show or replace the key with which scans sign their requests
#[derive(clap::Args)]
#[command(after_help = "Scans sign their requests when they are given --public-url. The private key is never shown.

Examples:
  skillcensus key
  skillcensus key rotate")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<KeyAction>,
    #[command(flatten)]
    database: DatabaseArgs,
}

#[derive(clap::Subcommand)]
enum KeyAction {
    /// Publish a new key, which takes over after a day
    #[command(after_help = "Examples:\n  skillcensus key rotate\n  skillcensus key rotate --now")]
    Rotate {
        /// Take over at once and delete every other key, as after a leak
        #[arg(long)]
        now: bool,
    },
    /// Sign a vendor's ownership challenge with the current key, and print the signature in base64
    #[command(after_help = "Example:\n  skillcensus key sign 'the text of the challenge'")]
    Sign {
        /// The exact text to sign
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let store = self.database.store().await?;
        if let Some(KeyAction::Rotate { now }) = self.action {
            store.rotate_signing_key(now).await?;
        }
        let keys = store.signing_keys().await?;
        let current = keys.iter().find(|key| key.is_current).context("no key is in use: run `key rotate --now`")?;
        let mut out = std::io::stdout().lock();
        if let Some(KeyAction::Sign { text }) = &self.action {
            writeln!(out, "{}", current.key.sign(text))?;
            return Ok(());
        }
        for published in &keys {
            let time = published.signs_from.format("%F %R UTC");
            let state = match published.is_current {
                true => format!("in use since {time}"),
                false if published.signs_from > current.signs_from => format!("takes over at {time}"),
                false => "replaced".to_owned(),
            };
            writeln!(out, "{}\t{state}", published.key.id())?;
        }
        Ok(())
    }
}
