//! The catalogue of OpenCL status codes.

use std::fmt;

use clkit_sys::cl;

/// An OpenCL error code, such as `CL_INVALID_WORK_GROUP_SIZE (-54)`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Code(i32);

macro_rules! catalogue {
    ($($constant:ident: $hint:literal,)*) => {
        impl Code {$(
            #[doc = concat!("The usual remedy: ", $hint, ".")]
            pub const $constant: Self = Self(cl::$constant);
        )*}

        const CATALOGUE: &[(Code, &str, &str)] =
            &[$((Code::$constant, stringify!($constant), $hint)),*];
    };
}

catalogue! {
    CL_DEVICE_NOT_FOUND: "install the OpenCL driver for your GPU, or run `clkit setup` to get one for the CPU",
    CL_DEVICE_NOT_AVAILABLE: "close the program that has the device to itself, or choose another device",
    CL_COMPILER_NOT_AVAILABLE: "reinstall the driver with its compiler, or choose another device",
    CL_MEM_OBJECT_ALLOCATION_FAILURE: "the device's memory is full; drop buffers that you no longer need, or work in smaller pieces",
    CL_OUT_OF_RESOURCES: "look for an out-of-bounds access in an earlier kernel (`oclgrind ./program` finds it), then try a smaller local size or less local memory",
    CL_OUT_OF_HOST_MEMORY: "free some of the host's memory, or work in smaller pieces",
    CL_PROFILING_INFO_NOT_AVAILABLE: "make the queue with profiling on, and wait for the command first",
    CL_MEM_COPY_OVERLAP: "copy between ranges that do not overlap, or through a second buffer",
    CL_IMAGE_FORMAT_MISMATCH: "give both images the same format",
    CL_IMAGE_FORMAT_NOT_SUPPORTED: "choose a format that the device lists; four-channel ones are the most widely supported",
    CL_BUILD_PROGRAM_FAILURE: "mend the first error in the log; later ones often follow from it",
    CL_MAP_FAILURE: "map or pin less memory at a time",
    CL_MISALIGNED_SUB_BUFFER_OFFSET: "start the sub-buffer at a multiple of the device's base address alignment",
    CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: "an earlier command failed; wait for each in turn to find it",
    CL_COMPILE_PROGRAM_FAILURE: "mend the first error in the log; later ones often follow from it",
    CL_LINKER_NOT_AVAILABLE: "build the program from one source, or choose another device",
    CL_LINK_PROGRAM_FAILURE: "define each function that the log names exactly once",
    CL_DEVICE_PARTITION_FAILED: "ask for fewer or smaller sub-devices",
    CL_KERNEL_ARG_INFO_NOT_AVAILABLE: "build the program from source with `-cl-kernel-arg-info`",
    CL_INVALID_VALUE: "check the call's sizes, offsets and flags",
    CL_INVALID_DEVICE_TYPE: "ask for a CPU, GPU, accelerator or custom device",
    CL_INVALID_PLATFORM: "name a platform that the loader lists",
    CL_INVALID_DEVICE: "use a device that belongs to the context",
    CL_INVALID_CONTEXT: "make the queue, kernel, buffers and events from one context",
    CL_INVALID_QUEUE_PROPERTIES: "ask only for queue properties that the device lists",
    CL_INVALID_COMMAND_QUEUE: "an earlier kernel has probably crashed the queue; look for an out-of-bounds access with `oclgrind ./program`",
    CL_INVALID_HOST_PTR: "give host memory exactly when the flags say to use or copy it",
    CL_INVALID_MEM_OBJECT: "pass a live buffer or image of the same context",
    CL_INVALID_IMAGE_FORMAT_DESCRIPTOR: "pair the channel order with a channel type that it allows",
    CL_INVALID_IMAGE_SIZE: "keep the image within the device's largest width, height and depth",
    CL_INVALID_SAMPLER: "pass a live sampler of the same context",
    CL_INVALID_BINARY: "build from source again; a binary suits only the device and driver that made it",
    CL_INVALID_BUILD_OPTIONS: "check the options' spelling; one vendor's options are refused by the others",
    CL_INVALID_PROGRAM: "use a live program",
    CL_INVALID_PROGRAM_EXECUTABLE: "build the program for this device first",
    CL_INVALID_KERNEL_NAME: "check the name, that the function is marked `kernel`, and that every function it calls is defined",
    CL_INVALID_KERNEL_DEFINITION: "give the kernel the same parameters on every device",
    CL_INVALID_KERNEL: "use a live kernel",
    CL_INVALID_ARG_INDEX: "count arguments from 0, and pass no more than the kernel takes",
    CL_INVALID_ARG_VALUE: "pass a buffer for a global pointer, a size for a local one, and a value for the rest",
    CL_INVALID_ARG_SIZE: "pass a value of the parameter's exact type",
    CL_INVALID_KERNEL_ARGS: "pass one argument for each parameter",
    CL_INVALID_WORK_DIMENSION: "launch in one, two or three dimensions",
    CL_INVALID_WORK_GROUP_SIZE: "choose a local size that divides the global size and is within the kernel's limit, or give none",
    CL_INVALID_WORK_ITEM_SIZE: "keep each dimension of the local size within the device's limit",
    CL_INVALID_GLOBAL_OFFSET: "keep the offset plus the global size within the device's `size_t`",
    CL_INVALID_EVENT_WAIT_LIST: "wait only for live events of the same context",
    CL_INVALID_EVENT: "use a live event",
    CL_INVALID_OPERATION: "check that the device has the version or extension that this needs",
    CL_INVALID_GL_OBJECT: "pass a live OpenGL object that has storage",
    CL_INVALID_BUFFER_SIZE: "split the data over buffers within the device's largest allocation",
    CL_INVALID_MIP_LEVEL: "use mipmap level 0",
    CL_INVALID_GLOBAL_WORK_SIZE: "split the work over several launches",
    CL_INVALID_PROPERTY: "name each property once, and only those that the driver knows",
    CL_INVALID_IMAGE_DESCRIPTOR: "check the image's type, sizes and pitches",
    CL_INVALID_COMPILER_OPTIONS: "check the options' spelling, and leave the linker's to the link step",
    CL_INVALID_LINKER_OPTIONS: "check the options' spelling, and leave the compiler's to the compile step",
    CL_INVALID_DEVICE_PARTITION_COUNT: "ask for no more sub-devices or compute units than the device has",
    CL_INVALID_PIPE_SIZE: "keep the packet size above 0 and within the device's limit",
    CL_INVALID_DEVICE_QUEUE: "pass an on-device queue",
    CL_INVALID_SPEC_ID: "use the id of a specialisation constant in the SPIR-V module",
    CL_MAX_SIZE_RESTRICTION_EXCEEDED: "keep the argument within the size that the kernel declares for it",
    CL_PLATFORM_NOT_FOUND_KHR: "install the OpenCL driver for your GPU, or run `clkit setup` to get one for the CPU",
}

