//! Reading within the size limit, and making folders.

use crate::error::{input, require};
use crate::{Error, Result, limits};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// The bytes of a file, or of standard input for `-`.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let most = limits::FILE_BYTES as u64 + 1;
    let read = if path == Path::new("-") {
        io::stdin().take(most).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes))
    };
    read.map_err(|error| input!(File, "cannot read {}: {error}", path.display()))?;
    check_size(&path.display().to_string(), bytes.len() as u64)?;
    Ok(bytes)
}

pub(crate) fn check_size(name: &str, bytes: u64) -> Result<()> {
    require!(
        bytes <= limits::FILE_BYTES as u64,
        Size,
        "{name} is larger than the limit of {} MB, unpacked",
        limits::FILE_BYTES / 1_000_000
    );
    Ok(())
}

/// Makes a folder for results, with its parents, unless it exists.
pub fn make_folder(folder: &Path) -> Result<()> {
    require!(
        !folder.is_file(),
        File,
        "{} is a file; name a folder",
        folder.display()
    );
    fs::create_dir_all(folder).map_err(|error| {
        Error::System(format!(
            "cannot make the folder {}: {error}",
            folder.display()
        ))
    })
}
