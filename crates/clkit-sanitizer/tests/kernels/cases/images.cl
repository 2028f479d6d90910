// Coordinates of images.

const sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
const sampler_t plain = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST;
const sampler_t normalized = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

float red(read_only image2d_t image, sampler_t sampler, int2 at) {
    return read_imagef(image, sampler, at).x;
}

kernel void inside(read_only image2d_t picture, write_only image2d_t canvas, global int *out) {
    int i = get_global_id(0);
    int2 at = (int2)(i % 8, i / 8);
    float sum = red(picture, clamped, at + 3) + red(picture, plain, at);
    sum += read_imagef(picture, normalized, (convert_float2(at) + 0.5f) / get_image_width(picture)).y;
    write_imagef(canvas, at, (float4)(sum));
    out[i] = sum * 255;
}

kernel void outside(read_only image2d_t picture, write_only image2d_t canvas) {
    int i = get_global_id(0);
    int2 at = (int2)(i % 8, i / 8);
    float4 sum = read_imagef(picture, plain, at + (int2)(1, 0)); // image-coordinates: read `picture` at x = 8, but the image's size in x is 8
    sum += read_imagef(picture, plain, at - (int2)(0, 1)); // image-coordinates: at y = -1
    sum += read_imagef(picture, normalized, (float2)(0.5f, 1.5f)); // image-coordinates: at y = 12
    write_imagef(canvas, (int2)(8, 0), sum); // image-coordinates: wrote `canvas` at x = 8
    write_imagef(canvas, at / 2, (float4)(i)); // data-race: a pixel of `canvas`
}
