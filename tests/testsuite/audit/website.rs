//! The way from a business's own website and DNS to its endpoint.

use super::*;

#[test]
fn any_one_snippet_leads_from_a_website_and_a_wrong_one_is_named() {
    let site = Deployment::new("");
    let all = SNIPPETS.map(|(heading, _)| (heading, "ace"));
    assert_eq!(
        Report::of(&[&site.website(&all).url]).is_clean().0["page"],
        site.page
    );
    for (heading, check) in SNIPPETS {
        let alone = Report::of(&[&site.website(&[(heading, "ace")]).url]);
        assert_eq!(
            (alone.with("fail"), alone.with("warning").len()),
            (NONE.into(), 4),
            "{:#}",
            alone.0
        );
        assert!(
            alone.with("pass").contains(&check) && alone.0["page"] == site.page,
            "{:#}",
            alone.0
        );
        let one_wrong =
            all.map(|(other, slug)| (other, if other == heading { "rival" } else { slug }));
        Report::of(&[&site.website(&one_wrong).url]).blames("fail", check, "/mcp/rival");
    }
    Report::of(&[&site.website(&[]).url]).blames("fail", "website", "nothing at");
}

#[test]
fn json_ld_that_was_pasted_before_an_edit_fails() {
    const HOURS: &str = "timezone: America/Chicago\nhours: Mo-Fr 08:00-18:00\n";
    for (old, new, words) in [
        ("0142", "0199", "phone number"),
        ("18:00", "17:00", "opening hours"),
    ] {
        let mut site = Deployment::new(HOURS);
        let website = site.website(&SNIPPETS.map(|(heading, _)| (heading, "ace")));
        let passed = Report::of(&[&website.url]);
        assert!(passed.is_clean().with("pass").contains(&"website facts"));
        let edited = format!("{PLUMBER}{HOURS}").replace(old, new);
        site.server = site.project.business("ace", &edited).serve();
        site.damage("nothing", |answer| answer);
        Report::of(&[&website.url]).blames("fail", "website facts", words);
    }
}

#[test]
fn txt_records_are_read_from_the_websites_domain() {
    let site = Deployment::new("website: https://www.ace.example\n");
    let endpoint = format!("{}/mcp/ace", site.proxy.url);
    let (mcp, agent) = (
        format!("v=mcp1; url={endpoint}"),
        format!("v=aid2;u={endpoint};p=mcp"),
    );
    let audit = |start: &str, records: &[(&str, &str)]| {
        Report::of(&[start, "--resolver", &name_server(records)])
    };
    // The long record makes the answer too large for UDP.
    let long = "x".repeat(600);
    let records = [
        ("_mcp.ace.example", &*long),
        ("_mcp.ace.example", &mcp),
        ("_agent.ace.example", &agent),
        ("_agent.www.ace.example", &agent),
    ];
    assert!(
        audit(&site.page, &records)
            .is_clean()
            .with("pass")
            .contains(&"DNS _mcp")
    );
    audit(&site.page, &records[..2]).blames("warning", "DNS _agent", "no TXT record");
    audit(&site.page, &records[..3]).blames("warning", "DNS _agent (www)", "no TXT record");
    let stale = mcp.replace("/ace", "/rival");
    audit(&site.page, &[records[1], ("_mcp.ace.example", &stale)]).blames(
        "fail",
        "DNS _mcp",
        "/mcp/rival",
    );

    let bare = site.website(&[]);
    let found = audit(
        &format!("http://www.ace.example:{}", bare.port),
        &[("www.ace.example", "127.0.0.1"), records[2]],
    );
    assert_eq!(
        (found.with("fail"), &found.0["endpoint"]),
        (NONE.into(), &endpoint.into())
    );

    let silent = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let report = Report::of(&[
        &site.page,
        "--resolver",
        &silent.local_addr().unwrap().to_string(),
    ]);
    report.blames("warning", "DNS _mcp", "gave no answer");
}

#[test]
fn a_domain_must_resolve() {
    let site = Deployment::new("domain: mcp.ace.example\n");
    let unknown = Report::of(&[&site.page, "--resolver", &name_server(&[])]);
    assert_eq!(unknown.with("fail")[..2], ["page", "DNS domain"]);

    // The domain is advertised with HTTPS, which the proxy turns into its own port.
    let (address, own) = (
        site.server.address.clone(),
        format!("http://mcp.ace.example:{}", site.proxy.port),
    );
    let start = own.clone();
    site.proxy.answer(move |request| {
        let answer = request
            .forward_to(&address)
            .replacing("https://mcp.ace.example", &own);
        let links = answer
            .header("link")
            .replace("https://mcp.ace.example", &own);
        answer.with("link", &links)
    });
    let known = Report::of(&[
        &start,
        "--resolver",
        &name_server(&[("mcp.ace.example", "127.0.0.1")]),
    ]);
    known.blames("warning", "DNS _mcp", "_mcp.mcp.ace.example");
    known.blames("warning", "MCP HTTPS", "HTTPS");
    assert!(known.with("pass").contains(&"DNS domain"));
}
