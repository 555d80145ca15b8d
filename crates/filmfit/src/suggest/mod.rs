//! From goals to recipes, and to the runs to do next.

mod acquisition;
mod blank;
mod design;
mod dials;
mod found;
mod goals;
mod limits;
mod next;
mod profile;
mod recipe;
mod search;
mod space;
mod suggestions;

pub use found::{Found, Outlook, Window};
pub use goals::{Aim, Goal};
pub use next::{SuggestSettings, suggest};
pub use profile::{Profile, Sweep};
pub use recipe::RecipeSettings;
pub use space::SpaceSettings;
pub use suggestions::Suggestions;

/// The most recipes or runs of one answer.
const MOST_COUNT: usize = 200;

/// Whether some factors keep one sum in every run.
pub(crate) fn has_mixture(data: &crate::Dataset) -> bool {
    !limits::Limit::mixtures(data).is_empty()
}

fn check_count(count: usize) -> crate::Result<usize> {
    crate::error::require!(
        (1..=MOST_COUNT).contains(&count),
        "--count must lie within 1..{MOST_COUNT}"
    );
    Ok(count)
}
