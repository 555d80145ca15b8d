//! The commands, as a user or a script meets them.

mod common;

use common::{ANNEALING, Lab};

#[test]
fn the_demo_prints_commands_that_work_and_keeps_a_changed_table() {
    let lab = Lab::new();
    std::fs::create_dir(lab.path("out")).unwrap();
    lab.write("out/lidt.csv", "mine");
    let printed = lab.text("demo out");
    assert!(printed.contains("synthetic") && printed.contains("3 layers"));
    let next: Vec<&str> = printed
        .lines()
        .filter_map(|line| line.strip_prefix("filmfit "))
        .filter(|line| !line.starts_with("serve"))
        .collect();
    assert!(next.len() >= 2);
    next.iter().for_each(|line| _ = lab.text(line));
    assert_eq!(lab.read("out/lidt.csv"), "mine");
}

#[test]
fn study_json_has_the_fixed_names() {
    let answer = Lab::new().json(&format!("study {ANNEALING} --repeats 2"));
    let response = &answer["responses"][0];
    assert_eq!(response["name"], "thickness (nm)");
    assert!(response["search"]["fits"].as_u64() > response["search"]["reached_goal"].as_u64());
    assert_eq!(response["depths"][2]["widths"].as_array().unwrap().len(), 3);
    for model in [
        &response["depths"][0],
        &response["linear"],
        &response["svr"],
    ] {
        assert!(
            ["r2", "rmse", "mae", "aa"]
                .iter()
                .all(|&score| model["training"][score].is_f64()
                    && model["validation"][score].is_f64())
        );
    }
}

#[test]
fn results_are_the_same_bytes_with_any_thread_count() {
    let lab = Lab::new();
    let [one, three] = [1, 3].map(|threads| {
        let mut outputs = vec![lab.text(&format!(
            "study {ANNEALING} --repeats 5 --json --threads {threads}"
        ))];
        for kind in filmfit::Kind::ALL {
            lab.text(&format!(
                "fit {ANNEALING} --model {} -o m.json --threads {threads}",
                kind.name()
            ));
            outputs.extend([
                lab.read("m.json"),
                lab.text(&format!("predict m.json --grid --json --threads {threads}")),
            ]);
        }
        outputs
    });
    assert!(one == three);
}

#[test]
fn predict_takes_points_grids_and_tables() {
    let lab = Lab::new();
    lab.text(&format!("fit {ANNEALING} --model linear"));
    let at = lab.json("predict annealing-model.json --at atmosphere=N2,temperature=500 --at atmosphere=as-deposited");
    assert_eq!(
        at["predictions"][0]["factors"],
        serde_json::json!({"atmosphere": "N2", "temperature (°C)": 500.0})
    );
    assert!(
        (at["predictions"][1]["responses"]["thickness (nm)"]["value"]
            .as_f64()
            .unwrap()
            - 50.2)
            .abs()
            < 1e-9
    );
    let grid = lab.json("predict annealing-model.json --grid temperature=300..800:100");
    assert_eq!(
        (
            grid["predictions"].as_array().unwrap().len(),
            &grid["predictions"][9]
        ),
        (19, &at["predictions"][0])
    );
    let table = lab.json("predict annealing-model.json annealing.csv -o out.csv");
    assert!(table["scores"][0]["r2"].as_f64().unwrap() > 0.95);
    assert!(lab.read("out.csv").contains(
        "O/Hf,thickness predicted (nm),thickness lower (nm),thickness upper (nm),extrapolation"
    ));
    lab.refuses(
        "predict annealing-model.json --at atmosphere=Ar,temperature=500",
        &["Ar", "O2, N2, vacuum"],
    );
    lab.refuses(
        "predict annealing-model.json --at atmosphere=O2",
        &["temperature"],
    );
    lab.refuses(
        "predict annealing-model.json --at atmosphere=as-deposited,temperature=600",
        &["does not apply"],
    );
    lab.refuses(
        "predict annealing-model.json --grid temperature=0..1e9:1",
        &["limit"],
    );
}

