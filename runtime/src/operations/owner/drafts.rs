//! `draft_change`, `list_drafts` and `set_draft_status`.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use shopsign_model::drafts::{self, as_read};
use shopsign_model::names::Named;
use shopsign_model::operations::{About, Cursor, Effect, Operation};
use shopsign_model::refusal::{ErrorKind, Refusal};
use shopsign_model::{Object, arguments, limits, names};
use uuid::Uuid;

use super::call::{Call, Page, Private};
use crate::store::{Draft, DraftFilter, DraftStatus};

pub(super) struct DraftChange;
pub(super) struct ListDrafts;
pub(super) struct SetDraftStatus;

arguments! {
    pub(super) struct Proposal {
        /// A JSON merge patch to get_content's `content`. A list replaces the whole list, and null
        /// removes a key.
        patch: Object,
        /// Why, for the person who decides.
        reason: String,
    }
}

arguments! {
    pub(super) struct Filters {
        /// Only with this status.
        status: Option<DraftStatus>,
        /// Names one draft.
        draft_id: Option<String>,
        /// The most to give: 20 by default, 100 at most.
        limit: Option<f64>,
        /// The next_cursor of the page before.
        cursor: Option<Cursor>,
    }
}

arguments! {
    pub(super) struct Decision {
        /// Names one draft.
        draft_id: String,
        /// What has become of it.
        status: Outcome,
    }
}

