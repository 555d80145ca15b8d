//! Faults around a save leave the earlier file whole.
#![cfg(target_os = "linux")]

mod common;

use common::{ANNEALING, Lab};
use std::process::{Command, Stdio};

fn lab_with_a_model() -> (Lab, String) {
    let lab = Lab::new();
    lab.text(&format!(
        "fit {ANNEALING} --model linear -o m.json --no-report"
    ));
    let earlier = lab.read("m.json");
    (lab, earlier)
}

/// A limit on the size of files stops a write half way. Its signal kills the process; with the signal ignored, the write fails as on a full disk.
#[test]
fn a_save_that_fails_or_is_killed_half_way_leaves_the_earlier_model_and_no_litter() {
    for (trap, status) in [("trap '' XFSZ;", Some(1)), ("", None)] {
        let (lab, earlier) = lab_with_a_model();
        let script = format!(
            "{trap} ulimit -c 0; ulimit -f 4; exec \"$0\" fit {ANNEALING} -o m.json --no-report"
        );
        let output = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_filmfit")])
            .current_dir(lab.path(""))
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), lab.read("m.json")),
            (status, earlier)
        );
        assert!(
            status.is_none()
                || String::from_utf8_lossy(&output.stderr)
                    .contains("cannot write m.json: File too large")
        );
        assert_eq!(std::fs::read_dir(lab.path("")).unwrap().count(), 2);
    }
}

#[test]
fn a_read_only_file_a_full_device_and_a_missing_folder_are_named() {
    let (lab, earlier) = lab_with_a_model();
    std::fs::set_permissions(
        lab.path("m.json"),
        std::os::unix::fs::PermissionsExt::from_mode(0o444),
    )
    .unwrap();
    std::os::unix::fs::symlink("/dev/full", lab.path("full.json")).unwrap();
    for (target, cause) in [("m.json", "read-only"), ("full.json", "No space left")] {
        let output = lab
            .command(&format!(
                "fit {ANNEALING} --no-validate --no-report -o {target}"
            ))
            .output()
            .unwrap();
        assert!(
            output.status.code() == Some(1)
                && String::from_utf8_lossy(&output.stderr).contains(cause)
        );
    }
    assert_eq!(lab.read("m.json"), earlier);
    lab.refuses(
        &format!("fit {ANNEALING} -o nowhere/m.json"),
        &["folder does not exist"],
    );
}

#[test]
fn a_closed_pipe_is_named_after_the_model_is_saved() {
    let (lab, (reader, writer)) = (Lab::new(), std::io::pipe().unwrap());
    drop(reader);
    let output = lab
        .command(&format!("fit {ANNEALING} --no-validate -o m.json"))
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("Broken pipe")
    );
    lab.text("predict m.json --grid");
}

#[test]
fn the_next_save_removes_what_a_killed_one_left_and_nothing_else() {
    let (lab, _) = lab_with_a_model();
    let abandoned = [
        ".filmfit-unfinished-1-2-0",
        "..filmfit-unfinished-1-2-1.aB3dEf",
    ];
    let kept = [".filmfit-unfinished-3-4-0", ".m.json.backup"];
    for name in abandoned.iter().chain(&kept) {
        lab.write(name, "half a file");
    }
    let being_written = std::fs::File::open(lab.path(kept[0])).unwrap();
    being_written.lock().unwrap();
    lab.text("predict m.json --grid -o out.csv");
    assert_eq!(abandoned.map(|name| lab.path(name).exists()), [false; 2]);
    assert_eq!(kept.map(|name| lab.path(name).exists()), [true; 2]);
}
