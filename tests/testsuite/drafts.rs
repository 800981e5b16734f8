//! From an assistant's draft to the business's file.

mod items;

use serde_json::{Value, json};

use crate::fixture::{Client, Project, Run, Timed};

const FILE: &str = "content/businesses/ace.yaml";
const TYPED: &str = "\
# Ace, since 1990
name: Ace   # as on the sign
timezone: America/Chicago
hours: Mon-Fri 9am-5pm  # summer too
address:
    city: Austin # not Buda
    postal_code: 08704
description: |
  # Welcome
  Text.

currency: USD
services:
# The best seller
- name: Cut
  price: 20   # with tax
- {name: Dye, price: 50}

# Private
notify:
  - webhook: ${HOOK}
";

struct Desk {
    project: Project,
    server: Timed,
    key: String,
}

impl Desk {
    fn with(yaml: &str) -> Self {
        let project = Project::with(yaml);
        Self {
            server: Timed::at("2027-03-01T18:00:00Z", &project),
            key: project.key(&["ace"]),
            project,
        }
    }

    fn owner(&self) -> Client {
        self.server.with_key(&self.key)
    }

    fn propose(&self, patch: Value) -> Value {
        self.owner().owner_tool(
            "draft_change",
            json!({ "patch": patch, "reason": "The owner asked" }),
        )
    }

    #[track_caller]
    fn draft(&self, patch: Value) -> String {
        let answer = self.propose(patch);
        answer["draft_id"]
            .as_str()
            .unwrap_or_else(|| panic!("{answer}"))
            .into()
    }

    fn run(&self, command: &str, draft_id: &str) -> Run {
        self.project
            .run(&["drafts", command, draft_id, "--store", &self.project.store])
    }
}

#[test]
fn a_draft_goes_live_only_once_it_is_applied_and_built() {
    let desk = Desk::with(TYPED);
    let is_open = || {
        desk.server.tool(
            "/mcp/ace",
            "check_hours",
            json!({ "at": "2027-03-08T10:00" }),
        )["open"]
            .take()
    };
    let content = desk.owner().owner_tool("get_content", json!({}));
    assert_eq!(
        (
            &content["content"]["address"]["postal_code"],
            content["content"].get("notify")
        ),
        (&json!("08704"), None)
    );
    let patch = json!({ "special_hours": [{ "date": "2027-03-08", "hours": "closed" }] });
    let id = desk.draft(patch.clone());
    assert_eq!(desk.draft(patch), id);
    assert!(
        desk.run("show", &id)
            .succeeds()
            .stdout
            .contains("\n+special_hours:\n")
    );
    desk.server.rebuild(&desk.project);
    assert_eq!(
        (is_open(), desk.project.read(FILE)),
        (json!(true), TYPED.into())
    );

    let url = format!("http://{}/mcp/owner", desk.server.address);
    desk.project
        .run(&["drafts", "apply", &id, "--url", &url, "--key", "wrong"])
        .fails()
        .says("refused the key");
    desk.project
        .run(&["drafts", "apply", &id, "--url", &url, "--key", &desk.key])
        .succeeds();
    let state = || desk.owner().owner_tool("list_drafts", json!({}))["drafts"][0].take();
    assert_eq!(
        (state()["status"].take(), state()["live"].take()),
        (json!("applied"), json!(false))
    );
    desk.server.rebuild(&desk.project);
    assert_eq!(
        (is_open(), state()["live"].take()),
        (json!(false), json!(true))
    );
    desk.run("reject", &id).fails().says("applied already");
}

