//! Turns Ctrl-C, SIGTERM and SIGHUP into a cancel switch, so that work ends with a report and leaves nothing behind.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::common::Status;
use crate::budget::Cancel;

static IS_IDLE: AtomicBool = AtomicBool::new(false);

/// Waits for the user. Meanwhile there is no work to stop, so a signal ends the process at once.
pub fn while_idle<T>(wait: impl FnOnce() -> T) -> T {
    IS_IDLE.store(true, Ordering::Relaxed);
    let input = wait();
    IS_IDLE.store(false, Ordering::Relaxed);
    input
}

/// The switch that the signals throw. A second one ends the process as soon as no file is half written.
pub fn interrupt() -> Cancel {
    static SWITCH: OnceLock<Cancel> = OnceLock::new();
    SWITCH.get_or_init(install).clone()
}

fn install() -> Cancel {
    let switch = Cancel::default();
    // Without a handler a signal still ends the process, only without a report.
    let on_ctrl_c = switch.clone();
    let _ = ctrlc::set_handler(move || stop(&on_ctrl_c));
    #[cfg(unix)]
    let _ = watch_termination(switch.clone());
    switch
}

fn stop(switch: &Cancel) {
    if switch.is_cancelled() || IS_IDLE.load(Ordering::Relaxed) {
        Status::NoAnswer.exit();
    }
    switch.cancel();
}

/// These signals are sent only once, so the process ends by itself if the work does not.
#[cfg(unix)]
fn watch_termination(switch: Cancel) -> std::io::Result<()> {
    const GRACE: std::time::Duration = std::time::Duration::from_secs(2);
    let heeded = [libc::SIGTERM, libc::SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
    let watch = move || {
        if signals.forever().next().is_some() {
            stop(&switch);
            std::thread::sleep(GRACE);
            Status::NoAnswer.exit();
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

/// Whether the process was started to outlast the signal, as `nohup` starts it.
#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills in the present one.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut present) == 0 && present.sa_sigaction == libc::SIG_IGN
    }
}
