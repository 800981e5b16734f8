//! `check_hours` and `check_service_area`.

use serde_json::{Value, json};

use crate::fixture::{Project, Timed};

fn open_with(keys: &str) -> (Project, Timed) {
    let project = Project::with(&format!("name: Ace\ntimezone: America/Chicago\n{keys}"));
    let server = Timed::at("2027-03-12T18:00:00Z", &project);
    (project, server)
}

fn state(server: &Timed, at: &str) -> Value {
    let answer = server.tool("/mcp/ace", "check_hours", json!({ "at": at }));
    json!([answer["open"], answer["next_change"]])
}

#[test]
fn hours_follow_both_clock_changes() {
    let (_project, server) = open_with("hours: Sa 22:00-04:00; Mo-Fr 09:00-17:00");
    let now = server.tool("/mcp/ace", "check_hours", json!({}));
    assert_eq!(
        (&now["open"], &now["local_time"]),
        (&json!(true), &json!("2027-03-12T12:00:00-06:00"))
    );
    assert_eq!(
        state(&server, "2027-03-13T23:00"),
        json!([true, "2027-03-14T04:00:00-05:00"])
    );
    assert_eq!(
        state(&server, "2027-03-14T09:00:00Z"),
        json!([false, "2027-03-15T09:00:00-05:00"])
    );
    assert_eq!(
        state(&server, "2027-11-06T23:00"),
        json!([true, "2027-11-07T04:00:00-06:00"])
    );
    assert_eq!(
        state(&server, "2027-11-07T09:30:00Z"),
        json!([true, "2027-11-07T04:00:00-06:00"])
    );
    assert_eq!(
        state(&server, "2027-11-07T10:00:00Z"),
        json!([false, "2027-11-08T09:00:00-06:00"])
    );
}

#[test]
fn a_span_runs_on_past_midnight_even_into_a_day_with_its_own_hours() {
    let (_project, server) = open_with("hours: Th 11:00-01:30; Fr 11:00-24:00; Sa 00:00-02:00");
    assert_eq!(
        state(&server, "2027-03-19T01:00"),
        json!([true, "2027-03-19T01:30:00-05:00"])
    );
    assert_eq!(
        state(&server, "2027-03-19T01:30"),
        json!([false, "2027-03-19T11:00:00-05:00"])
    );
    assert_eq!(
        state(&server, "2027-03-19T23:00"),
        json!([true, "2027-03-20T02:00:00-05:00"])
    );
}

#[test]
fn holidays_and_special_days_count_and_what_is_unknown_is_null() {
    let hours = "hours: Mo-Fr 09:00-17:00; PH off\nhours_note: Ring twice\nspecial_hours:\n  - { date: 2027-11-26, hours: 10:00-12:00, note: Short day }\n";
    let (_project, server) = open_with(&format!("{hours}address: {{ country: US }}"));
    assert_eq!(
        state(&server, "2027-11-25T10:00"),
        json!([false, "2027-11-26T10:00:00-06:00"])
    );
    let special = server.tool(
        "/mcp/ace",
        "check_hours",
        json!({ "at": "2027-11-26T13:00" }),
    );
    assert_eq!(
        json!([
            special["open"],
            special["hours"],
            special["note"],
            special["hours_note"]
        ]),
        json!([false, "10:00-12:00", "Short day", "Ring twice"])
    );

    let (_project, nowhere) = open_with(hours);
    assert_eq!(state(&nowhere, "2027-11-25T10:00")[0], Value::Null);
    assert_eq!(state(&nowhere, "2027-11-25T20:00")[0], false);
}

#[test]
fn a_place_is_refused_only_when_every_rule_was_tested() {
    let area = "geo: { lat: 30.24, lon: -97.77 }\nservice_area: { places: [San José], postal_codes: [78704], radius_km: 30 }";
    let (_project, server) = open_with(area);
    for (given, served) in [
        (json!({ "place": "san jose" }), json!(true)),
        (json!({ "postal_code": "78704-1234" }), json!(true)),
        (
            json!({ "place": "Buda", "lat": 30.08, "lon": -97.84 }),
            json!(true),
        ),
        (json!({ "place": "Dallas" }), Value::Null),
        (json!({ "lat": 32.78, "lon": -96.8 }), Value::Null),
        (
            json!({ "place": "Dallas", "postal_code": "75201", "lat": 32.78, "lon": -96.8 }),
            json!(false),
        ),
    ] {
        assert_eq!(
            server
                .tool("/mcp/ace", "check_service_area", given.clone())
                .get("served"),
            Some(&served),
            "{given}"
        );
    }
    assert!(
        !server
            .tool_names("/mcp/ace")
            .contains(&"check_hours".into())
    );
}

#[test]
fn a_namesake_in_another_state_is_neither_served_nor_found() {
    let (_project, server) = open_with(
        "address: { city: Austin, region: TX, country: US }\nservice_area: { places: [Austin] }",
    );
    let here = [
        "Austin",
        "Austin TX",
        "austin, Texas, USA",
        "12 Elm St, Austin, TX 78704",
    ]
    .map(|place| (place, json!(true)));
    let others = [
        ("Austin, MN", Value::Null),
        ("Austin, Minnesota", Value::Null),
        ("Dallas", json!(false)),
    ];
    for (place, served) in here.into_iter().chain(others) {
        assert_eq!(
            server.tool("/mcp/ace", "check_service_area", json!({ "place": place }))["served"],
            served,
            "{place}"
        );
        assert_eq!(
            server.tool("/mcp", "find_businesses", json!({ "place": place }))["businesses"][0]
                .is_object(),
            served == true,
            "{place}"
        );
    }
}

