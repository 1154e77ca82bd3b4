//! Takes a ZIP archive, and lists what is in it and in the archives within it. It never gives an empty list.
//!
//! Only models and archives are unpacked, and only into memory, so no path in an archive ever meets the disk. The limits
//! count the bytes that really come out, whatever sizes the archive states. An archive within an archive has an allowance
//! of its own, so that one student cannot use up that of the class.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use super::entry::{Content, Entry, Kind, Saved, Stored, is_litter};
use crate::source::MAX_FILE_BYTES;

/// What an archive on the disk may unpack to, with all the archives within it.
const MAX_OUTER: Allowance = Allowance { bytes: 1 << 30, entries: 200_000 };
/// The same for an archive within an archive.
const MAX_INNER: Allowance = Allowance { bytes: 32 << 20, entries: 20_000 };
/// The size of an archive within an archive, which is held in memory while it is read.
const MAX_INNER_ARCHIVE_BYTES: usize = 64 << 20;
/// How many archives may lie around a file.
const MAX_NESTING: usize = 3;

#[derive(Clone, Copy)]
struct Allowance {
    bytes: usize,
    entries: usize,
}

/// An archive that is being read.
struct Level {
    saved: Saved,
    allowed: Allowance,
    left: Allowance,
}

struct Unpacker {
    /// The outermost first. What is unpacked counts against each.
    levels: Vec<Level>,
    found: Vec<Entry>,
}

/// A name in an archive's directory.
struct Listed {
    path: PathBuf,
    /// `None` for a folder.
    index: Option<usize>,
}

pub fn list(path: &Path, saved: Saved) -> Vec<Entry> {
    let mut unpacker = Unpacker { levels: Vec::new(), found: Vec::new() };
    match File::open(path) {
        Ok(file) => unpacker.add_archive(path, BufReader::new(file), saved, MAX_OUTER),
        Err(error) => unpacker.add(path, Content::Unreadable(format!("cannot read the archive: {error}")), saved),
    }
    unpacker.found
}

impl Unpacker {
    fn add(&mut self, path: &Path, content: Content, saved: Saved) {
        let saved = self.levels.iter().map(|level| level.saved).chain([saved]).collect();
        self.found.push(Entry { saved, ..Entry::new(path, content) });
    }

    fn add_archive(&mut self, path: &Path, bytes: impl Read + Seek, saved: Saved, allowed: Allowance) {
        self.levels.push(Level { saved, allowed, left: allowed });
        let outcome = self.add_contents(path, bytes);
        self.levels.pop();
        if let Err(refusal) = outcome {
            self.add(path, refusal, saved);
        }
    }

