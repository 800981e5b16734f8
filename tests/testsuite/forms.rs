//! The HTML forms, as a browser posts them.

use std::collections::BTreeMap;

use crate::fixture::{Client, Project};

const ASK: &str = "\
name: Ace
phone: +1 512 555 0142
custom_actions:
  - name: ask
    fields:
      - { name: who, required: true, min_length: 3 }
      - { name: size, choices: [s, \"x\\\"l & co\"] }
      - { name: urgent, type: boolean }
      - { name: notes, type: long_text }
";

fn browser(client: &Client) -> Client {
    client.with("content-type", "application/x-www-form-urlencoded").with("accept", "text/html,*/*")
}

#[test]
fn a_form_ends_on_a_confirmation_and_is_stored_once() {
    let project = Project::with(ASK);
    let server = project.serve();
    let send = || {
        browser(&server).send("POST", "/ace/api/leads/ask", "who=Zo%C3%AB+Lee&size=&urgent=false&notes=a%0D%0Ab&_trap=")
    };
    let (page, again) = (send(), send());
    let leads = project.leads();
    assert_eq!((page.status, leads.len(), &page.body), (200, 1, &again.body));
    assert_eq!(
        (&leads[0]["source"], leads[0]["fields"].to_string(), leads[0]["extra"].to_string()),
        (&"form".into(), r#"{"who":"Zoë Lee","urgent":false,"notes":"a\nb"}"#.into(), "{}".into())
    );
    assert!(
        page.body.contains(leads[0]["lead_id"].as_str().unwrap())
            && page.header("content-security-policy").contains("default-src 'none'")
    );
}

#[test]
fn an_error_says_what_to_fix_in_the_pages_language_and_keeps_what_was_typed() {
    let project = Project::with(&format!("{ASK}language: de-CH"));
    let page = browser(&project.serve()).send(
        "POST",
        "/ace/api/leads/ask",
        "who=%22%3E&size=x%22l+%26+co&notes=%3C/textarea%3E%3Cb%3E",
    );
    assert_eq!(page.status, 400);
    for part in [
        "mindestens 3 Zeichen",
        r#"aria-invalid="true" type="text" value="&#34;&#62;""#,
        "&amp; co\" selected>",
        ">&#60;/textarea&#62;&#60;b&#62;</textarea>",
    ] {
        assert!(page.body.contains(part), "no {part} in {}", page.body);
    }
    assert_eq!((page.body.matches("aria-invalid=").count(), page.body.matches(" selected>").count()), (1, 1));
}

#[test]
fn the_honeypot_stops_a_lead_without_claiming_that_it_was_sent() {
    let project = Project::with(ASK);
    let page = browser(&project.serve()).send("POST", "/ace/api/leads/ask", "who=Robot&_trap=x");
    assert!(
        page.body.contains("was not sent")
            && page.body.contains("+1 512 555 0142")
            && page.body.contains(r#"value="Robot""#)
    );
    assert_eq!(project.leads().len(), 0);
}

#[test]
fn json_that_curl_labels_as_a_form_is_still_json() {
    let project = Project::with(ASK);
    browser(&project.serve()).send("POST", "/ace/api/leads/ask", r#"{"who": "Ann"}"#).expect(200);
    assert_eq!(project.leads()[0]["source"], "openapi");
}

#[test]
fn every_language_has_every_phrase_with_its_placeholders() {
    let shape = |language: &str| {
        let text =
            std::fs::read_to_string(format!("{}/themes/default/lang/{language}.yaml", env!("CARGO_MANIFEST_DIR")))
                .unwrap();
        let words: BTreeMap<String, String> = serde_saphyr::from_str(&text).unwrap();
        let is_list = |key: &str| ["weekdays", "months", "places", "places_from_end", "sun_events"].contains(&key);
        let shape = |(key, phrase): (String, String)| {
            (
                ["{0}", "{1}", "{2}"].map(|mark| phrase.contains(mark)),
                is_list(&key).then(|| phrase.split(',').count()),
                key,
            )
        };
        words.into_iter().map(shape).collect::<Vec<_>>()
    };
    for language in ["es", "de", "fr", "ar"] {
        assert_eq!(shape(language), shape("en"), "{language}");
    }
}
