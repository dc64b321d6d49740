//! Users' files as text.

use std::borrow::Cow;

/// `bytes` as text with no byte-order mark, whose lines end in a line feed. Text that is so already is not copied.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}
