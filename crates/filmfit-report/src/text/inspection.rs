//! What `inspect` shows.

use super::{Block, Listing, data::span};
use filmfit::Table;
use filmfit::message::{Message, Remedy, Topic};
use filmfit::numbers::{counted, listing, rows};
use filmfit::table::{ColumnKind, Inspection};
use filmfit::table::{OddCell, Skipped};
use itertools::Itertools;

const MOST_LINES: usize = 40;
const FAULTS_OF_A_COLUMN: usize = 3;
const LONGEST_LABEL: usize = 24;

/// The format, the header's place and the runs' rows.
pub fn layout(inspection: &Inspection) -> String {
    let dialect = inspection.dialect;
    let format = match (dialect.delimiter, dialect.encoding) {
        (Some(delimiter), Some(encoding)) => {
            let names = [
                (',', "commas"),
                (';', "semicolons"),
                ('\t', "tabs"),
                (' ', "spaces"),
            ];
            let separators = names
                .iter()
                .find(|(known, _)| *known == delimiter)
                .map_or(format!("\"{delimiter}\""), |(_, name)| (*name).to_owned());
            format!(
                "Text in {encoding}, separated by {separators}, with decimal {}. ",
                if dialect.decimal_comma {
                    "commas"
                } else {
                    "points"
                }
            )
        }
        _ => String::new(),
    };
    let units = inspection
        .units_row
        .map(|row| format!(", units in row {row}"))
        .unwrap_or_default();
    let (first, last) = inspection
        .row_numbers
        .iter()
        .minmax()
        .into_option()
        .unwrap_or((&0, &0));
    format!(
        "{format}Header in {}{units}, {} in rows {first} to {last}.",
        rows(
            [inspection.header_row]
                .into_iter()
                .chain(inspection.second_header_row)
        ),
        counted(inspection.rows, "run")
    )
}

/// A sentence for each cell that would stop a command that uses its column.
pub fn faults(inspection: &Inspection) -> Vec<Message> {
    let mut faults = Vec::new();
    for column in &inspection.columns {
        let cells = column.odd_cells.iter().filter(|odd| odd.is_fault);
        faults.extend(cells.take(FAULTS_OF_A_COLUMN).map(about_cell));
    }
    faults.extend(label_faults(inspection));
    faults
}

fn about_cell(odd: &OddCell) -> Message {
    let start = format!("{} \"{}\" ", odd.cell, odd.text);
    odd.meaning.clone().after(start).then(".")
}

fn label_faults(inspection: &Inspection) -> Vec<Message> {
    let columns = inspection.columns.iter();
    columns.filter_map(|column| column.fault.clone()).collect()
}

/// All that `inspect` prints.
pub fn summary(table: &Table, inspection: &Inspection) -> Vec<Block> {
    let mut blocks = vec![
        Block::Heading(table.source.title()),
        Block::Line(layout(inspection)),
    ];
    blocks.extend(other_sheets(inspection));
    blocks.push(Block::Table(columns(table, inspection)));
    blocks.extend(left_out(inspection));
    blocks.extend(odd_cells(inspection));
    blocks
}

fn other_sheets(inspection: &Inspection) -> Option<Block> {
    let others = (inspection.sheets.iter())
        .filter(|sheet| Some(sheet.as_str()) != inspection.sheet)
        .map(|sheet| format!("\"{sheet}\""))
        .join(", ");
    let note = Message::new(Topic::Layout, "Other sheets, for ")
        .remedy(Remedy::change("sheet"))
        .then(format!(": {others}."));
    (!others.is_empty()).then_some(Block::Note(note))
}

fn columns(table: &Table, inspection: &Inspection) -> Listing {
    let shortened = |level: &String| level.chars().take(LONGEST_LABEL).collect::<String>();
    let rows = inspection
        .columns
        .iter()
        .zip(&table.columns)
        .map(|(column, read)| {
            let values = match (column.kind, column.range) {
                (_, Some(range)) => span(range),
                (ColumnKind::Category, _) => listing(column.levels.iter().map(shortened)),
                (ColumnKind::Empty, _) => String::new(),
                _ => format!("{}, …", read.text(0)),
            };
            vec![
                column.letter.clone(),
                table.unique_name(read),
                column.kind.name().to_owned(),
                column.unit.unwrap_or_default().to_owned(),
                column.filled.to_string(),
                values,
            ]
        });
    Listing::new(["", "Column", "Kind", "Unit", "Filled", "Values"], rows)
}

fn left_out(inspection: &Inspection) -> Vec<Block> {
    let line = |skipped: &Skipped| {
        let place = match &skipped.column {
            Some(column) => format!("{column}{}", skipped.row),
            None => format!("Row {}", skipped.row),
        };
        Block::Line(format!(
            "{place}, {}: {}",
            skipped.reason.words(),
            skipped.text
        ))
    };
    // Rows that could be runs must not be lost behind a long preamble.
    let is_long = inspection.skipped.len() > MOST_LINES;
    let skipped = inspection.skipped.iter();
    let in_order = skipped.sorted_by_key(|skipped| !(is_long && skipped.holds_number));
    section("Left out", inspection.skipped.len(), in_order.map(line))
}

fn odd_cells(inspection: &Inspection) -> Vec<Block> {
    let labels = label_faults(inspection);
    let columns = inspection.columns.iter();
    let count = labels.len()
        + columns
            .clone()
            .map(|column| column.odd_count)
            .sum::<usize>();
    let cells = columns.flat_map(|column| &column.odd_cells);
    let faults_first = cells.sorted_by_key(|odd| !odd.is_fault).map(about_cell);
    section(
        "Odd cells",
        count,
        labels.into_iter().chain(faults_first).map(Block::Note),
    )
}

/// A heading and the first of `count` lines; nothing if there are none.
fn section(title: &str, count: usize, lines: impl Iterator<Item = Block>) -> Vec<Block> {
    if count == 0 {
        return Vec::new();
    }
    let mut blocks = vec![Block::Heading(title.to_owned())];
    blocks.extend(lines.take(MOST_LINES));
    if count > MOST_LINES {
        let more = Message::new(Topic::Size, format!("… and {} more; ", count - MOST_LINES));
        blocks.push(Block::Note(
            more.remedy(Remedy::change("json")).then(" lists them."),
        ));
    }
    blocks
}
