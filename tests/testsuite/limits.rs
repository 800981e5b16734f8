//! Limits of size and time.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use crate::fixture::{PLUMBER, Project};

/// Sends bytes, and reads until the server closes the connection.
fn exchange(address: &str, request: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(std::time::Duration::from_secs(90))).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

const POST: &str = "POST /ace/api/leads/submit HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n";

#[test]
fn an_oversized_body_is_refused_however_it_is_sent() {
    let project = Project::with(PLUMBER);
    let server = project.serve();
    let large = json!({ "name": "Ann", "message": "x".repeat(1_000_000) });
    assert_eq!(server.post("/ace/api/leads/submit", &large).expect(413)["error"], "too_large");
    assert_eq!(server.rpc("/mcp/ace", "tools/call", large).rpc_error(), (413, -32600));
    let chunked = format!("{POST}Transfer-Encoding: chunked\r\n\r\n11000\r\n{}\r\n0\r\n\r\n", " ".repeat(0x11000));
    assert!(exchange(&server.address, &chunked).starts_with("HTTP/1.1 413"));
    assert!(
        exchange(&server.address, &format!("{POST}Content-Length: 999999999999\r\n\r\n")).starts_with("HTTP/1.1 413")
    );
}

#[test]
fn a_client_that_stalls_is_dropped() {
    let project = Project::with(PLUMBER);
    let server = project.serve();
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(exchange(&server.address, POST), ""));
        scope.spawn(|| {
            assert!(
                exchange(&server.address, &format!("{POST}Content-Length: 9\r\n\r\n{{")).starts_with("HTTP/1.1 408")
            )
        });
    });
}
