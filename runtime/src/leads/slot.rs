//! The slot that a booking's fields ask for.

use jiff::Timestamp;
use serde_json::Value;
use shopsign_model::Object;
use shopsign_model::manifest::Business;
use shopsign_model::refusal::Refusal;
use shopsign_model::slots::{Booker, Wish};

/// Also gives those fields one spelling, so that the same slot is the same request.
pub(super) fn read_slot(
    business: &Business,
    booker: Booker,
    fields: &mut Object,
) -> Result<(Wish, Timestamp), Refusal> {
    let value = |name| fields.get(name).filter(|_| business.has_use_for(name));
    let text = |name| value(name).and_then(Value::as_str);
    let party = value("party_size").and_then(Value::as_f64);
    let wish = Wish::read_for(
        booker,
        business,
        text("service").unwrap_or_default(),
        text("staff"),
        party,
    )?;
    let start = text("start").and_then(|start| business.moment(start));
    let start = start.unwrap_or(Timestamp::UNIX_EPOCH);
    fields.insert("start".into(), business.local(start).into());
    if let Some(rules) = business
        .booking
        .as_ref()
        .filter(|rules| rules.picks_slot_by("staff"))
    {
        match wish.staff {
            Some(at) => fields.insert("staff".into(), rules.staff[at].label.name.as_str().into()),
            None => fields.shift_remove("staff"),
        };
    }
    Ok((wish, start))
}
