//! What every kind of model must do.

mod common;

use common::*;
use filmfit::validate::Verdict;
use filmfit::{Error, FitSettings, Kind, Model, Points, Progress, Selection, Silent, fit};

const POINTS: [&str; 3] = ["atm=O2,T=550", "atm=vac,T=310", "atm=N2,T=790"];

macro_rules! for_every_kind {
    ($($check:ident),*) => {$(
        mod $check {
            use filmfit::Kind;
            #[test] fn gp() { super::$check(Kind::Gp) }
            #[test] fn network() { super::$check(Kind::Network) }
            #[test] fn paper() { super::$check(Kind::Paper) }
            #[test] fn svr() { super::$check(Kind::Svr) }
            #[test] fn linear() { super::$check(Kind::Linear) }
        }
    )*};
}

for_every_kind!(
    learns_a_plain_table,
    refits_and_reloads_the_same,
    predicts_a_point_alone_as_among_others,
    follows_a_change_of_units,
    is_not_moved_by_a_held_out_response,
    is_not_moved_by_another_response,
    takes_constants,
    keeps_to_bounds,
    stays_finite_far_away,
    can_be_cancelled
);

fn learns_a_plain_table(kind: Kind) {
    let model = fitted(&noisy_b(), &b_columns(), kind, true);
    let [narrow, wide] = [0.5, 0.99].map(|level| {
        model
            .predict(Points::At(&words(&POINTS)), level, &Silent)
            .unwrap()
            .responses
            .remove(0)
    });
    assert_close(&narrow.value, &[44.0, 43.8, 37.2], 1.5);
    assert!((0..3).all(|at| {
        [
            wide.lower[at],
            narrow.lower[at],
            narrow.value[at],
            narrow.upper[at],
            wide.upper[at],
        ]
        .is_sorted_by(|a, b| a < b)
    }));
    assert_eq!(validation(&model).models.len(), 6);
    assert!(kind == Kind::Paper || validation(&model).verdict == Verdict::Usable);
    // Without held-out errors, only a kind with intervals of its own has any.
    let unvalidated = at(&fitted(&noisy_b(), &b_columns(), kind, false), &POINTS)
        .responses
        .remove(0);
    assert_eq!(
        (&unvalidated.value, unvalidated.lower[0].is_finite()),
        (&narrow.value, matches!(kind, Kind::Gp | Kind::Network))
    );
}

fn refits_and_reloads_the_same(kind: Kind) {
    let [model, again] =
        [(); 2].map(|()| fitted(&(noisy_b() + "as-dep,,49.5\n"), &b_columns(), kind, true));
    let loaded = Model::from_json("model.json", &model.to_json()).unwrap();
    assert!(model.to_json() == again.to_json() && model.to_json() == loaded.to_json());
    let points = [&POINTS[..], &["atm=as-dep"]].concat();
    assert_eq!(
        numbers(&at(&model, &points)),
        numbers(&at(&loaded, &points))
    );
}

fn predicts_a_point_alone_as_among_others(kind: Kind) {
    let model = fitted(&noisy_b(), &b_columns(), kind, true);
    let all = model
        .predict(
            Points::Grid {
                axes: &words(&["T=300..800:2"]),
                at: &[],
            },
            0.9,
            &Silent,
        )
        .unwrap();
    let row = 251 + 113;
    let among = &all.responses[0];
    assert_eq!(
        numbers(&at(&model, &["atm=N2,T=526"])),
        [among.value[row], among.lower[row], among.upper[row]]
    );
}

fn follows_a_change_of_units(kind: Kind) {
    let model = |t: fn(f64) -> f64, scale: f64| {
        let text = csv(
            "atm,T,d",
            noisy_b_rows().map(|(atm, raw, d)| format!("{atm},{:e},{:e}", t(raw), d * scale)),
        );
        let values = at(
            &fitted(&text, &b_columns(), kind, false),
            &[&format!("atm=N2,T={:e}", t(500.0))],
        )
        .responses
        .remove(0)
        .value;
        [values[0] / scale]
    };
    // libsvm stops within 1e-3 of its optimum, and the paper's search turns rounding into another winner.
    let tolerance = if matches!(kind, Kind::Svr | Kind::Paper) {
        1e-2
    } else {
        1e-4
    };
    for other in [
        model(|t| t, 1e-18),
        model(|t| t + 273.15, 1.0),
        model(|t| 1e9 + t / 1000.0, 1.0),
    ] {
        assert_close(&other, &model(|t| t, 1.0), tolerance);
    }
}

