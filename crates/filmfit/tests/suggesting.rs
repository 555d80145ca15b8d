//! Recipes and suggested runs.

mod common;

use common::*;
use filmfit::decide::{Found, Suggestions};
use filmfit::table::Values;
use filmfit::{Kind, Model, RecipeSettings, Result, Selection, Silent, Spec, Table};
use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn ranges(ranges: &[&str]) -> RecipeSettings {
    RecipeSettings {
        ranges: words(ranges),
        ..RecipeSettings::default()
    }
}

fn suggest(
    table: Option<&Table>,
    columns: &Selection,
    candidates: Option<&Table>,
    settings: &RecipeSettings,
) -> Result<Suggestions> {
    let mut spec = Spec {
        columns: columns.clone(),
        recipes: settings.clone(),
        ..Spec::default()
    };
    spec.fit.seed = settings.seed;
    filmfit::suggest(table, candidates, &spec, &Silent)
}

fn next(
    text: &str,
    factors: &str,
    goals: &[&str],
    count: usize,
    space: RecipeSettings,
) -> Result<Suggestions> {
    let settings = RecipeSettings {
        goals: words(goals),
        count: Some(count),
        ..space
    };
    suggest(
        Some(&table(text)),
        &Selection::new(&[factors], &[]),
        None,
        &settings,
    )
}

fn runs(suggestions: &Suggestions) -> Vec<Vec<f64>> {
    suggestions
        .predictions
        .recipes
        .iter()
        .map(<[f64]>::to_vec)
        .collect()
}

fn recipes(model: &Model, goals: &[&str], space: RecipeSettings) -> Result<Found> {
    model.recipe(
        &RecipeSettings {
            goals: goals.iter().map(|goal| goal.parse()).try_collect()?,
            ..space
        },
        None,
        &Silent,
    )
}

#[test]
fn the_one_run_left_of_a_grid_is_offered_with_a_note() {
    for mark in ["", "failed"] {
        let rows = b_rows().take(17).enumerate().map(|(run, (atm, t, d))| {
            format!(
                "{atm},{t},{}",
                if run == 16 {
                    mark.to_owned()
                } else {
                    d.to_string()
                }
            )
        });
        let found = next(
            &csv("atm,T,d", rows),
            "atm,T",
            &["max d"],
            3,
            ranges(&["T=300..800:100"]),
        )
        .unwrap();
        assert_eq!(runs(&found), [[2.0, 800.0]]);
        assert!(
            found.notes[0].to_string().contains("room for 1"),
            "{:?}",
            found.notes
        );
    }
}

#[test]
fn fractions_are_rounded_then_checked_then_predicted() {
    let text = csv(
        "a,b,c,e,y",
        [
            [1, 2, 3, 1],
            [4, 1, 0, 2],
            [0, 0, 5, 5],
            [2, 6, 1, 0],
            [3, 3, 1, 1],
            [7, 0, 1, 0],
        ]
        .map(|x| format!("0.{},{}", x.iter().join(",0."), x[0] * 2 + x[1])),
    );
    let space = |limit: &str| RecipeSettings {
        require: words(&[limit]),
        ..ranges(&["a=0..1:0.1,b=0..1:0.1,c=0..1:0.1,e=0..1:0.1"])
    };
    let found = next(&text, "a,b,c,e", &["max y"], 4, space("a+b+c+e<=1")).unwrap();
    for run in runs(&found) {
        assert!(
            run.iter().sum::<f64>() < 1.0 + 1e-12
                && run.iter().all(|value| value.to_string().len() <= 3),
            "{run:?}"
        );
    }
    // The same recipe, as the only one allowed in that space, gets the same prediction.
    let fixed = ["a", "b", "c", "e"]
        .iter()
        .zip(&runs(&found)[2])
        .map(|(name, value)| format!("{name}={value}").parse().unwrap())
        .collect_vec();
    let alone = next(
        &text,
        "a,b,c,e",
        &["max y"],
        1,
        RecipeSettings {
            require: fixed,
            ..space("")
        },
    )
    .unwrap();
    assert_eq!(
        alone.predictions.responses[0].value[0],
        found.predictions.responses[0].value[2]
    );
    assert_refused(
        next(&text, "a,b,c,e", &["max y"], 1, space("a+b>=2.05")),
        &["no recipe is allowed", "a+b>=2.05"],
    );
}

