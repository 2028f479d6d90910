//! The text of one file, before and after its lines are joined.

use std::ops::Range;

/// A file as it was written, and the way back to it from the text that the lexer reads.
#[derive(Debug)]
pub(super) struct Text {
    written: String,
    line_starts: Vec<usize>,
    /// The text with continued lines joined, and trigraphs replaced. Tokens have offsets in it.
    pub(super) joined: String,
    /// After each change, the offset in `joined` and the same place in `written`.
    shifts: Vec<(usize, usize)>,
}

impl Text {
    pub(super) fn new(written: String) -> Self {
        let (mut joined, mut shifts, mut copied) = (String::new(), Vec::new(), 0);
        for (at, _) in written.match_indices(['\\', '?']) {
            let (character, mut end) = match written.as_bytes()[at..] {
                [b'\\', ..] => ('\\', at + 1),
                [b'?', b'?', last, ..] => match b"=/'()!<>-".iter().position(|&it| it == last) {
                    Some(index) => (char::from(b"#\\^[]|{}~"[index]), at + 3),
                    None => continue,
                },
                _ => continue,
            };
            joined += &written[copied..at];
            // Like clang, this allows spaces between a backslash and the end of its line.
            match written[end..].trim_start_matches([' ', '\t']).strip_prefix('\n') {
                Some(rest) if character == '\\' => end = written.len() - rest.len(),
                _ => joined.push(character),
            }
            copied = end;
            shifts.push((joined.len(), end));
        }
        joined += &written[copied..];
        let line_starts = [0].into_iter().chain(written.match_indices('\n').map(|it| it.0 + 1));
        Self { line_starts: line_starts.collect(), written, joined, shifts }
    }

    fn written_offset(&self, offset: u32) -> usize {
        let offset = offset as usize;
        let before = &self.shifts[..self.shifts.partition_point(|&(at, _)| at <= offset)];
        before.last().map_or(offset, |(joined, written)| written + offset - joined)
    }

    /// The line that has this offset, from 0.
    pub(super) fn line_index(&self, offset: u32) -> usize {
        let offset = self.written_offset(offset);
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    /// The written line before the one that has this offset.
    pub(super) fn line_above(&self, offset: u32) -> Option<&str> {
        let index = self.line_index(offset).checked_sub(1)?;
        self.written[self.line_starts[index]..].lines().next()
    }

    /// The written line in which `part` starts, and the bytes of `part` that are in it.
    pub(super) fn line_with(&self, part: Range<u32>) -> (&str, Range<usize>) {
        let line_start = self.line_starts[self.line_index(part.start)];
        let line = self.written[line_start..].lines().next().unwrap_or_default();
        let start = self.written_offset(part.start) - line_start;
        let end = self.written_offset(part.end) - line_start;
        let last = line.trim_end().strip_suffix('\\').unwrap_or(line).trim_end().len();
        let end = if end > line.len() { last } else { end };
        (line, start..end.max(start))
    }
}
