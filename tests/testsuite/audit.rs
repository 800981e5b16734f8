//! `shopsign audit`, against deployments on loopback.

mod deployment;
mod report;
mod website;

use serde_json::Value;

use crate::fixture::{Message, PLUMBER, Project, Run, WebHost, eventually, name_server, shopsign};
use deployment::{Deployment, SNIPPETS};
use report::Report;

const NONE: [&str; 0] = [];
const ALLOW_ORIGIN: &str = "access-control-allow-origin";

#[test]
fn the_sample_site_passes_at_the_root_and_under_a_prefix() {
    let project = Project::samples();
    // Its own domain would lead away from loopback.
    let plumber = project.read("content/businesses/green-valley-plumbing.yaml");
    let server = project
        .business(
            "green-valley-plumbing",
            &format!("{plumber}domain_pending: true\n"),
        )
        .serve();
    for prefix in ["", "/agents/v1"] {
        let base = format!("http://{}{prefix}", server.address);
        project.run(&["build", "--base-url", &base]).succeeds();
        eventually("the reload", || {
            server
                .get(&format!("{prefix}/llms.txt"))
                .body
                .contains(&base)
                .then_some(())
        });
        for slug in ["cafe-etoile", "dune-software", "green-valley-plumbing"] {
            let endpoint = format!("{base}/mcp/{slug}");
            let own_host = server
                .address
                .replace("127.0.0.1", &format!("{slug}.localhost"));
            for start in [
                &format!("{base}/{slug}/"),
                &format!("{base}/{slug}"),
                &endpoint,
                &own_host,
            ] {
                assert_eq!(Report::of(&[start]).is_clean().0["endpoint"], endpoint);
            }
        }
        let index = project.run(&["audit", &base]).fails();
        index.says("index of a whole site").says(&format!(
            "Name a business's page, such as {base}/cafe-etoile/"
        ));
    }
    assert!(project.leads().is_empty());
}

#[test]
fn it_posts_only_what_reads() {
    let site = Deployment::new("");
    site.project
        .run(&["audit", &site.page])
        .succeeds()
        .says("0 warned, 0 failed")
        .says("DNS checks were skipped");
    Report::of(&[&site.page.replace("ace", "rival")]).is_clean();
    let posts = site
        .proxy
        .requests()
        .into_iter()
        .filter(|request| request.first_line.starts_with("POST /mcp/ace"));
    let methods: Vec<Value> = posts
        .map(|post| post.body.parse::<Value>().unwrap()["method"].clone())
        .collect();
    assert_eq!(
        methods,
        [
            "initialize",
            "notifications/initialized",
            "server/discover",
            "tools/list",
            "tools/list",
            "tools/list",
            "resources/read"
        ]
    );

    let redirect = |_| Message::status(307).with("location", "/ace/api/leads/submit");
    assert!(
        site.audit_with("POST", redirect)
            .0
            .to_string()
            .contains("MCP clients do not follow")
    );
    let misled = site.audit_with("GET", |answer| {
        answer.replacing("/mcp/ace", "/ace/api/leads/submit")
    });
    assert!(
        misled.0.to_string().contains("nothing was sent to it"),
        "{:#}",
        misled.0
    );
    let is_lead = |request: &Message| {
        request.first_line.starts_with("POST") && request.path().contains("leads")
    };
    assert!(!site.proxy.requests().iter().any(is_lead) && site.project.leads().is_empty());
}

#[test]
fn a_static_host_earns_only_warnings() {
    let (project, files, runtime) = (Project::with(PLUMBER), WebHost::new(), WebHost::new());
    let server = project
        .site(&format!(
            "base_url: {}\nruntime_url: {}",
            files.url, runtime.url
        ))
        .serve();
    let (public, address, page) = (
        project.path("site/public"),
        server.address.clone(),
        format!("{}/ace", files.url),
    );
    files.answer(move |request| request.file_from(&public));
    runtime.answer(move |request| request.forward_to(&address));
    for start in [&page, &format!("{}/mcp/ace", runtime.url)] {
        let report = Report::of(&[start]);
        report.blames("warning", "api-catalog", "application/octet-stream");
        report.blames("warning", "Link header", "no discovery links");
        report.blames("warning", "Markdown negotiation", "text/html");
    }
    Report::of(&[&files.url]).blames("fail", "page", "index of a whole site");
    project.business("ace", &PLUMBER.replace(", request_quote", ""));
    let old_openapi = project.read("site/public/ace/openapi.json");
    project.build();
    eventually("the reload", || {
        (!server
            .tool_names("/mcp/ace")
            .contains(&"request_quote".into()))
        .then_some(())
    });
    project.write("site/public/ace/openapi.json", old_openapi);
    Report::of(&[&page]).blames("fail", "openapi.json", "offers `request_quote`");
}

