//! The methods of a fit. A sentence appears only if the model used what it describes.

use super::references::{
    GAO, HAGAN, LIBSVM, MACKAY, MINKA, MURRAY, RASMUSSEN, References, TOBIN, WILLIAMS,
};
use super::subject;
use crate::text::Fitted;
use filmfit::numbers::{counted, listing, rows};
use filmfit::table::without_unit;
use filmfit::validate::Validation;
use filmfit::{Kind, Model};
use itertools::Itertools;
use maud::Markup;

pub fn of_fit(model: &Model) -> Markup {
    let mut references = References::default();
    let mut sentences = vec![
        subject(model.data(), model.product_version()),
        kind_of_model(model, &mut references),
    ];
    sentences.extend(intervals(model));
    sentences.extend(limits(model, &mut references));
    sentences.extend(labels(model, &mut references));
    sentences.extend(bounds(model));
    sentences.extend(groups(model));
    sentences.extend(drift(model));
    sentences.extend(regimes(model));
    sentences.extend(suspects(model));
    sentences.extend(copula(model));
    sentences.push(validation(model));
    references.under(&sentences)
}

/// The names of the responses that pass the test, if any does.
fn responses_with(model: &Model, test: impl Fn(&Fitted) -> bool) -> Option<String> {
    let chosen = Fitted::all(model).filter(test);
    let names = chosen.map(|it| it.findings.quantity.bare()).collect_vec();
    (!names.is_empty()).then(|| listing(names))
}

fn has_numbers(model: &Model) -> bool {
    Fitted::all(model).any(|fitted| fitted.labels().is_none())
}

fn kind_of_model(model: &Model, references: &mut References) -> String {
    match model.settings().model {
        Kind::Gp => process(model, references),
        Kind::Network => format!(
            "The model is the mean of eight three-layer tanh networks, trained by the \
             Levenberg–Marquardt method {} with a weight penalty set by the evidence rule {}. \
             Intervals come from the linearised networks and their spread.",
            references.cite(HAGAN),
            references.cite(MACKAY)
        ),
        Kind::Paper => format!(
            "The model is the three-layer tanh network of {}, trained by the \
             Levenberg–Marquardt method {}, with widths chosen by training error.",
            references.cite(GAO),
            references.cite(HAGAN)
        ),
        Kind::Svr => format!(
            "The model is a Gaussian support vector regression {}, \
             tuned on five folds of its training runs.",
            references.cite(LIBSVM)
        ),
        Kind::Linear | Kind::Mean => String::from(
            "The model is linear, fitted by least squares with one indicator for each label.",
        ),
    }
}

fn process(model: &Model, references: &mut References) -> String {
    let process = references.cite(RASMUSSEN);
    let network = format!(
        "an infinitely wide three-layer network {}",
        references.cite(WILLIAMS)
    );
    let families = if model.has_rough_terms() {
        format!(
            "one of three covariances: smooth (Matérn 5/2), that of {network}, or rough (exponential)"
        )
    } else {
        format!("either {network} or Matérn 5/2 terms")
    };
    let drawn = if has_numbers(model) {
        "Their hyperparameters, a bend of each numeric factor and, for a response that is \
         never negative and spans over a tenth of its size, a Box–Cox power"
    } else {
        "Their hyperparameters and a bend of each numeric factor"
    };
    format!(
        "The model is a mixture of Gaussian processes {process} with linear and quadratic terms and \
         {families}. {drawn} were drawn by elliptical slice sampling {}.",
        references.cite(MURRAY)
    )
}

fn intervals(model: &Model) -> Option<String> {
    let settings = model.settings();
    let words = match settings.model {
        Kind::Gp if has_numbers(model) => {
            "Predictions are the mixture's median, and intervals its quantiles, with the noise of a new run."
        }
        Kind::Gp | Kind::Network => return None,
        _ if settings.validate => "Intervals follow Student's t with the held-out RMSE as scale.",
        _ => return None,
    };
    Some(words.to_owned())
}

fn limits(model: &Model, references: &mut References) -> Option<String> {
    let names = responses_with(model, |it| !it.response.limited_runs().is_empty())?;
    Some(format!(
        "Values of {names} beyond a limit were taken as censored, by a Tobit likelihood {} \
         with expectation propagation {}.",
        references.cite(TOBIN),
        references.cite(MINKA)
    ))
}

