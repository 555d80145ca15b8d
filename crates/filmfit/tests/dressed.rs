//! A random table, dressed at random as a laboratory's log, gives exactly its runs or names a row.

use filmfit::{ReadOptions, Table};
use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

const NAMES: [&str; 8] = [
    "T (°C)",
    "hours",
    "flow",
    "d (nm)",
    "n",
    "O/Hf",
    "power [W]",
    "wait time",
];
const LABELS: [&[&str]; 4] = [
    &["O2", "N2", "dry air"],
    &["min", "mid", "max"],
    &["low", "high", "Se", "4H"],
    &["-", "+"],
];
const TITLES: [&[&str]; 5] = [
    &["Anneal series"],
    &["Series 7", "May"],
    &["Operator:", "AB"],
    &["# logged by hand"],
    &["Base pressure:", "0.002"],
];
const REMARKS: [&[&str]; 7] = [
    &["pump changed after this run"],
    &["# oven 2"],
    &["Note:", "new target"],
    &["pump changed", "new target", "see book"],
    &["* measured twice"],
    &["------", "------"],
    &["the furnace was cleaned on day", "12"],
];

#[derive(Clone, Default)]
struct Line {
    cells: Vec<String>,
    /// For a run, its value in each column of the first header.
    run: Option<Vec<Value>>,
}

fn line<T: ToString>(cells: impl IntoIterator<Item = T>) -> Line {
    let cells = cells.into_iter().map(|cell| cell.to_string()).collect();
    Line { cells, run: None }
}

enum Column {
    Labels(&'static [&'static str]),
    Numbers { size: f64, decimals: usize },
}

struct Log {
    random: ChaCha8Rng,
    names: Vec<&'static str>,
    columns: Vec<Column>,
    lines: Vec<Line>,
}

impl Log {
    fn new(seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut columns = Vec::new();
        let mut names = Vec::new();
        let label_count = *[0, 0, 1, 1, 3].choose(&mut random).unwrap();
        for name in &["gas", "B", "C"][..label_count] {
            let labels = LABELS[if label_count == 3 {
                3
            } else {
                random.random_range(0..4)
            }];
            columns.push(Column::Labels(labels));
            names.push(*name);
        }
        let count = random.random_range(if label_count == 0 { 2..6 } else { 1..5 });
        for name in NAMES.sample(&mut random, count).collect_vec() {
            let decimals = random.random_range(0..3);
            let size = [300.0, 40.0, 2.0][decimals] * random.random_range(1.0..3.0);
            columns.push(Column::Numbers { size, decimals });
            names.push(name);
        }
        Self {
            random,
            names,
            columns,
            lines: Vec::new(),
        }
    }

    fn happens(&mut self, chance: f64) -> bool {
        self.random.random_bool(chance)
    }

    fn maybe_blank_row(&mut self, chance: f64) {
        if self.happens(chance) {
            self.lines.push(Line::default());
        }
    }

    /// The first runs have each label once, since a lone `-` is a gap.
    fn add_run(&mut self, index: usize) {
        let cell = |column: &Column| match *column {
            Column::Labels(labels) => {
                let label = labels.get(index).or(labels.choose(&mut self.random));
                (label.unwrap().to_string(), json!(label))
            }
            Column::Numbers { size, decimals } => {
                let text = format!("{:.decimals$}", size * self.random.random_range(1.0..2.0));
                let value = json!(text.parse::<f64>().unwrap());
                (text, value)
            }
        };
        let (cells, values) = self.columns.iter().map(cell).unzip();
        self.lines.push(Line {
            cells,
            run: Some(values),
        });
    }

    fn add_runs(&mut self, count: usize) {
        for index in 0..count {
            self.add_run(index);
            self.maybe_blank_row(0.04);
            if self.happens(0.03) {
                self.lines
                    .push(line(*REMARKS.choose(&mut self.random).unwrap()));
            }
        }
    }

