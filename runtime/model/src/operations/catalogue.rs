//! What an operation is, and a list of those that one kind of endpoint has.

use std::pin::Pin;
use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{Arguments, Definition, Effect, flat_schema};
use crate::Object;
use crate::manifest::{Business, Field};
use crate::refusal::{ErrorKind, Refusal};
use crate::validate::read_fields;

/// An outcome that may have to be waited for.
pub type Later<'a, T> = Pin<Box<dyn Future<Output = Result<T, Refusal>> + Send + 'a>>;

/// Who is calling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Principal {
    /// Anybody. They reach only public operations.
    Visitor,
    /// The holder of a key that can change nothing.
    Reader,
    /// The holder of a key that can only report stock.
    Till,
    /// The holder of a full key.
    Owner,
}

impl Principal {
    /// Whether they may call that, of what their endpoint has.
    pub fn may(self, operation: &About) -> bool {
        match self {
            Self::Visitor | Self::Owner => true,
            Self::Reader => operation.effect == Effect::Reads,
            Self::Till => operation.name == Self::TILLS_OPERATION,
        }
    }

    /// All that [`Principal::Till`] may call.
    pub const TILLS_OPERATION: &str = "update_stock";
}

/// A kind of endpoint.
pub trait Scope: 'static {
    /// All that its operations can reach. It is put together at the door, and no argument can
    /// change it.
    type Call<'a>: Sync;
}

/// How an operation is presented.
#[derive(Clone, Copy)]
pub struct About {
    /// In lower case, with underscores.
    pub name: &'static str,
    /// For people.
    pub title: &'static str,
    /// For a model. `{name}` stands for the name of the business or the site.
    pub description: &'static str,
    /// What it does.
    pub effect: Effect,
}

/// One thing that can be asked at a kind of endpoint.
pub trait Operation<S: Scope>: 'static {
    /// How it is presented.
    const ABOUT: About;
    /// Whether its answer follows from the built site and from which special days are over,
    /// and so may be kept.
    const IS_FIXED: bool = false;
    /// Whether it still answers once it is no longer offered, since it is about what is stored.
    const OUTLASTS_ITS_OFFER: bool = false;
    /// What it takes.
    type Arguments: Arguments;
    /// What it gives.
    type Answer<'a>: Answer;

    /// Whether a business has what it needs.
    fn is_offered(_: &Business) -> bool {
        true
    }

    /// Carries it out.
    fn run<'a>(
        call: &'a S::Call<'a>,
        arguments: Self::Arguments,
    ) -> impl Future<Output = Result<Self::Answer<'a>, Refusal>> + Send;
}

/// Text to be read whole.
pub struct Document {
    /// In Markdown.
    pub text: String,
    /// The same facts as a JSON object.
    pub data: Option<String>,
}

/// A long record, and a shorter text that says the same.
pub struct Abridged<T> {
    /// For programs.
    pub record: T,
    /// For a model.
    pub text: String,
}

/// An answer, written out.
pub enum Output {
    /// A JSON object.
    Record(String),
    /// The same, with a shorter text.
    Abridged(Abridged<String>),
    /// Text.
    Document(Document),
}

/// What an operation can give: a struct, whose schema follows from its type, or a [`Document`].
pub trait Answer {
    /// See [`Definition::answer`].
    fn schema() -> Option<Value>;

    /// Writes it out.
    fn into_output(self) -> Output;
}

impl<T: Serialize + JsonSchema> Answer for T {
    fn schema() -> Option<Value> {
        Some(flat_schema::<T>())
    }

    fn into_output(self) -> Output {
        Output::Record(serde_json::to_string(&self).unwrap_or_default())
    }
}

impl<T: Serialize + JsonSchema> Answer for Abridged<T> {
    fn schema() -> Option<Value> {
        Some(flat_schema::<T>())
    }

    fn into_output(self) -> Output {
        let record = serde_json::to_string(&self.record).unwrap_or_default();
        Output::Abridged(Abridged {
            record,
            text: self.text,
        })
    }
}

