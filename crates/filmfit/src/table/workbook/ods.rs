//! ODS, in one walk through its content (OpenDocument 1.3, part 3, section 9).
//!
//! calamine tells neither merged cells, percentages nor hidden rows here, joins a text box to its
//! cell, and holds a sheet densely from its first cell to its last.

use super::archive::Archive;
use super::value::{Position, Value, raised};
use super::xml::{self, Attributes, Node};
use super::{Sheet, add_sheet, damaged};
use crate::Result;
use crate::table::grid::{COLUMNS, Grid, Merge, Visibility, tidied};
use std::collections::HashSet;

pub(super) const CONTENT: &str = "content.xml";

pub(super) fn read(archive: &Archive) -> Result<Vec<Sheet>> {
    let mut walk = Walk::default();
    xml::walk(archive.part("styles.xml"), |node| {
        if let Node::Open(element, attributes) = node {
            walk.styles.visit(element, attributes);
        }
        Ok(())
    })?;
    xml::walk(archive.part(CONTENT), |node| walk.visit(node))?;
    if walk.sheets.is_empty() {
        return Err(damaged("it has no sheet, or is protected by a password"));
    }
    Ok(walk.sheets)
}

/// The names of the styles that change what is read.
#[derive(Default)]
struct Styles {
    open: String,
    hidden_sheets: HashSet<String>,
    raised_texts: HashSet<String>,
    /// Formats whose hours run on past 24, and the cell styles that use them.
    durations: HashSet<String>,
}

impl Styles {
    fn visit(&mut self, element: &str, attributes: Attributes) {
        if matches!(element, "style" | "time-style") {
            self.open = attributes.get("name").unwrap_or_default().into();
        }
        let text = |name| attributes.get(name).unwrap_or_default();
        let listed = match element {
            "table-properties" if text("display") == "false" => &mut self.hidden_sheets,
            "text-properties" if is_raised(&text("text-position")) => &mut self.raised_texts,
            "time-style" if text("truncate-on-overflow") == "false" => &mut self.durations,
            "style" if self.durations.contains(&*text("data-style-name")) => &mut self.durations,
            _ => return,
        };
        listed.insert(self.open.clone());
    }
}

/// Of a position such as `super 58%` or `33% 58%`.
fn is_raised(position: &str) -> bool {
    let height = position.split([' ', '%']).next().unwrap_or_default();
    height == "super" || height.parse().is_ok_and(|height: f64| height > 0.0)
}

fn has_style(styles: &HashSet<String>, attributes: Attributes) -> bool {
    let name = attributes.get("style-name");
    name.is_some_and(|name| styles.contains(&*name))
}

#[derive(Default)]
struct Walk {
    styles: Styles,
    sheets: Vec<Sheet>,
    sheet: OpenSheet,
    row: OpenRow,
    cell: Option<OpenCell>,
}

#[derive(Default)]
struct OpenSheet {
    name: String,
    hidden: bool,
    grid: Grid,
    merges: Vec<Merge>,
    rows_done: u32,
}

#[derive(Default)]
struct OpenRow {
    repeats: u32,
    visibility: Visibility,
    /// The filled cells, with their columns.
    cells: Vec<(usize, Value)>,
    columns_done: usize,
}

struct OpenCell {
    repeats: usize,
    /// What its attributes say; `None` where its paragraphs are its value.
    value: Option<Value>,
    formula: Option<String>,
    is_typed: bool,
    text: String,
    /// For each element that is open inside the cell, what becomes of the text in it.
    open: Vec<Inside>,
}

#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Text,
    RaisedText,
    /// A comment or a drawing that is anchored to the cell.
    Attachment,
}

impl Walk {
    fn visit(&mut self, node: Node) -> Result<()> {
        if let Some(cell) = &mut self.cell {
            if matches!(node, Node::Close(_)) && cell.open.is_empty() {
                self.close_cell();
            } else {
                cell.visit(node, &self.styles);
            }
            return Ok(());
        }
        match node {
            Node::Open("table", sheet) => self.open_sheet(sheet),
            Node::Open("table-row", row) => self.open_row(row),
            Node::Open("table-cell" | "covered-table-cell", cell) => self.open_cell(cell),
            Node::Open(element, attributes) => self.styles.visit(element, attributes),
            Node::Close("table-row") => self.close_row()?,
            Node::Close("table") => self.close_sheet()?,
            _ => {}
        }
        Ok(())
    }

    fn open_sheet(&mut self, sheet: Attributes) {
        self.sheet = OpenSheet {
            name: sheet.get("name").unwrap_or_default().into(),
            hidden: has_style(&self.styles.hidden_sheets, sheet) || sheet.is("display", "false"),
            ..OpenSheet::default()
        };
    }

    fn close_sheet(&mut self) -> Result<()> {
        let open = std::mem::take(&mut self.sheet);
        let sheet = Sheet {
            name: open.name,
            hidden: open.hidden,
            grid: open.grid.filled_down(open.merges),
        };
        add_sheet(&mut self.sheets, sheet)
    }

