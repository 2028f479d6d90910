//! The pinned memory that transfers are staged through, and the choice of when to use it.
//!
//! Pinning a byte costs several times as much as a plain transfer of it. So the pool grows only in
//! proportion to the traffic that it has seen, and a program that moves little pins nothing.

use std::sync::{Arc, Mutex, OnceLock};

use crate::ffi::lock;
use crate::queue::QueueCore;
use crate::{Context, Device, DeviceType, Pinned, Queue, Result, Version};

const MIB: usize = 1 << 20;
const DEFAULT_LIMIT: usize = 128 * MIB;

/// Large enough to hide the cost of a command, and small enough to stay in a core's cache.
pub(super) const CHUNK: usize = 2 * MIB;
const LANE: usize = 2 * CHUNK;

/// One thread copies no faster than the driver does alone. Twelve threads saturate the fastest bus.
const FEWEST_LANES: usize = 2;
const MOST_LANES: usize = 12;
/// The limit for uploads and downloads together. More threads would only wait for the host's
/// memory.
const MOST_CORES: usize = 16;

/// How many bytes must be transferred to justify pinning one byte.
const TRAFFIC_PER_PINNED: usize = 16;

/// Whether a transfer is large enough to be worth starting threads.
pub(crate) fn is_large(bytes: usize) -> bool {
    bytes >= 16 * MIB
}

pub(crate) struct Pool {
    limit: usize,
    /// For each device, whether staging can be faster than a plain transfer.
    suited: OnceLock<Vec<bool>>,
    state: Mutex<PoolState>,
}

#[derive(Default)]
struct PoolState {
    idle: Vec<Lane>,
    /// Queues that no transfer is using.
    queues: Vec<Arc<QueueCore>>,
    /// How many lanes there are, idle or not.
    lanes: usize,
    /// The bytes of all the transfers that were large enough to stage.
    traffic: usize,
    pinning_failed: bool,
}

/// Pinned memory for one thread. The thread fills one chunk while the other is being transferred.
pub(super) struct Lane {
    block: Arc<Pinned<u8>>,
    start: usize,
}

/// The lanes and the queue for staged transfers. They go back to the pool on drop.
pub(crate) struct Stager {
    pool: Arc<Pool>,
    pub(super) lanes: Vec<Lane>,
    pub(super) queue: Arc<QueueCore>,
}

/// The fraction of the host's cores that a stager may use.
#[derive(Clone, Copy)]
pub(crate) struct CoreShare(f64);

impl CoreShare {
    pub(crate) const ALL: Self = Self(1.0);

    pub(crate) fn of(part: usize, whole: usize) -> Self {
        Self(part as f64 / whole.max(1) as f64)
    }

    fn lanes(self) -> usize {
        let cores = cores().min(MOST_CORES);
        ((cores as f64 * self.0).round() as usize).clamp(FEWEST_LANES, MOST_LANES)
    }
}

impl Context {
    /// Sets how many bytes of pinned memory the context may keep for staging, and frees the memory
    /// that it keeps now. The default is 128 MiB, and 0 turns staging off.
    ///
    /// A discrete GPU's driver moves ordinary memory at a fraction of the link's speed. So large
    /// blocking reads and writes of buffers go through pinned chunks, which several threads fill or
    /// empty. Staging is never used for a device that shares the host's memory, or is remote.
    pub fn set_staging_limit(&self, bytes: usize) {
        // The old pool is dropped after the lock is released.
        let _old = std::mem::replace(&mut *lock(&self.pool), Arc::new(Pool::new(bytes)));
    }

    /// How many bytes of pinned memory the context keeps for staging now.
    pub fn staging_bytes(&self) -> usize {
        lock(&self.pool().state).lanes * LANE
    }

    /// Returns a stager to move `bytes` to or from the device at `position`, if staging would be
    /// faster.
    pub(crate) fn stager(&self, position: usize, bytes: usize, share: CoreShare) -> Option<Stager> {
        let pool = is_large(bytes).then(|| self.pool())?;
        let suited = || self.devices().iter().map(gains_by_staging).collect();
        let wanted = share.lanes().min(bytes / CHUNK).min(pool.limit / LANE);
        if wanted < FEWEST_LANES || !pool.suited.get_or_init(suited)[position] {
            return None;
        }
        // With fewer lanes than this, staging may not be faster.
        let enough = (wanted / 2).max(FEWEST_LANES);

        let mut state = lock(&pool.state);
        state.traffic = state.traffic.saturating_add(bytes);
        let more = wanted.saturating_sub(state.idle.len()).min(state.affordable(pool.limit));
        if state.idle.len() + more < enough {
            return None;
        }
        let queue = match state.queues.iter().position(|queue| queue.position == position) {
            Some(found) => state.queues.swap_remove(found),
            None => QueueCore::new(&self.core, position, 0).ok()?,
        };
        if more > 0 {
            state.pinning_failed = state.pin(&queue, more).is_err();
        }
        let rest = state.idle.len().saturating_sub(wanted);
        let lanes = state.idle.split_off(rest);
        drop(state);
        Some(Stager { pool, lanes, queue }).filter(|stager| stager.lanes.len() >= enough)
    }

    fn pool(&self) -> Arc<Pool> {
        Arc::clone(&lock(&self.pool))
    }
}

impl Queue {
    pub(crate) fn stager(&self, bytes: usize, share: CoreShare) -> Option<Stager> {
        self.context().stager(self.core.position, bytes, share)
    }
}

impl Pool {
    fn new(limit: usize) -> Self {
        Self { limit, suited: OnceLock::new(), state: Mutex::default() }
    }
}

impl Default for Pool {
    fn default() -> Self {
        Self::new(DEFAULT_LIMIT)
    }
}

impl PoolState {
    /// How many more lanes the limit allows and the traffic so far justifies.
    fn affordable(&self, limit: usize) -> usize {
        let bytes = if self.pinning_failed { 0 } else { self.traffic / TRAFFIC_PER_PINNED };
        (bytes.min(limit) / LANE).saturating_sub(self.lanes)
    }

    fn pin(&mut self, queue: &QueueCore, lanes: usize) -> Result<()> {
        let block = Arc::new(Pinned::unwritten(queue, lanes * LANE)?);
        self.idle
            .extend((0..lanes).map(|lane| Lane { block: Arc::clone(&block), start: lane * LANE }));
        self.lanes += lanes;
        Ok(())
    }
}

impl Lane {
    /// The lane's two chunks, which do not overlap those of any other lane.
    pub(super) fn chunks(&mut self) -> [*mut u8; 2] {
        [0, CHUNK]
            .map(|offset| self.block.elements().cast::<u8>().wrapping_add(self.start + offset))
    }
}

impl Drop for Stager {
    fn drop(&mut self) {
        let mut state = lock(&self.pool.state);
        state.idle.append(&mut self.lanes);
        state.queues.push(Arc::clone(&self.queue));
    }
}

fn gains_by_staging(device: &Device) -> bool {
    // Staging calls the driver from several threads and needs user events, which came in OpenCL
    // 1.1.
    device.version() >= Version::new(1, 1)
        && !device.platform().runtime().serial
        && !device.device_type().contains(DeviceType::CPU)
        && !device.is_remote()
        && !device.host_unified_memory().unwrap_or(false)
        && cores() >= FEWEST_LANES
}

pub(super) fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}
