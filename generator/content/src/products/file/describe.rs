//! Reads what the rows of a product say. Nothing leaves a file but what is read here.

use std::collections::BTreeSet;

use rayon::prelude::*;
use shopsign_model::allergens::{Allergens, Declaration};
use shopsign_model::products::{Attribute, Item, Product, attribute_key};

use super::cells::Line;
use super::columns::{Column, Format, split_currency};
use super::faults::Faults;
use super::groups::{self, Group};
use super::table::Table;
use super::{prices, stock};
use crate::diagnostics::Problem;
use crate::plain_text::{excerpt, folded, from_html, is_placeholder, shortened};
use crate::products::skus::Unsettled;
use crate::products::{LONGEST_NAME, Listed, MOST_ATTRIBUTES, Seller, category, declarations};
use crate::read::Scalar;
use crate::values::{Price, WebUrl};

/// In bytes. Parsing HTML takes longer than its length where it is nested deeply.
const LONGEST_HTML: usize = 32 * 1024;
/// In characters.
const LONGEST_DESCRIPTION: usize = 5_000;

fn name(cell: &str) -> String {
    shortened(
        &from_html(&cell[..cell.floor_char_boundary(LONGEST_HTML)]),
        LONGEST_NAME,
    )
}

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
    /// Each name in `product_attributes`, with its key and the place of any column that it names.
    published: Vec<(&'a str, String, Option<usize>)>,
}

/// Shopify adds where a field is kept: `Fabric (product.metafields.shopify.fabric)`.
fn names_of(heading: &str) -> impl Iterator<Item = &str> {
    let short = heading.split_once(" (").map(|(name, _)| name);
    [heading].into_iter().chain(short)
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
        let mut published = Vec::new();
        for name in seller.attributes.iter().take(MOST_ATTRIBUTES + 1) {
            let key = attribute_key(name);
            let named = |nth: usize| {
                let is_named = |heading: &String| {
                    names_of(heading)
                        .nth(nth)
                        .is_some_and(|it| attribute_key(it) == key)
                };
                header.headings.iter().position(is_named)
            };
            let place = named(0).or_else(|| named(1));
            if place.is_some()
                && [Column::Quantity, Column::Availability]
                    .iter()
                    .any(|&it| header.place_of(it) == place)
            {
                let message = format!(
                    "`{}` is its stock, of which only `available` is published",
                    name.value
                );
                faults.error_in_file(Problem::new(message, "take it out of `product_attributes`"));
            }
            published.push((&*name.value, key, place));
        }
        check_for_allergens(table, &published, faults);
        Self {
            table,
            seller,
            published,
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
        let places = self
            .published
            .iter()
            .map(|(.., place)| *place)
            .chain(declared);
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
            item.attributes = self.attributes(lead, options, |at| source(at).at(at));
            if !std::ptr::eq(line.row, lead.row) {
                let own = url(line, Column::Url, line.get(Column::Url), faults);
                item.url = own.filter(|own| Some(own) != product.url.as_ref());
            }
        }
        read.listed.keywords = lead.list(Column::Keywords);
        read
    }

    /// Its options, and what `product_attributes` names.
    fn attributes<'c>(
        &self,
        lead: Line<'_>,
        options: &[Attribute],
        cell_at: impl Fn(usize) -> Option<&'c str>,
    ) -> Vec<Attribute> {
        let mut attributes = options.to_vec();
        let of_product = match lead.format() {
            Format::WooCommerce if !self.published.is_empty() => groups::attributes_of(lead),
            _ => Vec::new(),
        };
        for (name, key, place) in &self.published {
            let is_named = |(name, _): &&Attribute| attribute_key(name) == *key;
            let listed = of_product
                .iter()
                .find(is_named)
                .map(|(_, values)| values.clone());
            let cell = place
                .and_then(&cell_at)
                .filter(|cell| !is_placeholder(cell));
            let values = cell
                .map(|cell| cell.split(';').map(String::from).collect())
                .or(listed);
            if let (Some(values), None) = (values, attributes.iter().find(is_named)) {
                attributes.push(((*name).into(), values));
            }
        }
        for (own_name, values) in &mut attributes {
            *own_name = name(own_name);
            *values = values
                .iter()
                .take(MOST_ATTRIBUTES)
                .map(|it| name(it))
                .filter(|it| !it.is_empty())
                .collect();
        }
        attributes.retain(|(_, values)| !values.is_empty());
        attributes
    }

    /// All that `product_attributes` could name, and those of them that hold something and are not
    /// published.
    pub(super) fn columns(&self) -> (Vec<String>, Vec<String>) {
        let (table, header) = (self.table, &self.table.header);
        let options = groups::googles_options(table);
        let is_left_out = |&at: &usize| {
            header.meaning_at(at).is_none()
                && !self.published.iter().any(|(.., place)| *place == Some(at))
                && !header.headings[at].starts_with("Attribute ")
                && !header.headings[at].is_empty()
                && (table.lines()).any(|line| {
                    line.at(at).is_some()
                        && !(options.contains(&at) && line.get(Column::Handle).is_some())
                })
        };
        let left_out = (0..header.headings.len()).filter(is_left_out);
        let mut left_out = Vec::from_iter(left_out.map(|at| header.headings[at].clone()));
        let mut all = Vec::from_iter(
            header
                .headings
                .iter()
                .flat_map(|it| names_of(it))
                .map(String::from),
        );
        let attributes = table.lines().flat_map(groups::attributes_of);
        let attributes = BTreeSet::from_iter(attributes.map(|(name, _)| excerpt(&name)));
        if header.format == Format::WooCommerce {
            let is_published =
                |name: &String| self.published.iter().any(|it| it.1 == attribute_key(name));
            let unpublished = attributes.iter().filter(|name| !is_published(name));
            left_out.extend(unpublished.map(|name| format!("{name}, where it is no option")));
        }
        all.extend(attributes);
        (all, left_out)
    }
}

/// A column of allergens that is passed over would make an incomplete declaration look whole.
fn check_for_allergens(
    table: &Table,
    published: &[(&str, String, Option<usize>)],
    faults: &mut Faults<'_>,
) {
    let header = &table.header;
    let is_about_them = |heading: &str| {
        let is_named = ["allerg", "alerg", "maycontain", "traces"]
            .iter()
            .any(|it| folded(heading).contains(it));
        is_named
            || heading.split(' ').any(|word| {
                Allergens::declared_as(word).is_some() && !folded(heading).contains("free")
            })
    };
    for (at, heading) in header.headings.iter().enumerate() {
        let is_read =
            header.meaning_at(at).is_some() || published.iter().any(|it| it.2 == Some(at));
        if !is_read && is_about_them(heading) && table.lines().any(|line| line.at(at).is_some()) {
            let problem = Problem::new(
                format!("the column `{heading}` seems to be about allergens, and is not read"),
                "list them all in the two columns `Allergens` and `May contain`, and remove or rename this one",
            );
            match header.has(Column::Contains) {
                true => faults.error_in_file(problem),
                false => faults.warn_of_file(problem),
            }
        }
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
