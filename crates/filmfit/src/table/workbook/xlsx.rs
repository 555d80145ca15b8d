//! XLSX: values by calamine, and their appearance from the XML (ECMA-376, part 1, section 18).

use super::appearance::{Appearance, Styles};
use super::archive::Archive;
use super::excel::{Filler, worksheets};
use super::value::{Position, raised};
use super::xml::{self, Attributes, Node};
use super::{Sheet, damaged};
use crate::Result;
use crate::table::address::parse_cell;
use calamine::{Reader, Xlsx};
use std::collections::HashMap;
use std::io::Cursor;

/// The elements that give a filter something to do.
const CRITERIA: [&str; 6] = [
    "filters",
    "customFilters",
    "top10",
    "dynamicFilter",
    "colorFilter",
    "iconFilter",
];

/// Cell by cell, since a whole range would be dense from its first cell to its last.
pub(super) fn read(bytes: &[u8], archive: &Archive) -> Result<Vec<Sheet>> {
    let book = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let shared = Shared::read(archive)?;
    worksheets(book, |book, name, _| {
        let appearance = shared.appearance(archive, name)?;
        let merged = book.merge_cells_by_sheet_name(name).map_err(damaged)?;
        let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
        let mut filler = Filler::new(&appearance);
        while let Some(cell) = cells.next_cell_with_formula().map_err(damaged)? {
            filler.push(cell.pos, cell.value.into(), cell.formula.as_deref())?;
        }
        filler.finish(merged)
    })
}

/// What all the sheets of a workbook share.
#[derive(Default)]
struct Shared {
    /// Each sheet's part, by the sheet's name.
    parts: HashMap<String, String>,
    styles: Styles,
    /// The shared strings that have a raised part, by their index.
    raised_texts: HashMap<usize, String>,
    awaits_calculation: bool,
}

impl Shared {
    fn read(archive: &Archive) -> Result<Self> {
        let workbook = archive.linked("", "officeDocument")?.pop();
        let workbook = workbook.as_deref().unwrap_or("xl/workbook.xml");
        let mut shared = Self::default();
        shared.read_workbook(archive, workbook)?;
        for part in archive.linked(workbook, "styles")? {
            shared.read_styles(archive.part(&part))?;
        }
        for part in archive.linked(workbook, "sharedStrings")? {
            shared.read_strings(archive.part(&part))?;
        }
        Ok(shared)
    }

    fn read_workbook(&mut self, archive: &Archive, workbook: &str) -> Result<()> {
        let links = archive.links(workbook)?;
        xml::walk(archive.part(workbook), |node| {
            match node {
                Node::Open("sheet", sheet) => {
                    let name = sheet.get("name").unwrap_or_default().into_owned();
                    let link = links.iter().find(|link| sheet.is("id", &link.id));
                    self.parts
                        .extend(link.map(|link| (name, link.part.clone())));
                }
                Node::Open("calcPr", settings) => {
                    self.awaits_calculation = settings.is_true("fullCalcOnLoad");
                }
                _ => {}
            }
            Ok(())
        })
    }

    fn read_styles(&mut self, part: &[u8]) -> Result<()> {
        // Named styles and conditional formats have elements of the same names.
        let mut is_wanted = false;
        xml::walk(part, |node| {
            match node {
                Node::Open("numFmts" | "cellXfs", _) => is_wanted = true,
                Node::Close("numFmts" | "cellXfs") => is_wanted = false,
                Node::Open("numFmt", format) if is_wanted => {
                    let code = format.get("formatCode").map(String::from);
                    self.styles.codes.extend(format.parse("numFmtId").zip(code));
                }
                Node::Open("xf", style) if is_wanted => {
                    self.styles
                        .formats
                        .push(style.parse("numFmtId").unwrap_or(0));
                }
                _ => {}
            }
            Ok(())
        })
    }

    fn read_strings(&mut self, part: &[u8]) -> Result<()> {
        let mut text = RichText::default();
        let mut index = 0;
        xml::walk(part, |node| {
            text.visit(&node);
            if let Node::Close("si") = node {
                self.raised_texts
                    .extend(text.take().map(|text| (index, text)));
                index += 1;
            }
            Ok(())
        })
    }

