//! `profile.md` and `profile.json`.

use anyhow::Result;
use serde_json::Value;
use shopsign_model::manifest::Lapsing;

use super::facts::Facts;
use super::{File, Subject, lapsing, pruned};

/// As in `profile.md`. `find_location` has them all.
const MOST_BRANCHES: usize = 50;

/// The Markdown, and where its special days are.
pub(super) fn markdown(subject: &Subject<'_>) -> Result<(String, Lapsing)> {
    let (theme, business) = (&subject.site.theme, subject.business);
    let text = theme.render("profile.md", &subject.context)?;
    let last_day = business
        .hours
        .special
        .iter()
        .map(|special| special.to)
        .max();
    if last_day.is_none() && business.other_hours.is_empty() {
        return Ok((text, Lapsing::default()));
    }
    let mut facts = Facts::for_agents(business, theme.english());
    let rows = facts
        .special_hours
        .iter()
        .chain(facts.other_hours.iter().flat_map(|other| &other.rows));
    let lines = lapsing::lines(&text, rows);
    let Some(last_day) = last_day else {
        return Ok((text, Lapsing::new(lines)));
    };
    facts.special_hours.clear();
    let mut context = subject.context.clone();
    context.insert("facts", &facts);
    let lapsing = lapsing::with_heading(
        &text,
        &theme.render("profile.md", &context)?,
        lines,
        last_day,
    );
    Ok((text, lapsing))
}

pub(super) fn render(subject: &Subject<'_>) -> Result<Vec<File>> {
    let mut profile = serde_json::to_value(&subject.business.profile)?;
    profile["catalogue"] = serde_json::to_value(&subject.overview)?;
    profile["slug"] = subject.business.slug.to_string().into();
    let (family, language) = (subject.family, &subject.business.profile.language);
    profile["branch_of"] = serde_json::to_value(family.brand_in(language))?;
    if !family.branches.is_empty() {
        let some = family.branches_in(language).into_iter().take(MOST_BRANCHES);
        profile["branches"] = serde_json::to_value(Vec::from_iter(some))?;
        profile["branches_total"] = family.branches.len().into();
    }
    let languages = subject.business.language_field.iter();
    let languages = languages.flat_map(|field| &field.choices);
    profile["languages"] = languages.map(|choice| &*choice.value).collect();
    profile["logo"] = subject.logo_url().into();
    profile["actions"] =
        Value::from_iter(subject.business.actions.iter().map(|action| &*action.name));
    profile["mcp_url"] = subject.addresses.mcp.as_str().into();
    profile["openapi_url"] = subject.addresses.openapi.as_str().into();
    Ok(vec![
        File::new("profile.md", &*subject.profile),
        File::json("profile.json", &pruned(profile)),
    ])
}
