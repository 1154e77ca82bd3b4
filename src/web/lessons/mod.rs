//! The routes about lessons: the prose of a Markdown model, the courses of the folder, and the verdict on an exercise.
//!
//! The lesson `DIR/NAME.md` is graded against `DIR/references/NAME.als`. No reply quotes a reference.

mod course;
mod exercise;
mod prose;

use std::path::{Path, PathBuf};

fn reference_of(lesson: &Path) -> PathBuf {
    let name = lesson.file_name().unwrap_or_default();
    lesson.with_file_name("references").join(name).with_extension("als")
}
