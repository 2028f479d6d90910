//! Shows a finding to a person, with the lines of the kernel that it is about.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use clkit_host::message;
use clkit_host::message::Message;
use clkit_host::output::BAD;
use clkit_host::printable::{printable, printable_lines, printable_source};

use crate::{Access, Finding};

/// The text of a finding, from [`Finding::text`]. It ends with a line break.
#[derive(Debug)]
pub struct FindingText<'a> {
    finding: &'a Finding,
    notes: &'a [Message],
}

impl Finding {
    /// The finding as people read it. Each note, such as the place of the launch, gets a line.
    pub fn text<'a>(&'a self, notes: &'a [Message]) -> FindingText<'a> {
        FindingText { finding: self, notes }
    }
}

impl fmt::Display for FindingText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Finding { id, message, help, count, accesses, .. } = self.finding;
        writeln!(f, "{BAD}error[{id}]{BAD:#}: {}", text(message))?;
        // With one access, the headline says what was done.
        accesses.iter().try_for_each(|access| access.write(f, accesses.len() > 1))?;
        let margin = accesses.last().map(Access::margin).unwrap_or_default();
        let repeats = (*count > 1).then(|| message!("this happened {count} times", count));
        let help = message!("help: {help}", help);
        let mut notes = self.notes.iter().chain(&repeats).chain([&help]);
        notes.try_for_each(|note| writeln!(f, "{margin} = {}", text(note)))
    }
}

impl Access {
    /// The column where the access begins, in characters from 1.
    pub fn column(&self) -> usize {
        1 + self.source.char_indices().take_while(|(at, _)| *at < self.part.start).count()
    }

    /// Writes the place, the underlined line, and the macros. The renderer cuts a long line.
    fn write(&self, f: &mut fmt::Formatter<'_>, names_action: bool) -> fmt::Result {
        let place = format!("{}:{}:{}", self.file, self.line, self.column());
        let place = match self.work_item {
            Some([x, y, z]) => message!("{place}, work-item ({x}, {y}, {z})", place, x, y, z),
            None => Message::verbatim(place),
        };
        let margin = self.margin();
        writeln!(f, "{margin}--> {}", printable(&place.localized()))?;
        if !self.source.trim().is_empty() {
            let (line, part) = self.printable_line();
            let label = names_action.then(|| text(&self.action));
            let underline = AnnotationKind::Primary.span(part).label(label);
            let snippet = Snippet::source(line).line_start(self.line).annotation(underline);
            let group = Group::with_level(Level::ERROR).element(snippet);
            writeln!(f, "{}", Renderer::styled().render(&[group]))?;
        }
        self.macros.iter().try_for_each(|(name, file, line)| {
            let note = message!("in the macro `{name}`, at {file}:{line}", name, file, line);
            writeln!(f, "{margin} = {}", printable(&note.localized()))
        })
    }

    /// As many spaces as the line's number has digits.
    fn margin(&self) -> String {
        " ".repeat(self.line.to_string().len())
    }

    /// The line without unsafe characters, and the bytes of the access in it.
    fn printable_line(&self) -> (String, Range<usize>) {
        let line = printable_source(&self.source);
        // Each character stays one character, but its length in bytes may change.
        let moved = |offset: usize| {
            let mut pairs = self.source.char_indices().zip(line.char_indices());
            pairs.find(|((old, _), _)| *old >= offset).map_or(line.len(), |(_, (new, _))| new)
        };
        let part = moved(self.part.start)..moved(self.part.end.max(self.part.start));
        (line, part)
    }
}

fn text(message: &Message) -> String {
    printable_lines(&message.localized())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn access(line: usize, source: &str, part: &str, action: &str) -> Access {
        let start = source.find(part).unwrap();
        Access {
            kernel: "scale".into(),
            file: "scale.cl".into(),
            line,
            source: source.into(),
            part: start..start + part.len(),
            work_item: Some([line as u64, 0, 0]),
            action: Message::verbatim(action),
            macros: Vec::new(),
        }
    }

    fn shown(accesses: Vec<Access>, count: u64, notes: &[Message]) -> String {
        let (message, help) = (Message::verbatim("wrong"), Message::verbatim("fix it"));
        let finding = Finding { id: "kind".into(), message, help, count, accesses, argument: None };
        anstream::adapter::strip_str(&finding.text(notes).to_string()).to_string()
    }

    #[test]
    fn one_access_is_underlined_above_the_notes() {
        let write = access(3, "    if (i <= n) x[i] *= f;", "x[i]", "write");
        assert_eq!(
            shown(vec![write], 1, &[Message::verbatim("launched at main.c:41")]),
            "\
error[kind]: wrong
 --> scale.cl:3:17, work-item (3, 0, 0)
  |
3 |     if (i <= n) x[i] *= f;
  |                 ^^^^
  = launched at main.c:41
  = help: fix it
"
        );
    }

    #[test]
    fn a_race_shows_both_accesses_and_their_macros() {
        let mut write = access(9, "PUT(i);", "PUT(i)", "write");
        write.macros.push(("PUT".into(), "put.h".into(), 2));
        assert_eq!(
            shown(vec![access(12, "y = t[0];", "t[0]", "read"), write], 64, &[]),
            "\
error[kind]: wrong
  --> scale.cl:12:5, work-item (12, 0, 0)
   |
12 | y = t[0];
   |     ^^^^ read
 --> scale.cl:9:1, work-item (9, 0, 0)
  |
9 | PUT(i);
  | ^^^^^^ write
  = in the macro `PUT`, at put.h:2
  = this happened 64 times
  = help: fix it
"
        );
    }

    #[test]
    fn a_long_line_is_cut_and_control_characters_are_replaced() {
        let padding = "a = 1; ".repeat(5000);
        let source = format!("{padding}/*\x07中*/ x[i] = 0; {padding}");
        let text = shown(vec![access(1, &source, "x[i]", "write")], 1, &[]);
        assert!(text.len() < 600 && text.contains("/*�中*/ x[i]"), "{text}");
        assert!(text.contains("scale.cl:1:35008,") && text.contains(" ^^^^\n"), "{text}");
    }
}