#[test]
fn faults_in_the_input_are_named() {
    let lab = Lab::new();
    lab.refuses(
        "fit annealing.csv -x atmosphere -y thicknes",
        &["Did you mean \"thickness (nm)\""],
    );
    lab.refuses("fit missing.csv -x a -y b", &["missing.csv"]);
    lab.write("bad.csv", "T,d\n300,49\n400,4x7\n500,45\n600,43\n");
    lab.refuses("study bad.csv -x T -y d", &["B3", "\"4x7\""]);
    lab.write("few.csv", "T,d\n300,49\n400,47\n");
    lab.refuses("fit few.csv -x T -y d", &["2 runs", "at least 3"]);
    lab.refuses(&format!("study {ANNEALING} --depths 5"), &["1..4"]);
    lab.refuses(
        &format!("study {ANNEALING} --validation 18"),
        &["from 1 to 16"],
    );
}

#[test]
fn without_columns_a_command_to_paste_is_offered() {
    let lab = Lab::new();
    let message = lab.refuses(
        "fit annealing.csv --model linear",
        &["atmosphere (category)"],
    );
    assert!(
        lab.text(
            message
                .lines()
                .last()
                .unwrap()
                .trim()
                .strip_prefix("filmfit ")
                .unwrap()
        )
        .contains("O/Hf")
    );
}

#[test]
fn neither_an_input_nor_a_strangers_file_is_overwritten() {
    let lab = Lab::new();
    lab.refuses(&format!("fit {ANNEALING} -o ./annealing.csv"), &["input"]);
    lab.write("annealing-model.json", "{\"mine\": true}");
    for _ in 0..2 {
        lab.text(&format!("fit {ANNEALING} --model linear"));
    }
    assert_eq!(lab.read("annealing-model.json"), "{\"mine\": true}");
    assert!(
        lab.path("annealing-model-2.json").exists() && !lab.path("annealing-model-3.json").exists()
    );
}

#[test]
fn every_commands_help_has_an_example() {
    let lab = Lab::new();
    let help = lab.text("--help");
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.len() > 4);
    for command in commands.into_iter().filter(|&command| command != "help") {
        assert!(
            lab.text(&format!("{command} --help"))
                .split("Example")
                .nth(1)
                .unwrap()
                .contains(&format!("filmfit {command}"))
        );
    }
}

#[test]
fn every_command_tells_of_the_rows_that_it_left_out() {
    const NOTE: &str = "Left out on request: rows 4 and 9.";
    let lab = Lab::new();
    let fit = format!("fit {ANNEALING} --model linear -o m.json --report r.html");
    lab.text(&fit);
    assert!(lab.read("r.html").contains("No run was left out."));
    for line in [
        fit.as_str(),
        &format!("study {ANNEALING} --repeats 1"),
        &format!("suggest {ANNEALING}"),
        "predict m.json annealing.csv",
        "recipe m.json --goal \"max thickness\" --candidates annealing.csv",
    ] {
        let output = lab
            .command(&format!("{line} --exclude 4,9"))
            .output()
            .unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(printed.contains(NOTE), "{line}: {printed}");
    }
    let report = lab.read("r.html");
    assert!(report.contains(NOTE) && !report.contains("No run was left out."));
    let answer = lab.json("predict m.json annealing.csv --exclude 4");
    assert_eq!(answer["left_out"][0]["rows"], serde_json::json!([4]));
}

#[test]
fn inspect_shows_the_cell_that_stops_a_fit_first() {
    let lab = Lab::new();
    let table = include_str!("../../filmfit/tests/cases/hidden_odd.csv");
    lab.write("odd.csv", table.replace("≥90", "n.d."));
    let printed = lab.text("inspect odd.csv");
    let mut odd = printed.lines().skip_while(|line| *line != "Odd cells");
    assert!(odd.nth(2).unwrap().starts_with("C60"));
}
