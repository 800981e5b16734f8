//! What a draft would do to a file.

use anyhow::{Context, Result, anyhow};
use shopsign_content::diagnostics::{Report, Source};
use shopsign_content::{Project, schema, yaml};
use shopsign_model::drafts::{self, Files, as_read};
use shopsign_model::manifest::Words;
use shopsign_model::phrases::Say;
use shopsign_model::refusal::Issue;
use shopsign_runtime::store::Draft;

use crate::diff;

/// A business's file before and after a draft.
pub struct Change<'a> {
    project: &'a Project,
    before: &'a Source,
    after: Source,
    /// The draft's keys that have changed in the file since it was made.
    pub overtaken: Vec<String>,
}

impl<'a> Change<'a> {
    /// Works the change out. The store is not trusted, so the draft is checked again.
    pub fn of(project: &'a Project, draft: &Draft) -> Result<Self> {
        let business = project
            .businesses
            .iter()
            .find(|business| business.id.value == draft.business);
        let id = &draft.business;
        let business =
            business.with_context(|| format!("this project has no business with the id {id:?}"))?;
        let (root, defaults) = (&business.layers.own, business.layers.inherited());
        let before = &*root.at.source;
        let files = Files {
            own: &root.to_json(),
            inherited: &defaults.map(|node| node.to_json()).unwrap_or_default(),
        };
        let wanted = drafts::checked(&schema::File::Business.schema(), files, &draft.patch);
        let wanted =
            wanted.map_err(|issues| anyhow!("this draft is not allowed. {}", worded(&issues)))?;
        let text = yaml::rewritten(root, &wanted)
            .map_err(|why| anyhow!("{why}; make this change by hand: {}", draft.patch))?;
        let now = files.touched_by(&draft.patch);
        let is_overtaken = |key: &&String| {
            as_read(&now[key]) != as_read(&draft.base[key])
                && as_read(&files.own[key]) != as_read(&wanted[key])
        };
        let keys = now
            .as_object()
            .into_iter()
            .flat_map(|touched| touched.keys());
        let overtaken = keys.filter(is_overtaken).cloned().collect();
        Ok(Self {
            project,
            before,
            after: Source {
                path: before.path.clone(),
                text,
            },
            overtaken,
        })
    }

    /// The file, from the project's root.
    pub fn path(&self) -> &str {
        &self.before.path
    }

    /// A unified diff, which is empty if the file already has the change.
    pub fn diff(&self) -> String {
        diff::unified(self.path(), &self.before.text, &self.after.text)
    }

    /// The full check of the project as it would be.
    pub fn check(&self) -> Report {
        Project::check_with(&self.project.root, &self.after)
    }

    /// Replaces the file in one step.
    pub fn write(&self) -> Result<()> {
        yaml::replace_file(&self.project.root.join(self.path()), &self.after.text)
            .with_context(|| format!("cannot write {}", self.path()))
    }
}

/// A draft's faults quote the content reference, so they need no wording of the theme's.
fn worded(issues: &[Issue]) -> String {
    let words = Words::default();
    let one = |it: &Issue| format!("{:?}: {}", it.path, it.fault.in_answer().say(&words));
    Vec::from_iter(issues.iter().map(one)).join(" ")
}
