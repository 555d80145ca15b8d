//! Flags that several commands share, and how they become the library's settings.

use clap::{Args, ValueEnum};
use filmfit::suggest::SpaceSettings;
use filmfit::table::RowSet;
use filmfit::{Destination, Error, ReadOptions, Result, Selection, Table};
use itertools::Itertools;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Decimal {
    Point,
    Comma,
}

#[derive(Args)]
#[command(next_help_heading = "Reading the table")]
pub struct Reading {
    /// Numbers in this column are labels
    #[arg(long, value_name = "NAME")]
    pub categorical: Vec<String>,
    /// The workbook's sheet [default: the one with the named columns]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The table's cells, header included
    #[arg(long, value_name = "A3:F22")]
    cells: Option<String>,
    /// The text's encoding, such as windows-1252 or gbk
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// What separates the cells: a character, tab or space
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<char>,
    /// The decimal mark, where 1,234 could be read two ways
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// What an odd cell means: "n.d.=0", "<0.1=missing" or "o2=O2"
    #[arg(long, value_name = "TEXT=VALUE", allow_hyphen_values = true)]
    treat: Vec<String>,
    /// Leave out these rows of the sheet: 7, or 7,12..15
    #[arg(long, value_name = "ROW")]
    exclude: Vec<RowSet>,
    /// These rows are runs, although they are hidden or look like something else
    #[arg(long, value_name = "ROW")]
    include: Vec<RowSet>,
}

fn delimiter(text: &str) -> std::result::Result<char, &'static str> {
    match text {
        "tab" | "\\t" => Ok('\t'),
        "space" => Ok(' '),
        _ => text.parse().map_err(|_| "give one character, tab or space"),
    }
}

impl Reading {
    /// Without what describes one file only.
    pub fn for_another_file(self) -> Self {
        Self {
            sheet: None,
            cells: None,
            encoding: None,
            delimiter: None,
            exclude: Vec::new(),
            include: Vec::new(),
            ..self
        }
    }

    /// `wanted` are the columns that pick a workbook's sheet.
    pub fn open(&self, path: &Path, wanted: Vec<String>) -> Result<Table> {
        let options = ReadOptions {
            sheet: self.sheet.clone(),
            cells: self.cells.clone(),
            encoding: self.encoding.clone(),
            delimiter: self.delimiter,
            decimal_comma: self.decimal.map(|decimal| decimal == Decimal::Comma),
            treat: self.treat.clone(),
            exclude: self.exclude.iter().flat_map(RowSet::iter).collect(),
            include: self.include.iter().flat_map(RowSet::iter).collect(),
            wanted,
        };
        Table::open(path, &options)
    }
}

#[derive(Args)]
pub struct Columns {
    /// The table of runs: CSV, TSV, text, XLSX, XLSB, XLS or ODS; - for standard input
    pub table: PathBuf,
    /// A setting of the process; repeat the flag, or separate names by commas
    #[arg(short = 'x', long = "factor", value_name = "NAME")]
    factors: Vec<String>,
    /// A measured property; likewise
    #[arg(short = 'y', long = "response", value_name = "NAME")]
    responses: Vec<String>,
    /// A response's error bar where its cells have no ±: LIDT=15% or thickness=0.5
    #[arg(long, value_name = "NAME=SIZE")]
    measurement_error: Vec<String>,
}

