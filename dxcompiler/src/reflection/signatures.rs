//! The parameters in a shader's signatures.

use hlslc_dxil::reflect::Element;
use hlslc_frontend::program::Scalar::*;

use super::Name;
use crate::com::{Address, Error, Out, Outcome};

/// `D3D12_SIGNATURE_PARAMETER_DESC`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Description {
    name: Address,
    index: u32,
    register: u32,
    system_value: u32,
    component_type: u32,
    mask: u8,
    /// The columns that are read of an input, or never written of an output.
    read_write_mask: u8,
    stream: u32,
    minimum_precision: u32,
}

/// One parameter for each row.
pub struct Signature(Vec<(Name, Description)>);

impl Signature {
    pub fn new(elements: &[Element], is_input: bool, domain: u32) -> Self {
        let row = |element: &Element, row: u32, index: u32| {
            let name = match element.semantic_kind {
                0 => Name::new(&element.name),
                _ => Name::new(&element.name.to_uppercase()),
            };
            let (component_type, minimum_precision) = match element.scalar {
                Some(Bool | Uint) => (1, 0),
                Some(Uint16 | Min16Uint) => (1, 5),
                Some(Int) => (2, 0),
                Some(Int16 | Min16Int) => (2, 4),
                Some(Float) => (3, 0),
                Some(Float16 | Min16Float) => (3, 1),
                _ => (0, 0),
            };
            let description = Description {
                name: name.address(),
                index,
                register: element.register.unwrap_or(u32::MAX).wrapping_add(row),
                system_value: system_value(element.semantic_kind, domain),
                component_type,
                mask: element.mask,
                read_write_mask: if is_input { element.used } else { !element.used & 0xf },
                stream: element.stream,
                minimum_precision,
            };
            (name, description)
        };
        let rows = elements
            .iter()
            .flat_map(|it| (0..).zip(&it.indices).map(move |(at, &n)| row(it, at, n)));
        Self(rows.collect())
    }

    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn describe(&self, index: u32, out: Out<Description>) -> Outcome {
        out.set(self.0.get(index as usize).ok_or(Error::INVALID_ARGUMENT)?.1)
    }
}

/// The `D3D_NAME` for DXIL's kind of semantic.
fn system_value(kind: u32, domain: u32) -> u32 {
    const TESS_FACTOR: u32 = 25;
    const INSIDE_TESS_FACTOR: u32 = 26;
    #[rustfmt::skip]
    const BY_KIND: [u32; 31] = [
        0, 6, 8, 1, 4, 5, 2, 3, 0, 0, 7, 0, 10, 9, 66, 70, 64, 65, 68, 67, 69, 0, 0, 0, 0, 0, 0, 0, 23, 24, 25,
    ];
    let name = match kind {
        TESS_FACTOR => [0, 15, 13, 11].get(domain as usize),
        INSIDE_TESS_FACTOR => [0, 0, 14, 12].get(domain as usize),
        _ => BY_KIND.get(kind as usize),
    };
    name.copied().unwrap_or(0)
}
