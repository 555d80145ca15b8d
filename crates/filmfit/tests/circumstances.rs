//! The groups and the order of runs, as they are stated or found.

mod common;

use common::*;
use filmfit::dataset::Standing::{self, Crossed, Nested, Stated};
use filmfit::dataset::{Circumstances, Order};
use filmfit::{Dataset, ReadOptions, Result, Selection, Table};
use itertools::{Itertools, iproduct};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn case_text(name: &str) -> String {
    String::from_utf8(case_bytes(name)).unwrap()
}

fn without_first_column(text: &str) -> String {
    let rest = |line: &str| format!("{}\n", line.split_once(',').unwrap().1);
    text.lines().map(rest).collect()
}

fn circumstances(text: &str, selection: &Selection) -> Result<Circumstances> {
    Dataset::new(&table(text), selection).map(|data| data.circumstances)
}

/// Each grouping's name, standing and number of groups.
fn summary(text: &str, selection: &Selection) -> Vec<(String, Standing, usize)> {
    groupings_in(&table(text), selection)
}

fn groupings_in(table: &Table, selection: &Selection) -> Vec<(String, Standing, usize)> {
    let groupings = Dataset::new(table, selection)
        .unwrap()
        .circumstances
        .groupings;
    let count = |codes: &[f64]| codes.iter().copied().fold(0.0, f64::max) as usize + 1;
    let groupings = groupings.into_iter();
    groupings
        .map(|one| (one.name, one.standing, count(&one.codes)))
        .collect()
}

fn only(name: &str, standing: Standing, groups: usize) -> Vec<(String, Standing, usize)> {
    vec![(name.to_owned(), standing, groups)]
}

fn t_and_y() -> Selection {
    Selection::new(&["T"], &["y"])
}

/// Twelve runs in no order of `T` or `y`, with more columns in front.
fn log(header: &str, cells: impl Fn(usize) -> String) -> String {
    let row = |run: usize| {
        format!(
            "{};{};{}.5",
            cells(run),
            300 + run * 5 % 12 * 20,
            run * 7 % 12
        )
    };
    csv(&format!("{header};T;y"), (0..12).map(row))
}

fn found_order(header: &str, cells: impl Fn(usize) -> String) -> Option<Order> {
    circumstances(&log(header, cells), &t_and_y())
        .unwrap()
        .order
}

fn ordered_by(name: &str) -> Selection {
    Selection {
        order: Some(name.to_owned()),
        ..t_and_y()
    }
}

/// The groupings of a table with these settings and nothing else.
fn of_design(recipes: &[Vec<f64>]) -> Vec<(String, Standing, usize)> {
    let factors = (0..recipes[0].len()).map(|at| format!("f{at}")).join(",");
    // Every row is a run, even if it happens to be the mean of those above it.
    let row = |(run, recipe): (usize, &Vec<f64>)| format!("{},{run}", recipe.iter().join(","));
    let text = csv(&format!("{factors},y"), recipes.iter().enumerate().map(row));
    let options = ReadOptions {
        include: format!("2..{}", recipes.len() + 1).parse().unwrap(),
        ..ReadOptions::default()
    };
    let table = Table::from_bytes("design.csv", text.as_bytes(), &options).unwrap();
    groupings_in(&table, &Selection::new(&[&factors], &["y"]))
}

#[test]
fn groups_are_found_by_their_column_or_else_by_their_settings() {
    let wafers = Selection::new(&["power,pressure,r"], &["d"]);
    let samples = Selection::new(&["T,p"], &["y"]);
    for (file, selection, column, factors, groups) in [
        (
            "wafer_noise.csv",
            &wafers,
            "wafer",
            "power and pressure",
            10,
        ),
        ("readback.csv", &samples, "sample", "T and p", 9),
    ] {
        let text = case_text(file);
        assert_eq!(summary(&text, selection), only(column, Nested, groups));
        let unnamed = without_first_column(&text);
        assert_eq!(summary(&unnamed, selection), only(factors, Nested, groups));
    }
    assert_eq!(
        summary(&case_text("wafer_long.csv"), &wafers),
        only("wafer", Nested, 12)
    );
    let loads = case_text("group_control.csv");
    assert_eq!(summary(&loads, &t_and_y()), only("load", Crossed, 6));
}

#[test]
fn pending_runs_do_not_hide_the_groups() {
    let text = without_first_column(&case_text("readback.csv")) + "425,2.5,\n";
    let selection = Selection::new(&["T,p"], &["y"]);
    assert_eq!(summary(&text, &selection), only("T and p", Nested, 9));
}

