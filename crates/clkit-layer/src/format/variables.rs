//! The environment variables through which the command tells the library what to do.

/// The folder for the records. Without it, the library only passes calls on.
pub const RECORDS: &str = "CLKIT_LAYER_RECORDS";
/// Set for `sanitize`. Without it, the library times commands.
pub const SANITIZE: &str = "CLKIT_LAYER_SANITIZE";
/// The value of [`SANITIZE`] that makes the library check calls. With any other, it only records them.
pub const CHECK_CALLS: &str = "api";
/// Set if the command checks kernels. The library then asks it about each launch.
pub const KERNELS: &str = "CLKIT_LAYER_KERNELS";
/// The loader that gets the calls while the library stands in for it.
pub const LOADER: &str = "CLKIT_LAYER_LOADER";
/// A copy of `OPENCL_LAYERS`, which ocl-icd damages as it reads it.
pub const LAYERS: &str = "CLKIT_LAYER_LAYERS";
/// The library of the only driver that the program may see.
pub const DRIVER: &str = "CLKIT_LAYER_DRIVER";
/// The only device that the program may see, as three lines: its platform's name, its own name, and
/// how many devices with both of these names come before it.
pub const DEVICE: &str = "CLKIT_LAYER_DEVICE";
/// The launch to capture, as its number from 1, a colon, and the kernel's name.
pub const CAPTURE: &str = "CLKIT_LAYER_CAPTURE";

/// All of the variables.
pub const ALL: &[&str] = &[RECORDS, SANITIZE, KERNELS, LOADER, LAYERS, DRIVER, DEVICE, CAPTURE];
