//! From goals to recipes, and to the runs to do next.

mod acquisition;
mod batch;
mod found;
mod next;
mod objective;
mod profile;
mod recipe;
mod search;
mod suggestions;
mod targets;
mod window;

pub use found::{Found, Outlook, Window};
pub use next::suggest;
pub use objective::{Aim, Objective};
pub use profile::{Profile, Sweep};
pub use suggestions::Suggestions;

use crate::error::require;
use crate::{Message, Result};

/// The most recipes or runs of one answer.
const MOST_COUNT: usize = 200;

fn check_count(count: usize) -> Result<usize> {
    require!(
        (1..=MOST_COUNT).contains(&count),
        Message::about("count", format!("must lie within 1..{MOST_COUNT}"))
    );
    Ok(count)
}
