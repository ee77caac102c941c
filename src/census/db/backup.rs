//! `db backup` and `db restore`.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, ensure};
use skillcensus_crawler::postgres::ClientTools;
use skillcensus_crawler::store::Store;

use crate::census::options::database::DatabaseArgs;
use crate::terminal;

async fn tools(database: &DatabaseArgs, store: &Store) -> anyhow::Result<ClientTools> {
    Ok(ClientTools::find(&database.cluster()?, &database.url().await?, store.server_major_version().await?)?)
}

pub(super) async fn back_up(database: &DatabaseArgs, path: &Path) -> anyhow::Result<()> {
    let store = database.store().await?;
    let tools = tools(database, &store).await?;
    let cannot_write = || format!("cannot write {}", path.display());
    if path == "-" {
        ensure!(!io::stdout().is_terminal(), "a backup is binary: name a file");
        tools.back_up(Stdio::inherit())?;
    } else {
        ensure!(!path.exists() || path.is_file(), "{} is not a file", path.display());
        let draft = tempfile::NamedTempFile::with_prefix_in(".backup", path.parent().unwrap_or(path))
            .with_context(cannot_write)?;
        tools.back_up(draft.reopen()?.into())?;
        draft.as_file().sync_all().with_context(cannot_write)?;
        draft.persist(path).with_context(cannot_write)?;
        eprintln!("Wrote {}", terminal::plain(&path.to_string_lossy()));
    }
    store.note_backup().await?;
    Ok(())
}

pub(super) async fn restore(database: &DatabaseArgs, path: &Path, replace: bool) -> anyhow::Result<()> {
    let backup = match path == "-" {
        true => Stdio::inherit(),
        false => File::open(path).with_context(|| format!("cannot read {}", path.display()))?.into(),
    };
    let began = Instant::now();
    let store = database.store().await?;
    ensure!(
        replace || store.stored_lists().await?.is_empty(),
        "this census has lists; add --replace to lose all that came after the backup"
    );
    ensure!(
        !store.has_connection_from_before(began).await?,
        "the database is in use; stop every server, worker and scan first"
    );
    tools(database, &store).await?.restore(backup)?;
    let opt_outs = database.store().await?.list_exclusions().await?.len();
    eprintln!("Restored the census. Opt-outs in force: {opt_outs}.");
    Ok(())
}
