//! What is audited.

use super::report::Report;
use crate::fixture::{Message, PLUMBER, Project, Server, WebHost};

/// The runtime behind a proxy that can damage its answers.
pub(super) struct Deployment {
    pub(super) project: Project,
    pub(super) server: Server,
    pub(super) proxy: WebHost,
    pub(super) page: String,
}

impl Deployment {
    pub(super) fn new(keys: &str) -> Self {
        let (project, proxy) = (Project::with(&format!("{PLUMBER}{keys}")), WebHost::new());
        project
            .business("rival", "name: Rival")
            .site(&format!("base_url: {}", proxy.url));
        let deployment = Self {
            server: project.serve(),
            page: format!("{}/ace/", proxy.url),
            project,
            proxy,
        };
        deployment.damage("nothing", |answer| answer);
        deployment
    }

    /// Changes the answer to each request whose first line, `Accept` and body hold `part`.
    pub(super) fn damage(
        &self,
        part: &str,
        change: impl Fn(Message) -> Message + Send + Sync + 'static,
    ) {
        let (address, part) = (self.server.address.clone(), part.to_owned());
        self.proxy.answer(move |request| {
            let answer = request.forward_to(&address);
            let summary = format!(
                "{} {} {}",
                request.first_line,
                request.header("accept"),
                request.body
            );
            if summary.contains(&part) {
                change(answer)
            } else {
                answer
            }
        });
    }

    pub(super) fn audit_with(
        &self,
        part: &str,
        change: impl Fn(Message) -> Message + Send + Sync + 'static,
    ) -> Report {
        self.damage(part, change);
        Report::of(&[&self.page])
    }

    /// The code block under a heading of `shopsign setup`.
    pub(super) fn snippet(&self, slug: &str, heading: &str) -> String {
        let steps = self.project.run(&["setup", slug]).succeeds().stdout;
        let block = steps
            .split_once(&format!("## {heading}"))
            .unwrap()
            .1
            .split("```")
            .nth(1)
            .unwrap();
        block.split_once('\n').unwrap().1.into()
    }

    /// A website that has the snippets under these headings, each for the business named with it.
    pub(super) fn website(&self, snippets: &[(&str, &str)]) -> WebHost {
        let [links, json_ld, robots, header, llms] = SNIPPETS.map(|(heading, _)| {
            let chosen = snippets.iter().find(|(other, _)| *other == heading);
            chosen
                .map(|(_, slug)| self.snippet(slug, heading))
                .unwrap_or_default()
        });
        let website = WebHost::new();
        website.answer(move |request| match request.path() {
            "/robots.txt" if !robots.is_empty() => Message::ok("text/plain", &robots),
            "/llms.txt" if !llms.is_empty() => Message::ok("text/plain", &llms),
            _ => Message::ok(
                "text/html",
                &format!("<!doctype html><head>{links}{json_ld}</head><p>Welcome"),
            )
            .with("link", header.trim().trim_start_matches("Link: ")),
        });
        website
    }
}

/// Each heading of `shopsign setup`, with the check that reads its snippet.
pub(super) const SNIPPETS: [(&str, &str); 5] = [
    ("Head links", "website head links"),
    ("JSON-LD", "website JSON-LD"),
    ("robots.txt", "website robots.txt"),
    ("The Link header", "website Link header"),
    ("llms.txt", "website llms.txt"),
];
