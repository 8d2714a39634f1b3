//! The memory that carries values and masks from one block to another.
//!
//! A wave's path is not any lane's, so the view's definitions need not dominate their uses on it.
//! Going through memory leaves LLVM to place the phis, and lets a value outlive a barrier.

use std::cell::RefCell;

use hlslc_codegen::llvm::{self, IntPredicate, Opcode};
use hlslc_codegen::view::{BlockId, Kind, Scalar, Value};
use rustc_hash::FxHashMap;

use super::ir::Components;
use super::{Device, Emitter};
use crate::plan::Home;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Latest(Value),
    LeftBehind(Value),
    /// What the lanes that wait at a phi have brought.
    Incoming(Value),
    Waiting(BlockId),
    /// The mask, while other waves come to a barrier.
    Suspended,
}

#[derive(Clone, Copy)]
struct Slot {
    address: llvm::Value,
    ty: llvm::Type,
}

#[derive(Default)]
pub struct Slots(RefCell<FxHashMap<Key, Vec<Slot>>>);

impl Emitter<'_> {
    pub(super) fn define(&self, value: Value, components: Components) {
        let homes = &self.plan.homes;
        if homes.latest[value.index()].is_some() {
            self.write(Key::Latest(value), &components);
        }
        if homes.left_behind[value.index()].is_some() {
            self.blend(Key::LeftBehind(value), &components, self.mask.get());
        }
        self.values.borrow_mut().insert(value, components);
    }

    pub(super) fn is_at_hand(&self, value: Value) -> bool {
        matches!(self.function[value].kind, Kind::Constant(_) | Kind::Undefined)
            || self.values.borrow().contains_key(&value)
    }

    /// Makes a value available to the rest of the block.
    pub(super) fn recall(&self, value: Value) {
        if self.is_at_hand(value) {
            return;
        }
        let key =
            match self.plan.uniformity.is_left_behind(value, self.block.get(), &self.plan.schedule)
            {
                true => Key::LeftBehind(value),
                false => Key::Latest(value),
            };
        let components = self.read(key);
        self.values.borrow_mut().insert(value, components);
    }

    /// Leaves a phi's operand for the lanes in `mask`, beside those of any that wait already.
    pub(super) fn bring(&self, phi: Value, operand: Value, mask: llvm::Value, others_wait: bool) {
        match others_wait {
            true => self.blend(Key::Incoming(phi), &self.components(operand), mask),
            false => self.write(Key::Incoming(phi), &self.components(operand)),
        }
    }

    pub(super) fn arrived(&self, phi: Value) -> Components {
        self.take(Key::Incoming(phi))
    }

    pub(super) fn park(&self, block: BlockId, mask: llvm::Value, others_wait: bool) {
        let key = Key::Waiting(block);
        self.write(key, &[if others_wait { self.ir.or(self.read(key)[0], mask) } else { mask }]);
    }

    pub(super) fn unpark(&self, block: BlockId) -> llvm::Value {
        self.take(Key::Waiting(block))[0]
    }

    /// Keeps the mask across something that ends the life of every register.
    pub(super) fn suspended(&self, wait: impl FnOnce()) {
        let is_full = self.plan.schedule[self.block.get()].is_full;
        if !is_full {
            self.write(Key::Suspended, &[self.mask.get()]);
        }
        wait();
        self.values.borrow_mut().clear();
        if !is_full {
            self.mask.set(self.read(Key::Suspended)[0]);
        }
    }

    /// The zeros left behind also stop LLVM from carrying an old value around a loop.
    fn take(&self, key: Key) -> Components {
        let components = self.read(key);
        self.write(key, &components.iter().map(|value| value.ty().zero()).collect::<Components>());
        components
    }

    fn blend(&self, key: Key, components: &[llvm::Value], mask: llvm::Value) {
        let pairs = components.iter().zip(self.read(key));
        self.write(
            key,
            &pairs.map(|(&new, old)| self.ir.select(mask, new, old)).collect::<Components>(),
        );
    }

    fn read(&self, key: Key) -> Components {
        let read = |slot: Slot| {
            let stored = self.ir.builder.load(self.stored_type(slot.ty), slot.address);
            match stored.ty() == slot.ty {
                true => stored,
                false => self.ir.compare(IntPredicate::LLVMIntSLT, stored, stored.ty().zero()),
            }
        };
        self.slots_of(key).into_iter().map(read).collect()
    }

    fn write(&self, key: Key, components: &[llvm::Value]) {
        for (slot, &value) in self.slots_of(key).into_iter().zip(components) {
            let value = if slot.ty.is_vector() { self.ir.spread(value) } else { value };
            assert!(value.ty() == slot.ty, "a value that was proved uniform varies");
            let stored = self.ir.builder.cast(Opcode::LLVMSExt, value, self.stored_type(slot.ty));
            self.ir.builder.store(slot.address, stored);
        }
    }

    /// Booleans are kept as wide as the floats that they choose between, which spares repacking.
    fn stored_type(&self, ty: llvm::Type) -> llvm::Type {
        if ty.scalar() == Some(Scalar::Bool) {
            self.ir.ty(Scalar::I32).vector(ty.len())
        } else {
            ty
        }
    }

    fn slots_of(&self, key: Key) -> Vec<Slot> {
        let mut slots = self.slots.0.borrow_mut();
        slots.entry(key).or_insert_with(|| self.new_slots(key)).clone()
    }

    fn new_slots(&self, key: Key) -> Vec<Slot> {
        let homes = &self.plan.homes;
        let (value, home) = match key {
            Key::Latest(value) => (value, homes.latest[value.index()]),
            Key::LeftBehind(value) => (value, homes.left_behind[value.index()]),
            Key::Incoming(phi) => (phi, Some(homes.waiting)),
            Key::Waiting(_) | Key::Suspended => {
                return vec![
                    self.new_slot(self.ir.ty(Scalar::Bool).vector(self.ir.width), homes.waiting),
                ];
            }
        };
        let home = home.expect("the plan has seen every use");
        let types = self.component_types(self.function[value].ty).into_iter();
        let new_slot = |(ty, &varies): (llvm::Type, &bool)| {
            let varies = varies || key == Key::LeftBehind(value);
            self.new_slot(if varies { ty.vector(self.ir.width) } else { ty }, home)
        };
        types.zip(self.plan.uniformity.of(value)).map(new_slot).collect()
    }

    fn new_slot(&self, ty: llvm::Type, home: Home) -> Slot {
        let (ir, stored) = (&self.ir, self.stored_type(ty));
        if home == Home::Frame {
            let size = ir.module.size_of(stored);
            return Slot { address: self.in_frame(size, size), ty };
        }
        let address = ir.variable(stored);
        let clear = || ir.builder.store(address, stored.zero());
        match &self.device {
            Device::Host(host) => ir.before(host.turn_start, clear),
            Device::Cuda { .. } => ir.in_prologue(clear),
        };
        Slot { address, ty }
    }
}
