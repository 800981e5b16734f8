//! One row as a listing.

use shopsign_content::read::Scalar;
use shopsign_content::values::BusinessType;
use unicode_normalization::UnicodeNormalization;

use super::columns::{Column, Header};
use super::hours;
use crate::listing::Listing;
use crate::text::{excerpt, folded, from_html, is_placeholder, lines};

/// Google's categories that schema.org has under another name, folded.
const CATEGORIES: [(&str, &str); 16] = [
    ("AccountingService", "accountant accountingfirm"),
    ("AutoDealer", "cardealer usedcardealer"),
    ("AutoRepair", "autorepairshop carrepair"),
    ("AutoWash", "carwash"),
    ("BankOrCreditUnion", "bank creditunion"),
    ("BarOrPub", "bar pub"),
    ("CafeOrCoffeeShop", "cafe coffeeshop"),
    ("Dentist", "dentalclinic"),
    ("DryCleaningOrLaundry", "drycleaner laundry laundromat"),
    ("ExerciseGym", "gym fitnesscenter fitnesscentre"),
    ("GroceryStore", "supermarket"),
    ("HVACBusiness", "hvaccontractor"),
    ("HairSalon", "hairdresser barbershop"),
    ("LegalService", "lawfirm lawyer"),
    ("MovingCompany", "mover"),
    ("RealEstateAgent", "realestateagency estateagent"),
];

pub(super) fn read(header: &Header, cells: &[String]) -> Listing {
    let mut listing = Listing {
        unstated: header.unstated(),
        ..Listing::default()
    };
    let (mut street, mut unused) = (Vec::new(), Vec::new());
    let mut week: [Option<&str>; 7] =
        std::array::from_fn(|day| header.has(Column::Hours(day)).then_some(""));
    for (at, cell) in cells
        .iter()
        .enumerate()
        .filter(|(_, cell)| !cell.is_empty())
    {
        let (heading, column) = header
            .0
            .get(at)
            .map_or(("", None), |(heading, column)| (heading, *column));
        // Japanese and Chinese keyboards type digits in full width.
        let is_digits = matches!(
            column,
            Some(
                Column::PostalCode
                    | Column::Latitude
                    | Column::Longitude
                    | Column::Phone
                    | Column::OtherPhones
            )
        );
        let text: String = if is_digits {
            cell.nfkc().collect()
        } else if column.is_some_and(Column::is_prose) {
            from_html(cell)
        } else {
            cell.clone()
        };
        match column {
            Some(Column::Hours(day)) => week[day] = Some(cell),
            _ if is_placeholder(cell) => {}
            _ if is_spreadsheet_error(cell) => {
                listing.unstated.extend(column.and_then(Column::key));
                listing.note("", format!("left out: {heading} holds the error `{cell}`"))
            }
            Some(Column::StoreCode) => listing.store_code = text,
            Some(Column::Name) => listing.name = text,
            Some(Column::Street(line)) => street.push((line, lines(&text).join(", "))),
            Some(Column::City) => listing.address.city = text,
            Some(Column::Region) => listing.address.region = text,
            Some(Column::Country) => listing.address.country = text,
            Some(Column::PostalCode) => listing.address.postal_code = text,
            Some(Column::Latitude) => listing.latitude = text,
            Some(Column::Longitude) => listing.longitude = text,
            Some(Column::Phone) => listing.phone = text,
            Some(Column::OtherPhones) => {
                listing.other_phones = lines(&text.replace([',', ';'], "\n"))
            }
            Some(Column::Website) => listing.website = text,
            Some(Column::Email) => listing.email = text,
            Some(Column::Category) => read_category(cell, &mut listing),
            Some(Column::SpecialHours) => hours::read_special(cell, &mut listing),
            Some(Column::Timezone) => listing.timezone = text,
            Some(Column::Description) => listing.description = text,
            Some(Column::Link) => {
                let urls = cell.split_whitespace().map(|url| url.trim_end_matches(','));
                listing
                    .links
                    .extend(urls.map(|url| (link_label(heading), url.into())));
            }
            None if says_closed(heading, cell) => {
                listing.closed = Some(format!("`{}` under {heading}", excerpt(cell)))
            }
            None if heading.is_empty() => {
                unused.push(format!("column {} ({})", at + 1, excerpt(cell)))
            }
            None => unused.push(format!("{heading} ({})", excerpt(cell))),
        }
    }
    street.sort();
    listing.address.street = street
        .into_iter()
        .map(|(_, line)| line)
        .collect::<Vec<_>>()
        .join(", ");
    hours::read_week(week, &mut listing);
    if !unused.is_empty() {
        listing.note("", format!("not imported: {}", unused.join("; ")));
    }
    listing
}

/// Google has `Permanently closed` and `CLOSED_TEMPORARILY`, among others.
fn says_closed(heading: &str, cell: &str) -> bool {
    folded(heading).contains("status") && folded(cell).contains("closed")
}

/// Such as `#REF!`, or the `####` of a column that is too narrow.
fn is_spreadsheet_error(cell: &str) -> bool {
    let is_code = |code: &str| {
        code.chars()
            .all(|c| c.is_ascii_uppercase() || "/0".contains(c))
    };
    let code = cell
        .strip_prefix('#')
        .and_then(|rest| rest.strip_suffix(['!', '?']));
    cell.len() < 40 && (code.is_some_and(is_code) || cell.chars().all(|c| c == '#'))
}

/// `Place page URLs: Menu link (url_menu)` gives `Menu link`.
fn link_label(heading: &str) -> String {
    let words = heading
        .split("(url_")
        .next()
        .and_then(|words| words.rsplit(':').next())
        .map(str::trim);
    words
        .filter(|words| !words.is_empty())
        .unwrap_or("Link")
        .into()
}

fn read_category(category: &str, listing: &mut Listing) {
    let name = folded(category.trim_start_matches("gcid:"));
    let renamed = CATEGORIES
        .iter()
        .find(|(_, names)| names.split(' ').any(|known| known == name));
    let wider = ["Restaurant", "Store"]
        .into_iter()
        .find(|kind| name.ends_with(&kind.to_lowercase()));
    match BusinessType::parse(&name)
        .as_deref()
        .ok()
        .or(renamed.map(|(kind, _)| *kind))
        .or(wider)
    {
        Some(kind) => listing.kind = kind.into(),
        None => listing.note(
            "type",
            format!(
                "the category `{}` is no schema.org type; choose one",
                excerpt(category)
            ),
        ),
    }
}
