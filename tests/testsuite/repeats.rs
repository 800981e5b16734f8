//! One request, however often it is sent, is one lead.

use serde_json::{Value, json};

use crate::fixture::{PLUMBER, Project, Timed};

#[test]
fn the_same_fields_are_a_repeat_for_ten_minutes_on_any_surface() {
    let project = Project::with(PLUMBER);
    let server = Timed::at("2027-01-01T00:00:00Z", project.business("bee", PLUMBER));
    let first = server.inquire("Hi").expect(200);
    let reordered = json!({ "toolCallId": "7", "message": "Hi ", "email": "", "name": "Ann" });
    assert_eq!(server.after("9m 59s").tool("/mcp/ace", "submit_inquiry", reordered.clone()), first);
    assert_ne!(server.tool("/mcp/bee", "submit_inquiry", reordered)["lead_id"], first["lead_id"]);
    assert_ne!(server.after("1s").inquire("Hi").expect(200), first);
    assert_eq!(project.leads().len(), 3);
}

#[test]
fn an_idempotency_key_lasts_and_belongs_to_its_first_fields() {
    let project = Project::with(PLUMBER);
    let server = Timed::at("2027-01-01T00:00:00Z", project.business("bee", PLUMBER));
    let (keyed, other_key) = (server.with("idempotency-key", "one"), server.with("idempotency-key", "two"));
    keyed.inquire("").expect(400);
    let first = keyed.inquire("Hi").expect(200);
    assert_eq!(other_key.inquire("Hi").expect(200), first);
    server.after("48h");
    assert_eq!([keyed.inquire("Hi").expect(200), other_key.inquire("Hi").expect(200)], [first.clone(), first]);
    assert_eq!(keyed.inquire("Something else").expect(409)["error"], "conflict");
    keyed.post("/bee/api/leads/submit", &json!({ "name": "Ann", "message": "Something else" })).expect(200);
    assert_eq!(project.leads().len(), 2);
}

#[test]
fn twins_that_arrive_at_once_on_two_runtimes_share_a_receipt() {
    let project = Project::with(PLUMBER);
    let servers = [project.serve(), project.start(&[])];
    for round in 0..5 {
        let receipts: Vec<Value> = std::thread::scope(|scope| {
            let send = |at: usize| servers[at % 2].inquire(&format!("Round {round}")).expect(200);
            (0..16)
                .map(|at| scope.spawn(move || send(at)))
                .collect::<Vec<_>>()
                .into_iter()
                .map(|sent| sent.join().unwrap())
                .collect()
        });
        assert!(receipts.iter().all(|receipt| *receipt == receipts[0]));
    }
    assert_eq!(project.leads().len(), 5);
}
