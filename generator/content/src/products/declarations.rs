//! Allergens and diets as a business writes them, in YAML or in a cell.

use shopsign_model::allergens::{Allergens, Declaration, diet_named};

use super::{LONGEST_NAME, Listed, MOST_ATTRIBUTES};
use crate::diagnostics::Problem;
use crate::plain_text::{folded, is_placeholder, shortened};

const NONE: [&str; 9] = [
    "none",
    "noallergens",
    "keine",
    "aucun",
    "aucune",
    "ninguno",
    "nessuno",
    "geen",
    "nenhum",
];

fn words(list: &str) -> impl Iterator<Item = &str> {
    let words = list
        .split([',', ';', '/', '|', '&', '\n', '،'])
        .flat_map(|it| it.split(" and "));
    words.map(str::trim).filter(|word| !word.is_empty())
}

/// Nothing if the list says nothing. A dash could mean "none" as well as "not known".
pub(super) fn allergens(list: &str) -> Result<Option<Allergens>, Problem> {
    if NONE.contains(&&*folded(list)) {
        return Ok(Some(Allergens::NONE));
    }
    if words(list).next().is_none() || is_placeholder(list) || list == "?" {
        return Ok(None);
    }
    let names = Vec::from_iter(Allergens::ALL.names());
    let known = |word| {
        let allergens = Allergens::declared_as(word);
        let otherwise = format!(
            "use `none`, or any of: {}; leave it empty if they are not known",
            names.join(", ")
        );
        allergens.ok_or_else(|| {
            Problem::unknown(
                "allergen",
                &shortened(word, 60),
                names.iter().copied(),
                &otherwise,
            )
        })
    };
    // As in "nuts (almonds)".
    let each = words(list)
        .flat_map(|word| word.split(['(', ')']))
        .map(str::trim);
    each.filter(|word| !word.is_empty())
        .map(known)
        .collect::<Result<_, _>>()
        .map(Some)
}

pub(super) fn diets(list: &str) -> Vec<String> {
    let mut diets = Vec::new();
    for word in words(list)
        .filter(|_| !is_placeholder(list))
        .take(MOST_ATTRIBUTES)
    {
        let diet = diet_named(&shortened(word, LONGEST_NAME));
        if !diets.contains(&diet) {
            diets.push(diet);
        }
    }
    diets
}

/// The allergens that an item of that diet cannot have, and this one does. A vegan dish may have
/// traces of milk, but what is free of a thing may not.
fn at_odds(diet: &str, declared: Declaration) -> Allergens {
    let contained = declared.contains.unwrap_or_default().against(diet);
    contained | (declared.present() & Allergens::denied_by(diet))
}

/// For diets that are stated beside the allergens.
pub(super) fn check(diets: &[String], declared: Declaration) -> Result<(), Problem> {
    if let Some(code) = diets.iter().find(|diet| diet.len() <= 2) {
        let message = format!("`{code}` stands for different diets on different menus");
        return Err(Problem::new(
            message,
            "write it out, such as `vegetarian` or `vegan`",
        ));
    }
    let each = diets.iter().map(|diet| (diet, at_odds(diet, declared)));
    match each
        .into_iter()
        .find(|(_, allergens)| !allergens.is_empty())
    {
        None => Ok(()),
        Some((diet, allergens)) => Err(Problem::new(
            format!(
                "this is called {diet}, and yet has or may have {}",
                list(allergens)
            ),
            "correct the diets or the allergens",
        )),
    }
}

/// A variant with cheese is not vegan, although its product is.
pub(super) fn inherited(diets: &[String], declared: Declaration) -> Vec<String> {
    let kept = diets
        .iter()
        .filter(|diet| at_odds(diet, declared).is_empty());
    kept.cloned().collect()
}

fn list(allergens: Allergens) -> String {
    Vec::from_iter(allergens.names()).join(", ")
}

/// What the declarations are taken to say, if there are any.
pub(super) fn note(
    products: &[Listed],
    listed: Allergens,
    country: Option<&str>,
) -> Option<Problem> {
    let items = || products.iter().flat_map(|listed| &listed.product.items);
    items().find(|item| item.allergens != Declaration::default())?;
    let law = match country {
        Some("US") => "the 9 allergens of US law",
        _ => "the 14 allergens of EU law",
    };
    let unknown = items()
        .filter(|item| item.allergens.contains.is_none())
        .count();
    Some(Problem::new(
        format!(
            "`contains` is taken as complete for {law}: {}",
            list(listed)
        ),
        format!(
            "customers are told that an item is free of each that it does not list, so list them all; `nuts` means tree \
             nuts alone. Items with no `contains`, of which there are {unknown}, are never offered as free of anything"
        ),
    ))
}
