//! Reads what the rows of a product say. Nothing leaves a file but what is read here.

use rayon::prelude::*;
use shopsign_model::allergens::Declaration;
use shopsign_model::products::{Item, Product};

use super::cells::{LONGEST_HTML, Line, name};
use super::columns::{Column, Format, split_currency};
use super::faults::Faults;
use super::further::Further;
use super::groups::Group;
use super::table::Table;
use super::{prices, stock};
use crate::diagnostics::Problem;
use crate::plain_text::{excerpt, from_html};
use crate::products::skus::Unsettled;
use crate::products::{Listed, MOST_ATTRIBUTES, Seller, category, declarations};
use crate::read::Scalar;
use crate::values::{Price, WebUrl};

/// In characters.
const LONGEST_DESCRIPTION: usize = 5_000;

/// All that skus and stock follow from.
pub(super) fn outline(table: &Table, group: &Group<'_>, faults: &mut Faults<'_>) -> Unsettled {
    let lead = group.lead;
    let variants = group
        .variants
        .iter()
        .map(|it| (it.line, Some(name(&it.name))));
    let lines = Vec::from_iter(variants.chain(group.variants.is_empty().then_some((lead, None))));
    let item_marks = Vec::from_iter(lines.iter().map(|(line, _)| line.mark()));
    let item = |(line, name): (Line<'_>, Option<String>)| Item {
        sku: name
            .as_ref()
            .map_or_else(String::new, |_| sku(line, line.get(Column::Sku), faults)),
        name,
        available: stock::available(line, faults),
        ..Item::default()
    };
    let items = lines.into_iter().map(item).collect();
    let product = Product {
        sku: sku(lead, Some(group.sku), faults),
        name: name(&group.name),
        categories: categories(lead),
        items,
        ..Product::default()
    };
    let handle = lead
        .raw(Column::Handle)
        .filter(|_| table.header.format == Format::Shopify);
    Unsettled {
        handle: handle.unwrap_or(&product.name).into(),
        mark: lead.mark(),
        item_marks,
        listed: Listed {
            product,
            ..Listed::default()
        },
    }
}

pub(super) fn sku(line: Line<'_>, cell: Option<&str>, faults: &mut Faults<'_>) -> String {
    // Shopify puts an apostrophe before one that a spreadsheet could take for a number.
    let sku = cell.unwrap_or_default().trim_start_matches('\'');
    if sku.contains("E+") && sku.replace(',', ".").parse::<f64>().is_ok() {
        let message = format!(
            "a spreadsheet has shortened this sku to `{}`, so it is not used",
            excerpt(sku)
        );
        faults.warn(
            line,
            Column::Sku,
            Problem::new(
                message,
                "use the export as it came, or format the column as text",
            ),
        );
        return String::new();
    }
    Vec::from_iter(sku.split_whitespace()).join(" ")
}

fn categories(lead: Line<'_>) -> Vec<String> {
    let standard = || {
        lead.get(Column::ListedCategory)
            .filter(|it| it.contains(char::is_alphabetic))
    };
    let typed = match lead.format() {
        Format::WooCommerce => lead.list(Column::Category),
        _ => Vec::from_iter(
            lead.get(Column::Category)
                .or_else(standard)
                .map(String::from),
        ),
    };
    let mut categories = Vec::new();
    for category in typed
        .iter()
        .take(MOST_ATTRIBUTES)
        .map(|it| category(&name(it)))
    {
        if !category.is_empty() && category != "Uncategorized" && !categories.contains(&category) {
            categories.push(category);
        }
    }
    categories
}

pub(super) struct Describer<'a> {
    table: &'a Table,
    seller: &'a Seller<'a>,
    pub(super) further: Further<'a>,
}

impl<'a> Describer<'a> {
    pub(super) fn new(table: &'a Table, seller: &'a Seller<'a>, faults: &mut Faults<'_>) -> Self {
        let header = &table.header;
        let stated = header
            .heading(Column::Price)
            .and_then(|it| split_currency(it).1);
        if let Some((stated, own)) = stated.zip(seller.currency)
            && !own.is_written(&stated.to_lowercase())
        {
            let message =
                format!("its prices are in {stated}, and the business's `currency` is {own}");
            faults.error_in_file(Problem::new(message, "correct one of the two"));
        }
        Self {
            table,
            seller,
            further: Further::new(table, seller, faults),
        }
    }

