//! The paper's tables.

use super::{Block, Listing, UNDEFINED, data, score, size};
use filmfit::numbers::{counted, rows};
use filmfit::spec::HoldOut;
use filmfit::study::{ModelResult, ResponseStudy, Study};
use filmfit::validate::Scores;
use itertools::Itertools;

/// A model's results under the name that tables and figures give it.
pub(crate) struct NamedModel<'a> {
    pub name: String,
    pub result: &'a ModelResult,
}

impl<'a> NamedModel<'a> {
    pub fn new(name: impl Into<String>, result: &'a ModelResult) -> Self {
        Self {
            name: name.into(),
            result,
        }
    }
}

/// Every model of a response: the network of each depth, and then the baselines.
pub(crate) fn models(response: &ResponseStudy) -> impl Iterator<Item = NamedModel<'_>> {
    let networks = response
        .depths
        .iter()
        .map(|depth| NamedModel::new(counted(depth.widths.len(), "layer"), &depth.result));
    networks.chain([
        NamedModel::new("Linear", &response.linear),
        NamedModel::new("SVR", &response.svr),
        NamedModel::new("Mean", &response.mean),
    ])
}

/// The widths of a network's hidden layers, as in "5-3-2".
pub(crate) fn shape_name(widths: &[usize]) -> String {
    widths.iter().join("-")
}

/// Whether any run is held out.
pub(crate) fn is_validated(response: &ResponseStudy) -> bool {
    response.runs.iter().any(|run| run.held_out)
}

/// Pearson's r, to two decimals.
pub(crate) fn correlation(r: f64) -> String {
    // Adding zero turns −0 into 0.
    format!("{:.2}", (r * 100.0).round() / 100.0 + 0.0)
}

/// Which runs were held out, and how many networks were trained.
pub fn design(study: &Study, response: &ResponseStudy) -> String {
    let mut words = format!(
        "{} {} were trained, and {} reached the loss goal.",
        split(study.settings.validation, response),
        counted(response.search.fits, "network"),
        response.search.reached_goal
    );
    let replicated = response.replicated_in_training;
    if replicated > 0 {
        words += &format!(
            " {} {} a replicate in training, which flatters the validation scores; \
             `fit` holds out whole recipes.",
            counted(replicated, "held-out run"),
            if replicated == 1 { "has" } else { "have" }
        );
    }
    words
}

fn split(hold_out: HoldOut, response: &ResponseStudy) -> String {
    let runs = response.runs.len();
    let held_out_runs = response.runs.iter().filter(|run| run.held_out);
    let held_out = held_out_runs.clone().count();
    match hold_out {
        HoldOut::None => format!(
            "All {runs} runs train; none is held out, so these scores say nothing of new runs."
        ),
        HoldOut::LeaveOneOut => format!(
            "{held_out} runs are held out in turn, with a new search each time; \
             training scores are means, validation scores are pooled."
        ),
        _ => format!(
            "{} runs train and {held_out} validate ({}).",
            runs - held_out,
            rows(held_out_runs.map(|run| run.row))
        ),
    }
}

/// Training and validation scores of every model.
pub fn scores(response: &ResponseStudy) -> Listing {
    let is_validated = is_validated(response);
    let mut header = vec!["Model".to_owned(), "Widths".to_owned()];
    header.extend(score_names("Training"));
    if is_validated {
        header.extend(score_names("Validation"));
    }
    let row = |(index, model): (usize, NamedModel)| {
        let network = response.depths.get(index);
        let widths = network.map_or_else(String::new, |network| shape_name(&network.widths));
        let mut cells = vec![model.name, widths];
        cells.extend(score_cells(model.result.training));
        if is_validated {
            cells.extend(score_cells(model.result.validation));
        }
        cells
    };
    Listing::new(header, models(response).enumerate().map(row))
}

fn score_names(set: &str) -> [String; 4] {
    ["R²", "RMSE", "MAE", "AA"].map(|name| format!("{set}\n{name}"))
}

fn score_cells(scores: Scores) -> [String; 4] {
    [
        score(scores.r2),
        size(scores.rmse),
        size(scores.mae),
        score(scores.aa),
    ]
}

/// The reported split beside the others, where there are any.
pub fn spread(response: &ResponseStudy) -> Option<Listing> {
    let splits = response.linear.spread.as_ref()?.splits.len();
    let header = [
        "Model",
        "R², this\nsplit",
        "R²,\nmedian",
        "R², 10th to\n90th percentile",
        "RMSE, this\nsplit",
        "RMSE,\nmedian",
        "RMSE, 10th to\n90th percentile",
        &format!("Best\nof {splits}"),
    ];
    Some(Listing::new(
        header,
        models(response).filter_map(spread_row),
    ))
}

fn spread_row(model: NamedModel) -> Option<Vec<String>> {
    let spread = model.result.spread.as_ref()?;
    let reported = model.result.validation;
    let mut cells = vec![model.name];
    cells.push(score(reported.r2));
    cells.extend(median_and_range(spread.r2, score));
    cells.push(size(reported.rmse));
    cells.extend(median_and_range(spread.rmse, size));
    cells.push(spread.wins.to_string());
    Some(cells)
}

fn median_and_range(percentiles: Option<[f64; 3]>, show: fn(Option<f64>) -> String) -> [String; 2] {
    let Some([low, median, high]) = percentiles else {
        return [UNDEFINED.to_owned(), UNDEFINED.to_owned()];
    };
    let range = format!("{} to {}", show(Some(low)), show(Some(high)));
    [show(Some(median)), range]
}

/// Pearson's r below the diagonal; columns are numbered after the rows.
pub fn correlations(study: &Study) -> Listing {
    let correlations = &study.correlations;
    let count = correlations.columns.len();
    let mut header = vec![String::new()];
    header.extend((1..count).map(|number| number.to_string()));
    let cells = |row: usize| {
        let mut cells = vec![format!("{} {}", row + 1, correlations.columns[row].bare())];
        for r in &correlations.matrix[row][..row] {
            cells.push(r.map_or(UNDEFINED.to_owned(), correlation));
        }
        cells.resize(count, String::new());
        cells
    };
    Listing::new(header, (0..count).map(cells))
}

/// All that `study` prints.
pub fn summary(study: &Study) -> Vec<Block> {
    let mut blocks = data::summary(&study.data, true);
    for response in &study.responses {
        blocks.push(Block::Heading(response.quantity.label()));
        blocks.push(Block::Line(design(study, response)));
        blocks.push(Block::Table(scores(response)));
        if let Some(spread) = spread(response) {
            let lead =
                "One split is partly luck. Validation scores with the whole procedure repeated:";
            blocks.push(Block::Line(lead.to_owned()));
            blocks.push(Block::Table(spread));
        }
    }
    blocks.push(Block::Heading("Pearson correlations".to_owned()));
    blocks.push(Block::Table(correlations(study)));
    blocks
}
