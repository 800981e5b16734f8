//! A business's most frequent answer, written out on first use.

use std::sync::Arc;

use arc_swap::ArcSwapOption;
use bytes::Bytes;

use super::reader;

/// A tool's result, which holds until another special day is over.
#[derive(Default)]
pub(crate) struct FixedAnswer(ArcSwapOption<Kept>);

struct Kept {
    tool: &'static str,
    lapsed_days: usize,
    result: Bytes,
}

impl FixedAnswer {
    pub(crate) fn get(&self, tool: &str, lapsed_days: usize) -> Option<Bytes> {
        let kept = self.0.load();
        let kept = kept.as_ref()?;
        ((kept.tool, kept.lapsed_days) == (tool, lapsed_days)).then(|| kept.result.clone())
    }

    /// It lasts as long as its business is cached, so it is copied to where the rest of that lies.
    pub(crate) async fn keep(
        &self,
        tool: &'static str,
        lapsed_days: usize,
        result: Bytes,
    ) -> Bytes {
        let made = result.clone();
        let copy = move || {
            let result = Bytes::copy_from_slice(&made);
            Ok(Arc::new(Kept {
                tool,
                lapsed_days,
                result,
            }))
        };
        let Ok(kept) = reader::run(result.len() as u64, copy).await else {
            return result;
        };
        self.0.store(Some(Arc::clone(&kept)));
        kept.result.clone()
    }
}
