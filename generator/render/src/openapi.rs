//! `openapi.json` and `openapi-3.1.json`: a business's operations, for importers that take only one
//! version or the other.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use anyhow::Result;
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use shopsign_model::manifest::{Action, Business, Field, input_schema};
use shopsign_model::names::Named;
use shopsign_model::operations::{Definition, Effect, flat_schema, public};
use shopsign_model::refusal::{ErrorKind, Failure};

use super::addresses::OPENAPI_3_1;
use super::{File, Subject, shortened};

const OLDER: &str = "3.0.3";
const NEWER: &str = "3.1.0";

/// Importers refuse longer descriptions.
const LONGEST_FOR_OPERATION: usize = 300;
const LONGEST_FOR_PARAMETER: usize = 700;

/// JSON that is written out already. Most of the document is the same for every business, so that
/// is done once.
type Written = Box<RawValue>;

static COMPONENTS: LazyLock<Written> =
    LazyLock::new(|| written(&json!({ "schemas": { "Error": flat_schema::<Failure<'_>>() } })));
/// By name and number of arguments, as a business with no staff and no seats has them.
static BUILT_IN: LazyLock<HashMap<(&str, usize), Exchange>> = LazyLock::new(|| {
    let entries = public::CATALOGUE.0.iter();
    let plain = entries.map(|entry| entry.definition_for(&Business::default()));
    plain
        .map(|it| ((it.name, it.fields.len()), Exchange::of(&it)))
        .collect()
});
static FAILURES: LazyLock<Vec<(String, Written)>> = LazyLock::new(|| {
    ErrorKind::ALL
        .iter()
        .filter_map(|kind| Some((kind.status().to_string(), failure(kind.advice()?))))
        .collect()
});

#[derive(Serialize)]
struct Document<'a> {
    openapi: &'a str,
    info: Value,
    servers: Value,
    security: [(); 0],
    #[serde(serialize_with = "as_paths")]
    paths: Vec<(String, Operation<'a>)>,
    components: &'a RawValue,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Operation<'a> {
    operation_id: String,
    summary: String,
    description: String,
    #[serde(rename = "x-openai-isConsequential")]
    is_consequential: bool,
    #[serde(flatten)]
    exchange: Cow<'a, Exchange>,
}

/// What an operation takes and gives.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Exchange {
    request_body: Written,
    responses: BTreeMap<&'static str, Cow<'static, RawValue>>,
}

pub(super) fn render(subject: &Subject<'_>) -> Result<Vec<File>> {
    let (business, addresses) = (&subject.manifest, &subject.addresses);
    let about = format!(
        "Answers questions about {}, and sends it a person's request. {} Facts about the business: {}",
        business.name,
        Action::GROUND_RULE,
        addresses.file("profile.md")
    );
    // Actions come first, for importers that take only so many operations.
    let definitions = business
        .actions
        .iter()
        .map(Definition::of_action)
        .chain(public::built_in(business));
    let document = Document {
        openapi: OLDER,
        info: json!({ "title": business.name, "description": about, "version": "1.0.0" }),
        servers: json!([{ "url": addresses.api }]),
        security: [],
        paths: definitions
            .map(|definition| (definition.path(), operation(business, &definition)))
            .collect(),
        components: &COMPONENTS,
    };
    let older = File::compact_json("openapi.json", &document);
    // Flat schemas use nothing in which the two versions differ, and the version comes first.
    let mut newer = File::new(OPENAPI_3_1, older.bytes.clone());
    let at = r#"{"openapi":""#.len();
    newer.bytes.splice(at..at + OLDER.len(), NEWER.bytes());
    let mut files = older.with_aliases(&["docs/openapi.json", "api/openapi.json"]);
    files.push(newer);
    Ok(files)
}

fn as_paths<S: Serializer>(
    operations: &[(String, Operation<'_>)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(
        operations
            .iter()
            .map(|(path, operation)| (path, BTreeMap::from([("post", operation)]))),
    )
}

fn operation<'a>(business: &Business, definition: &Definition<'a>) -> Operation<'a> {
    let built_in = BUILT_IN
        .get(&(definition.name, definition.fields.len()))
        .filter(|_| definition.action.is_none());
    Operation {
        operation_id: operation_id(business, definition),
        summary: shortened(definition.title, LONGEST_FOR_OPERATION),
        description: description(definition),
        is_consequential: definition.effect == Effect::Sends,
        exchange: built_in.map_or_else(|| Cow::Owned(Exchange::of(definition)), Cow::Borrowed),
    }
}

impl Exchange {
    fn of(definition: &Definition<'_>) -> Self {
        let meaning = match definition.action {
            Some(_) => "The request is stored. Tell the person its `message`.",
            None => "The answer.",
        };
        let success = match &definition.answer {
            Some(schema) => response(meaning, schema),
            None => response(meaning, &json!({ "type": "object", "properties": {} })),
        };
        let mut responses = BTreeMap::from([("200", Cow::Owned(success))]);
        if definition.effect == Effect::Reads {
            responses.insert(
                "default",
                Cow::Owned(failure("There is no answer, and `message` says why.")),
            );
        } else {
            responses.extend(
                FAILURES
                    .iter()
                    .map(|(status, failure)| (&**status, Cow::Borrowed(&**failure))),
            );
        }
        let mut request = json!({ "required": true });
        request["content"]["application/json"]["schema"] = request_schema(&definition.fields);
        Self {
            request_body: written(&request),
            responses,
        }
    }
}

/// An action's id is the owner's choice, so a built-in operation gives way to it.
fn operation_id(business: &Business, definition: &Definition<'_>) -> String {
    if let Some(action) = definition.action {
        return action.operation_id.clone();
    }
    let mut id = definition.name.to_owned();
    while business
        .actions
        .iter()
        .any(|action| action.operation_id == id)
    {
        id += "_tool";
    }
    id
}

/// The rules that follow an action's own description are never cut.
fn description(definition: &Definition<'_>) -> String {
    let own_length = definition
        .action
        .map_or(definition.description.len(), |action| {
            action.description.len()
        });
    let (own, rules) = definition.description.split_at(own_length);
    shortened(own, LONGEST_FOR_OPERATION - rules.len()) + rules
}

fn request_schema(fields: &[&Field]) -> Value {
    let mut schema = input_schema(fields);
    for field in schema["properties"]
        .as_object_mut()
        .into_iter()
        .flat_map(|fields| fields.values_mut())
    {
        field["description"] = shortened(
            field["description"].as_str().unwrap_or_default(),
            LONGEST_FOR_PARAMETER,
        )
        .into();
    }
    schema
}

fn failure(meaning: &str) -> Written {
    response(meaning, &json!({ "$ref": "#/components/schemas/Error" }))
}

fn response(description: &str, schema: &Value) -> Written {
    #[derive(Serialize)]
    struct Response<'a> {
        description: &'a str,
        content: BTreeMap<&'a str, BTreeMap<&'a str, &'a Value>>,
    }
    written(&Response {
        description,
        content: [("application/json", [("schema", schema)].into())].into(),
    })
}

fn written(value: &impl Serialize) -> Written {
    to_raw_value(value).unwrap_or_default()
}
