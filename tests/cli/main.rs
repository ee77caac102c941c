//! The binary, driven as its users drive it. One module a topic, in one test program because linking is slow.

mod check;
mod database;
mod export;
mod installed;
mod lists;
mod process;
mod publish;
mod site;
mod support;
mod survey;
