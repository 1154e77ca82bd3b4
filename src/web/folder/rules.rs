//! Which files the page may touch, and the refusals for all others.

use std::io::{self, ErrorKind};
use std::path::{Component, Path};

use crate::api::theme;
use crate::source::{MAX_FILE_BYTES, decode};
use crate::syntax::has_code_block;
use crate::web::reply::{Refusal, Status};

/// Whether the path is relative, and only descends through names that are not hidden.
pub fn is_plain(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b".")))
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn is_markdown(path: &Path) -> bool {
    has_extension(path, "md")
}

/// A refusal names only the path that was `asked` for.
pub fn require_name(path: &Path, asked: &Path) -> Result<(), Refusal> {
    if is_plain(path) && (has_extension(path, "als") || is_markdown(path)) { Ok(()) } else { Err(outside(asked)) }
}

/// A theme must be a theme of the same format also once its links are followed, and any other file a model.
pub fn require_kind(path: &Path, asked: &Path) -> Result<(), Refusal> {
    match [theme::is_own, theme::is_alloy].into_iter().find(|is_theme| is_theme(asked)) {
        Some(is_theme) if is_plain(path) && is_theme(path) => Ok(()),
        Some(_) => {
            Err(Status::Forbidden.because(format_args!("`{}` is not a theme inside the folder", asked.display())))
        }
        None => require_name(path, asked),
    }
}

pub fn require_model(path: &Path, bytes: &[u8]) -> Result<(), Refusal> {
    let name = path.file_name().unwrap_or_default().display();
    if bytes.len() > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(Status::TooLarge.because(format_args!("`{name}` is larger than the limit of {limit} MiB")));
    }
    if is_markdown(path) && !has_code_block(&decode(bytes)) {
        return Err(
            Status::Forbidden.because(format_args!("`{name}` is not a model: it has no code block marked `alloy`"))
        );
    }
    Ok(())
}

pub fn outside(path: &Path) -> Refusal {
    Status::Forbidden.because(format_args!("`{}` is not an .als or .md model inside the folder", path.display()))
}

pub fn unreadable(path: &Path, error: &io::Error) -> Refusal {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => {
            Status::NotFound.because(format_args!("there is no `{}` in the folder", path.display()))
        }
        _ => Status::Failed.because(format_args!("cannot read `{}`: {error}", path.display())),
    }
}

pub fn unwritable(path: &Path, error: &io::Error) -> Refusal {
    match error.kind() {
        ErrorKind::AlreadyExists => Status::Conflict.because(format_args!("`{}` exists already", path.display())),
        _ => Status::Failed.because(format_args!("cannot save `{}`: {error}", path.display())),
    }
}
