//! Typed arguments. One declaration gives their schema, their validation and their reading.

use jiff::Timestamp;
use serde_json::Value;

use crate::Object;
use crate::manifest::{Business, Choice, Field, FieldType, Point};
use crate::names::Named;
use crate::refusal::{Fault, Refusal};

/// All the arguments of one operation. Declare them with [`arguments!`](crate::arguments).
pub trait Arguments: Sized + Send {
    /// What a caller may send.
    fn fields() -> Vec<Field>;

    /// From values that have passed those fields' validation.
    fn read(values: Object) -> Result<Self, Refusal>;
}

/// The type of one argument.
pub trait Argument: Sized {
    /// Its field, with no name yet.
    fn field() -> Field;

    /// From a value that has passed that field's validation.
    fn read(value: Value) -> Option<Self>;
}

/// Declares a struct of arguments. Each one's comment is its description, and an `Option` may be
/// left out.
#[macro_export]
macro_rules! arguments {
    ($visibility:vis struct $type:ident { $($(#[doc = $line:literal])+ $name:ident: $kind:ty,)+ }) => {
        $visibility struct $type {
            $($name: $kind,)+
        }

        impl $crate::operations::Arguments for $type {
            fn fields() -> Vec<$crate::manifest::Field> {
                vec![$($crate::manifest::Field {
                    name: stringify!($name).into(),
                    description: Some(concat!($($line),+).trim().into()),
                    ..<$kind as $crate::operations::Argument>::field()
                }),+]
            }

            fn read(mut values: $crate::Object) -> Result<Self, $crate::refusal::Refusal> {
                Ok(Self {
                    $($name: $crate::operations::Argument::read(values.swap_remove(stringify!($name)).unwrap_or_default())
                        .ok_or_else(|| $crate::refusal::Refusal::unreadable(stringify!($name)))?,)+
                })
            }
        }
    };
}

impl Refusal {
    /// For a value of the right type that was never given out, as with a cursor.
    pub fn unreadable(name: &str) -> Self {
        Self::invalid_argument(name, format!("Pass next_{name} as it was given."))
    }
}

impl Arguments for () {
    fn fields() -> Vec<Field> {
        Vec::new()
    }

    fn read(_: Object) -> Result<Self, Refusal> {
        Ok(())
    }
}

fn required(kind: FieldType) -> Field {
    Field {
        kind,
        required: true,
        ..Field::default()
    }
}

impl<T: Argument> Argument for Option<T> {
    fn field() -> Field {
        Field {
            required: false,
            ..T::field()
        }
    }

    fn read(value: Value) -> Option<Self> {
        if value.is_null() {
            Some(None)
        } else {
            T::read(value).map(Some)
        }
    }
}

macro_rules! plain_arguments {
    ($($type:ty: $kind:ident),+) => {
        $(impl Argument for $type {
            fn field() -> Field {
                required(FieldType::$kind)
            }

            fn read(value: Value) -> Option<Self> {
                serde_json::from_value(value).ok()
            }
        })+
    };
}
plain_arguments!(String: Text, f64: Number, bool: Boolean, Object: Object, Vec<String>: Lines);

/// A list of objects, each with the same arguments.
pub struct Each<T>(pub Vec<T>);

impl<T: Arguments> Argument for Each<T> {
    fn field() -> Field {
        Field {
            members: T::fields(),
            ..required(FieldType::Objects)
        }
    }

    fn read(value: Value) -> Option<Self> {
        let objects: Vec<Object> = serde_json::from_value(value).ok()?;
        let each = objects.into_iter().map(|object| T::read(object).ok());
        each.collect::<Option<_>>().map(Self)
    }
}

impl<T: Named> Argument for T {
    fn field() -> Field {
        let choice = |value: &T| Choice::new(value.name(), value.name());
        Field {
            choices: T::ALL.iter().map(choice).collect(),
            ..required(FieldType::Choice)
        }
    }

    fn read(value: Value) -> Option<Self> {
        T::named(value.as_str()?)
    }
}

/// A number within bounds, both included.
#[derive(Clone, Copy)]
pub struct Between<const LEAST: i32, const MOST: i32>(pub f64);

impl<const LEAST: i32, const MOST: i32> Argument for Between<LEAST, MOST> {
    fn field() -> Field {
        Field {
            min: Some(LEAST.into()),
            max: Some(MOST.into()),
            ..required(FieldType::Number)
        }
    }

    fn read(value: Value) -> Option<Self> {
        value.as_f64().map(Self)
    }
}

/// Where a list goes on.
#[derive(Clone, Copy)]
pub struct Cursor(pub i64);

impl Argument for Cursor {
    fn field() -> Field {
        required(FieldType::Text)
    }

    fn read(value: Value) -> Option<Self> {
        value.as_str()?.parse().ok().filter(|&at| at >= 0).map(Self)
    }
}

/// A date, or a date and time. Without an offset it is in the business's zone.
pub struct Moment(String);

impl Argument for Moment {
    fn field() -> Field {
        required(FieldType::Moment)
    }

    fn read(value: Value) -> Option<Self> {
        String::read(value).map(Self)
    }
}

impl Moment {
    /// The date, if there is no time with it.
    pub fn bare_date(&self) -> Option<&str> {
        Some(&*self.0).filter(|text| text.len() <= "YYYY-MM-DD".len())
    }

    /// The moment, or the start of the day.
    pub fn start(&self, business: &Business) -> Option<Timestamp> {
        business.moment(&self.0)
    }

    /// The moment, or the end of the day.
    pub fn end(&self, business: &Business) -> Option<Timestamp> {
        self.bare_date().map_or_else(
            || self.start(business),
            |date| business.moment(&format!("{date}T23:59:59.999")),
        )
    }
}

/// A `limit` argument, brought within bounds.
pub fn page_size(limit: Option<f64>, default: usize, most: usize) -> usize {
    limit
        .filter(|&limit| limit >= 1.0)
        .map_or(default, |limit| (limit as usize).min(most))
}

/// From the arguments `lat` and `lon`, which come together or not at all.
pub fn point(
    lat: Option<Between<-90, 90>>,
    lon: Option<Between<-180, 180>>,
) -> Result<Option<Point>, Refusal> {
    match (lat, lon) {
        (Some(Between(lat)), Some(Between(lon))) => Ok(Some(Point { lat, lon })),
        (None, None) => Ok(None),
        (lat, _) => {
            let missing = if lat.is_some() { "lon" } else { "lat" };
            Err(Refusal::invalid_field(
                missing,
                Fault::Other("Give both lat and lon.".into()),
            ))
        }
    }
}
