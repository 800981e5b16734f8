//! Puts the rows of each product together, and leaves out what the shop has not published.

use std::collections::HashMap;
use std::hash::Hash;

use shopsign_model::products::{Attribute, key};

use super::cells::{Line, yes_or_no};
use super::columns::{Column, Format};
use super::faults::Faults;
use super::table::Table;
use crate::diagnostics::{Problem, Severity};
use crate::plain_text::{excerpt, folded};

const UNPUBLISHED: &str = "draft archived unlisted hidden inactive private unpublished disabled deleted discontinued entwurf inaktiv";
/// By which Google tells the items of a group apart.
const GOOGLES_OPTIONS: [&str; 7] = [
    "color", "colour", "size", "material", "pattern", "agegroup", "gender",
];

/// The rows of one product.
pub(super) struct Group<'a> {
    /// The row that describes it.
    pub(super) lead: Line<'a>,
    pub(super) name: String,
    /// Its own, where its rows have one for it.
    pub(super) sku: &'a str,
    /// None if the lead is all that there is.
    pub(super) variants: Vec<Variant<'a>>,
}

pub(super) struct Variant<'a> {
    pub(super) line: Line<'a>,
    pub(super) name: String,
    pub(super) options: Vec<Attribute>,
}

pub(super) fn of<'a>(table: &'a Table, faults: &mut Faults<'_>) -> Vec<Group<'a>> {
    let mut groups = match table.header.format {
        Format::Shopify => shopify(table, faults),
        Format::WooCommerce => woocommerce(table, faults),
        Format::Google => google(table, faults),
        Format::Plain => plain(table, faults),
    };
    groups.retain(|group| {
        let is_named = !group.name.is_empty() || !table.header.has(Column::Name);
        if !is_named {
            let problem = Problem::new("this is left out, since it has no name", "give it one");
            faults.warn(group.lead, Column::Name, problem);
        }
        is_named
    });
    groups
}

impl<'a> Group<'a> {
    fn alone(lead: Line<'a>) -> Self {
        Self {
            lead,
            name: lead.raw(Column::Name).unwrap_or_default().into(),
            sku: lead.get(Column::Sku).unwrap_or_default(),
            variants: Vec::new(),
        }
    }
}

impl<'a> Variant<'a> {
    /// It is called by the options that it has one value of.
    fn by_options(line: Line<'a>, options: Vec<Attribute>) -> Self {
        let chosen = options.iter().filter(|(_, values)| values.len() == 1);
        let name = Vec::from_iter(chosen.map(|(_, values)| &*values[0])).join(" / ");
        let otherwise = || {
            line.raw(Column::Name)
                .or(line.get(Column::Sku))
                .unwrap_or("-")
                .into()
        };
        Self {
            line,
            name: if name.is_empty() { otherwise() } else { name },
            options,
        }
    }
}

/// In the order of their first rows. A row with no key stands alone.
fn gathered<'a, Key: Eq + Hash>(
    lines: impl Iterator<Item = Line<'a>>,
    key_of: impl Fn(Line<'a>) -> Option<Key>,
) -> Vec<Vec<Line<'a>>> {
    let (mut groups, mut places) = (Vec::<Vec<_>>::new(), HashMap::new());
    for line in lines {
        let at = key_of(line).map_or(groups.len(), |key| {
            *places.entry(key).or_insert(groups.len())
        });
        match groups.get_mut(at) {
            Some(group) => group.push(line),
            None => groups.push(vec![line]),
        }
    }
    groups
}

/// A blank cell publishes, as it does in the shops' own importers.
fn is_published(line: Line<'_>, faults: &mut Faults<'_>) -> bool {
    let mut says = |column: Column| {
        let cell = line.raw(column)?;
        // WooCommerce's numbers for a draft, and for one that waits for review.
        let read = yes_or_no(cell).or(["-1", "2"].contains(&cell).then_some(false));
        let problem = || {
            Problem::new(
                format!("`{}` is neither yes nor no", excerpt(cell)),
                "write `true` or `false`",
            )
        };
        faults.ok(line, column, read.ok_or_else(problem))
    };
    says(Column::Published) != Some(false)
        && says(Column::Hidden) != Some(true)
        && !line.is(Column::Status, UNPUBLISHED)
        && !line.is(Column::Visibility, "hidden")
}

