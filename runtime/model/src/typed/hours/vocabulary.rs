//! The words that hours are written in.

use crate::hours::{SunEvent, Weekdays};

use super::token::Token;

/// Weekdays from Monday, without accents. Any unique start of a name is taken for it. English comes
/// first.
const LANGUAGES: [[&str; 7]; 8] = [
    [
        "mondays",
        "tuesdays",
        "wednesdays weds",
        "thursdays",
        "fridays",
        "saturdays",
        "sundays",
    ],
    [
        "montags",
        "dienstags",
        "mittwochs",
        "donnerstags",
        "freitags",
        "samstags",
        "sonntags",
    ],
    [
        "lunes",
        "martes",
        "miercoles",
        "jueves",
        "viernes",
        "sabados",
        "domingos",
    ],
    [
        "lundis",
        "mardis",
        "mercredis",
        "jeudis",
        "vendredis",
        "samedis",
        "dimanches",
    ],
    [
        "lunedi",
        "martedi",
        "mercoledi",
        "giovedi",
        "venerdi",
        "sabato",
        "domenica",
    ],
    [
        "segunda", "terca", "quarta", "quinta", "sexta", "sabado", "domingo",
    ],
    [
        "maandag",
        "dinsdag",
        "woensdag",
        "donderdag",
        "vrijdag",
        "zaterdag saterdag",
        "zondag",
    ],
    [
        "понедельник пн",
        "вторник",
        "среда",
        "четверг чт",
        "пятница пт",
        "суббота сб",
        "воскресенье вс",
    ],
];

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Phrases that stand for one word.
pub(super) const PHRASES: [(&str, &str); 12] = [
    ("public holidays", "ph"),
    ("public holiday", "ph"),
    ("bank holidays", "ph"),
    ("school holidays", "sh"),
    ("every day", "daily"),
    ("all week", "daily"),
    ("all day", "nonstop"),
    ("around the clock", "nonstop"),
    ("days a week", "days"),
    ("hours a day", "hours"),
    ("a.m", "am"),
    ("p.m", "pm"),
];

/// The meaning of a word that is not a weekday.
pub(super) fn keyword(word: &str) -> Option<Token> {
    Some(match word {
        "to" | "till" | "til" | "until" | "through" | "thru" | "bis" | "a" | "au" | "al"
        | "tot" | "до" => Token::Symbol('-'),
        "and" | "und" | "y" | "et" => Token::Symbol('&'),
        "from" | "on" | "von" | "de" | "du" | "с" => Token::Filler,
        "am" => Token::Meridiem(0),
        "pm" => Token::Meridiem(12),
        "noon" | "midday" => Token::Noon,
        "midnight" => Token::Midnight,
        "h" | "hr" | "hrs" | "hour" | "hours" | "horas" | "uhr" => Token::HoursUnit,
        "day" | "days" => Token::DaysUnit,
        "nonstop" => Token::AllDay,
        "open" | "geoffnet" | "abierto" | "ouvert" => Token::Open,
        "off" | "closed" | "geschlossen" | "cerrado" | "ferme" | "chiuso" | "gesloten"
        | "выходнои" => Token::Closed,
        "unknown" => Token::Unknown,
        "except" => Token::Except,
        "daily" | "everyday" | "taglich" | "ежедневно" => Token::Weekdays(Weekdays::ALL),
        "weekdays" => Token::Weekdays(Weekdays::range(0, 4)),
        "weekend" | "weekends" => Token::Weekdays(Weekdays::range(5, 6)),
        "ph" => Token::PublicHoliday,
        "sh" => Token::SchoolHoliday,
        "week" => Token::Week,
        "easter" => Token::Easter,
        "dawn" => Token::Sun(SunEvent::Dawn),
        "sunrise" => Token::Sun(SunEvent::Sunrise),
        "sunset" => Token::Sun(SunEvent::Sunset),
        "dusk" => Token::Sun(SunEvent::Dusk),
        _ => Token::Month(
            (1..)
                .zip(MONTHS)
                .find(|(_, name)| word.len() >= 3 && name.starts_with(word))?
                .0,
        ),
    })
}

/// Each way of reading all the words as weekdays: in one language if that is possible, else mixed
/// with English.
pub(super) fn weekday_readings(words: &[&str]) -> Vec<Vec<u8>> {
    let read_all = |read: &dyn Fn(usize, &str) -> Option<u8>| -> Vec<Vec<u8>> {
        (0..LANGUAGES.len())
            .filter_map(|language| words.iter().map(|word| read(language, word)).collect())
            .collect()
    };
    let mut readings = read_all(&weekday);
    if readings.is_empty() {
        readings = read_all(&|language, word| weekday(0, word).or_else(|| weekday(language, word)));
    }
    readings.dedup();
    readings
}

pub(super) fn is_english_weekday(word: &str) -> bool {
    weekday(0, word).is_some()
}

fn weekday(language: usize, word: &str) -> Option<u8> {
    let mut matching = (0..)
        .zip(LANGUAGES[language])
        .filter(|(_, names)| names.split(' ').any(|name| name.starts_with(word)));
    let (day, _) = matching.next()?;
    (matching.next().is_none() && (language == 0 || word.chars().count() > 1)).then_some(day)
}
