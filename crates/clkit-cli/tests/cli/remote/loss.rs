//! A server that dies gives an error that names it. A hang would end at the test's time limit.

use std::fmt::Debug;
use std::fs;
use std::sync::mpsc;

use clkit::{Buffer, Code, Context, Device, Queue, Result};
use clkit_testing::assert_mentions;

use super::network::{SERVERS, Server, wait_until};
use super::{Network, clkit, context_on};
use crate::{json, text};

const LOST: &str = "because the connection to the server 127.0.0.1:20010 is lost";
const SET: &str = "kernel void set(global uint *x) { *x = 1; }";

#[track_caller]
fn assert_lost<T: Debug>(outcome: Result<T>) {
    let error = outcome.unwrap_err();
    assert_eq!(error.code(), Code::CL_DEVICE_NOT_AVAILABLE, "{error}");
    assert_mentions(error, &[LOST]);
}

/// Runs `test` with the second server, an idle queue on it, and a buffer that is larger than the
/// sockets can hold. Then checks that the context stays lost, and so does one on the other server.
fn losing(name: &str, test: impl FnOnce(&mut Server, &Queue, &mut Buffer<u32>) -> Result<()>) {
    Network::run(&format!("loss::{name}"), |network| {
        let [other, context] = SERVERS.map(context_on);
        let (queue, mut buffer) = (context.queue()?, context.buffer(16 << 20)?);
        queue.fill(&mut buffer, 1)?;
        queue.finish()?;
        test(&mut network.servers[1], &queue, &mut buffer)?;

        assert_lost(queue.read(&buffer));
        assert_lost(queue.finish());
        assert_lost(context.queue());
        assert_lost(context.build(SET));
        drop((buffer, queue, context));
        assert_lost(other.queue());
        Ok(())
    });
}

/// Defines a test for each call that waits for the server.
macro_rules! lost_during {
    ($($name:ident: $test:expr;)*) => {$(
        #[test]
        #[ignore = "needs scripts/test-remote"]
        fn $name() {
            losing(stringify!($name), $test);
        }
    )*};
}

lost_during! {
    during_a_write: |server, queue, buffer| {
        let data = vec![2; buffer.len()];
        assert_lost(server.kill_during(|| queue.write(buffer, &data)));
        Ok(())
    };
    during_a_read: |server, queue, buffer| {
        assert_lost(server.kill_during(|| queue.read(buffer)));
        Ok(())
    };
    during_a_kernel: |server, queue, buffer| {
        let kernel = queue.context().build(SET)?.kernel("set")?;
        assert_lost(server.kill_during(|| {
            // SAFETY: the kernel writes only the first element.
            unsafe { queue.launch(&kernel, 1, (buffer,))? };
            queue.finish()
        }));
        Ok(())
    };
    during_a_build: |server, queue, _| {
        assert_lost(server.kill_during(|| queue.context().build(SET)));
        Ok(())
    };
    during_an_allocation: |server, queue, _| {
        let mut new = queue.context().buffer(4)?;
        assert_lost(server.kill_during(|| queue.fill(&mut new, 1u8)));
        Ok(())
    };
    during_a_release: |server, queue, _| {
        let second = queue.context().queue()?;
        server.kill_during(|| drop(second));
        Ok(())
    };
    while_a_context_is_made: |server, queue, _| {
        assert_lost(server.kill_during(|| Context::new(queue.device())?.queue()));
        Ok(())
    };
    while_a_callback_waits: |server, queue, buffer| {
        let (sender, outcome) = mpsc::channel();
        assert_lost(server.kill_during(|| {
            let event = queue.non_blocking().fill(buffer, 2)?;
            event.on_complete(move |outcome| sender.send(outcome).unwrap())?;
            outcome.recv().unwrap()
        }));
        Ok(())
    };
    while_idle_and_then_started_again: |server, queue, _| {
        server.kill();
        wait_until(|| !queue.device().is_usable());
        assert_lost(queue.device().max_compute_units());
        assert_lost(queue.flush());
        // The list now lacks a device, but the other one keeps its server.
        let left = Device::all()?;
        assert_eq!((left.len(), left[0].is_remote(), left[0].server()), (1, true, Some(SERVERS[0])));
        server.start_again();
        Ok(())
    };
}

#[test]
#[ignore = "needs scripts/test-remote"]
fn a_network_that_goes_silent_ends_a_wait() {
    Network::run("loss::a_network_that_goes_silent_ends_a_wait", |network| {
        let context = context_on(SERVERS[1]);
        let (queue, buffer) = (context.queue()?, context.buffer_from(&[1])?);
        network.cut();
        // Either connection may be the first to time out.
        assert_mentions(queue.read(&buffer).unwrap_err(), &["server 127.0.0.1:200", "is lost"]);
        Ok(())
    });
}

#[test]
#[ignore = "needs scripts/test-remote"]
fn a_server_that_is_down_at_the_start_is_named() {
    Network::run("loss::a_server_that_is_down_at_the_start_is_named", |network| {
        network.servers[1].kill();
        assert_mentions(Device::best().unwrap_err(), &SERVERS);
        for command in ["devices", "verify"] {
            assert_mentions(text(&mut clkit(command), 1).1, &[SERVERS[1], "`clkit doctor`"]);
        }
        let findings = &json(&mut clkit("doctor"), 1)["findings"];
        assert_eq!(findings[0]["id"], "remote-server");
        let parts = ["127.0.0.1:20010 cannot be reached", "127.0.0.1:20000 accepts connections"];
        assert_mentions(&findings[0], &parts);

        // The doctor's connection did the other server no harm.
        network.servers[1].start_again();
        text(&mut clkit("devices"), 0);
        Ok(())
    });
}

#[test]
#[ignore = "needs scripts/test-remote"]
fn the_doctor_blames_no_one_server_if_all_answer() {
    Network::run("loss::the_doctor_blames_no_one_server_if_all_answer", |_| {
        let mut doctor = clkit("doctor");
        let (shown, _) = text(doctor.env("POCL_REMOTE1_PARAMETERS", "127.0.0.1:20010/9"), 1);
        assert_mentions(
            shown,
            &["each of its remote servers accepts", "20000 accepts", "20010 accepts"],
        );
        Ok(())
    });
}

#[test]
#[ignore = "needs scripts/test-remote"]
fn run_names_a_server_that_dies_in_a_kernel() {
    Network::run("loss::run_names_a_server_that_dies_in_a_kernel", |_| {
        // On a CPU, a bad address ends the server's process.
        fs::write("k.cl", "kernel void crash(ulong at) { *(global int *)at = 1; }").unwrap();
        let run = "run k.cl -d 127.0.0.1:20010 --global 1 --arg at=8";
        assert_mentions(text(&mut clkit(run), 1).1, &[LOST]);
        Ok(())
    });
}

#[test]
#[ignore = "needs scripts/test-remote"]
fn bench_names_a_server_that_dies_in_a_transfer() {
    Network::run("loss::bench_names_a_server_that_dies_in_a_transfer", |network| {
        let bench = "bench -d 127.0.0.1:20010 upload --size 134217728";
        let (shown, _) = std::thread::scope(|scope| {
            scope.spawn(|| {
                Network::wait_for_traffic(16 << 20);
                network.servers[1].kill();
            });
            text(&mut clkit(bench), 1)
        });
        assert_mentions(shown, &[LOST]);
        Ok(())
    });
}
