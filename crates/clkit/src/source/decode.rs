//! Files as editors save them, turned into plain UTF-8 lines.

use std::borrow::Cow;

use encoding_rs::{Encoding, GBK, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // Source starts with ASCII, which in UTF-16 has a zero byte on one side.
    let wide = match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => Some(encoding),
        (None, [1..=255, 0, ..]) => Some(UTF_16LE),
        (None, [0, 1..=255, ..]) => Some(UTF_16BE),
        _ => None,
    };
    match (wide, std::str::from_utf8(bytes)) {
        (Some(encoding), _) => encoding.decode(bytes).0,
        (None, Ok(text)) => text.into(),
        // Line by line, as files that have been through several editors mix encodings.
        (None, Err(_)) => bytes
            .split_inclusive(|&byte| byte == b'\n')
            .map(decode_legacy_line)
            .collect::<String>()
            .into(),
    }
}

/// The one reading that changes a program is whether 0x5C is a backslash or the end of a GBK
/// character: taken for a backslash at the end of a comment, it swallows the next line. Latin-1 is
/// often valid GBK too, but seldom has two high bytes in a row, or ends a line that way.
fn decode_legacy_line(line: &[u8]) -> Cow<'_, str> {
    let looks_like_gbk = matches!(line.trim_ascii_end(), [.., 0x80..=0xFF, b'\\'])
        || line.windows(2).any(|pair| matches!(pair, [0x80..=0xFF, 0x80..=0xFF]));
    let gbk = looks_like_gbk.then(|| GBK.decode_without_bom_handling_and_without_replacement(line));
    gbk.flatten().unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(line).0)
}

/// `text` with no byte order mark or DOS end-of-file mark, and every line ended by `\n`.
/// `None` if it holds a NUL, at which a driver would stop reading.
pub(super) fn tidy(text: &str) -> Option<String> {
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    if !text.ends_with('\n') {
        text.push('\n');
    }
    (!text.contains('\0')).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backslash_is_told_from_the_end_of_a_gbk_character() {
        assert_eq!(decode(b"// \xD5\x5C\r\nx"), "// 誠\r\nx");
        assert_eq!(decode(b"/* \xD6\xD0\xCE\xC4 */ \\\n"), "/* 中文 */ \\\n");
        assert_eq!(decode(b"printf(\"caf\xE9\\n\");\n"), "printf(\"café\\n\");\n");
        assert_eq!(decode(b"// caf\xE9\n// \xD5\x5C\n"), "// café\n// 誠\n");
    }
}
