//! What is known of countries and regions: their names, their holidays and zones, and how they write an
//! address. `derive_tables.py` writes the tables of regions and holidays.

mod address;
pub mod holidays;
mod regions;
mod table;
pub mod zones;

pub use regions::{Region, country_names};
