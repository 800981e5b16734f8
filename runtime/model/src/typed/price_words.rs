//! The words around an amount, in the languages that hours can be written in.

/// Phrases, set apart by `|`, in lower case and with no final point. The longer comes first.
type Phrases = &'static str;

pub(super) const FREE: Phrases =
    "free|free of charge|no charge|gratis|gratuit|gratuito|kostenlos|مجانا|مجاني";
pub(super) const ON_REQUEST: Phrases = "on request|upon request|by request|price on request|price upon request|\
    prices on request|poa|p.o.a|on application|price on application|by quote|on quote|by quotation|on quotation|quote|\
    quoted|quote on request|by estimate|call for price|call for a price|call for pricing|call for quote|\
    call for a quote|ask for a quote|ask for price|contact us|contact us for a quote|contact for pricing|ask|ask us|\
    please ask|on consultation|auf anfrage|preis auf anfrage|nach vereinbarung|sur demande|prix sur demande|sur devis|\
    a consultar|consultar|precio a consultar|bajo presupuesto|su richiesta|su preventivo|sob consulta|op aanvraag|\
    по запросу|عند الطلب|حسب الطلب";
pub(super) const FROM: Phrases = "starting at|starting from|starts at|starts from|prices from|from|ab|von|a partir de|\
    à partir de|a partire da|desde|dès|de|da|vanaf|от|ابتداء من|من";
pub(super) const AND_UP: Phrases = "+|and up|and over|or more|upwards";
pub(super) const UP_TO: Phrases = "up to|bis zu|bis|jusqu'à|hasta|fino a|até|tot|до|حتى";
pub(super) const TO: [&str; 5] = [" to ", " bis ", " à ", " a ", "-"];

pub(super) const TAXES: [(&str, Phrases); 4] = [
    (
        "VAT",
        "vat|v.a.t|mwst|ust|mehrwertsteuer|iva|tva|btw|moms|ндс",
    ),
    ("GST", "gst"),
    ("HST", "hst"),
    ("tax", "tax|taxes"),
];
pub(super) const VAT_IN_ONE_WORD: [(Phrases, bool); 2] =
    [("ht|h.t|netto", false), ("ttc|t.t.c|brutto", true)];
pub(super) const WITH_BEFORE: Phrases =
    "inclusive of|including|includes|incl|inc|with|inkl|inklusive|con|com|с";
pub(super) const WITH_AFTER: Phrases =
    "included|inclusive|incl|inc|incluido|incluído|inclusa|incluse|comprise|inkl";
pub(super) const WITHOUT_BEFORE: Phrases = "+|plus|exclusive of|excluding|excl|exc|ex|before|without|zzgl|zuzüglich|exkl|ohne|más|sin|hors|più|без";
pub(super) const WITHOUT_AFTER: Phrases =
    "not included|no incluido|excluded|exclusive|extra|excl|esclusa";

const PER: Phrases = "/|per|pro|par|por|je|an";
/// These say a unit with no word before them.
const UNITS_ALONE: [(&str, Phrases); 7] = [
    ("hour", "hourly|ph|p.h|de l'heure|la hora"),
    ("day", "a day|daily"),
    ("week", "a week|weekly"),
    ("month", "a month|monthly|pcm"),
    ("night", "a night"),
    ("person", "pp|p.p|a head"),
    ("item", "each|apiece"),
];
const UNITS: [(&str, Phrases); 10] = [
    ("hour", "hour|h|hr|stunde|std|heure|hora|ora|uur|час|ساعة"),
    ("day", "day|tag|jour|día|dia|giorno|dag|день|يوم"),
    ("week", "week|wk|woche|semaine|semana|settimana|أسبوع"),
    ("month", "month|mo|monat|mois|mes|mês|mese|maand|месяц|شهر"),
    ("year", "year|yr|jahr|an|año|ano|anno|jaar|год|سنة"),
    ("night", "night|nacht|nuit|noche|noite|notte|ليلة"),
    (
        "person",
        "person|pers|head|personne|persona|pessoa|persoon|شخص",
    ),
    ("session", "session|sitzung|séance|sesión|جلسة"),
    ("visit", "visit|besuch|visite|visita|زيارة"),
    ("item", "item"),
];
/// As in `40/30 min`.
const COUNTED_UNITS: Phrases = "min|minutes|minuten|hours|days|g|kg|km";

