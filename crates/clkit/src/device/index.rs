//! A device's place in the loader's lists.

use std::fmt;

/// Where a device stands in the loader's lists, written `P:D`.
///
/// Installing a driver or changing the loader can change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct DeviceIndex {
    /// The platform's position, from 0.
    pub platform: usize,
    /// The device's position within its platform, from 0.
    pub device: usize,
}

impl DeviceIndex {
    /// Device number `device` of platform number `platform`.
    pub const fn new(platform: usize, device: usize) -> Self {
        Self { platform, device }
    }

    /// Reads `P:D`.
    pub fn parse(text: &str) -> Option<Self> {
        let (platform, device) = text.split_once(':')?;
        Some(Self::new(platform.trim().parse().ok()?, device.trim().parse().ok()?))
    }
}

impl fmt::Display for DeviceIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}:{}", self.platform, self.device))
    }
}
