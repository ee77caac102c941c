//! Target in, evidence out: decides what to fetch next, and asks a [`Fetcher`] for it.

mod context;
mod events;
mod fetcher;
mod folder;
mod gather;
mod mcp;
mod memory;
mod nearby;
mod presence;
mod request;
mod response;
mod route;
mod timestamps;
mod well_known;
mod www;

pub use events::EventStream;
pub use fetcher::Fetcher;
pub(crate) use folder::ideal_headers;
pub use folder::{Folder, local_file, without_placeholder_host};
pub use gather::gather;
pub use mcp::registry_endpoints;
pub use memory::InMemory;
pub use presence::{IndexPresence, look_for_index};
pub use request::{Cap, FetchRequest};
pub use route::Route;