#[test]
fn a_sum_that_every_run_keeps_is_kept() {
    let text = csv(
        "a,b,c,T,y",
        [
            (10.5, 30.0, 300),
            (55.0, 20.0, 500),
            (5.0, 5.0, 400),
            (33.3, 60.0, 350),
            (70.0, 10.1, 450),
        ]
        .map(|(a, b, t): (f64, f64, u32)| format!("{a},{b},{:.1},{t},{}", 100.0 - a - b, a * b)),
    );
    let found = next(&text, "a,b,c,T", &["max y"], 5, RecipeSettings::default()).unwrap();
    assert!(found.data.notes[0].to_string().contains("a + b + c = 100"));
    assert_close(
        &runs(&found)
            .iter()
            .map(|run| run[..3].iter().sum())
            .collect_vec(),
        &[100.0; 5],
        1e-9,
    );
}

#[test]
fn a_control_is_never_given_a_temperature() {
    let text = noisy_b() + "as-dep,,59.5\n";
    assert!(
        runs(&next(&text, "atm,T", &["max d"], 10, RecipeSettings::default()).unwrap())
            .iter()
            .all(|run| run[0] != 3.0)
    );
    let model = fitted(&text, &b_columns(), Kind::Gp, false);
    assert!(
        recipes(&model, &["max d"], RecipeSettings::default())
            .unwrap()
            .predictions
            .recipes
            .iter()
            .all(|run| run[0] != 3.0)
    );
    let asked = recipes(&model, &["max d"], ranges(&["atm=as-dep,O2"]))
        .unwrap()
        .predictions
        .recipes;
    assert!(asked.get(0)[0] == 3.0 && asked.get(0)[1].is_nan());
}

#[test]
fn a_factor_with_one_value_so_far_and_an_untried_label_are_explored() {
    let text = csv(
        "atm,T,hours,d",
        noisy_b_rows().map(|(atm, t, d)| format!("{atm},{t},3,{d}")),
    );
    assert!(
        runs(
            &next(
                &text,
                "atm,T,hours",
                &["max d"],
                3,
                ranges(&["hours=1..6:1"])
            )
            .unwrap()
        )
        .iter()
        .any(|run| run[2] != 3.0)
    );
    let settings = RecipeSettings {
        goals: words(&["max d"]),
        ..RecipeSettings::default()
    };
    let found = suggest(
        Some(&table(&b())),
        &b_columns(),
        Some(&table("T,atm\n300,O2\n300,Ar\n800,vac\n")),
        &settings,
    )
    .unwrap();
    assert!(
        found.reasons[0].contains("atm Ar is untried")
            && found.predictions.extrapolation[0].is_some()
    );
}

#[test]
fn a_batch_shares_a_furnace_and_its_sheet_has_the_tables_layout() {
    let text = csv(
        "id,d (nm),atm,T,note",
        noisy_b_rows()
            .zip(1..)
            .map(|((atm, t, d), id)| format!("S{id},{d},{atm},{t},ok")),
    );
    let found = next(
        &text,
        "atm,T",
        &["d=43+-1"],
        3,
        RecipeSettings {
            same: words(&["T"]),
            ..RecipeSettings::default()
        },
    )
    .unwrap();
    assert!(runs(&found).len() == 3 && runs(&found).iter().map(|run| run[1]).all_equal());
    let header = [
        "id",
        "d (nm)",
        "atm",
        "T",
        "note",
        "d predicted (nm)",
        "d lower (nm)",
        "d upper (nm)",
        "extrapolation",
        "why",
    ];
    assert_eq!(
        found
            .sheet
            .columns
            .iter()
            .map(|(name, _)| name)
            .collect_vec(),
        header
    );
    let (Values::Texts(atm), Values::Numbers(d)) =
        (&found.sheet.columns[2].1, &found.sheet.columns[5].1)
    else {
        panic!("labels and numbers")
    };
    let by_label = |label: &String| {
        runs(&found)
            .iter()
            .position(|run| found.data.factors[0].show(run[0]) == *label)
            .unwrap()
    };
    assert_close(
        d,
        &atm.iter()
            .map(|label| found.predictions.responses[0].value[by_label(label)])
            .collect_vec(),
        1e-3,
    );
}

#[test]
fn noise_is_only_explored_and_a_trend_is_followed() {
    let noise = csv(
        "T,d",
        (0..10).map(|run| format!("{run}0,{}", f64::from(run * run + 3).sin())),
    );
    assert!(
        next(&noise, "T", &["max d"], 1, RecipeSettings::default())
            .unwrap()
            .notes[0]
            .to_string()
            .contains("only exploring")
    );
    let found = next(
        &noisy_b(),
        "atm,T",
        &["min d"],
        1,
        ranges(&["T=300..900:50"]),
    )
    .unwrap();
    assert!(
        found.notes.is_empty() && runs(&found) == [[2.0, 900.0]],
        "{:?}",
        runs(&found)
    );
}

