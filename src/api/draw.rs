//! Draws instances, for the page and for the files of `--html` and `--svg`.

use super::{Bug, Service, Subject, guarded};
use crate::instance::Instance;
use crate::model::Model;
use crate::report::drawing::theme::Theme;
use crate::report::drawing::{Album, Drawing};
use crate::report::{Checked, Names, title};

/// Once the albums of one command have this many bytes, its further instances get none.
const MAX_ALBUMS_BYTES: usize = 4 << 20;

impl Service {
    /// The work that all pictures of one instance share.
    pub fn drawing(&self, model: &Model, subject: &Subject, theme: &Theme) -> Result<Drawing, Bug> {
        let names = Names { model, instance: &subject.instance };
        guarded(|| Drawing::new(names, &subject.skolems, self.request.no_overflow, theme))
    }

    /// Every picture of one instance, ready made.
    pub fn album(&self, model: &Model, instance: &Instance, theme: &Theme) -> Result<Album, Bug> {
        let names = Names { model, instance };
        guarded(|| Drawing::new(names, &instance.skolems(model), self.request.no_overflow, theme).album(names))
    }

    /// For the first instances of a command, or for its near miss.
    pub fn albums(&self, checked: Checked, theme: &Theme) -> Result<Vec<Album>, Bug> {
        let mut albums = Vec::new();
        let mut bytes = 0;
        for instance in checked.drawn() {
            let album = self.album(checked.model, instance, theme)?;
            bytes += album.bytes();
            albums.push(album);
            if bytes > MAX_ALBUMS_BYTES {
                break;
            }
        }
        Ok(albums)
    }
}

/// One SVG with every state. A near miss says that it is one, so that nobody takes it for an instance.
pub(super) fn sheet(checked: Checked, instance: &Instance, theme: &Theme) -> String {
    let names = Names { model: checked.model, instance };
    let command = title(checked.command());
    let warning = checked.near_miss().map(|_| "Near miss: this is no instance, since it breaks a constraint.");
    let drawing = Drawing::new(names, &instance.skolems(checked.model), checked.no_overflow, theme);
    drawing.sheet(names, &format!("A picture for {command}"), warning)
}
