//! The ways in which drivers differ from the specification, and that the library works around.

use crate::{Device, Version};

/// The name of PoCL's platform.
pub(crate) const POCL: &str = "Portable Computing Language";

/// How one platform differs from the specification.
#[derive(Clone, Copy)]
pub(crate) struct Quirks {
    /// Calls from two threads at once are not safe. OpenCL 1.0 never promised that they are.
    pub single_threaded: bool,
    /// `clFinish` may return at once if everything has been flushed already.
    pub finish_skips_flushed_work: bool,
    /// A kernel keeps its last buffers alive.
    pub retains_arguments: bool,
    /// Commands run inside the call that flushes them. That call never returns if a command waits
    /// for an incomplete user event.
    pub runs_when_flushed: bool,
    /// Releasing a sub-buffer can crash a command that is being issued on its parent.
    pub races_on_sub_buffer_release: bool,
    /// Objects can be linked only if they were compiled to the same version of SPIR-V.
    pub links_one_spirv_version: bool,
    /// A transfer to or from a CPU is one call of glibc's `memcpy` for x86-64, which is slow at some
    /// addresses.
    pub transfers_by_memcpy: bool,
    /// A fill counts its patterns in an `int`, from the start of the buffer. Past that, it silently
    /// fills other places, crashes or hangs.
    pub fills_count_in_32_bits: bool,
}

impl Quirks {
    pub(crate) fn of(platform_name: &str, version: Version) -> Self {
        Self {
            single_threaded: version < Version::new(1, 1) || platform_name == "Oclgrind",
            finish_skips_flushed_work: platform_name == "rusticl",
            retains_arguments: platform_name == "rusticl",
            runs_when_flushed: platform_name == "Oclgrind",
            races_on_sub_buffer_release: platform_name == POCL,
            links_one_spirv_version: platform_name == "rusticl",
            transfers_by_memcpy: platform_name == POCL
                && cfg!(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu")),
            fills_count_in_32_bits: platform_name == "NVIDIA CUDA",
        }
    }

    /// Whether a fill with a pattern of `width` bytes is right up to byte `end` of its allocation.
    pub(crate) fn fills_reach(&self, end: usize, width: usize) -> bool {
        !self.fills_count_in_32_bits || end / width <= i32::MAX as usize
    }
}

/// Whether a device with this `CL_DEVICE_VERSION` belongs to a server of PoCL-Remote. All else that
/// it reports is what the server's own driver says.
pub(crate) fn is_remote(device_version: &str) -> bool {
    device_version.contains(" HSTR: pocl-remote")
}

/// Whether the device is a graphics driver's software fallback. It is slower than a CPU driver,
/// whatever type it reports.
pub(crate) fn is_software_renderer(device_name: &str) -> bool {
    ["llvmpipe", "Microsoft Basic Render", "SwiftShader"]
        .iter()
        .any(|name| device_name.contains(name))
}

/// Whether kernels get the start of a sub-buffer's parent, and not that of the sub-buffer. They
/// then use the wrong elements, with no error.
pub(crate) fn ignores_sub_buffer_origin(device: &Device) -> bool {
    device.is_remote()
}
