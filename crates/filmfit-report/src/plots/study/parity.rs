//! Predicted against measured, for the line, the SVR and the network.

use super::{Set, add_runs};
use crate::figure::{Figure, Mark, Panel, Plot, Symbol};
use crate::plots::parity_panel;
use crate::text::study::NamedModel;
use filmfit::study::ResponseStudy;
use filmfit::table::Frame;
use itertools::Itertools;

/// One row of panels for each response. `part` counts such figures from 0.
pub fn parity_grid(studies: &[ResponseStudy], part: usize) -> Figure {
    let mut panels = Vec::new();
    let mut numbers = Frame::default();
    for study in studies {
        let models = compared_models(study);
        panels.extend(row_of_panels(study, &models));
        add_runs(&mut numbers, study);
        for model in &models {
            let header = study.quantity.qualified(&model.name);
            numbers.numbers(header, model.result.predicted.iter().copied());
        }
    }
    let sets = Set::with_runs(&studies[0]);
    let legend = sets.iter().map(|set| set.key(Symbol::Marker)).collect();
    let name = format!("parity-{}", part + 1);
    let caption =
        "Predicted against measured values. Points on the grey line are predicted perfectly.";
    Plot::new(panels, legend).into_figure(name, caption.to_owned(), numbers)
}

fn compared_models(study: &ResponseStudy) -> [NamedModel<'_>; 3] {
    let network = study.featured();
    let network_name = format!("{}-layer network", network.widths.len());
    [
        NamedModel::new("Linear", &study.linear),
        NamedModel::new("SVR", &study.svr),
        NamedModel::new(network_name, &network.result),
    ]
}

/// A panel for each model, all on the same axes.
fn row_of_panels(study: &ResponseStudy, models: &[NamedModel]) -> Vec<Panel> {
    let measured = study.runs.iter().map(|run| run.measured);
    let predicted = models.iter().flat_map(|model| &model.result.predicted);
    let values = measured.chain(predicted.copied()).collect_vec();
    let panel = |model: &NamedModel| {
        let series = |set: Set| {
            let predictions = set.predictions(study, model.result);
            let points = predictions.map(|(run, predicted)| (run.measured, predicted));
            Mark::Points(points.collect(), set.style())
        };
        let marks = Set::with_runs(study).into_iter().map(series).collect();
        parity_panel(&study.quantity, values.iter().copied(), marks).with_title(model.name.clone())
    };
    models.iter().map(panel).collect()
}
