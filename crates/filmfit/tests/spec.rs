//! Options as typed values, and messages as data.

mod common;

use common::*;
use filmfit::dataset::{Bounds, Recipes};
use filmfit::fit::Limits;
use filmfit::message::{Remedy, Topic};
use filmfit::spec::{Amount, Constraint, FactorRange, Relation, Task, Want};
use filmfit::{
    Dataset, Error, Goal, Kind, Message, Model, ReadOptions, RecipeSettings, Selection, Silent,
    Spec, Table, examples,
};
use serde_json::{Value, json};
use std::path::Path;

fn annealing() -> Model {
    let example = examples::ANNEALING;
    let settings = filmfit::FitSettings {
        validate: false,
        ..Default::default()
    };
    filmfit::fit(&example.table(), &example.selection(), &settings, &Silent).unwrap()
}

fn message<T>(result: filmfit::Result<T>) -> Message {
    match result {
        Err(Error::Input(message)) => message,
        _ => panic!("expected a refusal"),
    }
}

fn suggested(table: &Table, options: Value) -> Value {
    let spec = Spec::from_json(Task::Suggest, &options).unwrap();
    json!(filmfit::suggest(Some(table), None, &spec, &Silent).unwrap())
}

#[test]
fn a_goal_is_divided_where_its_name_ends() {
    let nm = |value| Amount {
        value,
        unit: Some("nm".to_owned()),
    };
    let near = |target: f64, tolerance| Want::Near {
        target: target.into(),
        tolerance,
    };
    for (text, response, want) in [
        ("index >= 2", "index", Want::AtLeast(2.0.into())),
        ("d≤40 nm", "d", Want::AtMost(nm(40.0))),
        ("d=−1e-3..4nm", "d", Want::Between((-1e-3).into(), nm(4.0))),
        ("d=40±5%", "d", near(40.0, Amount::percent(5.0))),
        ("max temp=>300", "max temp", Want::AtLeast(300.0.into())),
        ("min T=40+-1", "min T", near(40.0, 1.0.into())),
        ("R at T=300<=5", "R at T=300", Want::AtMost(5.0.into())),
        ("max R at T=300", "R at T=300", Want::Max),
        ("Maximise T (λ>400 nm)", "T (λ>400 nm)", Want::Max),
        ("min defects >5um count", "defects >5um count", Want::Min),
    ] {
        let goal: Goal = text.parse().unwrap();
        assert_eq!((goal.response(), goal.want()), (response, &want), "{text}");
        let built = Goal::new(response, want);
        assert_eq!(built.to_string().parse::<Goal>().unwrap(), built);
    }
}

#[test]
fn built_options_give_what_written_ones_do() {
    let model = annealing();
    let built = RecipeSettings {
        goals: vec![Goal::near("thickness", 40.0, 1.0)],
        ranges: vec![
            FactorRange::Span {
                factor: "temperature".to_owned(),
                low: 300.0,
                high: 800.0,
                step: Some(25.0),
            },
            FactorRange::Labels {
                factor: "atmosphere".to_owned(),
                labels: words(&["O2", "N2"]),
            },
        ],
        require: vec![Constraint::Sum {
            terms: vec![("temperature".to_owned(), -2.0)],
            relation: Relation::AtLeast,
            total: -1200.0,
        }],
        ..RecipeSettings::default()
    };
    let written = json!({
        "goals": "thickness=40+-1",
        "ranges": ["temperature=300..800:25", "atmosphere=O2,N2"],
        "require": "-2*temperature>=-1200",
    });
    let written = Spec::from_json(Task::Recipe, &written).unwrap();
    let found = model.recipe(&built, None, &Silent).unwrap();
    assert!(
        found
            .predictions
            .recipes
            .column(1)
            .all(|t| t <= 600.0 && t % 25.0 == 0.0)
    );
    assert_eq!(
        json!(found),
        json!(model.recipe(&written.recipes, None, &Silent).unwrap())
    );
    let built = Spec {
        recipes: built,
        ..Spec::default()
    };
    assert_eq!(built.to_json(Task::Recipe), written.to_json(Task::Recipe));
}

#[test]
fn built_options_are_checked_like_written_ones() {
    let model = annealing();
    let span = |factor: &str, low, step| FactorRange::Span {
        factor: factor.to_owned(),
        low,
        high: 800.0,
        step,
    };
    let numbers = |values| FactorRange::Numbers {
        factor: "temperature".to_owned(),
        values,
    };
    for (range, cause) in [
        (span("temperature", 900.0, None), "backwards"),
        (span("temperature", f64::NAN, None), "backwards"),
        (span("temperature", 300.0, Some(0.0)), "step"),
        (span("atmosphere", 0.0, None), "has labels"),
        (numbers(vec![]), "no value"),
        (numbers(vec![f64::NAN]), "beyond the limit"),
    ] {
        let settings = RecipeSettings {
            goals: vec![Goal::new("index", Want::Max)],
            ranges: vec![range],
            ..RecipeSettings::default()
        };
        assert_refused(model.recipe(&settings, None, &Silent), &[cause]);
    }
}

