//! Three synthetic tables with the designs of the paper's three studies. None of their numbers was measured.

use crate::{ReadOptions, Selection, Table};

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
    /// The further flags of `filmfit study` that follow the paper.
    pub study_flags: &'static [&'static str],
}

/// HfO2 annealed in three atmospheres at six temperatures, and the as-deposited film.
pub const ANNEALING: Example = Example {
    file: "annealing.csv",
    about: "Annealed HfO2 films (synthetic, 19 runs)",
    csv: include_str!("../data/annealing.csv"),
    factors: &["atmosphere", "temperature"],
    responses: &["index", "thickness", "O/Hf"],
    study_flags: &[],
};

/// The laser damage threshold of 12 HfO2 and 10 SiO2 films.
pub const LIDT: Example = Example {
    file: "lidt.csv",
    about: "Laser damage threshold (synthetic, 22 runs)",
    csv: include_str!("../data/lidt.csv"),
    factors: &["material", "impurity", "absorption", "ratio"],
    responses: &["LIDT"],
    study_flags: &[
        "--validation",
        "6",
        "--stratify",
        "material",
        "--correlate",
        "C,N",
        "--measurement-error",
        "LIDT=15%",
    ],
};

/// SiO2 grown at four temperatures and six exposure times.
pub const SIO2: Example = Example {
    file: "sio2.csv",
    about: "SiO2 deposition (synthetic, 10 runs)",
    csv: include_str!("../data/sio2.csv"),
    factors: &["temperature", "exposure"],
    responses: &["index", "thickness", "O/Si"],
    study_flags: &["--validation", "loo"],
};

/// All three.
pub const ALL: [Example; 3] = [ANNEALING, LIDT, SIO2];

impl Example {
    /// The table, read.
    pub fn table(&self) -> Table {
        Table::from_bytes(self.file, self.csv.as_bytes(), &ReadOptions::default())
            .expect("the examples are tested")
    }

    /// Its factors and responses.
    pub fn selection(&self) -> Selection {
        Selection::new(self.factors, self.responses)
    }
}
