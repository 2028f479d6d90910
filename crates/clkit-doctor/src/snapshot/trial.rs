//! What happened when drivers were run.

use clkit_host::isolate::Ending;
use clkit_host::message;
use clkit_host::message::{Message, ToMessage};
use clkit_host::survey::{Kind, Site};
use serde::{Deserialize, Serialize};

/// One child process's attempt to get a checked result from every device.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Trial {
    /// If this is false, the trial only listed the devices.
    pub ran_kernels: bool,
    pub platforms: Vec<Platform>,
    pub faults: Vec<Fault>,
    pub omissions: Vec<Omission>,
    /// The dynamic linker's error about a function that is defined nowhere. The driver was then
    /// loaded lazily, as ocl-icd does.
    #[serde(rename = "unbound")]
    pub undefined_symbol: Option<String>,
    /// The latest OpenCL release that the loaded loader exports.
    pub loader_release: Option<(u32, u32)>,
    /// Whether the library to preload could not be loaded.
    pub lacks_preload: bool,
    /// The last lines that the drivers printed.
    pub printed: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Platform {
    pub name: String,
    pub release: (u32, u32),
    pub devices: Vec<Device>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Device {
    pub name: String,
    pub kind: Kind,
    pub vendor: u32,
    pub driver_version: String,
    #[serde(flatten)]
    pub site: Site,
    /// Whether the device gave the right result.
    pub works: bool,
}

/// Something that went wrong in a trial.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fault {
    pub step: Step,
    pub device: Option<String>,
    pub how: FaultKind,
}

/// The steps of a trial, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    #[default]
    Load,
    Platforms,
    Devices,
    Context,
    Build,
    Run,
    Exit,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FaultKind {
    Error {
        message: Message,
        log: Vec<String>,
        /// Windows's error code, if a library could not be loaded.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        os_error: Option<i32>,
    },
    WrongResult(Message),
    Death(Ending),
}

/// Something that loaders require and a driver lacks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Omission {
    /// The export `clGetExtensionFunctionAddress`.
    Lookup,
    /// `clIcdGetPlatformIDsKHR`.
    PlatformList,
    /// `clIcdGetPlatformIDsKHR` through `clGetExtensionFunctionAddress`. It is only exported.
    PlatformListLookup,
    /// `clGetPlatformInfo` by name, and not only in the dispatch table.
    PlatformInfo,
    /// `cl_khr_icd` among the extensions.
    IcdExtension,
    /// `CL_PLATFORM_ICD_SUFFIX_KHR`.
    Suffix,
    /// A dispatch table for loaders that are older than `cl_khr_icd` 2.0.
    DispatchTable,
}

/// A trial with one thing changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Experiment {
    pub variation: Variation,
    pub trial: Trial,
}

/// What an experiment changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Variation {
    /// Nothing changes. This is the control, so that a random fault is not blamed on another
    /// variation.
    Again,
    Unset(Vec<String>),
    /// This variable is set to this value.
    Set(String, String),
    /// Every driver gets an empty cache folder.
    FreshCache,
    UnsetWithFreshCache(Vec<String>),
    /// The system's C++ runtime is loaded first, as in a C++ program.
    AsCxx,
    NoLayers,
    OnlyLayer(String),
    OtherLoader(String),
    /// These drivers are loaded in this order, with no loader.
    Group(Vec<String>),
}

impl Trial {
    pub(crate) fn devices(&self) -> impl Iterator<Item = &Device> {
        self.platforms.iter().flat_map(|platform| &platform.devices)
    }

    pub(crate) fn has_device(&self) -> bool {
        self.devices().next().is_some()
    }

    /// Whether any device gave the right result.
    pub(crate) fn works(&self) -> bool {
        self.devices().any(|device| device.works)
    }

    pub(crate) fn working_gpus(&self) -> impl Iterator<Item = &Device> {
        self.devices().filter(|device| device.works && device.kind == Kind::Gpu)
    }