/// Only a product's first row has its title and the names of its options.
fn shopify<'a>(table: &'a Table, faults: &mut Faults<'_>) -> Vec<Group<'a>> {
    let group = |lines: Vec<Line<'a>>| {
        let titled = lines.iter().find(|line| line.raw(Column::Name).is_some());
        let lead = *titled.or(lines.first())?;
        is_published(lead, faults).then_some(())?;
        let variant = |line: Line<'a>| {
            let option = |number| {
                let value = line
                    .raw(Column::OptionValue(number))
                    .filter(|it| *it != "Default Title")?;
                let name = lead
                    .raw(Column::OptionName(number))
                    .or(line.raw(Column::OptionName(number)));
                Some((name.unwrap_or("Option").into(), vec![value.into()]))
            };
            Variant::by_options(
                line,
                (1..=table.header.options).filter_map(option).collect(),
            )
        };
        // The others only add a picture.
        let for_sale = [Column::OptionValue(1), Column::Sku, Column::Price];
        let sold = lines
            .iter()
            .filter(|line| for_sale.iter().any(|&it| line.raw(it).is_some()));
        let variants = Vec::from_iter(sold.copied().map(variant));
        let is_alone = matches!(&variants[..], [only] if only.options.is_empty() && std::ptr::eq(only.line.row, lead.row));
        Some(match is_alone {
            true => Group::alone(lead),
            false => Group {
                sku: "",
                variants,
                ..Group::alone(lead)
            },
        })
    };
    let lines = gathered(table.lines(), |line| line.raw(Column::Handle).map(key));
    lines.into_iter().filter_map(group).collect()
}

/// A variation names its product by its sku, or as `id:44`, and may stand anywhere.
fn woocommerce<'a>(table: &'a Table, faults: &mut Faults<'_>) -> Vec<Group<'a>> {
    let kind = |line: Line<'_>, kind: &str| {
        line.list(Column::Kind)
            .iter()
            .any(|it| it.to_lowercase().ends_with(kind))
    };
    let (variations, products): (Vec<_>, Vec<_>) =
        table.lines().partition(|&it| kind(it, "variation"));
    let mut places: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, line) in products
        .iter()
        .enumerate()
        .filter(|(_, it)| !kind(**it, "simple"))
    {
        let id = line.get(Column::Id).map(|id| format!("id:{id}"));
        for name in id.into_iter().chain(line.get(Column::Sku).map(key)) {
            places.entry(name).or_default().push(at);
        }
    }
    let mut groups = Vec::from_iter(products.into_iter().map(Group::alone));
    for line in variations {
        let parent = line
            .get(Column::Parent)
            .and_then(|name| places.get(&key(name)));
        let Some(&[at]) = parent.map(Vec::as_slice) else {
            let message = "this variation is left out, since it names no one product of the file";
            faults.warn(
                line,
                Column::Parent,
                Problem::new(message, "export its product too, with a sku of its own"),
            );
            continue;
        };
        let of_product = attributes_of(groups[at].lead);
        // With no value it stands for any that its product has.
        let option = |(name, values): Attribute| match values.is_empty() {
            true => of_product
                .iter()
                .find(|(own, values)| *own == name && !values.is_empty())
                .cloned(),
            false => Some((name, values)),
        };
        if is_published(line, faults) {
            let options = attributes_of(line).into_iter().filter_map(option).collect();
            groups[at].variants.push(Variant::by_options(line, options));
        }
    }
    groups.retain(|group| is_published(group.lead, faults));
    groups
}

/// Those of a WooCommerce row.
pub(super) fn attributes_of(line: Line<'_>) -> Vec<Attribute> {
    let attribute = |number| {
        Some((
            line.raw(Column::OptionName(number))?.into(),
            line.list(Column::OptionValue(number)),
        ))
    };
    (1..=line.header.options).filter_map(attribute).collect()
}

