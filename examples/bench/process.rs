//! What processes cost, read from Linux's /proc.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// The unit of the times in /proc/PID/stat.
const TICKS_A_SECOND: f64 = 100.0;

pub(crate) struct Cost {
    pub(crate) seconds: f64,
    pub(crate) cpu_seconds: f64,
    pub(crate) peak_mib: f64,
}

/// A child that ends when this is dropped.
pub(crate) struct Running(pub(crate) Child);

impl Running {
    pub(crate) fn start(command: &mut Command) -> Result<Self> {
        let child = command.stdout(Stdio::null()).spawn();
        Ok(Self(child.with_context(|| format!("cannot run {}", command.get_program().display()))?))
    }

    /// The kernel's own high-water mark of resident memory. None once the process has ended.
    pub(crate) fn peak_mib(&self) -> Option<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id())).ok()?;
        let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
        Some(kib.parse::<f64>().ok()? / 1024.0)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Runs a command to its end, which must be a success. What it says is shown only if it fails.
pub(crate) fn run(command: &mut Command) -> Result<Cost> {
    let said = tempfile::NamedTempFile::new()?;
    let reaped_before = Stat::of(std::process::id())?.reaped;
    let start = Instant::now();
    let mut running = Running::start(command.stderr(said.reopen()?))?;
    let mut peak_mib = 0.0;
    let status = loop {
        peak_mib = running.peak_mib().unwrap_or(peak_mib);
        match running.0.try_wait()? {
            Some(status) => break status,
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    };
    ensure!(status.success(), "{command:?}: {status}\n{}", fs::read_to_string(said.path())?);
    let cpu_seconds = Stat::of(std::process::id())?.reaped - reaped_before;
    Ok(Cost { seconds: start.elapsed().as_secs_f64(), cpu_seconds, peak_mib })
}

/// User and system time so far of a process and its children, living and dead.
pub(crate) fn family_cpu_seconds(pid: u32) -> Result<f64> {
    let others = fs::read_dir("/proc")?.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let living = others.filter_map(|other| Stat::of(other).ok()).filter(|stat| stat.parent == pid);
    let living: f64 = living.map(|stat| stat.own).sum();
    let head = Stat::of(pid)?;
    Ok(head.own + head.reaped + living)
}

struct Stat {
    parent: u32,
    own: f64,
    /// The CPU-seconds of children that have ended.
    reaped: f64,
}

impl Stat {
    fn of(pid: u32) -> Result<Self> {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat"))?;
        // The second field is the program's name, which may hold spaces.
        let fields: Vec<_> = stat.rsplit_once(") ").context("no name in stat")?.1.split(' ').collect();
        let seconds =
            |at: usize| anyhow::Ok((fields[at].parse::<f64>()? + fields[at + 1].parse::<f64>()?) / TICKS_A_SECOND);
        Ok(Self { parent: fields[1].parse()?, own: seconds(11)?, reaped: seconds(13)? })
    }
}
