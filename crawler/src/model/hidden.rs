//! Characters that a terminal or a page must not be given as they are.

/// Whether it is a control character, is invisible, or changes the direction of the text around it.
pub fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}' | '\u{200e}' | '\u{200f}')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
        || matches!(character, '\u{fffe}' | '\u{ffff}' | '\u{e0000}'..='\u{e01ef}')
}

/// JSON that means the same and has no hidden character, so that it can be both shown and copied.
pub fn displayable_json(json: &str) -> String {
    let mut shown = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            // JSON has these three only between values, where an escape would be an error.
            '\n' | '\t' => shown.push(character),
            '\r' => {}
            _ if is_hidden(character) => {
                shown.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
            }
            _ => shown.push(character),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn displayable_json_means_the_same() {
        let written = "{\r\n\t\"é\u{ad}\": \"\u{202e}\u{e0041}\u{9b}\"}";
        let shown = displayable_json(written);
        assert_eq!(shown, "{\n\t\"é\\u00ad\": \"\\u202e\\udb40\\udc41\\u009b\"}");
        assert_eq!(shown.parse::<Value>().unwrap(), written.parse::<Value>().unwrap());
    }
}