#[test]
fn an_unknown_or_misplaced_option_is_refused() {
    for (options, cause) in [
        (
            json!({ "factor": "T" }),
            "fit has no option \"factor\"; it has factors",
        ),
        (json!({ "factor": null }), "no option"),
        (
            json!({ "goals": "max d" }),
            "an option of recipe and suggest, not of fit",
        ),
        (json!({ "seed": -1 }), "a whole number"),
        (json!({ "seed": [1, 2] }), "one value"),
        (json!({ "group": { "name": "a" } }), "cannot be"),
        (json!([]), "JSON object"),
    ] {
        assert_refused(Spec::from_json(Task::Fit, &options), &[cause]);
    }
    let refusal = message(Spec::from_json(Task::Fit, &json!({ "bounds": "d=0..x" })));
    assert_eq!(
        (refusal.topic(), refusal.place().option),
        (Topic::Option, Some("bounds"))
    );
}

#[test]
fn suggest_takes_every_option_of_fit_that_shapes_the_model() {
    let of_suggest: Vec<_> = Task::Suggest.options().map(|option| option.key).collect();
    let of_fit = Task::Fit.options().map(|option| option.key);
    let others: Vec<_> = of_fit.filter(|key| !of_suggest.contains(key)).collect();
    assert_eq!(others, ["compare_all"]);
}

#[test]
fn suggest_predicts_with_the_model_that_was_chosen() {
    let example = examples::ANNEALING;
    for kind in Kind::ALL.into_iter().filter(|&kind| kind != Kind::Gp) {
        let options = json!({ "factors": example.factors, "goals": "min thickness", "model": kind, "count": 3 });
        let spec = Spec::from_json(Task::Suggest, &options).unwrap();
        let next = filmfit::suggest(Some(&example.table()), None, &spec, &Silent).unwrap();
        let columns = Selection::new(example.factors, &["thickness"]);
        let model = filmfit::fit(&example.table(), &columns, &spec.fit, &Silent).unwrap();
        let own = model
            .predict_recipes(next.predictions.recipes.clone(), 0.9, &Silent)
            .unwrap();
        assert_eq!(json!(next.predictions), json!(own), "{kind}");
        let measured = model.data().responses[0].values();
        let thinner = measured
            .iter()
            .filter(|&&value| value < own.responses[0].value[0]);
        assert!(thinner.count() < measured.len() / 3, "{kind}");

        let unvalidated = Spec {
            fit: filmfit::FitSettings {
                validate: false,
                ..spec.fit
            },
            ..spec
        };
        let result = filmfit::suggest(Some(&example.table()), None, &unvalidated, &Silent);
        assert_eq!(result.is_ok(), kind == Kind::Network, "{kind}");
    }
    let options = json!({ "factors": example.factors, "responses": "index", "model": "linear" });
    assert_eq!(
        suggested(&example.table(), options)["suggestions"][0]["why"],
        "fills the space"
    );
}

#[test]
fn suggest_holds_a_group_out_together() {
    // Four loads are too few for a verdict, however smooth the runs are.
    let rows = (0..20).map(|run| format!("{run},L{},{}", run / 5, 2 * run));
    let table = table(&format!(
        "x,load,y\n{}",
        rows.collect::<Vec<_>>().join("\n")
    ));
    let mut options = json!({ "factors": "x", "goals": "max y", "ranges": "x=0..25" });
    assert_ne!(
        suggested(&table, options.clone())["suggestions"][0]["why"],
        "only exploring"
    );
    options["group"] = json!("load");
    let grouped = suggested(&table, options);
    assert_eq!(grouped["suggestions"][0]["why"], "only exploring");
    assert!(grouped["notes"].to_string().contains("there are 4"));
}

#[test]
fn a_name_that_ends_like_a_limit_has_a_maximum() {
    let table = table("T,R>90\n100,1\n200,2.1\n300,2.9\n400,4.2\n500,5\n600,5.5\n");
    let next = suggested(&table, json!({ "factors": "T", "goals": "max R>90" }));
    assert!(next["suggestions"][0]["factors"]["T"].as_f64() > Some(400.0));
}

#[test]
fn options_that_exclude_each_other_are_refused() {
    let example = examples::SIO2;
    let spec = Spec::from_json(
        Task::Fit,
        &json!({ "validate": false, "compare_all": true }),
    )
    .unwrap();
    assert_refused(
        filmfit::fit(&example.table(), &example.selection(), &spec.fit, &Silent),
        &["compare_all"],
    );
    let spec = Spec::from_json(Task::Study, &json!({ "widths": 3, "width_rule": "cap" })).unwrap();
    assert_refused(
        filmfit::study(&example.table(), &example.selection(), &spec.study, &Silent),
        &["width_rule"],
    );
}

