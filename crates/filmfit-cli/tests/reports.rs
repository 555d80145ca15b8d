//! Reports and their figures.

mod common;

use common::{ANNEALING, Lab};

fn files(lab: &Lab, folder: &str, extension: &str) -> Vec<String> {
    let names = std::fs::read_dir(lab.path(folder))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    itertools::sorted(names.filter_map(|name| Some(name.strip_suffix(extension)?.to_owned())))
        .collect()
}

#[test]
fn each_figure_is_in_the_report_and_in_four_files() {
    let lab = Lab::new();
    let expected = [
        (
            "study",
            "--repeats 3",
            &[
                "correlations",
                "depths-1-thickness",
                "network-1-thickness",
                "parity-1",
                "runs-1-thickness",
                "spread-1-thickness",
            ][..],
        ),
        (
            "fit",
            "--seed 7",
            &[
                "curves-1-thickness",
                "effects-1-thickness",
                "held-out-1-thickness",
                "map-1-thickness",
                "residuals-1-thickness",
            ],
        ),
    ];
    for (command, flags, figures) in expected {
        let line = format!("{command} {ANNEALING} {flags} --figures {command}");
        lab.text(&line);
        let html = lab.read(&format!("annealing-{command}.html"));
        assert!(
            html.len() < 2_000_000
                && html.contains(&line)
                && html.contains("synthetic")
                && html.contains("SHA-256")
        );
        assert!(
            !["<script", "src=", "href=\"http", "url("]
                .iter()
                .any(|fetch| html.contains(fetch))
        );
        assert!(
            [".svg", ".pdf", ".png", ".csv"]
                .iter()
                .all(|extension| files(&lab, command, extension) == figures)
        );
        assert!(
            figures
                .iter()
                .all(|name| html.contains(&lab.read(&format!("{command}/{name}.svg"))))
        );
    }
    // 85 mm at 300 dots an inch.
    assert_eq!(
        std::fs::read(lab.path("fit/map-1-thickness.png")).unwrap()[16..20],
        1004_u32.to_be_bytes()
    );
    let answer = lab.json(&format!("fit {ANNEALING} --seed 7 --no-report"));
    assert!(lab.read("fit/held-out-1-thickness.csv").contains(&format!(
        "4,48.5,{},",
        answer["responses"][0]["held_out"][0]["value"]
    )));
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
        assert!(
            html.contains("&lt;/script&gt;&lt;b&gt;")
                && html.contains("$x$")
                && !["</script>", "<i>", "<λ"]
                    .iter()
                    .any(|raw| html.contains(raw))
        );
    }
    assert!(
        lab.read("out/curves-1-厚度-λ₀.svg").contains("$x$")
            && lab.read("out/correlations.csv").contains("\n'=1+1,")
    );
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
    for (table, command) in itertools::iproduct!(
        ["flat.csv", "one.csv"],
        [
            "study",
            "study --validation none",
            "study --validation loo",
            "fit",
            "fit --no-validate --model svr"
        ]
    ) {
        lab.text(&format!(
            "{command} {table} -x T,k -y d,n,tiny --report r.html"
        ));
        assert!(!lab.read("r.html").contains("NaN"), "{command} {table}");
    }
}
