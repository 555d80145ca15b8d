//! Writing a file whole or not at all: it is made under a hidden name, and then renamed.

use atomic_write_file::AtomicWriteFile;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use tempfile::TempPath;

/// After its dots, the name of an unfinished file starts like this. No file of the user's does.
const UNFINISHED: &str = "filmfit-unfinished-";
/// As many as Linux follows.
const MOST_LINKS: usize = 40;
/// An empty file that is younger may be one whose writer is about to lock it.
const TIME_TO_LOCK: Duration = Duration::from_secs(10);

/// Writes the file that `path` leads to, in place of any earlier one.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let earlier = fs::metadata(path).ok();
    match &earlier {
        // A device or a pipe is written to, never replaced.
        Some(earlier) if !earlier.is_file() => return fs::write(path, bytes),
        Some(earlier) if earlier.permissions().readonly() => {
            return Err(io::Error::other("the file is read-only"));
        }
        _ => {}
    }
    let path = real_path(path)?;
    let draft = Draft::new(folder_of(&path), bytes, earlier.as_ref())?;
    Ok(draft.path.persist(path)?)
}

/// Writes a new file. False, with nothing changed, if the name is taken.
pub(super) fn create(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let draft = Draft::new(folder_of(path), bytes, None)?;
    let Err(refused) = draft.path.persist_noclobber(path) else {
        return Ok(true);
    };
    // Some file systems cannot rename on that condition; there the name is claimed first.
    match File::create_new(path).map(drop) {
        Ok(()) => refused.path.persist(path)?,
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(false),
        Err(error) => return Err(error),
    }
    Ok(true)
}

pub(super) fn folder_of(path: &Path) -> &Path {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    folder.unwrap_or(Path::new("."))
}

/// The path without links or `..`. The file itself need not exist.
pub(super) fn real_path(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let folder = fs::canonicalize(folder_of(&path))?;
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.join(path.file_name().unwrap_or_default())),
        }
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// A whole file under its hidden name. It is deleted unless it is renamed.
struct Draft {
    path: TempPath,
    /// Its lock ends with the process, which is how a later save knows an abandoned file.
    _lock: File,
}

impl Draft {
    fn new(folder: &Path, bytes: &[u8], earlier: Option<&Metadata>) -> io::Result<Self> {
        remove_abandoned(folder);
        let path = TempPath::try_from_path(folder.join(unique_name()))?;
        // On Linux this has no name until it is whole, so that a kill seldom leaves anything.
        let mut file = AtomicWriteFile::open(&path)?;
        let lock = file.try_clone()?;
        // Where the file system has no locks, no later save can take one either.
        _ = lock.try_lock();
        if let Some(earlier) = earlier {
            copy_access(earlier, &file);
        }
        file.write_all(bytes)?;
        file.commit()?;
        Ok(Self { path, _lock: lock })
    }
}

fn unique_name() -> String {
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    let now = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default();
    let count = DRAFTS.fetch_add(1, Relaxed);
    format!(
        ".{UNFINISHED}{}-{}-{count}",
        std::process::id(),
        now.as_nanos()
    )
}

/// Keeps the mode and owner, as far as this user and this file system can.
fn copy_access(earlier: &Metadata, file: &File) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(file, None, Some(earlier.gid()));
        _ = fchown(file, Some(earlier.uid()), None);
    }
    _ = file.set_permissions(earlier.permissions());
}

/// Deletes the unfinished files of commands that were killed.
fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_unfinished =
            name.starts_with('.') && name.trim_start_matches('.').starts_with(UNFINISHED);
        if is_unfinished && is_abandoned(&entry.path()).unwrap_or(false) {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn is_abandoned(path: &Path) -> io::Result<bool> {
    let found = fs::symlink_metadata(path)?;
    let age = found.modified()?.elapsed().unwrap_or_default();
    let was_locked = found.len() > 0 || age > TIME_TO_LOCK;
    Ok(found.is_file() && was_locked && File::open(path)?.try_lock_shared().is_ok())
}
