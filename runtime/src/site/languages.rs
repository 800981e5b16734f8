//! In which of a business's languages a call is made.

use serde_json::Value;
use shopsign_model::Object;
use shopsign_model::manifest::{Action, Choice, closest_language};
use shopsign_model::search::familiarity;

use super::Business;

impl Business {
    /// It, and then its translations.
    pub(crate) fn editions(&self) -> impl Iterator<Item = &Self> + Clone {
        [self].into_iter().chain(&self.translations)
    }

    /// For a reader of that language, unless it has none for them.
    pub(crate) fn in_language(&self, code: &str) -> Option<&Self> {
        let codes = self.editions().map(|it| &*it.language);
        self.editions().nth(closest_language(code, codes)?)
    }

    /// The one that the argument `language` names, by its code or by its own name.
    pub(crate) fn in_language_named(&self, arguments: &Object) -> Option<&Self> {
        let (field, given) = (self.language_field.as_ref()?, arguments.get("language")?);
        let given = given.as_str()?.trim().to_lowercase();
        let named = (field.choices.iter()).find(|it| it.label.to_lowercase() == given);
        self.in_language(named.map_or(&given, |it| &it.value))
    }

    /// The translation in whose words a choice of that action was given, such as a service's name.
    pub(crate) fn in_language_of_choices(
        &self,
        action: &Action,
        arguments: &Object,
    ) -> Option<&Self> {
        self.translations.first()?;
        action.fields.iter().find_map(|field| {
            let given = arguments.get(&field.name).and_then(Value::as_str)?;
            let given = given.trim().to_lowercase();
            let is_meant = |choice: &Choice| choice.label.to_lowercase() == given;
            let is_original = |choice: &Choice| is_meant(choice) || choice.value == given;
            (!field.choices.iter().any(is_original)).then_some(())?;
            self.translations.iter().find(|edition| {
                let fields = edition.action(&action.name).into_iter();
                let mut fields = fields.flat_map(|action| &action.fields);
                fields.any(|own| own.name == field.name && own.choices.iter().any(is_meant))
            })
        })
    }

    /// The one that knows most of a question's words. A tie goes to the original.
    pub(crate) async fn in_language_of(&self, question: &str) -> &Self {
        let mut best = (self, 0);
        for edition in self.editions() {
            let table = edition.product_table().await.ok();
            let products = table.as_ref().map(|table| &table.search);
            let indexes = Vec::from_iter([&edition.search].into_iter().chain(products));
            let score = familiarity(&indexes, question);
            if score > best.1 {
                best = (edition, score);
            }
        }
        best.0
    }
}
