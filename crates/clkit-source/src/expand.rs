//! Pastes each included file in place of its `#include`.
//!
//! Conditions are not evaluated. A file is pasted inside the same `#if`s as its `#include`, and the
//! driver's preprocessor then keeps or skips it. An include that is not found stays in the text, so
//! the driver skips it or reports it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use crate::directives::{include_guard, lines, split_identifier};
use crate::error::{Error, MAX_BYTES};
use crate::files::{Files, checked_text, read_text};
use crate::line_map::LineMap;
use crate::source::Source;

type Result<T> = std::result::Result<T, Error>;

/// The limits on nested includes, and on how often a file with no guard is pasted inside itself.
/// Beyond a limit, the driver gets an `#include` with the file's full path.
const MAX_DEPTH: usize = 100;
const MAX_RECURSION: usize = 2;

/// The build options that are applied during expansion, and not by the driver.
#[derive(Debug, Default)]
pub struct Inputs {
    /// Each macro's name, with its parameters if it has any, and its value.
    pub defines: Vec<(String, String)>,
    /// The folders to search for includes, in order.
    pub include_dirs: Vec<PathBuf>,
    /// The name and text of each header in memory. If two have the same name, the later one wins.
    pub headers: Vec<(String, String)>,
}

/// Expands a kernel that is in memory. Messages call it `<source>`.
pub fn expand_text(text: &str, inputs: &Inputs, files: &dyn Files) -> Result<Source> {
    const NAME: &str = "<source>";
    expand(NAME, None, &checked_text(NAME, text)?, inputs, files)
}

/// Reads a kernel's file and expands it.
pub fn expand_file(path: &Path, inputs: &Inputs, files: &dyn Files) -> Result<Source> {
    expand(&path.display().to_string(), Some(path), &read_text(path, files)?, inputs, files)
}

/// The decoded text of a kernel's file, and of every file that it may include.
///
/// Returns `None` if the list could be incomplete: a file is missing or unreadable, or a macro
/// names an include. Also returns `None` for a pipe, without reading it, as it can be read only once.
pub fn texts_with_includes(
    path: &Path,
    include_dirs: &[impl AsRef<Path>],
    files: &dyn Files,
) -> Option<Vec<String>> {
    let include_dirs = include_dirs.iter().map(|folder| folder.as_ref().to_owned()).collect();
    let inputs = Inputs { include_dirs, ..Inputs::default() };
    let source = files.is_file(path).then(|| expand_file(path, &inputs, files))?.ok()?;
    let texts = source.files.iter().map(|(_, text)| text.to_string());
    (!source.may_include_more).then(|| texts.collect())
}

struct File {
    /// Every path to the same file gives the same id.
    id: usize,
    name: String,
    full_path: PathBuf,
    folder: Option<PathBuf>,
    /// Whether the user gave this header as text in memory.
    in_memory: bool,
    text: Arc<str>,
    guard: Option<String>,
    pragma_once: bool,
}

/// Where a file's text came from.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Disk(&'a Path),
    MainText,
    Header,
}

/// What is known of a macro from the `#define`s and `#undef`s so far.
struct Macro {
    /// The file that has all of these directives. `None` if several files or the options have them.
    owner: Option<usize>,
    /// The macro's value. `None` if its definitions differ, or if there was an `#undef`.
    value: Option<String>,
}

struct Expander<'a> {
    inputs: &'a Inputs,
    file_system: &'a dyn Files,
    source: Source,
    lines_written: usize,
    files: HashMap<PathBuf, Rc<File>>,
    macros: HashMap<String, Macro>,
    /// The files being pasted, outermost first.
    open: Vec<usize>,
    /// For each open `#if` branch, the guarded files that were pasted in it. Pasting such a file
    /// again in that branch has no effect, and could make the text grow exponentially.
    branches: Vec<HashSet<usize>>,
    folders: Vec<PathBuf>,
    driver_must_search: bool,
}

