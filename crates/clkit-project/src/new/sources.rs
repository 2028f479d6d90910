//! The source files of a new project. They are copied from `templates` without changes.

use clkit_host::file_set::File;

use super::request::{Language, ProgramTemplate};

/// The text of a file in `templates`.
macro_rules! source {
    ($($part:expr),+) => {
        include_str!(concat!("../../templates/", $($part),+))
    };
}

/// The text of the file in `$folder` that is named after `$template`. Only C and C++ have a file
/// of their own for `sgemm`, so its name is given.
macro_rules! source_for {
    ($template:expr, $folder:literal, $suffix:literal, sgemm: $sgemm:literal) => {
        match $template {
            ProgramTemplate::Add => source!($folder, "/add", $suffix),
            ProgramTemplate::Matmul => source!($folder, "/matmul", $suffix),
            ProgramTemplate::Pipeline => source!($folder, "/pipeline", $suffix),
            ProgramTemplate::Sgemm => source!($folder, "/", $sgemm, $suffix),
        }
    };
}

/// The host program's files, with the main file first, and then the kernel.
pub(super) fn files(language: Language, template: ProgramTemplate) -> Vec<File> {
    let host: &[_] = match language {
        Language::C => &[
            ("main.c", source_for!(template, "c", ".c", sgemm: "sgemm")),
            ("cl_support.c", source!("c/cl_support.c")),
            ("cl_support.h", source!("c/cl_support.h")),
        ],
        Language::Cpp => &[
            ("main.cpp", source_for!(template, "cpp", ".cpp", sgemm: "sgemm")),
            ("cl_support.cpp", source!("cpp/cl_support.cpp")),
            ("cl_support.hpp", source!("cpp/cl_support.hpp")),
            ("cl_handles.hpp", source!("cpp/cl_handles.hpp")),
        ],
        Language::Rust => &[
            ("src/main.rs", source_for!(template, "rust", ".rs", sgemm: "matmul")),
            ("src/support.rs", source!("rust/support.rs")),
        ],
    };
    let kernel =
        (kernel_file_name(template), source_for!(template, "kernels", ".cl", sgemm: "matmul"));
    host.iter().chain([&kernel]).map(|&(path, text)| File::new(path, text)).collect()
}

pub(super) fn kernel_file_name(template: ProgramTemplate) -> &'static str {
    match template {
        ProgramTemplate::Add => "add.cl",
        ProgramTemplate::Matmul | ProgramTemplate::Sgemm => "matmul.cl",
        ProgramTemplate::Pipeline => "pipeline.cl",
    }
}
