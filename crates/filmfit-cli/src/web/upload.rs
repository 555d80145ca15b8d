//! Takes in a file. An upload holds nothing that another needs, so one that stalls blocks none.

use axum::body::{Body, Bytes, HttpBody};
use filmfit::limits::FILE_BYTES;
use std::io::{self, Read, Seek, Write};
use std::pin::Pin;
use std::time::Duration;
use tempfile::SpooledTempFile;

/// More than this waits in a temporary file, which bounds the memory.
const IN_MEMORY: usize = 4_000_000;
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

pub struct Upload(SpooledTempFile);

impl Upload {
    /// A body over the limit is the error [`io::ErrorKind::FileTooLarge`].
    pub async fn receive(mut body: Body) -> io::Result<Self> {
        let mut file = SpooledTempFile::new(IN_MEMORY);
        let mut size = 0;
        while let Some(part) = next_part(&mut body).await? {
            size += part.len();
            if size > FILE_BYTES {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            file.write_all(&part)?;
        }
        Ok(Self(file))
    }

    pub fn into_bytes(mut self) -> io::Result<Bytes> {
        let mut bytes = Vec::new();
        self.0.rewind()?;
        self.0.read_to_end(&mut bytes)?;
        Ok(bytes.into())
    }
}

async fn next_part(body: &mut Body) -> io::Result<Option<Bytes>> {
    let next = std::future::poll_fn(|context| Pin::new(&mut *body).poll_frame(context));
    let frame = tokio::time::timeout(LONGEST_SILENCE, next).await?;
    let frame = frame.transpose().map_err(io::Error::other)?;
    Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
}
