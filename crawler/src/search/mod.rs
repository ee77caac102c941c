//! How skills' texts are indexed and searches are read, as pure functions. PostgreSQL needs no extension for either.

pub(crate) mod query;
pub(crate) mod signature;
pub(crate) mod words;