fn is_not_moved_by_a_held_out_response(kind: Kind) {
    let held_out = |change: f64| {
        let text = csv(
            "atm,T,d",
            noisy_b_rows().enumerate().map(|(run, (atm, t, d))| {
                format!("{atm},{t},{}", if run == 7 { d + change } else { d })
            }),
        );
        validation(&fitted(&text, &b_columns(), kind, true))
            .held_out
            .clone()
    };
    let before = held_out(0.0);
    let after = held_out(-100.0);
    assert_eq!(before[7].value, after[7].value);
    assert_ne!(before[8].value, after[8].value);
    assert!(kind == Kind::Paper || after[7].surprising);
}

fn is_not_moved_by_another_response(kind: Kind) {
    let text = csv(
        "n,atm,T,d",
        noisy_b_rows().enumerate().map(|(run, (atm, t, d))| {
            format!(
                "{},{atm},{t},{d}",
                if run % 3 == 0 {
                    String::new()
                } else {
                    (t / d).to_string()
                }
            )
        }),
    );
    let both = fitted(
        &text,
        &Selection::new(&["atm", "T"], &["n", "d"]),
        kind,
        false,
    );
    assert_eq!([both.findings()[0].rows, both.findings()[1].rows], [12, 18]);
    assert_eq!(
        at(&both, &POINTS).responses[1].value,
        at(&fitted(&noisy_b(), &b_columns(), kind, false), &POINTS).responses[0].value
    );
}

fn takes_constants(kind: Kind) {
    // `odd` is constant in the fold that holds out the first run.
    let text = csv(
        "atm,T,hours,odd,d,ratio",
        b_rows()
            .enumerate()
            .map(|(run, (atm, t, d))| format!("{atm},{t},3,{},{d},2.0", u8::from(run == 0))),
    );
    let model = fitted(
        &text,
        &Selection::new(&["atm,T,hours,odd"], &["ratio", "d"]),
        kind,
        true,
    );
    assert!(["hours is 3", "ratio is 2"].iter().all(|words| {
        model
            .data()
            .notes
            .iter()
            .any(|note| note.to_string().contains(words))
    }));
    assert_eq!(validation(&model).of(kind).unwrap().held_out.r2, None);
    let predictions = at(
        &model,
        &["atm=O2,T=550,odd=0", "atm=O2,T=550,odd=0,hours=5"],
    );
    assert_eq!(
        (numbers(&predictions), predictions.responses[1].value[0]),
        (vec![2.0; 6], predictions.responses[1].value[1])
    );
    assert!(
        predictions.extrapolation[0].is_none()
            && predictions.extrapolation[1]
                .as_ref()
                .unwrap()
                .contains("hours 5")
    );
    let nothing_varies = fitted(
        "T,d\n5,1\n5,2\n5,3\n",
        &Selection::new(&["T"], &["d"]),
        kind,
        true,
    );
    assert_close(
        &at(&nothing_varies, &["T=5"]).responses[0].value,
        &[2.0],
        0.2,
    );
}

fn keeps_to_bounds(kind: Kind) {
    let model = fitted(
        &noisy_b(),
        &Selection {
            bounds: words(&["d=33..49.5"]),
            ..b_columns()
        },
        kind,
        true,
    );
    let all = numbers(
        &model
            .predict(
                Points::Grid {
                    axes: &words(&["T=-500..2000:50"]),
                    at: &[],
                },
                0.99,
                &Silent,
            )
            .unwrap(),
    );
    assert!(all.iter().all(|value| (33.0..=49.5).contains(value)));
    // A process levels off under a ceiling that no run has reached. The other kinds are cut off at it.
    let gap = 49.5 - filmfit::numbers::range(all).1;
    assert!(gap < 0.01, "{gap}");
    let median = at(&model, &["atm=O2,T=150"]).responses[0].value[0];
    assert!(kind != Kind::Gp || median < 49.5, "{median}");
}

fn stays_finite_far_away(kind: Kind) {
    let predictions = at(
        &fitted(&b(), &b_columns(), kind, true),
        &["atm=O2,T=3500", "atm=N2,T=-1e30"],
    );
    assert!(numbers(&predictions).iter().all(|value| value.is_finite()));
    assert!(
        predictions.extrapolation[0]
            .as_ref()
            .unwrap()
            .contains("outside the measured 300 to 800; the nearest run is row 7")
    );
}

fn can_be_cancelled(kind: Kind) {
    struct Cancel;
    impl Progress for Cancel {
        fn cancelled(&self) -> bool {
            true
        }
    }
    assert!(matches!(
        fit(
            &table(&b()),
            &b_columns(),
            &FitSettings {
                model: kind,
                ..FitSettings::default()
            },
            &Cancel
        ),
        Err(Error::Cancelled)
    ));
}
