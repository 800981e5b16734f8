//! Keeps what many businesses have in common, so that it is made once.

use quick_cache::sync::Cache;
use serde::Serialize;

/// What only one business has is let go first.
const MOST_KEPT: usize = 256;

/// Values, each by the JSON of all that it follows from.
pub(crate) struct Memo<T>(Cache<Vec<u8>, T>);

impl<T: Clone> Default for Memo<T> {
    fn default() -> Self {
        Self(Cache::new(MOST_KEPT))
    }
}

impl<T: Clone> Memo<T> {
    /// `make` must use nothing that differs between businesses and is not in `inputs`.
    pub(crate) fn get(&self, inputs: impl Serialize, make: impl FnOnce() -> T) -> T {
        let Ok(value) = self.try_get(inputs, || Ok::<_, std::convert::Infallible>(make()));
        value
    }

    /// The same for what can fail.
    pub(crate) fn try_get<E>(
        &self,
        inputs: impl Serialize,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let mut key = Vec::with_capacity(1024);
        match serde_json::to_writer(&mut key, &inputs) {
            Ok(()) => self.0.get_or_insert_with(&key, make),
            Err(_) => make(),
        }
    }
}