/// The places of the columns that are options in a Google feed's groups.
pub(super) fn googles_options(table: &Table) -> Vec<usize> {
    let headings = &table.header.headings;
    let is_option = |&at: &usize| GOOGLES_OPTIONS.contains(&&*folded(&headings[at]));
    let is_grouped = table.header.format == Format::Google && table.header.has(Column::Handle);
    (0..headings.len())
        .filter(|_| is_grouped)
        .filter(is_option)
        .collect()
}

/// A group has no row of its own, so it is called by what its items' titles start with.
fn google<'a>(table: &'a Table, faults: &mut Faults<'_>) -> Vec<Group<'a>> {
    let (places, headings) = (googles_options(table), &table.header.headings);
    let variant = |&line: &Line<'a>| {
        let option = |&at: &usize| Some((headings[at].clone(), vec![line.at(at)?.into()]));
        Variant::by_options(line, places.iter().filter_map(option).collect())
    };
    let group = |lines: Vec<Line<'a>>| match lines[0].get(Column::Handle) {
        None => Group::alone(lines[0]),
        Some(sku) => Group {
            lead: lines[0],
            name: shared_words(lines.iter().filter_map(|line| line.raw(Column::Name))),
            sku,
            variants: lines.iter().map(variant).collect(),
        },
    };
    let published = table.lines().filter(|&line| is_published(line, faults));
    gathered(published, |line| line.get(Column::Handle))
        .into_iter()
        .map(group)
        .collect()
}

/// The words of the first title that all have, or else the whole of it.
fn shared_words<'a>(titles: impl Iterator<Item = &'a str> + Clone) -> String {
    let first = titles.clone().next().unwrap_or_default();
    let mut words = Vec::from_iter(first.split(' ').take(64));
    for title in titles {
        let own = Vec::from_iter(
            title
                .split(' ')
                .take(64)
                .map(|word| word.trim_end_matches(',')),
        );
        words.retain(|word| own.contains(&word.trim_end_matches(',')));
    }
    let shared = words.join(" ");
    let shared = shared.trim_matches([' ', '-', '–', '/', '|', ',', ':']);
    if shared.is_empty() { first } else { shared }.into()
}

/// Rows with the same name and category are one product, if a column says which variant each is.
fn plain<'a>(table: &'a Table, faults: &mut Faults<'_>) -> Vec<Group<'a>> {
    let is_product = |&line: &Line<'a>| {
        let filled = line
            .row
            .cells
            .iter()
            .filter(|cell| !cell.is_empty())
            .count();
        let is_total = [Column::Name, Column::Sku]
            .iter()
            .any(|&it| line.is(it, "total totals grandtotal sum summe"));
        if is_total || (filled == 1 && table.header.known() > 1) {
            let first = line.row.cells.iter().find(|cell| !cell.is_empty());
            let message = format!(
                "`{}` is passed over as a heading, a remark or a total",
                excerpt(first.map_or("", |it| it))
            );
            let help = "if it is a product, give it a price or a category; a heading belongs in a `category` column";
            faults.in_row(Severity::Warning, line, None, Problem::new(message, help));
            return false;
        }
        is_published(line, faults)
    };
    let product_of = |line: Line<'a>| {
        line.get(Column::Variant)?;
        Some((
            key(line.raw(Column::Name)?),
            line.get(Column::Category).map(key),
        ))
    };
    let variant = |line: Line<'a>| {
        let name = line.get(Column::Variant)?.into();
        Some(Variant {
            line,
            name,
            options: Vec::new(),
        })
    };
    let group = |lines: Vec<Line<'a>>| {
        let variants = Vec::from_iter(lines.iter().copied().filter_map(variant));
        let alone = Group::alone(lines[0]);
        let sku = if variants.is_empty() { alone.sku } else { "" };
        Group {
            sku,
            variants,
            ..alone
        }
    };
    gathered(table.lines().filter(is_product), product_of)
        .into_iter()
        .map(group)
        .collect()
}
