//! Finds the header, and what each column holds.

use shopsign_content::sheet::{MOST_TITLE_ROWS, Row};

use crate::identity::STORE_CODE_KEY;
use crate::text::{excerpt, folded};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Column {
    StoreCode,
    Name,
    /// One of the address's lines, by its place among them.
    Street(u8),
    City,
    Region,
    Country,
    PostalCode,
    Latitude,
    Longitude,
    Phone,
    OtherPhones,
    Website,
    Email,
    Category,
    /// From Monday.
    Hours(usize),
    SpecialHours,
    Timezone,
    Description,
    /// An attribute that is a web address, such as the menu's.
    Link,
}

impl Column {
    /// Whether a website's export may have left HTML in it.
    pub(super) fn is_prose(self) -> bool {
        matches!(
            self,
            Self::Name | Self::Street(_) | Self::City | Self::Region | Self::Description
        )
    }

    /// The content's key that it fills, unless an update never removes that anyway.
    pub(super) fn key(self) -> Option<&'static str> {
        Some(match self {
            Self::StoreCode => STORE_CODE_KEY,
            Self::Street(_) => "address.street",
            Self::City => "address.city",
            Self::Region => "address.region",
            Self::PostalCode => "address.postal_code",
            Self::Latitude | Self::Longitude => "geo",
            Self::Phone => "phone",
            Self::OtherPhones | Self::Link => "links",
            Self::Website => "website",
            Self::Email => "email",
            Self::Category => "type",
            Self::Hours(_) => "hours",
            Self::SpecialHours => "special_hours",
            Self::Description => "description",
            Self::Name | Self::Country | Self::Timezone => return None,
        })
    }
}

/// The keys that only a page fills.
const NEVER_IN_A_SHEET: [&str; 7] = [
    "summary",
    "service_area",
    "price_range",
    "services",
    "faqs",
    "credentials",
    "booking",
];

/// Folded headings: Google's in American and British English, then those that people rename them
/// to.
const HEADINGS: [(Column, &str); 29] = [
    (Column::StoreCode, "storecode shopcode businesscode"),
    (Column::Name, "businessname locationname name"),
    (
        Column::Street(1),
        "addressline1 address1 address street streetaddress",
    ),
    (Column::Street(2), "addressline2 address2"),
    (Column::Street(3), "addressline3"),
    (Column::Street(4), "addressline4"),
    (Column::Street(5), "addressline5"),
    (Column::Street(6), "sublocality district"),
    (Column::City, "locality city town"),
    (Column::Region, "administrativearea state province"),
    (Column::Country, "countryregion country countrycode"),
    (Column::PostalCode, "postalcode postcode zip zipcode"),
    (Column::Latitude, "latitude lat"),
    (Column::Longitude, "longitude lon lng"),
    (
        Column::Phone,
        "primaryphone mainphone phone telephone phonenumber",
    ),
    (Column::OtherPhones, "additionalphones"),
    (Column::Website, "website homepage"),
    (Column::Email, "email emailaddress"),
    (Column::Category, "primarycategory category"),
    (Column::Hours(0), "mondayhours monday"),
    (Column::Hours(1), "tuesdayhours tuesday"),
    (Column::Hours(2), "wednesdayhours wednesday"),
    (Column::Hours(3), "thursdayhours thursday"),
    (Column::Hours(4), "fridayhours friday"),
    (Column::Hours(5), "saturdayhours saturday"),
    (Column::Hours(6), "sundayhours sunday"),
    (Column::SpecialHours, "specialhours"),
    (Column::Timezone, "timezone"),
    (Column::Description, "fromthebusiness description"),
];

/// Each heading as typed, and its meaning if it has one.
pub(super) struct Header(pub(super) Vec<(String, Option<Column>)>);

impl Header {
    /// The row near the top that has the most known headings, with its index.
    pub(super) fn find(rows: &[Row]) -> Option<(usize, Self)> {
        let headers = rows
            .iter()
            .take(MOST_TITLE_ROWS)
            .map(|row| Self::of(&row.cells))
            .enumerate();
        // `Name` alone could head any list.
        let is_header = |(_, header): &(usize, Self)| {
            header.has(Column::Name)
                && (header.known() > 1
                    || header
                        .0
                        .iter()
                        .any(|(heading, _)| folded(heading) == "businessname"))
        };
        headers
            .filter(is_header)
            .min_by_key(|(_, header)| std::cmp::Reverse(header.known()))
    }

    fn of(cells: &[String]) -> Self {
        let mut columns: Vec<(String, Option<Column>)> = Vec::new();
        for heading in cells.iter().map(|heading| excerpt(heading)) {
            let is_link = heading.contains("(url_");
            columns.push((heading, is_link.then_some(Column::Link)));
        }
        let names: Vec<String> = columns.iter().map(|(heading, _)| folded(heading)).collect();
        // Each meaning goes to one column, so `Name` beside `Business name` is someone else's.
        for (column, known) in HEADINGS {
            if let Some(at) = known
                .split(' ')
                .find_map(|known| names.iter().position(|name| name == known))
            {
                columns[at].1 = Some(column);
            }
        }
        Self(columns)
    }

    pub(super) fn has(&self, column: Column) -> bool {
        self.0.iter().any(|(_, meaning)| *meaning == Some(column))
    }

    /// The content's keys for which it has no column.
    pub(super) fn unstated(&self) -> Vec<&'static str> {
        let stated = Vec::from_iter(self.0.iter().filter_map(|(_, column)| (*column)?.key()));
        let all = HEADINGS.iter().filter_map(|(column, _)| column.key());
        all.filter(|key| !stated.contains(key))
            .chain(NEVER_IN_A_SHEET)
            .collect()
    }

    pub(super) fn known(&self) -> usize {
        self.0
            .iter()
            .filter(|(_, meaning)| meaning.is_some())
            .count()
    }

    pub(super) fn width(&self) -> usize {
        self.0.len()
    }
}