names! {
    enum Outcome {
        Applied = "applied",
        Rejected = "rejected",
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Settled {
    ok: bool,
    draft_id: String,
    status: DraftStatus,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Proposed {
    #[serde(flatten)]
    draft: Settled,
    /// The items that it would remove or rewrite.
    replaces: Vec<String>,
    message: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Drafts {
    drafts: Vec<Listed>,
    /// How many match, on all pages.
    total: i64,
    next_cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Listed {
    #[serde(flatten)]
    draft: Draft,
    live: bool,
}

impl Operation<Private> for DraftChange {
    const ABOUT: About = About {
        name: "draft_change",
        title: "Draft a change",
        description: "Proposes a change to the content of {name}, for a person to apply. Call get_schema_reference first.",
        effect: Effect::Changes,
    };
    type Arguments = Proposal;
    type Answer<'a> = Proposed;

    async fn run<'a>(call: &'a Call<'a>, proposal: Proposal) -> Result<Self::Answer<'a>, Refusal> {
        let business = call.business;
        let (content, patch) = (business.content.own(), Value::Object(proposal.patch));
        let issues = drafts::issues(&business.editing().schema, &content, &patch);
        if !issues.is_empty() {
            return Err(Refusal::invalid(issues));
        }
        if drafts::changes_nothing(&content, &patch) {
            let advice = "This would change nothing in `content`. What is inherited can be overridden, but not removed.";
            return Err(Refusal::invalid_argument("patch", advice));
        }
        let draft = Draft {
            seq: 0,
            draft_id: format!("draft-{}", &Uuid::new_v4().simple().to_string()[..12]),
            business: business.id.clone(),
            status: DraftStatus::Pending,
            created_at: call.now,
            reason: proposal.reason,
            base: drafts::touched(&content, &patch),
            patch,
        };
        let Some(draft) = call.stored(call.store.add_draft(&draft).await)? else {
            let message = format!(
                "{} drafts are waiting already. Apply or withdraw some first.",
                limits::PENDING_DRAFTS
            );
            return Err(Refusal::verbatim(ErrorKind::Conflict, message));
        };
        let today = business
            .zone()
            .to_datetime(draft.created_at)
            .date()
            .to_string();
        let replaces = lost_items(&content, &draft.patch);
        let message = advice(&draft, &content, &today, !replaces.is_empty());
        Ok(Proposed {
            draft: Settled {
                ok: true,
                draft_id: draft.draft_id,
                status: draft.status,
            },
            replaces,
            message,
        })
    }
}

fn advice(draft: &Draft, content: &Value, today: &str, loses_items: bool) -> String {
    let mut message = format!(
        "Saved as a draft. Nothing changes until a person runs `shopsign drafts apply {}` and publishes the result. \
         Hours and prices are fully checked only then.",
        draft.draft_id
    );
    let known = items(&content["special_hours"]);
    let is_past = |day: &Value| {
        day["date"]
            .as_str()
            .or(day["to"].as_str())
            .is_some_and(|last| last < today)
    };
    if items(&draft.patch["special_hours"])
        .iter()
        .any(|day| is_past(day) && !known.contains(day))
    {
        message += &format!(" It has a special day in the past: today is {today}.");
    }
    if loses_items {
        message += " It removes or rewrites the items in `replaces`. If that is not meant, withdraw it and send the \
                    whole list.";
    }
    message
}

fn items(list: &Value) -> Vec<Value> {
    list.as_array().into_iter().flatten().map(as_read).collect()
}

/// A model that forgets that a list is replaced whole would drop its other items.
fn lost_items(content: &Value, patch: &Value) -> Vec<String> {
    let lost_from = |(key, list): (&String, &Value)| {
        let kept = items(list);
        let lost = (0..)
            .zip(items(&content[key]))
            .filter(|(_, item)| !kept.contains(item));
        Vec::from_iter(lost.map(|(at, _)| format!("{key}[{at}]")))
    };
    patch
        .as_object()
        .into_iter()
        .flatten()
        .flat_map(lost_from)
        .collect()
}

impl Operation<Private> for ListDrafts {
    const ABOUT: About = About {
        name: "list_drafts",
        title: "List drafts",
        description: "The proposed changes, newest first. `live` is true once the published content matches one.",
        effect: Effect::Reads,
    };
    type Arguments = Filters;
    type Answer<'a> = Drafts;

    async fn run<'a>(call: &'a Call<'a>, asked: Filters) -> Result<Self::Answer<'a>, Refusal> {
        let mut filter = DraftFilter {
            draft_id: asked.draft_id,
            status: asked.status,
            ..DraftFilter::default()
        };
        let total = call.stored(call.store.count_drafts(&filter).await)?;
        let mut page = Page::new(asked.limit, asked.cursor);
        while let Some(before) = page.wants_rows_before() {
            filter.before = Some(before);
            page.add(
                call.stored(
                    call.store
                        .drafts(&filter, Page::<Draft>::ROWS_AT_ONCE)
                        .await,
                )?,
                |draft| draft.seq,
            );
        }
        let content = call.business.content.own();
        let listed = |draft: Draft| Listed {
            live: drafts::changes_nothing(&content, &draft.patch),
            draft,
        };
        Ok(Drafts {
            drafts: page.rows.into_iter().map(listed).collect(),
            total,
            next_cursor: page.next_cursor,
        })
    }
}

impl Operation<Private> for SetDraftStatus {
    const ABOUT: About = About {
        name: "set_draft_status",
        title: "Withdraw a draft",
        description: "Withdraws a pending draft as rejected. Leave `applied` to the `shopsign drafts` command: setting it \
                      changes no content.",
        effect: Effect::Changes,
    };
    type Arguments = Decision;
    type Answer<'a> = Settled;

    async fn run<'a>(call: &'a Call<'a>, decision: Decision) -> Result<Self::Answer<'a>, Refusal> {
        let status = match decision.status {
            Outcome::Applied => DraftStatus::Applied,
            Outcome::Rejected => DraftStatus::Rejected,
        };
        let draft = call.found(
            "draft",
            call.store.settle_draft(&decision.draft_id, status).await,
        )?;
        if draft.status != status {
            return Err(Refusal::verbatim(
                ErrorKind::Conflict,
                format!("This draft is {} already.", draft.status.name()),
            ));
        }
        Ok(Settled {
            ok: true,
            draft_id: draft.draft_id,
            status,
        })
    }
}
