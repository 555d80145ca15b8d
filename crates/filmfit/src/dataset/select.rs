//! From a table and the user's choice of columns to a dataset.

use super::{Dataset, Factor, Quantity, Recipes, Response, compare, gaps, quoted, syntax};
use crate::error::{input, require};
use crate::numbers::{plain, range};
use crate::table::{Column, ColumnKind, Table};
use crate::{Result, limits};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// Sums of squares of larger values overflow.
const LARGEST_VALUE: f64 = 1e100;

/// Which columns play which part. Each entry is a name, or names separated by commas.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Selection {
    /// The settings.
    pub factors: Vec<String>,
    /// The measured properties.
    pub responses: Vec<String>,
    /// Columns whose numbers are labels.
    pub categorical: Vec<String>,
    /// A column, such as the furnace load, whose runs must be held out together.
    pub group: Option<String>,
    /// Physical limits of responses, such as `coverage=0..100`.
    pub bounds: Vec<String>,
    /// Errors of measurement, such as `LIDT=15%` or `thickness=0.5`, for runs with no ± of their own.
    pub measurement_error: Vec<String>,
}

impl Selection {
    /// These factors and responses, and nothing else.
    pub fn new(factors: &[&str], responses: &[&str]) -> Self {
        let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        Self {
            factors: owned(factors),
            responses: owned(responses),
            ..Self::default()
        }
    }

    /// A guess at what is missing here, to show the user and never to act on: the last column of
    /// numbers is the response, and the other columns before it that vary are factors.
    pub fn complete(&self, table: &Table) -> Self {
        let chosen = table
            .select(&[&self.factors[..], &self.responses].concat())
            .unwrap_or_default();
        let varies =
            |column: &&Column| (1..table.rows.len()).any(|run| column.text(run) != column.text(0));
        let usable = |column: &&Column| {
            matches!(column.kind, ColumnKind::Number | ColumnKind::Category)
                && !is_among(column, &chosen)
        };
        let mut columns = table
            .columns
            .iter()
            .filter(usable)
            .filter(varies)
            .collect_vec();
        let mut guess = Self::default();
        if let Some(last) = columns
            .iter()
            .rposition(|column| column.kind == ColumnKind::Number)
            .filter(|_| self.responses.is_empty())
        {
            // Settings repeat and measurements do not, so columns before it that hardly repeat join it.
            let distinct = |column: &Column| {
                (0..table.rows.len().min(200))
                    .map(|run| column.text(run))
                    .unique()
                    .count()
            };
            let is_measured = |column: &&&Column| {
                column.kind == ColumnKind::Number
                    && 10 * distinct(column) >= 7 * table.rows.len().min(200)
            };
            let first = last - columns[..last].iter().rev().take_while(is_measured).count();
            let first = if first == 0 { last } else { first };
            guess.responses = columns
                .drain(first..)
                .take(last + 1 - first)
                .map(|column| table.unique_name(column))
                .collect();
        }
        if self.factors.is_empty() {
            guess.factors = columns
                .into_iter()
                .map(|column| table.unique_name(column))
                .collect();
        }
        guess
    }
}

pub(super) fn is_among(column: &Column, others: &[&Column]) -> bool {
    others.iter().any(|&other| std::ptr::eq(other, column))
}

impl Dataset {
    /// The chosen columns of `table`. Runs that lack a factor are left out and named in the notes.
    pub fn new(table: &Table, selection: &Selection) -> Result<Self> {
        require!(
            table.rows.len() <= limits::RUNS,
            "{} has {} runs, and the limit is {}",
            table.source.title(),
            table.rows.len(),
            limits::RUNS
        );
        let (inputs, outputs) = (
            table.select(&selection.factors)?,
            table.select(&selection.responses)?,
        );
        let labelled = table.select(&selection.categorical)?;
        require!(!inputs.is_empty(), "name at least one factor");
        require!(
            inputs.len() <= limits::FACTORS,
            "there are {} factors, and the limit is {}",
            inputs.len(),
            limits::FACTORS
        );
        require!(
            outputs.len() <= limits::RESPONSES,
            "there are {} responses, and the limit is {}",
            outputs.len(),
            limits::RESPONSES
        );
        let both = outputs
            .iter()
            .filter(|column| is_among(column, &inputs) || is_among(column, &labelled))
            .collect_vec();
        require!(
            both.is_empty(),
            "{} cannot be both a response and a factor or category",
            quoted(both.iter().map(|column| &column.name))
        );

        let read = inputs
            .iter()
            .map(|column| read_factor(table, column, is_among(column, &labelled)));
        let (factors, columns): (Vec<Factor>, Vec<Vec<f64>>) =
            read.process_results(|read| read.unzip())?;
        let recipes = Recipes::from_columns(&columns);
        let read = outputs
            .iter()
            .map(|column| read_response(table, column, &recipes));
        let mut data = Self {
            source: table.source.clone(),
            factors,
            controls: Vec::new(),
            rows: table.rows.clone(),
            responses: read.try_collect()?,
            recipes,
            groups: match &selection.group {
                Some(name) => {
                    let column = table.column(name)?;
                    let is_category = is_among(column, &inputs)
                        && (is_among(column, &labelled) || !table.holds_numbers(column));
                    require!(
                        !is_category,
                        "\"{}\" cannot be both a category and the group: no fold would know the label that it holds out",
                        column.name
                    );
                    table.labels(column)?.codes
                }
                None => Vec::new(),
            },
            failed: Vec::new(),
            left_out: None,
            notes: Vec::new(),
            has_shares_for_percentages: false,
        };
        data.set_bounds(&selection.bounds)?;
        data.set_errors(&selection.measurement_error)?;
        gaps::resolve(&mut data, table, &inputs, &outputs)?;
        Ok(data)
    }