    fn appearance(&self, archive: &Archive, sheet: &str) -> Result<Appearance> {
        let part = self.parts.get(sheet);
        let part = part.ok_or_else(|| damaged("a sheet has no content"))?;
        let mut walk = SheetWalk {
            shared: self,
            appearance: Appearance::default(),
            at: Position::default(),
            next_column: 0,
            is_shared_string: false,
            is_string_index: false,
            inline: RichText::default(),
        };
        walk.appearance.awaits_calculation = self.awaits_calculation;
        // An Excel table keeps its filter in a part of its own.
        for part in [part].into_iter().chain(&archive.linked(part, "table")?) {
            xml::walk(archive.part(part), |node| {
                walk.visit(node);
                Ok(())
            })?;
        }
        Ok(walk.appearance)
    }
}

struct SheetWalk<'a> {
    shared: &'a Shared,
    appearance: Appearance,
    /// Rows and cells need not say where they are; then each follows the last.
    at: Position,
    next_column: usize,
    is_shared_string: bool,
    is_string_index: bool,
    inline: RichText,
}

impl SheetWalk<'_> {
    fn visit(&mut self, node: Node) {
        self.inline.visit(&node);
        match node {
            Node::Open("row", row) => self.open_row(row),
            Node::Open("c", cell) => self.open_cell(cell),
            Node::Open("v", _) => self.is_string_index = self.is_shared_string,
            Node::Text(index) if self.is_string_index => {
                let index = index.trim().parse().ok();
                let text = index.and_then(|index| self.shared.raised_texts.get(&index));
                self.raise(text.cloned());
            }
            Node::Close("v") => self.is_string_index = false,
            Node::Close("is") => {
                let text = self.inline.take();
                self.raise(text);
            }
            Node::Open("sheetPr", sheet) => {
                self.appearance.is_filtered |= sheet.is_true("filterMode");
            }
            Node::Open(name, _) if CRITERIA.contains(&name) => self.appearance.is_filtered = true,
            _ => {}
        }
    }

    fn open_row(&mut self, row: Attributes) {
        self.at.row = row.parse("r").unwrap_or(self.at.row.saturating_add(1));
        self.next_column = 0;
        if row.is_true("hidden") || (row.is_true("customHeight") && row.parse("ht") == Some(0.0)) {
            self.appearance.hidden_rows.push(self.at.row);
        }
    }

    fn open_cell(&mut self, cell: Attributes) {
        let address = cell.get("r").and_then(|address| parse_cell(&address));
        self.at.column = address.map_or(self.next_column, |(column, _)| column);
        self.at.row = address.and_then(|(_, row)| row).unwrap_or(self.at.row);
        self.next_column = self.at.column + 1;
        self.is_shared_string = !self.shared.raised_texts.is_empty() && cell.is("t", "s");
        if self.shared.styles.is_percent(cell.parse("s").unwrap_or(0)) {
            self.appearance.percentages.insert(self.at);
        }
    }

    fn raise(&mut self, text: Option<String>) {
        let entry = text.map(|text| (self.at, text));
        self.appearance.raised_texts.extend(entry);
    }
}

/// Gathers a string from its differently formatted parts.
#[derive(Default)]
struct RichText {
    text: String,
    is_in_text: bool,
    /// Inside a hint for pronunciation, which is not part of the text.
    is_in_hint: bool,
    is_raised: bool,
    has_raised_part: bool,
}

impl RichText {
    fn visit(&mut self, node: &Node) {
        match *node {
            Node::Open("vertAlign", font) => self.is_raised = font.is("val", "superscript"),
            Node::Close("r") => self.is_raised = false,
            Node::Open("rPh", _) => self.is_in_hint = true,
            Node::Close("rPh") => self.is_in_hint = false,
            Node::Open("t", _) => self.is_in_text = !self.is_in_hint,
            Node::Close("t") => self.is_in_text = false,
            Node::Text(part) if self.is_in_text && self.is_raised => {
                self.text += &raised(part);
                self.has_raised_part = true;
            }
            Node::Text(part) if self.is_in_text => self.text += part,
            _ => {}
        }
    }

    /// Ends the string, and gives it if a part of it is raised.
    fn take(&mut self) -> Option<String> {
        let whole = std::mem::take(self);
        whole.has_raised_part.then_some(whole.text)
    }
}
