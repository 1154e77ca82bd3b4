//! Finds the courses among the models: each folder that holds a lesson is one.

use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

use super::prose::Prose;
use super::reference_of;
use crate::budget::Cancel;
use crate::web::models::{Models, Nothing};
use crate::web::reply::Reply;

const README: &str = "README.md";

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Course {
    /// What the paths of its files start with: nothing, or its folder and a `/`.
    prefix: String,
    readme: Option<Prose>,
    lessons: Vec<Lesson>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "LessonEntry"))]
struct Lesson {
    path: String,
    title: String,
    /// The path of its reference, if it has one.
    reference: Option<String>,
}

impl Models {
    pub fn courses(&self, _: Nothing, cancel: &Cancel) -> Reply<Vec<Course>> {
        Ok(self.reads.run(cancel, || {
            let models = self.folder.list();
            let is_markdown =
                |path: &&String| Path::new(path).extension().is_some_and(|it| it.eq_ignore_ascii_case("md"));
            let by_folder = models.iter().filter(is_markdown).into_group_map_by(|path| prefix_of(path));
            let by_folder = by_folder.into_iter().sorted();
            by_folder.filter_map(|(prefix, pages)| self.course(prefix, &pages, &models)).collect()
        })?)
    }

    /// `pages` are the Markdown models of one folder.
    fn course(&self, prefix: &str, pages: &[&String], models: &[String]) -> Option<Course> {
        let readme = self.folder.readme(Path::new(prefix));
        let lesson = |path: &&String| {
            let name = &path[prefix.len()..];
            let prose = Prose::of(&self.folder.read(Path::new(path)).ok()?.text);
            let wanted = reference_of(Path::new(path));
            let reference = models.iter().find(|model| Path::new(model) == wanted).cloned();
            // A lesson is known as one without its reference too, so that its commands never pass for a verdict.
            let is_numbered = readme.is_some() && name.starts_with(|first: char| first.is_ascii_digit());
            let is_lesson = name != README && (reference.is_some() || prose.has_exercise() || is_numbered);
            let title = prose.title.unwrap_or_else(|| name.to_owned());
            is_lesson.then(|| Lesson { path: path.to_string(), title, reference })
        };
        let lessons = pages.iter().filter_map(lesson).collect_vec();
        let readme = readme.as_deref().map(Prose::of);
        (!lessons.is_empty()).then(|| Course { prefix: prefix.to_owned(), readme, lessons })
    }
}

fn prefix_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}
