//! The runs to do next.

use super::batch::Batch;
use super::objective::Objective;
use super::{Suggestions, check_count};
use crate::dataset::{Dataset, Sample};
use crate::design::blank;
use crate::error::{message, require};
use crate::fit::{Findings, Model, Predictions};
use crate::message::Remedy;
use crate::numbers::{counted, listing, range, varies};
use crate::space::Space;
use crate::spec::{FitSettings, Goal, Kind, RecipeSettings, Selection, Spec};
use crate::table::names;
use crate::validate::Verdict;
use crate::{DEFAULT_LEVEL, Message, Progress, Result, Table};
use itertools::Itertools;

/// Measured recipes from which suggestions use a model.
const FEWEST_RECIPES: usize = 4;
/// A first design has two runs for each factor and two more, and at least this many.
const SMALLEST_DESIGN: usize = 8;

/// The next runs to do, by the model that [`fit`](crate::fit()) makes of the same spec. The goals' columns
/// join the responses. With no table, or under four measured recipes, the runs are a space-filling
/// design. `candidates` lists the possible runs.
pub fn suggest(
    table: Option<&Table>,
    candidates: Option<&Table>,
    spec: &Spec,
    progress: &dyn Progress,
) -> Result<Suggestions> {
    let settings = &RecipeSettings {
        seed: spec.fit.seed,
        ..spec.recipes.clone()
    };
    let mut data = match table {
        Some(table) => runs_so_far(table, spec)?,
        None => blank(spec, candidates)?,
    };
    let objectives = Objective::of_goals(&settings.goals, &data)?;
    let space = Space::new(&mut data, settings, candidates)?;
    let knowledge = Knowledge::of(&data, &objectives);
    let count = check_count(
        settings
            .count
            .unwrap_or_else(|| knowledge.default_count(&data, &space)),
    )?;

    let mut batch = Batch::new(space, &data, count, settings.seed);
    let mut notes = Vec::new();
    let predictions = match knowledge.why_no_model() {
        Some(note) => {
            notes.push(note);
            batch.fill_by_spacing(&data);
            Predictions::of_no_response(&data, batch.recipes())
        }
        None => {
            drop_unlearnable(&mut data);
            // The responses may have other places now.
            let objectives = Objective::of_goals(&settings.goals, &data)?;
            let model = fit_over(&data, &batch.space, spec, progress)?;
            notes.extend(choose_runs(&mut batch, &model, &objectives, progress)?);
            notes.extend(model.cautions());
            model.predict_recipes(batch.recipes(), DEFAULT_LEVEL, progress)?
        }
    };
    if batch.chosen.len() < count {
        notes.push(no_room(count, batch.chosen.len()));
    }
    let runs = batch.chosen.into_iter();
    let reasons = runs
        .map(|run| run.reason + &untried_labels(&data, &run.recipe))
        .collect();
    Ok(Suggestions::new(
        predictions,
        reasons,
        notes,
        data,
        table,
        settings.seed,
    ))
}

/// The chosen columns, with those of the goals first among the responses.
fn runs_so_far(table: &Table, spec: &Spec) -> Result<Dataset> {
    let columns = table.names();
    let column_of = |goal: &Goal| {
        let found = names::find(&columns, goal.among(&columns).response(), "column");
        let at = found.map_err(|error| goal.unknown(error, &columns))?;
        Ok(table.unique_name(&table.columns[at]))
    };
    let mut responses = spec
        .recipes
        .goals
        .iter()
        .map(column_of)
        .collect::<Result<Vec<_>>>()?;
    responses.extend(spec.columns.responses.iter().cloned());
    require!(
        !responses.is_empty(),
        message!(Option, "say what the runs are for: a goal such as ")
            .remedy(Remedy::like("goals", "max thickness"))
            .then(", or ")
            .remedy(Remedy::like("responses", "NAME"))
            .then(" for a better model of it")
    );
    let selection = Selection {
        responses,
        ..spec.columns.clone()
    };
    Dataset::new(table, &selection)
}

/// The responses that the runs are for: those of the objectives, or all if there is none.
fn needed_responses(data: &Dataset, objectives: &[Objective]) -> Vec<usize> {
    let is_named = |response: usize| objectives.iter().any(|one| one.response == response);
    let all = 0..data.responses.len();
    all.filter(|&at| objectives.is_empty() || is_named(at))
        .collect()
}

fn is_learnable(sample: &Sample) -> bool {
    let exact = sample.subset(&sample.exact_runs().collect_vec());
    exact.exact_replicates().len() >= FEWEST_RECIPES
}

fn drop_unlearnable(data: &mut Dataset) {
    for response in (0..data.responses.len()).rev() {
        if !is_learnable(&data.sample(response)) {
            data.responses.remove(response);
        }
    }
}

/// What the runs so far can teach about the needed responses.
#[derive(Clone, Copy, PartialEq)]
enum Knowledge {
    TooFewRuns,
    NoVariation,
    Enough,
}

