//! The parts of the library that work differently on a remote device, while both servers work.

use clkit::{Context, Device, ErrorKind};
use clkit_ops::{Vector, sum_to_host};

use super::network::SERVERS;
use super::{Network, context_on};

#[test]
#[ignore = "needs scripts/test-remote"]
fn data_reaches_a_server_and_comes_back() {
    Network::run("library::data_reaches_a_server_and_comes_back", |_| {
        let context = context_on(SERVERS[1]);
        let (queue, values) = (context.queue()?, Vec::from_iter(0..12));
        let mut buffer = context.buffer::<i32>(12)?;
        assert_eq!(queue.read(&buffer)?, [0; 12]);
        queue.write(&mut buffer, &values)?;
        assert_eq!(queue.read(&buffer.slice(3..5)?)?, [3, 4]);
        assert_eq!(queue.map(&buffer)?.as_slice()?, values);

        queue.write_region(buffer.region([4, 3], [1, 1], [2, 2])?, &[-1, -2, -3, -4])?;
        assert_eq!(queue.read_region(buffer.region([4, 3], [2, 0], [1, 3])?)?, [2, -2, -4]);
        let mut pinned = context.pinned(12)?;
        queue.non_blocking().read_pinned(&buffer, &mut pinned)?;
        assert_eq!(pinned.as_slice()?, [0, 1, 2, 3, 4, -1, -2, 7, 8, -3, -4, 11]);
        Ok(())
    });
}

#[test]
#[ignore = "needs scripts/test-remote"]
fn a_slice_is_refused_if_a_kernel_would_get_other_elements() {
    Network::run("library::a_slice_is_refused_if_a_kernel_would_get_other_elements", |_| {
        let context = context_on(SERVERS[0]);
        let (queue, x) =
            (context.queue()?, context.buffer_from(&[[1f32; 256], [2.0; 256]].concat())?);
        assert_eq!(sum_to_host(&queue, &x.slice(..256)?)?, 256.0);
        assert_eq!(sum_to_host(&queue, Vector::new(&x, 256).offset(256))?, 512.0);
        let error = sum_to_host(&queue, &x.slice(256..)?).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
        Ok(())
    });
}

#[test]
#[ignore = "needs scripts/test-remote"]
fn one_context_shares_a_buffer_between_servers() {
    Network::run("library::one_context_shares_a_buffer_between_servers", |_| {
        let devices = Device::all()?;
        let context = Context::from_devices(&devices)?;
        let (first, second) = (context.queue_on(&devices[0])?, context.queue_on(&devices[1])?);
        let mut buffer = context.buffer::<u32>(100)?;
        first.fill(&mut buffer, 7)?;
        second.fill(&mut buffer.slice(50..)?, 8)?;
        assert_eq!(first.read(&buffer)?, [[7; 50], [8; 50]].concat());
        Ok(())
    });
}
