//! Reads temper's own theme file. The page writes it (`page/picture/choices.js`).
//!
//! Nothing in the file is skipped: the page writes back only what was read, so a skipped part would be lost.

use serde_json::Value;

use super::Theme;

const VERSION: u64 = 1;
/// How far from the picture's origin an atom may be put.
const MAX_COORDINATE: f64 = 1e6;

/// The theme, or a clause that says what is wrong with the text.
pub fn from_json(text: &str) -> Result<Theme, String> {
    require_version(text)?;
    let theme: Theme = serde_json::from_str(text).map_err(|error| error.to_string())?;
    match theme.positions.iter().find(|(_, position)| position.iter().any(|it| it.abs() > MAX_COORDINATE)) {
        Some((atom, _)) => Err(format!("the position of `{atom}` is beyond the limit of {MAX_COORDINATE}")),
        None => Ok(theme),
    }
}

/// This is looked at first, since a newer file may have anything else in it.
fn require_version(text: &str) -> Result<(), String> {
    let value: Value = serde_json::from_str(text).map_err(|error| format!("it is not valid JSON ({error})"))?;
    match value.get("version").and_then(Value::as_u64) {
        Some(VERSION) => Ok(()),
        Some(newer) if newer > VERSION => {
            Err(format!("a newer temper wrote it, in version {newer} of the format; this one reads version {VERSION}"))
        }
        _ => Err(format!("it needs the entry `\"version\": {VERSION}`, written just so")),
    }
}
