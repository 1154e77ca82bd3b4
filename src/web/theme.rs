//! The route that gives the page the choices about a model's pictures. The page writes them back through `save`.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::folder::require_name;
use super::models::Models;
use super::reply::{Reply, Status};
use crate::api::theme;
use crate::budget::Cancel;
use crate::report::drawing::theme::Theme;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReadThemes {
    /// The model's.
    path: PathBuf,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Themes {
    own: ThemeFile,
    alloy: ThemeFile,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ThemeFile {
    path: String,
    /// Empty if the file is missing or has a fault.
    theme: Theme,
    /// `None` if the file is missing or has a fault, so that `save` refuses to replace what was not understood.
    version: Option<String>,
    fault: Option<String>,
}

impl Models {
    pub fn themes(&self, ReadThemes { path }: ReadThemes, _: &Cancel) -> Reply<Themes> {
        require_name(&path, &path)?;
        Ok(Themes { own: self.theme_file(&theme::own_path(&path)), alloy: self.theme_file(&theme::alloy_path(&path)) })
    }

    fn theme_file(&self, path: &Path) -> ThemeFile {
        let name = path.to_string_lossy().into_owned();
        let missing = ThemeFile { path: name, theme: Theme::default(), version: None, fault: None };
        let read = match self.folder.read(path) {
            Ok(stored) => theme::parse(path, &stored.text).map(|theme| (theme, stored.version)),
            Err(refusal) if refusal.status == Status::NotFound => return missing,
            Err(refusal) => Err(refusal.cause),
        };
        match read {
            Ok((theme, version)) => ThemeFile { theme, version: Some(version), ..missing },
            Err(cause) => ThemeFile { fault: Some(theme::left_out(path, &cause)), ..missing },
        }
    }
}
