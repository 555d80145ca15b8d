//! Three synthetic tables with the designs of the paper's three studies. None of their numbers was measured.

use crate::spec::Task;
use crate::{ReadOptions, Selection, Spec, Table};

/// An embedded table and the columns to choose in it.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    /// Its file name.
    pub file: &'static str,
    /// What it imitates.
    pub about: &'static str,
    /// Its text.
    pub csv: &'static str,
    /// Its factors.
    pub factors: &'static [&'static str],
    /// Its responses.
    pub responses: &'static [&'static str],
    /// The further options of a study that follow the paper, each with its value.
    study_options: &'static [(&'static str, &'static str)],
}

/// HfO2 annealed in three atmospheres at six temperatures, and the as-deposited film.
pub const ANNEALING: Example = Example {
    file: "annealing.csv",
    about: "Annealed HfO2 films (synthetic, 19 runs)",
    csv: include_str!("../data/annealing.csv"),
    factors: &["atmosphere", "temperature"],
    responses: &["index", "thickness", "O/Hf"],
    study_options: &[],
};

/// The laser damage threshold of 12 HfO2 and 10 SiO2 films.
pub const LIDT: Example = Example {
    file: "lidt.csv",
    about: "Laser damage threshold (synthetic, 22 runs)",
    csv: include_str!("../data/lidt.csv"),
    factors: &["material", "impurity", "absorption", "ratio"],
    responses: &["LIDT"],
    study_options: &[
        ("validation", "6"),
        ("stratify", "material"),
        ("correlate", "C,N"),
        ("measurement_error", "LIDT=15%"),
    ],
};

/// SiO2 grown at four temperatures and six exposure times.
pub const SIO2: Example = Example {
    file: "sio2.csv",
    about: "SiO2 deposition (synthetic, 10 runs)",
    csv: include_str!("../data/sio2.csv"),
    factors: &["temperature", "exposure"],
    responses: &["index", "thickness", "O/Si"],
    study_options: &[("validation", "loo")],
};

/// All three.
pub const ALL: [Example; 3] = [ANNEALING, LIDT, SIO2];

impl Example {
    /// The table, read.
    pub fn table(&self) -> Table {
        Table::from_bytes(self.file, self.csv.as_bytes(), &ReadOptions::default())
            .expect("the examples are tested")
    }

    /// Its factors and responses, and the options with which a study follows the paper.
    pub fn spec(&self) -> Spec {
        let mut spec = Spec {
            columns: self.selection(),
            ..Spec::default()
        };
        for &(key, value) in self.study_options {
            spec.set(Task::Study, key, &[value.to_owned()])
                .expect("the examples are tested");
        }
        spec
    }

    /// Its factors and responses.
    pub fn selection(&self) -> Selection {
        Selection::new(self.factors, self.responses)
    }
}