#[test]
fn only_the_lines_that_are_concerned_change() {
    let (cut, dye) = (
        json!({ "name": "Cut", "price": 20 }),
        json!({ "price": "50", "name": "Dye" }),
    );
    let cases = [
        (
            json!({ "hours": "Mon-Sat 9am-5pm" }),
            "Mon-Fri 9am-5pm",
            "Mon-Sat 9am-5pm",
        ),
        (
            json!({ "address": { "city": "Kyle", "region": "TX" } }),
            "Austin # not Buda\n    postal_code: 08704\n",
            "Kyle # not Buda\n    postal_code: 08704\n    region: TX\n",
        ),
        (
            json!({ "description": null }),
            "description: |\n  # Welcome\n  Text.\n",
            "",
        ),
        (
            json!({ "description": "New" }),
            "description: |\n  # Welcome\n  Text.\n",
            "description: New\n",
        ),
        (
            json!({ "services": [{ "name": "Cut", "price": 25 }, dye] }),
            "price: 20",
            "price: 25",
        ),
        (
            json!({ "services": [{ "name": "Trim", "price": 20 }, dye] }),
            "name: Cut",
            "name: Trim",
        ),
        (
            json!({ "services": [dye, { "name": "Cut", "price": "25" }] }),
            "# The best seller\n- name: Cut\n  price: 20   # with tax\n- {name: Dye, price: 50}\n",
            "- {name: Dye, price: 50}\n# The best seller\n- name: Cut\n  price: 25   # with tax\n",
        ),
        (
            json!({ "special_hours": [{ "date": "2027-03-08", "hours": "closed" }] }),
            "summer too\n",
            "summer too\nspecial_hours:\n  - date: 2027-03-08\n    hours: closed\n",
        ),
        (
            json!({ "services": [cut] }),
            "- {name: Dye, price: 50}\n",
            "",
        ),
        (
            json!({ "services": [cut, dye, { "name": "Perm" }] }),
            "50}\n",
            "50}\n- name: Perm\n",
        ),
    ];
    for ending in ["\n", "\r\n"] {
        let typed = TYPED.replace('\n', ending);
        let desk = Desk::with(&typed);
        for (patch, old, new) in &cases {
            desk.project.write(FILE, &typed);
            desk.run("apply", &desk.draft(patch.clone())).succeeds();
            assert_eq!(
                desk.project.read(FILE),
                TYPED.replace(old, new).replace('\n', ending)
            );
        }
    }
}

#[test]
fn any_text_stays_one_value() {
    let desk = Desk::with(TYPED);
    for text in [
        "x\nnotify:\n  - email: a@b.example",
        "No. 1 # best: 'yes'",
        "*star",
        "null",
        "---\n\n  indented\n",
    ] {
        desk.project.write(FILE, TYPED);
        desk.run(
            "apply",
            &desk.draft(json!({ "faqs": [{ "question": "Why?", "answer": text }] })),
        )
        .succeeds();
        let edited = desk.project.read(FILE);
        let added = edited.find("faqs:").unwrap()..edited.find("\n# Private").unwrap();
        assert_eq!(edited.replace(&edited[added], ""), TYPED);
    }
}

#[test]
fn a_patch_is_refused_with_every_issue_by_its_path() {
    let desk = Desk::with(TYPED);
    let refusal = desk.propose(json!({
        "id": "x", "notify": null, "domain": "x.example", "draft": true, "logo": "../x", "booking": {}, "sumary": "x", "name": null,
        "summary": "${HOOK}", "timezone": "Mars/Phobos", "address": "Austin", "faqs": [{ "question": "Why?", "<<": {} }],
        "special_hours": [{ "date": "Monday", "hours": "closed" }],
    }));
    let paths = Vec::from_iter(
        refusal["issues"]
            .as_array()
            .unwrap()
            .iter()
            .map(|issue| issue["path"].as_str().unwrap()),
    );
    assert_eq!(
        paths.join(" "),
        "id notify domain draft logo booking sumary summary timezone address faqs[0].<< faqs[0].answer special_hours[0].date name"
    );
    assert_eq!(
        desk.propose(json!({ "name": "Ace" }))["error"],
        "validation_error"
    );
    assert_eq!(
        desk.propose(json!({ "services": [{ "name": "Dye", "price": 50 }] }))["replaces"],
        json!(["services[0]"])
    );
}

#[test]
fn the_file_stays_as_it_was_if_the_check_fails_or_the_keys_have_moved_on() {
    let typed = format!(
        "{TYPED}  - email: &mail ace@mail.example\nemail: *mail\nphone: &line +1 512 555 0142\nsummary: *line\n"
    );
    let desk = Desk::with(&typed);
    let patches = [
        json!({ "type": "Wizard" }),
        json!({ "address": { "city": "Kyle" } }),
        json!({ "phone": "+1 512 555 0100" }),
    ];
    let [faulty, overtaken, anchored] = patches.map(|patch| desk.draft(patch));
    let other_key = desk.draft(json!({ "address": { "postal_code": "78704" } }));
    let edited = typed.replace("city: Austin", "city: Buda");
    desk.project.write(FILE, &edited);
    desk.run("apply", &faulty).fails().says("1 error");
    desk.run("apply", &overtaken)
        .fails()
        .says("`address` has changed");
    desk.run("apply", &anchored).fails().says("by hand");
    assert_eq!(desk.project.read(FILE), edited);
    desk.run("apply", &other_key).succeeds();
}
