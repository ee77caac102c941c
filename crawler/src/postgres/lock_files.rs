//! The lock files that a crashed server leaves behind.

use std::fs;
use std::path::Path;

use super::error::{Result, at};

/// PostgreSQL refuses to start if the process id in a lock file is in use, even by another program, as it may be after a
/// reboot. Without the file, it still notices a crashed server's surviving processes by their shared memory.
pub(super) fn remove_if_stale(lock_file: &Path, cluster: &Path) -> Result<()> {
    let Ok(text) = fs::read_to_string(lock_file) else { return Ok(()) };
    let pid = text.lines().next().and_then(|line| line.trim().parse::<i32>().ok());
    if pid.is_some_and(|pid| may_serve(pid.unsigned_abs(), cluster)) {
        return Ok(());
    }
    fs::remove_file(lock_file).map_err(at(lock_file))
}

fn may_serve(pid: u32, cluster: &Path) -> bool {
    let process = Path::new("/proc").join(pid.to_string());
    match fs::read_link(process.join("cwd")) {
        // The server works in its cluster's folder.
        Ok(folder) if cluster.canonicalize().is_ok_and(|cluster| cluster != folder) => false,
        // A system without /proc cannot tell us, so the decision stays PostgreSQL's.
        _ if !Path::new("/proc/self").exists() => true,
        _ => fs::read_to_string(process.join("stat"))
            .is_ok_and(|stat| stat.split_once("(postgres) ").is_some_and(|(_, state)| !state.starts_with('Z'))),
    }
}
