//! The keys of a translation. It holds only words, so that no price or time is stated twice.

use serde_json::{Value, json};

use crate::diagnostics::{Located, Problem, Report};
use crate::read::{Read, section};
use crate::values::{Line, LinkUrl, Markdown};
use crate::yaml::{Node, Yaml};

section! {
    /// A business's words in another language.
    Translation {
        /// Only if the business is called something else in this language.
        name: Option<Line>,
        /// In place of the original's.
        summary: Option<Line>,
        /// In Markdown.
        description: Option<Markdown>,
        /// In place of the original's.
        hours_note: Option<Located<Line>>,
        /// In place of the original's.
        response_time: Option<Located<Line>>,
        /// By their original names.
        services: ByName<Short<ServiceWords>>,
        /// By their original questions.
        faqs: ByName<FaqWords>,
        /// By their original titles.
        policies: ByName<PolicyWords>,
        /// By their original labels.
        links: ByName<Short<LinkWords>>,
        /// By their original text.
        credentials: ByName<Line>,
        /// Their names, by the original ones.
        other_hours: ByName<Line>,
        /// Their notes, by the original ones.
        special_hours: ByName<Line>,
        /// By their skus, or by their original names.
        products: ByName<Short<ProductWords>>,
        /// Those of the products, by their original names.
        categories: ByName<Line>,
        /// By their names.
        custom_actions: ByName<Short<ActionWords>>,
        /// By the built-in action, and then by their names.
        extra_fields: ByName<ByName<Short<FieldWords>>>,
    }
}

section! {
    /// A service's words.
    #[derive(Default)]
    ServiceWords {
        /// It can be booked by this name too.
        name: Option<Located<Line>>,
        /// In Markdown.
        description: Option<Markdown>,
        /// Further words by which a search should find it.
        keywords: Vec<Line>,
    }
}

section! {
    /// A question and its answer.
    #[derive(Default)]
    FaqWords {
        /// As a customer would ask it.
        question: Option<Line>,
        /// In Markdown.
        answer: Option<Markdown>,
        /// Further words by which a search should find it.
        keywords: Vec<Line>,
    }
}

section! {
    /// A policy's words.
    #[derive(Default)]
    PolicyWords {
        /// In place of the original's.
        title: Option<Line>,
        /// In Markdown.
        text: Option<Markdown>,
    }
}

section! {
    /// A link's words.
    #[derive(Default)]
    LinkWords {
        /// In place of the original's.
        label: Option<Line>,
        /// If there is a page in this language.
        url: Option<LinkUrl>,
    }
}

section! {
    /// A product's words.
    #[derive(Default)]
    ProductWords {
        /// In place of the original's.
        name: Option<Line>,
        /// In Markdown.
        description: Option<Markdown>,
        /// Further words by which a search should find it.
        keywords: Vec<Line>,
        /// Their names, by the original ones.
        variants: ByName<Line>,
    }
}

section! {
    /// What people see of an action.
    #[derive(Default)]
    ActionWords {
        /// In place of the original's.
        title: Option<Line>,
        /// By their names.
        fields: ByName<Short<FieldWords>>,
    }
}

section! {
    /// What people see of a field.
    #[derive(Default)]
    FieldWords {
        /// In place of the original's.
        label: Option<Line>,
        /// In place of the original's.
        description: Option<Line>,
        /// Their labels, by their values.
        choices: ByName<Line>,
    }
}

/// Entries under names that the author chooses.
pub struct ByName<T>(pub(super) Vec<(Located<String>, T)>);

impl<T> Default for ByName<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Read> Read for ByName<T> {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        let Yaml::Map(entries) = &node.value else {
            let help = "start each line with what it translates and a colon, and no `-`";
            report.error(&node.at, Problem::new("names belong here", help));
            return Some(Self::default());
        };
        let given = entries
            .iter()
            .filter(|(_, node)| !matches!(node.value, Yaml::Empty));
        let read = given.filter_map(|(name, node)| Some((name.clone(), T::read(node, report)?)));
        Some(Self(read.collect()))
    }

    fn absent() -> Option<Self> {
        Some(Self::default())
    }

    fn schema() -> Value {
        json!({ "type": ["object", "null"], "additionalProperties": Option::<T>::schema() })
    }
}

/// A section that may be written as the value of one key alone.
#[derive(Default)]
pub struct Short<T>(pub(super) T);

/// A section with such a key.
pub trait Named {
    /// That key.
    const KEY: &str;
}

impl Named for ServiceWords {
    const KEY: &str = "name";
}
impl Named for ProductWords {
    const KEY: &str = "name";
}
impl Named for LinkWords {
    const KEY: &str = "label";
}
impl Named for ActionWords {
    const KEY: &str = "title";
}
impl Named for FieldWords {
    const KEY: &str = "label";
}

impl<T: Read + Named> Read for Short<T> {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        if node.text().is_none() {
            return T::read(node, report).map(Self);
        }
        let key = Located {
            value: T::KEY.into(),
            at: node.at.clone(),
        };
        let whole = Located {
            value: Yaml::Map(vec![(key, node.clone())]),
            at: node.at.clone(),
        };
        T::read(&whole, report).map(Self)
    }

    fn schema() -> Value {
        json!({ "anyOf": [Line::schema(), T::schema()] })
    }
}
