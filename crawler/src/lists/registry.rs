//! Reads an MCP Registry's listing. The file may hold its pages one after another, an array of rows, or one row a line.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};

use serde::Deserialize;
use serde_json::value::RawValue;
use skillcensus_verify::model::Target;
use skillcensus_verify::probe::registry_endpoints;

use super::{ListError, Result, unusable};

/// A listing is held in memory. This is room for some 50,000 servers.
pub(super) const MAX_BYTES: u64 = 64 << 20;

pub(super) fn too_large<T>() -> Result<T> {
    unusable(format!("it is JSON of more than {} MiB: ask the registry for version=latest", MAX_BYTES >> 20))
}

#[derive(Deserialize)]
struct PageOrRow<'a> {
    #[serde(borrow)]
    servers: Option<Vec<&'a RawValue>>,
    server: Option<&'a RawValue>,
    metadata: Option<PageMetadata>,
}

#[derive(Deserialize)]
struct PageMetadata {
    #[serde(rename = "nextCursor")]
    next_cursor: Option<String>,
}

impl PageMetadata {
    fn cursor(self) -> Option<String> {
        self.next_cursor.filter(|cursor| !cursor.is_empty())
    }
}

/// Where the next page is, if `file` is a registry's page and not its last. The file is left at its start.
pub(super) fn next_cursor(file: &mut File) -> Result<Option<String>> {
    #[derive(Deserialize)]
    struct PageEnding {
        metadata: PageMetadata,
    }
    let text = encoding_rs_io::DecodeReaderBytes::new(file.take(MAX_BYTES));
    let page = serde_json::from_reader::<_, PageEnding>(BufReader::new(text));
    file.rewind()?;
    Ok(page.ok().and_then(|page| page.metadata.cursor()))
}

#[derive(Default)]
pub(super) struct RegistryListing {
    pub(super) endpoints: Vec<Target>,
    servers: usize,
    without_endpoint: usize,
    has_more_pages: bool,
}

impl RegistryListing {
    pub(super) fn read(text: impl BufRead) -> Result<Self> {
        let mut json = Vec::new();
        if text.take(MAX_BYTES + 1).read_to_end(&mut json)? as u64 > MAX_BYTES {
            return too_large();
        }
        let mut listing = Self::default();
        let mut documents = serde_json::Deserializer::from_slice(&json).into_iter();
        documents.try_for_each(|document| listing.add(document?)).map_err(|error| {
            ListError::Unusable(format!("it looks like JSON, but is no MCP Registry listing: {error}"))
        })?;
        Ok(listing)
    }

    fn add(&mut self, json: &RawValue) -> serde_json::Result<()> {
        if json.get().starts_with('[') {
            let items: Vec<&RawValue> = serde_json::from_str(json.get())?;
            return items.into_iter().try_for_each(|item| self.add_object(item));
        }
        self.add_object(json)
    }

    fn add_object(&mut self, json: &RawValue) -> serde_json::Result<()> {
        match serde_json::from_str(json.get())? {
            PageOrRow { servers: Some(rows), metadata, .. } => {
                self.has_more_pages = metadata.and_then(PageMetadata::cursor).is_some();
                rows.into_iter().try_for_each(|row| self.add_row(row))
            }
            PageOrRow { server: Some(_), .. } => self.add_row(json),
            _ => Err(serde::de::Error::missing_field("servers")),
        }
    }

    fn add_row(&mut self, row: &RawValue) -> serde_json::Result<()> {
        let endpoints = registry_endpoints(&serde_json::from_str(row.get())?);
        self.servers += 1;
        self.without_endpoint += usize::from(endpoints.is_empty());
        self.endpoints.extend(endpoints);
        Ok(())
    }

    pub(super) fn describe(&self) -> String {
        let partial = if self.has_more_pages { "; it has further pages, which only its URL gives" } else { "" };
        let Self { servers, without_endpoint, .. } = self;
        format!("an MCP Registry listing of {servers} servers, {without_endpoint} with no endpoint to check{partial}")
    }
}
