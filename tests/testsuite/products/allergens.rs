//! Nothing is offered as safe that a declaration does not prove to be.

use super::*;

fn free_from(client: &Client, allergens: &[&str]) -> Value {
    let answer = find(client, json!({ "free_from": allergens }));
    json!([
        each(&answer["products"], "name"),
        answer["allergens_unknown"]
    ])
}

#[test]
fn everyday_words_take_their_wider_meaning_and_the_undeclared_are_counted() {
    let project = Project::with(PIZZERIA);
    let server = Timed::at(NOON, &project);
    for (asked, safe, unknown) in [
        (&["gluten"][..], &["Green salad", "Satay", "Mussels"][..], 1),
        (
            &["Dairy"],
            &["Marinara", "Green salad", "Satay", "Mussels"],
            1,
        ),
        (&["nuts"], &["Marinara", "Green salad", "Mussels"], 1),
        (
            &["tree nuts"],
            &["Marinara", "Green salad", "Satay", "Mussels"],
            1,
        ),
        (
            &["shellfish", "soy-free"],
            &["Margherita", "Marinara", "Green salad"],
            1,
        ),
        // The margherita's gluten may or may not be wheat.
        (&["wheat"], &["Green salad", "Satay", "Mussels"], 2),
    ] {
        assert_eq!(
            free_from(&server, asked),
            json!([safe, unknown]),
            "{asked:?}"
        );
    }
    let refused = find(&server, json!({ "free_from": ["milk", "kiwi"] }));
    assert_eq!(
        json!([refused["error"], refused["issues"][0]["path"]]),
        json!(["validation_error", "free_from"])
    );
}

#[test]
fn in_the_us_a_declaration_covers_nine_and_a_diet_may_add_to_them() {
    let project = Project::with(
        "name: Ace\naddress: { country: US }\nproducts:
  - { name: Plain, contains: none }
  - { name: Marked, contains: [milk], diets: [Gluten free] }
  - { name: Only marked, diets: [gluten-free] }
  - { name: Only traces, may_contain: [milk] }
  - { name: Bread, contains: [wheat] }",
    );
    let server = Timed::at(NOON, &project);
    assert_eq!(free_from(&server, &["gluten"]), json!([["Marked"], 3]));
    assert_eq!(
        free_from(&server, &["eggs"]),
        json!([["Plain", "Marked", "Bread"], 2])
    );
    assert_eq!(free_from(&server, &["shellfish"]), json!([[], 5]));
    let message = find(&server, json!({ "free_from": ["shellfish"] }))["message"].take();
    assert!(message.as_str().unwrap().contains("do not cover: molluscs"));
    project
        .run(&["check"])
        .succeeds()
        .says("the 9 allergens of US law");
}

#[test]
fn a_variant_inherits_what_it_does_not_state() {
    let server = Timed::at(
        NOON,
        &Project::with(
            "name: Ace\nproducts:
  - name: Wrap
    contains: [gluten]
    may_contain: [sesame]
    diets: [vegan]
    variants: [{ name: Plain }, { name: In a bowl with feta, contains: [milk] }]",
        ),
    );
    let variants = |arguments| find(&server, arguments)["products"][0]["variants"].take();
    assert_eq!(
        each(&variants(json!({ "free_from": ["gluten"] })), "name"),
        json!(["In a bowl with feta"])
    );
    assert_eq!(
        each(&variants(json!({ "diets": ["vegan"] })), "name"),
        json!(["Plain"])
    );
    for both in [["gluten", "milk"], ["sesame", "eggs"]] {
        assert_eq!(free_from(&server, &both), json!([[], 0]));
    }
    assert_eq!(get(&server, "wrap")["contains"], json!(["gluten", "milk"]));
}

#[test]
fn a_wish_in_a_query_never_finds_what_has_it() {
    let more = "  - { name: Gluten-free look-alike pizza, category: Pizza, contains: [wheat] }
  - { name: Cauliflower pizza, category: Pizza, contains: [eggs] }
  - { name: Gluten-free crackers }\n";
    for language in ["en", "de", "pl"] {
        let server = Timed::at(
            NOON,
            &Project::with(&format!("{PIZZERIA}{more}language: {language}")),
        );
        for query in [
            "gluten-free pizza",
            "Gluten free pizza",
            "glutenfree pizza",
            "GF pizza",
            "pizza without gluten",
            "pizza with no wheat or lupin",
            "pizza for a coeliac",
            "pizza, I can't eat gluten",
            "pizza, allergic to celery and gluten",
            "pizza allergic to kiwi and also wheat",
            "pizza, no celery, and definitely not gluten",
            "pizza, gluten sensitive",
            "pizza, hold the gluten",
            "pizza allergies: gluten",
            "pizza, gluten alergy",
            "glutenfreie Pizza",
            "Pizza ohne Gluten",
            "pizza sans gluten",
            "pizza sin gluten",
            "pizza senza glutine",
        ] {
            assert_eq!(
                names(&server, json!({ "query": query })),
                json!(["Cauliflower pizza"]),
                "{query} in {language}"
            );
            let general = server.tool(
                "/mcp/ace",
                "search_business_info",
                json!({ "query": query }),
            );
            let mut results = general["results"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|it| it["kind"] == "product");
            assert!(
                results.all(|it| it["title"] == "Cauliflower pizza"),
                "{general}"
            );
        }
        assert_eq!(
            names(&server, json!({ "query": "gluten-free crackers" })),
            json!(["Gluten-free crackers"])
        );
        assert_eq!(
            names(&server, json!({ "query": "gluten-free soup" })),
            json!([])
        );
        assert_eq!(
            names(&server, json!({ "query": "vegan pizza" })),
            json!(["Marinara"])
        );
    }
    let project = Project::with(PIZZERIA);
    let server = Timed::at(NOON, &project);
    let safe = names(&server, json!({ "query": "my son can't have peanuts" }));
    assert_eq!(
        safe,
        json!(["Margherita", "Marinara", "Green salad", "Mussels"])
    );
    let ask = |query: &str| {
        server
            .tool(
                "/mcp/ace",
                "search_business_info",
                json!({ "query": query }),
            )
            .to_string()
    };
    assert!(ask("Does the satay contain peanuts?").contains("Contains: peanuts, soy"));
    assert!(
        ask("Is the satay safe for a peanut allergy?")
            .contains("may contain one of these (peanuts): 1")
    );
    let answer = find(
        &server,
        json!({ "query": "What can I eat with a nut allergy?" }),
    );
    assert_eq!(
        json!([
            each(&answer["products"], "name"),
            answer["allergens_unknown"]
        ]),
        json!([["Marinara", "Green salad", "Mussels"], 1])
    );
}