#[test]
fn a_trade_off_is_spread_and_no_goal_fills_the_gap() {
    let text = csv(
        "T,up,down",
        [0, 10, 20, 30, 100].map(|t| format!("{t},{t},{}", 100 - t * t / 100)),
    );
    let along = runs(
        &next(
            &text,
            "T",
            &["max up", "max down"],
            4,
            RecipeSettings::default(),
        )
        .unwrap(),
    )
    .concat();
    assert!(
        filmfit::numbers::range(along.iter().copied()).1
            - filmfit::numbers::range(along.iter().copied()).0
            > 20.0,
        "{along:?}"
    );
    let informed = suggest(
        Some(&table(&text)),
        &Selection::new(&["T"], &["down"]),
        None,
        &RecipeSettings::default(),
    )
    .unwrap();
    assert!((50.0..85.0).contains(&runs(&informed)[0][0]));
}

#[test]
fn a_first_design_covers_each_factor() {
    let settings = RecipeSettings {
        goals: words(&["max index"]),
        count: Some(12),
        ..ranges(&["T (°C)=300..800:10", "hours=1..12:1", "gas=O2,N2,Ar"])
    };
    let design = suggest(None, &Selection::default(), None, &settings).unwrap();
    let distinct = |factor: usize| {
        design
            .predictions
            .recipes
            .column(factor)
            .map(f64::to_bits)
            .counts()
    };
    assert!(
        distinct(0).len() == 12
            && distinct(1).len() >= 9
            && distinct(2).values().all(|count| (3..=5).contains(count)),
        "{:?}",
        runs(&design)
    );
    assert_eq!(
        design
            .sheet
            .columns
            .iter()
            .map(|(name, _)| name)
            .collect_vec(),
        ["T (°C)", "hours", "gas", "index", "why"]
    );
}

#[test]
fn a_recipe_meets_its_specification_and_its_window_holds_the_truth() {
    for kind in Kind::ALL.into_iter().filter(|&kind| kind != Kind::Paper) {
        let model = fitted(&noisy_b(), &b_columns(), kind, true);
        let found = recipes(
            &model,
            &["d=44±1.5"],
            RecipeSettings {
                fix: words(&["atm=O2"]),
                ..ranges(&["T=300..800:25"])
            },
        )
        .unwrap();
        let outlook = &found.outlooks[0];
        let t = found.predictions.recipes.get(0)[1];
        let (from, to) = outlook.windows[0].from.zip(outlook.windows[0].to).unwrap();
        assert!(
            (525.0..=575.0).contains(&t)
                && outlook.chance > 0.9
                && (475.0..550.0).contains(&from)
                && to > 550.0
                && to <= 625.0,
            "{kind:?}: {t} in {from}..{to}"
        );
        assert!(
            found.in_the_way.is_none() && found.outlooks.is_sorted_by(|a, b| a.chance >= b.chance)
        );
    }
    assert_refused(
        recipes(
            &fitted(&b(), &b_columns(), Kind::Linear, false),
            &["d>=40"],
            RecipeSettings::default(),
        ),
        &["no intervals"],
    );
}

#[test]
fn the_goal_in_the_way_is_named_and_an_extreme_keeps_the_limits() {
    let model = fitted(
        &csv(
            "atm,T,d,O/Hf",
            noisy_b_rows().map(|(atm, t, d)| format!("{atm},{t},{d},{}", t / 400.0)),
        ),
        &Selection::new(&["atm,T"], &["d", "O/Hf"]),
        Kind::Gp,
        false,
    );
    let found = recipes(&model, &["O/Hf<=1.9", "d>=70"], RecipeSettings::default()).unwrap();
    assert!(
        found.in_the_way.as_deref() == Some("d>=70")
            && found.notes[0].to_string().contains("No recipe is likely")
    );
    assert!(found.predictions.responses[0].value[0] > 48.0);
    let found = recipes(&model, &["max O/Hf", "d>=44"], RecipeSettings::default()).unwrap();
    assert!(
        found.outlooks[0].chance >= 0.8
            && (480.0..550.0).contains(&found.predictions.recipes.get(0)[1])
    );
}

