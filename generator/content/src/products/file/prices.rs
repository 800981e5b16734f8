//! A row's price, and its sale.

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use shopsign_model::products::Sale;

use super::cells::Line;
use super::columns::{Column, Format};
use super::faults::Faults;
use crate::diagnostics::Problem;
use crate::plain_text::{excerpt, one_line};
use crate::products::Seller;
use crate::read::Scalar;
use crate::values::Price;

/// A sale with no dates is simply the price.
pub(super) fn of(
    line: Line<'_>,
    seller: &Seller<'_>,
    faults: &mut Faults<'_>,
) -> (Option<Price>, Option<Sale<Price>>) {
    let regular = price(line, Column::Price, seller, faults);
    let Some(reduced) = price(line, Column::SalePrice, seller, faults) else {
        return (regular, None);
    };
    let amounts = reduced
        .lowest()
        .zip(regular.as_ref().and_then(Price::lowest));
    if line.format() == Format::Plain && amounts.is_some_and(|(reduced, regular)| reduced > regular)
    {
        let message = "this is above the price, so it is not clear which of the two customers pay";
        let problem = Problem::new(message, "if the other column is a cost, head it `cost`");
        faults.ok::<()>(line, Column::SalePrice, Err(problem));
    }
    // Sheets fill the column with zeros, but WooCommerce gives such a product away.
    let is_blank = reduced.lowest() == Some(0.0) && line.format() != Format::WooCommerce;
    if is_blank || amounts.is_some_and(|(reduced, regular)| reduced >= regular) {
        return (regular, None);
    }
    let [start, end] = match line.get(Column::SaleDates) {
        Some(both) => {
            let (start, end) = both.split_once('/').unwrap_or((both, "?"));
            [start, end].map(|text| Some((Column::SaleDates, text.trim())))
        }
        None => [Column::SaleStart, Column::SaleEnd].map(|it| Some((it, line.get(it)?))),
    };
    if start.is_none() && end.is_none() {
        return (Some(reduced), None);
    }
    let mut read = |cell: Option<(Column, &str)>, otherwise: Time| {
        let (column, text) = cell?;
        if let Ok(moment) = text.parse() {
            return Some(moment);
        }
        if seller.zone.is_none() {
            let message = "with no `timezone`, the times of sales are taken as UTC";
            faults.warn(
                line,
                column,
                Problem::new(
                    message,
                    "add the shop's, such as `timezone: America/Chicago`",
                ),
            );
        }
        let zone = seller.zone.clone().unwrap_or(TimeZone::UTC);
        faults.ok(line, column, local_moment(text, otherwise, &zone))
    };
    let sale = Sale {
        price: reduced,
        from: read(start, Time::MIN),
        until: read(end, Time::constant(23, 59, 59, 0)),
    };
    (regular, Some(sale))
}

fn price(
    line: Line<'_>,
    column: Column,
    seller: &Seller<'_>,
    faults: &mut Faults<'_>,
) -> Option<Price> {
    let cell = excerpt(line.get(column)?);
    if !cell.contains(char::is_numeric) {
        let price = Price::without_amount(&cell);
        if price.is_none() {
            let message = format!("`{cell}` is not a price, so none is published");
            faults.warn(
                line,
                column,
                Problem::new(message, "write an amount, or `on request`"),
            );
        }
        return price;
    }
    let typed = if cell.starts_with(['.', ',']) {
        format!("0{cell}")
    } else {
        cell
    };
    faults.ok(line, column, Price::read_any(&typed, seller.currency))
}

/// `otherwise` is for a date with no time. A workbook gives such a date midnight.
fn local_moment(text: &str, otherwise: Time, zone: &TimeZone) -> Result<Timestamp, Problem> {
    let text = one_line(text);
    let start_of_time = text
        .find(':')
        .and_then(|colon| text[..colon].rfind([' ', 'T']));
    let (date, time) = text.split_at(start_of_time.unwrap_or(text.len()));
    let formats = ["%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];
    let time = match time.get(1..) {
        Some(time) => formats
            .iter()
            .find_map(|format| Time::strptime(format, time).ok()),
        None => Some(Time::MIN),
    };
    let unreadable = || {
        Problem::new(
            format!("`{}` is not a date and time", excerpt(&text)),
            "write it as `2027-07-05 09:00`",
        )
    };
    let time = time.ok_or_else(unreadable)?;
    let wall = Date::parse(date)?.to_datetime(if time == Time::MIN { otherwise } else { time });
    zone.to_timestamp(wall).map_err(|_| unreadable())
}
