//! `branch_of`: a brand's tool, files and keys.

use serde_json::{Value, json};

use crate::fixture::{Client, Project, Timed, files_in};

/// 09:30 in Austin, and 08:30 in El Paso.
const MORNING: &str = "2027-03-01T15:30:00Z";
const DEFAULTS: &str = "\
branch_of: fern
hours: Mo-Sa 09:00-17:00
timezone: America/Chicago
actions: [submit_inquiry]
services: [{ name: Cut, duration: 60 min }]
booking: { services: [Cut] }
translations: { es: { services: { Cut: Corte } } }
";
const AUSTIN: &str = "\
name: Fern Austin
phone: +1 512 555 0101
address: { street: 1 Elm St, city: Austin, region: TX, country: US }
geo: { lat: 30.27, lon: -97.74 }
services: [{ name: Women's colour }]
";

fn chain() -> Project {
    let project = Project::new();
    let el_paso = "name: Fern El Paso\naddress: { city: El Paso }\ngeo: { lat: 31.76, lon: -106.49 }\ntimezone: America/Denver";
    let home = "name: Fern at Home\naddress: { street: 9 Secret Rd, city: Waco }\ngeo: { lat: 31.5493, lon: -97.1467 }\nhide_location: true";
    project
        .business("fern/_defaults", DEFAULTS)
        .business("fern/fern", "name: Fern\ndomain: mcp.fern.example")
        .business("fern/austin", AUSTIN)
        .business("fern/el-paso", el_paso)
        .business("fern/home", home)
        .business("fern/soon", "name: Fern Unopened\ndraft: true")
        .business("oak", "name: Oak")
        .business("oak-austin", "name: Oak Austin\nbranch_of: oak\naddress: { city: Austin }\nactions: [submit_inquiry]");
    project
}

fn find(server: &Client, arguments: Value) -> Value {
    server.tool("/mcp/fern", "find_location", arguments)
}

fn each(found: &Value, key: &str) -> Value {
    let locations = found["locations"]
        .as_array()
        .unwrap_or_else(|| panic!("{found}"));
    locations.iter().map(|it| it[key].clone()).collect()
}

fn inquire(server: &Client, slug: &str, message: &str) -> Value {
    let request = json!({ "name": "Ann", "message": message });
    server.tool(&format!("/mcp/{slug}"), "submit_inquiry", request)["lead_id"].take()
}

#[test]
fn a_brand_finds_its_nearest_open_branch_and_no_other() {
    let project = chain();
    project.site("directory: false");
    let server = Timed::at(MORNING, &project);
    let near_el_paso = find(&server, json!({ "lat": 31.8, "lon": -106.4 }));
    assert_eq!(
        each(&near_el_paso, "slug"),
        json!(["el-paso", "austin", "home"])
    );
    assert_eq!(each(&near_el_paso, "open"), json!([false, true, true]));
    assert_eq!(
        each(&near_el_paso, "distance_km"),
        json!([9.6, 842.2, null])
    );
    assert_eq!(
        near_el_paso["locations"][1]["mcp_url"],
        "https://agents.example/mcp/austin"
    );
    assert_eq!(
        near_el_paso["locations"][1]["address"],
        "1 Elm St, Austin, TX, US"
    );
    for (arguments, slugs) in [
        (json!({}), json!(["home", "austin", "el-paso"])),
        (
            json!({ "lat": 31.8, "lon": -106.4, "open_now": true, "limit": 1 }),
            json!(["austin"]),
        ),
        (json!({ "limit": 2, "cursor": "2" }), json!(["el-paso"])),
        (json!({ "place": "Austin, Texas" }), json!(["austin"])),
        (json!({ "place": "Dallas" }), json!([])),
        (
            json!({ "place": "Dallas", "lat": 32.8, "lon": -96.8, "limit": 1 }),
            json!(["home"]),
        ),
        (json!({ "service": "colour" }), json!(["austin"])),
        (
            json!({ "service": "corte" }),
            json!(["home", "austin", "el-paso"]),
        ),
        (json!({ "service": "tattoo" }), json!([])),
    ] {
        assert_eq!(
            each(&find(&server, arguments.clone()), "slug"),
            slugs,
            "{arguments}"
        );
    }
    let message = |service| find(&server, json!({ "service": service }))["message"].take();
    assert_eq!(message("cut"), Value::Null);
    let guessed = message("haircut");
    assert!(
        guessed
            .to_string()
            .contains("No service has exactly that name"),
        "{guessed}"
    );
    let elsewhere = find(&server, json!({ "place": "Dallas" }));
    assert!(
        elsewhere["message"]
            .as_str()
            .unwrap()
            .ends_with("Austin, El Paso, Waco.")
    );
    assert_eq!(find(&server, json!({ "limit": 2 }))["next_cursor"], "2");
    assert_eq!(
        find(&server, json!({ "lat": 30 }))["error"],
        "validation_error"
    );
    let spanish = find(&server, json!({ "place": "Austin", "language": "es" }));
    assert_eq!(
        each(&spanish, "url"),
        json!(["https://agents.example/austin/es/"])
    );

    let own_domain = server.with("host", "mcp.fern.example");
    assert_eq!(
        own_domain.tool("/mcp", "find_location", json!({}))["total"],
        3
    );
    assert!(
        !server
            .tool_names("/mcp/austin")
            .contains(&"find_location".into())
    );
    let asked = server.tool(
        "/mcp/fern",
        "search_business_info",
        json!({ "query": "Which branch is nearest?" }),
    );
    assert!(
        asked["message"].as_str().unwrap().contains("find_location"),
        "{asked}"
    );
}

#[test]
fn the_files_link_both_ways_and_follow_each_edit() {
    let project = chain();
    let node =
        |slug| project.json(&format!("site/public/{slug}/schema.jsonld"))["@graph"][0].take();
    project.build();
    assert_eq!(
        node("austin")["parentOrganization"]["@id"],
        node("fern")["@id"]
    );
    assert_eq!(
        node("fern")["subOrganization"][1]["@id"],
        node("austin")["@id"]
    );
    assert!(
        project
            .read("site/public/austin/index.html")
            .contains(r#"href="https://mcp.fern.example/">A branch of Fern"#)
    );
    assert!(
        project
            .read("site/public/fern/es/index.html")
            .contains("https://agents.example/austin/es/")
    );
    for (path, bytes) in files_in(&project.path("site/public/fern")) {
        let text = String::from_utf8_lossy(&bytes);
        let has_branches =
            ["index.html", "profile.md", "profile.json", "schema.jsonld"].contains(&&*path);
        assert!(text.contains("Fern El Paso") || !has_branches, "{path}");
        assert!(
            ["Unopened", "Oak", "Secret", "31.5493"]
                .iter()
                .all(|it| !text.contains(it)),
            "{path}"
        );
    }

    let rebuilt = |reused: &str| {
        project.run(&["build"]).succeeds().says(reused);
        project
            .run(&["build", "--clean", "--out", "clean"])
            .succeeds();
        assert!(files_in(&project.path("site")) == files_in(&project.path("clean")));
    };
    project.business(
        "fern/austin",
        &AUSTIN.replace("Fern Austin", "Fern Downtown"),
    );
    rebuilt("4 unchanged");
    assert!(
        project
            .read("site/public/fern/index.html")
            .contains("Fern Downtown")
    );
    project.business("fern/fern", "name: Fern Hair");
    rebuilt("2 unchanged");
    assert_eq!(node("austin")["parentOrganization"]["name"], "Fern Hair");
    project.business("fern/fern", "name: Fern Secret\ndraft: true");
    rebuilt("2 unchanged");
    assert!(
        files_in(&project.path("site"))
            .values()
            .all(|it| !String::from_utf8_lossy(it).contains("Fern Secret"))
    );
}

#[test]
fn a_brand_must_be_there_and_be_no_branch() {
    for (brand, message) in [
        ("fren", "unknown brand `fren`"),
        ("ferm", "did you mean `fern`?"),
        ("acorn", "its slug is now `oak`"),
        ("austin", "brands do not nest; write `branch_of: fern`"),
        ("new", "cannot be its own branch"),
    ] {
        let project = chain();
        project.business("oak", "name: Oak\nformer_slugs: [acorn]");
        project.business("new", &format!("name: New\nbranch_of: {brand}"));
        project
            .run(&["build"])
            .fails()
            .says(message)
            .says("new.yaml:2");
    }
    let project = chain();
    project
        .build()
        .remove("oak")
        .run(&["build"])
        .fails()
        .says("unknown brand `oak`");
}

#[test]
fn only_a_key_with_branches_opens_them() {
    let project = chain();
    let server = Timed::at(MORNING, &project);
    let [own, theirs] = ["austin", "oak-austin"].map(|slug| inquire(&server, slug, "Hello"));
    let key = |flags: &[&str]| server.with_key(&project.key(flags));
    let office = key(&["fern", "--with-branches"]);
    let leads =
        |client: &Client, slug: &str| client.owner_tool("list_leads", json!({ "location": slug }));
    assert_eq!(leads(&office, "austin")["leads"][0]["lead_id"], own);
    assert_eq!(
        [
            &leads(&office, "")["total"],
            &leads(&office, "el-paso")["total"]
        ],
        [0, 0]
    );
    let waiting = office.owner_tool("list_locations", json!({}));
    assert_eq!(
        (each(&waiting, "slug"), each(&waiting, "new_leads")),
        (json!(["austin", "el-paso", "home"]), json!([1, 0, 0]))
    );
    assert_eq!(
        office.owner_tool(
            "get_lead",
            json!({ "lead_id": theirs, "location": "austin" })
        )["error"],
        "not_found"
    );

    let (branch, plain) = (key(&["el-paso"]), key(&["fern"]));
    let refusal = leads(&office, "nowhere");
    assert_eq!(refusal["error"], "validation_error");
    for (client, slug) in [
        (&office, "oak-austin"),
        (&office, "oak"),
        (&office, "soon"),
        (&branch, "austin"),
        (&branch, "fern"),
        (&plain, "austin"),
    ] {
        assert_eq!(leads(client, slug), refusal, "{slug}");
    }
    let block = json!({ "from": "2027-03-02", "to": "2027-03-02", "location": "austin" });
    assert_eq!(branch.owner_tool("block_time", block.clone()), refusal);
    assert_eq!(
        key(&["fern", "--with-branches", "--read-only"]).owner_tool("block_time", block)["error"],
        "forbidden"
    );
    assert!(
        !plain
            .tool_names("/mcp/owner")
            .contains(&"list_locations".into())
    );
    assert_eq!(
        plain
            .rpc(
                "/mcp/owner",
                "tools/call",
                json!({ "name": "list_locations" })
            )
            .rpc_error()
            .1,
        -32602
    );
    let draft = json!({ "patch": { "branch_of": "oak" }, "reason": "Sold" });
    assert_eq!(
        branch.owner_tool("draft_change", draft)["issues"][0]["path"],
        "branch_of"
    );
    project
        .run_runtime(&["keys", "create", "austin", "--with-branches"])
        .fails()
        .says("its brand, `fern`");
    project
        .run_runtime(&["keys", "list"])
        .succeeds()
        .says("fern and its branches");
}

#[test]
fn head_office_sees_only_what_was_taken_while_the_branch_was_its_own() {
    let project = chain();
    let ace = |brand: &str| {
        DEFAULTS.replace(
            "branch_of: fern",
            &format!("name: Ace\nphone: +1 512 555 0142\n{brand}"),
        )
    };
    let server = Timed::at(MORNING, project.business("ace", &ace("")));
    let [fern, oak] =
        ["fern", "oak"].map(|brand| server.with_key(&project.key(&[brand, "--with-branches"])));
    let own = server.with_key(&project.key(&["ace"]));
    let do_business = |mark: &str, hour: u8| {
        let lead = inquire(&server, "ace", mark);
        let booking = server.reserve(
            "Cut",
            &format!("2027-03-03T{hour}:00"),
            json!({ "name": mark }),
        );
        server.tool("/mcp/ace", "search_business_info", json!({ "query": mark }));
        let draft = own.owner_tool(
            "draft_change",
            json!({ "patch": { "summary": mark }, "reason": "Asked" }),
        );
        [lead, booking["lead_id"].clone(), draft["draft_id"].clone()]
    };
    let seen = |client: &Client| {
        let tools = ["list_leads", "list_bookings", "list_drafts", "get_activity"];
        let answers = tools.map(|tool| {
            client
                .owner_tool(tool, json!({ "location": "ace" }))
                .to_string()
        });
        answers.map(|it| {
            Vec::from_iter(
                ["quokka", "wombat", "numbat"]
                    .into_iter()
                    .filter(|mark| it.contains(mark)),
            )
            .join(" ")
        })
    };
    let [lead, booking, draft] = do_business("quokka", 10);
    server.rebuild(project.business("ace", &ace("branch_of: fern")));
    let [_, later_booking, _] = do_business("wombat", 11);
    assert_eq!(seen(&fern), ["wombat"; 4]);
    for (tool, mut arguments) in [
        ("get_lead", json!({ "lead_id": lead })),
        (
            "set_lead_status",
            json!({ "lead_id": lead, "status": "spam" }),
        ),
        ("decline_booking", json!({ "lead_id": booking })),
        (
            "set_draft_status",
            json!({ "draft_id": draft, "status": "rejected" }),
        ),
    ] {
        arguments["location"] = "ace".into();
        assert_eq!(
            fern.owner_tool(tool, arguments)["error"],
            "not_found",
            "{tool}"
        );
    }
    let month = fern.owner_tool(
        "get_month",
        json!({ "month": "2027-03", "location": "ace" }),
    );
    assert_eq!(
        month["days"][0],
        json!({ "calls": 3, "leads": 1, "bookings": 1 })
    );
    let entry =
        json!({ "service": "Cut", "start": "2027-03-03T10:00", "name": "Bo", "location": "ace" });
    assert_eq!(fern.owner_tool("add_booking", entry)["error"], "conflict");
    let confirmed = fern.owner_tool(
        "confirm_booking",
        json!({ "lead_id": later_booking, "location": "ace" }),
    );
    assert_eq!(confirmed["status"], "confirmed");

    server.rebuild(project.business("ace", &ace("branch_of: oak")));
    do_business("numbat", 12);
    assert_eq!(
        (seen(&fern), seen(&oak)),
        ([""; 4].map(String::from), ["numbat"; 4].map(String::from))
    );
    assert_eq!(seen(&own), ["quokka wombat numbat"; 4]);

    // Another business under the brand's slug is another brand, until the operator says otherwise.
    server.rebuild(project.business("oak", "name: Birch\nphone: +1 512 555 0199"));
    let birch = server.with_key(&project.key(&["oak", "--with-branches"]));
    assert_eq!(seen(&birch), [""; 4]);
    project
        .run_runtime(&["business", "adopt", "oak~1", "oak"])
        .succeeds();
    server.after("1s");
    assert_eq!(seen(&birch), ["numbat"; 4]);
}

#[test]
fn a_brand_says_what_is_for_its_branches() {
    let project = Project::new();
    let shared = "policies: [{ title: Cancelling, text: Give 24 hours' notice. }]\n\
                  translations: { es: { policies: { Cancelling: { text: Avise un día antes. } } } }";
    project
        .business("fern/_defaults", shared)
        .business("fern/fern", "name: Fern")
        .business("fern/austin", &format!("{AUSTIN}branch_of: fern"));
    let server = Timed::at(MORNING, &project);
    for query in ["What are your hours?", "book an appointment", "shampoo"] {
        let found = server.tool(
            "/mcp/fern",
            "search_business_info",
            json!({ "query": query }),
        );
        assert!(
            found["message"].to_string().contains("find_location"),
            "{found}"
        );
    }
    let office = server.with_key(&project.key(&["fern", "--with-branches"]));
    let listed = office.owner_tool("list_locations", json!({}));
    assert!(each(&listed, "address").to_string().contains("1 Elm St"));
    let change = json!({ "list": "policies", "name": "Cancelling", "item": { "text": "Two days." }, "reason": "New" });
    let message = office.owner_tool("draft_item", change)["message"].to_string();
    for caution in ["and no branch's", "drops the translations (es)"] {
        assert!(message.contains(caution), "{message}");
    }
}

#[test]
fn a_brand_needs_no_hours_or_address_and_is_named_if_it_inherits_what_does_not_suit_it() {
    let project = Project::new();
    let branch = format!("{AUSTIN}branch_of: fern\ntimezone: America/Chicago\nhours: 24/7");
    project
        .business("fern/fern", "name: Fern")
        .business("fern/austin", &branch);
    project.run(&["check", "--strict"]).succeeds();
    project
        .business("fern/_defaults", "hours: 24/7")
        .run(&["check"])
        .fails()
        .says("inherited by content/businesses/fern/fern.yaml");
}
