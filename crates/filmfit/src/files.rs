//! Reading within the size limit, and the one way that files are saved.

use crate::error::{input, require};
use crate::{Error, Result, limits};
use atomic_write_file::AtomicWriteFile;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// Text near the start of every model file and report, by which filmfit knows its own.
const SIGNATURES: [&str; 2] = [
    r#""format":"filmfit-model""#,
    r#"<meta name="generator" content="filmfit"#,
];

/// The bytes of a file, or of standard input for `-`.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let most = limits::FILE_BYTES as u64 + 1;
    let read = if path == Path::new("-") {
        io::stdin().take(most).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes))
    };
    read.map_err(|error| input!("cannot read {}: {error}", path.display()))?;
    check_size(&path.display().to_string(), bytes.len() as u64)?;
    Ok(bytes)
}

pub(crate) fn check_size(name: &str, bytes: u64) -> Result<()> {
    require!(
        bytes <= limits::FILE_BYTES as u64,
        "{name} is larger than the limit of {} MB, unpacked",
        limits::FILE_BYTES / 1_000_000
    );
    Ok(())
}

/// Makes a folder for results, with its parents, unless it exists.
pub fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| {
        Error::System(format!(
            "cannot make the folder {}: {error}",
            folder.display()
        ))
    })
}

/// A path that may be written. Make it before long work, so that a bad path is refused early.
#[derive(Clone, Debug)]
pub struct Destination(PathBuf);

impl Destination {
    /// A path that the user named. It may replace any file but one of `inputs`.
    pub fn chosen(path: impl Into<PathBuf>, inputs: &[&Path]) -> Result<Self> {
        let path = path.into();
        let shown = path.display();
        let is_input = path.is_file()
            && inputs
                .iter()
                .any(|i| i.is_file() && same_file::is_same_file(i, &path).unwrap_or(false));
        require!(
            !is_input,
            "{shown} is this command's input and would be overwritten; choose another name"
        );
        require!(!path.is_dir(), "{shown} is a folder; name a file");
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty());
        require!(
            folder.is_none_or(Path::is_dir),
            "cannot write {shown}: its folder does not exist"
        );
        Ok(Self(path))
    }

    /// A path that filmfit picked. It replaces only a model file or report that filmfit wrote;
    /// beside any other file it takes the next free name, such as `runs-2.csv`.
    pub fn default(path: impl Into<PathBuf>, inputs: &[&Path]) -> Result<Self> {
        let wanted = path.into();
        let (stem, extension) = (
            wanted.file_stem().unwrap_or_default(),
            wanted.extension().unwrap_or_default(),
        );
        let (mut path, mut number) = (wanted.clone(), 1);
        while path.symlink_metadata().is_ok() && !is_ours(&path) {
            number += 1;
            path.set_file_name(format!(
                "{}-{number}.{}",
                stem.display(),
                extension.display()
            ));
        }
        Self::chosen(path, inputs)
    }

    /// Where the file goes.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Whether both would write one ordinary file.
    pub fn is_same_file(&self, other: &Self) -> bool {
        (!self.0.exists() || self.0.is_file())
            && std::path::absolute(&self.0).ok() == std::path::absolute(&other.0).ok()
    }

    /// Writes the whole file or, on any fault, leaves the earlier one as it was.
    pub fn save(&self, bytes: &[u8]) -> Result<()> {
        let write = || {
            let existing = fs::metadata(&self.0).ok();
            // A device or a pipe is written to, never replaced.
            if existing
                .as_ref()
                .is_some_and(|existing| !existing.is_file())
            {
                return fs::write(&self.0, bytes);
            }
            if existing.is_some_and(|existing| existing.permissions().readonly()) {
                return Err(io::Error::other("the file is read-only"));
            }
            let mut file =
                AtomicWriteFile::open(fs::canonicalize(&self.0).as_deref().unwrap_or(&self.0))?;
            file.write_all(bytes)?;
            file.commit()
        };
        write()
            .map_err(|error| Error::System(format!("cannot write {}: {error}", self.0.display())))
    }
}

fn is_ours(path: &Path) -> bool {
    let mut start = Vec::new();
    let readable = path.is_file()
        && File::open(path)
            .and_then(|file| file.take(400).read_to_end(&mut start))
            .is_ok();
    readable
        && SIGNATURES
            .iter()
            .any(|signature| String::from_utf8_lossy(&start).contains(signature))
}
