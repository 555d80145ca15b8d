//! Any text is read or refused, and what is read can be inspected, chosen from and written.
#![no_main]

use filmfit::{Dataset, ReadOptions, Selection, Table};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let options = ReadOptions {
        encoding: Some("utf-8".to_owned()),
        ..ReadOptions::default()
    };
    if let Ok(table) = Table::from_bytes("fuzz", text.as_bytes(), &options) {
        _ = table.inspect(&[]);
        _ = Dataset::new(&table, &Selection::default().complete(&table));
        _ = table.to_frame().to_csv(&table.dialect);
    }
});