    /// The mean of all runs so far, and perhaps their standard deviation, with or without labels.
    fn add_summaries(&mut self) {
        self.maybe_blank_row(0.5);
        let choices = [["Mean", "SD"], ["Average", "Std dev"], ["", ""]];
        let labels = *choices.choose(&mut self.random).unwrap();
        let runs = self
            .lines
            .iter()
            .filter_map(|line| line.run.clone())
            .collect_vec();
        let count = runs.len() as f64;
        for (is_scatter, label) in [false, true].into_iter().zip(labels) {
            let cell = |(at, column): (usize, &Column)| {
                let Column::Numbers { decimals, .. } = column else {
                    return String::new();
                };
                let values = runs.iter().map(|run| run[at].as_f64().unwrap());
                let mean = values.clone().sum::<f64>() / count;
                let squares: f64 = values.map(|value| (value - mean).powi(2)).sum();
                let deviation = (squares / (count - 1.0)).sqrt();
                format!(
                    "{:.*}",
                    decimals + 2,
                    if is_scatter { deviation } else { mean }
                )
            };
            let mut summary = line(self.columns.iter().enumerate().map(cell));
            if summary.cells[0].is_empty() || !label.is_empty() {
                summary.cells[0] = label.to_owned();
            }
            self.lines.push(summary);
            if self.happens(0.4) {
                break;
            }
        }
    }

    /// More runs under the header again, perhaps in another order or with one more column.
    fn add_batch(&mut self) {
        self.maybe_blank_row(0.6);
        let start = self.lines.len();
        self.lines.push(line(&self.names));
        let count = self.random.random_range(1..7);
        (0..count).for_each(|index| self.add_run(index));
        if self.happens(0.4) {
            let place = self.random.random_range(0..=self.names.len());
            for (at, line) in self.lines[start..].iter_mut().enumerate() {
                let cell = if at == 0 {
                    "rough".to_owned()
                } else {
                    format!("0.{at}")
                };
                line.cells.insert(place, cell);
            }
        } else if self.happens(0.3) {
            let mut order = (0..self.names.len()).collect_vec();
            order.shuffle(&mut self.random);
            for line in &mut self.lines[start..] {
                line.cells = order.iter().map(|&at| line.cells[at].clone()).collect();
            }
        }
    }

    /// Other numbers altogether, with or without their names.
    fn add_other_table(&mut self) {
        self.lines.push(Line::default());
        let width = self.random.random_range(2..=self.names.len());
        if self.happens(0.6) {
            let names = ["humidity", "outdoor", "baro", "wind", "rain", "sun", "dew"];
            self.lines.push(line(&names[..width]));
        }
        for _ in 0..self.random.random_range(3..7) {
            let cells = (0..width).map(|_| self.random.random_range(5000..9000));
            self.lines.push(line(cells.collect_vec()));
        }
    }

    /// A last column of notes, with ditto marks, inch marks, or a note of two lines.
    fn add_notes(&mut self) {
        let notes = [
            "",
            "ok",
            "\"",
            "wafer 4\"",
            "\"new target",
            "\"hazy,\nsee book\"",
        ];
        let width = self.names.len();
        for line in self
            .lines
            .iter_mut()
            .filter(|line| line.cells.len() == width)
        {
            if line.cells == self.names {
                line.cells.push("note".to_owned());
            } else if line.run.is_some() {
                let note = notes.choose(&mut self.random).unwrap();
                let is_written = self.random.random_bool(0.3);
                line.cells
                    .push(if is_written { note } else { "" }.to_owned());
            }
        }
    }

    fn dress(&mut self) {
        while self.happens(0.3) {
            self.lines
                .push(line(*TITLES.choose(&mut self.random).unwrap()));
            self.maybe_blank_row(0.5);
        }
        self.lines.push(line(&self.names));
        let count = self.random.random_range(5..25);
        self.add_runs(count);
        if self.happens(0.25) {
            self.add_summaries();
        }
        if self.happens(0.2) {
            self.add_notes();
        } else if self.happens(0.3) {
            self.add_batch();
        } else if self.happens(0.2) {
            self.add_other_table();
        }
    }

