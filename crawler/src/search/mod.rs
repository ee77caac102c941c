//! How skills' texts are indexed and searches are read, as pure functions. PostgreSQL needs no extension for either.

pub(crate) mod bloom;
pub(crate) mod query;
pub(crate) mod words;
