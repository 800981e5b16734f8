//! What is known of countries and regions: their names, their holidays, and how they write an
//! address. `derive_tables.py` writes the tables.

mod address;
pub mod holidays;
mod regions;
mod table;

pub use regions::{Region, country_names};
