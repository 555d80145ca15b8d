//! The methods of a study.

use super::references::{GAO, HAGAN, LIBSVM, References};
use super::subject;
use filmfit::numbers::{counted, listing};
use filmfit::spec::{HoldOut, StudySettings};
use filmfit::study::Study;
use filmfit::{SearchSettings, WidthRule};
use maud::Markup;

pub fn of_study(study: &Study) -> Markup {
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