fn expand(
    name: &str,
    path: Option<&Path>,
    text: &str,
    inputs: &Inputs,
    file_system: &dyn Files,
) -> Result<Source> {
    let mut expander = Expander {
        inputs,
        file_system,
        source: Source { name: name.into(), ..Source::default() },
        lines_written: 0,
        files: HashMap::new(),
        macros: HashMap::new(),
        open: Vec::new(),
        branches: vec![HashSet::new()],
        folders: Vec::new(),
        driver_must_search: false,
    };
    if !inputs.defines.is_empty() {
        expander.define_options()?;
    }
    let main =
        expander.register(name.into(), path.map_or(Origin::MainText, Origin::Disk), text.into());
    expander.paste(&main)?;

    let Expander { mut source, folders, driver_must_search, .. } = expander;
    if driver_must_search {
        let folders = folders.into_iter().chain(inputs.include_dirs.iter().cloned());
        source.search_folders = folders.collect();
    }
    Ok(source)
}

impl Expander<'_> {
    fn define_options(&mut self) -> Result<()> {
        const NAME: &str = "<options>";
        let mut text = String::new();
        for (name, value) in &self.inputs.defines {
            self.note_macro(name, Some(value), None);
            text += &format!("#define {name} {value}\n");
        }
        self.write_line_marker(NAME, 1)?;
        self.write(&text)?;
        self.source.files.push((NAME.into(), text.into()));
        Ok(())
    }

    fn register(&mut self, name: String, origin: Origin<'_>, text: String) -> Rc<File> {
        let (full_path, folder) = match origin {
            Origin::Disk(path) => {
                (self.file_system.canonical_path(path), path.parent().map(Path::to_owned))
            }
            Origin::MainText => (PathBuf::new(), None),
            Origin::Header => (header_identity(&name), None),
        };
        let searchable = folder.as_ref().map(|folder| Path::new(".").join(folder));
        self.folders.extend(searchable.filter(|folder| !self.folders.contains(folder)));
        let pragma_once = lines(&text).any(|line| line.directive() == Some(("pragma", "once")));
        let guard = include_guard(&text);
        let file = Rc::new(File {
            id: self.files.len(),
            name,
            full_path,
            folder,
            in_memory: matches!(origin, Origin::Header),
            text: text.into(),
            guard,
            pragma_once,
        });
        self.source.files.push((file.name.clone(), Arc::clone(&file.text)));
        self.files.insert(file.full_path.clone(), Rc::clone(&file));
        file
    }

    fn paste(&mut self, file: &File) -> Result<()> {
        // A guarded file can be skipped the second time only if no other file sets its guard macro.
        let guard_is_own = file.guard.as_ref().is_some_and(|guard| {
            self.macros
                .get(guard)
                .is_none_or(|known| known.owner == Some(file.id) && known.value.is_some())
        });
        if file.pragma_once || guard_is_own {
            if self.branches.iter().any(|pasted| pasted.contains(&file.id)) {
                return Ok(());
            }
            self.branches.last_mut().map(|pasted| pasted.insert(file.id));
        }
        let recursion = self.open.iter().filter(|&&id| id == file.id).count();
        if recursion >= MAX_RECURSION || self.open.len() >= MAX_DEPTH {
            self.driver_must_search = true;
            self.source.may_include_more |= recursion == 0;
            return self.write(&format!("#include \"{}\"\n", file.full_path.display()));
        }

        self.open.push(file.id);
        if file.pragma_once {
            self.write(&format!("#ifndef CLKIT_ONCE_{0}\n#define CLKIT_ONCE_{0}\n", file.id))?;
        }
        self.paste_lines(file, guard_is_own)?;
        if file.pragma_once {
            self.write("\n#endif\n")?;
        }
        self.open.pop();
        Ok(())
    }

    fn paste_lines(&mut self, file: &File, guard_is_own: bool) -> Result<()> {
        self.write_line_marker(&file.name, 1)?;
        let (mut next_line, mut depth, mut has_pasted) = (1, 0usize, false);
        for line in lines(&file.text) {
            next_line += line.text.matches('\n').count();
            let (directive, rest) = line.directive().unwrap_or_default();
            // The user's `-D` can change the file that a macro names.
            self.source.may_include_more |=
                directive.starts_with("include") && !rest.starts_with(['"', '<']);
            if directive == "include"
                && let Some(included) = self.find(rest, file)?
            {
                self.paste(&included)?;
                // The included file may end with a backslash. The blank line ends that continued
                // line.
                self.write("\n")?;
                self.write_line_marker(&file.name, next_line)?;
                has_pasted = true;
                continue;
            }
            match (directive, rest) {
                ("pragma", "once") => self.write(&line.text.replace(|c| c != '\n', ""))?,
                _ => self.write(line.text)?,
            }

            let (closes, opens) = match directive {
                "if" | "ifdef" | "ifndef" => (false, true),
                "else" | "elif" => (depth > 0, depth > 0),
                "endif" => (depth > 0, false),
                _ => (false, false),
            };
            depth -= usize::from(closes);
            if depth > 0 || !guard_is_own {
                self.branches.truncate(self.branches.len() - usize::from(closes));
                self.branches.extend(opens.then(HashSet::new));
            }
            depth += usize::from(opens);
            if closes && has_pasted {
                // The preprocessor may skip the branch and the `#line`s in it, so write a new one.
                self.write_line_marker(&file.name, next_line)?;
            }
            match (directive, split_identifier(rest)) {
                ("define", (name, value)) => {
                    self.note_macro(name, Some(value.trim()), Some(file.id))
                }
                ("undef", (name, _)) => self.note_macro(name, None, Some(file.id)),
                _ => {}
            }
            self.source.may_include_more |= directive.starts_with("include");
            self.driver_must_search |= directive == "include" || rest.contains("__has_include");
        }
        Ok(())
    }

    /// Finds the file that `#include operand` refers to in the file `from`.
    fn find(&mut self, operand: &str, from: &File) -> Result<Option<Rc<File>>> {
        let operand =
            self.macros.get(operand).and_then(|known| known.value.as_deref()).unwrap_or(operand);
        let between = |open, close| Some(operand.strip_prefix(open)?.split_once(close)?.0);
        let (name, includer) = match (between('"', '"'), between('<', '>')) {
            (Some(name), _) => (name.to_owned(), Some(from)),
            (_, Some(name)) => (name.to_owned(), None),
            _ => return Ok(None),
        };
        match self.find_header(&name, includer)? {
            Some(header) => Ok(Some(header)),
            None => self.find_on_disk(&name, includer.and_then(|file| file.folder.as_ref())),
        }
    }

    fn find_header(&mut self, name: &str, includer: Option<&File>) -> Result<Option<Rc<File>>> {
        let beside = includer.filter(|file| file.in_memory);
        let beside = beside.map(|file| format!("{}/../{name}", file.name));
        let given = |wanted: &str| {
            self.inputs.headers.iter().rfind(|(name, _)| components(name) == components(wanted))
        };
        let Some((name, text)) = beside.as_deref().and_then(given).or_else(|| given(name)) else {
            return Ok(None);
        };
        Ok(Some(match self.files.get(&header_identity(name)) {
            Some(file) => Rc::clone(file),
            None => self.register(name.clone(), Origin::Header, checked_text(name, text)?),
        }))
    }

    fn find_on_disk(&mut self, name: &str, beside: Option<&PathBuf>) -> Result<Option<Rc<File>>> {
        // A kernel that was written on Windows should build on other systems too.
        let name = if cfg!(windows) { name.to_owned() } else { name.replace('\\', "/") };
        // The main file's folder is searched last, as if it had been given with `-I`.
        let folders =
            beside.into_iter().chain(&self.inputs.include_dirs).chain(self.folders.first());
        let absolute = Some(PathBuf::from(&name)).filter(|path| path.is_absolute());
        let Some(path) = folders
            .map(|folder| folder.join(&name))
            .chain(absolute)
            .find(|path| self.file_system.is_file(path))
        else {
            return Ok(None);
        };
        Ok(Some(match self.files.get(&self.file_system.canonical_path(&path)) {
            Some(file) => Rc::clone(file),
            None => self.register(
                path.display().to_string(),
                Origin::Disk(&path),
                read_text(&path, self.file_system)?,
            ),
        }))
    }

    fn note_macro(&mut self, name: &str, value: Option<&str>, owner: Option<usize>) {
        let known = self
            .macros
            .entry(name.to_owned())
            .or_insert(Macro { owner, value: value.map(str::to_owned) });
        known.owner.take_if(|earlier| Some(*earlier) != owner);
        known.value.take_if(|earlier| Some(earlier.as_str()) != value);
    }

    /// Records that the next line of output is line `line` of the file `name`.
    fn write_line_marker(&mut self, name: &str, line: usize) -> Result<()> {
        // The first line needs no `#line`, so a simple kernel reaches the driver unchanged. An
        // included file always gets one, so that the text alone tells where each line is from.
        if self.lines_written > 0 || self.open.len() > 1 {
            self.write(&format!("#line {line} \"{}\"\n", LineMap::escape_for_directive(name)))?;
        }
        self.source.line_map.mark(self.lines_written + 1, name, line);
        Ok(())
    }

    fn write(&mut self, text: &str) -> Result<()> {
        // The extra 64 KiB is for the lines added here to a source that is just under the limit.
        if self.source.text.len() + text.len() > MAX_BYTES + (64 << 10) {
            return Err(Error::TooLarge { name: self.source.name.clone() });
        }
        self.lines_written += text.matches('\n').count();
        self.source.text += text;
        Ok(())
    }
}

