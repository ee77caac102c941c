//! What data of an earlier format needs, and SQL cannot do. A migration leaves a mark, and the program does the rest.

mod indexing;
mod private_files;
mod recount;
mod repair;

use sqlx::PgConnection;

use super::opt_outs::{Exclusion, exclusions};
use super::summaries::{faults, figures, member_sets};
use super::write::lock_hashes::hash_stored_snapshots;
use super::{Lock, Result, Store};

impl Store {
    /// It is one transaction, so if it is stopped, the next process to connect starts it again.
    pub(super) async fn upgrade(&self) -> Result<()> {
        let mut tx = self.pool.begin().await?;
        let is_unindexed = take_mark(&mut tx, "unindexed").await?;
        if is_unindexed {
            indexing::note_publishers(&mut tx).await?;
        }
        if take_mark(&mut tx, "unrepaired").await? {
            repair::run(&mut tx).await?;
            private_files::run(&mut tx).await?;
            // A `www.` host that was excluded now covers its bare domain too.
            for excluded in self.list_exclusions().await? {
                if matches!(&excluded.exclusion, Exclusion::Domain(domain) if domain.starts_with("www.")) {
                    exclusions::add(&mut tx, &excluded.exclusion, None).await?;
                }
            }
        }
        // Words were once split with their accents, and a skill knew only one of its two copies.
        if take_mark(&mut tx, "unfolded").await? || is_unindexed {
            indexing::run(&mut tx).await?;
        }
        if take_mark(&mut tx, "unhashed").await? {
            hash_stored_snapshots(&mut tx).await?;
        }
        if take_mark(&mut tx, "miscounted").await? {
            recount::run(&mut tx).await?;
        }
        write_missing_summaries(&mut tx).await?;
        super::backups::apply_carried_opt_outs(&mut tx).await?;
        Ok(tx.commit().await?)
    }
}

/// Whether there was such a mark.
async fn take_mark(db: &mut PgConnection, key: &str) -> Result<bool> {
    let query = sqlx::query("DELETE FROM marks WHERE key = $1").bind(key);
    let is_marked = query.execute(&mut *db).await?.rows_affected() > 0;
    if is_marked {
        tracing::warn!("bringing the stored scans up to date for this version; a large census takes some minutes");
        Lock::take_for_deletion(db).await?;
    }
    Ok(is_marked)
}

async fn write_missing_summaries(db: &mut PgConnection) -> Result<()> {
    let query = "
        SELECT id FROM scans WHERE state = 'complete'
        AND NOT (id IN (SELECT scan_id FROM member_sets) AND id IN (SELECT scan_id FROM fault_lifetimes)) ORDER BY id";
    for scan in sqlx::query_scalar(query).fetch_all(&mut *db).await? {
        Lock::History.take(db).await?;
        let tally = figures::tally(db, scan).await?;
        member_sets::write(db, &tally).await?;
        faults::write_lifetimes(db, scan, scan).await?;
    }
    Ok(())
}