#[test]
fn the_user_names_the_group_or_says_none() {
    let grouped = |header: &str, group: &str| {
        let selection = Selection {
            group: Some(group.to_owned()),
            ..t_and_y()
        };
        let text = log(header, |run| format!("L{};{}", run / 3, run / 6));
        summary(&text, &selection)
    };
    assert_eq!(grouped("lot;half", "half"), only("half", Stated, 2));
    assert_eq!(grouped("lot;half", "none"), []);
    assert_eq!(grouped("lot;none", "none"), only("none", Stated, 2));
}

#[test]
fn only_a_column_that_could_name_groups_is_a_candidate() {
    let found = |header: &str, cells: &[&str]| {
        let text = log(header, |run| cells[run % cells.len()].to_owned());
        summary(&text, &t_and_y())
    };
    assert_eq!(
        found("operator", &["Ann", "Bo", "Cy"]),
        only("operator", Crossed, 3)
    );
    assert_eq!(
        found("Batch no.", &["1", "2", "3"]),
        only("Batch no.", Crossed, 3)
    );
    assert_eq!(
        found("lot;batch", &["a;1", "b;2", "c;3"]),
        only("lot", Crossed, 3)
    );
    let days = log("when", |run| format!("2026-03-0{} {run}:30", 1 + run / 4));
    assert_eq!(summary(&days, &t_and_y()), only("when", Crossed, 3));
    let others: [(&str, &[&str]); 8] = [
        ("operator", &["Ann", "Bo"]),
        ("operator", &["Ann", "Bo", "Cy", ""]),
        ("humidity", &["41", "42", "43"]),
        ("substrate temperature", &["41", "42", "43"]),
        ("wafer site", &["1", "2", "3"]),
        ("where", &["centre", "middle", "edge"]),
        ("comment", &["hazy", "clear", "dull"]),
        ("tape", &["pass", "fail", "partly"]),
    ];
    for (header, cells) in others {
        assert_eq!(found(header, cells), [], "{header}");
    }
    let replicates = (0..12).map(|run| format!("S{},{},{run}", run / 3, run / 3 * 50));
    assert_eq!(
        summary(&csv("sample,T,y", replicates.clone()), &t_and_y()),
        []
    );
    assert_eq!(
        summary(&csv("wafer,T,y", replicates), &t_and_y()),
        only("wafer", Nested, 4)
    );
}

#[test]
fn settings_that_are_spread_do_not_cluster() {
    const TABLES: usize = 300;
    let mut random = ChaCha8Rng::seed_from_u64(14);
    let spreads: [fn(f64) -> f64; 4] = [
        |share| 300.0 + 500.0 * share,
        |share| (300.0 + 500.0 * share).round(),
        |share| 10_f64.powf(4.0 * share - 3.0),
        |share| 10.0 * (30.0 + 20.0 * share).round(),
    ];
    for (spread, is_sweep) in iproduct!(spreads, [false, true]) {
        let mut has_groups = |_: &usize| {
            let (runs, factors) = (random.random_range(8..60), random.random_range(1..4));
            let mut setting = |run: u32| match is_sweep {
                true => spread(f64::from(run) / f64::from(runs)),
                false => spread(random.random()),
            };
            let recipes = (0..runs).map(|run| (0..factors).map(|_| setting(run)).collect());
            !of_design(&recipes.collect_vec()).is_empty()
        };
        let wrong = (0..TABLES).filter(&mut has_groups).count();
        assert!(50 * wrong < TABLES, "{wrong} of {TABLES}");
    }
}

fn factorial(levels: &[f64], factors: usize) -> Vec<Vec<f64>> {
    let axes = std::iter::repeat_n(levels.iter().copied(), factors);
    axes.multi_cartesian_product().collect()
}

/// Every sum of the factors of a full factorial, as in a saturated fraction or Taguchi's L16 and L27.
fn orthogonal_array(levels: &[f64], factors: usize) -> Vec<Vec<f64>> {
    let runs = factorial(levels, factors);
    let leads_with_one = |sum: &&Vec<f64>| sum.iter().find(|&&weight| weight != 0.0) == Some(&1.0);
    let row = |run: &Vec<f64>| {
        let total = |sum: &Vec<f64>| sum.iter().zip(run).map(|(a, b)| a * b).sum::<f64>();
        let sums = runs.iter().filter(leads_with_one);
        sums.map(|sum| total(sum) % levels.len() as f64).collect()
    };
    runs.iter().map(row).collect()
}

