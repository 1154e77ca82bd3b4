//! `temper check --watch`: runs the check again whenever a file that it read has changed, and stops a run that is stale.
//!
//! Folders are watched and not files, since many editors save by renaming a new file over the old one. An event is
//! only a reason to look: a change is a difference in the bytes of a file, or in the models that a folder holds. So
//! an export, an editor's backup and a save that changes nothing start no run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::batch::Batch;
use super::files::Files;
use super::{Arguments, report};
use crate::api::{self, Service};
use crate::budget::Cancel;
use crate::cli::common::{self, Status};
use crate::source::{Disk, Loader, printable};

/// How often it looks for Ctrl-C, and how long it lets a save go on before it reads the file.
const PAUSE: Duration = Duration::from_millis(50);

/// Ends at Ctrl-C, with the status of the last run.
pub fn watch(arguments: &Arc<Arguments>, service: &Service) -> Status {
    let mut lookout = match Lookout::new(arguments, service.request.cancel.clone()) {
        Ok(lookout) => lookout,
        Err(message) => return common::fail(message),
    };
    loop {
        let stop = Cancel::default();
        let batch = Arc::new(Batch::new(arguments, &arguments.files, service.stopped_by(&stop), Files::watched()));
        let (status, change) = std::thread::scope(|scope| {
            let looking = scope.spawn(|| {
                let change = lookout.wait_for_change(&batch);
                if matches!(change, Ok(Some(_))) {
                    batch.stale.cancel();
                }
                stop.cancel();
                change
            });
            let status = report(&batch);
            if !stop.is_cancelled() {
                common::complain("watching for changes; Ctrl-C stops\n");
            }
            (status, looking.join().unwrap_or_else(|_| Err(api::Bug.to_string())))
        });
        match change {
            Ok(Some(path)) => common::complain(format_args!("\n── {} has changed ──\n\n", printable(&path))),
            Ok(None) => return status,
            Err(message) => return common::fail(message),
        }
    }
}

struct Lookout {
    watcher: RecommendedWatcher,
    events: Receiver<()>,
    /// The named folders, which are watched at every depth.
    trees: Vec<PathBuf>,
    /// The others.
    folders: BTreeSet<PathBuf>,
    interrupt: Cancel,
}

impl Lookout {
    fn new(arguments: &Arguments, interrupt: Cancel) -> Result<Lookout, String> {
        let (sender, events) = channel();
        let on_event = move |event: notify::Result<notify::Event>| {
            // Our own reading is an event too. An error may mean that events were lost.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.send(());
            }
        };
        let mut watcher =
            notify::recommended_watcher(on_event).map_err(|error| format!("cannot watch files: {error}"))?;
        let named = arguments.files.iter().filter(|path| path.is_dir());
        let trees: Vec<PathBuf> = named.filter_map(|path| path.canonicalize().ok()).collect();
        for tree in &trees {
            watcher.watch(tree, RecursiveMode::Recursive).map_err(|error| cannot_watch(tree, &error))?;
        }
        Ok(Lookout { watcher, events, trees, folders: BTreeSet::new(), interrupt })
    }

    /// The file that differs from what the batch has read; `None` after Ctrl-C.
    fn wait_for_change(&mut self, batch: &Batch) -> Result<Option<PathBuf>, String> {
        let mut covered = None;
        while !self.interrupt.is_cancelled() {
            let has_event = self.events.recv_timeout(PAUSE).is_ok();
            if has_event {
                std::thread::sleep(PAUSE);
                self.events.try_iter().count();
            }
            // The batch finds its modules while it runs. One may change before it is watched, so that is a reason too.
            let paths: Vec<PathBuf> = batch.files.seen().map(|seen| seen.keys().cloned().collect()).unwrap_or_default();
            if has_event || covered != Some(paths.len()) {
                covered = Some(paths.len());
                self.cover(paths.iter().chain(&batch.arguments.files))?;
                if let Some(path) = changed(batch) {
                    return Ok(Some(path));
                }
            }
        }
        Ok(None)
    }

    /// Watches the folder of each path, and that of the file which it is a link to.
    fn cover<'a>(&mut self, paths: impl Iterator<Item = &'a PathBuf>) -> Result<(), String> {
        let mut wanted = BTreeSet::new();
        for path in paths {
            // A link leads nowhere while its file is being replaced, and then has no canonical form.
            let target = path.read_link().and_then(|target| std::path::absolute(path.with_file_name(target)));
            let forms = [std::path::absolute(path), path.canonicalize(), target];
            wanted.extend(forms.iter().flatten().filter_map(|form| nearest_folder(form)));
        }
        wanted.retain(|folder| !self.trees.iter().any(|tree| folder.starts_with(tree)));
        for gone in self.folders.difference(&wanted) {
            // The watch of a folder that was removed has ended by itself.
            let _ = self.watcher.unwatch(gone);
        }
        // A folder may have been replaced by another of its name, so all are watched afresh.
        let flat = wanted.iter().map(|folder| (folder, RecursiveMode::NonRecursive));
        for (folder, mode) in flat.chain(self.trees.iter().map(|tree| (tree, RecursiveMode::Recursive))) {
            match self.watcher.watch(folder, mode) {
                Err(error) if folder.is_dir() && !matches!(error.kind, notify::ErrorKind::PathNotFound) => {
                    return Err(cannot_watch(folder, &error));
                }
                _ => {}
            }
        }
        self.folders = wanted;
        Ok(())
    }
}

/// The innermost folder around a path that exists.
fn nearest_folder(path: &Path) -> Option<PathBuf> {
    path.ancestors().skip(1).find_map(|folder| folder.canonicalize().ok())
}

fn cannot_watch(folder: &Path, error: &notify::Error) -> String {
    format!("cannot watch {}: {error}", printable(folder))
}

fn changed(batch: &Batch) -> Option<PathBuf> {
    let seen = batch.files.seen()?.clone();
    if let Some((path, _)) = seen.into_iter().find(|(path, bytes)| Disk.read(path).ok() != *bytes) {
        return Some(path);
    }
    let inputs = api::inputs(&batch.arguments.files);
    let added = inputs.iter().find(|input| !batch.inputs.contains(input));
    let removed = batch.inputs.iter().find(|input| !inputs.contains(input));
    added.or(removed).map(|input| input.path.clone())
}
