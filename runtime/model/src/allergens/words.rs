//! What people call allergens and diets, in the languages that search has lists for. The words are
//! model-written.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::Allergen::*;
use super::Allergens;
use crate::manifest::comparable;

/// How a word stands for its allergens.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// It names them.
    Whole,
    /// It names one kind, so that being free of it proves nothing about the rest.
    Kind,
    /// It is the law's word for tree nuts, and people's for peanuts too.
    AnyNut,
}
use Reach::*;

/// Words are set apart by `|`, and are in their `comparable` form.
const WORDS: [(&[super::Allergen], Reach, &str); 25] = [
    (
        &[Gluten],
        Whole,
        "gluten|glutine|cereals containing gluten|glutenhaltiges getreide|غلوتين|جلوتين|الغلوتين|الجلوتين|глютен|глютена",
    ),
    (
        &[Gluten],
        Kind,
        "barley|rye|oat|oats|malt|gerste|roggen|hafer|orge|seigle|avoine|cebada|centeno|avena",
    ),
    (
        &[Wheat],
        Whole,
        "wheat|weizen|ble|trigo|grano|frumento|tarwe|قمح|القمح",
    ),
    (
        &[Wheat],
        Kind,
        "spelt|durum|semolina|dinkel|epeautre|espelta",
    ),
    (
        &[Crustaceans],
        Whole,
        "crustaceans|crustacean|crustacea|crustacean shellfish|krebstiere|crustaces|crustaceos|crostacei|schaaldieren|قشريات|القشريات",
    ),
    (
        &[Crustaceans],
        Kind,
        "prawn|prawns|shrimp|shrimps|crab|crabs|lobster|lobsters|garnelen|crevettes|gambas",
    ),
    (
        &[Molluscs],
        Whole,
        "molluscs|mollusc|mollusks|mollusk|weichtiere|mollusques|moluscos|molluschi|weekdieren|رخويات|الرخويات",
    ),
    (
        &[Molluscs],
        Kind,
        "mussel|mussels|oyster|oysters|clam|clams|scallop|scallops|squid|octopus|muscheln|moules|mejillones",
    ),
    (
        &[Crustaceans, Molluscs],
        Whole,
        "shellfish|schalentiere|meeresfruchte|fruits de mer|mer|marisco|mariscos|frutti di mare",
    ),
    (&[Crustaceans, Molluscs, Fish], Whole, "seafood"),
    (
        &[Fish],
        Whole,
        "fish|fisch|fische|poisson|poissons|pescado|pesce|vis|peixe|سمك|السمك",
    ),
    (
        &[Eggs],
        Whole,
        "eggs|egg|ei|eier|eieren|œuf|œufs|oeuf|oeufs|huevo|huevos|uovo|uova|ovo|ovos|بيض|البيض",
    ),
    (
        &[Milk],
        Whole,
        "milk|dairy|dairy products|cows milk|milch|milchprodukte|lait|laitiers|produits laitiers|leche|lacteos|latte|latticini|melk|zuivel|leite|laticinios|حليب|الحليب|البان|الالبان",
    ),
    (
        &[Milk],
        Kind,
        "lactose|laktose|lactosa|lattosio|casein|whey",
    ),
    (
        &[Nuts],
        AnyNut,
        "nuts|nut|nuss|nusse|noix|nueces|frutos secos|secos|noci|noten|nozes|مكسرات|المكسرات",
    ),
    (
        &[Nuts],
        Whole,
        "tree nuts|tree nut|treenuts|treenut|schalenfruchte|fruits a coque|coque|frutos de cascara|cascara|frutta a guscio|guscio",
    ),
    (
        &[Nuts],
        Kind,
        "almond|almonds|hazelnut|hazelnuts|walnut|walnuts|cashew|cashews|pecan|pecans|pistachio|pistachios|macadamia|macadamias|brazil nuts|mandel|mandeln|haselnuss|haselnusse|walnuss|walnusse|amande|amandes|noisette|noisettes|almendra|almendras|avellanas",
    ),
    (
        &[Peanuts],
        Whole,
        "peanuts|peanut|groundnut|groundnuts|erdnuss|erdnusse|arachide|arachides|arachidi|cacahuete|cacahuetes|cacahuate|cacahuates|mani|pinda|pindas|amendoim|فول سوداني",
    ),
    (
        &[Soy],
        Whole,
        "soy|soya|soybean|soybeans|soja|sojabohnen|soia|صويا|الصويا",
    ),
    (
        &[Sesame],
        Whole,
        "sesame|sesame seeds|sesam|sesamo|sesamzaad|ajonjoli|gergelim|سمسم|السمسم",
    ),
    (
        &[Celery],
        Whole,
        "celery|sellerie|celeri|apio|sedano|selderij|aipo|كرفس|الكرفس",
    ),
    (&[Celery], Kind, "celeriac"),
    (
        &[Mustard],
        Whole,
        "mustard|senf|moutarde|mostaza|senape|mosterd|mostarda|خردل|الخردل",
    ),
    (
        &[Lupin],
        Whole,
        "lupin|lupins|lupine|lupinen|lupini|altramuces|tremoco|ترمس|الترمس",
    ),
    (
        &[Sulphites],
        Whole,
        "sulphites|sulphite|sulfites|sulfite|sulphur|sulphur dioxide|sulfur|sulfur dioxide|schwefeldioxid|sulfitos|solfiti|sulfiet|كبريتيت",
    ),
];

/// These say "free of" after an allergen's name, and before it.
const FREE_AFTER: &str = "free|frei|freie|freier|freies|freien|freiem|vrij|vrije";
const FREE_BEFORE: &str = "no |non |without |free from |sans |sin |ohne |senza |sem |zonder ";
/// These follow the name of what somebody cannot have.
const ALLERGY_AFTER: &str =
    "allergy|allergies|allergie|allergiker|intolerance|intolerant|intoleranz|unvertraglichkeit";
