//! The command line's words for remedies, and results with their notes in any front end's words.

use crate::flags::Flag;
use crate::shell::{escaped, quoted};
use filmfit::message::{Remedy, Wording};
use filmfit::spec::{Form, Task};
use filmfit::study::Study;
use filmfit::table::Inspection;
use filmfit::{Message, Model, Spec};
use serde_json::{Value, json};

/// `--treat "n.d.=0"`.
pub struct Flags;

impl Wording for Flags {
    fn remedy(&self, remedy: &Remedy) -> String {
        let flag = Flag::of(remedy.option);
        if remedy
            .shown()
            .is_some_and(|value| flag.is_left_out_for(value))
        {
            return format!("the default, that is without {}", flag.name());
        }
        let Some(value) = remedy.shown().and_then(|value| flag.typed(value)) else {
            return flag.name();
        };
        // Where a column's name goes, quotes show that a name with spaces needs them.
        let option = Spec::declared(remedy.option);
        let holds_names = option.is_some_and(|option| option.is_list && option.form != Form::Rows);
        let value = if holds_names {
            quoted(value)
        } else {
            escaped(value)
        };
        format!("{} {value}", flag.name())
    }

    fn task(&self, task: Task) -> String {
        format!("`filmfit {}`", task.name())
    }
}

/// Each note as a sentence.
pub fn sentences(notes: &[Message], wording: &dyn Wording) -> Vec<String> {
    notes.iter().map(|note| note.worded(wording)).collect()
}

/// A result as JSON, with its `notes` in these words.
pub(crate) fn with_notes(mut result: Value, notes: &[Message], wording: &dyn Wording) -> Value {
    result["notes"] = json!(sentences(notes, wording));
    result
}

/// A model's findings as JSON.
pub fn fit_json(model: &Model, wording: &dyn Wording) -> Value {
    with_notes(model.summary(), &fit_notes(model), wording)
}

/// The notes on a model's table, and on its suspect runs.
pub(crate) fn fit_notes(model: &Model) -> Vec<Message> {
    [model.data().notes.clone(), model.cautions()].concat()
}

/// A study as JSON.
pub fn study_json(study: &Study, wording: &dyn Wording) -> Value {
    let mut result = json!(study);
    result["data"] = with_notes(result["data"].take(), &study.data.notes, wording);
    result
}

/// Fixes the words of an inspection's messages. It may be too large to hold as JSON and change there.
pub(crate) fn reword(inspection: &mut Inspection, wording: &dyn Wording) {
    for column in &mut inspection.columns {
        let meanings = column.odd_cells.iter_mut().map(|odd| &mut odd.meaning);
        fix_words(meanings.chain(&mut column.fault), wording);
    }
}

/// Puts these words in place of each remedy.
pub(crate) fn fix_words<'a>(
    messages: impl IntoIterator<Item = &'a mut Message>,
    wording: &dyn Wording,
) {
    for message in messages {
        *message = Message::new(message.topic(), message.worded(wording));
    }
}
