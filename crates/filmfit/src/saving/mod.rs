//! The one way that files are saved, and the rule on what may be replaced: only a result of the
//! same kind that filmfit wrote, and only if no measurement is lost with it.

mod content;
mod figure;
mod measurements;
mod origins;
mod sheet;
mod writing;

pub use content::Content;
pub use figure::save_figure;

use crate::error::{input, require};
use crate::table::{Dialect, Frame};
use crate::{Error, Result};
use encoding_rs::Encoding;
use measurements::Layout;
use same_file::Handle;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// A path that may be written. Make it before long work, so that a bad path is refused early.
/// What is at the path is looked at again on saving.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    naming: Naming,
}

#[derive(Clone, Debug)]
enum Naming {
    Chosen,
    Default {
        wanted: PathBuf,
        table: Option<PathBuf>,
    },
}

impl Destination {
    /// A path that the user named. It is refused if it is one of `inputs`, or a file that is no result of filmfit's.
    pub fn chosen(path: impl Into<PathBuf>, inputs: &[&Path]) -> Result<Self> {
        let file = Self::new(path.into(), Naming::Chosen)?;
        let shown = file.path.display();
        require!(
            !is_among(&file.path, inputs),
            File,
            "{shown} is this command's input and would be overwritten; choose another name"
        );
        require!(
            !file.path.is_dir(),
            File,
            "{shown} is a folder; name a file"
        );
        file.earlier()?;
        Ok(file)
    }

    /// A path that filmfit picked for a result of `table`. It replaces only the model or report of
    /// that same table; beside any other file it takes the next free name, such as `runs-2.csv`.
    pub fn default(path: impl Into<PathBuf>, table: Option<&Path>) -> Result<Self> {
        let table = table.map(Path::to_owned);
        let wanted = path.into();
        Self::new(wanted.clone(), Naming::Default { wanted, table })
    }

    fn new(path: PathBuf, naming: Naming) -> Result<Self> {
        require!(
            writing::folder_of(&path).is_dir(),
            File,
            "cannot write {}: its folder does not exist",
            path.display()
        );
        Ok(Self { path, naming })
    }

    /// Says what will be saved, so that another kind of file at the path is met now. A chosen path
    /// is then refused, and a default one moves on to the next name.
    pub fn meant_for(mut self, content: Content) -> Result<Self> {
        if matches!(self.naming, Naming::Chosen) {
            self.check_kind(|| Some(content))?;
        } else {
            let is_open = |path: &PathBuf| {
                path.symlink_metadata().is_err()
                    || Content::at(path).is_ok_and(|found| found == Some(content))
            };
            let open = numbered_paths(&self.path).find(is_open);
            self.path = open.expect("the names never end");
        }
        Ok(self)
    }

    /// Where the file goes, unless a default name is found to be taken.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether both would write one ordinary file, however they spell it.
    pub fn is_same_file(&self, other: &Self) -> bool {
        if self.path.exists() {
            return is_among(&self.path, &[&other.path]);
        }
        let [mine, theirs] = [self, other].map(|file| writing::real_path(&file.path).ok());
        mine.is_some() && mine == theirs
    }

    /// Writes the whole file or, on any fault or refusal, leaves the earlier one as it was.
    pub fn save(&self, bytes: &[u8]) -> Result<()> {
        self.place(bytes).map(drop)
    }

    /// Saves the file, and returns the path that it got.
    pub fn place(&self, bytes: &[u8]) -> Result<PathBuf> {
        self.write(bytes, &Layout::default())
    }

    /// Saves a table in the format that the path ends with, and returns the path that it got.
    /// `settings` are the columns that say which run it is: an earlier table may have other values there.
    pub fn place_table(
        &self,
        frame: &Frame,
        dialect: &Dialect,
        settings: Vec<String>,
    ) -> Result<PathBuf> {
        let encoding = dialect
            .encoding
            .and_then(|name| Encoding::for_label(name.as_bytes()));
        let bytes = frame.to_bytes(&self.path, dialect)?;
        self.write(&bytes, &Layout { settings, encoding })
    }

