//! The job that lists one library's devices.

use std::ffi::{OsStr, OsString};
use std::time::Duration;

use clkit::{Device, DeviceType, Driver, Selector};
use serde::{Deserialize, Serialize};

use super::site::Site;
use crate::isolate::Job;
use crate::message;
use crate::message::Message;
use crate::output::Failure;

/// The job that lists the devices of one driver, or of the loader.
#[derive(Debug, Serialize, Deserialize)]
pub struct List {
    /// `None` for the system's loader.
    driver: Option<OsString>,
    selector: String,
}

/// A platform and its devices.
#[derive(Debug, Serialize, Deserialize)]
pub struct ListedPlatform {
    pub(super) index: usize,
    pub(super) name: String,
    pub(super) devices: Result<Vec<ListedDevice>, Failure>,
}

/// What is known of a device before it is opened.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedDevice {
    /// Its name.
    pub name: String,
    /// Its type.
    pub kind: Kind,
    /// Its OpenCL version.
    pub version: String,
    /// Whether it is remote, and where.
    pub site: Site,
    /// Whether it is available and has a compiler.
    pub usable: bool,
    /// The best device has the highest score.
    pub score: u64,
    /// Whether the user's selector matches it.
    pub matches: bool,
}

/// A device's type in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A graphics processor.
    Gpu,
    /// A CPU, or a simulator.
    Cpu,
    /// An accelerator, such as an FPGA.
    Accelerator,
    /// Any other device.
    Custom,
}

impl Kind {
    /// The type of a device.
    pub fn of(device: &Device) -> Self {
        // A device that claims to be everything is a simulator, which runs on the CPU.
        let kinds = [
            (DeviceType::CPU, Self::Cpu),
            (DeviceType::GPU, Self::Gpu),
            (DeviceType::ACCELERATOR, Self::Accelerator),
        ];
        let found = kinds.into_iter().find(|&(bit, _)| device.device_type().contains(bit));
        found.map_or(Self::Custom, |(_, kind)| kind)
    }

    /// The word for this type.
    pub fn label(self) -> Message {
        match self {
            Self::Gpu => Message::verbatim("GPU"),
            Self::Cpu => Message::verbatim("CPU"),
            Self::Accelerator => message!("accelerator"),
            Self::Custom => message!("custom"),
        }
    }
}

/// Loads a driver, or the system's loader. Call this only in a child process.
pub fn open(driver: Option<&OsStr>) -> clkit::Result<Driver> {
    // SAFETY: the user named or registered this library as a driver, and whatever it does is
    // confined to this child.
    driver.map_or_else(Driver::system, |library| unsafe { Driver::open(library) })
}

impl List {
    pub(super) fn new(driver: Option<&OsStr>, selector: Option<&str>) -> Self {
        Self { driver: driver.map(OsStr::to_owned), selector: selector.unwrap_or_default().into() }
    }
}

impl Job for List {
    const NAME: &str = "list";
    type Output = Result<Vec<ListedPlatform>, Failure>;

    fn time_limit(&self) -> Duration {
        Duration::from_secs(10)
    }

    fn run(self) -> Self::Output {
        let selector = Selector::parse(&self.selector);
        let describe = |device: &Device| ListedDevice {
            name: device.name().to_owned(),
            kind: Kind::of(device),
            version: device.version().to_string(),
            site: Site::of(device),
            usable: device.is_usable(),
            score: device.score(),
            matches: selector.matches(device),
        };
        let driver = open(self.driver.as_deref())?;
        let platforms = driver.platforms().iter().map(|platform| ListedPlatform {
            index: platform.index(),
            name: platform.name().to_owned(),
            devices: platform
                .devices()
                .map(|devices| devices.iter().map(describe).collect())
                .map_err(Failure::from),
        });
        Ok(platforms.collect())
    }
}
