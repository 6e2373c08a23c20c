//! `run --watch`: works the files again whenever one is saved.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};

use itertools::Itertools;
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecursiveMode, Watcher};

use super::files::{self, Input};
use super::{Options, Stop, complain, fail, run, sheets};

/// An editor saves in several steps, which should count as one.
const SETTLING: Duration = Duration::from_millis(100);

/// Goes on until the program is interrupted.
pub(super) fn all(paths: &[PathBuf], options: &Options) -> Result<u8, Stop> {
    let failed = |path: &Path, cause: String| Stop::Failed(format!("cannot watch {}: {cause}", path.display()));
    for path in paths {
        if path.as_os_str() == "-" {
            return Err(Stop::Failed("--watch cannot watch standard input".to_owned()));
        }
        fs::metadata(path).map_err(|error| failed(path, error.to_string()))?;
    }
    let home = env::current_dir().map_err(|error| failed(Path::new("."), error.to_string()))?;
    let problems = || files::problems(paths.to_vec());
    // Any folder may be replaced, the current one too, so each round finds them all afresh.
    loop {
        drop(env::set_current_dir(&home));
        let (sender, events) = mpsc::channel::<notify::Result<Event>>();
        let mut watcher = notify::recommended_watcher(sender).map_err(|error| Stop::Failed(error.to_string()))?;
        let named = places(&home, paths.iter().map(PathBuf::as_path));
        let known = problems();
        let all = &named | &places(&home, sheets::with_parts(&known, options.from).iter().filter_map(Input::path));
        // Only the folder above sees a replacement. One that is missing or closed to us is no loss.
        for folder in all.iter().flat_map(|place| place.ancestors().skip(1)).sorted().dedup() {
            drop(watcher.watch(folder, RecursiveMode::NonRecursive));
        }
        for place in named.iter().filter(|place| place.exists()) {
            match watcher.watch(place, RecursiveMode::Recursive) {
                Err(error) if place.exists() => return Err(failed(place, error.to_string())),
                _ => {}
            }
        }
        match run::all(&known, options) {
            Err(Stop::Failed(message)) => fail(&message),
            outcome => drop(outcome?),
        }
        complain("Watching for changes. Press Ctrl-C to stop.\n");
        let matters = |kind: EventKind, path: &Path| match kind {
            EventKind::Access(_) => false,
            EventKind::Modify(how) if path.is_dir() && !matches!(how, ModifyKind::Name(_)) => false,
            _ if all.iter().any(|place| place.starts_with(path)) => true,
            _ => named.iter().any(|place| path.starts_with(place)) && problems() != known,
        };
        let is_save = |event: Event| event.paths.iter().any(|path| matters(event.kind, path));
        if problems() == known && !events.iter().flatten().any(is_save) {
            return Err(Stop::Failed("the files can no longer be watched".to_owned()));
        }
        thread::sleep(SETTLING);
    }
}

/// Each path in full, both as it is written and with its links followed.
fn places<'a>(home: &Path, paths: impl Iterator<Item = &'a Path>) -> BTreeSet<PathBuf> {
    paths.flat_map(|path| [path::absolute(home.join(path)), fs::canonicalize(path)]).flatten().collect()
}
