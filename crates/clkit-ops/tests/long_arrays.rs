//! Operations on more than 2^32 elements.

use clkit::Buffer;
use clkit_ops::{
    Bins, Input, Vector, argmax_to_host, compact_and_count, histogram, inclusive_scan, map, sort,
    sum_to_host,
};

const EACH: usize = (1 << 24) + (1 << 17);
const LEN: usize = 256 * EACH;

#[test]
#[ignore = "it needs a device with 16 GB of memory"]
fn indices_and_counts_pass_32_bits() {
    clkit_testing::on_each_driver(|context| {
        let queue = context.queue()?;
        let two_at = |buffer: &Buffer<u8>, index| queue.read(&buffer.slice(index..index + 2)?);

        // The sums wrap, so each byte occurs equally often.
        let (one, bytes) = (context.buffer_from(&[1u8])?, context.buffer::<u8>(LEN)?);
        inclusive_scan(&queue, Vector::new(&one, LEN).stride(0), &bytes)?;
        assert_eq!(two_at(&bytes, LEN - 2)?, [255, 0]);

        let counts = context.buffer(256)?;
        histogram(&queue, &bytes, Bins::Edges(&[0.0, 255.0]), Vector::new(&counts, 1))?;
        assert_eq!(queue.read(&counts)?[0], LEN as u64);

        let kept = context.buffer(LEN)?;
        assert_eq!(compact_and_count(&queue, &bytes, &bytes, &kept)?, LEN - EACH);
        assert_eq!(two_at(&kept, LEN - EACH - 1)?, [255, 0]);
        drop(kept);

        sort(&queue, &bytes)?;
        for byte in 1..=255 {
            assert_eq!(two_at(&bytes, usize::from(byte) * EACH - 1)?, [byte - 1, byte]);
        }
        histogram(&queue, &bytes, Bins::Indices, &counts)?;
        assert_eq!(queue.read(&counts)?, [EACH as u64; 256]);
        Ok(())
    });
}

#[test]
#[ignore = "it needs a device with 16 GB of memory"]
fn maps_and_reductions_pass_32_bits() {
    clkit_testing::on_each_driver(|context| {
        let (queue, bytes) = (context.queue()?, context.buffer::<u8>(LEN)?);
        queue.write(&mut bytes.slice(LEN - 1..)?, &[5])?;
        map(&queue, "x + 2", &[Input::vector("x", &bytes)], &bytes)?;
        assert_eq!(sum_to_host(&queue, &bytes)?, 2 * LEN as u64 + 5);
        assert_eq!(argmax_to_host(&queue, &bytes)?, LEN as u64 - 1);
        Ok(())
    });
}
