//! What differs between writing systems: where words end, and which marks a writer may leave out.

use std::borrow::Cow;

use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Script {
    Spaced,
    Han,
    Hiragana,
    Katakana,
    /// Spaced, but endings are joined to the word, and writers disagree on where the spaces go.
    Hangul,
    /// With Lao, Khmer and Burmese.
    Thai,
}

impl Script {
    /// None for what lies between words.
    pub(super) fn of(c: char) -> Option<Self> {
        if c.is_ascii() {
            return c.is_ascii_alphanumeric().then_some(Self::Spaced);
        }
        (c.is_alphanumeric() || is_combining_mark(c)).then_some(match c {
            '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' => Self::Thai,
            '\u{3040}'..='\u{309f}' => Self::Hiragana,
            '\u{30a0}'..='\u{30ff}' => Self::Katakana,
            '々' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}' => Self::Han,
            '\u{ac00}'..='\u{d7af}' => Self::Hangul,
            _ => Self::Spaced,
        })
    }
}

/// Lower case and one encoding for each letter, without invisible characters or Arabic and Hebrew
/// vowel points.
pub(super) fn normalised(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let composed = match is_nfkc_quick(text.chars()) {
        IsNormalized::Yes => Cow::Borrowed(text),
        _ => text.nfkc().collect(),
    };
    let letters = composed
        .chars()
        .flat_map(char::to_lowercase)
        .filter_map(|c| match c {
            '\u{ad}' | '\u{200c}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{307}' => None,
            '\u{640}'
            | '\u{64b}'..='\u{652}'
            | '\u{670}'
            | '\u{591}'..='\u{5bd}'
            | '\u{5c1}'
            | '\u{5c2}' => None,
            // These blocks all count their digits in the last four bits.
            '٠'..='٩' | '۰'..='۹' | '๐'..='๙' => char::from_digit(u32::from(c) & 15, 10),
            '०'..='९' => char::from_digit(u32::from(c) - u32::from('०'), 10),
            'ς' => Some('σ'),
            _ => Some(c),
        });
    let mut plain = String::with_capacity(composed.len());
    plain.extend(letters);
    plain
}

/// A word as it is typed in a hurry. Indic and Thai vowel signs stay, because they are letters and
/// not accents.
pub(super) fn without_accents(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        return word.into();
    }
    let mut plain = String::with_capacity(word.len());
    for c in word.nfd() {
        match c {
            '\u{300}'..='\u{36f}' | '\u{653}'..='\u{655}' | '\u{93c}' => {}
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            'đ' => plain.push('d'),
            'ı' => plain.push('i'),
            'ł' => plain.push('l'),
            'ø' => plain.push('o'),
            'ة' => plain.push('ه'),
            'ى' | 'ی' => plain.push('ي'),
            'ک' => plain.push('ك'),
            '\u{901}' => plain.push('\u{902}'),
            _ => plain.push(c),
        }
    }
    plain.into()
}

pub(super) fn is_spaced(run: &str) -> bool {
    run.chars().next().and_then(Script::of) == Some(Script::Spaced)
}

/// Each word, or each unbroken stretch of a script without spaces.
pub(super) fn runs(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|c| Script::of(c).is_none());
        // Most words are ASCII, and need no decoding.
        let plain = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let spaced = plain > 0 || is_spaced(text);
        let ends = |c| Script::of(c).is_none_or(|script| (script == Script::Spaced) != spaced);
        let (run, rest) = text.split_at(
            text[plain..]
                .find(ends)
                .map_or(text.len(), |end| plain + end),
        );
        text = rest;
        (!run.is_empty()).then_some(run)
    })
}

/// The pieces that no word boundary can split: a character with its marks, and in Thai with its
/// vowels.
pub(super) fn clusters(mut run: &str) -> impl Iterator<Item = (&str, Script)> {
    std::iter::from_fn(move || {
        let mut letters = run.char_indices();
        let (_, first) = letters.next()?;
        if matches!(first, 'เ'..='ไ' | 'ເ'..='ໄ') {
            letters.next();
        }
        let next =
            letters.find(|&(_, c)| !is_combining_mark(c) && !matches!(c, 'ะ' | 'า' | 'ະ' | 'າ'));
        let (cluster, rest) = run.split_at(next.map_or(run.len(), |(at, _)| at));
        run = rest;
        Some((cluster, Script::of(first)?))
    })
}
