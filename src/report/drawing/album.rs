//! The pictures of one instance ready made, for a page that has no server to ask. `page/album.js` reads it.

use serde::Serialize;

use super::{Drawing, Moment, Picture};
use crate::report::Names;

/// An album takes no further frame once its SVGs have this many bytes.
const MAX_BYTES: usize = 2 << 20;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Album {
    /// Of the first moment, with nothing marked.
    first: Picture,
    /// Each other moment with nothing marked, and each moment against those from which one step leads to it.
    frames: Vec<AlbumFrame>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct AlbumFrame {
    at: Moment,
    before: Option<Moment>,
    svg: String,
    width: f64,
    height: f64,
}

impl Album {
    /// Of its SVGs.
    pub fn bytes(&self) -> usize {
        self.first.svg.len() + self.frames.iter().map(|frame| frame.svg.len()).sum::<usize>()
    }
}

impl Drawing {
    pub fn album(&self, names: Names) -> Album {
        let projection = &self.plan.projection;
        let positions = &self.plan.theme.positions;
        let mut frames = Vec::new();
        let mut bytes = 0;
        for (number, at) in self.plan.positions.iter().enumerate() {
            if bytes > MAX_BYTES {
                break;
            }
            let earlier = projection.earlier(names, at);
            for before in (number > 0).then_some(None).into_iter().chain(earlier.iter().map(Some)) {
                let Picture { svg, width, height, .. } = self.picture_at(names, at, before, positions);
                bytes += svg.len();
                let before = before.map(|before| projection.moment(names, before));
                frames.push(AlbumFrame { at: projection.moment(names, at), before, svg, width, height });
            }
        }
        Album { first: self.picture_at(names, &self.plan.positions[0], None, positions), frames }
    }
}
