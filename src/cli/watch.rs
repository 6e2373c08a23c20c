//! `run --watch`: works the files again whenever one is saved.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use notify::{Event, RecursiveMode, Watcher};

use super::{Options, Stop, complain, files, run};
use crate::render::printable;

/// An editor saves in several steps, which should count as one.
const SETTLING: Duration = Duration::from_millis(100);

/// Goes on until the program is interrupted.
pub(super) fn all(paths: &[PathBuf], options: &Options) -> Result<u8, Stop> {
    if paths.iter().any(|path| path.as_os_str() == "-") {
        return Err(Stop::Failed("--watch cannot watch standard input".to_owned()));
    }
    let (sender, events) = mpsc::channel::<notify::Result<Event>>();
    let mut watcher = notify::recommended_watcher(sender).map_err(|error| Stop::Failed(error.to_string()))?;
    let mut watched = Vec::new();
    for path in paths {
        let failed = |cause: String| Stop::Failed(format!("cannot watch {}: {cause}", path.display()));
        let path = path.canonicalize().map_err(|error| failed(error.to_string()))?;
        // An editor may save by replacing the file, which only its folder sees.
        match path.parent().filter(|_| !path.is_dir()) {
            Some(folder) => watcher.watch(folder, RecursiveMode::NonRecursive),
            None => watcher.watch(&path, RecursiveMode::Recursive),
        }
        .map_err(|error| failed(error.to_string()))?;
        watched.push(path);
    }
    let is_input =
        |path: &Path| watched.iter().any(|own| path == own || (path.starts_with(own) && files::is_problem(path)));
    let is_save = |event: Event| !event.kind.is_access() && event.paths.iter().any(|path| is_input(path));
    loop {
        match run::all(&files::problems(paths.to_vec()), options) {
            Err(Stop::Failed(message)) => complain(&format!("error: {}\n", printable(&message))),
            outcome => drop(outcome?),
        }
        complain("Watching for changes. Press Ctrl-C to stop.\n");
        if !events.iter().flatten().any(is_save) {
            return Err(Stop::Failed("the files can no longer be watched".to_owned()));
        }
        std::thread::sleep(SETTLING);
        events.try_iter().for_each(drop);
    }
}
