//! What was learnt from a file's bytes, so that a file which many entries list is read once.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use crate::model::Sha256;

/// What all results may take together. A file can parse to many times its size.
const CAPACITY_BYTES: usize = 32 << 20;
/// About what a short text takes as an item of a collection.
pub(crate) const ITEM_BYTES: usize = 150;

/// The type of a result, the file's digest, and whatever else the result depends on.
type Key = (TypeId, Sha256, String);

/// Lasts for the judging of one target. Clones share their contents.
#[derive(Clone, Default)]
pub(crate) struct FileCache {
    results: Rc<RefCell<HashMap<Key, Rc<dyn Any>>>>,
    bytes: Rc<Cell<usize>>,
}

impl FileCache {
    /// For a result that is small whatever the file holds.
    pub(crate) fn get<T: Clone + 'static>(&self, file: Sha256, variant: &str, read: impl FnOnce() -> T) -> T {
        T::clone(&self.get_large(file, variant, read, |_| 0))
    }

    /// `size` gives the bytes that a result takes.
    pub(crate) fn get_large<T: 'static>(
        &self,
        file: Sha256,
        variant: &str,
        read: impl FnOnce() -> T,
        size: impl FnOnce(&T) -> usize,
    ) -> Rc<T> {
        let key = (TypeId::of::<T>(), file, variant.to_owned());
        let known = self.results.borrow().get(&key).cloned();
        known.and_then(|known| known.downcast().ok()).unwrap_or_else(|| {
            let result = Rc::new(read());
            let bytes = self.bytes.get() + ITEM_BYTES + variant.len() + size(&result);
            if bytes <= CAPACITY_BYTES {
                self.bytes.set(bytes);
                self.results.borrow_mut().insert(key, result.clone());
            }
            result
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_bytes_are_read_once_for_each_purpose_while_there_is_room() {
        let (cache, reads) = (FileCache::default(), Cell::new(0));
        let read = |text: &str, variant, size| {
            cache.get_large(Sha256::of(text), variant, || reads.replace(reads.get() + 1), |_| size);
            reads.get()
        };
        assert_eq!([read("a", "", 0), read("a", "", 0), read("a", "script", 0), read("b", "", 0)], [1, 1, 2, 3]);
        assert_eq!([read("c", "", CAPACITY_BYTES), read("c", "", CAPACITY_BYTES), read("a", "", 0)], [4, 5, 5]);
        assert!(cache.get(Sha256::of("a"), "", || true));
    }
}