    fn write_text(&mut self) -> Vec<u8> {
        let (delimiter, mark) = *[(",", "."), (";", ","), ("\t", "."), ("\t", ",")]
            .choose(&mut self.random)
            .unwrap();
        // A spreadsheet pads every line to the width of the sheet.
        let widest = self
            .lines
            .iter()
            .map(|line| line.cells.len())
            .max()
            .unwrap();
        let width = if self.happens(0.5) { widest } else { 0 };
        let text = |line: &Line| {
            let cells = line.cells.iter().map(|cell| cell.replace('.', mark));
            cells.pad_using(width, |_| String::new()).join(delimiter) + "\n"
        };
        self.lines.iter().map(text).collect::<String>().into_bytes()
    }

    fn to_workbook(&self) -> Vec<u8> {
        let mut book = rust_xlsxwriter::Workbook::new();
        let sheet = book.add_worksheet();
        for (row, line) in (0..).zip(&self.lines) {
            for (column, cell) in (0..).zip(&line.cells) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number).unwrap(),
                    Err(_) => sheet.write(row, column, cell).unwrap(),
                };
            }
        }
        book.save_to_buffer().unwrap()
    }

    /// The table's runs by sheet row, with their values under the first header's names.
    fn runs_of(&self, table: &Table) -> Vec<(u32, Vec<Value>)> {
        let inspection = json!(table.inspect(&[]).unwrap());
        let columns = inspection["columns"].as_array().unwrap();
        let value = |run: usize, name: &str| {
            let column = columns.iter().find(|column| column["name"] == name);
            column.map_or(Value::Null, |column| column["values"][run].clone())
        };
        let values = |run: usize| self.names.iter().map(|name| value(run, name)).collect();
        table.rows.iter().copied().zip((0..).map(values)).collect()
    }

    /// Whether the table has these runs and no others, and a record of every other row.
    fn is_read_as(&self, table: &Table) -> bool {
        let lines = || (1..).zip(&self.lines);
        let runs = lines().filter_map(|(row, line)| Some((row, line.run.clone()?)));
        let skipped = table
            .skipped
            .iter()
            .filter(|skipped| skipped.column.is_none());
        let others = skipped.map(|skipped| skipped.row).chain([table.header_row]);
        let is_other = |line: &Line| line.run.is_none() && !line.cells.is_empty();
        let expected = lines()
            .filter(|(_, line)| is_other(line))
            .map(|(row, _)| row);
        self.runs_of(table) == runs.collect_vec() && others.sorted().eq(expected)
    }
}

fn names_a_row(message: &str) -> bool {
    let words = message.split(' ').tuple_windows();
    words.into_iter().any(|(word, next): (&str, &str)| {
        ["row", "rows"].contains(&word) && next.starts_with(|c: char| c.is_ascii_digit())
    })
}

#[test]
fn a_dressed_table_gives_its_runs_or_names_a_row() {
    let logs: u64 = std::env::var("FILMFIT_LOGS").map_or(2000, |count| count.parse().unwrap());
    let mut refused = 0;
    let mut failures = Vec::new();
    for seed in 0..logs {
        let mut log = Log::new(seed);
        log.dress();
        let bytes = if log.happens(0.1) {
            log.to_workbook()
        } else {
            log.write_text()
        };
        let shown = log
            .lines
            .iter()
            .map(|line| line.cells.join(" | "))
            .join("\n");
        match Table::from_bytes("log", &bytes, &ReadOptions::default()) {
            Ok(table) if log.is_read_as(&table) => {}
            Err(error) if names_a_row(&error.to_string()) => refused += 1,
            wrong => {
                let rows = wrong.map(|table| table.rows);
                failures.push(format!("seed {seed} gave {rows:?}:\n{shown}"));
            }
        }
    }
    failures.sort_by_key(String::len);
    let shortest = failures.iter().take(8).join("\n\n");
    assert!(
        failures.is_empty(),
        "{} failed:\n{shortest}",
        failures.len()
    );
    // Second tables, stray quotation marks and remarks with numbers or commas are about a third.
    println!("{refused} of {logs} logs were refused");
    assert!(
        5 * refused < 2 * logs,
        "{refused} of {logs} logs were refused"
    );
}
