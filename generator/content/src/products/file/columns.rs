//! Tells a file's format by its headings, and what each column holds.

use crate::values::Currency;
use std::collections::HashMap;

use crate::plain_text::{excerpt, folded};
use crate::sheet::{MOST_TITLE_ROWS, Row};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Shopify,
    WooCommerce,
    Google,
    Plain,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Column {
    Name,
    Sku,
    /// What the rows of one product share.
    Handle,
    /// WooCommerce's number for a row, and the sku or the number of its product.
    Id,
    Parent,
    /// WooCommerce's type of product.
    Kind,
    /// In a plain sheet, which of a product's variants a row is.
    Variant,
    /// From 1.
    OptionName(u8),
    OptionValue(u8),
    Published,
    Hidden,
    Status,
    Visibility,
    Category,
    /// From a standard list, for want of the shop's own.
    ListedCategory,
    Summary,
    Description,
    Keywords,
    Url,
    Image,
    Price,
    SalePrice,
    SaleStart,
    SaleEnd,
    /// Both, with a slash between them.
    SaleDates,
    Availability,
    /// The reverse.
    Sold,
    Quantity,
    Tracker,
    /// Whether it is sold with none in stock.
    Backorders,
    Contains,
    MayContain,
    Diets,
}
use Column::*;

/// Folded headings, the surest first. Of Shopify's, the old come before the new.
type Headings = &'static [(Column, &'static str)];

const SHOPIFY: Headings = &[
    (Handle, "handle urlhandle"),
    (Name, "title"),
    (Sku, "variantsku sku"),
    (Published, "published publishedononlinestore"),
    (Status, "status"),
    (Category, "type producttype customproducttype"),
    (ListedCategory, "productcategory standardizedproducttype"),
    (Description, "bodyhtml description"),
    (Keywords, "tags"),
    (Image, "imagesrc productimageurl"),
    (Price, "variantprice price"),
    (Quantity, "variantinventoryqty inventoryquantity"),
    (Tracker, "variantinventorytracker inventorytracker"),
    (
        Backorders,
        "variantinventorypolicy continuesellingwhenoutofstock",
    ),
];
const WOOCOMMERCE: Headings = &[
    (Id, "id"),
    (Kind, "type"),
    (Sku, "sku"),
    (Name, "name"),
    (Parent, "parent"),
    (Published, "published"),
    (Visibility, "visibilityincatalog visibilityincatalogue"),
    (Category, "categories"),
    (Summary, "shortdescription"),
    (Description, "description"),
    (Keywords, "tags"),
    (Url, "externalurl"),
    (Image, "images"),
    (Price, "regularprice"),
    (SalePrice, "saleprice"),
    (SaleStart, "datesalepricestarts"),
    (SaleEnd, "datesalepriceends"),
    (Availability, "instock"),
    (Quantity, "stock"),
    (Backorders, "backordersallowed"),
];
const GOOGLE: Headings = &[
    (Sku, "id"),
    (Handle, "itemgroupid"),
    (Name, "title"),
    (Description, "description summary"),
    (ListedCategory, "googleproductcategory"),
    (SaleDates, "salepriceeffectivedate"),
];
/// A feed may have these too. No word that could mean a cost or a note is among them.
const PLAIN: Headings = &[
    (
        Name,
        "name productname itemname title product item dish article artikelname produktname bezeichnung produkt gericht artikel nom produit plat designation nombre producto plato nome prodotto naam",
    ),
    (
        Sku,
        "sku productcode itemcode itemnumber articlenumber artikelnummer artnr stocknumber stockno stockref reference referencia ref code codigo productid itemid id",
    ),
    (Variant, "variant variantname variation option variante"),
    (
        Published,
        "published active visible veroffentlicht aktiv publie publicado",
    ),
    (Hidden, "hidden draft"),
    (Status, "status"),
    (
        Category,
        "category categories producttype productcategory section course kategorie warengruppe categorie categoria",
    ),
    (
        Description,
        "description productdescription beschreibung descripcion descrizione descricao beschrijving",
    ),
    (Keywords, "keywords tags"),
    (Url, "url link producturl"),
    (Image, "image imageurl imagelink photo picture bild imagen"),
    (
        Price,
        "price retailprice sellingprice askingprice regularprice priceinclvat priceincvat unitprice verkaufspreis preis bruttopreis prixdevente prixttc prix preciodeventa precio pvp prezzo preco prijs",
    ),
    (SalePrice, "saleprice"),
    (Sold, "soldout outofstock sold"),
    (
        Availability,
        "availability available instock stockstatus verfugbar verfugbarkeit lieferbar disponible disponibilite disponibilidad",
    ),
    (
        Quantity,
        "stock quantity qty stockquantity stockqty stocklevel quantityinstock inventory onhand lagerbestand bestand menge quantite existencias cantidad giacenza estoque voorraad",
    ),
];
/// An owner may add these to a file of any format.
const DECLARATIONS: Headings = &[
    (
        Contains,
        "contains allergens containsallergens allergeninfo allergeninformation allergen allergene enthalt allergenes alergenos allergeni allergenen",
    ),
    (
        MayContain,
        "maycontain maycontaintraces maycontaintracesof traces tracesof spuren kannenthalten peutcontenir trazas puedecontener tracce",
    ),
    (
        Diets,
        "diets diet dietary ernahrung regimes regime dietas dieta",
    ),
];
/// WooCommerce allows any number, and nobody has more.
const MOST_OPTIONS: u8 = 50;

