//! Sorts the files of a folder or an archive whose names do not say whose they are.
//!
//! Any of them may be all that some student handed in. So one is left out only where it plainly belongs to another
//! that has a row: as a module that a model opens, or as a file of another kind beside a model.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::disk::Place;
use super::entry::{Content, Handed, Kind};
use super::{Gathered, Omission, Submission};

impl Gathered {
    pub(super) fn add_folder(&mut self, place: &Place, files: &[&Handed]) {
        let Some(top) = &place.top else {
            self.submissions.extend(files.iter().map(|file| Submission::of(file.entry)));
            return;
        };
        let helpers = helpers(top, files);
        let (helpers, files): (Vec<&Handed>, Vec<&Handed>) =
            files.iter().partition(|file| helpers.contains(&file.entry.number));
        // With several models, the top holds a class, and no student may open what another has handed in.
        let is_class = files.iter().filter(|file| file.is_model()).count() > 1;
        let mut helpers_below = BTreeMap::<&Path, Vec<&Handed>>::new();
        for helper in helpers {
            self.omit(helper.entry, Omission::Helper);
            for folder in folders_around(&helper.entry.path, top).chain((!is_class).then_some(top.as_path())) {
                helpers_below.entry(folder).or_default().push(helper);
            }
        }

        let mut models_below = BTreeMap::<&Path, usize>::new();
        let mut model_names = BTreeSet::<PathBuf>::new();
        for model in files.iter().filter(|file| file.entry.may_be_model()) {
            model_names.insert(model.entry.path.with_extension(""));
            for folder in folders_around(&model.entry.path, top) {
                *models_below.entry(folder).or_default() += 1;
            }
        }
        let mut archives_with_a_row = BTreeSet::new();
        for file in files {
            let path = &file.entry.path;
            let archive = folders_around(path, top).find(|folder| Kind::of(folder) == Kind::Archive);
            let models_in = |folder: Option<&Path>| folder.and_then(|folder| models_below.get(folder)).copied();
            // A folder below the top with exactly one model in it is one student's. One with several may be a class.
            let is_attachment = match (&file.entry.content, archive) {
                _ if file.entry.may_be_model() => false,
                (_, Some(archive)) if models_in(Some(archive)).is_none() => !archives_with_a_row.insert(archive),
                _ if models_in(archive) == Some(1) => true,
                (Content::Empty, _) => false,
                _ => models_in(path.parent()) == Some(1) || model_names.contains(&path.with_extension("")),
            };
            if is_attachment {
                self.omit(file.entry, Omission::Attachment);
            } else {
                let helpers = helpers_below.get(folder_of(file)).into_iter().flatten().copied();
                self.submissions.push(Submission::of(file.entry).with_helpers(helpers));
            }
        }
    }
}

/// Those below the top, the innermost first.
fn folders_around<'a>(path: &'a Path, top: &'a Path) -> impl Iterator<Item = &'a Path> {
    path.ancestors().skip(1).take_while(move |&folder| folder != top && folder.starts_with(top))
}

/// The numbers of the models that hold no answer, and serve another model.
fn helpers(top: &Path, files: &[&Handed]) -> BTreeSet<usize> {
    let models = || files.iter().copied().filter(|file| file.is_model());
    if models().count() < 2 {
        return BTreeSet::new();
    }
    let mut opened = BTreeSet::new();
    let mut answers = BTreeSet::new();
    for model in models() {
        let own = module_path(model);
        opened.extend(opened_paths(model).filter(|path| *path != own));
        if model.is_answer() {
            answers.insert(own);
        }
    }
    let answered: BTreeSet<&Path> = answers.iter().filter_map(|path| path.parent()).collect();
    let serves = |model: &&Handed| {
        let is_opened = opened.contains(&module_path(model));
        let is_handout = model.is_given() && answered.contains(folder_of(model));
        // At the top, a file that opens an answer may be another student's.
        let is_test = folder_of(model) != top && opened_paths(model).any(|path| answers.contains(&path));
        !model.is_answer() && (is_opened || is_handout || is_test)
    };
    models().filter(serves).map(|model| model.entry.number).collect()
}

fn folder_of<'a>(file: &Handed<'a>) -> &'a Path {
    file.entry.path.parent().unwrap_or(Path::new(""))
}

fn module_path(file: &Handed) -> PathBuf {
    folder_of(file).join(file.module())
}

/// Where the modules that it opens may lie. `open lab/tools` names a subfolder, or the file's own if that is `lab`.
fn opened_paths(file: &Handed) -> impl Iterator<Item = PathBuf> {
    let folder = folder_of(file);
    file.opened_paths().chain(file.opened()).map(|path| folder.join(path))
}
