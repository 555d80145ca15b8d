//! What `inspect` shows.

use super::{Block, Listing, data::span};
use filmfit::Table;
use filmfit::numbers::{counted, listing, rows};
use filmfit::table::{ColumnKind, Inspection};
use itertools::Itertools;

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
pub fn faults(inspection: &Inspection) -> Vec<String> {
    let cells = inspection
        .columns
        .iter()
        .flat_map(|column| column.odd_cells.iter().filter(|odd| odd.is_fault).take(3));
    let cells = cells.map(|odd| format!("{} \"{}\" {}.", odd.cell, odd.text, odd.meaning));
    cells
        .chain(
            inspection
                .columns
                .iter()
                .filter_map(|column| column.fault.clone()),
        )
        .collect()
}

/// All that `inspect` prints.
pub fn summary(table: &Table, inspection: &Inspection) -> Vec<Block> {
    const MOST_LINES: usize = 40;
    let mut blocks = vec![
        Block::Heading(table.source.title()),
        Block::Line(layout(inspection)),
    ];
    let others = inspection
        .sheets
        .iter()
        .filter(|sheet| Some(sheet.as_str()) != inspection.sheet)
        .map(|sheet| format!("\"{sheet}\""))
        .join(", ");
    blocks.extend(
        (!others.is_empty()).then(|| Block::Line(format!("Other sheets, for --sheet: {others}."))),
    );
    let columns = inspection
        .columns
        .iter()
        .zip(&table.columns)
        .map(|(column, read)| {
            let values = match (column.kind, column.range) {
                (_, Some(range)) => span(range),
                (ColumnKind::Category, _) => listing(
                    column
                        .levels
                        .iter()
                        .map(|level| level.chars().take(24).collect::<String>()),
                ),
                (ColumnKind::Empty, _) => String::new(),
                _ => format!("{}, …", read.text(0)),
            };
            let unit = column.unit.unwrap_or_default().to_owned();
            vec![
                column.letter.clone(),
                table.unique_name(read),
                column.kind.name().to_owned(),
                unit,
                column.filled.to_string(),
                values,
            ]
        });
    blocks.push(Block::Table(Listing::new(
        ["", "Column", "Kind", "Unit", "Filled", "Values"],
        columns,
    )));
    let mut section = |title: &str, count: usize, lines: &mut dyn Iterator<Item = String>| {
        if count > 0 {
            blocks.push(Block::Heading(title.to_owned()));
            blocks.extend(lines.take(MOST_LINES).map(Block::Line));
            blocks.extend((count > MOST_LINES).then(|| {
                Block::Line(format!(
                    "… and {} more; --json lists them.",
                    count - MOST_LINES
                ))
            }));
        }
    };
    // Rows that could be runs must not be lost behind a long preamble.
    let is_long = inspection.skipped.len() > MOST_LINES;
    let skipped = |skipped: &filmfit::table::Skipped| {
        let place = skipped
            .column
            .as_ref()
            .map_or(format!("Row {}", skipped.row), |column| {
                format!("{column}{}", skipped.row)
            });
        format!("{place}, {}: {}", skipped.reason.words(), skipped.text)
    };
    section(
        "Left out",
        inspection.skipped.len(),
        &mut inspection
            .skipped
            .iter()
            .sorted_by_key(|skipped| !(is_long && skipped.holds_number))
            .map(skipped),
    );
    let odd = inspection
        .columns
        .iter()
        .flat_map(|column| &column.odd_cells)
        .sorted_by_key(|odd| !odd.is_fault)
        .map(|odd| format!("{} \"{}\" {}.", odd.cell, odd.text, odd.meaning));
    let labels = inspection
        .columns
        .iter()
        .filter_map(|column| column.fault.clone());
    let count = inspection
        .columns
        .iter()
        .map(|column| column.odd_count)
        .sum::<usize>()
        + labels.clone().count();
    section("Odd cells", count, &mut labels.chain(odd));
    blocks
}
