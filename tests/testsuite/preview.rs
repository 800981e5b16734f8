//! `shopsign serve`.

use serde_json::json;

use crate::fixture::{Project, Server, shopsign};

fn preview(project: &Project, flags: &[&str]) -> Server {
    Server::start(
        shopsign()
            .args(["serve", "--listen", "127.0.0.1:0"])
            .args(flags)
            .current_dir(project.path(""))
            .env("TMPDIR", project.path("")),
    )
}

#[test]
fn the_preview_has_local_addresses_and_prints_leads() {
    let project = Project::samples();
    let server = preview(&project, &[]);
    let mcp = format!("http://{}/mcp/green-valley-plumbing", server.address);
    server.wait_for_output(&mcp);
    assert!(server.get("/green-valley-plumbing/llms.txt").body.contains(&mcp));
    server.tool("/mcp/green-valley-plumbing", "submit_inquiry", json!({ "name": "Ann", "message": "My tap drips" }));
    server.wait_for_output("My tap drips");
    server.wait_for_output("Would send to email dispatch@greenvalley.example");
    server.wait_for_output("Would send to webhook ${GVP_WEBHOOK_URL}");
    assert!(!project.path("site").exists() && !project.path("data").exists());
}
