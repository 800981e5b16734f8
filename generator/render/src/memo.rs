//! Keeps what many businesses have in common, so that it is made once.

use std::hash::{Hash, Hasher};

use quick_cache::sync::Cache;

/// What only one business has is let go first.
const MOST_KEPT: usize = 256;

/// Values, each by all that it follows from.
pub(crate) struct Memo<T>(Cache<Vec<u8>, T>);

impl<T: Clone> Default for Memo<T> {
    fn default() -> Self {
        Self(Cache::new(MOST_KEPT))
    }
}

impl<T: Clone> Memo<T> {
    /// `make` must use nothing that differs between businesses and is not in `inputs`.
    pub(crate) fn get(&self, inputs: impl Hash, make: impl FnOnce() -> T) -> T {
        let Ok(value) = self.try_get(inputs, || Ok::<_, std::convert::Infallible>(make()));
        value
    }

    /// The same for what can fail.
    pub(crate) fn try_get<E>(
        &self,
        inputs: impl Hash,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let mut key = Key(Vec::with_capacity(1024));
        inputs.hash(&mut key);
        self.0.get_or_insert_with(&key.0, make)
    }
}

/// All that a value would hash, kept whole, so that unequal values never share a key.
struct Key(Vec<u8>);

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        0
    }
}