    fn assigned_response<'a>(
        &mut self,
        text: &'a str,
        example: &str,
    ) -> Result<(&mut Response, &'a str)> {
        let (at, value) = syntax::assignment(text, &self.response_names(), "response", example)?;
        Ok((&mut self.responses[at], value))
    }

    fn set_bounds(&mut self, rules: &[String]) -> Result<()> {
        for rule in rules {
            let (response, text) = self.assigned_response(rule, "--bounds coverage=0..100")?;
            let bounds = syntax::bounds(text, &response.quantity)?;
            response.bounds = bounds;
            if let Some((run, &value)) = response
                .values()
                .iter()
                .find_position(|&&value| !value.is_nan() && bounds.hold(value) != value)
            {
                return Err(input!(
                    "row {} measured {}, which is outside --bounds {rule}",
                    self.rows[run],
                    plain(value)
                ));
            }
        }
        Ok(())
    }

    fn set_errors(&mut self, rules: &[String]) -> Result<()> {
        for rule in rules {
            let (response, text) =
                self.assigned_response(rule, "--measurement-error LIDT=15% or thickness=0.5")?;
            let share = text.strip_suffix('%');
            let size = syntax::amount(share.unwrap_or(text), &response.quantity)?.abs();
            match share {
                Some(_) => response.assume_relative_error(size / 100.0),
                None => response.assume_error(size),
            }
        }
        Ok(())
    }
}

pub(crate) fn quantity(table: &Table, column: &Column) -> Quantity {
    Quantity {
        name: table.unique_name(column),
        unit: column.unit_of_numbers().map(str::to_owned),
    }
}

fn check_sizes(table: &Table, column: &Column) -> Result<()> {
    let values = table.numbers(column)?;
    if let Some(run) = values.iter().position(|value| value.abs() > LARGEST_VALUE) {
        return Err(input!(
            "{} is beyond the limit of {LARGEST_VALUE:e}",
            table.quote(column, run)
        ));
    }
    let largest = range(values.iter().map(|value| value.abs())).1;
    require!(
        largest <= 0.0 || largest > 1.0 / LARGEST_VALUE,
        "every value of {} is under the limit of {:e}; use a smaller unit",
        column.name,
        1.0 / LARGEST_VALUE
    );
    Ok(())
}

fn read_factor(table: &Table, column: &Column, labelled: bool) -> Result<(Factor, Vec<f64>)> {
    let (name, quantity) = (&column.name, quantity(table, column));
    require!(
        column.kind != ColumnKind::Empty || labelled,
        "{}: the factor \"{name}\" has no values",
        table.source.title()
    );
    require!(
        column.kind != ColumnKind::Date || column.holds_times() || labelled,
        "\"{name}\" holds dates, which are not settings; use --group to hold each day's runs out together, or --categorical to treat them as labels"
    );
    if !labelled && (table.holds_numbers(column) || column.holds_times()) {
        check_sizes(table, column)?;
        return Ok((
            Factor {
                quantity,
                levels: None,
            },
            table.numbers(column)?.to_vec(),
        ));
    }
    require!(
        column.kind != ColumnKind::Identifier || labelled,
        "\"{name}\" gives every run a name of its own, so nothing can be learned from it; leave it out"
    );
    let labels = table.labels(column)?;
    require!(
        labels.levels.len() <= limits::LEVELS,
        "\"{name}\" has {} levels, and the limit is {}",
        labels.levels.len(),
        limits::LEVELS
    );
    Ok((
        Factor {
            quantity,
            levels: Some(labels.levels),
        },
        labels.codes,
    ))
}

fn read_response(table: &Table, column: &Column, recipes: &Recipes) -> Result<Response> {
    check_sizes(table, column)?;
    let is_replicate = |run: usize| compare(recipes.get(run), recipes.get(run - 1)).is_eq();
    let values = table.measurements(column, is_replicate)?;
    let errors = column.measurement_errors();
    Ok(Response::new(quantity(table, column), &values, &errors))
}
