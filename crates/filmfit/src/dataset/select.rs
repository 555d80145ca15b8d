//! From a table and the user's choice of columns to a dataset.

use super::syntax::check_range;
use super::{
    Bounds, Circumstances, Dataset, Factor, Observation, Quantity, Recipes, Response, compare,
    gaps, notes, outcome, quoted, structure,
};
use crate::error::{message, of_option, require};
use crate::limits::LARGEST_VALUE;
use crate::message::Remedy;
use crate::numbers::{plain, range};
use crate::spec::syntax::with_hint_for_several;
use crate::spec::{Amount, MeasurementError, ResponseBounds, Selection};
use crate::table::{Column, ColumnKind, Table};
use crate::{Result, limits};
use itertools::Itertools;

pub(super) fn is_among(column: &Column, others: &[&Column]) -> bool {
    others.iter().any(|&other| std::ptr::eq(other, column))
}

/// The columns that a selection names.
pub(super) struct Chosen<'a> {
    pub factors: Vec<&'a Column>,
    pub responses: Vec<&'a Column>,
    labelled: Vec<&'a Column>,
}

impl<'a> Chosen<'a> {
    fn new(table: &'a Table, selection: &Selection) -> Result<Self> {
        let chosen = Self {
            factors: table.select(&selection.factors)?,
            responses: table.select(&selection.responses)?,
            labelled: table.select(&selection.categorical)?,
        };
        require!(
            !chosen.factors.is_empty(),
            Option,
            "name at least one factor"
        );
        check_count(chosen.factors.len(), limits::FACTORS, "factors")?;
        check_count(chosen.responses.len(), limits::RESPONSES, "responses")?;
        let is_factor = |column: &&&Column| is_among(column, &chosen.factors);
        let both = chosen.responses.iter().filter(is_factor).collect_vec();
        require!(
            both.is_empty(),
            Column,
            "{} cannot be both a response and a factor",
            quoted(both.iter().map(|column| &column.name))
        );
        Ok(chosen)
    }

    pub fn is_labelled(&self, column: &Column) -> bool {
        is_among(column, &self.labelled)
    }

    /// Whether it is neither a factor nor a response.
    pub fn is_unused(&self, column: &Column) -> bool {
        !is_among(column, &self.factors) && !is_among(column, &self.responses)
    }
}

fn check_count(count: usize, limit: usize, what: &str) -> Result<()> {
    require!(
        count <= limit,
        Size,
        "there are {count} {what}, and the limit is {limit}"
    );
    Ok(())
}

impl Dataset {
    /// The chosen columns of `table`. Runs that lack a factor are left out and named in the notes.
    pub fn new(table: &Table, selection: &Selection) -> Result<Self> {
        require!(
            table.rows.len() <= limits::RUNS,
            Size,
            "{} has {} runs, and the limit is {}",
            table.source.title(),
            table.rows.len(),
            limits::RUNS
        );
        let chosen = Chosen::new(table, selection)?;
        let factor = |column: &&Column| read_factor(table, column, chosen.is_labelled(column));
        let (factors, settings): (Vec<Factor>, Vec<Vec<f64>>) =
            chosen.factors.iter().map(factor).collect::<Result<_>>()?;
        let recipes = Recipes::from_columns(&settings);
        let response =
            |column: &&Column| read_response(table, column, chosen.is_labelled(column), &recipes);
        let mut data = Self {
            source: table.source.clone(),
            factors,
            controls: Vec::new(),
            rows: table.rows.clone(),
            responses: chosen.responses.iter().map(response).try_collect()?,
            recipes,
            circumstances: Circumstances::default(),
            failed: Vec::new(),
            left_out: None,
            notes: Vec::new(),
            has_shares_for_percentages: false,
        };
        for bounds in &selection.bounds {
            data.set_bounds(bounds).map_err(of_option("bounds"))?;
        }
        for error in &selection.measurement_error {
            data.set_error(error)
                .map_err(of_option("measurement_error"))?;
        }
        let kept = gaps::resolve(&mut data, table, &chosen)?;
        data.responses.iter().try_for_each(check_some_exact)?;
        data.circumstances = structure::circumstances(&data, table, &kept, &chosen, selection)?;
        notes::add(&mut data);
        if let Some(order) = &mut data.circumstances.order
            && let Some(run) = order.mend_far_time()
        {
            data.notes
                .push(notes::about_far_time(&order.name, data.rows[run]));
        }
        Ok(data)
    }

    /// The place of the response of numbers to which an option gives `what`.
    fn assigned_response(&self, name: &str, what: &str) -> Result<usize> {
        let at = self
            .response(name)
            .map_err(|error| with_hint_for_several(error, name))?;
        let response = &self.responses[at];
        require!(
            response.levels.is_none(),
            Option,
            "{} has labels, and only numbers can have {what}",
            response.quantity.name
        );
        Ok(at)
    }

