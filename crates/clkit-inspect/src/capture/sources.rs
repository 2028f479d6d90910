//! Copies sources, and every file that they include, into the one folder of a capture.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use clkit_capture::{Draft, Unit};
use clkit_host::message;
use clkit_host::message::indented;
use clkit_host::os_text;
use clkit_host::output::Failure;
use clkit_host::printable::printable;
use clkit_source::{Disk, code_lines, decode, option_words, read_text, rename_includes, unquote};

use crate::objects::Program;

pub(super) struct Sources<'a> {
    draft: &'a mut Draft,
    headers: Vec<String>,
    /// The includes that the capture may lack.
    missing: Vec<String>,
}

/// How the compiler finds the includes of one source.
#[derive(Default)]
struct Search {
    /// The headers that were given to `clCompileProgram`, by name.
    given: HashMap<PathBuf, String>,
    folders: Vec<PathBuf>,
    /// The value of each macro, or `None` if it has several.
    macros: HashMap<String, Option<String>>,
    /// The name in the capture of each header that was found. Another source has other `-I`s, so
    /// it gets copies of its own.
    copied: HashMap<PathBuf, String>,
}

impl<'a> Sources<'a> {
    pub(super) fn new(draft: &'a mut Draft) -> Self {
        Self { draft, headers: Vec::new(), missing: Vec::new() }
    }

    /// Adds `text`, which is the source of `program`, and its headers.
    pub(super) fn add_unit(&mut self, name: &str, text: &str, program: &Program) -> Unit {
        let mut search = Search::default();
        let mut options = Vec::new();
        if let Some(build) = &program.build {
            let header = |(name, header): &(Vec<u8>, Rc<Program>)| {
                Some((decode(name).to_string().into(), header.text()?))
            };
            search.given = build.headers.iter().rev().filter_map(header).collect();
            search.folders.push(build.working_folder.clone());
            options = search.take_options(&decode(&build.options), &build.working_folder);
        }
        let (file, missing_before) = (self.draft.add(name, Vec::new()), self.missing.len());
        self.copy(&file, text, None, &mut search);
        if self.missing.len() > missing_before {
            // The compiler may still find them on this machine.
            options.extend(search.folders.iter().map(|it| format!("-I \"{}\"", it.display())));
        }
        Unit { file, options: options.join(" ") }
    }

    /// The names of all headers.
    pub(super) fn finish(mut self, warnings: &mut Vec<Failure>) -> Vec<String> {
        self.missing.sort();
        self.missing.dedup();
        if !self.missing.is_empty() {
            warnings.push(Failure::new(
                message!("the capture lacks these includes, so it may build only on this machine:")
                    + indented(self.missing.iter().map(|it| printable(it))),
                message!("copy the files into its folder, and name them in plain `#include` lines"),
            ));
        }
        self.headers
    }

    /// Makes `text` the content of `file`. `folder` is where the text came from.
    fn copy(&mut self, file: &str, text: &str, folder: Option<&Path>, search: &mut Search) {
        let lines = code_lines(text);
        for line in &lines {
            let definition =
                directive(&line.code, "define").and_then(|it| it.split_once([' ', '\t']));
            definition.inspect(|(name, value)| search.define(name, value.trim()));
        }
        let renamed = rename_includes(text, |operand| {
            let copy = self.include(operand, folder, search);
            // A file that is not found is often in a branch for the host's compiler.
            let is_needed = !operand.starts_with(['"', '<'])
                || lines.iter().any(|it| {
                    !it.is_conditional && directive(&it.code, "include") == Some(operand)
                });
            if copy.is_none() && is_needed {
                self.missing.push(operand.to_owned());
            }
            copy
        });
        self.draft.replace(file, renamed.into());
    }

    /// Copies the file that `#include operand` names, and returns its name in the capture.
    fn include(
        &mut self,
        operand: &str,
        folder: Option<&Path>,
        search: &mut Search,
    ) -> Option<String> {
        let (path, text) = search.find(operand, folder)?;
        if let Some(name) = search.copied.get(&path) {
            return Some(name.clone());
        }
        let name = self.draft.add(&os_text::text(path.file_name()?), Vec::new());
        self.headers.push(name.clone());
        search.copied.insert(path.clone(), name.clone());
        self.copy(&name, &text, path.parent(), search);
        Some(name)
    }
}

impl Search {
    /// Notes each `-I` and `-D`, and returns all words but those of `-I`.
    fn take_options(&mut self, options: &str, working_folder: &Path) -> Vec<String> {
        let Some(words) = option_words(options) else { return vec![options.to_owned()] };
        let (mut words, mut kept) = (words.into_iter(), Vec::new());
        while let Some(mut word) = words.next() {
            if word == "-I" || word == "-D" {
                word = format!("{word} {}", words.next().unwrap_or_default());
            }
            let operand = |flag| word.strip_prefix(flag).map(|it: &str| unquote(it.trim_start()));
            if let Some(folder) = operand("-I") {
                self.folders.push(working_folder.join(folder));
                continue;
            }
            if let Some((name, value)) = operand("-D").and_then(|it| it.split_once('=')) {
                self.define(name, &value.replace("\\\"", "\""));
            }
            kept.push(word);
        }
        kept
    }

    fn define(&mut self, name: &str, value: &str) {
        let known = self.macros.entry(name.to_owned()).or_insert_with(|| Some(value.to_owned()));
        known.take_if(|earlier| earlier != value);
    }

    /// The path and the text of an include. A given header has a relative path, and a file has not.
    fn find(&self, operand: &str, folder: Option<&Path>) -> Option<(PathBuf, String)> {
        let operand = self.macros.get(operand).and_then(Option::as_deref).unwrap_or(operand);
        let between = |open, close| Some(operand.strip_prefix(open)?.split_once(close)?.0);
        let (name, beside) = match between('"', '"') {
            Some(name) => (name, folder.map(|folder| folder.join(name))),
            None => (between('<', '>')?, None),
        };
        let in_folders = self.folders.iter().map(|folder| folder.join(name));
        beside.into_iter().chain([name.into()]).chain(in_folders).find_map(|path| {
            match self.given.get(&path) {
                Some(text) => Some((path, text.clone())),
                None if path.is_absolute() && path.is_file() => {
                    Some((path.canonicalize().ok()?, read_text(&path, &Disk).ok()?))
                }
                None => None,
            }
        })
    }
}

/// What follows `#name` in a line of code.
fn directive<'a>(code: &'a str, name: &str) -> Option<&'a str> {
    Some(code.strip_prefix('#')?.trim_start().strip_prefix(name)?.trim_start())
}
