//! Streams data through a kernel in chunks, so that upload, kernel and download overlap.

use clkit::{Context, Device, Out};

const SOURCE: &str = "
    kernel void scale_and_add(float a, global const float *x, global const float *y, global float *out) {
        size_t i = get_global_id(0);
        out[i] = a * x[i] + y[i];
    }";

fn main() -> clkit::Result<()> {
    let context = Context::new(&Device::best()?)?;
    let queue = context.queue()?;
    let kernel = context.build(SOURCE)?.kernel("scale_and_add")?;

    let len = 8 << 20;
    let x: Vec<f32> = (0..len).map(|i| (i % 1000) as f32).collect();
    let (y, mut out) = (vec![0.5f32; len], vec![0.0f32; len]);
    let mut chunks = 0;
    // The device holds three chunks at a time, however long the slices are.
    queue.stream().chunk_len(1 << 20).run((&x, &y, Out(&mut out)), |range, (x, y, mut out)| {
        chunks += 1;
        // SAFETY: each work-item has its own element of each buffer.
        unsafe { queue.launch(&kernel, range.len(), (2.0f32, &x, &y, &mut out)) }
    })?;

    assert!(out.iter().zip(&x).all(|(&out, &x)| out == 2.0 * x + 0.5));
    println!("{len} elements in {chunks} chunks");
    Ok(())
}
