//! The commands in the docs work.

mod common;

use common::Lab;
use std::path::Path;

/// Runs each `filmfit` line of the page's `sh` blocks in one folder. A `csv` block is the file that
/// its first line names, and the output in a `text` block must have been printed.
fn follow(page: &str) -> usize {
    let text = std::fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../..")
            .join(page),
    )
    .unwrap();
    let lab = Lab::new();
    let mut printed = String::new();
    let mut commands = 0;
    for (heading, body) in text
        .split("```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap())
    {
        match heading.split_once(' ').unwrap_or((heading, "")) {
            ("sh", _) => {
                let lines = body.lines().filter_map(|line| {
                    line.strip_prefix("filmfit ")
                        .or(line.strip_prefix("cargo run --release -- "))
                });
                for line in lines.filter(|line| !line.starts_with("serve")) {
                    printed = lab.text(line);
                    commands += 1;
                }
            }
            ("csv", name) => lab.write(name, body),
            ("text", _) => assert!(
                body.lines().all(|line| printed.contains(line.trim())),
                "{page} shows\n{body}\nand the command printed\n{printed}"
            ),
            _ => {}
        }
    }
    commands
}

#[test]
fn the_readme_the_guide_and_the_map_of_the_paper_run() {
    assert!(
        ["README.md", "docs/guide.md", "docs/paper.md"]
            .map(follow)
            .iter()
            .all(|&commands| commands >= 4)
    );
}
