//! The paper's tables.

use super::{Block, Listing, UNDEFINED, data, score, size};
use filmfit::numbers::{counted, rows};
use filmfit::study::{HoldOut, ModelResult, ResponseStudy, Study};
use itertools::Itertools;

/// Every model of a response, with its name.
pub(crate) fn models(response: &ResponseStudy) -> impl Iterator<Item = (String, &ModelResult)> {
    let networks = response
        .depths
        .iter()
        .map(|depth| (counted(depth.widths.len(), "layer"), &depth.result));
    let baselines = [
        ("Linear", &response.linear),
        ("SVR", &response.svr),
        ("Mean", &response.mean),
    ];
    networks.chain(baselines.map(|(name, result)| (name.to_owned(), result)))
}

/// Which runs were held out, and how many networks were trained.
pub fn design(study: &Study, response: &ResponseStudy) -> String {
    let held_out = response
        .runs
        .iter()
        .filter(|run| run.held_out)
        .map(|run| run.row)
        .collect_vec();
    let (runs, search) = (response.runs.len(), response.search);
    let split = match study.settings.validation {
        HoldOut::None => format!(
            "All {runs} runs train; none is held out, so these scores say nothing of new runs."
        ),
        HoldOut::LeaveOneOut => format!(
            "{} runs are held out in turn, with a new search each time; training scores are means, validation scores are pooled.",
            held_out.len()
        ),
        _ => format!(
            "{} runs train and {} validate ({}).",
            runs - held_out.len(),
            held_out.len(),
            rows(held_out)
        ),
    };
    let replicates = match response.replicated_in_training {
        0 => String::new(),
        count => format!(
            " {} a replicate in training, which flatters the validation scores; `fit` holds out whole recipes.",
            counted(count, "held-out run") + if count == 1 { " has" } else { " have" }
        ),
    };
    format!(
        "{split} {} were trained, and {} reached the loss goal.{replicates}",
        counted(search.fits, "network"),
        search.reached_goal
    )
}

/// Training and validation scores of every model.
pub fn scores(response: &ResponseStudy) -> Listing {
    let widths = response
        .depths
        .iter()
        .map(|depth| depth.widths.iter().join("-"))
        .chain(std::iter::repeat(String::new()));
    let is_validated = response.runs.iter().any(|run| run.held_out);
    let parts = ["Training", "Validation"]
        .into_iter()
        .take(1 + usize::from(is_validated));
    let header =
        parts.flat_map(|part| ["R²", "RMSE", "MAE", "AA"].map(|score| format!("{part}\n{score}")));
    let header = ["Model".to_owned(), "Widths".to_owned()]
        .into_iter()
        .chain(header)
        .collect_vec();
    let row = |((name, result), widths): ((String, &ModelResult), String)| {
        let cells = [result.training, result.validation]
            .into_iter()
            .flat_map(|s| [score(s.r2), size(s.rmse), size(s.mae), score(s.aa)]);
        [name, widths]
            .into_iter()
            .chain(cells)
            .take(header.len())
            .collect()
    };
    Listing::new(&header, models(response).zip(widths).map(row))
}

/// The reported split beside the others, where there are any.
pub fn spread(response: &ResponseStudy) -> Option<Listing> {
    let splits = response.linear.spread.as_ref()?.splits.len();
    let row = |(name, result): (String, &ModelResult)| {
        let spread = result.spread.as_ref()?;
        let cells = |this, all: Option<[f64; 3]>, show: fn(Option<f64>) -> String| {
            let range = all.map_or(UNDEFINED.to_owned(), |[low, _, high]| {
                format!("{} to {}", show(Some(low)), show(Some(high)))
            });
            [show(this), show(all.map(|all| all[1])), range]
        };
        let (r2, rmse) = (
            cells(result.validation.r2, spread.r2, score),
            cells(result.validation.rmse, spread.rmse, size),
        );
        Some(
            [name]
                .into_iter()
                .chain(r2)
                .chain(rmse)
                .chain([spread.wins.to_string()])
                .collect(),
        )
    };
    let best = format!("Best\nof {splits}");
    let header = [
        "Model",
        "R², this\nsplit",
        "R²,\nmedian",
        "R², 10th to\n90th percentile",
        "RMSE, this\nsplit",
        "RMSE,\nmedian",
        "RMSE, 10th to\n90th percentile",
        &best,
    ];
    Some(Listing::new(header, models(response).filter_map(row)))
}

/// Pearson's r; columns are numbered after the rows.
pub fn correlations(study: &Study) -> Listing {
    let correlations = &study.correlations;
    let row =
        |(at, (column, values)): (usize, (&filmfit::dataset::Quantity, &Vec<Option<f64>>))| {
            let cell = |(other, r): (usize, &Option<f64>)| {
                if other >= at {
                    String::new()
                } else {
                    r.map_or(UNDEFINED.to_owned(), |r| {
                        format!("{:.2}", (r * 100.0).round() / 100.0 + 0.0)
                    })
                }
            };
            [format!("{} {}", at + 1, column.bare())]
                .into_iter()
                .chain(values.iter().enumerate().take(values.len() - 1).map(cell))
                .collect()
        };
    let header = [String::new()]
        .into_iter()
        .chain((1..correlations.columns.len()).map(|number| number.to_string()));
    Listing::new(
        header,
        correlations
            .columns
            .iter()
            .zip(&correlations.matrix)
            .enumerate()
            .map(row),
    )
}

/// All that `study` prints.
pub fn summary(study: &Study) -> Vec<Block> {
    let mut blocks = data::summary(&study.data, true);
    for response in &study.responses {
        blocks.extend([
            Block::Heading(response.quantity.label()),
            Block::Line(design(study, response)),
            Block::Table(scores(response)),
        ]);
        if let Some(spread) = spread(response) {
            blocks.extend([
                Block::Line(
                    "One split is partly luck. Validation scores with the whole procedure repeated:".to_owned(),
                ),
                Block::Table(spread),
            ]);
        }
    }
    blocks.extend([
        Block::Heading("Pearson correlations".to_owned()),
        Block::Table(correlations(study)),
    ]);
    blocks
}
