//! The parts that pages are made of. Every template escapes what it is given.

pub(crate) mod changes;
pub(crate) mod chart;
pub(crate) mod diff;
pub(crate) mod forms;
pub(crate) mod layout;
pub(crate) mod links;
pub(crate) mod markdown;
pub(crate) mod quality;
pub(crate) mod report;
pub(crate) mod scan;
pub(crate) mod skill;
pub(crate) mod table;
pub(crate) mod text;
pub(crate) mod total;
pub(crate) mod words;