pub(super) struct Header {
    pub(super) format: Format,
    /// As they are written.
    pub(super) headings: Vec<String>,
    places: HashMap<Column, usize>,
    /// How many options or attributes a row can have.
    pub(super) options: u8,
    /// A heading with a meaning that two columns have.
    pub(super) doubled: Option<String>,
    /// What a message calls a row.
    pub(super) row_word: &'static str,
}

impl Header {
    /// The row near the top that has the most known headings, with its index.
    pub(super) fn find(rows: &[Row]) -> Option<(usize, Self)> {
        let headers = rows
            .iter()
            .take(MOST_TITLE_ROWS)
            .map(|row| Self::of(&row.cells));
        let is_header = |(_, it): &(usize, Self)| [Name, Sku, Handle].iter().any(|&c| it.has(c));
        let found = headers.enumerate().filter(is_header);
        found.min_by_key(|(_, header)| std::cmp::Reverse(header.known()))
    }

    fn of(cells: &[String]) -> Self {
        let headings = Vec::from_iter(
            cells
                .iter()
                .map(|cell| excerpt(cell.trim_start_matches("g:"))),
        );
        let names = Vec::from_iter(headings.iter().map(|it| folded(split_currency(it).0)));
        let has = |any: &str| {
            any.split(' ')
                .any(|one| names.iter().any(|name| name == one))
        };
        let (format, lists): (_, &[Headings]) =
            if has("urlhandle handle") && has("title option1value") {
                (Format::Shopify, &[SHOPIFY, DECLARATIONS])
            } else if has("parent visibilityincatalog datesalepricestarts backordersallowed")
                && has("type regularprice")
                || has("type") && has("regularprice") && has("published instock categories")
            {
                (Format::WooCommerce, &[WOOCOMMERCE, DECLARATIONS])
            } else if has("id") && has("title") && !has("sku") {
                (Format::Google, &[GOOGLE, PLAIN, DECLARATIONS])
            } else {
                (Format::Plain, &[PLAIN, DECLARATIONS])
            };
        let mut header = Self {
            format,
            headings,
            places: HashMap::new(),
            options: 0,
            doubled: None,
            row_word: "row",
        };
        for &(column, known) in lists.iter().copied().flatten() {
            known
                .split(' ')
                .for_each(|known| header.place(column, known, &names));
        }
        if let (false, Some(at)) = (header.has(Price), header.places.get(&SalePrice).copied()) {
            header.places.remove(&SalePrice);
            header.places.insert(Price, at);
        }
        let (start, end) = match format {
            Format::Shopify => ("option", "value"),
            Format::WooCommerce => ("attribute", "values"),
            Format::Google | Format::Plain => return header,
        };
        for number in 1..=MOST_OPTIONS {
            header.place(OptionName(number), &format!("{start}{number}name"), &names);
            header.place(
                OptionValue(number),
                &format!("{start}{number}{end}"),
                &names,
            );
            header.options = if header.has(OptionValue(number)) {
                number
            } else {
                header.options
            };
        }
        header
    }

    fn place(&mut self, column: Column, known: &str, names: &[String]) {
        let mut places = (0..names.len()).filter(|&at| names[at] == known);
        if let (false, Some(at)) = (self.has(column), places.next()) {
            self.places.insert(column, at);
            if places.next().is_some() {
                self.doubled = self.headings.get(at).cloned();
            }
        }
    }

    pub(super) fn place_of(&self, column: Column) -> Option<usize> {
        self.places.get(&column).copied()
    }

    pub(super) fn has(&self, column: Column) -> bool {
        self.places.contains_key(&column)
    }

    pub(super) fn heading(&self, column: Column) -> Option<&str> {
        self.headings
            .get(self.place_of(column)?)
            .map(String::as_str)
    }

    pub(super) fn meaning_at(&self, at: usize) -> Option<Column> {
        let mut places = self.places.iter();
        places
            .find(|(_, place)| **place == at)
            .map(|(column, _)| *column)
    }

    pub(super) fn known(&self) -> usize {
        self.places.len()
    }
}

/// `Price (EUR)` is a price in that currency, but `Price (net)` may be anything.
pub(super) fn split_currency(heading: &str) -> (&str, Option<&str>) {
    let bare = heading.trim_end_matches([')', ']']);
    let Some((name, last)) = bare.rsplit_once(['(', '[', ' ', '_']) else {
        return (heading, None);
    };
    let is_code = last.chars().all(|c| c.is_ascii_uppercase()) && Currency::from_code(last).is_ok();
    match is_code || ["usd", "eur", "gbp", "$", "€", "£", "¥", "₹"].contains(&last) {
        true => (name.trim_end().trim_end_matches(" in"), Some(last)),
        false => (heading, None),
    }
}