#[test]
fn each_file_is_blamed_when_it_is_absent_unreadable_or_names_another_endpoint() {
    let site = Deployment::new("");
    for (path, check, status) in [
        ("ace/llms.txt", "llms.txt", "fail"),
        ("mcp.json", "mcp.json", "fail"),
        ("openapi.json", "openapi.json", "fail"),
        ("schema.jsonld", "schema.jsonld", "fail"),
        ("ace/server-card", "MCP server card", "fail"),
        ("server-card.json", "server-card.json", "warning"),
        ("ai-catalog.json", "ai-catalog.json", "warning"),
        ("/ard.json", "ard.json", "warning"),
        ("api-catalog", "api-catalog", "warning"),
        ("server.json", "server.json", "warning"),
        ("robots.txt", "robots.txt", "warning"),
        ("sitemap.xml", "sitemap.xml", "warning"),
        ("profile.md", "profile.md", "warning"),
    ] {
        site.audit_with(path, |_| Message::status(404))
            .blames(status, check, "HTTP 404");
        site.audit_with(path, |_| Message::ok("text/html", "<!DOCTYPE html>"))
            .blames(status, check, "a web page");
        site.audit_with(path, |_| Message::ok("text/plain", ""))
            .blames(status, check, "");
        let swapped = || site.audit_with(path, |answer| answer.replacing("/ace", "/rival"));
        match path {
            "sitemap.xml" | "profile.md" => {}
            "openapi.json" => swapped().blames("fail", check, "names another REST base"),
            "ace/server-card" | "server-card.json" | "server.json" => {
                let swapped =
                    site.audit_with(path, |answer| answer.replacing("/mcp/ace", "/mcp/rival"));
                swapped.blames("fail", check, "names another MCP endpoint");
            }
            _ => swapped().blames("fail", check, "names another MCP endpoint"),
        }
    }
}

#[test]
fn each_signal_on_the_page_is_blamed_when_it_is_broken() {
    let site = Deployment::new("");
    for (old, new, status, check, words) in [
        (
            "/mcp/ace\">",
            "/mcp/rival\">",
            "fail",
            "head links",
            "/mcp/rival",
        ),
        (
            "/ace/.well-known/ai-catalog",
            "/rival/.well-known/ai-catalog",
            "fail",
            "head links",
            "/mcp/rival",
        ),
        (
            "/ace/llms.txt",
            "/gone/llms.txt",
            "warning",
            "head links",
            "HTTP 404",
        ),
        (
            "rel=\"api-catalog\"",
            "",
            "warning",
            "head links",
            "rel api-catalog",
        ),
        (
            "/mcp/ace\",",
            "/mcp/rival\",",
            "fail",
            "JSON-LD",
            "/mcp/rival",
        ),
        ("\"@graph\":", "", "fail", "JSON-LD", "not JSON"),
        (
            "application/ld+json",
            "text/plain",
            "fail",
            "JSON-LD",
            "no JSON-LD node",
        ),
        ("toolname=", "data-name=", "warning", "forms", "toolname"),
        (
            "/ace/api/leads",
            "/rival/api/leads",
            "fail",
            "forms",
            "another REST base",
        ),
    ] {
        site.audit_with("GET /ace/ ", move |answer| answer.replacing(old, new))
            .blames(status, check, words);
    }
    let swap_header = |answer: Message| {
        let links = answer.header("link").replace("/mcp/ace", "/mcp/rival");
        answer.with("link", &links)
    };
    site.audit_with("GET /ace/ ", swap_header)
        .blames("fail", "Link header", "/mcp/rival");
}

#[test]
fn wrong_headers_fail_at_the_runtime_and_warn_on_files() {
    let site = Deployment::new("");
    for (part, name, value, status, check, words) in [
        (
            "llms.txt",
            "content-type",
            "text/plain",
            "warning",
            "llms.txt",
            "charset",
        ),
        ("mcp.json", ALLOW_ORIGIN, "", "warning", "mcp.json", "CORS"),
        (
            "text/markdown",
            "vary",
            "Accept-Encoding",
            "warning",
            "Markdown negotiation",
            "Vary",
        ),
        (
            "GET /ace/ ",
            "content-type",
            "text/plain",
            "fail",
            "page",
            "text/plain",
        ),
        (
            "ace/server-card",
            "content-type",
            "text/plain",
            "fail",
            "MCP server card",
            "text/plain",
        ),
        (
            "ace/server-card",
            ALLOW_ORIGIN,
            "",
            "fail",
            "MCP server card",
            "CORS",
        ),
        ("POST", ALLOW_ORIGIN, "*, *", "fail", "MCP CORS", "a single"),
        (
            "OPTIONS /mcp",
            "access-control-allow-headers",
            "Content-Type",
            "fail",
            "MCP CORS",
            "mcp-protocol-version",
        ),
        (
            "OPTIONS /ace",
            ALLOW_ORIGIN,
            "",
            "fail",
            "REST CORS",
            "preflight",
        ),
    ] {
        site.audit_with(part, move |answer| answer.with(name, value))
            .blames(status, check, words);
    }
}

