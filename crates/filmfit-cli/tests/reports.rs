//! Reports and their figures.

mod common;

use common::{ANNEALING, Lab};

/// The sorted stems of a folder's files that have this extension.
fn stems(lab: &Lab, folder: &str, extension: &str) -> Vec<String> {
    let entries = std::fs::read_dir(lab.path(folder)).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let stems = names.filter_map(|name| Some(name.strip_suffix(extension)?.to_owned()));
    itertools::sorted(stems).collect()
}

/// Runs `command` on the annealing table, with its figures in the folder `out`.
/// The report must stand alone, say where it came from, and hold just these figures.
fn check_report(lab: &Lab, command: &str, flags: &str, figures: &[&str]) {
    let line = format!("{command} {ANNEALING} {flags} --figures out");
    lab.text(&line);
    let html = lab.read(&format!("annealing-{command}.html"));
    assert!(html.len() < 2_000_000);
    for provenance in [&line, "synthetic", "SHA-256"] {
        assert!(html.contains(provenance), "{provenance}");
    }
    for fetch in ["<script", "src=", "href=\"http", "url("] {
        assert!(!html.contains(fetch), "{fetch}");
    }
    for extension in [".svg", ".pdf", ".png", ".csv"] {
        assert_eq!(stems(lab, "out", extension), figures);
    }
    for name in figures {
        let svg = lab.read(&format!("out/{name}.svg"));
        assert!(html.contains(&svg), "{name}");
    }
}

#[test]
fn each_figure_of_a_study_is_in_the_report_and_in_four_files() {
    let figures = [
        "correlations",
        "depths-1-thickness",
        "network-1-thickness",
        "parity-1",
        "runs-1-thickness",
        "spread-1-thickness",
    ];
    check_report(&Lab::new(), "study", "--repeats 3", &figures);
}

#[test]
fn each_figure_of_a_fit_is_in_the_report_and_in_four_files() {
    let lab = Lab::new();
    let figures = [
        "curves-1-thickness",
        "effects-1-thickness",
        "held-out-1-thickness",
        "map-1-thickness",
        "residuals-1-thickness",
    ];
    check_report(&lab, "fit", "--seed 7", &figures);

    let png = std::fs::read(lab.path("out/map-1-thickness.png")).unwrap();
    let width = u32::from_be_bytes(png[16..20].try_into().unwrap());
    assert_eq!(width, 1004, "85 mm at 300 dots an inch");

    let answer = lab.json(&format!("fit {ANNEALING} --seed 7 --no-report"));
    let predicted = &answer["responses"][0]["held_out"][0]["value"];
    let csv = lab.read("out/held-out-1-thickness.csv");
    assert!(csv.contains(&format!("4,48.5,{predicted},")), "{csv}");
}

#[test]
fn users_text_stays_text() {
    let lab = Lab::new();
    let rows = (0..12).map(|run| {
        format!(
            "{},{run},{}\n",
            ["$x$", "<i>&\u{7}"][run % 2],
            run * run % 7 + run
        )
    });
    lab.write(
        "odd.csv",
        format!("=1+1,</script><b>,厚度 <λ₀>\n{}", rows.collect::<String>()),
    );
    for command in ["study --repeats 2", "fit"] {
        lab.text(&format!(
            "{command} odd.csv -x '=1+1,</script><b>' -y '厚度 <λ₀>' --report r.html --figures out"
        ));
        let html = lab.read("r.html");
        for escaped in ["&lt;/script&gt;&lt;b&gt;", "$x$"] {
            assert!(html.contains(escaped), "{command}: {escaped}");
        }
        for raw in ["</script>", "<i>", "<λ"] {
            assert!(!html.contains(raw), "{command}: {raw}");
        }
    }
    assert!(lab.read("out/curves-1-厚度-λ₀.svg").contains("$x$"));
    assert!(lab.read("out/correlations.csv").contains("\n'=1+1,"));
}

#[test]
fn bare_and_degenerate_results_have_reports_too() {
    let lab = Lab::new();
    lab.write(
        "flat.csv",
        "T,k,d,n,tiny\n1,5,2,1,1e-18\n2,5,2,3,3e-18\n3,5,2,,2e-18\n4,5,2,4,7e-18\n5,5,2,9,9e-18\n",
    );
    lab.write(
        "one.csv",
        "T,k,d,n,tiny\n1,5,2,1,0\n1,5,2,3,0\n1,5,2,2,0\n1,5,2,7,0\n",
    );
    let commands = [
        "study",
        "study --validation none",
        "study --validation loo",
        "fit",
        "fit --no-validate --model svr",
    ];
    for (table, command) in itertools::iproduct!(["flat.csv", "one.csv"], commands) {
        lab.text(&format!(
            "{command} {table} -x T,k -y d,n,tiny --report r.html"
        ));
        assert!(!lab.read("r.html").contains("NaN"), "{command} {table}");
    }
}
