//! A theme's fixed wording, in each of its languages.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use shopsign_content::values::Language;
use shopsign_model::manifest::Words;

/// One language's words, also converted once for templates.
pub(super) struct Wording {
    pub(super) words: Words,
    pub(super) for_templates: tera::Value,
}

/// Each is put together when it is first needed, since most sites have one or two.
#[derive(Default)]
pub(super) struct Languages {
    english: Files,
    others: BTreeMap<String, Files>,
}

#[derive(Default)]
struct Files {
    /// As YAML.
    built_in: String,
    /// The project's, which are laid over those.
    own: Words,
    whole: OnceLock<Wording>,
}

impl Languages {
    pub(super) fn add_built_in(&mut self, language: &str, yaml: String) {
        self.files_of(language).built_in = yaml;
    }

    /// A fault in it is reported even if no business has that language.
    pub(super) fn add_own(&mut self, language: &str, yaml: &str) -> Result<()> {
        let words: Words = serde_saphyr::from_str(yaml)
            .with_context(|| format!("the theme's lang/{language}.yaml"))?;
        self.files_of(language).own.0.extend(words.0);
        Ok(())
    }

    fn files_of(&mut self, language: &str) -> &mut Files {
        match language.to_lowercase() {
            language if language == "en" => &mut self.english,
            language => self.others.entry(language).or_default(),
        }
    }

    pub(super) fn english(&self) -> &Wording {
        self.english.over(None)
    }

    /// `es-MX` is laid over `es`, and that over English.
    pub(super) fn get(&self, language: &Language) -> &Wording {
        let codes = [language.primary(), &language.to_lowercase()];
        let files = codes.into_iter().filter_map(|code| self.others.get(code));
        files.fold(self.english(), |below, files| files.over(Some(below)))
    }
}

impl Files {
    fn over(&self, below: Option<&Wording>) -> &Wording {
        self.whole.get_or_init(|| {
            let mut words = below.map(|it| it.words.clone()).unwrap_or_default();
            let built_in: Words = serde_saphyr::from_str(&self.built_in).unwrap_or_default();
            words.0.extend(built_in.0);
            words.0.extend(self.own.0.clone());
            Wording {
                for_templates: tera::Value::from_serializable(&words),
                words,
            }
        })
    }
}
