//! Packs a Direct3D signature into registers of four components.
//!
//! Each element takes the first place that fits, so a signature that is a prefix of another is
//! packed as that one begins, and stages link. `-pack-optimized` gives that up to pack tightly.

use std::cmp::Reverse;

use super::{Boundary, ElementId, Interpolation, Role, SignatureElement, SignatureRegister};
use crate::{Arena, Diagnostics};

const REGISTERS: usize = 32;
const CLIP_AND_CULL_REGISTERS: usize = 2;

pub(super) fn pack(
    elements: &mut Arena<SignatureElement>,
    signature: &[ElementId],
    tightly: bool,
    diagnostics: &mut Diagnostics,
) {
    let mut order = signature.to_vec();
    let is_fixed =
        |&id: &ElementId| matches!(elements[id].boundary, Boundary::VertexIn | Boundary::PixelOut);
    if tightly && !signature.iter().any(is_fixed) {
        order.sort_by_key(|&id| Request::of(&elements[id]).tight_order());
    }
    let mut streams: [_; 4] = std::array::from_fn(|_| Packer { tightly, ..Packer::default() });
    let mut next_row = 0;
    for id in order {
        let element = &mut elements[id];
        if matches!(element.role, Role::Unpacked | Role::Intrinsic) {
            continue;
        }
        let whole_row = |row: u32| SignatureRegister { row, column: 0 };
        element.register = match element.boundary {
            Boundary::PixelOut => Some(whole_row(element.indices[0])),
            Boundary::VertexIn => {
                next_row += element.rows;
                (next_row as usize <= REGISTERS).then(|| whole_row(next_row - element.rows))
            }
            _ => streams[usize::from(element.stream)].pack(Request::of(element)),
        };
        if element.register.is_none() {
            let room = match element.role {
                Role::ClipOrCull => "clip and cull distances share 2",
                _ => "a signature has 32",
            };
            let name = &element.semantic;
            let message = format!("'{name}' does not fit: {room} registers of four components");
            return diagnostics.error(element.span, message);
        }
    }
}

#[derive(Clone, Copy)]
struct Request {
    rows: usize,
    columns: usize,
    role: Role,
    /// What everything in one register must agree on: interpolation and component size.
    format: (Interpolation, u32),
}

impl Request {
    fn of(element: &SignatureElement) -> Self {
        Self {
            rows: element.rows as usize,
            columns: element.columns.into(),
            role: element.role,
            format: (element.interpolation, element.scalar.size()),
        }
    }

    /// Within a register, elements go from left to right in this order.
    fn rank(self) -> u8 {
        match self.role {
            Role::Arbitrary => 0,
            Role::Generated => 2,
            _ => 1,
        }
    }

    /// Whole registers first, then by role, and the largest first among equals.
    fn tight_order(self) -> impl Ord {
        let group = match self.role {
            Role::Arbitrary | Role::System if self.columns == 4 => 0,
            Role::TessFactor if self.rows > 1 => 1,
            Role::Arbitrary => 2,
            Role::System | Role::TessFactor => 3,
            Role::ClipOrCull => 4,
            _ => 5,
        };
        (group, self.format.0 as u8, Reverse((self.rows, self.columns)))
    }

    /// Whether the pipeline needs it to share registers only with what is indexed as it is.
    fn fixes_links(self) -> bool {
        matches!(self.role, Role::System | Role::Generated | Role::TessFactor)
    }

    /// The links of one of its rows: a bit for a row above, and a bit for a row below.
    fn links(self, row: usize) -> u8 {
        u8::from(row > 0) | u8::from(row + 1 < self.rows) << 1
    }
}

#[derive(Clone, Copy, Default)]
struct Register {
    /// The rank of what is in each component.
    components: [Option<u8>; 4],
    format: Option<(Interpolation, u32)>,
    /// The neighbours with which it shares an element of several rows.
    links: u8,
    has_fixed_links: bool,
}

impl Register {
    fn accepts(&self, request: Request, row: usize, column: usize) -> bool {
        let (before, rest) = self.components.split_at(column);
        let (wanted, after) = rest.split_at(request.columns);
        let links = self.links | request.links(row);
        self.format.is_none_or(|format| format == request.format)
            && (!self.has_fixed_links || links == self.links)
            && (!request.fixes_links() || links == request.links(row))
            && wanted.iter().all(Option::is_none)
            && before.iter().flatten().all(|&rank| rank <= request.rank())
            && after.iter().flatten().all(|&rank| rank >= request.rank())
    }
}

/// Takes the first place in `registers` that fits, as a row and a column.
fn claim(registers: &mut [Register], request: Request) -> Option<(usize, usize)> {
    // An array of tessellation factors keeps to the right, to leave room for plain data.
    let leftmost = if request.role == Role::TessFactor && request.rows > 1 { 3 } else { 0 };
    let (row, column) = registers.windows(request.rows).enumerate().find_map(|(row, window)| {
        let fits =
            |&column: &usize| (0..).zip(window).all(|(at, r)| r.accepts(request, at, column));
        Some((row, (leftmost..=4 - request.columns).find(fits)?))
    })?;
    for (at, register) in registers[row..row + request.rows].iter_mut().enumerate() {
        register.components[column..column + request.columns].fill(Some(request.rank()));
        register.format = Some(request.format);
        register.links |= request.links(at);
        register.has_fixed_links |= request.fixes_links();
    }
    Some((row, column))
}

#[derive(Default)]
struct Packer {
    tightly: bool,
    registers: [Register; REGISTERS],
    /// Clip and cull distances are packed among themselves, into whole registers.
    distances: [Register; CLIP_AND_CULL_REGISTERS],
    /// The registers set aside for them so far.
    distance_rows: Vec<usize>,
}

impl Packer {
    fn pack(&mut self, request: Request) -> Option<SignatureRegister> {
        let (row, column) = match request.role {
            Role::ClipOrCull => self.pack_distance(request)?,
            _ => claim(&mut self.registers, request)?,
        };
        Some(SignatureRegister { row: row as u32, column: column as u8 })
    }

    fn pack_distance(&mut self, request: Request) -> Option<(usize, usize)> {
        let (row, column) = claim(&mut self.distances, request)?;
        if self.tightly {
            return claim(&mut self.registers, request);
        }
        let rows = (row + request.rows).saturating_sub(self.distance_rows.len());
        if rows > 0 {
            let (first, _) = claim(&mut self.registers, Request { rows, columns: 4, ..request })?;
            self.distance_rows.extend(first..first + rows);
        }
        let first = self.distance_rows[row];
        let is_contiguous = self.distance_rows[row + request.rows - 1] == first + request.rows - 1;
        is_contiguous.then_some((first, column))
    }
}
