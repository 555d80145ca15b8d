//! Which table a model or report with a default name came from.
//!
//! These files name their table but not its folder, which is private. So for a table in another
//! folder, a hidden list beside them has a line with two hashes: of the result, and of that folder.

use super::content::subject;
use super::writing::folder_of;
use itertools::Itertools;
use sha2::{Digest, Sha256};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const LIST: &str = ".filmfit-origins";

pub(super) struct Origins<'a> {
    new: &'a [u8],
    list: PathBuf,
    /// The way from the results to the table's folder, which stays true when both are moved.
    route: PathBuf,
    /// Whether a table of the same name lies among the results.
    has_namesake: bool,
}

impl<'a> Origins<'a> {
    pub fn new(wanted: &Path, table: Option<&Path>, new: &'a [u8]) -> io::Result<Self> {
        let folder = fs::canonicalize(folder_of(wanted))?;
        let table = table.filter(|table| table.is_file());
        let route = match table {
            Some(table) => route(&folder, &fs::canonicalize(folder_of(table))?),
            None => PathBuf::new(),
        };
        let name = table.and_then(Path::file_name);
        Ok(Self {
            new,
            list: folder.join(LIST),
            route,
            has_namesake: name.is_some_and(|name| folder.join(name).exists()),
        })
    }

    /// Whether the file is what the same command made of the same table, which may have changed since.
    pub fn is_earlier_result(&self, path: &Path) -> bool {
        let Some(new_subject) = subject(self.new).filter(|_| path.is_file()) else {
            return false;
        };
        let earlier = fs::read(path).unwrap_or_default();
        if subject(&earlier) != Some(new_subject) {
            return false;
        }
        let list = fs::read_to_string(&self.list).unwrap_or_default();
        let key = key(path, &earlier);
        let routes = list
            .lines()
            .filter_map(|line| line.strip_prefix(&key))
            .collect_vec();
        if routes.is_empty() {
            // It belongs to the table beside it, if there is one.
            return self.is_beside() || !self.has_namesake;
        }
        routes.contains(&self.route_hash().as_str())
    }

    /// Lists the new result under this name. Call it first, so that no command meets the result unlisted.
    pub fn record(&self, path: &Path) -> io::Result<()> {
        let is_needed = !self.is_beside() || self.list.exists();
        if !is_needed || subject(self.new).is_none() {
            return Ok(());
        }
        let line = format!("{}{}\n", key(path, self.new), self.route_hash());
        // One appending write, which commands that run at once cannot mix up.
        let mut list = File::options().create(true).append(true).open(&self.list)?;
        list.write_all(line.as_bytes())
    }

    fn is_beside(&self) -> bool {
        self.route.as_os_str().is_empty()
    }

    fn route_hash(&self) -> String {
        fingerprint(
            self.route
                .iter()
                .map(|part| part.display())
                .join("/")
                .as_bytes(),
        )
    }
}

/// How a result's line starts.
fn key(path: &Path, bytes: &[u8]) -> String {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    format!("{} ", fingerprint(&[name, bytes].concat()))
}

/// Half of the SHA-256, in hexadecimal.
pub(super) fn fingerprint(bytes: &[u8]) -> String {
    let hash = Sha256::digest(bytes);
    hash[..16]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// The relative path between two absolute ones.
fn route(from: &Path, to: &Path) -> PathBuf {
    let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
    let up = from.iter().skip(shared).map(|_| "..".as_ref());
    up.chain(to.iter().skip(shared)).collect()
}