const AGAINST_GLUTEN: &str = "gf|coeliac|coeliacs|celiac|celiacs|zoliakie|cœliaque|coeliaque|celiaco|celiacos|celiaca|celiachia|coeliakie";

const DIETS: [(&str, &str); 4] = [
    (
        "vegan",
        "vegan|vegans|vegane|veganer|veganes|veganen|vegano|vegana|veganos|veganas|veganistisch|vegetalien|vegetalienne",
    ),
    (
        "vegetarian",
        "vegetarian|vegetarians|vegetarisch|vegetarische|vegetarisches|vegetarischen|vegetarien|vegetarienne|vegetariano|vegetariana|vegetarianos|vegetarianas",
    ),
    ("halal", "halal|حلال"),
    ("kosher", "kosher|koscher|casher"),
];

static BY_WORD: LazyLock<HashMap<&str, (Allergens, Reach)>> = LazyLock::new(|| {
    let each = WORDS.iter().flat_map(|&(allergens, reach, words)| {
        let meaning = (Allergens::of(allergens), reach);
        words.split('|').map(move |word| (word, meaning))
    });
    each.collect()
});

fn is_one_of(word: &str, words: &str) -> bool {
    words.split('|').any(|known| known == word)
}

fn before_one_of(word: &str, endings: &str) -> Option<(Allergens, Reach)> {
    let mut starts = endings.split('|').filter_map(|end| word.strip_suffix(end));
    starts.find_map(|start| BY_WORD.get(start.trim_end()).copied())
}

/// As in "gluten-free" and "sans gluten".
fn said_absent(word: &str) -> Option<(Allergens, Reach)> {
    let mut ends = FREE_BEFORE
        .split('|')
        .filter_map(|it| word.strip_prefix(it));
    before_one_of(word, FREE_AFTER).or_else(|| ends.find_map(|end| BY_WORD.get(end).copied()))
}

fn widest((allergens, reach): (Allergens, Reach)) -> Allergens {
    match reach {
        AnyNut => allergens | Peanuts.into(),
        Whole | Kind => allergens,
    }
}

impl Allergens {
    /// What a business means by a word.
    pub fn declared_as(word: &str) -> Option<Self> {
        BY_WORD.get(&*comparable(word)).map(|(it, _)| *it)
    }

    /// All that a customer could mean by it.
    pub fn asked_as(word: &str) -> Option<Self> {
        let named = BY_WORD.get(&*comparable(word)).copied().map(widest);
        named.or_else(|| Self::shunned_by(word))
    }

    /// What a word says by itself that somebody cannot have, as "glutenfrei" and "coeliac" do.
    pub(crate) fn shunned_by(word: &str) -> Option<Self> {
        let word = comparable(word);
        let named = said_absent(&word).or_else(|| before_one_of(&word, ALLERGY_AFTER));
        let gluten = || is_one_of(&word, AGAINST_GLUTEN).then(|| Gluten.into());
        named.map(widest).or_else(gluten)
    }

    /// What a diet, or a part of a name, says is absent. "Lactose-free" says nothing of milk.
    pub fn denied_by(diet: &str) -> Self {
        let whole = said_absent(&comparable(diet)).filter(|(_, reach)| *reach != Kind);
        whole.map_or(Self::NONE, |(allergens, _)| allergens)
    }
}

/// The one spelling of a diet: `gluten-free` for "Glutenfrei". Any name is a diet.
pub fn diet_named(name: &str) -> String {
    let plain = comparable(name);
    if let Some((diet, _)) = DIETS.iter().find(|(_, names)| is_one_of(&plain, names)) {
        return (*diet).into();
    }
    match Vec::from_iter(Allergens::denied_by(name).names())[..] {
        _ if plain == "gf" => "gluten-free".into(),
        _ if plain == "df" => "dairy-free".into(),
        ["milk"] => "dairy-free".into(),
        [one @ ("nuts" | "peanuts" | "eggs")] => format!("{}-free", one.trim_end_matches('s')),
        [one] => format!("{one}-free"),
        _ => Vec::from_iter(name.to_lowercase().split([' ', '_', '-'])).join("-"),
    }
}

/// Whether a word can only be the name of a diet.
pub fn is_diet_word(word: &str) -> bool {
    let plain = comparable(word);
    DIETS.iter().any(|(_, names)| is_one_of(&plain, names))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_is_in_the_form_in_which_it_is_looked_up() {
        let lists = WORDS.iter().map(|(.., words)| *words);
        let lists = lists.chain(DIETS.map(|(_, names)| names));
        let lists = lists.chain([FREE_AFTER, ALLERGY_AFTER, AGAINST_GLUTEN]);
        for word in lists.flat_map(|words| words.split('|')) {
            assert_eq!(comparable(word), word);
        }
    }

    #[test]
    fn a_diet_has_one_spelling_and_denies_no_more_than_it_says() {
        for (typed, diet, denied) in [
            ("Gluten Free", "gluten-free", &["gluten"][..]),
            ("sans gluten", "gluten-free", &["gluten"]),
            ("milchfrei", "dairy-free", &["milk"]),
            ("Nut-free", "nut-free", &["nuts"]),
            ("Lactose free", "lactose-free", &[]),
            ("almond-free", "almond-free", &[]),
            ("Vegetarisch", "vegetarian", &[]),
        ] {
            assert_eq!(diet_named(typed), diet);
            assert_eq!(Vec::from_iter(Allergens::denied_by(diet).names()), denied);
        }
    }
}
