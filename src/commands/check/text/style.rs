//! Colours, and the limits that keep a large collection's report short.

use std::collections::HashMap;
use std::hash::Hash;

use anstyle::{AnsiColor, Style};

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const RED: Style = AnsiColor::Red.on_default().bold();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default().bold();
pub(crate) const CYAN: Style = AnsiColor::Cyan.on_default().bold();

/// The items that share a key, in the order in which each key first comes.
pub(super) fn grouped<'a, T, K: Hash + Eq>(
    items: impl IntoIterator<Item = &'a T>,
    key: impl Fn(&'a T) -> K,
) -> Vec<Vec<&'a T>> {
    let (mut groups, mut positions) = (Vec::<Vec<_>>::new(), HashMap::new());
    for item in items {
        let position = *positions.entry(key(item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(item);
    }
    groups
}

/// The items to spell out, and the rest.
pub(super) fn shortened<T>(items: &[T], most: usize, is_verbose: bool) -> (&[T], &[T]) {
    // A line that says "and 1 more" saves nothing.
    items.split_at(if is_verbose || items.len() <= most + 1 { items.len() } else { most })
}

pub(super) fn and_more(count: usize) -> String {
    format!("{DIM}and {count} more; check --verbose lists them{DIM:#}")
}
