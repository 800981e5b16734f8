//! What earlier releases stored and handed out, as `tests/upgrade/record.py` recorded it, opened by
//! today's programs.

mod bookings;
mod inn;
mod mailbox;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::fixture::{Project, Receiver, Timed, eventually, files_in, run_sql};
use mailbox::Mailbox;

const RELEASES: &[&str] = &["0.1.0", "0.2.0"];
const WEBHOOKS: &[&str] = &[
    "GARAGE",
    "GARAGE_SLACK",
    "CHAIN",
    "FLORIST",
    "LOCKSMITH",
    "OPERATOR",
    "OPERATOR_SLACK",
];

/// A release's project and store, with every destination working again.
struct Upgraded {
    project: Project,
    notes: Value,
    /// By the variable that holds its address.
    receivers: BTreeMap<String, Receiver>,
    mailbox: Mailbox,
}

impl Upgraded {
    fn each() -> impl Iterator<Item = Self> {
        RELEASES.iter().map(|release| Self::from(release))
    }

    fn from(release: &str) -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/upgrade")
            .join(release);
        let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
        let project = Project::new();
        for (path, bytes) in files_in(&folder.join("project")) {
            project.write(&path, bytes);
        }
        let notes = if project.store.contains("://") {
            run_sql(&project.store, &read("postgres.sql"));
            read("postgres.json")
        } else {
            project.write("data/leads.db", fs::read(folder.join("sqlite.db")).unwrap());
            read("sqlite.json")
        };
        let receivers = WEBHOOKS
            .iter()
            .map(|name| (format!("{name}_URL"), Receiver::answering("200 OK")))
            .collect();
        let notes = serde_json::from_str(&notes).unwrap();
        let upgraded = Self {
            project,
            notes,
            receivers,
            mailbox: Mailbox::new(),
        };
        upgraded.write_secrets();
        upgraded
    }

    fn write_secrets(&self) {
        let calendar = Receiver::silent();
        calendar.answer(
            "200 OK",
            "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nEND:VCALENDAR\r\n",
        );
        let secret = format!("whsec_{}", "A".repeat(32));
        let mut lines: Vec<String> = self
            .receivers
            .iter()
            .map(|(name, at)| format!("{name}={}", at.url))
            .collect();
        lines.extend([
            format!(
                "CALENDAR_URL={}\nGARAGE_SECRET={secret}\nOPERATOR_SECRET={secret}",
                calendar.url
            ),
            format!(
                "SHOPSIGN_SMTP_URL={}\nSHOPSIGN_MAIL_FROM=leads@agency.example",
                self.mailbox.url
            ),
        ]);
        self.project.write("secrets.env", lines.join("\n"));
    }

    /// Serves it from the moment at which the recording ended.
    fn serve(&self) -> Timed {
        Timed::at(text(&self.notes["recorded_at"]), &self.project)
    }

    fn all(&self, kind: &str) -> impl Iterator<Item = (&String, &Value)> {
        self.notes[kind].as_object().unwrap().iter()
    }

    fn key(&self, name: &str) -> &str {
        text(&self.notes["keys"][name])
    }

    fn lead_id(&self, name: &str) -> &str {
        text(&self.notes["leads"][name]["receipt"]["lead_id"])
    }

    /// The deliveries that were in that state when the recording ended, each with its lead's name.
    fn deliveries(&self, state: &str) -> Vec<(&str, &Value)> {
        let mut found = Vec::new();
        for (name, lead) in self.all("leads") {
            let deliveries = lead["listed"]["deliveries"].as_array().unwrap();
            found.extend(
                deliveries
                    .iter()
                    .filter(|one| one["state"] == state)
                    .map(|one| (name.as_str(), one)),
            );
        }
        assert!(!found.is_empty(), "nothing was {state}");
        found
    }

    /// Whether the destination has had that message of that lead, under its old id where the
    /// channel has ids.
    fn has_arrived(&self, lead: &str, delivery: &Value) -> bool {
        let (id, request) = (text(&delivery["id"]), &self.notes["leads"][lead]["request"]);
        let received =
            |variable: &str| self.receivers[variable.trim_matches(['$', '{', '}'])].received();
        match text(&delivery["destination"]).split_once(' ').unwrap() {
            ("email", "to the customer") => self
                .mailbox
                .recipient_of(id)
                .is_some_and(|to| request["email"] == to),
            ("email", address) => self
                .mailbox
                .recipient_of(id)
                .is_some_and(|to| to == address),
            ("slack", variable) => {
                let contact = request["email"]
                    .as_str()
                    .or(request["phone"].as_str())
                    .unwrap();
                received(variable)
                    .iter()
                    .any(|post| post.body.to_string().contains(contact))
            }
            (_, variable) => received(variable).iter().any(|post| {
                post.header("webhook-id") == Some(id) && post.body["lead_id"] == self.lead_id(lead)
            }),
        }
    }
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Later releases may say more.
#[track_caller]
fn assert_holds(now: &Value, then: &Value) {
    for (key, value) in then.as_object().unwrap() {
        assert_eq!(&now[key], value, "`{key}` of {now}");
    }
}