#[test]
fn a_place_is_not_taken_for_its_region_or_its_country() {
    let project = Project::new();
    for (slug, keys) in [
        (
            "austin",
            "address: { city: Austin, region: Texas, postal_code: 78704, country: US }",
        ),
        (
            "statewide",
            "address: { city: Waco, region: TX, country: US }\nservice_area: { places: [Texas] }",
        ),
        (
            "manhattan",
            "address: { city: New York, region: NY, country: US }\nservice_area: { places: [New York, 'Newark, NJ'] }",
        ),
        (
            "paris",
            "address: { city: Paris, country: FR }\nservice_area: { places: [Paris] }",
        ),
    ] {
        project.business(slug, &format!("name: {slug}\n{keys}"));
    }
    let server = project.serve();
    for (place, slugs) in [
        ("Springfield, Texas", "statewide"),
        ("Springfield, USA", ""),
        ("Paris, Texas", "statewide"),
        ("Paris, France", "paris"),
        ("Austin, TX", "austin statewide"),
        ("78704-1234", "austin"),
        ("Texas", "austin statewide"),
        ("United States", "austin manhattan statewide"),
        ("Buffalo, New York", ""),
        ("1 Broadway, New York", "manhattan"),
        ("Newark, New Jersey", "manhattan"),
    ] {
        let found = server.tool("/mcp", "find_businesses", json!({ "place": place }));
        let each = found["businesses"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| one["slug"].as_str().unwrap());
        assert_eq!(Vec::from_iter(each).join(" "), slugs, "{place}");
        assert_eq!(found["total"], slugs.split_whitespace().count());
    }
    for (slug, place, served) in [
        ("paris", "Paris, Texas", Value::Null),
        ("paris", "France", Value::Null),
        ("statewide", "Dallas", Value::Null),
        ("statewide", "Dallas, TX", json!(true)),
    ] {
        let answer = server.tool(
            &format!("/mcp/{slug}"),
            "check_service_area",
            json!({ "place": place }),
        );
        assert_eq!(answer["served"], served, "{slug} {place}");
    }
}

#[test]
fn an_address_is_in_its_countrys_order_and_a_hidden_one_ends_at_the_district() {
    let project = Project::new();
    let cases = [
        (
            "DE, street: Hohe Str. 1, city: Köln, postal_code: 50667",
            false,
            "Hohe Str. 1, 50667 Köln, DE",
        ),
        (
            "US, street: 1 Elm St, city: Austin, region: TX, postal_code: 78704",
            false,
            "1 Elm St, Austin, TX 78704, US",
        ),
        (
            "JP, street: 神南1-2-3, city: 渋谷区, region: 東京都, postal_code: 150-0041",
            false,
            "150-0041 東京都 渋谷区 神南1-2-3, JP",
        ),
        (
            "US, street: 1 Elm St, city: Austin, postal_code: 78704-1234",
            true,
            "Austin, 78704, US",
        ),
        (
            "GB, street: 1 Elm St, city: Nottingham, postal_code: NG1 5FS",
            true,
            "Nottingham, NG1, GB",
        ),
    ];
    for (number, (address, is_hidden, _)) in cases.iter().enumerate() {
        let yaml = format!(
            "name: Shop {number}\nhide_location: {is_hidden}\naddress: {{ country: {address} }}"
        );
        project.business(&format!("shop-{number}"), &yaml);
    }
    project.build();
    for (number, (.., line)) in cases.iter().enumerate() {
        let profile = project.read(&format!("site/public/shop-{number}/profile.md"));
        assert!(profile.contains(&format!("Address: {line}\n")), "{profile}");
    }
    for (path, bytes) in crate::fixture::files_in(&project.path("site/public")) {
        let text = String::from_utf8(bytes).unwrap();
        assert!(!text.contains("-1234") && !text.contains(" 5FS"), "{path}");
    }
}

#[test]
fn a_price_keeps_its_tax_and_its_unit_in_every_output() {
    let services = "services: [{ name: A, price: 90 + VAT }, { name: B, price: auf Anfrage }, { name: C, price: 40/Stunde }, { name: D, price: 9/Sack }]";
    let project = Project::with(&format!(
        "name: Ace\nlanguage: de\ncurrency: EUR\n{services}"
    ));
    let page = project
        .build()
        .read("site/public/ace/index.html")
        .replace('\u{a0}', " ");
    for words in [
        "90 € zzgl. MwSt.",
        "auf Anfrage",
        "40 € pro Stunde",
        "9 € pro Sack",
    ] {
        assert!(page.contains(words), "{words}");
    }
    assert!(
        project
            .read("site/public/ace/profile.md")
            .contains("90 EUR + VAT")
    );
    let offers = project.json("site/public/ace/schema.jsonld")["@graph"][0]["makesOffer"].take();
    assert_eq!(
        json!([
            offers[0]["price"],
            offers[0]["priceSpecification"]["valueAddedTaxIncluded"]
        ]),
        json!([null, false])
    );
    assert_eq!(
        Vec::from_iter(offers[1].as_object().unwrap().keys()),
        ["@type", "itemOffered"]
    );
}