    fn add_contents(&mut self, path: &Path, bytes: impl Read + Seek) -> Result<(), Content> {
        let mut archive = ZipArchive::new(bytes).map_err(|error| {
            Content::Other(format!("this is not an Alloy model, nor a ZIP archive that can be read ({error})"))
        })?;
        self.spend_entries(archive.len())?;
        if archive.has_duplicate_names() {
            let why = "two files in this archive have the same name, so one of them would be lost; unpack it by hand";
            return Err(Content::Unreadable(why.to_owned()));
        }
        let listed = directory(path, &archive);
        if listed.is_empty() {
            return Err(Content::Other("this archive is empty".to_owned()));
        }
        for (position, Listed { path, index }) in listed.iter().enumerate() {
            // In the order of paths, what a folder holds comes right after it.
            let is_filled = listed.get(position + 1).is_some_and(|next| next.path.starts_with(path));
            match *index {
                Some(index) => self.add_file(path, &mut archive, index),
                None if is_filled => {}
                None => self.add(path, Content::Empty, Saved::Packed(None)),
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path, archive: &mut ZipArchive<impl Read + Seek>, index: usize) {
        let described = archive.by_index_data(index).ok();
        let saved = Saved::Packed(described.as_ref().and_then(|file| file.last_modified()));
        let is_link = described.is_some_and(|file| file.is_symlink());
        // A model is cut just past the limit on a file's size, which grading then reports.
        let mut model = || self.unpack(archive, index, MAX_FILE_BYTES + 1).map(|bytes| Stored::InMemory(bytes.into()));
        let content = match Kind::of(path) {
            _ if is_link => Content::link(path),
            Kind::Other => Content::no_model(),
            Kind::Model => model().map_or_else(|refusal| refusal, Content::Model),
            Kind::Markdown => model().map_or_else(|refusal| refusal, |stored| Content::markdown(path, stored)),
            Kind::Archive => match self.unpack_archive(archive, index) {
                Ok(bytes) => return self.add_archive(path, Cursor::new(bytes), saved, MAX_INNER),
                Err(refusal) => refusal,
            },
        };
        self.add(path, content, saved);
    }

    fn unpack_archive(&mut self, archive: &mut ZipArchive<impl Read + Seek>, index: usize) -> Result<Vec<u8>, Content> {
        if self.levels.len() >= MAX_NESTING {
            return Err(Content::PastLimit(format!("archives lie within each other past the limit of {MAX_NESTING}")));
        }
        let bytes = self.unpack(archive, index, MAX_INNER_ARCHIVE_BYTES + 1)?;
        if bytes.len() > MAX_INNER_ARCHIVE_BYTES {
            let limit = MAX_INNER_ARCHIVE_BYTES >> 20;
            let why =
                format!("an archive within an archive is larger than the limit of {limit} MiB; unpack the outer one");
            return Err(Content::PastLimit(why));
        }
        Ok(bytes)
    }

    /// The start of a file, up to `most` bytes.
    fn unpack(
        &mut self,
        archive: &mut ZipArchive<impl Read + Seek>,
        index: usize,
        most: usize,
    ) -> Result<Vec<u8>, Content> {
        let tightest = self.levels.iter().min_by_key(|level| level.left.bytes).expect("an archive is being read");
        let left = tightest.left.bytes;
        let limit = tightest.allowed.bytes >> 20;
        let mut bytes = Vec::new();
        let file = archive.by_index(index).map_err(cannot_unpack)?;
        let read = file.take(most.min(left + 1) as u64).read_to_end(&mut bytes);
        for level in &mut self.levels {
            level.left.bytes = level.left.bytes.saturating_sub(bytes.len());
        }
        if bytes.len() > left {
            return Err(Content::PastLimit(format!("the archive unpacks to more than the limit of {limit} MiB")));
        }
        read.map_err(|error| cannot_unpack(error.into()))?;
        Ok(bytes)
    }

    fn spend_entries(&mut self, count: usize) -> Result<(), Content> {
        if let Some(level) = self.levels.iter().rfind(|level| count > level.left.entries) {
            let why = format!("the archive holds more than the limit of {} files and folders", level.allowed.entries);
            return Err(Content::PastLimit(why));
        }
        for level in &mut self.levels {
            level.left.entries -= count;
        }
        Ok(())
    }
}

fn cannot_unpack(error: ZipError) -> Content {
    Content::Unreadable(format!("cannot unpack this file from its archive ({error})"))
}

/// The names in an archive, in the order of a walk. Litter stands for the folder that it lies in, which may hold no more.
fn directory(top: &Path, archive: &ZipArchive<impl Read + Seek>) -> Vec<Listed> {
    /// Windows has archivers that write its own separator.
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let mut listed = Vec::new();
    for (index, name) in archive.file_names().enumerate() {
        let name = name.unwrap_or_else(|_| format!("file {index}").into());
        let mut is_folder = name.ends_with(SEPARATORS);
        let mut path = top.to_owned();
        for part in name.split(SEPARATORS).filter(|part| !["", ".", ".."].contains(part)) {
            if is_litter(OsStr::new(part)) {
                is_folder = true;
                break;
            }
            // `push` would let a drive such as `C:` replace the whole path.
            path.as_mut_os_string().push(format!("{}{part}", std::path::MAIN_SEPARATOR));
        }
        if path != top {
            listed.push(Listed { path, index: (!is_folder).then_some(index) });
        }
    }
    listed.sort_by(|one, other| (&one.path, one.index).cmp(&(&other.path, other.index)));
    listed
}
