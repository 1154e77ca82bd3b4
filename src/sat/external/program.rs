//! Finds a solver's program, and runs it within a budget.
//!
//! However a run ends, the program and all that it started are ended too.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use crate::budget::{Budget, Stop};

const MAX_OUTPUT_BYTES: u64 = 1 << 30;
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// A program, and the arguments that come before the names of its files.
#[derive(Debug, PartialEq, Eq)]
pub struct Program {
    path: PathBuf,
    arguments: Vec<String>,
}

/// What a program left behind when it ended by itself.
pub struct Output {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Program {
    /// Takes a path, a name on the `PATH`, or either with arguments, quoted as for a shell. The whole
    /// is tried first, so a path with spaces needs no quotes.
    pub fn find(command_line: &Path) -> Option<Program> {
        if let Ok(path) = which::which(command_line) {
            return Some(Program { path, arguments: Vec::new() });
        }
        let words = shlex::split(command_line.to_str()?)?;
        let (name, arguments) = words.split_first()?;
        let path = which::which(name).ok()?;
        Some(Program { path, arguments: arguments.to_vec() })
    }

    pub fn run(&self, files: &[&Path], budget: &Budget) -> io::Result<Result<Output, Stop>> {
        // Files, unlike pipes, never fill up and block the program. These have no name, so none can stay.
        let stdout = tempfile::tempfile()?;
        let stderr = tempfile::tempfile()?;
        let mut command = Command::new(&self.path);
        command.args(&self.arguments).args(files);
        command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);

        let mut group = ProcessGroup::spawn(command)?;
        let status = loop {
            let status = group.leader.try_wait()?;
            if let Err(stop) = budget.check_with_descendants() {
                return Ok(Err(stop));
            }
            match status {
                Some(status) => break status,
                None => std::thread::sleep(POLL_INTERVAL),
            }
        };
        drop(group);
        Ok(Ok(Output { status, stdout: read_back(stdout)?, stderr: read_back(stderr)? }))
    }
}

fn read_back(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A program and, on Unix, all that it starts. Dropping it ends them.
struct ProcessGroup {
    leader: Child,
}

impl ProcessGroup {
    fn spawn(mut command: Command) -> io::Result<ProcessGroup> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Ok(ProcessGroup { leader: command.spawn()? })
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // Each of these fails if the processes have ended already, which is as good.
        #[cfg(unix)]
        // SAFETY: it takes no pointer. The group has its leader's number, which is not reused while it has members.
        unsafe {
            libc::killpg(self.leader.id() as libc::pid_t, libc::SIGKILL);
        }
        let _ = self.leader.kill();
        let _ = self.leader.wait();
    }
}
