//! Taking a slot, and what becomes of it.

use jiff::{Timestamp, ToSpan};
use serde_json::{Value, json};

use crate::fixture::{Client, Project, Receiver, SALON, Timed};

fn status(server: &Client, receipt: &Value) -> Value {
    server.tool("/mcp/ace", "get_booking", json!({ "booking_token": receipt["booking_token"] }))["status"].take()
}

fn next_week(hour: u8) -> String {
    format!("{}T{hour:02}:00", (Timestamp::now() + (7 * 24).hours()).strftime("%Y-%m-%d"))
}

#[test]
fn forty_requests_at_once_over_two_runtimes_get_exactly_the_capacity() {
    let project = Project::with(&format!("{SALON}  capacity: 3"));
    let servers = [(); 2].map(|()| project.build().start(&["--rate-limit", "off"]));
    let (start, gate) = (next_week(10), std::sync::Barrier::new(40));
    let replies: Vec<_> = std::thread::scope(|scope| {
        let racers = (0..40).map(|number| {
            let (client, start, gate) = (Client::clone(&servers[number % 2]), &start, &gate);
            scope.spawn(move || (gate.wait(), client.book(start, &format!("racer{number}"))).1)
        });
        Vec::from_iter(racers).into_iter().map(|racer| racer.join().unwrap()).collect()
    });
    let (won, lost): (Vec<_>, Vec<_>) = replies.iter().partition(|reply| reply.status == 200);
    assert_eq!((won.len(), project.leads().len()), (3, 3));
    assert!(lost.iter().all(|reply| reply.expect(409)["slots"][0]["start"].is_string()));
}

#[test]
fn a_hold_outlasts_the_weekend_and_its_end_is_told_and_frees_the_slot() {
    let owner = Receiver::answering("200 OK");
    let project = Project::with(&format!(
        "{}notify: [{{ webhook: '{}' }}]",
        SALON.replace("24/7", "Mo-Fr 09:00-17:00"),
        owner.url
    ));
    let server = Timed::at("2027-03-05T22:00:00Z", &project);
    let receipt = server.book("2027-03-12T10:00", "ann").expect(200);
    assert_eq!(server.book("2027-03-12T16:00:00Z", "ann").expect(200), receipt);
    server.book("2027-03-12T10:30", "bob").expect(409);
    assert_eq!(status(server.after("71h"), &receipt), "pending");
    server.after("1h");
    assert_eq!(owner.received().last().unwrap().body["type"], "booking.expired");
    assert_eq!(status(&server, &receipt), "expired");
    server.book("2027-03-12T10:30", "bob").expect(200);
}

#[test]
fn a_cancelled_booking_is_no_repeat_and_a_token_opens_nothing_else() {
    let project = Project::with(&format!("{SALON}  confirm: instant"));
    let server = Timed::at("2027-03-01T00:00:00Z", project.business("rival", SALON));
    let first = server.book("2027-03-02T10:00", "ann").expect(200);
    let token = json!({ "booking_token": first["booking_token"] });
    assert_eq!(server.tool("/mcp/rival", "cancel_booking", token.clone())["error"], "not_found");
    assert_eq!(server.get(&format!("/ace/api/bookings/{}", first["booking_token"].as_str().unwrap())).status, 404);
    assert_eq!(status(&server, &first), "confirmed");
    assert_eq!(server.post("/ace/api/tools/cancel_booking", &token).expect(200)["status"], "cancelled");
    let second = server.book("2027-03-02T10:00", "ann").expect(200);
    assert_ne!(second["lead_id"], first["lead_id"]);
    assert_eq!([status(&server, &first), status(&server, &second)], ["cancelled", "confirmed"]);
}

#[test]
fn one_caller_cannot_hold_the_diary_and_the_operator_can_answer_from_the_shell() {
    let project = Project::with(SALON);
    let server = project.serve();
    let statuses = Vec::from_iter((8..12).map(|hour| server.book(&next_week(hour), "ann").status));
    assert_eq!(statuses, [200, 200, 200, 429]);
    let statuses = Vec::from_iter((12..16).map(|hour| server.book(&next_week(hour), &format!("alias{hour}")).status));
    assert_eq!(statuses, [200, 200, 200, 429]);

    let receipt = server.with("x-forwarded-for", "192.0.2.7").book(&next_week(20), "bob").expect(200);
    let id = receipt["lead_id"].as_str().unwrap();
    project.run_runtime(&["bookings", "confirm", id]).succeeds();
    assert_eq!(status(&server, &receipt), "confirmed");
    project.run_runtime(&["bookings", "decline", id]).succeeds();
    project.run_runtime(&["bookings", "confirm", id]).fails().says("is declined");
    assert_eq!(project.run_runtime(&["bookings", "list", "--status", "pending"]).succeeds().stdout.lines().count(), 6);
}