    pub(super) fn all(&self, groups: &[Group<'_>], faults: &mut Faults<'_>) -> Vec<Unsettled> {
        let mut products = Vec::from_iter(groups.iter().map(|group| self.product(group, faults)));
        (products.par_iter_mut().zip(groups)).for_each(|(product, group)| {
            product.listed.product.description = description(group.lead);
        });
        products
    }

    fn product(&self, group: &Group<'_>, faults: &mut Faults<'_>) -> Unsettled {
        let (mut read, lead) = (outline(self.table, group, faults), group.lead);
        let product = &mut read.listed.product;
        product.url = url(lead, Column::Url, lead.get(Column::Url), faults);
        let image = match lead.format() {
            Format::WooCommerce => lead.list(Column::Image).into_iter().next(),
            _ => lead.get(Column::Image).map(String::from),
        };
        product.image = url(lead, Column::Image, image.as_deref(), faults);
        // What only a product's first row says holds for the product, in these formats.
        let is_shared = |at: usize| match lead.format() {
            Format::WooCommerce => true,
            Format::Shopify => {
                let others = group
                    .variants
                    .iter()
                    .filter(|it| !std::ptr::eq(it.line.row, lead.row));
                let is_variants = ["Variant", "Barcode"]
                    .iter()
                    .any(|it| self.table.header.headings[at].starts_with(it));
                !is_variants && others.into_iter().all(|other| other.line.at(at).is_none())
            }
            Format::Google | Format::Plain => false,
        };
        let declared = [Column::Contains, Column::MayContain, Column::Diets]
            .map(|it| lead.header.place_of(it));
        let places = self.further.places().chain(declared);
        let shared = Vec::from_iter(places.flatten().filter(|&at| is_shared(at)));
        let variants = group.variants.iter().map(|it| (it.line, &it.options[..]));
        for (item, (line, options)) in product
            .items
            .iter_mut()
            .zip(variants.chain([(lead, &[][..])]))
        {
            let source = |at: usize| {
                if line.at(at).is_none() && shared.contains(&at) {
                    lead
                } else {
                    line
                }
            };
            (item.price, item.sale) = prices::of(line, self.seller, faults);
            declare(
                item,
                line,
                |column| lead.header.place_of(column).map_or(line, source),
                faults,
            );
            item.attributes = self
                .further
                .attributes(lead, options, |at| source(at).at(at));
            if !std::ptr::eq(line.row, lead.row) {
                let own = url(line, Column::Url, line.get(Column::Url), faults);
                item.url = own.filter(|own| Some(own) != product.url.as_ref());
            }
        }
        read.listed.keywords = lead.list(Column::Keywords);
        read
    }
}

/// `source` gives the row that speaks for the item in a column.
fn declare<'a>(
    item: &mut Item<Price>,
    own: Line<'a>,
    source: impl Fn(Column) -> Line<'a>,
    faults: &mut Faults<'_>,
) {
    let mut allergens = |column| {
        let line = source(column);
        faults.ok(line, column, declarations::allergens(line.raw(column)?))?
    };
    item.allergens = Declaration {
        contains: allergens(Column::Contains),
        may_contain: allergens(Column::MayContain).unwrap_or_default(),
    };
    let line = source(Column::Diets);
    let diets = declarations::diets(line.raw(Column::Diets).unwrap_or_default());
    if std::ptr::eq(line.row, own.row) {
        faults.ok(
            line,
            Column::Diets,
            declarations::check(&diets, item.allergens),
        );
    }
    item.diets = declarations::inherited(&diets, item.allergens);
}

/// A file's name, such as `shirt.jpg`, would pass for a host.
fn url(
    line: Line<'_>,
    column: Column,
    cell: Option<&str>,
    faults: &mut Faults<'_>,
) -> Option<String> {
    let cell = cell?;
    let is_address = cell.len() <= 2_000 && (cell.contains("://") || cell.starts_with("www."));
    let url = WebUrl::parse(&cell.replace(' ', "%20"))
        .ok()
        .filter(|_| is_address);
    if url.is_none() {
        let message = format!(
            "`{}` is left out, since it is not a web address",
            excerpt(cell)
        );
        faults.warn(
            line,
            column,
            Problem::new(message, "write it in full, from `https://` on"),
        );
    }
    url.map(|url| url.to_string())
}

fn description(lead: Line<'_>) -> Option<String> {
    let text = |column| {
        let html = lead.get(column)?;
        let html = &html[..html.floor_char_boundary(LONGEST_HTML)];
        Some(match lead.format() {
            Format::WooCommerce => from_html(&html.replace("\\n", "\n")),
            _ => from_html(html),
        })
    };
    let mut parts = Vec::from_iter(
        [Column::Summary, Column::Description]
            .into_iter()
            .filter_map(text),
    );
    parts.dedup();
    let mut text = parts.join("\n").trim().to_owned();
    if let Some((end, _)) = text.char_indices().nth(LONGEST_DESCRIPTION) {
        text.replace_range(end.., "…");
    }
    Some(text).filter(|text| !text.is_empty())
}
