//! `show_form`: an action's values so far, checked and not sent.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{Call, Public};
use crate::Object;
use crate::manifest::{Business, Field, FieldType};
use crate::operations::{About, Effect, Operation};
use crate::refusal::{Fault, Refusal};
use crate::validate::read_each;

pub(super) struct ShowForm;

crate::arguments! {
    pub(super) struct Known {
        /// The name of the tool that sends it.
        action: String,
        /// That tool's arguments, as far as they are known.
        values: Option<Object>,
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Form<'a> {
    action: &'a str,
    language: &'a str,
    /// As they would be sent. A faulty one is as it was given.
    values: Object,
    /// The required fields that have no value.
    missing: Vec<String>,
    /// By field, what is wrong with its value.
    faults: BTreeMap<String, String>,
    /// What the action has no field for.
    left_out: Vec<String>,
    message: String,
}

impl Operation<Public> for ShowForm {
    const ABOUT: About = About {
        name: "show_form",
        title: "Show a form",
        description: "Shows the person a request, filled in, to correct and send themselves. It sends nothing.",
        effect: Effect::Reads,
    };
    type Arguments = Known;
    type Answer<'a> = Form<'a>;

    fn is_offered(business: &Business) -> bool {
        !business.actions.is_empty()
    }

    async fn run<'a>(call: &'a Call<'a>, known: Known) -> Result<Form<'a>, Refusal> {
        let business = call.business;
        let action = business.action(&known.action).ok_or_else(|| {
            let names = business.actions.iter().map(|action| &*action.name);
            Refusal::invalid_field("action", Fault::among(names))
        })?;
        let given = known.values.unwrap_or_default();
        let mut rest = given.clone();
        let (mut values, issues) = read_each(&action.fields, &mut rest);
        let is_moment = |field: &&Field| field.kind == FieldType::Moment;
        for name in action.fields.iter().filter(is_moment).map(|it| &it.name) {
            let moment = values
                .get(name)
                .and_then(|it| business.moment(it.as_str()?));
            values.extend(moment.map(|it| (name.clone(), business.local(it).into())));
        }
        let (mut missing, mut faults) = (Vec::new(), BTreeMap::new());
        for issue in issues {
            if let Fault::Required = issue.fault {
                missing.push(issue.path);
                continue;
            }
            let typed = given
                .get(&issue.path)
                .filter(|it| it.is_string() || it.is_number());
            values.insert(issue.path.clone(), typed.cloned().unwrap_or(Value::Null));
            faults.insert(issue.path, call.say(&issue.fault.on_form()));
        }
        Ok(Form {
            action: &action.name,
            language: &business.language,
            values,
            missing,
            faults,
            left_out: rest.into_iter().map(|(name, _)| name).collect(),
            message: format!(
                "Nothing was sent. If this chat shows the form, the person sends it from there. If not, ask them for \
                 what is missing or faulty, let them check the rest, and call {}.",
                action.name
            ),
        })
    }
}
