//! A methods paragraph, written from the settings and results, with its references.

use filmfit::numbers::{counted, listing};
use filmfit::spec::{HoldOut, StudySettings};
use filmfit::study::Study;
use filmfit::{Dataset, Kind, Model, SearchSettings, WidthRule};
use itertools::Itertools;
use maud::{Markup, html};

const GAO: &str = "M. Gao, C. Yin, J. Shao and M. Zhu, Neural network modeling and prediction of HfO₂ thin film properties tuned by thermal annealing, High Power Laser Science and Engineering (2024).";
const HAGAN: &str = "M. T. Hagan and M. B. Menhaj, Training feedforward networks with the Marquardt algorithm, IEEE Transactions on Neural Networks 5, 989 (1994).";
const LIBSVM: &str = "C.-C. Chang and C.-J. Lin, LIBSVM: a library for support vector machines, ACM Transactions on Intelligent Systems and Technology 2, 27 (2011).";
const RASMUSSEN: &str = "C. E. Rasmussen and C. K. I. Williams, Gaussian Processes for Machine Learning (MIT Press, 2006).";
const WILLIAMS: &str = "C. K. I. Williams, Computing with infinite networks, Advances in Neural Information Processing Systems 9 (1997).";
const MURRAY: &str = "I. Murray, R. P. Adams and D. J. C. MacKay, Elliptical slice sampling, Proceedings of AISTATS 13 (2010).";
const MACKAY: &str = "D. J. C. MacKay, A practical Bayesian framework for backpropagation networks, Neural Computation 4, 448 (1992).";

