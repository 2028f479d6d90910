//! What the sanitizer needs from a driver.

use clkit_host::message::Message;

/// An OpenCL object in the process that has the driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Handle(pub u64);

impl Handle {
    /// A null pointer.
    pub const NULL: Self = Self(0);
}

/// A call that the driver has refused.
#[derive(Debug)]
pub struct DeviceError(pub Message);

impl From<DeviceError> for Box<dyn std::error::Error> {
    fn from(DeviceError(message): DeviceError) -> Self {
        message.english().into()
    }
}

/// The device's limits.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The size of a pointer in bytes.
    pub pointer_size: u8,
    /// The bytes of local memory that a work-group may use.
    pub local_memory: u64,
    /// The bytes of the largest buffer.
    pub largest_buffer: u64,
}

/// The sizes of a launch. Each list has one number for each dimension.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Range {
    /// The first work-item. An empty list means zeros.
    pub offset: Vec<u64>,
    /// The number of work-items.
    pub global: Vec<u64>,
    /// The size of a work-group. With an empty list, the driver chooses.
    pub local: Vec<u64>,
}

/// An argument as `clSetKernelArg` takes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// A number, a vector or a struct.
    Bytes(Vec<u8>),
    /// A memory object or a sampler. It may be [`Handle::NULL`].
    Object(Handle),
    /// This many bytes of local memory.
    Local(u64),
}

/// One queue of one device. Each method returns when the device has done the work.
pub trait Device {
    /// The device's limits.
    fn limits(&self) -> Limits;

    /// Builds one text, or compiles and links several, and creates the kernel with this name.
    /// The error of a failed build has its log.
    fn build(&mut self, units: &[String], options: &str, name: &str)
    -> Result<Handle, DeviceError>;

    /// Releases a kernel from [`Self::build`].
    fn release_kernel(&mut self, kernel: Handle);

    /// Creates a buffer in which all bytes are 0.
    fn allocate(&mut self, size: u64) -> Result<Handle, DeviceError>;

    /// Releases a buffer from [`Self::allocate`].
    fn release(&mut self, buffer: Handle);

    /// Sets `size` bytes of a buffer to `byte`.
    fn fill(&mut self, buffer: Handle, offset: u64, size: u64, byte: u8)
    -> Result<(), DeviceError>;

    /// Copies `size` bytes. Each place is a buffer and an offset.
    fn copy(
        &mut self,
        from: (Handle, u64),
        to: (Handle, u64),
        size: u64,
    ) -> Result<(), DeviceError>;

    /// Writes the first bytes of a buffer.
    fn write(&mut self, buffer: Handle, bytes: &[u8]) -> Result<(), DeviceError>;

    /// Reads the first `size` bytes of a buffer.
    fn read(&mut self, buffer: Handle, size: u64) -> Result<Vec<u8>, DeviceError>;

    /// Runs one work-item of a kernel of the sanitizer's own, whose only argument is `buffer`.
    fn run_task(&mut self, kernel: Handle, buffer: Handle) -> Result<(), DeviceError>;

    /// Enqueues a twin in place of the user's kernel. After an error, nothing has run. A failure
    /// while the twin runs is an error of the next call.
    fn launch(
        &mut self,
        kernel: Handle,
        arguments: &[Value],
        range: &Range,
    ) -> Result<(), DeviceError>;
}
