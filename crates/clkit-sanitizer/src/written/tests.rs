use clkit_host::message;
use proptest::prelude::*;

use super::*;
use crate::{Limits, Value};

/// A device that only has memory.
#[derive(Default)]
struct Memory {
    buffers: FxHashMap<Handle, Vec<u8>>,
    created: u64,
    is_full: bool,
}

impl Memory {
    fn bytes(&mut self, buffer: Handle, offset: u64, size: u64) -> &mut [u8] {
        &mut self.buffers.get_mut(&buffer).unwrap()[offset as usize..][..size as usize]
    }
}

impl Device for Memory {
    fn allocate(&mut self, size: u64) -> Result<Handle, DeviceError> {
        if self.is_full {
            return Err(DeviceError(message!("the device is full")));
        }
        self.created += 1;
        self.buffers.insert(Handle(self.created), vec![0; size as usize]);
        Ok(Handle(self.created))
    }

    fn release(&mut self, buffer: Handle) {
        self.buffers.remove(&buffer).unwrap();
    }

    fn fill(&mut self, buffer: Handle, at: u64, size: u64, byte: u8) -> Result<(), DeviceError> {
        self.bytes(buffer, at, size).fill(byte);
        Ok(())
    }

    fn copy(
        &mut self,
        from: (Handle, u64),
        to: (Handle, u64),
        size: u64,
    ) -> Result<(), DeviceError> {
        let bytes = self.bytes(from.0, from.1, size).to_vec();
        self.bytes(to.0, to.1, size).copy_from_slice(&bytes);
        Ok(())
    }

    fn write(&mut self, buffer: Handle, bytes: &[u8]) -> Result<(), DeviceError> {
        self.bytes(buffer, 0, bytes.len() as u64).copy_from_slice(bytes);
        Ok(())
    }

    fn read(&mut self, buffer: Handle, size: u64) -> Result<Vec<u8>, DeviceError> {
        Ok(self.bytes(buffer, 0, size).to_vec())
    }

    fn limits(&self) -> Limits {
        unreachable!()
    }

    fn build(&mut self, _: &[String], _: &str, _: &str) -> Result<Handle, DeviceError> {
        unreachable!()
    }

    fn release_kernel(&mut self, _: Handle) {
        unreachable!()
    }

    fn run_task(&mut self, _: Handle, _: Handle) -> Result<(), DeviceError> {
        unreachable!()
    }

    fn launch(&mut self, _: Handle, _: &[Value], _: &crate::Range) -> Result<(), DeviceError> {
        unreachable!()
    }
}

const SIZE: u64 = 8;

proptest! {
    #[test]
    fn shadows_agree_with_a_flag_for_each_byte(
        steps in prop::collection::vec((0..7, 0..3u64, 0..3u64, 0..SIZE, 0..SIZE, 1..=SIZE), 0..60),
    ) {
        let (mut written, mut device) = (Written::default(), Memory::default());
        let mut flags = [[0u8; SIZE as usize]; 3];
        (0..3).for_each(|root| written.create(Handle(root), SIZE));
        for (step, root, other, at, other_at, size) in steps {
            let size = size.min(SIZE - at.max(other_at));
            let part = |at| at as usize..(at + size) as usize;
            let (handle, index) = (Handle(root), root as usize);
            match step {
                0 => {
                    written.forget(handle);
                    written.create(handle, SIZE);
                    flags[index].fill(0);
                }
                1 => {
                    written.write(handle, at..at + size);
                    flags[index][part(at)].fill(1);
                }
                2 | 3 => {
                    written.copy((Handle(other), other_at), (handle, at), size);
                    let source = flags[other as usize];
                    flags[index][part(at)].copy_from_slice(&source[part(other_at)]);
                }
                // A twin finds the right state, and writes a part.
                _ => match written.shadow(&mut device, handle).unwrap() {
                    Some(shadow) => {
                        prop_assert_eq!(device.read(shadow, SIZE).unwrap(), flags[index]);
                        prop_assert!(device.buffers.len() <= 3);
                        device.fill(shadow, at, 1, 1).unwrap();
                        flags[index][at as usize] = 1;
                    }
                    None => prop_assert_eq!(flags[index], [1; SIZE as usize]),
                },
            }
        }
        written.close(&mut device);
        prop_assert!(device.buffers.is_empty());
    }
}

#[test]
fn a_buffer_that_the_host_has_filled_loses_its_shadow() {
    let (mut written, mut device) = (Written::default(), Memory::default());
    written.create(Handle(1), SIZE);
    written.write(Handle(1), 0..3);
    assert!(written.shadow(&mut device, Handle(1)).unwrap().is_some());
    written.write(Handle(1), 3..SIZE);
    assert_eq!(written.shadow(&mut device, Handle(1)).unwrap(), None);
    assert!(device.buffers.is_empty());
}

#[test]
fn many_small_writes_reach_a_new_shadow() {
    let (mut written, mut device) = (Written::default(), Memory::default());
    written.create(Handle(1), 200);
    (0..100).for_each(|row| written.write(Handle(1), 2 * row..2 * row + 1));
    let shadow = written.shadow(&mut device, Handle(1)).unwrap().unwrap();
    assert_eq!(device.read(shadow, 200).unwrap(), [1, 0].repeat(100));
}

#[test]
fn a_buffer_whose_shadow_does_not_fit_counts_as_written() {
    let (mut written, mut device) = (Written::default(), Memory::default());
    written.create(Handle(1), SIZE);
    device.is_full = true;
    assert!(written.shadow(&mut device, Handle(1)).is_err());
    device.is_full = false;
    assert_eq!(written.shadow(&mut device, Handle(1)).unwrap(), None);
}
