//! Finds the JSON-RPC reply in a stream of server-sent events, which may never end.

use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Debug, Default)]
pub struct EventStream {
    line: Vec<u8>,
    data: Vec<u8>,
    after_carriage_return: bool,
    has_reply: bool,
    has_events: bool,
}

#[derive(Deserialize)]
struct Shape {
    method: Option<IgnoredAny>,
    result: Option<IgnoredAny>,
    error: Option<IgnoredAny>,
}

impl EventStream {
    /// Takes the next bytes, and says whether the reply is complete.
    pub fn feed(&mut self, chunk: &[u8]) -> bool {
        for &byte in chunk {
            let ends_crlf = std::mem::replace(&mut self.after_carriage_return, byte == b'\r') && byte == b'\n';
            match byte {
                _ if self.has_reply || ends_crlf => {}
                b'\r' | b'\n' => self.end_line(),
                _ => self.line.push(byte),
            }
        }
        self.has_reply
    }

    fn end_line(&mut self) {
        if let Some(value) = self.line.strip_prefix(b"data:") {
            self.data.extend(value.strip_prefix(b" ").unwrap_or(value));
            self.data.push(b'\n');
        } else if self.line.is_empty() {
            self.has_events |= !self.data.is_empty();
            // One request is open at a time, so whatever is no request or notification is its reply.
            self.has_reply = serde_json::from_slice::<Shape>(&self.data)
                .is_ok_and(|shape| shape.method.is_none() && (shape.result.is_some() || shape.error.is_some()));
            if !self.has_reply {
                self.data.clear();
            }
        }
        self.has_events |= self.line.starts_with(b":");
        self.line.clear();
    }

    /// Whether it really is a stream, and not some other body under that media type.
    pub fn has_events(&self) -> bool {
        self.has_events
    }

    /// The bytes that it holds.
    pub fn size(&self) -> usize {
        self.line.len() + self.data.len()
    }

    pub fn into_reply(self) -> Option<Vec<u8>> {
        self.has_reply.then_some(self.data)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn the_reply_is_found_whatever_the_line_ends_and_chunks(end in "\r\n|\n|\r", size in 1..40usize) {
            let stream = ": hi\ndata:\n\ndata: {\"id\":9,\"method\":\"ping\"}\n\nevent: message\ndata: {\"id\":1,\ndata:\"result\":{}}\n\ndata: more";
            let mut events = EventStream::default();
            prop_assert!(stream.replace('\n', &end).as_bytes().chunks(size).any(|chunk| events.feed(chunk)));
            prop_assert_eq!(events.into_reply().unwrap(), b"{\"id\":1,\n\"result\":{}}\n");
        }
    }
}