#[test]
fn the_project_passes_and_every_lead_is_there() {
    for old in Upgraded::each() {
        old.project.run(&["check"]).succeeds();
        drop(old.serve());
        let leads = old.project.leads();
        assert_eq!(leads.len(), old.all("leads").count());
        for (name, lead) in old.all("leads") {
            let now = leads
                .iter()
                .find(|now| now["lead_id"] == old.lead_id(name))
                .unwrap();
            for key in [
                "business",
                "action",
                "source",
                "received_at",
                "fields",
                "extra",
                "status",
            ] {
                assert_eq!(now[key], lead["listed"][key], "`{key}` of {name}");
            }
        }
        for state in ["delivered", "pending", "failed"] {
            let deliveries = || {
                leads
                    .iter()
                    .flat_map(|lead| lead["deliveries"].as_array().unwrap())
            };
            for (name, then) in old.deliveries(state) {
                let now = deliveries().find(|now| now["id"] == then["id"]).unwrap();
                assert_eq!(
                    [&now["state"], &now["destination"]],
                    [&then["state"], &then["destination"]],
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn what_was_waiting_goes_out_and_what_had_arrived_is_not_sent_again() {
    for old in Upgraded::each() {
        let server = old.serve();
        // Past the longest back-off, with turns enough for messages that must follow each other.
        for _ in 0..20 {
            server.after("1m");
        }
        for (lead, delivery) in old.deliveries("pending") {
            assert!(old.has_arrived(lead, delivery), "{lead}: {delivery}");
        }
        // Slack has no ids by which to tell a booking's messages apart.
        let has_id =
            |(_, delivery): &(&str, &Value)| !text(&delivery["destination"]).starts_with("slack");
        for (lead, delivery) in old.deliveries("delivered").into_iter().filter(has_id) {
            assert!(!old.has_arrived(lead, delivery), "{lead}: {delivery}");
        }
        let posts = old.receivers["GARAGE_URL"].received();
        let waiting = posts
            .iter()
            .find(|post| post.body["lead_id"] == old.lead_id("waiting"))
            .unwrap();
        assert_eq!(
            waiting.body["fields"],
            old.notes["leads"]["waiting"]["request"]
        );
        assert!(waiting.header("webhook-signature").is_some());
        let alerts = old.receivers["OPERATOR_URL"].received();
        assert!(
            alerts
                .iter()
                .any(|alert| alert.body.to_string().contains(old.lead_id("failed")))
        );
    }
}

#[test]
fn what_had_failed_can_be_sent_again() {
    for old in Upgraded::each() {
        let _server = old.project.build().start(&["--env-file", "secrets.env"]);
        old.project
            .run_runtime(&["leads", "retry", old.lead_id("failed")])
            .succeeds();
        for (lead, delivery) in old.deliveries("failed") {
            eventually("a failed delivery", || {
                old.has_arrived(lead, delivery).then_some(())
            });
        }
    }
}

#[test]
fn an_idempotency_key_still_gets_its_receipt() {
    for old in Upgraded::each() {
        let server = old.serve();
        // Beyond the time in which the fields alone make a repeat.
        server.after("11m");
        for name in ["with_extra_and_key", "waiting", "booking_pending"] {
            let lead = &old.notes["leads"][name];
            let client = server.with("idempotency-key", text(&lead["idempotency_key"]));
            let mut then = lead["receipt"].clone();
            // A booking's is worded anew, since the owner may have answered.
            then.as_object_mut()
                .unwrap()
                .retain(|key, _| key != "message" || name != "booking_pending");
            assert_holds(
                &client
                    .post(text(&lead["path"]), &lead["request"])
                    .expect(200),
                &then,
            );
            let mut other = lead["request"].clone();
            other["email"] = "somebody.else@customer.example".into();
            client.post(text(&lead["path"]), &other).expect(409);
        }
        assert_eq!(old.project.leads().len(), old.all("leads").count());
    }
}

#[test]
fn each_key_opens_what_it_did() {
    for old in Upgraded::each() {
        let server = old.serve();
        let call = |key: &str, tool: &str, arguments: Value| {
            server.with_key(old.key(key)).owner_tool(tool, arguments)
        };
        let (won, lost) = (
            old.lead_id("won"),
            json!({ "lead_id": old.lead_id("won"), "status": "lost" }),
        );
        assert_eq!(
            call("read_only", "get_lead", json!({ "lead_id": won }))["status"],
            "won"
        );
        assert_eq!(
            call("read_only", "set_lead_status", lost.clone())["error"],
            "forbidden"
        );
        assert_eq!(call("read_write", "set_lead_status", lost)["ok"], true);
        assert_eq!(
            call("bakery", "get_lead", json!({ "lead_id": won }))["error"],
            "not_found"
        );
        assert_eq!(
            call("bakery", "list_leads", json!({}))["leads"]
                .as_array()
                .unwrap()
                .len(),
            2
        );
        for key in ["revoked", "removed_business"] {
            assert_eq!(
                server
                    .with_key(old.key(key))
                    .rpc("/mcp/owner", "tools/list", json!({}))
                    .status,
                401,
                "{key}"
            );
        }
        old.project
            .run_runtime(&["keys", "list"])
            .succeeds()
            .says("Zoë's laptop");
    }
}

#[test]
fn drafts_are_there_and_the_pending_one_applies() {
    for old in Upgraded::each() {
        let server = old.serve();
        let owner = server.with_key(old.key("read_write"));
        let listed = |id: &Value| {
            owner.owner_tool("list_drafts", json!({ "draft_id": id }))["drafts"][0].clone()
        };
        for (status, draft) in old.all("drafts") {
            let now = listed(&draft["draft_id"]);
            assert_holds(&now, draft);
            assert_holds(
                &now,
                &json!({ "status": status, "live": status == "applied" }),
            );
        }
        let pending = &old.notes["drafts"]["pending"]["draft_id"];
        old.project
            .run(&[
                "drafts",
                "apply",
                text(pending),
                "--store",
                &old.project.store,
            ])
            .succeeds();
        server.rebuild(&old.project);
        assert_holds(
            &listed(pending),
            &json!({ "status": "applied", "live": true }),
        );
    }
}

#[test]
fn the_activity_is_there() {
    for old in Upgraded::each() {
        let server = old.serve();
        let now = server
            .with_key(old.key("read_only"))
            .owner_tool("get_activity", json!({}));
        let then = &old.notes["activity"];
        for figures in ["calls_by_tool", "calls_by_day", "leads_by_source"] {
            assert_holds(&now[figures], &then[figures]);
        }
        assert_eq!(now["unanswered_questions"], then["unanswered_questions"]);
        assert_eq!(
            now["unanswered_questions"][0],
            json!({ "question": "zeppelin hangar", "times": 2 })
        );
    }
}

#[test]
fn leads_that_had_reached_nobody_go_out_unless_their_owner_has_read_them() {
    for old in Upgraded::each() {
        old.serve().after("1m");
        let has_arrived = |variable: &str, name: &str| {
            let is_it = |body: &Value| body["lead_id"] == old.lead_id(name);
            old.receivers[variable].accepted().iter().any(is_it)
        };
        assert!(
            has_arrived("FLORIST_URL", "every_copy_cancelled")
                && has_arrived("OPERATOR_URL", "no_destination")
        );
        assert!(!has_arrived("OPERATOR_URL", "no_destination_contacted"));
    }
}

#[test]
fn no_reversible_hash_of_a_callers_address_is_left() {
    let old = Upgraded::from("0.1.0");
    if old.project.store.contains("://") {
        return;
    }
    let callers = || -> i64 {
        let store = rusqlite::Connection::open(&old.project.store).unwrap();
        store
            .query_row("SELECT count(caller) FROM bookings", [], |row| row.get(0))
            .unwrap()
    };
    assert!(callers() > 0);
    old.project.leads();
    assert_eq!(callers(), 0);
}
