//! Images and samplers.

use clkit::{
    Access, Addressing, ChannelOrder, ChannelType, Code, Context, ErrorKind, Filter, ImageFormat,
    ImageKind, ImageShape,
};
use clkit_testing::on_each_driver;

use crate::{assert_refused, kernel, run};

fn pixels(len: usize) -> Vec<[u32; 4]> {
    (0..len as u32).map(|i| [i, i + 100, i + 200, i + 300]).collect()
}

/// Each kind but the one over a buffer: its shape, its type, and the coordinates of its last pixel.
fn kinds() -> [(ImageShape, &'static str, &'static str); 5] {
    [
        (5.into(), "image1d_t", "4"),
        (ImageShape::array_1d(5, 3), "image1d_array_t", "(int2)(4, 2)"),
        ([5, 3].into(), "image2d_t", "(int2)(4, 2)"),
        (ImageShape::array_2d([5, 3], 2), "image2d_array_t", "(int4)(4, 2, 1, 0)"),
        ([5, 3, 2].into(), "image3d_t", "(int4)(4, 2, 1, 0)"),
    ]
}

#[test]
fn every_kind_is_transferred_mapped_and_read_by_a_kernel() {
    on_each_driver(|context| {
        let (queue, mut out) = (context.queue()?, context.buffer::<[u32; 4]>(1)?);
        for (shape, name, last) in kinds() {
            let mut data = pixels(shape.size().iter().product());
            let mut image = context.image(ImageFormat::RGBA_UINT32, shape)?;
            assert_eq!(queue.read_image(&image)?, vec![[0; 4]; data.len()], "{shape}");
            queue.write_image(&mut image, &data)?;
            assert_eq!(queue.read_image(&image)?, data, "{shape}");

            let [y, z] = [1, 2].map(|axis| shape.size().get(axis).map_or(0, |len| len - 1));
            let mut mapped = queue.map_image(&mut image)?;
            assert_eq!(mapped.row(y, z)?, &data[data.len() - 5..], "{shape}");
            assert_refused(mapped.row(y + 1, z), Code::CL_INVALID_VALUE, &["has no row"]);
            mapped.row_mut(y, z)?[4][0] = 77;
            drop(mapped);

            let source = format!(
                "kernel void k(read_only {name} image, global uint4 *out) {{ *out = read_imageui(image, {last}); }}"
            );
            run(&queue, &kernel(context, &source)?, (&image, &mut out))?;
            let mut expected = data.pop().unwrap();
            expected[0] = 77;
            assert_eq!(queue.read(&out)?, [expected], "{shape}");
        }
        Ok(())
    });
}

#[test]
fn an_image_over_a_buffer_shares_its_memory() {
    on_each_driver(|context| {
        let (queue, mut buffer) = (context.queue()?, context.buffer::<[u32; 4]>(3)?);
        let mut image = context.image_builder(ImageFormat::RGBA_UINT32).over(&buffer)?;
        assert_eq!((image.shape().kind(), image.shape().size()), (ImageKind::D1Buffer, &[3][..]));
        queue.write(&mut buffer, &pixels(3))?;
        let source = "kernel void k(read_only image1d_buffer_t image, global uint4 *out) { *out = read_imageui(image, 2); }";
        let mut out = context.buffer::<[u32; 4]>(1)?;
        run(&context.queue()?, &kernel(context, source)?, (&image, &mut out))?;
        assert_eq!(queue.read(&out)?, pixels(3)[2..]);

        queue.write_region(image.region(0, 1)?, &[[7; 4]])?;
        queue.copy_region(&out, image.region(1, 1)?)?;
        let expected = [[7; 4], pixels(3)[2], pixels(3)[2]];
        assert_eq!(queue.read(&buffer)?, expected);
        assert_eq!(queue.read_image(&image)?, expected);
        assert_eq!(queue.map_image(&mut image)?.row(0, 0)?, expected);
        assert_refused(
            queue.fill_image(&image, [0u32; 4]),
            Code::CL_INVALID_VALUE,
            &["`Queue::fill`"],
        );
        let over_slice = context.image_builder(image.format()).over(&buffer.slice(1..)?);
        assert_refused(over_slice, Code::CL_INVALID_IMAGE_DESCRIPTOR, &["whole buffer"]);
        Ok(())
    });
}

#[test]
fn a_sampler_decides_what_lies_between_and_beyond() {
    let source =
        "kernel void k(read_only image2d_t in, sampler_t how, float x, write_only image2d_t out) {
        write_imagef(out, (int2)(0, 0), read_imagef(in, how, (float2)(x, 0.5f)));
    }";
    on_each_driver(|context| {
        let (queue, k) = (context.queue()?, kernel(context, source)?);
        let ramp = context.image_from(ImageFormat::RGBA_FLOAT, [2, 1], &[[2.0; 4], [4.0; 4]])?;
        let mut out = context.image(ImageFormat::RGBA_FLOAT, [1, 1])?;
        let builder = || context.sampler_builder();
        for (sampler, x, expected) in [
            (context.sampler()?, 9.0f32, 4.0),
            (builder().filter(Filter::Linear).build()?, 1.0, 3.0),
            (builder().addressing(Addressing::Clamp).build()?, 9.0, 0.0),
            (builder().normalized(true).addressing(Addressing::Repeat).build()?, 1.25, 2.0),
        ] {
            run(&queue, &k, (&ramp, &sampler, x, &mut out))?;
            assert_eq!(queue.read_image(&out)?[0][0], expected, "{sampler:?}");
        }
        let repeating = builder().addressing(Addressing::Repeat).build();
        assert_refused(repeating, Code::CL_INVALID_VALUE, &["normalized"]);
        Ok(())
    });
}

