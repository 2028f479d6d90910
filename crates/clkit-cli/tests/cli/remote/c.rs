//! The C library on a server.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use clkit_testing::CLibrary;

use super::Network;
use super::network::SERVERS;
use crate::text;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../clkit-c/tests/c/remote.c");

#[test]
#[ignore = "needs scripts/test-remote"]
fn a_program_gets_right_sums_or_errors() {
    Network::run("c::a_program_gets_right_sums_or_errors", |network| {
        let library = CLibrary::for_linux();
        let [include, lib] = ["include", "lib"].map(|folder| library.prefix().join(folder));
        let mut compiler = Command::new("cc");
        compiler.args([SOURCE, "-Wall", "-Wextra", "-Werror", "-o", "program"]);
        text(compiler.arg("-I").arg(include).arg("-L").arg(&lib).args(["-lclkit", "-lOpenCL"]), 0);
        let program = |server| {
            let mut program = Command::new("./program");
            program.env("LD_LIBRARY_PATH", &lib).env("CLKIT_DEVICE", server);
            program
        };

        // With a stack of this size, clkit can start no thread.
        text(program(SERVERS[0]).env("RUST_MIN_STACK", (1u64 << 60).to_string()), 0);

        let mut losing = program(SERVERS[1]);
        losing.arg("lose").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = losing.spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next();
        assert_eq!(line.unwrap().unwrap(), "ready");
        // `wait` closes the program's input.
        assert!(network.servers[1].kill_during(|| child.wait()).unwrap().success());
        Ok(())
    });
}
