//! The range in which a factor is usually set.

mod common;

use common::*;
use filmfit::message::Remedy;
use filmfit::{Dataset, Selection};

fn of_case(name: &str) -> Dataset {
    Dataset::new(&case(name).unwrap(), &Selection::new(&["T,hours"], &["d"])).unwrap()
}

fn of_rows(rows: impl IntoIterator<Item = String>) -> Dataset {
    Dataset::new(&table(&csv("T,d", rows)), &Selection::new(&["T"], &["d"])).unwrap()
}

#[test]
fn a_failed_run_does_not_stretch_the_range_unless_nothing_else_gives_one() {
    assert_eq!(of_case("failedhot.csv").usual_range(0), (300.0, 800.0));
    for rows in [["1,failed", "2,", "3,"], ["1,failed", "3,5", "3,6"]] {
        assert_eq!(of_rows(words(&rows)).usual_range(0), (1.0, 3.0));
    }
}

#[test]
fn a_far_setting_is_named_and_does_not_stretch_the_range() {
    let data = of_case("typox.csv");
    assert_eq!(data.far_settings(), [(6, 0)]);
    assert_eq!(data.usual_range(0), (300.0, 800.0));
    let note = data.notes.last().unwrap();
    assert_eq!(note.place().rows, [8]);
    assert!(note.remedies().eq([&Remedy::set("exclude", 8)]));
}

#[test]
fn decades_repeats_and_few_settings_are_not_far() {
    let meant: [&[f64]; 4] = [
        &[0.0, 0.001, 0.01, 0.1, 1.0, 10.0, 100.0],
        &[1.0, 2.0, 5.0, 10.0, 20.0, 200.0],
        &[3.0, 4.0, 5.0, 6.0, 7.0, 60.0, 60.0],
        &[3.0, 4.0, 5.0, 6.0, 60.0],
    ];
    for settings in meant {
        let rows = settings.iter().map(|setting| format!("{setting},1"));
        assert_eq!(of_rows(rows).far_settings(), [], "{settings:?}");
    }
}