#[test]
fn regions_are_filled_and_copied_to_and_from_buffers() {
    on_each_driver(|context| {
        let queue = context.queue()?;
        let reds = |pixels: Vec<[u32; 4]>| pixels.iter().map(|pixel| pixel[0]).collect::<Vec<_>>();
        let (from, buffer) =
            (context.image(ImageFormat::RGBA_UINT32, [3, 2])?, context.buffer_from(&pixels(7))?);
        let to = context.image(ImageFormat::RGBA_UINT32, [3, 2])?;
        queue.copy_region(&buffer.slice(1..)?, &from)?;
        queue.copy_region(from.region([1, 0], [2, 2])?, to.region([0, 0], [2, 2])?)?;
        queue.fill_image(to.region([2, 1], [1, 1])?, [9u32; 4])?;
        assert_eq!(reds(queue.read_image(&to)?), [2, 3, 0, 5, 6, 9]);
        queue.copy_region(to.region([1, 1], [2, 1])?, &buffer.slice(..2)?)?;
        assert_eq!(reds(queue.read(&buffer)?), [6, 9, 2, 3, 4, 5, 6]);

        let mut page = pixels(6);
        queue.read_region_into(to.region([1, 0], [1, 2])?.in_host([2, 3], [1, 1])?, &mut page)?;
        assert_eq!(reds(page), [0, 1, 2, 3, 4, 6]);
        queue.write_region(to.region([0, 0], [1, 2])?.in_host([2, 3], [1, 0])?, &pixels(6))?;
        assert_eq!(reds(queue.read_image(&to)?), [1, 3, 0, 3, 6, 9]);

        let code = Code::CL_INVALID_VALUE;
        assert_refused(to.region([2, 0], [2, 1]), code, &["[2, 1] at [2, 0]", "[3, 2]"]);
        assert_refused(to.region(0, 1), code, &["as many axes"]);
        assert_refused(queue.fill_image(&to, [1.0; 4]), code, &["`[u32; 4]`"]);
        assert_refused(queue.copy_region(&buffer, &to), code, &["shapes do not match"]);
        assert_refused(queue.copy_region(&to, &to), Code::CL_MEM_COPY_OVERLAP, &[]);
        let [unorm, uint] = [ImageFormat::RGBA_UNORM8, ImageFormat::RGBA_UINT8]
            .map(|format| context.image(format, [1, 1]));
        assert_refused(queue.copy_region(&unorm?, &uint?), Code::CL_IMAGE_FORMAT_MISMATCH, &[]);
        Ok(())
    });
}

#[test]
fn a_wrong_image_is_refused() {
    on_each_driver(|context| {
        let format = ImageFormat::RGBA_UNORM8;
        for size in [[0, 4], [1 << 40, 1], [usize::MAX; 2]] {
            assert_refused(
                context.image(format, size),
                Code::CL_INVALID_IMAGE_SIZE,
                &["from 1 up to"],
            );
        }
        let short = context.image_builder(format).name("photo").copy_of([2, 2], &[[0; 4]; 3]);
        assert_refused(
            short,
            Code::CL_INVALID_VALUE,
            &["image `photo` (2x2 2D, Rgba Unorm8) has 4 pixels, but 3"],
        );
        let listed = context.image_formats(ImageKind::D2, Access::ReadOnly)?;
        assert!(listed.contains(&(ChannelOrder::Rgba, ChannelType::Float)));
        let absent = ImageFormat::<[f32; 3]>::new(ChannelOrder::Srgb, ChannelType::Float)?;
        let error = assert_refused(
            context.image(absent, [1, 1]),
            Code::CL_IMAGE_FORMAT_NOT_SUPPORTED,
            &["Srgb Float"],
        );
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        Ok(())
    });
    let code = Code::CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    assert_refused(
        ImageFormat::<[f32; 3]>::new(ChannelOrder::Rgba, ChannelType::Float),
        code,
        &["`[f32; 4]`"],
    );
    assert_refused(
        ImageFormat::<f32>::new(ChannelOrder::Rgba, ChannelType::Unorm8),
        code,
        &["`[u8; 4]`"],
    );
}

#[test]
fn image_arguments_are_checked() {
    let source =
        "kernel void k(read_only image2d_t in, sampler_t how, write_only image2d_t out) {}";
    on_each_driver(|context| {
        let (queue, k, how) = (context.queue()?, kernel(context, source)?, context.sampler()?);
        let with =
            |access| context.image_builder(ImageFormat::RGBA_FLOAT).access(access).zeroed([2, 2]);
        let (input, output) = (with(Access::ReadOnly)?, with(Access::WriteOnly)?);
        run(&queue, &k, (&input, &how, &output))?;

        let refused =
            |outcome, parts: &[&str]| assert_refused(outcome, Code::CL_INVALID_ARG_VALUE, parts);
        refused(
            run(&queue, &k, (&output, &how, &output)),
            &["`in`", "`read_only image2d_t`", "it is `write_only`"],
        );
        refused(run(&queue, &k, (&input, &how, &input)), &["`out`", "it is `read_only`"]);
        let solid = context.image(ImageFormat::RGBA_FLOAT, [2, 2, 2])?;
        refused(run(&queue, &k, (&solid, &how, &output)), &["2x2x2 3D"]);
        refused(run(&queue, &k, (&context.buffer::<f32>(4)?, &how, &output)), &["pass an `Image`"]);
        refused(run(&queue, &k, (&input, 0, &output)), &["pass a `&Sampler`"]);
        let foreign = Context::new(context.device())?.sampler()?;
        assert_refused(
            run(&queue, &k, (&input, &foreign, &output)),
            Code::CL_INVALID_CONTEXT,
            &["`how`"],
        );
        Ok(())
    });
}
