//! What the words of a column's name, or of its labels, say of its part.

use crate::dataset::outcome::{Favour, favour};
use crate::table::names::{is_listed, mentions, words};

/// A name of these words alone numbers the runs. `std` is not one: a design's standard order is not the order of work.
const RUN_NUMBER: &str = "run no nr num number order # id sample experiment exp expt trial specimen \
    name serial sequence seq 编号 序号";
/// Of several such columns, these say most clearly that they count in time.
const SEQUENCE: &str = "order sequence seq";
const GROUP: &str = "wafer lot load batch day week sample substrate plate run block boat cassette \
    campaign session specimen";
/// Those of them that are made in one go. The readings of one `sample` may be plain replicates.
const BATCH: &str = "wafer lot load batch plate boat cassette";
const GROUP_KIND: &str = "furnace oven reactor tool growth deposition coating process production \
    precursor target powder index code of";
const SERIAL: &str = "std standard index row";
const RESULT_OR_REMARK: &str = "qc qa comment comments note notes remark remarks result results \
    status outcome verdict quality grade rating pass fail ok flag observation observations \
    appearance colour color phase morphology defect defects description why extrapolation";
const PLACE_OR_REPEAT: &str = "site position pos point location spot die zone slot replicate \
    replicates replica rep repeat repetition measurement reading";
const PLACE_LABELS: &str = "centre center edge top bottom left right";
const COORDINATE: &str = "x y r radius theta angle row col column";
/// A label of so many words is a sentence.
const WORDS_OF_REMARK: usize = 5;

/// How well a name suits a run number, the best being 0; `None` if not at all.
pub(super) fn rank_as_run_number(name: &str) -> Option<usize> {
    let words = words(name);
    let suits = !words.is_empty() && words.iter().all(|word| is_listed(word, RUN_NUMBER));
    let hints = [SEQUENCE, "run"];
    let rank = hints.iter().position(|hint| mentions(name, hint));
    suits.then_some(rank.unwrap_or(hints.len()))
}

pub(super) fn names_group(name: &str) -> bool {
    mentions(name, GROUP)
}

pub(super) fn names_batch(name: &str) -> bool {
    mentions(name, BATCH)
}

/// Whether it is a group's word and what numbers it, as `wafer no` is and `substrate temperature` is not.
pub(super) fn names_group_number(name: &str) -> bool {
    let suits = |word: &String| {
        [GROUP, GROUP_KIND, RUN_NUMBER]
            .iter()
            .any(|list| is_listed(word, list))
    };
    names_group(name) && words(name).iter().all(suits)
}

/// Whether whole numbers under this name count something off, and measure nothing.
pub(super) fn names_serial_number(name: &str) -> bool {
    rank_as_run_number(name).is_some() || names_group_number(name) || mentions(name, SERIAL)
}

/// Whether it names a result, a remark, a place on the sample, or the count of a repeat.
pub(super) fn names_no_group(name: &str) -> bool {
    mentions(name, RESULT_OR_REMARK) || mentions(name, PLACE_OR_REPEAT)
}

/// The same, for one of a column's labels. Letters and digits may name anything.
pub(super) fn labels_no_group(label: &str) -> bool {
    let is_word = label.len() > 1 && !label.contains(|c: char| c.is_ascii_digit());
    is_word
        && (favour(label) != Favour::Neutral
            || words(label).len() >= WORDS_OF_REMARK
            || mentions(label, PLACE_LABELS))
}

pub(super) fn names_coordinate(name: &str) -> bool {
    mentions(name, COORDINATE) || mentions(name, PLACE_OR_REPEAT)
}