impl Answer for Document {
    fn schema() -> Option<Value> {
        None
    }

    fn into_output(self) -> Output {
        Output::Document(self)
    }
}

/// An operation with its types out of sight, so that it can stand in a list.
pub struct Entry<S: Scope> {
    /// How it is presented.
    pub about: About,
    /// See [`Operation::IS_FIXED`].
    pub is_fixed: bool,
    /// Its arguments.
    pub fields: Vec<Field>,
    is_offered: fn(&Business) -> bool,
    outlasts_its_offer: bool,
    make_schema: fn() -> Option<Value>,
    schema: OnceLock<Option<Value>>,
    run: for<'a> fn(&'a S::Call<'a>, Object) -> Later<'a, Output>,
}

impl<S: Scope> Entry<S> {
    /// For that operation.
    pub fn of<O: Operation<S>>() -> Self {
        fn run<'a, S: Scope, O: Operation<S>>(
            call: &'a S::Call<'a>,
            values: Object,
        ) -> Later<'a, Output> {
            match O::Arguments::read(values).map(|arguments| O::run(call, arguments)) {
                Ok(running) => Box::pin(async { Ok(running.await?.into_output()) }),
                Err(refusal) => Box::pin(std::future::ready(Err(refusal))),
            }
        }
        Self {
            about: O::ABOUT,
            is_fixed: O::IS_FIXED,
            fields: O::Arguments::fields(),
            is_offered: O::is_offered,
            outlasts_its_offer: O::OUTLASTS_ITS_OFFER,
            make_schema: <O::Answer<'static>>::schema,
            schema: OnceLock::new(),
            run: run::<S, O>,
        }
    }

    /// See [`Operation::is_offered`].
    pub fn is_offered(&self, business: &Business) -> bool {
        (self.is_offered)(business)
    }

    /// With the arguments for which that business has a use. It takes the others too.
    pub fn definition_for(&self, business: &Business) -> Definition<'_> {
        let mut definition = self.definition(&business.name);
        definition
            .fields
            .retain(|field| business.has_use_for(&field.name));
        definition
    }

    /// For the business or site of that name.
    pub fn definition(&self, subject: &str) -> Definition<'_> {
        let About {
            name,
            title,
            description,
            effect,
        } = self.about;
        let answer = self.schema.get_or_init(self.make_schema).as_ref();
        let description = description.replace("{name}", subject);
        Definition {
            name,
            title,
            description,
            effect,
            fields: self.fields.iter().collect(),
            answer,
            action: None,
        }
    }

    /// Checks the caller and the arguments, and then carries it out.
    pub async fn call<'a>(
        &self,
        principal: Principal,
        call: &'a S::Call<'a>,
        arguments: Object,
    ) -> Result<Output, Refusal> {
        if !principal.may(&self.about) {
            let why = match principal {
                Principal::Till => "This key only updates stock, so nothing was done.",
                _ => "This key is read-only, so nothing was done.",
            };
            return Err(Refusal::verbatim(ErrorKind::Forbidden, why));
        }
        // An answer that passed over an argument would be to another question.
        let is_strict = self.about.effect == Effect::Reads && !self.fields.is_empty();
        (self.run)(call, read_fields(&self.fields, arguments, is_strict)?).await
    }
}

/// The operations of a kind of endpoint, in the order in which they are listed.
pub struct Catalogue<S: Scope>(pub Vec<Entry<S>>);

impl<S: Scope> Catalogue<S> {
    /// Those that a business has.
    pub fn offered(&self, business: &Business) -> impl Iterator<Item = &Entry<S>> {
        self.0.iter().filter(|entry| (entry.is_offered)(business))
    }

    /// The one of that name, if the business has it.
    pub fn find(&self, business: &Business, name: &str) -> Option<&Entry<S>> {
        let entry = self.0.iter().find(|entry| entry.about.name == name)?;
        (entry.outlasts_its_offer || (entry.is_offered)(business)).then_some(entry)
    }
}
