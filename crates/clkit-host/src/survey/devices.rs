//! The devices that were found, and the choice among them.

use std::cmp::Reverse;
use std::ffi::OsStr;

use clkit::DeviceIndex;

use super::address::Address;
use super::fallback::{Route, Survivor};
use super::list::{List, ListedDevice, ListedPlatform};
use crate::hindrance::Hindrance;
use crate::message;
use crate::message::{Message, ToMessage, indented};
use crate::output::Failure;
use crate::settings::Settings;

/// The variables that can make a loader ignore the system's drivers, or make PoCL use a server.
const REDIRECTING_VARIABLES: [&str; 3] =
    ["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH", "POCL_REMOTE0_PARAMETERS"];
const POCL: &str = "Portable Computing Language";

/// The machine's devices.
#[derive(Debug, Default)]
pub struct Survey {
    /// All devices, usable or not, in the order of their indices.
    pub devices: Vec<Found>,
    /// Whether a driver died, so that it may have devices that are not here.
    pub is_partial: bool,
    /// Platforms with no device, by name.
    empty_platforms: Vec<String>,
    /// Why nothing could be listed at all.
    failure: Option<Failure>,
    selector: Option<String>,
}

/// A device that was found.
#[derive(Debug)]
pub struct Found {
    /// The index that the user sees, such as `0:1`.
    pub index: DeviceIndex,
    /// Its platform's name.
    pub platform: String,
    /// What its driver says of it.
    pub facts: ListedDevice,
    /// How a child process opens it.
    pub address: Address,
}

impl Survey {
    /// Lists the devices in a child process.
    pub fn take(settings: &Settings, warnings: &mut Vec<Failure>) -> Self {
        let mut survey = Self { selector: settings.selector.clone(), ..Self::default() };
        let route = Route::find(settings, warnings, |driver, _| {
            settings.isolation.run(&List::new(driver, settings.selector.as_deref()))
        });
        match route {
            Ok(Route::Direct(platforms)) => {
                survey.add(settings.driver.as_deref(), 0, platforms, warnings);
            }
            Ok(Route::EachAlone(survivors)) => {
                survey.is_partial = true;
                for Survivor { library, first_platform, platforms } in survivors {
                    survey.add(Some(&library), first_platform, platforms, warnings);
                }
            }
            Err(failure) => survey.failure = Some(failure),
        }
        survey
    }

    fn add(
        &mut self,
        driver: Option<&OsStr>,
        first: usize,
        platforms: Vec<ListedPlatform>,
        warnings: &mut Vec<Failure>,
    ) {
        for ListedPlatform { index, name, devices } in platforms {
            match devices {
                Ok(devices) if devices.is_empty() => self.empty_platforms.push(name),
                Ok(devices) => {
                    self.devices.extend(devices.into_iter().enumerate().map(|(position, facts)| {
                        Found {
                            index: DeviceIndex::new(first + index, position),
                            platform: name.clone(),
                            facts,
                            address: Address {
                                driver: driver.map(OsStr::to_owned),
                                platform: index,
                                device: position,
                            },
                        }
                    }))
                }
                Err(failure) => warnings.push(failure),
            }
        }
    }

    /// Whether any device is usable, whatever the user's selector says.
    pub fn has_usable_device(&self) -> bool {
        self.devices.iter().any(|device| device.facts.usable)
    }

    /// The usable devices that the user's selector matches, best first. There is at least one.
    pub fn candidates(&self) -> Result<Vec<&Found>, Failure> {
        // A child that saw one driver alone does not know the device's index, so compare it here.
        let index = self.selector.as_deref().and_then(DeviceIndex::parse);
        let matches =
            |device: &&Found| index.map_or(device.facts.matches, |index| index == device.index);
        let mut found: Vec<_> =
            self.devices.iter().filter(matches).filter(|device| device.facts.usable).collect();
        found.sort_by_key(|device| Reverse(device.facts.score));
        if found.is_empty() { Err(self.no_candidate()) } else { Ok(found) }
    }

    fn no_candidate(&self) -> Failure {
        if let Some(failure) = &self.failure {
            return failure.clone();
        }
        let empty = self
            .empty_platforms
            .iter()
            .map(|name| message!("platform `{name}` has no device", name));
        let list = indented(self.devices.iter().map(Found::to_message).chain(empty));
        let found = if list.is_empty() { list } else { message!("; found:") + list };
        if let Some(selector) = self.selector.as_ref().filter(|_| self.has_usable_device()) {
            return Failure::new(
                message!("no usable device matches `{selector}`", selector) + found,
                message!("give -d or CLKIT_DEVICE an index or part of a name from this list"),
            );
        }
        let redirections = REDIRECTING_VARIABLES.iter().filter_map(|name| {
            let value = std::env::var_os(name)?;
            Some(message!(" ({name} is set to `{value}`)", name, value = value.display()))
        });
        let has_empty_pocl = self.empty_platforms.iter().any(|name| name == POCL);
        let hindrance = has_empty_pocl.then(Hindrance::of_pocl_cache).flatten();
        let usual = message!("run `clkit doctor` to see why, or `clkit setup` to fix it");
        let help = match (hindrance, Hindrance::of_memory()) {
            (Some(cache), _) => cache.help(),
            (None, Some(memory)) => memory.added_to(usual),
            (None, None) => usual,
        };
        let summary = message!("there is no usable OpenCL device");
        Failure::new(summary + redirections.collect() + found, help)
    }
}

impl Found {
    /// Names this device's driver, as the subject of a sentence.
    pub fn driver(&self) -> Message {
        message!("the driver of {device}", device = self)
    }
}

impl ToMessage for Found {
    fn to_message(&self) -> Message {
        let Self { index, platform, facts, .. } = self;
        let (name, kind) = (&facts.name, facts.kind.label());
        let platform = facts.site.after(platform);
        let device = message!("{index} {name} ({kind}, {platform})", index, name, kind, platform);
        if facts.usable {
            device
        } else {
            message!("{device}: unavailable, or has no compiler", device)
        }
    }
}
