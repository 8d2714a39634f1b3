//! Swizzles and subscripts of scalars, vectors and matrices.

use std::rc::Rc;

use hlslc_frontend::program::TypeId;
use smallvec::SmallVec;

use super::Lowerer;
use super::memory::{Memory, Storage};
use super::places::{Place, PlaceKind};
use super::types::Numeric;
use crate::emit::Values;
use crate::llvm::Value;

/// One component. The row of a scalar's or vector's is zero.
#[derive(Clone, Copy)]
pub struct Pick {
    pub row: Value,
    pub column: Value,
}

pub type Picks = SmallVec<[Pick; 4]>;

impl Lowerer<'_> {
    /// The whole that a place is components of, and which they are, row by row.
    fn picks(&self, place: &Place) -> (Rc<Place>, Picks) {
        if let PlaceKind::Components(base, picks) = &place.kind {
            return (base.clone(), picks.clone());
        }
        let numeric = self.numeric_of(place);
        let pick = |at| Pick {
            row: self.ir.int(at / numeric.columns),
            column: self.ir.int(at % numeric.columns),
        };
        (Rc::new(place.clone()), (0..numeric.count()).map(pick).collect())
    }

    fn numeric_of(&self, place: &Place) -> Numeric {
        self.numeric(place.ty).expect("only scalars, vectors and matrices have components")
    }

    pub(super) fn swizzle(
        &self,
        place: &Place,
        chosen: impl Iterator<Item = u32>,
        ty: TypeId,
    ) -> Place {
        let (base, picks) = self.picks(place);
        place.inner(ty, PlaceKind::Components(base, chosen.map(|at| picks[at as usize]).collect()))
    }

    /// The corner of a place that a cast to a smaller type keeps, if that is what the cast does.
    pub(super) fn truncation(&self, place: &Place, ty: TypeId) -> Option<Place> {
        let (from, to) = (self.numeric(place.ty)?, self.numeric(ty)?);
        let is_corner = from.rows.is_some() == to.rows.is_some()
            && from.rows >= to.rows
            && from.columns >= to.columns;
        let corner = (0..to.count()).map(|at| at / to.columns * from.columns + at % to.columns);
        (from.scalar == to.scalar && is_corner).then(|| self.swizzle(place, corner, ty))
    }

    /// A component of a vector, or a row of a matrix.
    pub(super) fn subscript(&mut self, place: &Place, index: Value, ty: TypeId) -> Place {
        let numeric = self.numeric_of(place);
        if let (Some(memory), Some(_)) = (place.memory(), numeric.rows)
            && matches!(memory.storage, Storage::Private | Storage::GroupShared)
        {
            return place.inner(ty, PlaceKind::Memory(self.element_memory(memory, ty, index)));
        }
        let (base, picks) = self.picks(place);
        let width = if numeric.rows.is_some() { numeric.columns as usize } else { 1 };
        let pick = |offset| {
            let options = || picks.iter().skip(offset).step_by(width);
            Pick {
                row: self.choose_index(index, options().map(|pick| pick.row).collect()),
                column: self.choose_index(index, options().map(|pick| pick.column).collect()),
            }
        };
        place.inner(ty, PlaceKind::Components(base, (0..width).map(pick).collect()))
    }

    fn choose_index(&self, index: Value, options: Values) -> Value {
        if options.iter().all(|&option| option == options[0]) {
            options[0]
        } else if (0..).zip(&options).all(|(at, option)| option.as_int() == Some(at))
            && !index.is_constant()
        {
            index
        } else {
            self.ir.choose(index, &options)
        }
    }

    pub(super) fn load_components(&mut self, base: &Place, picks: &Picks, ty: TypeId) -> Value {
        let (ir, whole) = (self.ir, self.numeric_of(base));
        let result = self.numeric(ty).unwrap_or(whole);
        if let Some(row) = self.stored_row(base, picks) {
            let row = self.load_vector(row, whole.row());
            return self.convert_numeric(row, whole.row(), result);
        }
        let value = self.load(base);
        let row_at = |row: Value| match (whole.rows, row.as_int()) {
            (None, _) => value,
            (_, Some(row)) => ir.part(value, row as u32),
            (_, None) => ir.choose(row, &ir.parts(value)),
        };
        let vector = |picks: &[Pick]| {
            let columns = picks.iter().map(|pick| pick.column.as_int().map(|column| column as u32));
            match columns.collect::<Option<SmallVec<[u32; 4]>>>() {
                Some(columns) if picks.iter().all(|pick| pick.row == picks[0].row) => {
                    ir.swizzle(row_at(picks[0].row), columns)
                }
                _ => {
                    let component = |pick: &Pick| self.component(row_at(pick.row), pick.column);
                    ir.vector(&picks.iter().map(component).collect::<Values>())
                }
            }
        };
        let rows: Values = picks.chunks(result.columns as usize).map(vector).collect();
        if result.rows.is_some() { ir.matrix(&rows) } else { rows[0] }
    }

    fn component(&self, vector: Value, index: Value) -> Value {
        if vector.ty().is_vector() {
            self.ir.builder.extract_element(vector, index)
        } else {
            vector
        }
    }

    /// The memory of the picks, if they are one whole row of a buffer's matrix that is stored so.
    fn stored_row(&mut self, base: &Place, picks: &Picks) -> Option<Memory> {
        let whole = self.numeric_of(base);
        let in_order =
            |(at, pick): (u64, &Pick)| pick.row == picks[0].row && pick.column.as_int() == Some(at);
        let is_row = whole.rows.is_some()
            && picks.len() == whole.columns as usize
            && (0..).zip(picks).all(in_order);
        self.row_memory(base.memory().filter(|_| is_row)?, picks[0].row)
    }

    pub(super) fn store_components(&mut self, base: &Place, picks: &Picks, value: Value) {
        let (ir, whole) = (self.ir, self.numeric_of(base));
        if let Some(row) = self.stored_row(base, picks).filter(|_| !value.ty().is_aggregate()) {
            return self.store_vector(row, whole.row(), value);
        }
        let components = ir.components(value);
        if base.is_mesh_output() {
            return self.store_mesh_components(base, whole, picks, &components);
        }
        let is_whole = picks.len() == whole.count() as usize
            && picks.iter().all(|pick| pick.row.is_constant() && pick.column.is_constant());
        if let Some(memory) =
            base.memory().filter(|memory| memory.storage != Storage::Private && !is_whole)
        {
            // Other threads may be writing the other components.
            for (&pick, component) in picks.iter().zip(components) {
                let memory = self.component_memory(memory, whole, pick);
                self.store_vector(memory, Numeric::vector(whole.scalar, 1), component);
            }
            return;
        }
        let old = if is_whole { self.undefined(base.ty) } else { self.load(base) };
        let mut rows =
            if whole.rows.is_some() { ir.parts(old) } else { Values::from_slice(&[old]) };
        for (pick, component) in picks.iter().zip(components) {
            for (at, row) in (0u32..).zip(&mut rows) {
                let is_picked = ir.equal(pick.row, ir.int(at));
                if is_picked.as_int() != Some(0) {
                    let new = match row.ty().is_vector() {
                        true => ir.builder.insert_element(*row, component, pick.column),
                        false => component,
                    };
                    *row = ir.select(is_picked, new, *row);
                }
            }
        }
        self.store(base, if whole.rows.is_some() { ir.matrix(&rows) } else { rows[0] });
    }

    /// The memory of a place that is one scalar in it, as an atomic operation needs.
    pub(super) fn scalar_memory(&mut self, place: &Place) -> Option<Memory> {
        match &place.kind {
            PlaceKind::Memory(memory) => Some(*memory),
            PlaceKind::Components(base, picks) => {
                Some(self.component_memory(base.memory()?, self.numeric_of(base), picks[0]))
            }
            _ => None,
        }
    }
}