    fn set_bounds(&mut self, given: &ResponseBounds) -> Result<()> {
        let at = self.assigned_response(&given.response, "bounds")?;
        let response = &mut self.responses[at];
        let end = |end: &Option<Amount>| {
            end.as_ref()
                .map(|end| response.quantity.value_of(end))
                .transpose()
        };
        let bounds = Bounds {
            lower: end(&given.lower)?,
            upper: end(&given.upper)?,
        };
        if let Some(ends) = bounds.lower.zip(bounds.upper) {
            check_range(ends, None, &response.quantity.name)?;
        }
        response.bounds = Some(bounds);
        for (value, &row) in response.values().into_iter().zip(&self.rows) {
            require!(
                value.is_nan() || bounds.hold(value) == value,
                message!(
                    Cell,
                    "row {row} measured {}, which is outside ",
                    plain(value)
                )
                .remedy(Remedy::like("bounds", given))
                .at(|place| place.rows = vec![row])
            );
        }
        Ok(())
    }

    fn set_error(&mut self, given: &MeasurementError) -> Result<()> {
        let at = self.assigned_response(&given.response, "a measurement error")?;
        let response = &mut self.responses[at];
        if given.size.is_percent() {
            let percent = response.quantity.value_of(&given.size.value.into())?;
            response.assume_relative_error(percent.abs() / 100.0);
        } else {
            response.assume_error(response.quantity.value_of(&given.size)?.abs());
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

pub(super) fn check_sizes(table: &Table, column: &Column, values: &[f64]) -> Result<()> {
    if let Some(run) = values.iter().position(|value| value.abs() > LARGEST_VALUE) {
        let fault = format!("is beyond the limit of {LARGEST_VALUE:e}");
        return Err(table.about_cell(column, run).then(fault).into());
    }
    let largest = range(values.iter().map(|value| value.abs())).1;
    require!(
        largest <= 0.0 || largest > 1.0 / LARGEST_VALUE,
        Size,
        "every value of {} is under the limit of {:e}; use a smaller unit",
        column.name,
        1.0 / LARGEST_VALUE
    );
    Ok(())
}

fn read_factor(table: &Table, column: &Column, labelled: bool) -> Result<(Factor, Vec<f64>)> {
    let name = &column.name;
    let quantity = quantity(table, column);
    require!(
        column.kind != ColumnKind::Empty || labelled,
        Column,
        "{}: the factor \"{name}\" has no values",
        table.source.title()
    );
    require!(
        column.kind != ColumnKind::Date || column.holds_times() || labelled,
        message!(
            Column,
            "\"{name}\" holds dates, which are not settings; use "
        )
        .remedy(Remedy::change("group"))
        .then(" to hold each day's runs out together, or ")
        .remedy(Remedy::change("categorical"))
        .then(" to treat them as labels")
        .at(|place| place.column = Some(name.clone()))
    );
    if !labelled && (table.holds_numbers(column) || column.holds_times()) {
        let values = table.numbers(column)?;
        check_sizes(table, column, values)?;
        return Ok((
            Factor {
                quantity,
                levels: None,
            },
            values.to_vec(),
        ));
    }
    require!(
        column.kind != ColumnKind::Identifier || labelled,
        Column,
        "\"{name}\" gives every run a name of its own, so nothing can be learned from it; leave it out"
    );
    let labels = table.labels(column)?;
    require!(
        labels.levels.len() <= limits::LEVELS,
        Size,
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

fn read_response(
    table: &Table,
    column: &Column,
    labelled: bool,
    recipes: &Recipes,
) -> Result<Response> {
    let is_replicate = |run: usize| compare(recipes.get(run), recipes.get(run - 1)).is_eq();
    if labelled || column.holds_only_labels() {
        return outcome::read(table, column, is_replicate);
    }
    let values = table.measurements(column, is_replicate)?;
    check_sizes(table, column, &values)?;
    let errors = column.measurement_errors();
    let mut response = Response::new(quantity(table, column), &values, &errors);
    for (run, observation) in response.observations_mut().enumerate() {
        *observation = observation.on_side(column.side(run));
    }
    response.whole = response.quantity.whole();
    Ok(response)
}

/// Limits alone give a response no scale.
fn check_some_exact(response: &Response) -> Result<()> {
    let is_exact = |observation| matches!(observation, Observation::Exact { .. });
    let name = &response.quantity.name;
    require!(
        response.limited_runs().is_empty() || response.observations().any(is_exact),
        message!(
            Column,
            "{name} has only limits, and no exact value to fit; add a run that gives one, or use "
        )
        .remedy(Remedy::set("categorical", name))
        .then(" to treat the limits as labels")
        .at(|place| place.column = Some(name.clone()))
    );
    Ok(())
}