impl Knowledge {
    fn of(data: &Dataset, objectives: &[Objective]) -> Self {
        let needed = needed_responses(data, objectives).into_iter();
        let samples = needed.map(|response| data.sample(response)).collect_vec();
        if samples.is_empty() || !samples.iter().all(is_learnable) {
            Self::TooFewRuns
        } else if samples
            .iter()
            .any(|sample| varies(range(sample.y.iter().copied())))
        {
            Self::Enough
        } else {
            Self::NoVariation
        }
    }

    /// One run, or what is missing of a first design.
    fn default_count(self, data: &Dataset, space: &Space) -> usize {
        if self != Self::TooFewRuns {
            return 1;
        }
        let design = (2 * space.dimensions() + 2).max(SMALLEST_DESIGN);
        design.saturating_sub(data.rows.len()).max(1)
    }

    fn why_no_model(self) -> Option<Message> {
        let cause = match self {
            Self::TooFewRuns => format!("A model needs {FEWEST_RECIPES} measured recipes"),
            Self::NoVariation => "The response has been the same in every run".to_owned(),
            Self::Enough => return None,
        };
        Some(message!(
            Runs,
            "{cause}, so these runs are only exploring: they are spread evenly over what is allowed."
        ))
    }
}

/// The user's model, with the factors scaled over the space as well as the runs.
fn fit_over(data: &Dataset, space: &Space, spec: &Spec, progress: &dyn Progress) -> Result<Model> {
    let dials = space.dials.iter().enumerate();
    let ranges = dials
        .map(|(factor, dial)| {
            range(
                [dial.low(), dial.high()]
                    .into_iter()
                    .chain(data.recipes.column(factor)),
            )
        })
        .collect_vec();
    let fit = |validate: bool| {
        let settings = FitSettings {
            validate,
            ..spec.fit.clone()
        };
        Model::over(data.clone(), &ranges, &settings, progress)
    };
    // A Gaussian process of numbers has intervals and a quick test of evidence, unless it has found
    // groups, drift or regimes.
    let has_labels = data
        .responses
        .iter()
        .any(|response| response.levels.is_some());
    if !spec.fit.validate || spec.fit.model != Kind::Gp || has_labels {
        return fit(spec.fit.validate);
    }
    let model = fit(false)?;
    let mut processes = (0..data.responses.len()).filter_map(|at| model.learned(at).process());
    if processes.all(|process| process.is_plain()) {
        Ok(model)
    } else {
        fit(true)
    }
}

/// Fills the batch, and gives notes where the model is not what chose the runs, or should not be trusted.
fn choose_runs(
    batch: &mut Batch,
    model: &Model,
    objectives: &[Objective],
    progress: &dyn Progress,
) -> Result<Vec<Message>> {
    let data = model.data();
    if objectives.is_empty() && model.settings().model != Kind::Gp {
        batch.fill_by_spacing(data);
        return Ok(vec![message!(
            Model,
            "Only a Gaussian process can say which run would teach it most, so these runs are spread evenly over what is allowed."
        )]);
    }
    let mut unproven = Vec::new();
    let mut notes = Vec::new();
    for response in needed_responses(data, objectives) {
        if !model.shows_evidence(response)? {
            unproven.push(data.responses[response].quantity.bare());
        }
        notes.extend(from_validation(&model.findings()[response]));
    }
    batch.fill_by_model(model, objectives, progress)?;
    if !unproven.is_empty() {
        for run in &mut batch.chosen {
            run.reason = "only exploring".to_owned();
        }
        let names = listing(unproven);
        let note = message!(Model, "The model shows no evidence yet for {names}, ");
        notes.insert(
            0,
            note.then("so these runs are only exploring: they test its first guess."),
        );
    }
    Ok(notes)
}

/// That too little could be held out for a verdict, or that another kind of model did better.
fn from_validation(findings: &Findings) -> Option<Message> {
    let validation = findings.validation.as_ref()?;
    let name = findings.quantity.bare();
    if validation.verdict == Verdict::TooFew {
        let count = validation.held_out_recipes;
        return Some(message!(
            Model,
            "A verdict on {name} needs 5 recipes or groups to hold out, and there are {count}."
        ));
    }
    let better = Remedy::set("model", validation.better?);
    Some(
        message!(Model, "For {name}, ")
            .remedy(better)
            .then(" did clearly better on held-out runs."),
    )
}

fn no_room(asked: usize, found: usize) -> Message {
    let left = counted(found, "allowed recipe");
    message!(
        Recipes,
        "You asked for {asked}, and there is room for {left} that no run has had. Widen a "
    )
    .remedy(Remedy::change("ranges"))
    .then(", or repeat a run as a replicate.")
}

/// "; atmosphere Ar is untried" for each label of the recipe that no run has had.
fn untried_labels(data: &Dataset, recipe: &[f64]) -> String {
    let mut words = String::new();
    for (at, (factor, &value)) in data.factors.iter().zip(recipe).enumerate() {
        let is_label = factor.levels.is_some() && !value.is_nan();
        if is_label && !data.rows.is_empty() && !data.recipes.column(at).contains(&value) {
            words += &format!(
                "; {} {} is untried",
                factor.quantity.bare(),
                factor.show(value)
            );
        }
    }
    words
}
