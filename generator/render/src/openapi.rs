//! `openapi.json` and `openapi-3.1.json`: a business's operations, for importers that take only one
//! version or the other.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use shopsign_model::manifest::{Action, Business, Field, input_schema};
use shopsign_model::names::Named;
use shopsign_model::operations::{Definition, Effect, flat_schema, public};
use shopsign_model::receipt::receipt_schema;
use shopsign_model::refusal::{ErrorKind, Failure};

use super::addresses::OPENAPI_3_1;
use super::memo::Memo;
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
static EXCHANGES: LazyLock<Memo<Arc<Exchange>>> = LazyLock::new(Memo::default);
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
    paths: Vec<(String, Operation)>,
    components: &'a RawValue,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Operation {
    operation_id: String,
    summary: String,
    description: String,
    #[serde(rename = "x-openai-isConsequential")]
    is_consequential: bool,
    #[serde(flatten)]
    exchange: Arc<Exchange>,
}

/// What an operation takes and gives.
#[derive(Serialize)]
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
    let mut older = File::compact_json("openapi.json", &document);
    // Flat schemas use nothing in which the two versions differ, and the version comes first.
    let at = r#"{"openapi":""#.len();
    older.cuts.push(at + OLDER.len());
    let mut newer = File {
        path: OPENAPI_3_1.into(),
        ..older.clone()
    };
    newer.bytes.splice(at..at + OLDER.len(), NEWER.bytes());
    let mut files = older.with_aliases(&["docs/openapi.json", "api/openapi.json"]);
    files.push(newer);
    Ok(files)
}

fn as_paths<S: Serializer>(
    operations: &[(String, Operation)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(
        operations
            .iter()
            .map(|(path, operation)| (path, BTreeMap::from([("post", operation)]))),
    )
}

fn operation(business: &Business, definition: &Definition<'_>) -> Operation {
    let shape = (
        definition.name,
        definition.action.is_some(),
        &definition.fields,
    );
    Operation {
        operation_id: operation_id(business, definition),
        summary: shortened(definition.title, LONGEST_FOR_OPERATION),
        description: description(definition),
        is_consequential: definition.effect == Effect::Sends,
        exchange: EXCHANGES.get(shape, || Exchange::of(definition).into()),
    }
}

impl Exchange {
    fn of(definition: &Definition<'_>) -> Self {
        let success = match (definition.action, definition.answer) {
            (Some(action), _) => response(
                "The request is stored. Tell the person its `message`.",
                &receipt_schema(action),
            ),
            (None, Some(schema)) => response("The answer.", schema),
            (None, None) => response(
                "The answer.",
                &json!({ "type": "object", "properties": {} }),
            ),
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
