//! A program's expanded text, and the files that it came from.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::line_map::LineMap;
use crate::string_literals::literals_in;

/// A program's text, with its macros defined and its includes pasted in.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
    pub(crate) line_map: LineMap,
    /// The name and text of each file that was pasted.
    pub(crate) files: Vec<(String, Arc<str>)>,
    pub(crate) search_folders: Vec<PathBuf>,
    /// Whether the compiler may include a file that is not in `files`.
    pub(crate) may_include_more: bool,
    /// Each path that the driver was given in place of a folder, and that folder.
    pub(crate) folder_aliases: Vec<(String, PathBuf)>,
}

impl Source {
    /// A text that another program gave to the driver as it is. Messages call it `<source>`.
    ///
    /// Those of its lines that are also in one of `files` are shown there. Each file is a name and a
    /// text. A file may be a part of the text, or the text a part of the file. A file may also have
    /// the text in C string literals.
    pub fn as_given(text: &str, files: &[(String, String)]) -> Self {
        const NAME: &str = "<source>";
        let (mut origins, mut shown) = (BTreeMap::new(), Vec::new());
        let lines = Vec::from_iter(text.lines());
        for (name, content) in files {
            // A driver's columns count in the text, so a literal is quoted by its value.
            let mut quoted = Vec::from_iter(content.lines());
            let (copies, are_literals) = copied_lines(text, content);
            for (in_text, in_file) in copies {
                // Of equal copies, the first file wins.
                origins.entry(in_text).or_insert((name.as_str(), in_file));
                if are_literals {
                    quoted[in_file - 1] = lines[in_text - 1];
                }
            }
            shown.push((name.clone(), quoted.join("\n").into()));
        }
        let mut line_map = LineMap::default();
        for number in 1..=lines.len() + 1 {
            let (name, line) = origins.get(&number).copied().unwrap_or((NAME, number));
            if line_map.origin(number) != Some((name, line)) {
                line_map.mark(number, name, line);
            }
        }
        let files = shown.into_iter().chain([(NAME.into(), text.into())]).collect();
        Self { name: NAME.into(), text: text.into(), line_map, files, ..Self::default() }
    }

    /// Whether [`Self::as_given`] would show some of `text` in a file with this content.
    pub fn is_copied_from(text: &str, content: &str) -> bool {
        !copied_lines(text, content).0.is_empty()
    }

    /// The file and the line that a line of [`Self::text`] came from.
    pub fn origin(&self, line: usize) -> Option<(&str, usize)> {
        self.line_map.origin(line)
    }

    /// The name to use in messages: the file's path, or `<source>`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text to give to the driver.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Adds generated code after the user's code.
    pub fn append(&mut self, code: &str) {
        self.text += code;
    }

    /// The folders in which the driver must look for the includes that were not pasted, such as an
    /// include that a macro names. The list is empty if every include was pasted.
    pub fn search_folders(&self) -> &[PathBuf] {
        &self.search_folders
    }

    /// Records that the driver knows `folder` as `alias`, so that restored logs show `folder`.
    pub fn add_folder_alias(&mut self, alias: String, folder: PathBuf) {
        self.folder_aliases.push((alias, folder));
    }

    /// Rewrites a driver's build log to use the user's own file names and line numbers.
    pub fn restore_log(&self, log: &str) -> String {
        self.restore_folders(self.line_map.restore(log))
    }

    pub(crate) fn restore_folders(&self, text: String) -> String {
        let aliases = self.folder_aliases.iter();
        aliases.fold(text, |text, (alias, folder)| text.replace(alias, &folder.to_string_lossy()))
    }
}

/// The numbers in `text` and in `file` of each line that both have, and whether `file` has those
/// lines in string literals.
fn copied_lines(text: &str, file: &str) -> (Vec<(usize, usize)>, bool) {
    let shared_lines = |other: &str| {
        let (in_text, in_other, length) = shared_part(text, other)?;
        let lines = line_at(text, in_text)..=line_at(text, in_text + length);
        Some(lines.zip(line_at(other, in_other)..))
    };
    if let Some(lines) = shared_lines(file) {
        return (lines.collect(), false);
    }
    let runs = literals_in(file);
    // A kernel's name is in the text too, but it is no line of it.
    let lines = runs.iter().filter(|run| run.text.contains([';', '\n'])).flat_map(|run| {
        let lines = shared_lines(&run.text).into_iter().flatten();
        lines.filter_map(|(in_text, in_run)| Some((in_text, run.line_in_file(in_run)?)))
    });
    (lines.collect(), true)
}

/// The offsets in `text` and in `file`, and the length, of the one that the other contains.
fn shared_part(text: &str, file: &str) -> Option<(usize, usize, usize)> {
    /// A shorter part could be in both by chance.
    const SHORTEST: usize = 20;
    let find = |outer: &str, inner: &str| {
        let part = Some(inner.trim()).filter(|part| part.len() >= SHORTEST)?;
        Some((outer.find(part)?, inner.len() - inner.trim_start().len(), part.len()))
    };
    // PyOpenCL adds a line of its own.
    let without_last_line = text.trim_end().rsplit_once("\n\n").map_or("", |(start, _)| start);
    find(text, file).or_else(|| {
        let (in_file, in_text, length) =
            find(file, text).or_else(|| find(file, without_last_line))?;
        Some((in_text, in_file, length))
    })
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text[..offset].matches('\n').count()
}
