//! Turns Ctrl-C and SIGTERM into a cancel switch, so that work ends with a report and leaves nothing behind.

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
    switch
}

fn stop(switch: &Cancel) {
    if switch.is_cancelled() || IS_IDLE.load(Ordering::Relaxed) {
        Status::NoAnswer.exit();
    }
    switch.cancel();
}