#[test]
fn classical_designs_have_no_blocks() {
    let mut designs = vec![
        factorial(&[1.0, 2.0, 3.0, 4.0, 5.0], 3),
        factorial(&[0.001, 0.01, 0.1, 1.0, 10.0], 2),
        orthogonal_array(&[0.0, 1.0], 4),
        orthogonal_array(&[0.0, 1.0], 5),
        orthogonal_array(&[0.0, 1.0, 2.0], 3),
        orthogonal_array(&[0.0, 1.0, 2.0, 3.0, 4.0], 2),
    ];
    for factors in 3..=6 {
        let with_set = |levels: &[f64], count: usize| {
            let is_kept = |run: &Vec<f64>| {
                [0, count].contains(&run.iter().filter(|&&value| value != 0.0).count())
            };
            factorial(levels, factors)
                .into_iter()
                .filter(is_kept)
                .collect_vec()
        };
        let box_behnken = with_set(&[-1.0, 0.0, 1.0], 2);
        let composite = [
            factorial(&[-1.0, 1.0], factors),
            with_set(&[-1.68, 0.0, 1.68], 1),
        ];
        designs.extend([box_behnken, composite.concat()]);
    }
    let flows =
        iproduct!(1..=6, 1..=4).map(|(flow, t)| [flow, 10 - flow, t].map(f64::from).to_vec());
    designs.push(flows.collect());
    for design in designs {
        assert_eq!(of_design(&design), [], "{design:?}");
        assert_eq!(of_design(&[design.clone(), design].concat()), []);
    }
}

#[test]
fn dates_give_the_order_in_any_usual_spelling() {
    let drift = Selection::new(&["power,pressure"], &["rate"]);
    let order = circumstances(&case_text("drift.csv"), &drift)
        .unwrap()
        .order
        .unwrap();
    assert!(order.name == "date" && !order.is_stated);
    for (spelling, share_of_day) in [
        ("2026-03-@", 0.0),
        ("2026-03-@T06:00:00Z", 0.25),
        ("@.03.2026 12:00", 0.5),
        ("@.3.26", 0.0),
        ("@/03/2026", 0.0),
        ("3/@/26 6:00 PM", 0.75),
        ("@-Mar-26", 0.0),
        ("@ March 2026", 0.0),
        ("Mar @, 2026", 0.0),
    ] {
        let order = found_order("made", |run| spelling.replace('@', &(run + 5).to_string()));
        let times = order.expect(spelling).times;
        assert_eq!(
            [times[0], times[11]],
            [20_517.0, 20_528.0].map(|day| day + share_of_day)
        );
    }
    let doubtful = |run: usize| format!("{}/03/2026", run + 1);
    assert_eq!(found_order("made", doubtful), None);
    let stated = circumstances(&log("made", doubtful), &ordered_by("made"));
    assert_refused(stated, &["the day or the month first"]);
}

#[test]
fn run_numbers_give_the_order_where_dates_are_few() {
    let name = |order: Option<Order>| order.map(|order| order.name);
    for (header, prefix) in [("Run no.", ""), ("#", ""), ("sample", "S0"), ("ID", "R-")] {
        let order = found_order(header, |run| format!("{prefix}{}", run + 1));
        assert_eq!(order.expect(header).times[11], 12.0);
    }
    let both = found_order("StdOrder;RunOrder", |run| format!("{run};{run}"));
    assert_eq!(name(both).unwrap(), "RunOrder");
    let few_days = found_order("date;run", |run| format!("2026-03-0{};{run}", 1 + run / 4));
    assert_eq!(name(few_days).unwrap(), "run");
    assert_eq!(found_order("std order", |run| run.to_string()), None);
    assert_eq!(
        found_order("run;haze", |run| format!("{run};{}.25", 20 - run / 2)),
        None
    );
    let sorted = (0..12).map(|run| format!("{run},{},{run}", run * 5 % 12));
    assert_eq!(
        circumstances(&csv("run,T,y", sorted), &t_and_y())
            .unwrap()
            .order,
        None
    );
}

#[test]
fn only_pending_and_failed_runs_may_lack_a_time() {
    let text = log("run", |run| run.to_string());
    let waiting = format!("{text};400;\n;420;failed\n");
    let order = circumstances(&waiting, &ordered_by("run"))
        .unwrap()
        .order
        .unwrap();
    assert!(order.is_stated && order.times[11..] == [11.0, 12.0, 12.0]);
    assert_eq!(
        circumstances(&waiting, &ordered_by("none")).unwrap().order,
        None
    );

    let lacking = format!("{text};400;3.5\n");
    assert_eq!(circumstances(&lacking, &t_and_y()).unwrap().order, None);
    assert_refused(
        circumstances(&lacking, &ordered_by("run")),
        &["A14", "[exclude: 14]"],
    );
    assert_refused(
        circumstances(&text, &ordered_by("T")),
        &["both the order and a factor"],
    );
    let slipped = log("date", |run| format!("2026-02-{}", 18 + run));
    assert_refused(
        circumstances(&slipped, &ordered_by("date")),
        &["A13", "no date"],
    );
}
