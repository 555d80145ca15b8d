//! How filmfit knows its own results.

use super::sheet::{self, Sheet};
use crate::table::every_cell;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

const MODEL_START: &str = r#"{"format":"filmfit-model""#;
const REPORT_MARK: &str = r#"<meta name="generator" content="filmfit"#;
/// The producer's name, which is the second field of the file.
const ONNX_MARK: &[u8] = b"\x12\x07filmfit";
/// Parts of a workbook, and what they hold until someone saves it. Excel changes filmfit's fixed
/// date; LibreOffice may keep that, but gives its own name.
const UNSAVED_MARKS: [(&str, &str); 2] = [
    (
        "docProps/core.xml",
        ">2000-01-01T00:00:00Z</dcterms:modified>",
    ),
    ("docProps/app.xml", "<Application>Microsoft Excel<"),
];
/// Enough of a text to hold its mark or its header.
const START_BYTES: usize = 1 << 20;

/// A kind of result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// A model file.
    Model,
    /// An HTML report.
    Report,
    /// Predictions, recipes or a run sheet, which the user may have filled in since.
    Table,
    /// An ONNX graph, or a workbook of formulas that nobody has saved since.
    Export,
}

impl Content {
    /// `None` for anything but a result of filmfit's.
    pub(super) fn at(path: &Path) -> io::Result<Option<Self>> {
        if !path.is_file() {
            return Ok(None);
        }
        let mut file = File::open(path)?;
        let mut bytes = Vec::new();
        (&mut file)
            .take(START_BYTES as u64)
            .read_to_end(&mut bytes)?;
        if sheet::is_workbook(&bytes) {
            let most = crate::limits::FILE_BYTES as u64;
            file.take(most).read_to_end(&mut bytes)?;
        }
        Ok(Self::of(&bytes))
    }

    pub(super) fn of(bytes: &[u8]) -> Option<Self> {
        let start = &bytes[..bytes.len().min(START_BYTES)];
        if sheet::is_workbook(bytes) {
            if is_untouched_export(bytes) {
                return Some(Self::Export);
            }
            return Sheet::read(bytes, None).map(|_| Self::Table);
        }
        let opening = opening(bytes);
        // A program that indents JSON leaves it a model.
        let packed: String = opening.split_whitespace().collect();
        if packed
            .trim_start_matches('\u{feff}')
            .starts_with(MODEL_START)
        {
            Some(Self::Model)
        } else if opening.starts_with("<!DOCTYPE html>") && opening.contains(REPORT_MARK) {
            Some(Self::Report)
        } else if start
            .get(2..)
            .is_some_and(|rest| rest.starts_with(ONNX_MARK))
        {
            Some(Self::Export)
        } else {
            Sheet::read(start, None).map(|_| Self::Table)
        }
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Model => "a model with its measured runs",
            Self::Report => "a report",
            Self::Table => "a table that may hold measurements",
            Self::Export => "an exported model",
        }
    }
}

fn opening(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).into_owned()
}

/// The words in which a model or report names its table and sheet. `None` for other files.
pub(super) fn subject(bytes: &[u8]) -> Option<String> {
    let (before, after) = match opening(bytes) {
        text if text.starts_with(MODEL_START) => (r#""source":{"#, r#","sha256":"#),
        text if text.contains(REPORT_MARK) => ("<title>", "</title>"),
        _ => return None,
    };
    Some(
        opening(bytes)
            .split_once(before)?
            .1
            .split_once(after)?
            .0
            .to_owned(),
    )
}

fn is_untouched_export(bytes: &[u8]) -> bool {
    let has = |(part, mark)| member(bytes, part).is_some_and(|text| text.contains(mark));
    if !UNSAVED_MARKS.into_iter().all(has) {
        return false;
    }
    let Ok(sheets) = every_cell(bytes) else {
        return false;
    };
    let [predict, about, ..] = &sheets[..] else {
        return false;
    };
    // The header and one typical recipe.
    predict.len() <= 2 && about.concat().concat().contains("exported by filmfit")
}

fn member(archive: &[u8], name: &str) -> Option<String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive)).ok()?;
    let member = archive.by_name(name).ok()?;
    io::read_to_string(member.take(START_BYTES as u64)).ok()
}
