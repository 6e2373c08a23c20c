//! Ctrl-C and its like: the program tidies up, and then dies of the signal as its parent expects.

use std::ffi::c_int;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, io, process, thread};

use signal_hook::{consts, flag, low_level};

/// How often a thread that waits looks for a signal.
pub(super) const POLL: Duration = Duration::from_millis(20);
/// How long a `Delay` may last after the signal. Its holder could be stuck on a full pipe.
const GRACE: Duration = Duration::from_secs(5);

/// 0 until one arrives.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static IS_DELAYED: AtomicBool = AtomicBool::new(false);
static TEMPORARIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub(super) fn listen() -> io::Result<()> {
    let catch = |signal: c_int| flag::register_usize(signal, SIGNAL.clone(), signal as usize).map(drop);
    // `nohup` takes standard error off the terminal, and a hang-up must then stay ignored.
    #[cfg(unix)]
    if io::IsTerminal::is_terminal(&io::stderr()) {
        catch(consts::SIGHUP)?;
    }
    catch(consts::SIGINT).and(catch(consts::SIGTERM))
}

pub(super) fn is_pending() -> bool {
    SIGNAL.load(SeqCst) != 0
}

/// The next message. After a signal, only those that have been sent already are given.
pub(super) fn receive<T>(receiver: &Receiver<T>) -> Option<T> {
    while !is_pending() {
        match receiver.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => {}
            message => return message.ok(),
        }
    }
    receiver.try_recv().ok()
}

/// The files to remove on a signal. Whoever makes one holds the lock until it is listed.
pub(super) fn temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the program if a signal has arrived, after the grace due to a `Delay`.
pub(super) fn obey() {
    if is_pending() {
        if IS_DELAYED.load(SeqCst) {
            thread::sleep(GRACE);
        }
        let temporaries = temporaries();
        temporaries.iter().for_each(|path| drop(fs::remove_file(path)));
        let signal = SIGNAL.load(SeqCst) as c_int;
        drop(low_level::emulate_default_handler(signal));
        process::exit(128 + signal);
    }
}

/// Puts off a signal until it is dropped. Its holder looks out for one, and winds up its work.
pub(super) struct Delay(());

impl Delay {
    pub fn new() -> Self {
        IS_DELAYED.store(true, SeqCst);
        Self(())
    }
}

impl Drop for Delay {
    fn drop(&mut self) {
        IS_DELAYED.store(false, SeqCst);
        obey();
    }
}
