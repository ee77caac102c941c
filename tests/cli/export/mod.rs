//! `export`.

mod queries;
mod scan;
mod study;
