//! The device's properties, and the default sizes that follow from them.
//!
//! The sizes never depend on a timing, so two runs on one device can be compared.

use clkit::{Device, DeviceType, Result};
use serde::{Deserialize, Serialize};

const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// The properties that the report needs.
#[derive(Serialize, Deserialize)]
pub(crate) struct DeviceFacts {
    pub(crate) driver_version: String,
    pub(crate) compute_units: u32,
    pub(crate) clock_mhz: u32,
    /// NVIDIA's compute capability, as its major and minor number.
    pub(crate) compute_capability: Option<(u32, u32)>,
}

impl DeviceFacts {
    pub(super) fn of(device: &Device) -> Result<Self> {
        let capability = device.compute_capability().ok().flatten();
        Ok(Self {
            driver_version: device.driver_version()?,
            compute_units: device.max_compute_units()?,
            clock_mhz: device.max_clock_frequency()?,
            compute_capability: capability.map(|version| (version.major, version.minor)),
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum DeviceClass {
    /// A program that interprets kernels, such as Oclgrind.
    Simulator,
    /// A CPU that is driven like a GPU, for example by llvmpipe.
    Emulator,
    Cpu,
    SmallGpu,
    LargeGpu,
    ServerGpu,
}

pub(super) struct Hardware {
    pub(super) class: DeviceClass,
    pub(super) compute_units: usize,
    pub(super) memory: u64,
    pub(super) largest_buffer: u64,
    cache_bytes: u64,
}

impl Hardware {
    pub(super) fn of(device: &Device) -> Result<Self> {
        let (kind, memory) = (device.device_type(), device.global_mem_size()?);
        // OpenCL 1.0 has neither property.
        let has_vectors = device.native_vector_width_float().map_or(true, |width| width > 1);
        let is_integrated = device.host_unified_memory().unwrap_or(false);
        let class = match kind.contains(DeviceType::CPU) {
            true if kind.contains(DeviceType::GPU) => DeviceClass::Simulator,
            _ if device.name().contains("llvmpipe") => DeviceClass::Emulator,
            true if has_vectors => DeviceClass::Cpu,
            true => DeviceClass::Emulator,
            false if is_integrated || memory < 5 * GIB => DeviceClass::SmallGpu,
            false if memory < 30 * GIB => DeviceClass::LargeGpu,
            false => DeviceClass::ServerGpu,
        };
        Ok(Self {
            class,
            compute_units: device.max_compute_units()?.max(1) as usize,
            memory,
            largest_buffer: device.max_mem_alloc_size()?.min(isize::MAX as u64 / 4),
            cache_bytes: device.global_mem_cache_size()?,
        })
    }

    pub(super) fn is_gpu(&self) -> bool {
        matches!(self.class, DeviceClass::SmallGpu | DeviceClass::LargeGpu | DeviceClass::ServerGpu)
    }

    /// This is far more than any cache, if the memory allows. GPUs report a small cache or none, so
    /// their class decides the size.
    pub(super) fn memory_benchmark_bytes(&self) -> usize {
        self.size_that_fits(match self.class {
            DeviceClass::Simulator => MIB / 16,
            DeviceClass::Emulator => 128 * MIB,
            DeviceClass::Cpu => (8 * self.cache_bytes).clamp(512 * MIB, 4 * GIB),
            DeviceClass::SmallGpu => 512 * MIB,
            DeviceClass::LargeGpu => 2 * GIB,
            DeviceClass::ServerGpu => 4 * GIB,
        })
    }

    /// The side of a square matrix of floats. Two such matrices fit in the size of a memory
    /// benchmark.
    pub(super) fn memory_matrix_rows(&self) -> usize {
        1 << (self.memory_benchmark_bytes() / 8).isqrt().max(1).ilog2()
    }

    /// A sort makes many passes over its keys, so it gets fewer than a memory benchmark would.
    pub(super) fn sort_keys(&self) -> usize {
        self.memory_benchmark_bytes() / if self.is_gpu() { 64 } else { 128 }
    }

    /// The size of one transfer. A two-way transfer needs four times this much, because a device
    /// may count pinned memory as its own.
    pub(super) fn transfer_bytes(&self) -> usize {
        let wanted = if self.class == DeviceClass::Simulator { MIB / 16 } else { 256 * MIB };
        self.size_that_fits(wanted.min(self.memory / 8))
    }

    /// One multiply must end well before a display's watchdog stops it. Most GPUs are slow at
    /// `f64`.
    pub(super) fn matrix_rows(&self, is_f64: bool) -> usize {
        let wanted = match self.class {
            DeviceClass::Simulator => 16,
            DeviceClass::Emulator => 256,
            DeviceClass::Cpu if self.compute_units >= 16 => 2048,
            DeviceClass::Cpu | DeviceClass::SmallGpu => 1024,
            DeviceClass::LargeGpu if is_f64 => 2048,
            DeviceClass::LargeGpu | DeviceClass::ServerGpu => 4096,
        };
        let elements = self.size_that_fits(u64::MAX) / 2 / size_of::<f64>();
        wanted.min(1 << elements.isqrt().max(1).ilog2())
    }

    /// The largest power of two up to `wanted` bytes that leaves most of the memory free.
    fn size_that_fits(&self, wanted: u64) -> usize {
        1 << wanted.min(self.largest_buffer).min(self.memory / 4).max(1).ilog2()
    }
}
