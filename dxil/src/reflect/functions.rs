//! The functions in a library's `RDAT` part.

use std::ffi::CStr;

use hlslc_frontend::options::Stage;

use crate::container::{records, word};

pub struct Function {
    /// Mangled, unless it is that of a graphics or compute shader.
    pub name: String,
    pub stage: Stage,
    /// Positions in [`super::Reflection::resources`].
    pub resources: Vec<usize>,
    /// As in the `SFI0` part.
    pub features: u64,
}

pub(super) fn read(part: &[u8], resource_count: usize) -> Option<Vec<Function>> {
    const ROW_BYTES: usize = 36;
    let tables = records(part, 4)?;
    let [strings, arrays, functions] = [1u32, 2, 4].map(|wanted| {
        let found = tables.iter().find(|(kind, _)| *kind == wanted.to_le_bytes());
        found.map_or(&[][..], |(_, contents)| contents)
    });
    let resources = |array: u32| {
        let Some(array) = arrays.get(4 * array as usize..) else { return Some(Vec::new()) };
        let item =
            |at: usize| Some(word(array, 4 * at)? as usize).filter(|&it| it < resource_count);
        (1..=word(array, 0)? as usize).map(item).collect()
    };
    let function = |index: usize| {
        let stride = Some(word(functions, 4)? as usize).filter(|&it| it >= ROW_BYTES)?;
        let row = functions.get(8 + index * stride..)?;
        let name = CStr::from_bytes_until_nul(strings.get(word(row, 0)? as usize..)?).ok()?;
        Some(Function {
            name: name.to_string_lossy().into(),
            stage: super::stage(word(row, 16)?)?,
            resources: resources(word(row, 8)?)?,
            features: u64::from(word(row, 28)?) | u64::from(word(row, 32)?) << 32,
        })
    };
    let count = word(functions, 0).unwrap_or(0) as usize;
    let mut all: Vec<_> = (0..count).map(function).collect::<Option<_>>()?;
    all.sort_by(|a, b| a.name.cmp(&b.name));
    Some(all)
}
