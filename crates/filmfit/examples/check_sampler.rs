//! Compares the Gaussian process's sampler with a run a hundred times as long, on a folder of tables.
//!
//! ```text
//! cargo run --release --example check_sampler -- FOLDER
//! ```

mod folder;

use filmfit::convergence::{Difference, compare};
use folder::{Result, read_folder};
use std::path::Path;

const TIMES: usize = 100;

fn main() -> Result<()> {
    let folder = std::env::args()
        .nth(1)
        .ok_or("usage: check_sampler FOLDER")?;
    let mut all = Vec::new();
    println!("{:32} shift  width  error", "");
    for data in read_folder(Path::new(&folder))? {
        for (at, response) in data.responses.iter().enumerate() {
            if let Some(difference) = compare(&data, at, TIMES, filmfit::DEFAULT_SEED)? {
                print(&response.quantity.name, difference);
                all.push(difference);
            }
        }
    }
    let geometric_mean = |of: fn(&Difference) -> f64| {
        (all.iter().map(|one| of(one).ln()).sum::<f64>() / all.len() as f64).exp()
    };
    let means = Difference {
        shift: geometric_mean(|one| one.shift),
        width: geometric_mean(|one| one.width),
        error: geometric_mean(|one| one.error),
    };
    print("geometric mean", means);
    Ok(())
}

fn print(
    name: &str,
    Difference {
        shift,
        width,
        error,
    }: Difference,
) {
    println!("{name:32}{shift:6.2} {width:6.2} {error:6.2}");
}
