//! Any model file is opened or refused, and what is opened can predict.
#![no_main]

use filmfit::{Model, Silent};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(model) = Model::from_json("fuzz", bytes) {
        _ = model.summary();
        _ = model.predict_recipes(model.data().recipes.clone(), 0.9, &Silent);
    }
});