/// A unit that themes translate, in English, or else a word or two as they were typed.
pub(super) fn unit(typed: &Typed) -> Option<String> {
    if let Some((unit, _)) = UNITS.iter().find(|(_, names)| typed.is_one_of(names)) {
        return Some((*unit).into());
    }
    let is_word = |word: &String| {
        word.starts_with(char::is_alphabetic) && word.chars().all(char::is_alphanumeric)
    };
    let is_unit = match &typed.0[..] {
        [count, unit] if count.parse::<u16>().is_ok() => Typed::new(unit).is_one_of(COUNTED_UNITS),
        [first] => is_word(first),
        [first, second] => is_word(first) && second.chars().all(char::is_alphanumeric),
        _ => false,
    };
    Some(typed.0.join(" ")).filter(|unit| is_unit && unit.len() <= 30)
}

/// The words of a price, from which those that are understood are taken.
pub(super) struct Typed(Vec<String>);

fn are(words: &[String], phrase: &str) -> bool {
    let is = |word: &String, wanted: &str| match word.trim_end_matches(['.', ',']) {
        word if word.is_ascii() => word.eq_ignore_ascii_case(wanted),
        word => word.to_lowercase() == wanted,
    };
    let mut wanted = phrase.split(' ');
    words
        .iter()
        .all(|word| wanted.next().is_some_and(|it| is(word, it)))
        && wanted.next().is_none()
}

/// No phrase has a digit, so an amount need not be compared with them all.
fn may_be_in_phrase(word: &str) -> bool {
    !word.contains(|c: char| c.is_ascii_digit())
}

impl Typed {
    pub(super) fn new(text: &str) -> Self {
        let spaced = text
            .replace(['–', '—', '−'], "-")
            .replace('’', "'")
            .replace(['(', ')'], " ")
            .replace("p/h", " ph")
            .replace('+', " + ")
            .replace('/', " / ")
            .replace(" %", "%");
        Self(spaced.split_whitespace().map(String::from).collect())
    }

    pub(super) fn lowered(&self) -> String {
        self.0.join(" ").trim_end_matches(',').to_lowercase()
    }

    pub(super) fn is_one_of(&self, phrases: Phrases) -> bool {
        phrases.split('|').any(|phrase| are(&self.0, phrase))
    }

    /// Of the first word that is one of those.
    pub(super) fn position(&self, words: Phrases) -> Option<usize> {
        let is_one = |word: &[String]| {
            word.iter().all(|it| may_be_in_phrase(it))
                && words.split('|').any(|wanted| are(word, wanted))
        };
        self.0.chunks(1).position(is_one)
    }

    pub(super) fn take_anywhere(&mut self, words: Phrases) -> bool {
        self.position(words).map(|at| self.0.remove(at)).is_some()
    }

    pub(super) fn take_start(&mut self, phrases: Phrases) -> bool {
        if !self.0.first().is_some_and(|it| may_be_in_phrase(it)) {
            return false;
        }
        let length = phrases.split('|').find_map(|phrase| {
            let length = phrase.split(' ').count();
            are(self.0.get(..length)?, phrase).then_some(length)
        });
        length
            .map(|length| self.0.drain(..length).count())
            .is_some()
    }

    pub(super) fn take_end(&mut self, phrases: Phrases) -> bool {
        if !self.0.last().is_some_and(|it| may_be_in_phrase(it)) {
            return false;
        }
        let start = phrases.split('|').find_map(|phrase| {
            let start = self.0.len().checked_sub(phrase.split(' ').count())?;
            are(&self.0[start..], phrase).then_some(start)
        });
        start.map(|start| self.0.truncate(start)).is_some()
    }

    /// From the end.
    pub(super) fn take_percentage(&mut self) -> Option<String> {
        let is_number = |text: &str| text.replace(',', ".").parse::<f32>().is_ok();
        self.0
            .pop_if(|word| word.strip_suffix('%').is_some_and(is_number))
    }

    /// What follows `per`, or a word that says as much.
    pub(super) fn take_unit(&mut self) -> Option<Self> {
        if let Some((unit, _)) = UNITS_ALONE.iter().find(|(_, ends)| self.take_end(ends)) {
            return Some(Self::new(unit));
        }
        let (before, after) = self.split_around(self.position(PER)?);
        *self = before;
        Some(after)
    }

    pub(super) fn split_around(&self, at: usize) -> (Self, Self) {
        let after = self.0.iter().skip(at + 1).cloned().collect();
        (Self(self.0.iter().take(at).cloned().collect()), Self(after))
    }

    pub(super) fn followed_by(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }
}
