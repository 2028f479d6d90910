//! The commands that install a loader and PoCL on this system.

use std::fmt;
use std::io::IsTerminal;
use std::process::{Command, Stdio};

use crate::output::{Failure, progress};

/// Each package manager, and its arguments for each of its commands in turn.
const MANAGERS: [(&str, &[&str]); 4] = [
    (
        "apt-get",
        &["update", "install -y --no-install-recommends ocl-icd-libopencl1 pocl-opencl-icd"],
    ),
    ("dnf", &["install -y libOpenCL.so.1()(64bit) pocl"]),
    ("pacman", &["-S --needed --noconfirm ocl-icd pocl"]),
    ("zypper", &["--non-interactive install libOpenCL1 pocl"]),
];

/// One command, which displays ready to paste into a shell.
pub struct Invocation(Vec<&'static str>);

/// `None` if no known package manager is on the `PATH`.
pub fn install_commands() -> Option<Vec<Invocation>> {
    let is_installed = |program: &str| which::which(program).is_ok();
    let &(manager, commands) = MANAGERS.iter().find(|(manager, _)| is_installed(manager))?;
    // With neither, the package manager's own complaint says best what is lacking.
    let elevation =
        ["sudo", "doas"].into_iter().find(|program| !is_root() && is_installed(program));
    let invocation = |arguments: &&'static str| {
        Invocation(elevation.into_iter().chain([manager]).chain(arguments.split(' ')).collect())
    };
    Some(commands.iter().map(invocation).collect())
}

fn is_root() -> bool {
    #[cfg(unix)]
    // SAFETY: this call has no preconditions.
    return unsafe { libc::geteuid() } == 0;
    #[cfg(not(unix))]
    false
}

impl Invocation {
    pub fn run(&self) -> Result<(), Failure> {
        progress(format_args!("$ {self}"));
        let mut command = Command::new(self.0[0]);
        // Standard output is for the result alone.
        command.args(&self.0[1..]).stdout(std::io::stderr());
        if !std::io::stdin().is_terminal() {
            command.stdin(Stdio::null()).env("DEBIAN_FRONTEND", "noninteractive");
        }
        let problem = match command.status() {
            Ok(status) if status.success() => return Ok(()),
            Ok(status) => status.to_string(),
            Err(error) => error.to_string(),
        };
        let help =
            "mend what it reported, then run `clkit setup` again; it needs root and the network";
        Err(Failure::new(format!("`{self}` failed ({problem})"), help))
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quote =
            |word: &&str| if word.contains('(') { format!("'{word}'") } else { (*word).to_owned() };
        f.write_str(&self.0.iter().map(quote).collect::<Vec<_>>().join(" "))
    }
}
