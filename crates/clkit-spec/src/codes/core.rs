//! The error codes of the core specification.

use clkit_sys::cl;

use super::entry::Entry;

macro_rules! define_entries {
    ($($name:ident { meaning: $meaning:literal, causes: $causes:expr, hint: $hint:literal, })*) => {
        pub(super) const CORE: &[Entry] = &[$(Entry {
            number: cl::$name,
            name: Some(stringify!($name)),
            meaning: $meaning,
            causes: &$causes,
            hint: $hint,
        }),*];
    };
}

/// Passes the table of core codes to the macro `$define`.
///
/// The table is a macro so that `clkit` can define a documented constant for each code.
#[macro_export]
macro_rules! with_core_codes { ($define:ident) => { $define! {
    CL_DEVICE_NOT_FOUND {
        meaning: "The platform has no device of the type that was asked for",
        causes: [
            "The program asks the first platform for a GPU, and the GPU is on another platform",
            "The program asks for a GPU, and this machine has only a CPU device",
            "The GPU's driver is missing, or a virtual machine, container or remote session hides \
                the GPU",
        ],
        hint: "ask every platform for any type of device (`CL_DEVICE_TYPE_ALL`); if `clkit \
            devices` lists none, install your GPU's driver, or run `clkit setup`",
    }
    CL_DEVICE_NOT_AVAILABLE {
        meaning: "The device exists, but cannot accept work at the moment",
        causes: [
            "Another process holds it in exclusive mode",
            "It was reset, or its driver was updated with no restart",
        ],
        hint: "close the program that has the device to itself, or choose another device",
    }
    CL_COMPILER_NOT_AVAILABLE {
        meaning: "The driver cannot compile source",
        causes: [
            "The driver's compiler library is missing",
            "It is an embedded device that takes only binaries",
        ],
        hint: "reinstall the driver with its compiler, or choose another device",
    }
    CL_MEM_OBJECT_ALLOCATION_FAILURE {
        meaning: "The device has no room for a buffer or image; drivers allocate at first use, so \
            a later call may report this error",
        causes: [
            "The buffers together are larger than the device's memory",
            "A loop makes buffers and never calls `clReleaseMemObject`",
            "Another program is using the memory",
        ],
        hint: "the device's memory is full; drop buffers that you no longer need, or work in \
            smaller pieces",
    }
    CL_OUT_OF_RESOURCES {
        meaning: "The device could not run a command; the fault is often in an earlier kernel",
        causes: [
            "A kernel read or wrote out of bounds",
            "The work-group needs too many registers or too much local memory",
            "A kernel ran so long that the system reset the GPU (about 2 seconds on Windows)",
        ],
        hint: "look for an out-of-bounds access in an earlier kernel \
            (`clkit sanitize -- ./program` finds it), then try a smaller local size or less local memory",
    }
    CL_OUT_OF_HOST_MEMORY {
        meaning: "The driver could not get memory on the host, or could not start",
        causes: [
            "A loop leaks events, buffers or kernels",
            "A 32-bit program has filled its address space",
            "The driver may not open the GPU, which `clkit doctor` shows",
        ],
        hint: "free some of the host's memory, or work in smaller pieces",
    }
    CL_PROFILING_INFO_NOT_AVAILABLE {
        meaning: "The event has no timings",
        causes: [
            "The queue was made without `CL_QUEUE_PROFILING_ENABLE`",
            "The command has not finished",
            "It is a user event",
        ],
        hint: "make the queue with profiling on, and wait for the command first",
    }
    CL_MEM_COPY_OVERLAP {
        meaning: "The source and the destination of a copy overlap",
        causes: ["Both ranges are in one buffer, or in sub-buffers of one, and they overlap"],
        hint: "copy between ranges that do not overlap, or through a second buffer",
    }
    CL_IMAGE_FORMAT_MISMATCH {
        meaning: "The two images of a copy store their pixels differently",
        causes: ["Their channel orders or channel types differ"],
        hint: "give both images the same format",
    }
    CL_IMAGE_FORMAT_NOT_SUPPORTED {
        meaning: "The device does not have this image format",
        causes: [
            "It has three channels, as `CL_RGB` does",
            "The device has it only with other access flags; `clGetSupportedImageFormats` lists \
                them",
        ],
        hint: "choose a format that the device lists; four-channel ones are the most widely \
            supported",
    }
    CL_BUILD_PROGRAM_FAILURE {
        meaning: "The kernel source did not compile; `clkit check FILE` or `clGetProgramBuildInfo` \
            with `CL_PROGRAM_BUILD_LOG` gives the build log",
        causes: [
            "The source has an error, which the build log names",
            "It uses a type or an extension that this device lacks, such as `double`",
            "The host read the file wrongly: a wrong length, no final NUL, or a byte order mark",
        ],
        hint: "start with the first error in the log; later ones often follow from it",
    }
    CL_MAP_FAILURE {
        meaning: "The memory could not be mapped for the host",
        causes: [
            "The region is larger than what the system can pin",
            "Earlier mappings were never unmapped",
        ],
        hint: "map or pin less memory at a time",
    }
    CL_MISALIGNED_SUB_BUFFER_OFFSET {
        meaning: "A sub-buffer starts where the device cannot address it",
        causes: [
            "Its origin is not a multiple of `CL_DEVICE_MEM_BASE_ADDR_ALIGN`, which counts bits",
            "The origin was given in elements, not bytes",
        ],
        hint: "start the sub-buffer at a multiple of the device's base address alignment",
    }
    CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST {
        meaning: "A command that this one waits for has failed",
        causes: ["An earlier kernel crashed", "A user event was given a negative status"],
        hint: "an earlier command failed; wait for each in turn to find it",
    }
    CL_COMPILE_PROGRAM_FAILURE {
        meaning: "`clCompileProgram` could not compile the source",
        causes: [
            "The source has an error, which the build log names",
            "A header that it includes was not passed in",
        ],
        hint: "start with the first error in the log; later ones often follow from it",
    }
    CL_LINKER_NOT_AVAILABLE {
        meaning: "The driver cannot link programs",
        causes: ["It is an embedded device, or the driver's compiler library is missing"],
        hint: "build the program from one source, or choose another device",
    }
    CL_LINK_PROGRAM_FAILURE {
        meaning: "`clLinkProgram` could not join the programs",
        causes: [
            "A function is declared and never defined, or is plain `inline`",
            "Two programs define the same function",
        ],
        hint: "define each function that the log names exactly once",
    }
    CL_DEVICE_PARTITION_FAILED {
        meaning: "The device could not be divided in this way",
        causes: ["The parts do not fit its compute units, or it is divided already"],
        hint: "ask for fewer or smaller sub-devices",
    }
    CL_KERNEL_ARG_INFO_NOT_AVAILABLE {
        meaning: "The driver kept no names or types for the kernel's parameters",
        causes: [
            "The build options lack `-cl-kernel-arg-info`",
            "The program was loaded from a binary",
        ],
        hint: "build the program from source with `-cl-kernel-arg-info`",
    }
    CL_INVALID_VALUE {
        meaning: "An argument, such as a size, an offset or a flag, has a wrong value",
        causes: [
            "An offset plus a size passes the end of the buffer; both count bytes",
            "A pointer is null, a count is 0, or the memory for a query's result is too small",
            "The flags contradict each other, or are newer than the driver",
        ],
        hint: "check the call's sizes, offsets and flags",
    }
    CL_INVALID_DEVICE_TYPE {
        meaning: "The value is not a valid OpenCL device type",
        causes: ["It is 0 or unset, or the arguments are in the wrong order"],
        hint: "ask for a CPU, GPU, accelerator or custom device",
    }
    CL_INVALID_PLATFORM {
        meaning: "The platform handle is not a platform",
        causes: [
            "`clGetPlatformIDs` failed, and its status was not checked",
            "The platform is null, or is missing from the context's properties",
        ],
        hint: "name a platform that the loader lists",
    }
    CL_INVALID_DEVICE {
        meaning: "The device handle is not a device, or not one of this context",
        causes: [
            "`clGetDeviceIDs` failed, and its status was not checked",
            "The context or program was made for another device",
        ],
        hint: "use a device that belongs to the context",
    }
    CL_INVALID_CONTEXT {
        meaning: "The context is not valid, or the call mixes objects of two contexts",
        causes: [
            "`clCreateContext` failed, and its status was not checked",
            "The queue, kernel, buffers or events come from different contexts",
            "The context was released",
        ],
        hint: "make the queue, kernel, buffers and events from one context",
    }
    CL_INVALID_QUEUE_PROPERTIES {
        meaning: "The device does not have a queue property that was asked for",
        causes: ["It has no out-of-order queues", "It has no on-device queues"],
        hint: "ask only for queue properties that the device lists",
    }
    CL_INVALID_COMMAND_QUEUE {
        meaning: "The queue is not usable",
        causes: [
            "An earlier kernel went out of bounds or timed out, which made the queue unusable",
            "Making the queue failed, or it was released",
        ],
        hint: "an earlier kernel has probably crashed the queue; look for an out-of-bounds access \
            with `clkit sanitize -- ./program`",
    }
    CL_INVALID_HOST_PTR {
        meaning: "The host pointer and the memory flags disagree",
        causes: [
            "A pointer was given without `CL_MEM_COPY_HOST_PTR` or `CL_MEM_USE_HOST_PTR`",
            "One of those flags was given with a null pointer",
        ],
        hint: "give host memory exactly when the flags say to use or copy it",
    }
    CL_INVALID_MEM_OBJECT {
        meaning: "What was passed is not a buffer or an image",
        causes: [
            "`clSetKernelArg` got the `cl_mem` or a host array, where it needs the address of the \
                `cl_mem`",
            "`clCreateBuffer` failed, and its status was not checked",
            "The object was released, or the argument's index is wrong",
        ],
        hint: "pass a live buffer or image of the same context",
    }
    CL_INVALID_IMAGE_FORMAT_DESCRIPTOR {
        meaning: "The image format is not valid",
        causes: [
            "The channel order and the channel type do not go together",
            "The format is null, or a field of it is unset",
        ],
        hint: "pair the channel order with a channel type that it allows",
    }
    CL_INVALID_IMAGE_SIZE {
        meaning: "The device cannot hold an image of this size",
        causes: [
            "The width, height or depth is 0, or is above the device's limit",
            "The row pitch does not suit the width",
        ],
        hint: "keep the image within the device's largest width, height and depth",
    }
    CL_INVALID_SAMPLER {
        meaning: "What was passed is not a sampler",
        causes: [
            "`clSetKernelArg` did not get the address of a `cl_sampler`",
            "Making the sampler failed, or it was released",
        ],
        hint: "pass a live sampler of the same context",
    }
    CL_INVALID_BINARY {
        meaning: "The driver cannot load this program binary",
        causes: [
            "Another device or driver version made it",
            "The file is cut short, or was read in text mode",
            "On NVIDIA, the kernel calls an undefined function or takes too much local memory; see \
                the build log",
        ],
        hint: "build from source again; a binary suits only the device and driver that made it",
    }
    CL_INVALID_BUILD_OPTIONS {
        meaning: "The driver refused the build options",
        causes: [
            "An option is another vendor's, such as `-cl-nv-verbose`, or is misspelled",
            "`-cl-std` names a version that the device lacks",
            "A path after `-I` has a space",
        ],
        hint: "check the options' spelling; one vendor's options are refused by the others",
    }
    CL_INVALID_PROGRAM {
        meaning: "The program handle is not a program",
        causes: [
            "`clCreateProgramWithSource` failed, often since the source file was not found",
            "The program was released",
        ],
        hint: "use a live program",
    }
    CL_INVALID_PROGRAM_EXECUTABLE {
        meaning: "The program has not been built for this device",
        causes: [
            "`clBuildProgram` failed, and its status was not checked",
            "It was never called, or was called for another device",
        ],
        hint: "build the program for this device first",
    }
    CL_INVALID_KERNEL_NAME {
        meaning: "The program has no kernel of this name",
        causes: [
            "The name differs in spelling or letter case",
            "The function lacks `__kernel`, or an `#if` leaves it out",
            "The source was empty or cut short when it was read",
        ],
        hint: "check the name, that the function is marked `kernel`, and that every function it \
            calls is defined",
    }
    CL_INVALID_KERNEL_DEFINITION {
        meaning: "The kernel is not the same on each device of the program",
        causes: ["Macros give it different parameters on different devices"],
        hint: "give the kernel the same parameters on every device",
    }
    CL_INVALID_KERNEL {
        meaning: "The kernel handle is not a kernel",
        causes: [
            "`clCreateKernel` failed, and its status was not checked",
            "The kernel was released",
        ],
        hint: "use a live kernel",
    }
    CL_INVALID_ARG_INDEX {
        meaning: "The kernel has no parameter at this index",
        causes: [
            "The host code counts the arguments from 1, not from 0",
            "A parameter was taken out of the kernel, or this is another kernel",
        ],
        hint: "count arguments from 0, and pass no more than the kernel takes",
    }
    CL_INVALID_ARG_VALUE {
        meaning: "The argument does not suit the parameter",
        causes: [
            "A `__local` parameter got a pointer, where it takes a size and `NULL`",
            "A scalar got `NULL`",
            "An image's access flags contradict `read_only` or `write_only`",
        ],
        hint: "pass a buffer for a global pointer, a size for a local one, and a value for the \
            rest",
    }
    CL_INVALID_ARG_SIZE {
        meaning: "The argument and the parameter have different sizes",
        causes: [
            "The size given for a buffer is its length, but must be `sizeof(cl_mem)`",
            "The host's type differs: `size_t` for `int`, `double` for `float`, or Windows's \
                4-byte `long`",
            "A `__local` parameter was given a size of 0",
        ],
        hint: "pass a value of the parameter's exact type",
    }
    CL_INVALID_KERNEL_ARGS {
        meaning: "The kernel was launched with an argument unset",
        causes: [
            "A `clSetKernelArg` is missing, or repeats an index",
            "A `clSetKernelArg` failed, and its status was not checked",
        ],
        hint: "pass one argument for each parameter",
    }
    CL_INVALID_WORK_DIMENSION {
        meaning: "The launch has a number of dimensions that the device lacks",
        causes: ["`work_dim` is 0 or above 3, often since a size was passed in its place"],
        hint: "launch in one, two or three dimensions",
    }
    CL_INVALID_WORK_GROUP_SIZE {
        meaning: "The local size does not suit this launch",
        causes: [
            "The global size is not a multiple of the local size; round it up, and guard the \
                kernel with `if (i < n)`",
            "The product of the local sizes is above `CL_KERNEL_WORK_GROUP_SIZE`",
            "The local size differs from the kernel's `reqd_work_group_size`",
        ],
        hint: "choose a local size that divides the global size and is within the kernel's limit, \
            or give none",
    }
    CL_INVALID_WORK_ITEM_SIZE {
        meaning: "One dimension of the local size is too large",
        causes: [
            "It is above that dimension's `CL_DEVICE_MAX_WORK_ITEM_SIZES`",
            "The sizes are an array of `int`, not of `size_t`",
        ],
        hint: "keep each dimension of the local size within the device's limit",
    }
    CL_INVALID_GLOBAL_OFFSET {
        meaning: "The global offset is out of range",
        causes: ["It is negative or unset", "The device is OpenCL 1.0, where it must be `NULL`"],
        hint: "keep the offset plus the global size within the device's `size_t`",
    }
    CL_INVALID_EVENT_WAIT_LIST {
        meaning: "The list of events to wait for is wrong",
        causes: [
            "Its count and its pointer disagree: one is 0 or null and the other is not",
            "An event in it was released, or was never set",
        ],
        hint: "wait only for live events of the same context",
    }
    CL_INVALID_EVENT {
        meaning: "The event handle is not an event",
        causes: [
            "The call that should have made the event failed, or its event argument was `NULL`",
            "The event was released",
        ],
        hint: "use a live event",
    }
    CL_INVALID_OPERATION {
        meaning: "The call is not allowed on this device, or in this state",
        causes: [
            "The device lacks the feature, such as images, SVM or SPIR-V",
            "The buffer's `CL_MEM_HOST_*` flags forbid the transfer",
            "The program is being built again while it has kernels",
        ],
        hint: "check that the device has the version or extension that this needs",
    }
    CL_INVALID_GL_OBJECT {
        meaning: "OpenCL cannot share this OpenGL object",
        causes: [
            "It has no storage yet, or the texture is incomplete",
            "It belongs to another OpenGL context",
        ],
        hint: "pass a live OpenGL object that has storage",
    }
    CL_INVALID_BUFFER_SIZE {
        meaning: "A buffer cannot have this size",
        causes: [
            "The size is 0, for example because a vector is empty",
            "It is above `CL_DEVICE_MAX_MEM_ALLOC_SIZE`, which can be a quarter of the memory",
            "An `int` overflowed while the size was worked out",
        ],
        hint: "split the data over buffers within the device's largest allocation",
    }
    CL_INVALID_MIP_LEVEL {
        meaning: "The texture cannot be shared at this mipmap level",
        causes: ["The texture lacks that level, or the driver shares only level 0"],
        hint: "use mipmap level 0",
    }
    CL_INVALID_GLOBAL_WORK_SIZE {
        meaning: "The global size is out of range",
        causes: [
            "It is 0 or null",
            "The sizes are an array of `int`, not of `size_t`",
            "It does not fit a 32-bit device's `size_t`",
        ],
        hint: "split the work over several launches",
    }
    CL_INVALID_PROPERTY {
        meaning: "A list of properties is wrong",
        causes: [
            "The list does not end with 0",
            "A property is repeated, or this driver does not know it",
        ],
        hint: "name each property once, and only those that the driver knows",
    }
    CL_INVALID_IMAGE_DESCRIPTOR {
        meaning: "The `cl_image_desc` is wrong",
        causes: [
            "It was not zeroed before it was filled in",
            "It has a pitch but no host pointer",
        ],
        hint: "check the image's type, sizes and pitches",
    }
    CL_INVALID_COMPILER_OPTIONS {
        meaning: "`clCompileProgram` refused its options",
        causes: ["An option is misspelled, is for another vendor's driver, or is a linker option"],
        hint: "check the options' spelling, and leave the linker's to the link step",
    }
    CL_INVALID_LINKER_OPTIONS {
        meaning: "`clLinkProgram` refused its options",
        causes: ["An option is misspelled, or is a compiler option, such as `-D` or `-I`"],
        hint: "check the options' spelling, and leave the compiler's to the compile step",
    }
    CL_INVALID_DEVICE_PARTITION_COUNT {
        meaning: "The device cannot be divided into these counts",
        causes: ["They add up to more compute units than it has, or there are too many"],
        hint: "ask for no more sub-devices or compute units than the device has",
    }
    CL_INVALID_PIPE_SIZE {
        meaning: "A pipe cannot have this size",
        causes: [
            "The packet size or count is 0, or the packet is above \
                `CL_DEVICE_PIPE_MAX_PACKET_SIZE`",
        ],
        hint: "keep the packet size above 0 and within the device's limit",
    }
    CL_INVALID_DEVICE_QUEUE {
        meaning: "A `queue_t` parameter did not get an on-device queue",
        causes: ["The queue was made without `CL_QUEUE_ON_DEVICE`"],
        hint: "pass an on-device queue",
    }
    CL_INVALID_SPEC_ID {
        meaning: "The SPIR-V module has no specialisation constant with this id",
        causes: ["The id is wrong, or the constant was optimised away"],
        hint: "use the id of a specialisation constant in the SPIR-V module",
    }
    CL_MAX_SIZE_RESTRICTION_EXCEEDED {
        meaning: "An argument is larger than the kernel allows for it",
        causes: ["The SPIR-V module limits the parameter with `MaxByteOffset`"],
        hint: "keep the argument within the size that the kernel declares for it",
    }
    CL_PLATFORM_NOT_FOUND_KHR {
        meaning: "The OpenCL loader found no driver; `clkit doctor` says why",
        causes: [
            "No driver is installed; an SDK or a loader is not a driver",
            "The driver is not registered or cannot be loaded, as in many containers and under WSL",
            "The program is 32-bit and the driver 64-bit",
        ],
        hint: "install the OpenCL driver for your GPU, or run `clkit setup` to get one for the CPU",
    }
} } }

with_core_codes!(define_entries);
