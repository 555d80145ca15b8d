//! What each kind of figure shows, against the text snapshots in `snapshots/`.
//!
//! After a change that is meant, run `UPDATE_EXPECT=1 cargo test --test figures` and read the diff.
//! The models are linear or trained for a few epochs, so that the tests are quick, and so that
//! rounding that differs between CPUs has no time to grow.

#[path = "../common/mod.rs"]
mod common;
mod outline;

use common::{ANNEALING, Lab};
use expect_test::expect_file;
use filmfit::examples;

const LIDT: &str = "lidt.csv -x material,impurity,absorption,ratio -y LIDT";

/// Runs a command, and compares each of the named figures with its snapshot.
fn check(lab: &Lab, case: &str, command: &str, figures: &[&str]) {
    lab.text(&format!("{command} --figures out"));
    let report = std::fs::read_to_string(lab.path("report.html")).unwrap_or_default();
    for name in figures {
        let svg = lab.read(&format!("out/{name}.svg"));
        let csv = lab.read(&format!("out/{name}.csv"));
        let snapshot = format!(
            "{}/tests/figures/snapshots/{case}-{name}.txt",
            env!("CARGO_MANIFEST_DIR")
        );
        expect_file![snapshot].assert_eq(&outline::of_figure(name, &report, &svg, &csv));
    }
}

#[test]
fn figures_of_a_fit() {
    let command = format!("fit {ANNEALING} --model linear --report report.html");
    let figures = [
        "held-out-1-thickness",
        "curves-1-thickness",
        "map-1-thickness",
        "effects-1-thickness",
        "residuals-1-thickness",
    ];
    check(&Lab::new(), "fit", &command, &figures);
}

#[test]
fn two_numbers_give_a_map_of_contours() {
    let lab = Lab::new();
    lab.write("sio2.csv", examples::SIO2.csv);
    let command =
        "fit sio2.csv -x temperature,exposure -y thickness --model linear --report report.html";
    let figures = ["curves-1-thickness", "map-1-thickness"];
    check(&lab, "numbers", command, &figures);
}

#[test]
fn short_labels_get_a_panel_and_long_ones_a_list() {
    let lab = Lab::new();
    let table = examples::ANNEALING.csv.replace("vacuum", "high vacuum");
    lab.write("long.csv", table);
    let command = "fit long.csv -x atmosphere,temperature --categorical temperature -y thickness \
                   --model linear --report report.html";
    let figures = ["curves-1-thickness", "levels1-1-thickness"];
    check(&lab, "labels", command, &figures);
}

#[test]
fn figures_of_a_study() {
    let lab = Lab::new();
    lab.write("lidt.csv", examples::LIDT.csv);
    let command = format!(
        "study {LIDT} --validation 6 --stratify material --measurement-error LIDT=15% \
         --depths 1..2 --widths 3..4 --epochs 4 --repeats 3 --report report.html"
    );
    let figures = [
        "network-1-LIDT",
        "depths-1-LIDT",
        "parity-1",
        "correlations",
        "runs-1-LIDT",
        "spread-1-LIDT",
    ];
    check(&lab, "study", &command, &figures);
}

#[test]
fn the_window_of_a_recipe() {
    let lab = Lab::new();
    lab.text(
        "fit annealing.csv -x atmosphere,temperature -y index,thickness --model linear \
         --no-report -o model.json",
    );
    let command = "recipe model.json --goal index>=1.9 --goal thickness=42+-4 \
                   --range temperature=300..800:50";
    check(&lab, "recipe", command, &["window"]);
}
