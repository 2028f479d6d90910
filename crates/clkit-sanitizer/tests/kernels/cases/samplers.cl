// A sampler that the host has made.

kernel void given(read_only image2d_t picture, sampler_t unsafe_sampler, global float4 *out) {
    int i = get_global_id(0);
    if (i < 9) out[i] = read_imagef(picture, unsafe_sampler, (int2)(i, 0)); // image-coordinates: at x = 8
}
