//! Says what is wrong with JSON, in terms of what its author typed.

/// What completes "line 4", and the fix.
pub(super) fn syntax_fault(body: &[u8], error: &serde_json::Error) -> (String, &'static str) {
    let line_start: usize =
        body.split_inclusive(|byte| *byte == b'\n').take(error.line().saturating_sub(1)).map(<[u8]>::len).sum();
    let (before, rest) = body.split_at((line_start + error.column()).saturating_sub(1).min(body.len()));
    // The parser stops on the byte before a control character. Up to there, an odd count of quotes means an open string.
    let quotes = body.iter().take(before.len() + 1).skip(line_start).filter(|byte| **byte == b'"').count();
    let column = error.column();
    let (what, fix) = match (before.trim_ascii_end().last(), rest) {
        _ if error.is_eof() => {
            ("ends before the document does", "Close every string, [ and {, or deploy the whole file.")
        }
        _ if str::from_utf8(body).is_err() => ("holds bytes that are not UTF-8", "Save the file as UTF-8."),
        (_, [b'<', b'<', b'<', ..] | [b'=', b'=', b'=', ..]) => {
            ("holds the marks of a merge conflict", "Resolve the conflict.")
        }
        (_, [b'/', b'/' | b'*', ..]) => ("holds a comment", "Remove the comment, as JSON has none."),
        (None, _) => ("holds something before the opening {", "Remove all that stands before the opening {."),
        (Some(b','), [b']' | b'}', ..]) => {
            ("closes a list or object straight after a comma", "Remove the comma after the last item.")
        }
        (Some(b'\\'), _) => ("has a backslash that starts no escape", "Write a backslash in a string as \\\\."),
        (Some(b'{' | b',' | b':' | b'['), [b'\'' | 0xe2, ..]) => {
            ("has the wrong kind of quote", "Put keys and strings in plain double quotes.")
        }
        (Some(b'{' | b','), [b'a'..=b'z' | b'$', ..]) => {
            ("has a key that is not in quotes", "Put every key in double quotes.")
        }
        (Some(b'"' | b'}' | b']'), [b'"' | b'{', ..]) => ("follows a value with no comma between", "Add the comma."),
        (_, [_, ..=0x1f, ..]) if quotes % 2 == 1 => {
            ("has a line break or tab inside a string", "Write it as \\n or \\t, or close the string.")
        }
        (Some(b'"'), _) => ("has a quote inside a string", "Write a quote inside a string as \\\"."),
        _ => return (format!("cannot be read from column {column}"), "Mend the syntax there."),
    };
    (what.to_owned(), fix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_slip_is_named() {
        for (body, named) in [
            ("{\"skills\": [{},\n]}", "after a comma"),
            ("{\"skills\": [] // none\n}", "comment"),
            ("{'skills': []}", "kind of quote"),
            ("{skills: []}", "not in quotes"),
            ("{\"skills\": [{}\n {}]}", "no comma"),
            ("{\"skills\": [\"say \"hi\"\"]}", "quote inside"),
            ("{\"skills\": [\"a\nb\"]}", "line break"),
            ("{\"skills\": [\"C:\\Users\"]}", "backslash"),
            ("{\"skills\": [", "ends before"),
            ("Warning: x\n{}", "before the opening"),
        ] {
            let error = serde_json::from_str::<&serde_json::value::RawValue>(body).unwrap_err();
            let (what, _) = syntax_fault(body.as_bytes(), &error);
            assert!(what.contains(named), "{body}: {what}");
        }
    }
}
