//! A business's page for people, and its logo.

use anyhow::Result;

use super::facts::Facts;
use super::{File, Subject, json_ld};

pub(super) fn render(subject: &Subject<'_>) -> Result<Vec<File>> {
    let mut context = subject.context.clone();
    context.insert("facts", &Facts::for_people(subject.business, subject.words));
    context.insert("words", subject.words);
    context.insert("logo", &subject.logo_url());
    context.insert("json_ld", &json_ld::for_script(subject));
    let logo = subject.business.logo.iter().map(|logo| File::new(&logo.file_name, logo.bytes.clone()));
    Ok(logo.chain([File::new("index.html", subject.site.theme.render("page.html", &context)?)]).collect())
}
