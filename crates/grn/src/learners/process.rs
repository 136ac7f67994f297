//! A program that does not outlive its job, however that ends.

use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};

/// Dropping it stops the program, with any that it has started.
pub(super) struct Process {
    child: Child,
    #[cfg(unix)]
    watchdog: Option<Child>,
}

impl Process {
    /// Starts a program whose files are in a temporary `folder`.
    #[cfg(unix)]
    pub fn start(command: &mut Command, folder: &Path) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        // Its input closes when this process dies, even by a signal that cannot be caught or in a host such as Python.
        const WATCH: &str = r#"trap '' HUP INT TERM; read _; kill -s KILL -- "-$1"; rm -rf -- "$2""#;
        let child = command.process_group(0).spawn()?;
        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", WATCH, "sh", &child.id().to_string()]).arg(folder).process_group(0);
        let watchdog = watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
        Ok(Self { child, watchdog })
    }

    /// Starts a program.
    #[cfg(not(unix))]
    pub fn start(command: &mut Command, _folder: &Path) -> io::Result<Self> {
        Ok(Self { child: command.spawn()? })
    }

    /// How it ended, if it has.
    pub fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.child.try_wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            self.watchdog.iter_mut().for_each(stop);
        }
        stop(&mut self.child);
    }
}

fn stop(child: &mut Child) {
    let _ = child.kill();
    let _ = child.wait();
}
