//! Faults that a GPU's driver reports while a kernel runs, most of them in `dmesg`.
//!
//! The program gets one of a few status codes for all of them, so only these lines tell them apart.

use clkit::Code;
use clkit_host::template;

use super::rule::{Rule, Stage, When};

/// The defaults for a fault that stops a running kernel.
const FAULT: Rule = Rule {
    explains: &[Code::CL_OUT_OF_RESOURCES, Code::from_number(-9999)],
    hides: &["gpu-fault", "gpu-report"],
    when: When::NotFromDesktop,
    ..Rule::at(Stage::Run)
};

pub(super) const RULES: &[Rule] = &[
    Rule {
        id: "misaligned",
        name: template!("a kernel used a misaligned address"),
        patterns: &[
            r"(Xid|Warp Exception).*Misaligned Address",
            r"Invalid memory (load|store).*not aligned|Unaligned address on \w",
        ],
        meaning: template!(
            "A value's address must be a multiple of its size, such as 16 bytes for a `float4`"
        ),
        causes: &[
            template!(
                "The kernel casts a pointer to a wider type, as in `*(global uint *)(bytes + 1)` \
                or `*(global float4 *)(floats + 1)`"
            ),
            template!("The data is in a packed struct, or in a `char` array with no alignment"),
        ],
        fix: template!(
            "Use `vloadN` and `vstoreN` on the original pointer, or align the data, for example \
            with `__attribute__((aligned(16)))`; `clkit run --sanitize` shows the line"
        ),
        ..FAULT
    },
    Rule {
        id: "out-of-bounds",
        name: template!("a kernel went out of bounds"),
        patterns: &[
            r"Invalid (read|write) of size \d+ at (global|local|private|constant) memory",
            r"illegal read or write to a buffer",
            r"Index \(-?\d+\) exceeds static array size",
            r"Memory access fault by GPU node|HSA_STATUS_ERROR_MEMORY_(APERTURE_VIOLATION|FAULT)",
        ],
        meaning: template!("A work-item touched memory outside its buffer"),
        causes: &[
            template!(
                "The global size is larger than the data, and the kernel has no `if (i < n)`"
            ),
            template!("A buffer was sized in elements, not bytes"),
        ],
        fix: template!("Check the index against the length; `clkit run --sanitize` shows the line"),
        hides: &["gpu-fault", "gpu-report", "gpu-page-fault", "uninitialized"],
        ..FAULT
    },
    Rule {
        id: "local-out-of-bounds",
        name: template!("a kernel went outside its local or private memory"),
        patterns: &[r"(Xid|Warp Exception).*Out Of Range Address"],
        meaning: template!("The GPU stopped the kernel at an address that is not the kernel's own"),
        causes: &[
            template!("An index into a `__local` or private array is too large, or is negative"),
            template!("The size of a `__local` argument was given in elements, not bytes"),
            template!("The driver's compiler made wrong code, if `clkit sanitize` finds nothing"),
        ],
        fix: template!(
            "Check those arrays against the local size; `clkit sanitize -- ./program` or \
            `clkit run --sanitize` shows the line"
        ),
        ..FAULT
    },
    Rule {
        id: "gpu-page-fault",
        name: template!("the GPU used an address that has no memory"),
        patterns: &[
            r"\bXid (\([^)]*\))?'31\b|\bXid.*MMU Fault",
            r"amdgpu.*(page fault|GPU fault detected)|VM_L2_PROTECTION_FAULT_STATUS",
            r"Segmentation fault from GPU|FATAL: Unexpected page fault from GPU",
        ],
        meaning: template!("The driver stopped the process that the line names"),
        causes: &[
            template!("A kernel read or wrote outside a buffer, or its index overflowed"),
            template!("A buffer or its host memory was freed while a kernel used it"),
            template!("The driver or the GPU is faulty, if correct programs fail too"),
        ],
        fix: template!(
            "Check each index against its buffer's length; `clkit sanitize -- ./program` or \
            `clkit run --sanitize` shows the line"
        ),
        hides: &["gpu-fault", "gpu-report", "gpu-timeout"],
        ..FAULT
    },
    Rule {
        id: "gpu-timeout",
        name: template!("the GPU stopped answering, and was reset"),
        patterns: &[
            r"\bXid (\([^)]*\))?'(8|109)\b",
            r"amdgpu.*ring [\w.]+ timeout|HW Exception by GPU node.*GPU Hang",
            r"GPU HANG: ecode|context reset due to GPU hang|Resetting \w+ for preemption time",
            r"Display driver \w+ stopped responding|显示器?驱动程序 \w+ 已?停止响应",
        ],
        meaning: template!(
            "The system resets a GPU that is busy with one command for too long (about 2 seconds \
            on Windows)"
        ),
        causes: &[
            template!("One launch does too much work"),
            template!("A loop never ends, or not all work-items reach a `barrier`"),
            template!("The driver is faulty, if short kernels fail too"),
        ],
        fix: template!(
            "Split the work into shorter launches, and check the loops; `clkit verify` shows \
            whether short kernels work"
        ),
        ..FAULT
    },
    Rule {
        id: "gpu-hardware",
        name: template!("the GPU or its firmware failed"),
        patterns: &[
            r"\bXid (\([^)]*\))?'(48|62|64|74|79|95|119|120|140)\b|GPU has fallen off the bus",
        ],
        meaning: template!("This Xid number is about the card, and not about a kernel's code"),
        causes: &[
            template!("The card lost its power or its PCIe link, or is too hot (Xid 79)"),
            template!("The card's memory has errors (Xid 48, 64, 95 and 140)"),
            template!("The firmware or the driver has a fault (Xid 62, 119 and 120)"),
        ],
        fix: template!(
            "Restart the machine, remove any overclocking, and check the power cables and the \
            cooling; if it happens again, update the driver or have the card tested"
        ),
        // A card that fails stops every program.
        when: When::Always,
        ..FAULT
    },
    Rule {
        id: "gpu-fault",
        name: template!("NVIDIA's driver reported a fault (Xid)"),
        patterns: &[r"NVRM: Xid (\([^)]*\))?'(?<name>13|43)\b"],
        meaning: template!("The GPU reported an error, but this line does not show the cause"),
        causes: &[
            template!("A kernel did something illegal"),
            template!("The driver or the GPU is faulty, if correct programs fail too"),
        ],
        fix: template!(
            "Give `clkit explain` all lines of `sudo dmesg | grep Xid`, as the first one matters \
            most; `clkit sanitize -- ./program` checks the kernels, and `clkit verify` checks \
            the GPU"
        ),
        hides: &["gpu-report"],
        ..FAULT
    },
    Rule {
        id: "gpu-report",
        name: template!("the GPU's driver reported something that may be unrelated"),
        patterns: &[r"NVRM: Xid (\([^)]*\))?'(?<name>\d+)", r"amdgpu.*page fault|GPU HANG: ecode"],
        meaning: template!("Nothing in this line ties it to an OpenCL program"),
        causes: &[
            template!("It is about another program, such as the desktop or a browser"),
            template!("It is about the display, or about an error that the driver has corrected"),
            template!("It is the cause, if it appears each time that the program fails"),
        ],
        fix: template!(
            "Run `sudo dmesg -w` while the program fails, and give `clkit explain` only the new \
            lines; NVIDIA's document \"Xid Errors\" lists the numbers"
        ),
        ..Rule::at(Stage::Background)
    },
    Rule {
        id: "device-memory",
        name: template!("the job needs more device memory than can be allocated"),
        patterns: &[
            r"(not enough|insufficient|out of) (allocatable |free )?(device|GPU|video) memory",
            r"(exceeds|larger than|greater than).*(MAX_MEM_ALLOC_SIZE|max\w* (memory )?alloc)",
            r"显存不足",
        ],
        when: When::LogShows(r"opencl|hashcat|(?-i:\bCL_[A-Z]|\bcl[A-Z])"),
        meaning: template!(
            "The device limits all buffers together, and also each single buffer, often to a \
            quarter of its memory"
        ),
        causes: &[
            template!("The job is too large for this device"),
            template!("Another program is using the memory"),
        ],
        fix: template!(
            "Make the job or its batches smaller, close other programs that use the GPU, or choose \
            a device with more memory; `clkit info` shows both limits"
        ),
        explains: &[Code::CL_MEM_OBJECT_ALLOCATION_FAILURE, Code::CL_INVALID_BUFFER_SIZE],
        ..Rule::at(Stage::Run)
    },
];
