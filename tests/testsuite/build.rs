//! What `shopsign build` leaves on disk.

use std::fs;
use std::path::Path;

use crate::fixture::{PLUMBER, Project, Run, eventually, files_in, shopsign};

#[test]
fn the_committed_site_is_up_to_date_in_any_locale_and_zone() {
    let project = Project::samples();
    Run::of(
        shopsign()
            .arg("build")
            .current_dir(project.path(""))
            .env("TZ", "Pacific/Auckland")
            .env("LC_ALL", "tr_TR.UTF-8"),
    )
    .succeeds();
    let (built, committed) =
        (files_in(&project.path("site")), files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("site")));
    let differing: Vec<&String> =
        built.keys().chain(committed.keys()).filter(|path| built.get(*path) != committed.get(*path)).collect();
    assert!(differing.is_empty(), "run `cargo run -- build`; these differ: {differing:?}");
}

#[test]
fn a_draft_or_a_removed_business_leaves_no_trace() {
    let project = Project::with(PLUMBER);
    project.business("zebra", "name: Zebra Cafe").business("yak", "name: Yak Wool").build();
    let mentions = |word: &str| {
        let files = files_in(&project.path("site"));
        files
            .iter()
            .any(|(path, bytes)| path.contains(word) || String::from_utf8_lossy(bytes).to_lowercase().contains(word))
    };
    assert!(mentions("zebra") && mentions("yak"));
    fs::remove_file(project.path("content/businesses/yak.yaml")).unwrap();
    project.business("zebra", "name: Zebra Cafe\ndraft: true").build();
    assert!(!mentions("zebra") && !mentions("yak"));
}

#[test]
fn a_failed_build_leaves_the_site_whole() {
    let project = Project::with(PLUMBER);
    let before = files_in(&project.build().path("site"));
    project.business("ace", "name: New Name").write("themes/default/profile.md", "{{ no_such_value }}");
    project.run(&["build"]).fails().says("profile.md").says("ace.yaml");
    assert_eq!(files_in(&project.path("site")), before);
}

#[test]
fn a_killed_build_leaves_the_site_whole_and_the_next_one_tidies_up() {
    let project = Project::with(PLUMBER);
    let before = files_in(&project.build().path("site"));
    (0..300).for_each(|number| _ = project.business(&format!("b{number}"), PLUMBER));
    let staging = || {
        fs::read_dir(project.path(""))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .find(|path| path.to_string_lossy().contains(".site.build-"))
    };
    let mut build =
        shopsign().arg("build").current_dir(project.path("")).stderr(std::process::Stdio::null()).spawn().unwrap();
    eventually("the build to start writing", || staging().filter(|folder| folder.join("site/public").exists()));
    build.kill().unwrap();
    build.wait().unwrap();
    assert_eq!(files_in(&project.path("site")), before);
    project.build();
    assert_eq!(staging(), None);
}

#[test]
fn nothing_that_a_build_did_not_make_is_replaced() {
    let project = Project::with(PLUMBER);
    project.write("photos/public/me.jpg", "precious");
    project.run(&["build", "--out", "photos"]).fails().says("not a site that shopsign built");
    project.run(&["build", "--out", "."]).fails();
    project.build().write("site/leads.db", "precious");
    project.run(&["build"]).fails().says("leads.db");
    assert_eq!([project.read("photos/public/me.jpg"), project.read("site/leads.db")], ["precious"; 2]);
}

#[test]
fn a_theme_file_overrides_the_one_of_its_name() {
    let project = Project::with(PLUMBER);
    project.site("theme: mine").run(&["build"]).fails().says("no folder");
    project
        .write("themes/mine/style.css", "body { color: teal }")
        .write("themes/mine/lang/en.yaml", "call: Ring")
        .build();
    let page = project.read("site/public/ace/index.html");
    assert!(page.contains("color: teal") && page.contains("Ring <bdi") && page.contains("<h2>Contact</h2>"), "{page}");
}

#[test]
fn wrong_usage_exits_with_two() {
    Project::new().run(&["build", "--base-url", "not a url"]).exits(2);
}
