//! Questions that name nothing to look for: "What do you offer?", "cheapest", "How do I book?".

use super::SearchIndex;
use super::question::Question;

/// What a word of a broad question asks for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ask {
    Services,
    Cheapest,
    Dearest,
    Booking,
    Place,
}

/// The kinds of fact that these questions lead to.
pub const SERVICE: &str = "service";
/// The list of all services, or of the categories of products.
pub const OVERVIEW: &str = "overview";
/// The phone and the email, and then the address.
pub const CONTACT: &str = "contact";

/// Adds to the facts that matched, and puts them in the order that was asked for.
pub(super) fn complete(index: &SearchIndex, question: &Question<'_>, found: &mut Vec<usize>) {
    let of_kind =
        |kind: &'static str| (0..index.facts.len()).filter(move |&at| index.facts[at].kind == kind);
    let asks = |ask| question.asks.contains(&ask);
    if asks(Ask::Booking) {
        if found.is_empty() && question.is_broad {
            found.extend(of_kind(CONTACT).take(1));
        }
        return;
    }
    let is_by_price = asks(Ask::Cheapest) || asks(Ask::Dearest);
    let is_for_all =
        question.is_broad && question.wishes.is_empty() && (is_by_price || asks(Ask::Services));
    // "Do you sell bikes?" is answered by those that match.
    let is_for_all = is_for_all && (is_by_price || found.is_empty() || !question.names_trade);
    if is_for_all && of_kind(OVERVIEW).next().is_some() {
        // Where it has a word of the business's own, what matched that comes before the rest.
        let mut seen = vec![false; index.facts.len()];
        let all = of_kind(OVERVIEW)
            .chain(found.drain(..))
            .chain(of_kind(SERVICE));
        *found = all
            .filter(|&at| !std::mem::replace(&mut seen[at], true))
            .collect();
    }
    if is_by_price {
        let mut ranks = vec![usize::MAX; index.facts.len()];
        for (rank, &at) in index.by_price.iter().enumerate() {
            let rank = if asks(Ask::Dearest) {
                index.by_price.len() - rank
            } else {
                rank + 1
            };
            ranks
                .get_mut(at)
                .into_iter()
                .for_each(|known| *known = rank);
        }
        of_kind(OVERVIEW).for_each(|at| ranks[at] = 0);
        found.sort_by_key(|&at| ranks.get(at).copied());
    }
}
