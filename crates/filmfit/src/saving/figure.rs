//! A figure's files. They replace only those of an earlier figure that nobody has changed.
//!
//! A CSV has no room for a mark, so the figure's PNG lists the hashes of all its files in a text chunk.

use super::origins::fingerprint;
use super::{cannot_write, is_among, numbered, writing};
use crate::Result;
use itertools::Itertools;
use std::fs;
use std::path::{Path, PathBuf};

/// The chunk's type and keyword.
const LIST_START: &[u8] = b"tEXtfilmfit\0";
/// The bytes of the empty chunk that ends every PNG.
const PNG_END: usize = 12;

/// Saves the files of one figure, given by name, in `folder`. If the user has a file of one of
/// these names, all take the next free number, as in `parity-2.svg`. Returns their paths.
pub fn save_figure(
    folder: &Path,
    files: &[(String, Vec<u8>)],
    inputs: &[&Path],
) -> Result<Vec<PathBuf>> {
    let hashes = files.iter().map(|(_, bytes)| fingerprint(bytes)).join(" ");
    let named = |number| {
        let path = |(name, _): &(String, _)| numbered(&folder.join(name), number);
        files.iter().map(path).collect_vec()
    };
    let paths = (1..)
        .map(named)
        .find(|paths| may_replace(paths, &hashes, inputs))
        .expect("the names never end");
    for (path, (_, bytes)) in paths.iter().zip(files) {
        let written = if is_png(path) {
            writing::replace(path, &with_list(bytes, &hashes))
        } else {
            writing::replace(path, bytes)
        };
        written.map_err(|error| cannot_write(path, error))?;
    }
    Ok(paths)
}

/// Whether each path is free, or has what the earlier figure or the new one has.
fn may_replace(paths: &[PathBuf], new_hashes: &str, inputs: &[&Path]) -> bool {
    let mut known = new_hashes.to_owned();
    let mut found = Vec::new();
    for path in paths.iter().filter(|path| path.symlink_metadata().is_ok()) {
        let is_ordinary = path.is_file() && !is_among(path, inputs);
        let Some(Ok(mut bytes)) = is_ordinary.then(|| fs::read(path)) else {
            return false;
        };
        if is_png(path) {
            known += &take_list(&mut bytes).unwrap_or_default();
        }
        found.push(fingerprint(&bytes));
    }
    found.iter().all(|hash| known.contains(hash))
}

fn is_png(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "png")
}

/// A chunk is the length of its data, its type, the data, and the checksum of type and data.
fn with_list(png: &[u8], hashes: &str) -> Vec<u8> {
    let (picture, end) = png.split_at(png.len().saturating_sub(PNG_END));
    let chunk = [LIST_START, hashes.as_bytes()].concat();
    let length = (chunk.len() as u32 - 4).to_be_bytes();
    let checksum = crc32fast::hash(&chunk).to_be_bytes();
    [picture, &length, &chunk, &checksum, end].concat()
}

/// Undoes [`with_list`].
fn take_list(png: &mut Vec<u8>) -> Option<String> {
    let start = png
        .windows(LIST_START.len())
        .rposition(|bytes| bytes == LIST_START)?;
    let checksum = png.len().checked_sub(PNG_END + 4)?;
    let hashes = String::from_utf8(png.get(start + LIST_START.len()..checksum)?.to_vec()).ok()?;
    png.drain(start.checked_sub(4)?..checksum + 4);
    Some(hashes)
}
