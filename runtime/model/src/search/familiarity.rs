//! Tells which of a business's languages a question is in.

use super::SearchIndex;
use super::analyzer::{Token, tokens};
use super::lexicon::{Lexicon, Role};
use super::question::text_of;
use super::script::runs;
use super::term::Term;
use super::thesaurus::THESAURUS;

/// A word of the grammar or of the business's own text is better evidence than one that a list has,
/// since the English list is far the longest.
const SURE: usize = 2;
const LIKELY: usize = 1;

/// How much of a question is known to the indexes of one language. The first says which that is.
pub fn familiarity(indexes: &[&SearchIndex], question: &str) -> usize {
    let Some(first) = indexes.first() else {
        return 0;
    };
    let (lexicon, text) = (Lexicon::of(&first.language), text_of(question));
    let is_grammar = |word: &&str| lexicon.written_role(Term::of(word)) == Some(Role::Stop);
    let evidence = |Token { term, role, .. }: &Token<'_>| match role {
        Role::Faint => 0,
        _ if indexes.iter().any(|it| it.postings.place(*term).is_some()) => SURE,
        Role::Weak => LIKELY,
        _ if lexicon.use_of(*term).is_some() => LIKELY,
        _ if lexicon.is_english && THESAURUS.knows(*term) => LIKELY,
        _ => 0,
    };
    SURE * runs(&text).filter(is_grammar).count()
        + tokens(lexicon, &text).iter().map(evidence).sum::<usize>()
}
