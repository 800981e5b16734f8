//! A place in the tokens, with what is known about the text as a whole.

use super::token::Token;
use crate::typed::Problem;

pub(super) struct Cursor<'a> {
    pub(super) rest: &'a [Token],
    /// Whether the text is zero-padded OpenStreetMap syntax, which is always read as written.
    pub(super) exact: bool,
    /// Whether some time in it can only be on a 24-hour clock.
    pub(super) uses_24_hours: bool,
    pub(super) uses_am_pm: bool,
    /// Whether it has dates and then a colon, as in `Apr-Sep:`.
    pub(super) has_season_heading: bool,
    /// Whether it is a list of starts, which have no ends.
    pub(super) has_starts: bool,
    pub(super) warnings: Vec<Problem>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(tokens: &'a [Token]) -> Self {
        Self {
            rest: tokens,
            exact: true,
            uses_24_hours: uses_24_hours(tokens),
            uses_am_pm: tokens
                .iter()
                .any(|token| matches!(token, Token::Meridiem(_))),
            has_season_heading: false,
            has_starts: false,
            warnings: Vec::new(),
        }
    }

    /// A copy with which to look ahead.
    pub(super) fn fork(&self) -> Self {
        Self {
            warnings: Vec::new(),
            ..*self
        }
    }

    pub(super) fn skip(&mut self, count: usize) {
        self.rest = self.rest.get(count..).unwrap_or_default();
    }

    pub(super) fn take(&mut self, token: &Token) -> bool {
        let found = self.rest.first() == Some(token);
        self.skip(usize::from(found));
        found
    }

    pub(super) fn take_symbol(&mut self, symbol: char) -> bool {
        self.take(&Token::Symbol(symbol))
    }

    /// Skips a list's separator, but only if what follows belongs to the list.
    pub(super) fn list_goes_on(
        &mut self,
        separators: &str,
        belongs: impl Fn(&[Token]) -> bool,
    ) -> bool {
        let count = self
            .rest
            .iter()
            .take(2)
            .take_while(|token| matches!(token, Token::Symbol(c) if separators.contains(*c)))
            .count();
        let goes_on = count > 0 && belongs(&self.rest[count..]);
        self.skip(if goes_on { count } else { 0 });
        goes_on
    }

    /// A warning in exact syntax, and an error in anything looser.
    pub(super) fn doubt(&mut self, problem: Problem) -> Result<(), Problem> {
        if !self.exact {
            return Err(problem);
        }
        self.warnings.push(problem);
        Ok(())
    }
}

fn uses_24_hours(tokens: &[Token]) -> bool {
    use Token::{Clock, Meridiem, Month, Number, Symbol, Week};
    let dated = tokens.iter().any(|token| matches!(token, Month(_) | Week));
    let shows_it = |(at, token): (usize, &Token)| match *token {
        Clock(hour, digits, _) => hour >= 13 || (digits == 2 && hour < 10),
        Number(13..=24, 2) => !dated && at > 0 && tokens[at - 1] == Symbol('-'),
        _ => false,
    };
    !tokens.iter().any(|token| matches!(token, Meridiem(_)))
        && tokens.iter().enumerate().any(shows_it)
}
