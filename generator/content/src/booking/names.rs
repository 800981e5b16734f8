//! The names and ids in one list, each of which must stand for one thing.

use std::collections::HashMap;

use shopsign_model::manifest::Label;

use crate::diagnostics::{Located, Problem, Report};
use crate::values::Line;

/// Of the staff, and of the kinds of table. Each is tried for every slot.
const MOST: usize = 200;
/// Each booking is stored with such a name.
const LONGEST: usize = 100;

/// The names and ids so far, each with the name of what has it.
#[derive(Default)]
pub(super) struct Names(HashMap<String, String>);

impl Names {
    pub(super) fn add(
        &mut self,
        name: &Located<Line>,
        id: Option<&Located<Line>>,
        report: &mut Report,
    ) -> Label {
        let label = Label::new(name, id.map(|id| &*id.value));
        let own = [Some(name), id].into_iter().flatten();
        if let Some((typed, holder)) =
            (own.clone()).find_map(|typed| Some((typed, self.0.get(&Label::key(typed))?)))
        {
            let message = format!("`{}` already stands for `{holder}`", typed.value);
            report.error(
                &typed.at,
                Problem::new(message, "give each its own name and `id`"),
            );
        }
        self.0
            .extend(own.map(|typed| (Label::key(typed), label.name.clone())));
        label
    }

    /// The same for the one at that place among the staff or the tables.
    pub(super) fn add_resource(
        &mut self,
        at: usize,
        name: &Located<Line>,
        id: Option<&Located<Line>>,
        report: &mut Report,
    ) -> Label {
        if at == MOST {
            let message = format!("this list has more than {MOST} entries");
            let help = "make a business of each branch, and give tables of one kind a `count`";
            report.error(&name.at, Problem::new(message, help));
        }
        if name.chars().count() > LONGEST {
            let message = format!("this name is longer than {LONGEST} characters");
            report.error(&name.at, Problem::new(message, "shorten it"));
        }
        self.add(name, id, report)
    }
}
