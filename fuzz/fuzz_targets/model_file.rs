//! Any model file is opened or refused, and what is opened can predict, simulate runs and be saved.
#![no_main]

use filmfit::{Model, Silent};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(model) = Model::from_json("fuzz", bytes) {
        _ = model.summary();
        _ = model.to_json();
        let recipes = &model.data().recipes;
        if let Ok(predictions) = model.predict_recipes(recipes.clone(), 0.9, &Silent) {
            _ = predictions.to_frame();
        }
        if let Ok(forecast) = model.forecast(0..model.findings().len()) {
            _ = forecast.sample(recipes, 1);
        }
    }
});
