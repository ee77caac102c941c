//! The pages and the API, over HTTP.

mod api;
mod bot;
mod browser;
mod changes;
mod checks;
mod clients;
mod digests;
mod downloads;
mod links;
mod long_tail;
mod pages;
mod private_files;
mod response_cache;
mod scans;
mod search;
mod skills;
mod study;