    fn write(&self, bytes: &[u8], layout: &Layout) -> Result<PathBuf> {
        let placed = match &self.naming {
            Naming::Default { wanted, table } => place_by_default(wanted, table.as_deref(), bytes),
            Naming::Chosen => {
                self.check_replacement(bytes, layout)?;
                writing::replace(&self.path, bytes).map(|()| self.path.clone())
            }
        };
        placed.map_err(|error| cannot_write(&self.path, error))
    }

    /// The result that is at the path, or `None` where there is nothing to lose.
    fn earlier(&self) -> Result<Option<Content>> {
        let is_filled = fs::metadata(&self.path).is_ok_and(|file| file.is_file() && file.len() > 0);
        if !is_filled {
            return Ok(None);
        }
        match Content::at(&self.path) {
            Ok(Some(content)) => Ok(Some(content)),
            Ok(None) => {
                Err(self
                    .refusal("may hold measurements, since it is not a result as filmfit wrote it"))
            }
            Err(error) => Err(self.unreadable(error)),
        }
    }

    fn check_kind(&self, new: impl FnOnce() -> Option<Content>) -> Result<Option<Content>> {
        match self.earlier()? {
            Some(earlier) if Some(earlier) != new() => Err(self.refusal(&format!(
                "is another kind of file, {}",
                earlier.description()
            ))),
            earlier => Ok(earlier),
        }
    }

    fn check_replacement(&self, bytes: &[u8], layout: &Layout) -> Result<()> {
        if self.check_kind(|| Content::of(bytes))? != Some(Content::Table) {
            return Ok(());
        }
        let earlier = fs::read(&self.path).map_err(|error| self.unreadable(error))?;
        match measurements::lost(&earlier, bytes, layout) {
            Some(lost) => Err(self.refusal(&format!(
                "may hold measurements that the new file lacks, such as {lost}"
            ))),
            None => Ok(()),
        }
    }

    fn unreadable(&self, error: io::Error) -> Error {
        self.refusal(&format!("cannot be checked for measurements ({error})"))
    }

    fn refusal(&self, reason: &str) -> Error {
        input!(
            File,
            "{} {reason}. It was not replaced; choose another name, or move or delete that file first",
            self.path.display()
        )
    }
}

/// Takes the first name that is free, or that holds the earlier result of the same table.
fn place_by_default(wanted: &Path, table: Option<&Path>, bytes: &[u8]) -> io::Result<PathBuf> {
    let origins = origins::Origins::new(wanted, table, bytes)?;
    for path in numbered_paths(wanted) {
        if path.symlink_metadata().is_err() {
            origins.record(&path)?;
            // Another command may have taken the name since.
            if writing::create(&path, bytes)? {
                return Ok(path);
            }
        }
        if origins.is_earlier_result(&path) {
            origins.record(&path)?;
            writing::replace(&path, bytes)?;
            return Ok(path);
        }
    }
    unreachable!("the names never end")
}

/// `runs.csv`, `runs-2.csv`, `runs-3.csv` and so on.
fn numbered_paths(path: &Path) -> impl Iterator<Item = PathBuf> {
    (1..).map(|number| numbered(path, number))
}

fn numbered(path: &Path, number: usize) -> PathBuf {
    if number == 1 {
        return path.to_owned();
    }
    let stem = path.file_stem().unwrap_or_default().display();
    let extension = path.extension().unwrap_or_default().display();
    path.with_file_name(format!("{stem}-{number}.{extension}"))
}

/// Whether an ordinary file is one of `others`, of which `-` is standard input.
fn is_among(path: &Path, others: &[&Path]) -> bool {
    let open = |path: &Path| match path {
        path if path == Path::new("-") => Handle::stdin().ok(),
        // Opening a pipe would wait for its writer.
        path if path.is_file() => Handle::from_path(path).ok(),
        _ => None,
    };
    path.is_file()
        && open(path).is_some_and(|file| {
            others
                .iter()
                .any(|other| open(other).as_ref() == Some(&file))
        })
}

fn cannot_write(path: &Path, error: io::Error) -> Error {
    Error::System(format!("cannot write {}: {error}", path.display()))
}
