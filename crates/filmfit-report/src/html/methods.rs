//! A methods paragraph, written from the settings and results, with its references.

use filmfit::numbers::{counted, listing};
use filmfit::study::{HoldOut, Study};
use filmfit::{Dataset, Kind, Model, WidthRule};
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
    fn cite(&mut self, reference: &'static str) -> String {
        self.0.push(reference);
        format!("[{}]", self.0.len())
    }

    fn after(self, paragraph: &str) -> Markup {
        html! { p { (paragraph) } ol .aside { @for reference in self.0 { li { (reference) } } } }
    }
}

fn subject(data: &Dataset, version: &str) -> String {
    let (responses, factors) = (
        listing(data.responses.iter().map(|r| r.quantity.bare())),
        listing(data.factors.iter().map(|f| f.quantity.bare())),
    );
    let runs = (0..data.rows.len())
        .filter(|&run| data.is_measured(run))
        .count();
    let kind = if data.source.synthetic {
        "synthetic run"
    } else {
        "run"
    };
    format!(
        "We modelled {responses} as a function of {factors}, from {}, with filmfit {version}.",
        counted(runs, kind)
    )
}

pub(super) fn of_study(study: &Study) -> Markup {
    let (mut references, settings, search) = (
        References::default(),
        &study.settings,
        &study.settings.search,
    );
    let widths = match (&search.widths, search.width_rule) {
        (Some(widths), _) => format!(
            "Every shape with widths from {} to {} was tried",
            widths.start(),
            widths.end()
        ),
        (None, rule) => {
            let deeper = match rule {
                Some(WidthRule::Total) => "whose units total L",
                Some(WidthRule::Cap) => "with at most L units a layer",
                None => "whose units total L or, where L ≤ 5, with at most L units a layer",
            };
            format!(
                "The best single width L was chosen from round(√(inputs + 1)) + 1 to 10, and deeper networks from every shape {deeper}"
            )
        }
    };
    let stall = if search.patience > 0 {
        format!(", or until {} epochs gained under 1 %", search.patience)
    } else {
        String::new()
    };
    let splits = study.responses[0]
        .linear
        .spread
        .as_ref()
        .map(|spread| {
            format!(
                ", and the whole procedure was run on {} splits",
                spread.splits.len()
            )
        })
        .unwrap_or_default();
    let validation = match (
        settings.validation,
        &settings.split_column,
        &settings.stratify,
    ) {
        (HoldOut::None, ..) => "No run was held out".to_owned(),
        (HoldOut::LeaveOneOut, ..) => {
            "Each run but a control was held out in turn, with the scaling and search repeated"
                .to_owned()
        }
        (_, Some(column), _) => format!("The column {column} named the validation runs{splits}"),
        (_, _, Some(column)) => {
            format!("Validation runs were drawn at random, equally from each {column}{splits}")
        }
        _ => format!("Validation runs were drawn at random{splits}"),
    };
    let paragraph = format!(
        "{} Following {}, factors and response were scaled to [−1, 1] on the training runs, with labels as integer codes. Tanh networks with {} hidden layers \
         were trained by the Levenberg–Marquardt method {} from {} for each shape, for at most {} epochs, to a mean squared error of {:e}{stall}. {widths}; the lowest training MAE won, \
         and among networks that reached the goal, the fewest weights. The baselines were least squares and Gaussian support vector regression {} with \
         C = IQR/1.349, ε = IQR/13.49 and a kernel scale of 1. {validation}.",
        subject(&study.data, filmfit::VERSION),
        references.cite(GAO),
        listing(search.depths.clone()),
        references.cite(HAGAN),
        counted(search.restarts, "Nguyen–Widrow start"),
        search.epochs,
        search.loss_goal,
        references.cite(LIBSVM)
    );
    references.after(&paragraph)
}

pub(super) fn of_fit(model: &Model) -> Markup {
    let (mut references, chosen) = (References::default(), model.settings().model);
    let borrowed = if model.settings().validate {
        " Intervals follow Student's t with the held-out RMSE as scale."
    } else {
        ""
    };
    let method = match chosen {
        Kind::Gp => format!(
            "The model is a mixture of Gaussian processes {} with linear and quadratic terms and either an infinitely wide three-layer network {} or Matérn 5/2 terms. \
             Their hyperparameters, a bend of each numeric factor and, for a response that is never negative and spans over a tenth of its size, a Box–Cox power were drawn by \
             elliptical slice sampling {}. Predictions are the mixture's median, and intervals its quantiles, with the noise of a new run.",
            references.cite(RASMUSSEN),
            references.cite(WILLIAMS),
            references.cite(MURRAY)
        ),
        Kind::Network => format!(
            "The model is the mean of eight three-layer tanh networks, trained by the Levenberg–Marquardt method {} with a weight penalty set by the evidence rule {}. \
             Intervals come from the linearised networks and their spread.",
            references.cite(HAGAN),
            references.cite(MACKAY)
        ),
        Kind::Paper => format!(
            "The model is the three-layer tanh network of {}, trained by the Levenberg–Marquardt method {}, with widths chosen by training error.{borrowed}",
            references.cite(GAO),
            references.cite(HAGAN)
        ),
        Kind::Svr => format!(
            "The model is a Gaussian support vector regression {}, tuned on five folds of its training runs.{borrowed}",
            references.cite(LIBSVM)
        ),
        Kind::Linear | Kind::Mean => {
            format!(
                "The model is linear, fitted by least squares with one indicator for each label.{borrowed}"
            )
        }
    };
    let folds = model
        .findings()
        .iter()
        .filter_map(|findings| Some(findings.validation.as_ref()?.folds))
        .sorted()
        .dedup()
        .collect_vec();
    let unit = if model.data().groups.is_empty() {
        "recipes"
    } else {
        "groups of runs"
    };
    let validation = match folds[..] {
        [] | [0] => "It was not validated.".to_owned(),
        _ => format!(
            "It was validated on {} folds of whole {unit}, with every step of fitting repeated in each fold; held-out predictions were pooled and then scored. \
             The uncertainty of each factor's effect is the jackknife's over those folds.",
            folds.iter().join(" or ")
        ),
    };
    references.after(&format!(
        "{} {method} {validation}",
        subject(model.data(), model.product_version())
    ))
}