/// Outcomes, and failure.
fn labels(model: &Model, references: &mut References) -> Option<String> {
    let outcomes = responses_with(model, |it| it.labels().is_some())
        .map(|names| format!("the labels of {names}"));
    let failure = model.knows_failures().then(|| {
        let failed = counted(model.data().failed.len(), "failed run");
        format!("failure (from {failed})")
    });
    let subjects = outcomes.into_iter().chain(failure).collect_vec();
    (!subjects.is_empty()).then(|| {
        format!(
            "Chances for {} come from a Gaussian process with a probit link {}, \
             by expectation propagation {}.",
            subjects.join(" and for "),
            references.cite(RASMUSSEN),
            references.cite(MINKA)
        )
    })
}

fn bounds(model: &Model) -> Option<String> {
    let names = responses_with(model, |it| {
        let bounds = it.findings.bounds;
        bounds.lower.or(bounds.upper).is_some()
    })?;
    Some(format!(
        "Predictions of {names} were held within physical bounds."
    ))
}

fn groups(model: &Model) -> Option<String> {
    let described = Fitted::all(model).filter_map(|fitted| {
        let scatter = fitted.findings.discoveries.scatter.as_ref()?;
        let name = fitted.findings.quantity.bare();
        Some(format!("{name} by {}", without_unit(&scatter.name)))
    });
    let described = described.collect_vec();
    (!described.is_empty()).then(|| {
        format!(
            "Runs of one group shared a random error ({}), which intervals include for a new group.",
            listing(described)
        )
    })
}

fn drift(model: &Model) -> Option<String> {
    let names = responses_with(model, |it| it.findings.discoveries.drift.is_some())?;
    let order = model.data().circumstances.order.as_ref()?;
    Some(format!(
        "Drift of {names} along {} was modelled by a trend and a wandering term, \
         and predictions are for the next run.",
        without_unit(&order.name)
    ))
}

fn regimes(model: &Model) -> Option<String> {
    let names = responses_with(model, |it| it.findings.discoveries.regimes.is_some())?;
    Some(format!(
        "For {names}, each of two regimes had a process of its own, \
         and a probit process gave the chance of each regime."
    ))
}

fn suspects(model: &Model) -> Option<String> {
    let described = Fitted::all(model).filter_map(|fitted| {
        let suspects = &fitted.findings.discoveries.suspects;
        let named = rows(suspects.iter().map(|suspect| suspect.row));
        (!suspects.is_empty()).then(|| format!("{} in {named}", fitted.findings.quantity.bare()))
    });
    let described = described.collect_vec();
    (!described.is_empty()).then(|| {
        format!(
            "Values that the other runs did not bear out were set aside from the fit and the scores, \
             as probable slips or outliers: {}.",
            described.join("; ")
        )
    })
}

fn copula(model: &Model) -> Option<String> {
    let words = "For the chance of meeting several goals, the responses' errors were joined by a \
                 Gaussian copula, with correlations from the left-out residuals.";
    model.has_correlated_errors().then(|| words.to_owned())
}

fn validation(model: &Model) -> String {
    let validations = model.findings().iter();
    let validations = validations
        .filter_map(|findings| findings.validation.as_ref())
        .filter(|validation| validation.folds > 0);
    let ways = validations.map(folds).unique().collect_vec();
    if ways.is_empty() {
        return "It was not validated.".to_owned();
    }
    format!(
        "It was validated on {}, with every step of fitting repeated in each fold; \
         held-out predictions were pooled and then scored. \
         The uncertainty of each factor's effect is the jackknife's over folds.",
        ways.join(" or ")
    )
}

/// "10 folds of whole recipes".
fn folds(validation: &Validation) -> String {
    let count = counted(validation.folds, "fold");
    let groups =
        (validation.by_group.as_deref()).map(|name| format!("groups by {}", without_unit(name)));
    match (&validation.by_order, groups) {
        (Some(order), groups) => format!(
            "{count} of {}, each predicted only from runs earlier by {}",
            groups.map_or("consecutive runs".to_owned(), |it| format!("whole {it}")),
            without_unit(order)
        ),
        (None, Some(groups)) => format!("{count} of whole {groups}"),
        (None, None) => format!("{count} of whole recipes"),
    }
}
