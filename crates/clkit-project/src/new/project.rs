//! Collects the files of a new project, writes them, and tells the user how to build the project.

use clkit_host::file_set::{self, File, Written};
use clkit_host::message;
use clkit_host::message::{Message, indented};
use clkit_host::output::Outcome;
use clkit_host::shell::Shell;
use minijinja::value::Serde;
use minijinja::{Value, context};

use super::dependency::Dependency;
use super::name::Name;
use super::request::{Language, Request};
use super::sources;
use crate::build_files::{BuildSystem, PROPERTY_SHEET, Renderer};

/// Writes all the files of the project, or none of them.
pub fn run(request: &Request) -> Outcome<Written> {
    Outcome::of(|warnings| {
        let (language, build_system) = request.language_and_build_system()?;
        let name = Name::of(request.folder, build_system)?;
        warnings.extend(request.unused_flags(language));
        let dependency = Dependency::find(request, build_system, warnings)?;

        let project = Project { request, language, build_system, name };
        let summary = project.summary(&dependency.title);
        let files = project.files(dependency);
        Ok(Written {
            files: file_set::write(request.folder, &files, request.may_replace)?,
            summary,
        })
    })
}

/// A request whose defaults are filled in.
struct Project<'a> {
    request: &'a Request<'a>,
    language: Language,
    build_system: BuildSystem,
    name: Name,
}

impl Project<'_> {
    fn files(&self, dependency: Dependency) -> Vec<File> {
        let sources = sources::files(self.language, self.request.template);
        let ending_in = |suffixes: &[&str]| {
            let paths = sources.iter().map(|file| &*file.path).chain(["cl_api.h"]);
            paths.filter(|path| suffixes.iter().any(|it| path.ends_with(it))).collect::<Value>()
        };
        let values = context! {
            name => Serde(&self.name),
            language => Serde(self.language),
            build => Serde(self.build_system),
            compiler => if self.language == Language::C { "C" } else { "CXX" },
            sources => ending_in(&[".c", ".cpp", ".rs"]),
            headers => ending_in(&[".h", ".hpp"]),
            kernel => sources::kernel_file_name(self.request.template),
            needs_c_library => self.request.template.needs_c_library(),
            commands => self.build_and_run_commands(),
            ..dependency.template_values
        };
        let renderer = Renderer::new(self.request.api, values);
        let rendered = self.jinja_templates().into_iter().map(|template| {
            File::new(template.replace("NAME", &self.name.program), renderer.render(template))
        });
        rendered.chain(sources).chain(dependency.files).collect()
    }

    fn jinja_templates(&self) -> Vec<&'static str> {
        let for_build_system: &[_] = match self.build_system {
            BuildSystem::Vs2022 => {
                &["NAME.sln", "NAME.vcxproj", "NAME.vcxproj.filters", PROPERTY_SHEET]
            }
            BuildSystem::Cmake => &["CMakeLists.txt"],
            BuildSystem::Make => &["Makefile"],
            BuildSystem::Cargo => &["Cargo.toml"],
        };
        let for_language: &[_] = match self.language {
            Language::C | Language::Cpp => &["cl_api.h", ".editorconfig"],
            Language::Rust => &[],
        };
        [for_build_system, for_language, &["README.md", ".gitignore"]].concat()
    }

    /// The commands to type in the project's folder.
    fn build_and_run_commands(&self) -> Vec<String> {
        let (shell, program) = (Shell::of_user(), &self.name.program);
        let run_from = |folder: &str| match shell {
            Shell::Powershell => format!("& {}", shell.quote(&format!("{folder}/{program}.exe"))),
            _ => shell.quote(&format!("{folder}/{program}")),
        };
        match self.build_system {
            BuildSystem::Vs2022 => Vec::new(),
            BuildSystem::Cmake => {
                vec!["cmake -B build".into(), "cmake --build build".into(), run_from("./build")]
            }
            BuildSystem::Make => vec!["make".into(), run_from(".")],
            BuildSystem::Cargo => vec!["cargo run --release".into()],
        }
    }

    fn summary(&self, dependency: &Message) -> Message {
        let folder = self.request.folder.to_string_lossy();
        let mut result = message!(
            "Made `{folder}`: {language} with {build_system}, using {dependency}.",
            folder,
            language = self.language.title(),
            build_system = self.build_system.title(),
            dependency
        );
        if self.request.template.needs_c_library() {
            let need =
                message!("It needs the C library of clkit. README.md says how to install it.");
            result = result + Message::verbatim('\n') + need;
        }
        let next_step = if self.build_system == BuildSystem::Vs2022 {
            let solution = self.request.folder.join(format!("{}.sln", self.name.program));
            message!("Open `{solution}`, and press Ctrl+F5.", solution = solution.display())
        } else {
            let enter_folder = Shell::of_user().command(["cd", &folder]);
            let commands = [enter_folder].into_iter().chain(self.build_and_run_commands());
            message!("To build and run it:") + indented(commands)
        };
        result + Message::verbatim('\n') + next_step
    }
}