#[test]
fn a_malformed_goal_or_limit_is_pointed_at_with_a_correct_one() {
    let model = fitted(&b(), &b_columns(), Kind::Gp, false);
    let faults = [
        ("d>=4o", "\n  d>=4o\n     ^^\n"),
        ("dd>=4", "\n  ^^\n"),
        ("d 40", "needs >="),
        ("d=40", "tolerance"),
        ("d=41..39", "no value"),
        ("biggest d", "max or min"),
        ("d>=", "not a number"),
    ];
    for (goal, part) in faults {
        // Without a sign, nothing tells which word is the name.
        let name = if goal.contains(['<', '>', '=']) {
            "d"
        } else {
            "NAME"
        };
        assert_refused(
            recipes(&model, &[goal], RecipeSettings::default()),
            &[part, &format!("A correct one: \"{name}")],
        );
    }
    assert_refused(
        recipes(&model, &["d>=45", "d<=40"], RecipeSettings::default()),
        &["no value meets both"],
    );
    for (limit, part) in [
        ("T*T<=3", "^^^"),
        ("T+atm<=3", "category"),
        ("T", "needs <="),
    ] {
        assert_refused(
            recipes(
                &model,
                &["max d"],
                RecipeSettings {
                    require: words(&[limit]),
                    ..RecipeSettings::default()
                },
            ),
            &[part, "A correct one"],
        );
    }
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// In whole steps, so that the test's own arithmetic is exact.
    #[test]
    fn no_suggestion_breaks_a_limit_leaves_the_steps_or_repeats_a_run(
        steps in proptest::sample::select(vec![4_i64, 12, 200]),
        hundredths in proptest::sample::select(vec![5_i64, 10, 250]),
        seen in proptest::collection::vec((proptest::array::uniform3(0..=4_i64), 0..8_usize), 1..14),
        (weight, share, relation) in (1..3_i64, 3..10_i64, 0..3_usize),
        goals in proptest::sample::select(vec![vec!["max y"], vec!["y=5+-1"], vec!["min y", "y>=2"]]),
        (count, same, seed) in (1..6_usize, any::<bool>(), 0..1000_u64),
    ) {
        let typed = |index: i64| (index * hundredths) as f64 / 100.0;
        let bound = steps * share / 5;
        let response = |x: &[i64; 3], state: usize| ["", "failed"].get(state).map_or((x[0] * x[1] + x[2]).to_string(), |mark| (*mark).to_owned());
        let text = csv("a,b,c,y", seen.iter().map(|(x, state)| format!("{},{}", x.map(typed).iter().join(","), response(x, *state))));
        let space = RecipeSettings {
            ranges: ["a", "b", "c"].map(|name| format!("{name}=0..{}:{}", typed(steps), typed(1)).parse().unwrap()).to_vec(),
            require: vec![format!("a+{weight}*b+c{}{}", ["<=", ">=", "="][relation], typed(bound)).parse().unwrap()],
            same: Vec::from_iter(same.then(|| "c".to_owned())),
            fix: Vec::new(),
            ..RecipeSettings::default()
        };
        let settings = RecipeSettings { goals: words(&goals), count: Some(count), seed, ..space };
        let found = suggest(Some(&table(&text)), &Selection::new(&["a,b,c"], &[]), None, &settings);
        // A few runs may keep a sum by chance, which no setting of these limits meets.
        prop_assume!(!found.as_ref().is_err_and(|error| error.to_string().contains(" + ")));
        let found = found.unwrap();
        let chosen = runs(&found).iter().map(|run| [0, 1, 2].map(|at| (run[at] / typed(1)).round() as i64)).collect_vec();
        prop_assert_eq!(chosen.iter().map(|x| x.map(typed).to_vec()).collect_vec(), runs(&found));
        prop_assert!(chosen.iter().all_unique() && iproduct!(&chosen, &seen).all(|(new, (old, _))| new != old));
        prop_assert!(chosen.len() == count || found.notes.iter().any(|note| note.to_string().contains("room for")));
        for x in &chosen {
            let sum = x[0] + weight * x[1] + x[2];
            prop_assert!([sum <= bound, sum >= bound, sum == bound][relation] && x.iter().all(|index| (0..=steps).contains(index)) && (!same || x[2] == chosen[0][2]));
        }
    }
}

#[test]
fn a_factor_that_is_limited_twice_is_refused() {
    let space = RecipeSettings {
        fix: words(&["T=500"]),
        ..ranges(&["T=600..700"])
    };
    assert_refused(
        next(&b(), "atm,T", &["max d"], 1, space),
        &["T is limited twice"],
    );
}
