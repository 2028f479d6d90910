//! Two servers in a network that nothing else can reach.
//!
//! `pocld` runs anyone's code, and listens on every address. So a test runs again in namespaces of
//! its own, and only there starts servers. The system kills them when that process ends.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use clkit_testing::{in_own_process, is_own_process, own_process};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tempfile::TempDir;

/// The address of each server.
pub(super) const SERVERS: [&str; 2] = ["127.0.0.1:20000", "127.0.0.1:20010"];

const PRIVATE: [&str; 7] =
    ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"];

/// The private network, with its servers.
pub(super) struct Network {
    pub servers: [Server; 2],
}

pub(super) struct Server {
    address: &'static str,
    process: Child,
}

impl Network {
    /// Runs `test` in an empty folder, with one remote device for each of the [`SERVERS`]. `name`
    /// is the test's path within `remote`.
    pub(super) fn run(name: &str, test: impl FnOnce(&mut Self) -> clkit::Result<()>) {
        if is_own_process() {
            return test(&mut Self::start().unwrap()).unwrap();
        }
        let folder = TempDir::new().unwrap();
        in_own_process(
            own_process(&PRIVATE, &format!("remote::{name}"))
                .arg("--ignored")
                .current_dir(&folder)
                .env("OCL_ICD_VENDORS", pocl().join("etc/OpenCL/vendors"))
                .env("POCL_DEVICES", "remote remote")
                .env("POCL_REMOTE0_PARAMETERS", format!("{}/0", SERVERS[0]))
                .env("POCL_REMOTE1_PARAMETERS", format!("{}/0", SERVERS[1]))
                // All servers share it, so each kernel is compiled only once.
                .env("POCL_CACHE_DIR", pocl().join("cache"))
                .env("CLKIT_CACHE_DIR", folder.path().join("cache"))
                .env_remove("CLKIT_DRIVER")
                .env_remove("OCL_ICD_FILENAMES"),
        );
    }

    /// Starts the servers, but only in new namespaces. There, no interface is up, not even the
    /// loopback, and this process is the first.
    fn start() -> Result<Self, &'static str> {
        if !ip("link show up").is_empty() || std::process::id() != 1 {
            return Err("no server was started, because the namespaces are not new");
        }
        ip("link set lo up");
        Ok(Self { servers: SERVERS.map(Server::start) })
    }

    /// Drops all packets from now on, as if the servers had lost their power.
    pub(super) fn cut(&self) {
        ip("link set lo down");
    }

    /// Returns when the network has carried this many bytes in all.
    pub(super) fn wait_for_traffic(bytes: u64) {
        wait_until(|| {
            let table = fs::read_to_string("/proc/net/dev").unwrap();
            let counters = table.lines().find_map(|line| line.trim().strip_prefix("lo:")).unwrap();
            counters.split_whitespace().next().unwrap().parse::<u64>().unwrap() >= bytes
        });
    }
}

impl Server {
    fn start(address: &'static str) -> Self {
        let (host, port) = address.split_once(':').unwrap();
        // As a batch job, the server never interrupts the client's sending thread. That would expose
        // a race in PoCL's client, which a real network hides.
        let process = Command::new("chrt")
            .args(["--batch", "0"])
            .arg(pocl().join("bin/pocld"))
            .args(["-a", host, "-p", port])
            .env("POCL_DEVICES", "cpu")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let server = Self { address, process };
        wait_until(|| server.sockets("listening").len() == 3);
        server
    }

    pub(super) fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    /// Starts a new server on the address of this one, which must be dead.
    pub(super) fn start_again(&mut self) {
        *self = Self::start(self.address);
    }

    /// Runs `call`, and kills the server once a request has reached it. The server is frozen first,
    /// so it cannot have answered.
    pub(super) fn kill_during<T>(&mut self, call: impl FnOnce() -> T) -> T {
        self.freeze();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                wait_until(|| self.sockets("established").iter().any(|&unread| unread > 0));
                self.kill();
            });
            call()
        })
    }

    /// Stops the server's process. Its connections stay open.
    fn freeze(&self) {
        let id = self.process.id();
        kill(Pid::from_raw(id.cast_signed()), Signal::SIGSTOP).unwrap();
        wait_until(|| {
            let status = |task: fs::DirEntry| fs::read_to_string(task.path().join("status"));
            let mut tasks = fs::read_dir(format!("/proc/{id}/task")).unwrap().flatten();
            tasks.all(|task| status(task).is_ok_and(|status| status.contains("(stopped)")))
        });
    }

    /// The number of unread bytes in each of the server's sockets that are in this state.
    fn sockets(&self, state: &str) -> Vec<u64> {
        let first: u16 = self.address.split_once(':').unwrap().1.parse().unwrap();
        let filter = format!("sport ge {first} and sport le {}", first + 2);
        let table = output_of("ss", &format!("-Htn state {state} {filter}"));
        table.lines().map(|line| line.split(' ').next().unwrap().parse().unwrap()).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

fn pocl() -> PathBuf {
    let folder = std::env::var_os("CLKIT_TEST_POCL_REMOTE");
    folder.expect("run this test with scripts/test-remote").into()
}

fn ip(arguments: &str) -> String {
    output_of("ip", arguments)
}

fn output_of(program: &str, arguments: &str) -> String {
    crate::text(Command::new(program).args(arguments.split(' ')), 0).0
}

#[track_caller]
pub(super) fn wait_until(mut condition: impl FnMut() -> bool) {
    for _ in 0..12_000 {
        if condition() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("the condition never held");
}

#[test]
#[ignore = "needs scripts/test-remote"]
fn no_server_starts_in_a_network_that_is_in_use() {
    Network::run("network::no_server_starts_in_a_network_that_is_in_use", |_| {
        assert!(Network::start().is_err());
        assert_eq!(output_of("ss", "-Htn state listening").lines().count(), 6);
        Ok(())
    });
}
