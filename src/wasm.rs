//! The program as a WebAssembly module: what it offers to `web/page/site/worker.js`, and what it needs from there.
//!
//! The worker asks for room, writes a message into it and calls `answer`, which calls back with the reply.

use std::cell::RefCell;
use std::time::Duration;

use temper::site::{Worker, set_clock};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    /// The host copies the text before it returns.
    safe fn reply(text: *const u8, length: usize);
    /// Likewise. A panic cannot be caught here, so this is all that the host learns before the module stops.
    safe fn panicked(text: *const u8, length: usize);
}

thread_local! {
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static WORKER: RefCell<Worker> = RefCell::default();
}

/// The host calls this first.
pub fn start() {
    set_clock(|| Duration::from_secs_f64(milliseconds() / 1000.0));
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string();
        panicked(text.as_ptr(), text.len());
    }));
}

/// Where the host is to write the next message.
#[unsafe(no_mangle)]
extern "C" fn room_for(length: usize) -> *mut u8 {
    MESSAGE.set(vec![0; length]);
    MESSAGE.with_borrow_mut(Vec::as_mut_ptr)
}

/// Gives the status of the reply, as in HTTP.
#[unsafe(no_mangle)]
extern "C" fn answer() -> u16 {
    let (status, body) = WORKER.with_borrow_mut(|worker| worker.answer(&MESSAGE.take()));
    reply(body.as_ptr(), body.len());
    status
}