#[test]
fn each_step_of_the_handshake_is_blamed_when_it_is_broken() {
    let site = Deployment::new("");
    for (part, code, status, check) in [
        ("\"initialize\"", 502, "fail", "MCP initialize"),
        ("notifications/", 200, "fail", "MCP initialize"),
        ("server/discover", 400, "fail", "MCP server/discover"),
        ("tools/list", 500, "fail", "MCP tools/list"),
        ("HTTP/1.1 text/event-stream", 404, "fail", "MCP stream GET"),
        ("OPTIONS /mcp", 403, "fail", "MCP CORS"),
    ] {
        site.audit_with(part, move |_| Message::status(code))
            .blames(status, check, &code.to_string());
    }
    site.audit_with("oauth-", |_| Message::status(200)).blames(
        "warning",
        "MCP no login",
        "start a login",
    );
    site.audit_with("tools/list", |answer| answer.replacing("ttlMs", "ttl"))
        .blames("fail", "MCP tools/list", "ttlMs");
    let renamed = |answer: Message| answer.replacing("Ace Plumbing", "Apex");
    site.audit_with("ace/server-card", renamed).blames(
        "fail",
        "MCP server card",
        "server/discover says",
    );
}

#[test]
fn strange_answers_are_bounded_and_cannot_drive_the_terminal() {
    let site = Deployment::new("");
    let endless = |_| Message::status(302).with("location", "/ace/llms.txt");
    site.audit_with("llms.txt", endless)
        .blames("fail", "llms.txt", "more than 5 redirects");
    let elsewhere = |_| Message::status(302).with("location", "file:///llms.txt");
    site.audit_with("llms.txt", elsewhere)
        .blames("fail", "llms.txt", "not a web address");
    let huge = |_| Message::ok("text/plain", &"x".repeat(9 << 20));
    site.audit_with("llms.txt", huge)
        .blames("fail", "llms.txt", "larger than 8 MiB");
    for body in [
        "null",
        "[[]]",
        "7",
        "ééé",
        r#"{"mcpServers":[],"entries":7,"linkset":[1],"remotes":{},"@graph":3}"#,
    ] {
        let report = site.audit_with("*/*", move |_| Message::ok("application/json", body));
        assert!(report.with("fail").contains(&"mcp.json"), "{:#}", report.0);
    }
    site.damage("\"initialize\"", |answer| {
        answer.replacing("Ace Plumbing", r"\u001b[2J\u202eAce")
    });
    site.project
        .run(&["audit", &site.page])
        .succeeds()
        .says(r"\u{1b}[2J\u{202e}Ace");
}

#[test]
fn a_wrong_address_fails_and_wrong_usage_exits_2() {
    Report::of(&[&WebHost::new().url]).blames("fail", "page", "HTTP 404");
    Run::of(shopsign().args(["audit", "ftp://localhost"]))
        .exits(2)
        .says("http or https");
    Run::of(shopsign().args(["audit", "localhost", "--resolver", "nowhere"]))
        .exits(2)
        .says("IP address");
}

#[test]
fn a_broken_view_and_a_login_that_a_proxy_hides_are_found() {
    let deployment = Deployment::new("");
    let audit = || Report::of(&[&deployment.page]);
    for check in ["MCP views", "owner's login"] {
        assert!(audit().with("pass").contains(&check), "{check}");
    }
    let without = |text: &'static str| {
        move |mut answer: Message| {
            answer.body = answer.body.replace(text, &"x".repeat(text.len()));
            answer
        }
    };
    deployment.damage("resources/read", without("profile=mcp-app"));
    audit().blames("fail", "MCP views", "show_form");
    deployment.damage("oauth-authorization-server/oauth", without("S256"));
    audit().blames(
        "warning",
        "owner's login",
        "code_challenge_methods_supported",
    );
    deployment.damage("oauth-protected-resource/mcp", without("{"));
    audit().blames("warning", "owner's login", "is not JSON");
}
