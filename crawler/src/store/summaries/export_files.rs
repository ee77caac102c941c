//! The sizes and checksums of a scan's exports, which take a pass over the whole scan to compute.

use serde_json::Value;

use crate::store::{Result, Store};

impl Store {
    pub(crate) async fn export_files(&self, scan: i32, valid_for: &str) -> Result<Option<Value>> {
        let query = sqlx::query_scalar("SELECT files FROM export_files WHERE scan_id = $1 AND valid_for = $2");
        Ok(query.bind(scan).bind(valid_for).fetch_optional(&self.pool).await?)
    }

    pub(crate) async fn store_export_files(&self, scan: i32, valid_for: &str, files: Value) -> Result<()> {
        let query = "
            INSERT INTO export_files (scan_id, valid_for, files) VALUES ($1, $2, $3)
            ON CONFLICT (scan_id) DO UPDATE SET valid_for = $2, files = $3";
        sqlx::query(query).bind(scan).bind(valid_for).bind(files).execute(&self.pool).await?;
        Ok(())
    }
}
