//! Drives the real binary in a folder of its own.
#![allow(dead_code, reason = "each test file uses some of these")]

use std::path::PathBuf;
use std::process::{Command, Output};

pub struct Lab(tempfile::TempDir);

impl Lab {
    /// An empty folder but for `annealing.csv`.
    pub fn new() -> Self {
        let lab = Self(tempfile::tempdir().unwrap());
        lab.write("annealing.csv", filmfit::examples::ANNEALING.csv);
        lab
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `filmfit` with these words, split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_filmfit"));
        command
            .current_dir(self.0.path())
            .args(shlex::split(line).unwrap());
        command
    }

    #[track_caller]
    fn run(&self, line: &str, status: i32) -> Output {
        let output = self.command(line).output().unwrap();
        assert_eq!(
            output.status.code(),
            Some(status),
            "filmfit {line}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output
    }

    #[track_caller]
    pub fn text(&self, line: &str) -> String {
        String::from_utf8(self.run(line, 0).stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }

    /// Expects exit status 2, nothing on standard output, and these parts in the message.
    #[track_caller]
    pub fn refuses(&self, line: &str, parts: &[&str]) -> String {
        let output = self.run(line, 2);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.stdout.is_empty() && parts.iter().all(|part| message.contains(part)),
            "\"{message}\" lacks one of {parts:?}"
        );
        message
    }
}

pub const ANNEALING: &str = "annealing.csv -x atmosphere,temperature -y thickness";