#[test]
fn a_first_design_tells_factors_apart_by_case() {
    let options = json!({ "ranges": ["t=1..5", "T=low,high"] });
    let spec = Spec::from_json(Task::Suggest, &options).unwrap();
    let factors = filmfit::suggest(None, None, &spec, &Silent)
        .unwrap()
        .data
        .factors;
    assert!(factors[0].levels.is_none() && factors[1].levels.is_some());
}

#[test]
fn quantiles_chances_and_samples_agree() {
    let model = annealing();
    let forecast = model.forecast([0, 1]).unwrap();
    let here = Recipes::new(2, [model.data().typical_recipe()]);
    let below = |response, share| Limits {
        response,
        within: Bounds {
            lower: None,
            upper: Some(forecast.quantile(response, &here, share).unwrap()[0]),
        },
    };
    let limits = [below(0, 0.8), below(1, 0.3)];
    let chances = forecast.chances(&limits, &here).unwrap();
    assert_close(&chances.each.concat(), &[0.8, 0.3], 1e-3);

    let runs = forecast
        .sample(&Recipes::new(2, vec![here.get(0); 2000]), 1)
        .unwrap();
    let keeps = |run: &&Vec<f64>| {
        limits
            .iter()
            .all(|limit| Some(run[limit.response]) < limit.within.upper)
    };
    assert_close(
        &chances.together,
        &[runs.iter().filter(keeps).count() as f64 / 2000.0],
        0.03,
    );
    assert_refused(forecast.quantile(2, &here, 0.5), &["no response"]);
    assert_refused(
        forecast.chances(&[limits[0], limits[0]], &here),
        &["one pair"],
    );
}

#[test]
fn a_message_gives_its_place_and_a_remedy_that_works() {
    let text = b"T,d\n1,2\n2,19.5.1\n3,4\n4,5\n";
    let read = |options: &ReadOptions| {
        Dataset::new(
            &Table::from_bytes("log.csv", text, options)?,
            &Selection::new(&["T"], &["d"]),
        )
    };
    let refusal = message(read(&ReadOptions::default()));
    assert_eq!(refusal.topic(), Topic::Cell);
    let place = json!({ "file": "log.csv", "sheet": null, "column": "d", "rows": [3], "cell": "B3", "option": null });
    assert_eq!(json!(refusal.place()), place);

    let remedy = refusal.remedies().next().unwrap();
    assert_eq!(*remedy, Remedy::set("treat", "19.5.1=missing"));
    let mut spec = Spec::default();
    spec.set(Task::Fit, remedy.option, &words(&[remedy.shown().unwrap()]))
        .unwrap();
    let notes = read(&spec.reading).unwrap().notes;
    assert!(
        notes
            .iter()
            .any(|note| note.topic() == Topic::Runs && note.place().rows == [3])
    );
}

/// Each line of Rust under a folder, with its file.
fn source_lines(path: &Path) -> Vec<String> {
    if path.is_dir() {
        let entries = path.read_dir().unwrap();
        return entries
            .flat_map(|entry| source_lines(&entry.unwrap().path()))
            .collect();
    }
    let is_rust = path.extension().is_some_and(|ending| ending == "rs");
    let text = if is_rust {
        std::fs::read_to_string(path).unwrap()
    } else {
        String::new()
    };
    text.lines()
        .map(|line| format!("{}: {line}", path.display()))
        .collect()
}

#[test]
fn the_library_names_no_flag() {
    let lines = [
        source_lines(Path::new("src")),
        source_lines(Path::new("../filmfit-report/src")),
    ]
    .concat();
    assert!(lines.len() > 10_000);
    for line in lines {
        let mut parts = line.split("--").skip(1);
        assert!(
            !parts.any(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase())),
            "{line}"
        );
    }
}

#[test]
fn every_remedy_names_an_option_or_another_argument() {
    let source: String = source_lines(Path::new("src")).concat()
        + &source_lines(Path::new("../filmfit-report/src")).concat();
    let starts = [
        "Remedy::change(",
        "Remedy::like(",
        "Remedy::set(",
        "Message::about(",
        "of_option(",
    ];
    let calls = starts.iter().flat_map(|start| source.split(start).skip(1));
    let keys: Vec<_> = calls
        .filter_map(|call| call.strip_prefix('"')?.split('"').next())
        .collect();
    assert!(keys.len() > 50);
    for key in keys {
        assert!(
            Spec::declared(key).is_some() || ["at", "grid", "output", "json"].contains(&key),
            "{key}"
        );
    }
}
