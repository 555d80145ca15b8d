//! What an exported file holds, and what it leaves out.

use super::Block;
use filmfit::Model;
use filmfit::export::{Export, Exported};
use filmfit::message::{Message, Topic};
use filmfit::spec::Task;

/// The suspect runs, and that the file does not know where runs fail.
pub fn notes(model: &Model) -> Vec<Message> {
    let mut notes = model.cautions();
    if model.knows_failures() {
        let words = "The file gives numbers also where runs fail; for the chance of failing, use ";
        notes.push(
            Message::new(Topic::Model, words)
                .task(Task::Predict)
                .then("."),
        );
    }
    notes
}

/// All that `export` prints.
pub fn summary(model: &Model, export: &Export) -> Vec<Block> {
    let statements = export.responses.iter().map(Exported::statement);
    let notes = notes(model).into_iter().map(Block::Note);
    statements.map(Block::Line).chain(notes).collect()
}
