//! Finds and reads the files that say how the pictures of a model are to look.
//!
//! A theme changes no verdict, so one that cannot be used is left out with a warning.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::guarded;
use crate::report::drawing::theme::{Theme, from_alloy, from_json};
use crate::source::{Code, Diagnostic, Loader, MAX_FILE_BYTES, decode, printable};

const OWN_EXTENSION: &str = "theme.json";
const ALLOY_EXTENSION: &str = "thm";

/// The file beside a model in which temper keeps the user's choices.
pub fn own_path(model: &Path) -> PathBuf {
    model.with_extension(OWN_EXTENSION)
}

/// Alloy's theme beside a model.
pub fn alloy_path(model: &Path) -> PathBuf {
    model.with_extension(ALLOY_EXTENSION)
}

pub fn is_own(path: &Path) -> bool {
    path.to_string_lossy().to_ascii_lowercase().ends_with(&format!(".{OWN_EXTENSION}"))
}

pub fn is_alloy(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ALLOY_EXTENSION))
}

/// The theme in a file's text, or a clause that says what is wrong. The file's name tells its format.
pub fn parse(path: &Path, text: &str) -> Result<Theme, String> {
    // The parser of XML recurses as deep as the elements are nested.
    guarded(|| if is_alloy(path) { from_alloy(text) } else { from_json(text) }).map_err(|bug| bug.to_string())?
}

/// What to tell the user of a theme that is left out.
pub fn left_out(path: &Path, cause: &str) -> String {
    format!("the theme `{}` is not used: {cause}", printable(path))
}

/// The theme in the file that is `named`; or else the one beside the model, over Alloy's. It comes with warnings.
pub fn of_model(model: &Path, named: Option<&Path>, loader: &dyn Loader) -> (Theme, Vec<Diagnostic>) {
    let paths = named.map_or_else(|| vec![alloy_path(model), own_path(model)], |path| vec![path.to_owned()]);
    let mut theme = Theme::default();
    let mut warnings = Vec::new();
    for path in paths {
        let read = match loader.read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound && named.is_none() => continue,
            Err(error) => Err(format!("it cannot be read ({error})")),
            Ok(bytes) if bytes.len() > MAX_FILE_BYTES => {
                Err(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20))
            }
            Ok(bytes) => parse(&path, &decode(&bytes)),
        };
        match read {
            Ok(choices) => theme = choices.over(theme),
            Err(cause) => warnings.push(Diagnostic::warning(Code::BadTheme, left_out(&path, &cause))),
        }
    }
    (theme, warnings)
}
