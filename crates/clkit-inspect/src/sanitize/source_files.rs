//! Finds the user's files that a program's source came from. The driver saw only their text.

use std::path::{Path, PathBuf};

use clkit_layer::format::Process;
use clkit_source::{Disk, Source, read_text};
use walkdir::{DirEntry, WalkDir};

use crate::places::Place;

/// The limits keep the search short in a large project, and in a home folder.
const MOST_LEVELS: usize = 3;
const MOST_ENTRIES: usize = 5000;
const LARGEST_FILE: u64 = 4 << 20;
const EXTENSIONS: [&str; 7] = ["cl", "clh", "clcpp", "ocl", "opencl", "kernel", "txt"];

/// `text`, with the files that have its lines. `host` is a line of the code that uses the text.
pub(super) fn find(text: &str, host: Option<&Place>, process: &Process) -> Source {
    let host_file =
        host.and_then(|place| Some(Path::new(&process.folder).join(place.file.as_ref()?)));
    let copies = candidates(host_file, process).filter_map(|path| {
        let content = read_text(&path, &Disk).ok()?;
        let place = Place { file: Some(path.to_string_lossy().into()), ..Place::default() };
        Source::is_copied_from(text, &content).then_some((place.relative_file()?, content))
    });
    Source::as_given(text, &Vec::from_iter(copies))
}

/// The files that may hold the source, likeliest first. A build folder often has copies of them.
fn candidates(host_file: Option<PathBuf>, process: &Process) -> impl Iterator<Item = PathBuf> {
    let beside_executable = Path::new(&process.executable).ancestors().skip(1).take(2);
    let mut folders =
        Vec::from_iter(host_file.as_deref().and_then(Path::parent).map(Path::to_owned));
    for folder in [Path::new(&process.folder)].into_iter().chain(beside_executable) {
        if !folders.iter().any(|known| known == folder) && folder != std::env::temp_dir() {
            folders.push(folder.into());
        }
    }
    let kernel_files = folders.into_iter().flat_map(kernel_files_in);
    kernel_files.chain(host_file.filter(|file| file.is_file()))
}

fn kernel_files_in(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_kernel = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default();
        EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
            && path.metadata().is_ok_and(|it| it.is_file() && it.len() <= LARGEST_FILE)
    };
    let entries = (1..=MOST_LEVELS).flat_map(move |depth| {
        let walk = WalkDir::new(&folder).max_depth(depth).sort_by_file_name().into_iter();
        let shown = walk.filter_entry(move |entry| entry.depth() == 0 || is_shown(entry));
        shown.flatten().filter(move |entry| entry.depth() == depth)
    });
    entries.take(MOST_ENTRIES).map(DirEntry::into_path).filter(is_kernel)
}
