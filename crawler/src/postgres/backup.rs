//! Backing up and restoring a census with PostgreSQL's own client programs, on any server.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use percent_encoding::percent_decode_str;
use url::Url;

use super::cluster::Cluster;
use super::error::{LaunchError, Result, at};
use super::programs;

/// Sets the present opt-outs aside, and empties the database.
const BEFORE_RESTORING: &str = "
BEGIN;
SET client_min_messages = warning;
CREATE TEMPORARY TABLE carried AS
    SELECT 'opt-out ' || json_build_array(coalesce(domain, range::text), left(reason, 400), is_purged) AS key FROM exclusions;
CREATE TEMPORARY TABLE understood AS SELECT max(version) FROM _sqlx_migrations;
DROP SCHEMA public, graphile_worker CASCADE;
CREATE SCHEMA public;
";
const AFTER_RESTORING: &str = "
RESET search_path;
DO $$ BEGIN
    IF to_regclass('public.scans') IS NULL OR to_regclass('public._sqlx_migrations') IS NULL THEN
        RAISE 'the file is no backup of a census';
    ELSIF (SELECT max(version) FROM public._sqlx_migrations) > (TABLE pg_temp.understood) THEN
        RAISE 'the backup was made by a later version of skillcensus';
    END IF;
END $$;
INSERT INTO public.marks (key) TABLE pg_temp.carried ON CONFLICT DO NOTHING;
COMMIT;
";

/// `pg_dump`, `pg_restore` and `psql`, for one database.
pub struct ClientTools {
    folder: PathBuf,
    url: String,
}

impl ClientTools {
    /// `cluster` says where to look for the programs, even if `url` names another server.
    pub fn find(cluster: &Cluster, url: &str, server_major: u32) -> Result<Self> {
        let folder = programs::client_folder(cluster.bin_dir.as_deref(), &cluster.data_dir, server_major)?;
        Ok(Self { folder, url: url.to_owned() })
    }

    /// A program that connects to the database. Any user may read its arguments, so a password goes by the environment.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.folder.join(program));
        let mut url = self.url.clone();
        if let Ok(mut parsed) = Url::parse(&url)
            && let Some(password) = parsed.password().map(|it| percent_decode_str(it).decode_utf8_lossy().into_owned())
            && parsed.set_password(None).is_ok()
        {
            command.env("PGPASSWORD", password);
            url = parsed.into();
        }
        command.args(["--no-password", "--dbname", &url]);
        command
    }

    pub fn back_up(&self, output: Stdio) -> Result<()> {
        programs::run(self.command("pg_dump").args(["--format=custom", "--no-owner"]).stdout(output))
    }

    /// Replaces all that the database holds, but for its opt-outs. It is one transaction, so a failure changes nothing.
    pub fn restore(&self, backup: Stdio) -> Result<()> {
        let mut reader = Command::new(self.folder.join("pg_restore"));
        reader
            .args(["--no-owner", "--no-privileges", "--no-comments", "--file=-"])
            .stdin(backup)
            .stdout(Stdio::piped());
        let mut writer = self.command("psql");
        writer.args(["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1"]).stdin(Stdio::piped()).stdout(Stdio::null());
        let (mut reader, mut writer) =
            (reader.spawn().map_err(at(&self.folder))?, writer.spawn().map_err(at(&self.folder))?);
        let (mut script, mut input) = reader.stdout.take().zip(writer.stdin.take()).expect("both are piped");

        let copied = input.write_all(BEFORE_RESTORING.as_bytes()).and_then(|()| io::copy(&mut script, &mut input));
        drop(script);
        // Without the commit, the server rolls back what a damaged file has given so far.
        let is_whole = reader.wait().map_err(at(&self.folder))?.success() && copied.is_ok();
        let is_sent = is_whole && input.write_all(AFTER_RESTORING.as_bytes()).is_ok();
        drop(input);
        if writer.wait().map_err(at(&self.folder))?.success() && is_sent {
            return Ok(());
        }
        Err(LaunchError::Unsuitable("the restore failed for the reason above, and the census is as it was".into()))
    }
}
