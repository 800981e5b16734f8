//! Splits hours into numbers, clock times, words and punctuation.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::refusal::unreadable;
use super::token::Token;
use super::vocabulary::{PHRASES, is_english_weekday, keyword, weekday_readings};
use crate::typed::Problem;

pub(super) fn split(text: &str) -> Result<Vec<Token>, Problem> {
    let pieces: Vec<&str> = text.split(['"', '“', '”']).collect();
    if pieces.len().is_multiple_of(2) {
        return Err(unreadable("a quotation mark in these hours is not closed"));
    }
    let mut tokens = Vec::new();
    for (at, piece) in pieces.into_iter().enumerate() {
        if at % 2 == 1 {
            tokens.push(Token::Comment(
                piece.split_whitespace().collect::<Vec<_>>().join(" "),
            ));
        } else {
            scan(&simplified(piece), &mut tokens)?;
        }
    }
    name_the_words(&mut tokens)?;
    Ok(join_lines(tokens))
}

/// Lower case, with no accents, one kind of dash and digit, and one word for each phrase.
fn simplified(text: &str) -> String {
    let simple = |c: char| match c {
        '\u{2010}'..='\u{2015}' | '−' | '~' | '〜' => '-',
        '٠'..='٩' | '۰'..='۹' => char::from_digit(u32::from(c) & 0xf, 10).unwrap_or(c),
        _ => c,
    };
    let is_invisible =
        |c: char| is_combining_mark(c) || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}');
    let text: String = text
        .to_lowercase()
        .nfkd()
        .filter(|&c| !is_invisible(c))
        .map(simple)
        .collect();
    PHRASES.iter().fold(text, |text, (phrase, word)| {
        if text.contains(phrase) {
            text.replace(phrase, word)
        } else {
            text
        }
    })
}

fn scan(mut text: &str, tokens: &mut Vec<Token>) -> Result<(), Problem> {
    while let Some(first) = text.chars().next() {
        let mut rest = &text[first.len_utf8()..];
        if first.is_ascii_digit() {
            let token;
            (token, rest) = number(text)?;
            tokens.push(token);
        } else if first.is_alphabetic() {
            let word;
            (word, rest) = text.split_at(
                text.find(|c: char| !c.is_alphabetic())
                    .unwrap_or(text.len()),
            );
            tokens.push(Token::Word(word.into()));
            rest = rest.strip_prefix('.').unwrap_or(rest);
        } else if let Some(after) = text.strip_prefix("||") {
            tokens.push(Token::Fallback);
            rest = after;
        } else if first == '\n' || !first.is_whitespace() {
            tokens.push(Token::Symbol(first));
        }
        text = rest;
    }
    Ok(())
}

fn digits(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|c: char| !c.is_ascii_digit())
            .unwrap_or(text.len()),
    )
}

fn number(text: &str) -> Result<(Token, &str), Problem> {
    let (whole, rest) = digits(text);
    let value = whole
        .parse()
        .ok()
        .filter(|_| whole.len() <= 4)
        .ok_or_else(|| unreadable(format!("`{whole}` is not a time")))?;
    if let Some((minutes, after)) = rest
        .strip_prefix([':', '.', 'h'])
        .map(digits)
        .filter(|(minutes, _)| minutes.len() == 2)
    {
        let minutes = minutes.parse().unwrap_or_default();
        if rest.starts_with('.') && (1..=12).contains(&minutes) {
            return Err(unreadable(format!(
                "`{whole}.{minutes:02}` could be a date or a time"
            )));
        }
        let without_seconds = after
            .strip_prefix(":00")
            .filter(|next| !next.starts_with(|c: char| c == ':' || c.is_ascii_digit()));
        return Ok((
            Token::Clock(value, whole.len(), minutes),
            without_seconds.unwrap_or(after),
        ));
    }
    let ordinal = ["st", "nd", "rd", "th"]
        .iter()
        .find_map(|suffix| rest.strip_prefix(suffix));
    Ok(
        match ordinal.filter(|after| !after.starts_with(char::is_alphabetic)) {
            Some(after) => (Token::Ordinal(value), after),
            None => (Token::Number(value, whole.len()), rest),
        },
    )
}

/// `Do` is Thursday in German and Sunday in Spanish, so weekdays are read together.
fn name_the_words(tokens: &mut Vec<Token>) -> Result<(), Problem> {
    let words = || {
        tokens.iter().filter_map(|token| {
            if let Token::Word(word) = token {
                Some(word.as_str())
            } else {
                None
            }
        })
    };
    // Beside Spanish or French weekdays, `mar` is Tuesday and not March.
    let foreign = words().any(|word| keyword(word).is_none() && !is_english_weekday(word));
    let meaning = |word: &str| keyword(word).filter(|_| !(foreign && word == "mar"));
    let day_words: Vec<&str> = words().filter(|word| meaning(word).is_none()).collect();
    let mut days = match <[_; 1]>::try_from(weekday_readings(&day_words)) {
        Ok([days]) => days.into_iter(),
        Err(_) => return Err(not_weekdays(&day_words)),
    };
    for token in tokens.iter_mut() {
        if let Token::Word(word) = token {
            *token = meaning(word)
                .or_else(|| days.next().map(Token::Weekday))
                .unwrap_or(Token::Filler);
        }
    }
    tokens.retain(|token| *token != Token::Filler);
    Ok(())
}

fn not_weekdays(words: &[&str]) -> Problem {
    let vague = [
        "appointment",
        "appointments",
        "appt",
        "request",
        "late",
        "later",
        "varies",
        "close",
        "closing",
    ];
    if let Some(word) = words.iter().find(|word| vague.contains(word)) {
        let fix = "keep the fixed times in `hours` (`17:00+` has an open end), and put the rest in `hours_note`";
        return Problem::new(
            format!("`{word}` is not a time that an agent can check"),
            fix,
        );
    }
    match words
        .iter()
        .find(|word| weekday_readings(&[word]).is_empty())
    {
        Some(word) => unreadable(format!("`{word}` is not a day or a time")),
        None => Problem::new(
            format!(
                "the days in `{}` have more than one reading",
                words.join(" ")
            ),
            "use Mo, Tu, We, Th, Fr, Sa and Su",
        ),
    }
}

/// A line that names no day continues the one above. Any other starts a rule.
fn join_lines(tokens: Vec<Token>) -> Vec<Token> {
    let mut joined = Vec::with_capacity(tokens.len());
    for line in tokens.split(|token| *token == Token::Symbol('\n')) {
        if !joined.is_empty() && line.iter().any(Token::names_days) {
            joined.push(Token::Symbol('|'));
        }
        joined.extend_from_slice(line);
    }
    joined
}