/// Numbers references as they are cited.
#[derive(Default)]
struct References(Vec<&'static str>);

impl References {
    /// The reference's number, in brackets.
    fn cite(&mut self, reference: &'static str) -> String {
        self.0.push(reference);
        format!("[{}]", self.0.len())
    }

    /// The sentences as one paragraph, with the list of references under it.
    fn under(self, sentences: &[String]) -> Markup {
        html! {
            p { (sentences.join(" ")) }
            ol .aside {
                @for reference in self.0 { li { (reference) } }
            }
        }
    }
}

pub(super) fn of_study(study: &Study) -> Markup {
    let search = &study.settings.search;
    let spread = study.responses[0].linear.spread.as_ref();
    let mut references = References::default();
    let sentences = [
        subject(&study.data, filmfit::VERSION),
        study_scaling(&mut references),
        study_training(search, &mut references),
        study_selection(search),
        study_baselines(&mut references),
        study_validation(&study.settings, spread.map(|spread| spread.splits.len())),
    ];
    references.under(&sentences)
}

pub(super) fn of_fit(model: &Model) -> Markup {
    let settings = model.settings();
    let mut references = References::default();
    let mut sentences = vec![
        subject(model.data(), model.product_version()),
        fit_model(settings.model, &mut references),
    ];
    let has_own_intervals = matches!(settings.model, Kind::Gp | Kind::Network);
    if settings.validate && !has_own_intervals {
        sentences.push("Intervals follow Student's t with the held-out RMSE as scale.".to_owned());
    }
    sentences.push(fit_validation(model));
    references.under(&sentences)
}

fn subject(data: &Dataset, version: &str) -> String {
    let responses = listing(
        data.responses
            .iter()
            .map(|response| response.quantity.bare()),
    );
    let factors = listing(data.factors.iter().map(|factor| factor.quantity.bare()));
    let measured = (0..data.rows.len()).filter(|&run| data.is_measured(run));
    let noun = if data.source.synthetic {
        "synthetic run"
    } else {
        "run"
    };
    let runs = counted(measured.count(), noun);
    format!(
        "We modelled {responses} as a function of {factors}, from {runs}, with filmfit {version}."
    )
}

fn study_scaling(references: &mut References) -> String {
    format!(
        "Following {}, factors and response were scaled to [−1, 1] on the training runs, \
         with labels as integer codes.",
        references.cite(GAO)
    )
}

fn study_training(search: &SearchSettings, references: &mut References) -> String {
    let early_stop = match search.patience {
        0 => String::new(),
        epochs => format!(", or until {epochs} epochs gained under 1 %"),
    };
    format!(
        "Tanh networks with {depths} hidden layers were trained by the Levenberg–Marquardt \
         method {hagan} from {starts} for each shape, for at most {epochs} epochs, \
         to a mean squared error of {loss_goal:e}{early_stop}.",
        depths = listing(search.depths.clone()),
        hagan = references.cite(HAGAN),
        starts = counted(search.restarts, "Nguyen–Widrow start"),
        epochs = search.epochs,
        loss_goal = search.loss_goal,
    )
}

fn study_selection(search: &SearchSettings) -> String {
    let deeper_shapes = match search.width_rule {
        Some(WidthRule::Total) => "whose units total L",
        Some(WidthRule::Cap) => "with at most L units a layer",
        None => "whose units total L or, where L ≤ 5, with at most L units a layer",
    };
    let shapes = match &search.widths {
        Some(widths) => format!(
            "Every shape with widths from {} to {} was tried",
            widths.start(),
            widths.end()
        ),
        None => format!(
            "The best single width L was chosen from round(√(inputs + 1)) + 1 to 10, \
             and deeper networks from every shape {deeper_shapes}"
        ),
    };
    format!(
        "{shapes}; the lowest training MAE won, \
         and among networks that reached the goal, the fewest weights."
    )
}

fn study_baselines(references: &mut References) -> String {
    format!(
        "The baselines were least squares and Gaussian support vector regression {} \
         with C = IQR/1.349, ε = IQR/13.49 and a kernel scale of 1.",
        references.cite(LIBSVM)
    )
}

/// `splits` is their number, where there are several.
fn study_validation(settings: &StudySettings, splits: Option<usize>) -> String {
    let choice = if let Some(column) = &settings.split_column {
        format!("The column {column} named the validation runs")
    } else if let Some(column) = &settings.stratify {
        format!("Validation runs were drawn at random, equally from each {column}")
    } else {
        "Validation runs were drawn at random".to_owned()
    };
    match (settings.validation, splits) {
        (HoldOut::None, _) => "No run was held out.".to_owned(),
        (HoldOut::LeaveOneOut, _) => String::from(
            "Each run but a control was held out in turn, with the scaling and search repeated.",
        ),
        (_, Some(splits)) => {
            format!("{choice}, and the whole procedure was run on {splits} splits.")
        }
        (_, None) => format!("{choice}."),
    }
}

fn fit_model(kind: Kind, references: &mut References) -> String {
    match kind {
        Kind::Gp => format!(
            "The model is a mixture of Gaussian processes {} with linear and quadratic terms and \
             either an infinitely wide three-layer network {} or Matérn 5/2 terms. \
             Their hyperparameters, a bend of each numeric factor and, for a response that is \
             never negative and spans over a tenth of its size, a Box–Cox power were drawn by \
             elliptical slice sampling {}. Predictions are the mixture's median, and intervals \
             its quantiles, with the noise of a new run.",
            references.cite(RASMUSSEN),
            references.cite(WILLIAMS),
            references.cite(MURRAY)
        ),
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

fn fit_validation(model: &Model) -> String {
    let fold_counts = model
        .findings()
        .iter()
        .filter_map(|findings| Some(findings.validation.as_ref()?.folds))
        .sorted()
        .dedup()
        .collect_vec();
    if fold_counts.iter().all(|&folds| folds == 0) {
        return "It was not validated.".to_owned();
    }
    let units = if model.data().circumstances.stated_grouping().is_none() {
        "recipes"
    } else {
        "groups of runs"
    };
    format!(
        "It was validated on {} folds of whole {units}, with every step of fitting repeated in \
         each fold; held-out predictions were pooled and then scored. \
         The uncertainty of each factor's effect is the jackknife's over those folds.",
        fold_counts.iter().join(" or ")
    )
}