impl Columns {
    /// The table and the choice of columns. Without a choice, the error lists the columns and a command to try.
    pub fn read(&self, reading: &Reading, typed: &str) -> Result<(Table, Selection)> {
        let table = reading.open(&self.table, [&self.factors[..], &self.responses].concat())?;
        let selection = Selection {
            factors: self.factors.clone(),
            responses: self.responses.clone(),
            categorical: reading.categorical.clone(),
            measurement_error: self.measurement_error.clone(),
            ..Selection::default()
        };
        if self.factors.is_empty() || self.responses.is_empty() {
            return Err(ask_for_columns(&table, &selection, typed));
        }
        Ok((table, selection))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Goals and limits")]
pub struct Goals {
    /// "index>=2.0", "thickness=40+-1", "thickness=39..41", "max LIDT" or "min absorption"; several hold together
    #[arg(long = "goal", value_name = "GOAL")]
    pub goals: Vec<String>,
    /// temperature=300..600:25 or atmosphere=O2,N2 [default: what was measured]
    #[arg(long = "range", value_name = "NAME=RANGE")]
    ranges: Vec<String>,
    /// A factor that keeps one value
    #[arg(long, value_name = "NAME=VALUE")]
    fix: Vec<String>,
    /// A linear limit, such as "a+b+c<=100"
    #[arg(long, value_name = "LIMIT", allow_hyphen_values = true)]
    require: Vec<String>,
    /// A factor whose setting the whole batch shares, as one furnace load does
    #[arg(long, value_name = "NAME")]
    same: Vec<String>,
    /// A table of the possible runs, in place of the default ranges
    #[arg(long, value_name = "TABLE")]
    pub candidates: Option<PathBuf>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = filmfit::DEFAULT_SEED)]
    pub seed: u64,
}

impl Goals {
    pub fn space(&self) -> SpaceSettings {
        SpaceSettings {
            ranges: self.ranges.clone(),
            fix: self.fix.clone(),
            require: self.require.clone(),
            same: self.same.clone(),
        }
    }

    /// The files that the command reads.
    pub fn inputs<'a>(&'a self, first: Option<&'a Path>) -> Vec<&'a Path> {
        first
            .into_iter()
            .chain(self.candidates.as_deref())
            .collect()
    }
}

pub fn ask_for_columns(table: &Table, given: &Selection, typed: &str) -> Error {
    let guess = given.complete(table);
    let flags = guess
        .factors
        .iter()
        .flat_map(|name| ["-x", name])
        .chain(guess.responses.iter().flat_map(|name| ["-y", name]));
    let columns = table
        .columns
        .iter()
        .map(|column| format!("  {} ({})", table.unique_name(column), column.kind.name()))
        .join("\n");
    Error::Input(format!(
        "name the factors (what you set) with -x and the responses (what you measured) with -y. The columns of {} are:\n{columns}\n\
         Here is a guess; check that it takes no measured property for a factor:\n  {typed} {}",
        table.source.title(),
        flags.map(quoted).join(" ")
    ))
}

/// `3` or `1..4`.
pub fn whole_range(text: &str) -> std::result::Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let number = |text: &str| {
        text.trim()
            .parse()
            .map_err(|_| "give a whole number, or a range such as 1..4")
    };
    Ok(number(first)?..=number(last)?)
}

/// The user's path, or else the input's name with `ending` in the current folder.
pub fn destination(chosen: Option<&Path>, input: &Path, ending: &str) -> Result<Destination> {
    let stem = input
        .file_stem()
        .filter(|&stem| stem != "-")
        .map_or("runs".into(), |stem| stem.to_string_lossy());
    match chosen {
        Some(path) => Destination::chosen(path, &[input]),
        None => Destination::default(format!("{stem}{ending}"), Some(input)),
    }
}

/// A word as shells take it: double quotes serve Windows too, but do not hide `$`, `` ` `` or `!`.
pub fn quoted(word: impl AsRef<str>) -> String {
    match word.as_ref() {
        word if !word.is_empty()
            && word
                .chars()
                .all(|c| c.is_alphanumeric() || "-_./:=,@+".contains(c)) =>
        {
            word.to_owned()
        }
        word if word.contains(['$', '`', '!', '"']) || word.ends_with('\\') => {
            format!("'{}'", word.replace('\'', r"'\''"))
        }
        word => format!("\"{word}\""),
    }
}

/// The command that these arguments make, ready to paste.
pub fn command_line(words: impl IntoIterator<Item: AsRef<str>>) -> String {
    ["filmfit".to_owned()]
        .into_iter()
        .chain(words.into_iter().map(quoted))
        .join(" ")
}