    fn open_row(&mut self, row: Attributes) {
        self.row = OpenRow {
            repeats: row.parse("number-rows-repeated").unwrap_or(1),
            visibility: match row.get("visibility").as_deref() {
                Some("collapse") => Visibility::Hidden,
                Some("filter") => Visibility::Filtered,
                _ => Visibility::Shown,
            },
            ..OpenRow::default()
        };
    }

    fn close_row(&mut self) -> Result<()> {
        let above = self.sheet.rows_done;
        self.sheet.rows_done = above.saturating_add(self.row.repeats);
        if self.row.cells.is_empty() {
            return Ok(());
        }
        for row in above.saturating_add(1)..=self.sheet.rows_done {
            for &(column, ref value) in &self.row.cells {
                value.put(&mut self.sheet.grid, Position { row, column })?;
            }
            self.sheet.grid.set_visibility(row, self.row.visibility);
        }
        Ok(())
    }

    fn open_cell(&mut self, cell: Attributes) {
        if let Some(rows) = cell.parse::<u32>("number-rows-spanned") {
            let above = self.sheet.rows_done;
            self.sheet.merges.push(Merge {
                column: self.row.columns_done,
                rows: above.saturating_add(1)..=above.saturating_add(rows),
            });
        }
        self.cell = Some(OpenCell {
            repeats: cell.parse("number-columns-repeated").unwrap_or(1),
            value: stated_value(cell, &self.styles),
            formula: cell.get("formula").map(String::from),
            is_typed: cell.get("value-type").is_some(),
            text: String::new(),
            open: Vec::new(),
        });
    }

    fn close_cell(&mut self) {
        let Some(cell) = self.cell.take() else { return };
        let first = self.row.columns_done;
        self.row.columns_done = first.saturating_add(cell.repeats).min(COLUMNS);
        if let Some(value) = cell.into_value(first) {
            let copies = (first..self.row.columns_done).map(|column| (column, value.clone()));
            self.row.cells.extend(copies);
        }
    }
}

impl OpenCell {
    fn visit(&mut self, node: Node, styles: &Styles) {
        let inside = self.open.last().copied();
        match node {
            Node::Open(element, attributes) => {
                let next = match (inside, element) {
                    (None, "p" | "h") => Inside::Text,
                    (None | Some(Inside::Attachment), _) => Inside::Attachment,
                    (_, "span") if has_style(&styles.raised_texts, attributes) => {
                        Inside::RaisedText
                    }
                    (Some(inside), _) => inside,
                };
                let is_space = matches!(element, "p" | "h" | "s" | "tab" | "line-break");
                if is_space && next != Inside::Attachment {
                    self.text.push(' ');
                }
                self.open.push(next);
            }
            Node::Text(text) if inside == Some(Inside::Text) => self.text += text,
            Node::Text(text) if inside == Some(Inside::RaisedText) => self.text += &raised(text),
            Node::Text(_) => {}
            Node::Close(_) => _ = self.open.pop(),
        }
    }

    fn into_value(self, column: usize) -> Option<Value> {
        let formula = self.formula.as_deref();
        let formula =
            formula.map(|formula| formula.split_once('=').map_or(formula, |parts| parts.1));
        let value = match (self.value, formula) {
            (Some(value), _) => value,
            // A formula that gives empty text has a paragraph, with nothing in it.
            (None, Some(formula)) if !self.is_typed && self.text.is_empty() => {
                Value::uncalculated(formula)
            }
            (None, _) if tidied(&self.text).is_empty() => return None,
            (None, _) => Value::text(self.text),
        };
        Some(value.of_formula(formula.unwrap_or_default(), column))
    }
}

fn stated_value(cell: Attributes, styles: &Styles) -> Option<Value> {
    Some(match &*cell.get("value-type")? {
        "float" | "currency" => Value::number(cell.parse("value")?),
        "percentage" => Value::percent(cell.parse("value")?),
        "boolean" => Value::truth(cell.is_true("boolean-value")),
        "date" => {
            let moment = cell.get("date-value")?;
            Value::date(moment.trim_end_matches("T00:00:00").replace('T', " "))
        }
        "time" => {
            let is_duration = has_style(&styles.durations, cell);
            Value::time(seconds(&cell.get("time-value")?)?, is_duration)
        }
        _ => {
            let text = cell.get("string-value");
            Value::text(text.filter(|text| !text.trim().is_empty())?.into())
        }
    })
}

/// Of an ISO 8601 duration, such as `-PT00H30M00S`.
fn seconds(duration: &str) -> Option<f64> {
    let (sign, parts) = duration.split_once('P')?;
    let mut total = 0.0;
    for part in parts.split_inclusive(['D', 'H', 'M', 'S']) {
        let (amount, unit) = part.split_at_checked(part.len() - 1)?;
        let size = match unit {
            "D" => 86_400.0,
            "H" => 3600.0,
            "M" => 60.0,
            _ => 1.0,
        };
        total += size * amount.trim_start_matches('T').parse::<f64>().ok()?;
    }
    Some(if sign == "-" { -total } else { total })
}
