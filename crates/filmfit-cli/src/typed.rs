//! The command line as it was typed, and as a report may show it.

use crate::Arguments;
use crate::shell::command_line;
use clap::CommandFactory;
use std::ffi::OsString;
use std::path::PathBuf;

pub struct Typed {
    /// Ready to paste.
    pub whole: String,
    /// With files by their names alone, since folders are private and reports are shared.
    pub without_folders: String,
}

/// A path among the arguments, and what a report shows in its place.
struct Shortened {
    path: String,
    name: String,
}

impl Typed {
    /// `words` follow the program's name.
    pub fn new(words: &[OsString]) -> Self {
        let paths = paths_among(words);
        let texts = words.iter().map(|word| word.to_string_lossy());
        Self {
            whole: command_line(texts.clone()),
            without_folders: command_line(texts.map(|word| without_folder(&word, &paths))),
        }
    }
}

/// The parser says which values are paths, so that a column such as `O/Hf` is not taken for one.
fn paths_among(words: &[OsString]) -> Vec<Shortened> {
    let parsed = Arguments::command()
        .no_binary_name(true)
        .try_get_matches_from(words);
    let Some((_, values)) = parsed.as_ref().ok().and_then(|parsed| parsed.subcommand()) else {
        return Vec::new();
    };
    let shortened = |id: &clap::Id| {
        let path = values
            .try_get_one::<PathBuf>(id.as_str())
            .ok()??
            .to_string_lossy();
        let name = match path.rsplit_once(['/', '\\']) {
            // This one is a folder to its end.
            Some(_) if id == "figures" => "figures",
            Some((_, name)) => name,
            None => return None,
        };
        Some(Shortened {
            name: name.to_owned(),
            path: path.to_string(),
        })
    };
    values.ids().filter_map(shortened).collect()
}

fn without_folder(word: &str, paths: &[Shortened]) -> String {
    let shorten = |Shortened { path, name }: &Shortened| {
        let flag = word.strip_suffix(path)?;
        // A value is a word of its own, or follows `--report=` or `-o`.
        let is_flag =
            flag.starts_with('-') && (flag.len() == 2 || flag.find('=') == Some(flag.len() - 1));
        (flag.is_empty() || is_flag).then(|| format!("{flag}{name}"))
    };
    paths
        .iter()
        .find_map(shorten)
        .unwrap_or_else(|| word.to_owned())
}
