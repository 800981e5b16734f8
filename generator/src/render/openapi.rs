//! `openapi.json`: each action as an OpenAPI 3.0.3 operation.

use anyhow::Result;
use serde_json::{Value, json};
use shopsign_runtime::leads::receipt_schema;
use shopsign_runtime::manifest::{Action, input_schema};

use shopsign_runtime::tools;

use super::addresses::Addresses;
use super::{File, Subject, shortened};

/// Importers refuse longer descriptions.
const LONGEST_FOR_OPERATION: usize = 300;
const LONGEST_FOR_PARAMETER: usize = 700;

/// Status, `error`, and what it means.
const FAILURES: &[(&str, &str, &str)] = &[
    ("400", "validation_error", "Nothing was sent. Ask the person about all of `issues` at once, then try again."),
    ("404", "not_found", "There is no such business, action or booking."),
    ("408", "timeout", "The body did not arrive in time."),
    (
        "409",
        "conflict",
        "The Idempotency-Key was used before with other fields, or the slot is taken and `slots` has others.",
    ),
    ("413", "too_large", "The body is over 64 KiB."),
    ("429", "rate_limited", "Too many requests. Wait for `retry_after` seconds."),
    ("500", "internal_error", "The request could not be stored. The message gives another way to reach the business."),
    (
        "502",
        "webhook_error",
        "The request could not be passed on. The message gives another way to reach the business.",
    ),
];

pub(super) fn render(subject: &Subject<'_>) -> Result<Vec<File>> {
    let (name, addresses) = (&subject.business.profile.name, &subject.addresses);
    let about = format!(
        "Sends a person's request to {name}. {} Facts about the business: {}",
        Action::GROUND_RULE,
        addresses.file("profile.md")
    );
    let mut document = json!({
        "openapi": "3.0.3",
        "info": { "title": name, "description": about, "version": "1.0.0" },
        "servers": [{ "url": addresses.api }],
        "security": [],
        "paths": {},
        "components": { "schemas": {} },
    });
    for action in &subject.manifest.actions {
        document["paths"][Addresses::action_path(&action.name)]["post"] = operation(action);
    }
    for tool in tools::for_rest(&subject.manifest) {
        document["paths"][format!("/api/tools/{}", tool["name"].as_str().unwrap_or_default())]["post"] =
            tool_operation(&tool);
    }
    document["components"]["schemas"]["Error"] = error_schema();
    Ok(File::json("openapi.json", &document).with_aliases(&["docs/openapi.json", "api/openapi.json"]))
}

fn operation(action: &Action) -> Value {
    let rules = action.instructions().split_off(action.description.len());
    let mut operation = json!({
        "operationId": action.operation_id,
        "summary": shortened(&action.title, LONGEST_FOR_OPERATION),
        "description": shortened(&action.description, LONGEST_FOR_OPERATION - rules.len()) + &rules,
        "x-openai-isConsequential": true,
        "requestBody": { "required": true },
    });
    operation["requestBody"]["content"]["application/json"]["schema"] = request_schema(action);
    operation["responses"]["200"] =
        response("The request is stored. Tell the person its `message`.", receipt_schema(action));
    with_failures(operation)
}

/// One of the tools around a booking, from its MCP definition.
fn tool_operation(tool: &Value) -> Value {
    with_failures(json!({
        "operationId": tool["name"],
        "summary": tool["title"],
        "description": shortened(tool["description"].as_str().unwrap_or_default(), LONGEST_FOR_OPERATION),
        "x-openai-isConsequential": tool["annotations"]["destructiveHint"],
        "requestBody": { "required": true, "content": { "application/json": { "schema": tool["inputSchema"] } } },
        "responses": { "200": response("The answer.", tool["outputSchema"].clone()) },
    }))
}

fn with_failures(mut operation: Value) -> Value {
    for (status, _, meaning) in FAILURES {
        operation["responses"][status] = response(meaning, json!({ "$ref": "#/components/schemas/Error" }));
    }
    operation
}

fn request_schema(action: &Action) -> Value {
    let mut schema = input_schema(&action.fields);
    for field in schema["properties"].as_object_mut().into_iter().flat_map(|fields| fields.values_mut()) {
        field["description"] =
            shortened(field["description"].as_str().unwrap_or_default(), LONGEST_FOR_PARAMETER).into();
    }
    schema
}

fn response(description: &str, schema: Value) -> Value {
    let mut response = json!({ "description": description });
    response["content"]["application/json"]["schema"] = schema;
    response
}

fn error_schema() -> Value {
    let text = json!({ "type": "string" });
    json!({
        "type": "object",
        "properties": {
            "ok": { "type": "boolean", "enum": [false] },
            "error": { "type": "string", "enum": Value::from_iter(FAILURES.iter().map(|(_, error, _)| *error)) },
            "message": text,
            "retry_after": { "type": "integer" },
    "slots": { "type": "array", "items": { "type": "object", "properties": { "start": text, "end": text } } },
            "issues": { "type": "array", "items": { "type": "object", "properties": { "path": text, "message": text } } },
        },
        "required": ["ok", "error", "message"],
    })
}
