//! Opens the browser through a file that only this user can read, since other users can read a
//! program's arguments, and the address holds the token.

use std::io::{self, Write};
use std::time::Duration;
use tempfile::NamedTempFile;

/// Time for the slowest browser to start.
const KEPT_FOR: Duration = Duration::from_secs(90);

/// Returns the file, which is deleted when it is dropped.
pub fn open_browser(address: &str) -> io::Result<NamedTempFile> {
    let mut file = file_that_a_browser_can_see()?;
    write!(
        file,
        r#"<!doctype html><meta http-equiv="refresh" content="0;url={address}"><a href="{address}">Open filmfit</a>"#
    )?;
    open::that_detached(file.path())?;
    Ok(file)
}

pub async fn delete_when_read(file: NamedTempFile) {
    tokio::time::sleep(KEPT_FOR).await;
    drop(file);
}

/// A snap, as Ubuntu's browsers are, has a /tmp of its own and sees no hidden file of the home folder.
fn file_that_a_browser_can_see() -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("filmfit-").suffix(".html");
    let home = std::env::home_dir().filter(|_| cfg!(target_os = "linux"));
    match home.map(|home| builder.tempfile_in(home)) {
        Some(Ok(file)) => Ok(file),
        _ => builder.tempfile(),
    }
}