/// A key for a header in memory that cannot be the path of a real file.
fn header_identity(name: &str) -> PathBuf {
    format!("<{name}>").into()
}

/// The components of a header's name, with `.` and `..` resolved.
fn components(name: &str) -> Vec<&str> {
    let mut components = Vec::new();
    for component in name.split(['/', '\\']) {
        match component {
            "." => {}
            ".." if components.last().is_some_and(|&last| last != "..") => drop(components.pop()),
            _ => components.push(component),
        }
    }
    components
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    /// Each file's path and content.
    struct Memory<'a>(&'a [(&'a str, &'a [u8])]);

    impl Files for Memory<'_> {
        fn is_file(&self, path: &Path) -> bool {
            self.read(path, MAX_BYTES).is_ok()
        }

        fn canonical_path(&self, path: &Path) -> PathBuf {
            path.strip_prefix(".").unwrap_or(path).to_owned()
        }

        fn read(&self, path: &Path, _: usize) -> io::Result<Vec<u8>> {
            let file = self.0.iter().find(|(name, _)| Path::new(name) == self.canonical_path(path));
            Ok(file.ok_or(io::ErrorKind::NotFound)?.1.to_vec())
        }
    }

    fn texts(main: &str) -> Option<Vec<String>> {
        let files = Memory(&[
            ("src/k.cl", main.as_bytes()),
            ("src/circle.h", b"#include \"k.cl\""),
            ("inc/utf16.h", b"\xFF\xFEa\0"),
        ]);
        texts_with_includes(Path::new("src/k.cl"), &["inc"], &files)
    }

    #[test]
    fn each_included_file_is_decoded_and_listed_once() {
        let main = "# include <circle.h>\n#include \"utf16.h\"\n// #include <absent.h>\n";
        assert_eq!(texts(main).unwrap(), [main, "#include \"k.cl\"\n", "a\n"]);
    }

    #[test]
    fn there_is_no_list_if_an_include_is_unknown() {
        for main in [
            "#include <absent.h>",
            "#include_next <utf16.h>",
            "#include NAME",
            "#ifndef NAME\n#define NAME <utf16.h>\n#endif\n#include NAME",
        ] {
            assert_eq!(texts(main), None, "{main}");
        }
    }
}