    pub(crate) fn has_working_gpu(&self) -> bool {
        self.working_gpus().next().is_some()
    }

    /// Whether the process crashed, hung or exited before the last step.
    pub(crate) fn died(&self) -> bool {
        self.faults.iter().any(|it| matches!(it.how, FaultKind::Death(_)) && it.step != Step::Exit)
    }

    /// Whether the trial found a device, and had no fault.
    pub(crate) fn is_healthy(&self) -> bool {
        self.faults.is_empty() && self.has_device()
    }

    /// Whether the driver is intact, and only found no device that it can use.
    pub(crate) fn has_no_usable_device(&self) -> bool {
        let is_refusal = |fault: &Fault| {
            matches!(fault.how, FaultKind::Error { .. })
                && (Step::Platforms..=Step::Context).contains(&fault.step)
        };
        !self.works() && self.faults.iter().all(is_refusal) && !self.is_not_a_driver()
    }

    /// Whether the library lacks the entry points of a driver.
    pub(crate) fn is_not_a_driver(&self) -> bool {
        self.omissions.iter().any(|each| matches!(each, Omission::Lookup | Omission::PlatformList))
    }

    /// The step in which the process stopped answering.
    pub(crate) fn hung_at(&self) -> Option<Step> {
        let is_hang = |fault: &&Fault| matches!(fault.how, FaultKind::Death(Ending::Hung(_)));
        self.faults.iter().find(is_hang).map(|fault| fault.step)
    }

    /// How the process ended, if that says nothing about the drivers.
    pub(crate) fn cut_short_by(&self) -> Option<&Ending> {
        self.faults.iter().find_map(|fault| match &fault.how {
            FaultKind::Death(ending) if ending.is_inconclusive() => Some(ending),
            _ => None,
        })
    }

    /// Whether this trial listed every device that `other` listed.
    pub(crate) fn shows_devices_of(&self, other: &Self) -> bool {
        let is_visible = |theirs: &Platform, device: &Device| {
            let ours = self.platforms.iter().filter(|ours| ours.name == theirs.name);
            ours.flat_map(|ours| &ours.devices).any(|ours| ours.name == device.name)
        };
        let mut platforms = other.platforms.iter();
        platforms.all(|theirs| theirs.devices.iter().all(|device| is_visible(theirs, device)))
    }
}

impl Fault {
    /// Whether programs notice this fault. After the other faults, the loader silently skips the
    /// driver.
    pub(crate) fn reaches_programs(&self) -> bool {
        self.step > Step::Platforms || matches!(self.how, FaultKind::Death(_))
    }
}

/// What follows the name of a driver or loader in a sentence.
impl ToMessage for Fault {
    fn to_message(&self) -> Message {
        let doing = match self.step {
            Step::Load => message!("loading"),
            Step::Platforms => message!("listing platforms"),
            Step::Devices => message!("listing devices"),
            Step::Context => message!("creating a context"),
            Step::Build => message!("compiling a kernel"),
            Step::Run => message!("running a kernel"),
            Step::Exit => message!("the program exits"),
        };
        let fault = match (&self.how, self.step) {
            (FaultKind::WrongResult(_), _) => message!("gives wrong results"),
            (FaultKind::Error { .. }, Step::Load) => message!("cannot be loaded"),
            (FaultKind::Error { .. }, Step::Build) => message!("cannot compile kernels"),
            (FaultKind::Error { .. }, _) => message!("fails while {doing}", doing),
            (FaultKind::Death(ending @ Ending::Hung(_)), _) => {
                message!("hangs ({ending}) while {doing}", ending, doing)
            }
            (FaultKind::Death(ending), _) if ending.is_inconclusive() => message!(
                "could not be tested, because clkit's own process {ending} while {doing}",
                ending,
                doing
            ),
            (FaultKind::Death(ending), _) => message!("{ending} while {doing}", ending, doing),
        };
        match &self.device {
            Some(device) => message!("{fault} on {device}", fault, device),
            None => fault,
        }
    }
}
