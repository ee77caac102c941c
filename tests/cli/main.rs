//! The binary, driven as its users drive it: one module for each command, and `routes` for what `serve` answers. They
//! are one test program because linking is slow.

mod audit;
mod backup;
mod build;
mod changes;
mod check;
mod db;
mod delete;
mod deploy;
mod exclude;
mod export;
mod guides;
mod import;
mod installed;
mod key;
mod prune;
mod rejudge;
mod released;
mod routes;
mod scan;
mod schedule;
mod serve;
mod skills_client;
mod support;
mod worker;
