//! What anybody can ask of a business, beside its actions.

mod availability;
mod booking;
mod call;
mod hours;
mod locations;
mod pick_slot;
mod products;
mod profile;
mod search;
mod search_products;
mod service_area;
mod show_form;

use std::sync::LazyLock;

use super::{Catalogue, Definition, Entry};
use crate::manifest::Business;
pub use call::{Call, Public, Records, Shop};
pub use locations::FIND_LOCATION;

/// Every built-in public operation.
pub static CATALOGUE: LazyLock<Catalogue<Public>> = LazyLock::new(|| {
    Catalogue(vec![
        Entry::of::<profile::GetBusinessProfile>(),
        Entry::of::<search::SearchBusinessInfo>(),
        Entry::of::<locations::FindLocation>(),
        Entry::of::<products::FindProducts>(),
        Entry::of::<products::GetProduct>(),
        Entry::of::<hours::CheckHours>(),
        Entry::of::<service_area::CheckServiceArea>(),
        Entry::of::<availability::CheckAvailability>(),
        Entry::of::<booking::GetBooking>(),
        Entry::of::<booking::RescheduleBooking>(),
        Entry::of::<booking::CancelBooking>(),
    ])
});

/// Those that open a view in a chat, and so are of no use over REST.
pub static IN_CHAT: LazyLock<Catalogue<Public>> = LazyLock::new(|| {
    Catalogue(vec![
        Entry::of::<pick_slot::PickSlot>(),
        Entry::of::<show_form::ShowForm>(),
    ])
});

/// Those of a catalogue that a business has. An action keeps its name, even if a later release has
/// built one in.
pub fn definitions<'a>(
    catalogue: &'a Catalogue<Public>,
    business: &'a Business,
) -> impl Iterator<Item = Definition<'a>> {
    let unshadowed = catalogue
        .offered(business)
        .filter(|entry| business.action(entry.about.name).is_none());
    unshadowed.map(|entry| {
        let mut definition = entry.definition_for(business);
        definition.fields.extend(&business.language_field);
        definition
    })
}

/// The built-in operations that a business has on every surface.
pub fn built_in(business: &Business) -> impl Iterator<Item = Definition<'_>> {
    definitions(&CATALOGUE, business)
}
