//! Blurs a picture of a square, with a sampler that deals with the edges.

use clkit::{Context, Device, ImageFormat};

const SOURCE: &str = "
    kernel void blur(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {
        int2 centre = (int2)(get_global_id(0), get_global_id(1));
        float4 sum = 0;
        for (int y = -1; y <= 1; y++)
            for (int x = -1; x <= 1; x++)
                sum += read_imagef(in, sampler, centre + (int2)(x, y));
        write_imagef(out, centre, sum / 9);
    }";

const SIDE: usize = 7;

fn main() -> clkit::Result<()> {
    let context = Context::new(&Device::best()?)?;
    let queue = context.queue()?;
    let blur = context.build(SOURCE)?.kernel("blur")?;

    let inside = |at: usize| (2..5).contains(&at);
    let shade = |i| if inside(i % SIDE) && inside(i / SIDE) { [255; 4] } else { [0, 0, 0, 255] };
    let pixels: Vec<[u8; 4]> = (0..SIDE * SIDE).map(shade).collect();
    let sharp = context.image_from(ImageFormat::RGBA_UNORM8, [SIDE, SIDE], &pixels)?;
    let mut blurred = context.image(ImageFormat::RGBA_UNORM8, [SIDE, SIDE])?;
    // SAFETY: each work-item writes its own pixel, and the sampler keeps reads inside the image.
    unsafe { queue.launch(&blur, [SIDE, SIDE], (&sharp, &context.sampler()?, &mut blurred))? };

    for row in queue.read_image(&blurred)?.chunks(SIDE) {
        row.iter().for_each(|[red, ..]| print!("{red:4}"));
        println!();
    }
    Ok(())
}
