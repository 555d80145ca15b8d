//! From the runs and the user's options to a space.

use super::constraint::LinearConstraint;
use super::mixture::mixtures;
use super::{Dial, Space, key};
use crate::dataset::{Dataset, Recipes};
use crate::error::{message, of_option, require};
use crate::message::Remedy;
use crate::numbers::range;
use crate::spec::{FactorRange, RecipeSettings};
use crate::table::names::split_lists;
use crate::{Message, Result, Table};
use itertools::Itertools;

impl Space {
    /// Labels that the settings or candidates bring are added to `data`, and so are notes.
    pub fn new(
        data: &mut Dataset,
        settings: &RecipeSettings,
        candidates: Option<&Table>,
    ) -> Result<Self> {
        let given = given_dials(data, settings)?;
        let required = settings.require.iter();
        let mut constraints = required
            .map(|constraint| LinearConstraint::new(constraint, data).map_err(of_option("require")))
            .try_collect()?;
        let candidates = candidates.map(|table| data.candidates(table)).transpose()?;
        if candidates.is_none() {
            keep_mixtures(data, &mut constraints);
        }
        let dials = all_dials(data, &given, candidates.as_ref())?;
        let same = split_lists(&data.factor_names(), &settings.same);
        let factors = data.factors.iter();
        let mut space = Self {
            categorical: factors.map(|factor| factor.levels.is_some()).collect(),
            same: same
                .into_iter()
                .map(|name| data.factor(name))
                .try_collect()?,
            weights: weights(data, &dials),
            controls: data.controls.clone(),
            is_complete: true,
            pool: Vec::new(),
            dials,
            constraints,
        };
        match &candidates {
            Some(recipes) => {
                let on_dials = recipes.iter().filter(|recipe| is_on(&given, recipe));
                space.pool = space.allowed(on_dials.map(<[f64]>::to_vec));
            }
            None => space.fill_pool(settings.seed),
        }
        require!(
            !space.pool.is_empty(),
            space.why_empty(candidates.is_some())
        );
        Ok(space)
    }

    fn why_empty(&self, has_candidates: bool) -> Message {
        let among = if has_candidates {
            "of the candidates"
        } else {
            "at all"
        };
        let constraints = self.constraints.iter();
        let constraints = constraints
            .map(|one| format!(" with {}", one.text))
            .join(" and");
        message!(
            Recipes,
            "no recipe is allowed: none {among} was found within the ranges and steps{constraints}"
        )
    }
}

/// For each factor, the dial that the user gave it.
fn given_dials(data: &mut Dataset, settings: &RecipeSettings) -> Result<Vec<Option<Dial>>> {
    let range_example = Remedy::like("ranges", "temperature=300..600:25");
    let ranged = dials_of(data, &settings.ranges, &range_example).map_err(of_option("ranges"))?;
    let fixed =
        dials_of(data, &settings.fix, &Remedy::like("fix", "hours=3")).map_err(of_option("fix"))?;
    let name = |factor: usize| &data.factors[factor].quantity.name;
    for (factor, dial) in &fixed {
        require!(
            dial.count() == 1,
            Message::about("fix", format!("gives {} one value; ", name(*factor)))
                .remedy(Remedy::change("ranges"))
                .then(" takes several")
        );
    }
    let mut dials = vec![None; data.factors.len()];
    for (factor, dial) in ranged.into_iter().chain(fixed) {
        require!(
            dials[factor].replace(dial).is_none(),
            message!(Option, "{} is limited twice; give it one ", name(factor))
                .remedy(Remedy::change("ranges"))
                .then(" or one ")
                .remedy(Remedy::change("fix"))
        );
    }
    Ok(dials)
}

/// Each factor that the ranges name, with its dial.
fn dials_of(
    data: &mut Dataset,
    ranges: &[FactorRange],
    example: &Remedy,
) -> Result<Vec<(usize, Dial)>> {
    let mut dials = Vec::new();
    for range in ranges {
        match range {
            FactorRange::Written(text) => {
                for (factor, values) in data.settings(std::slice::from_ref(text), example)? {
                    dials.push((factor, Dial::written(data, factor, values)?));
                }
            }
            FactorRange::Span {
                factor,
                low,
                high,
                step,
            } => {
                let factor = data.numeric_factor(factor)?;
                dials.push((factor, Dial::spanning(data, factor, (*low, *high), *step)?));
            }
            FactorRange::Numbers { factor, values } => {
                let factor = data.numeric_factor(factor)?;
                dials.push((factor, Dial::listed(&data.factors[factor], values.clone())?));
            }
            FactorRange::Labels { factor, labels } => {
                let factor = data.factor(factor)?;
                let codes = data.factors[factor].parse_adding(labels)?;
                dials.push((factor, Dial::listed(&data.factors[factor], codes)?));
            }
        }
    }
    Ok(dials)
}

/// Adds the sums that every run has kept, unless the user has constrained the same factors.
fn keep_mixtures(data: &mut Dataset, constraints: &mut Vec<LinearConstraint>) {
    for mixture in mixtures(data) {
        if constraints
            .iter()
            .any(|given| given.has_factors_of(&mixture))
        {
            continue;
        }
        data.notes.push(
            message!(Recipes, "Every run has {}, so that is kept; ", mixture.text)
                .remedy(Remedy::change("require"))
                .then(" with the same factors replaces it."),
        );
        constraints.push(mixture);
    }
}

/// A factor that was given no dial keeps to the candidates, or else to what was measured.
fn all_dials(
    data: &Dataset,
    given: &[Option<Dial>],
    candidates: Option<&Recipes>,
) -> Result<Vec<Dial>> {
    let dial = |(factor, given): (usize, &Option<Dial>)| {
        let dial = match (given, candidates) {
            (Some(dial), _) => dial.clone(),
            (None, Some(recipes)) => Dial::among(recipes.column(factor)),
            (None, None) => Dial::measured(data, factor),
        };
        let name = data.factors[factor].quantity.bare();
        require!(
            dial.count() > 0,
            message!(Recipes, "nothing says what {name} may be; add ")
                .remedy(Remedy::like("ranges", format!("{name}=300..600:25")))
                .then(" or ")
                .remedy(Remedy::like("ranges", format!("{name}=A,B")))
        );
        Ok(dial)
    };
    given.iter().enumerate().map(dial).collect()
}

/// 1 / range of each dial. A fixed factor takes the range of the runs, so that distances to them have a scale.
fn weights(data: &Dataset, dials: &[Dial]) -> Vec<f64> {
    let weight = |(factor, dial): (usize, &Dial)| {
        let runs = data.recipes.column(factor).filter(|_| dial.count() == 1);
        let (low, high) = range([dial.low(), dial.high()].into_iter().chain(runs));
        if high > low { 1.0 / (high - low) } else { 0.0 }
    };
    dials.iter().enumerate().map(weight).collect()
}

/// Whether each setting that applies is one of its dial's.
fn is_on(dials: &[Option<Dial>], recipe: &[f64]) -> bool {
    recipe.iter().zip(dials).all(|(&value, dial)| match dial {
        Some(dial) if !value.is_nan() => key(&[dial.nearest(value)]) == key(&[value]),
        _ => true,
    })
}