impl Code {
    /// The code with this number, known or not.
    pub const fn from_number(number: i32) -> Self {
        Self(number)
    }

    /// Its number, such as -54.
    pub const fn number(self) -> i32 {
        self.0
    }

    /// Its name in the C API; `None` for a vendor's own code.
    pub fn name(self) -> Option<&'static str> {
        self.entry().map(|&(_, name, _)| name)
    }

    pub(crate) fn hint(self) -> &'static str {
        const UNLISTED: &str = "this is a vendor's own code; NVIDIA's -9999 means that a kernel \
            went out of bounds, which `oclgrind ./program` can find";
        self.entry().map_or(UNLISTED, |&(_, _, hint)| hint)
    }

    fn entry(self) -> Option<&'static (Code, &'static str, &'static str)> {
        CATALOGUE.iter().find(|(code, ..)| *code == self)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name().unwrap_or("OpenCL error"), self.0)
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_core_code_has_a_name() {
        for number in (-19..=-1).chain(-72..=-30) {
            assert!(Code::from_number(number).name().is_some(), "{number}");
        }
        assert_eq!(Code::from_number(-54).to_string(), "CL_INVALID_WORK_GROUP_SIZE (-54)");
        assert_eq!(Code::from_number(-9999).to_string(), "OpenCL error (-9999)");
    }
}
