//! The commands, while both servers work.

use std::fs;
use std::process::Command;

use clkit_testing::assert_mentions;

use super::network::SERVERS;
use super::{Network, clkit};
use crate::{column, json, text};

#[test]
#[ignore = "needs scripts/test-remote"]
fn devices_marks_remote_devices_and_prefers_a_local_one() {
    Network::run("commands::devices_marks_remote_devices_and_prefers_a_local_one", |_| {
        // PoCL lists its own CPU first, wherever it stands here.
        let mixed = |arguments| {
            let mut command = clkit(arguments);
            command.env("POCL_DEVICES", "remote cpu remote").env("POCL_CPU_MAX_CU_COUNT", "1");
            command
        };
        let devices = &json(&mut mixed("devices"), 0)["devices"];
        assert_eq!(column(devices, "remote"), [false, true, true]);
        let servers: Vec<_> = column(devices, "server").iter().map(|it| it.as_str()).collect();
        assert_eq!(servers, [None, Some(SERVERS[0]), Some(SERVERS[1])]);
        assert_eq!(column(devices, "default"), [true, false, false]);

        let (shown, _) = text(&mut mixed("devices -d 127.0.0.1:20010"), 0);
        let ends: Vec<_> = shown.lines().map(|it| it.split_once("OpenCL 3.0").unwrap().1).collect();
        assert_eq!(
            ends,
            ["", ", remote on 127.0.0.1:20000", ", remote on 127.0.0.1:20010  (default)"]
        );
        Ok(())
    });
}

#[test]
#[ignore = "needs scripts/test-remote"]
fn verify_and_doctor_pass_and_name_each_server() {
    Network::run("commands::verify_and_doctor_pass_and_name_each_server", |_| {
        let results = &json(&mut clkit("verify --all"), 0)["results"];
        assert_eq!(column(results, "server"), SERVERS);
        assert_eq!(column(results, "errors"), [0, 0]);

        let devices = &json(&mut clkit("doctor --save saved.json"), 0)["devices"];
        assert_eq!(column(devices, "server"), SERVERS);
        assert_eq!(column(devices, "remote"), [true, true]);
        assert_eq!(column(devices, "works"), [true, true]);
        let (replayed, _) = text(&mut clkit("doctor --from saved.json"), 0);
        assert_mentions(replayed, &["remote on 127.0.0.1:20000)", "remote on 127.0.0.1:20010)"]);
        Ok(())
    });
}

#[test]
#[ignore = "needs scripts/test-remote"]
fn run_works_on_each_server() {
    Network::run("commands::run_works_on_each_server", |_| {
        fs::write(
            "k.cl",
            "kernel void square(global int *x) { int i = get_global_id(0); x[i] = i < 4 ? x[i] * x[i] : 0; }",
        )
        .unwrap();
        for server in SERVERS {
            let run = format!("run k.cl -d {server} --global 4 --arg x=iota:4 --print x");
            assert_mentions(text(&mut clkit(&run), 0).0, &["x = [0, 1, 4, 9]"]);
        }
        let (shown, _) = text(&mut clkit("run k.cl --global 5 --arg x=iota:4"), 1);
        assert_mentions(shown, &["x[4]"]);
        Ok(())
    });
}

#[test]
#[ignore = "needs scripts/test-remote"]
fn bench_works_on_each_server() {
    Network::run("commands::bench_works_on_each_server", |_| {
        for (server, name) in SERVERS.into_iter().zip(["add", "upload"]) {
            let report = json(&mut clkit(&format!("bench -d {server} {name} --size 65536")), 0);
            assert_eq!(column(&report["results"], "status"), ["ok"]);
        }
        let report = json(&mut clkit("bench sum --size 65536"), 0);
        assert_eq!(column(&report["results"], "status"), ["ok"]);
        Ok(())
    });
}

#[test]
#[ignore = "needs scripts/test-remote"]
fn the_example_splits_a_product_over_both_servers() {
    Network::run("commands::the_example_splits_a_product_over_both_servers", |_| {
        let example = std::path::Path::new(env!("CARGO_BIN_EXE_clkit"))
            .with_file_name("examples/split_product");
        let (shown, _) = text(Command::new(example).arg("301"), 0);
        let rows = SERVERS.map(|server| {
            let line = shown.lines().find(|line| line.ends_with(server)).unwrap();
            line.split_once(" rows by ").unwrap().0.parse::<usize>().unwrap()
        });
        assert!(rows[0] > 0 && rows[1] > 0 && rows[0] + rows[1] == 301, "{shown}");
        assert!(shown.ends_with("the 301 x 301 product is correct\n"), "{shown}");
        Ok(())
    });
}
