//! How the process gets its memory, and gives it back.

use mimalloc::{MiMalloc, option_set, sys};

/// A scan spends an eighth of its time in the system's allocator.
#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

/// By default the allocator keeps freed memory for seconds, and a crawl frees network buffers all the time.
const PURGE_DELAY_MILLISECONDS: std::ffi::c_long = 100;

pub(crate) fn tune_for_crawling() {
    option_set(sys::mi_option_purge_delay, PURGE_DELAY_MILLISECONDS);
}
