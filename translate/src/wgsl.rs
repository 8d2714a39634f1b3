//! WGSL. naga's spans are ranges of the module's bytes.

use std::cell::Cell;
use std::error::Error;

use naga::back::wgsl::{WriterFlags, write_string};
use naga::front::spv::{self, Frontend};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Expression, Function, ImageQuery, TypeInner};

use crate::Translated;

/// HLSL lets a shader sample under any control flow, and a browser would refuse it.
const PREAMBLE: &str = "diagnostic(off, derivative_uniformity);\n\n";

type Failure = (Option<usize>, String);

pub fn translate(words: &[u32]) -> Result<Translated, Failure> {
    let read = Cell::new(0);
    let settings = spv::Options {
        adjust_coordinate_space: false,
        strict_capabilities: false,
        ..Default::default()
    };
    let counted = words.iter().copied().inspect(|_| read.set(read.get() + 1));
    let mut module = Frontend::new(counted, &settings).parse().map_err(|error| {
        ((read.get() < words.len()).then(|| read.get() - 1), root_cause(&error))
    })?;
    count_layers(&mut module);
    validate(&module)?;
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    let body = write_string(&module, &validate(&module)?, WriterFlags::empty());
    let body = body.map_err(|error| (None, error.to_string()))?;
    let text = missing_enables(&body) + PREAMBLE + &body;

    // naga's own form is looser than the language, so only reading the text back shows it valid.
    let written =
        naga::front::wgsl::parse_str(&text).map_err(|error| (None, error.message().into()))?;
    validate(&written).map_err(|(_, why)| (None, why))?;
    Ok(Translated { entry_point: written.entry_points[0].name.clone(), text })
}

/// SPIR-V gives an array's layers after its size, and naga reads that as a size alone.
fn count_layers(module: &mut naga::Module) {
    let is_array = |image: &Expression| {
        matches!(*image, Expression::GlobalVariable(it) if matches!(
            module.types[module.global_variables[it].ty].inner,
            TypeInner::Image { arrayed: true, .. }
        ))
    };
    for (_, Function { expressions, .. }) in module.functions.iter_mut() {
        for handle in expressions.iter().map(|(handle, _)| handle).collect::<Vec<_>>() {
            if let Expression::AccessIndex { base, index: 2 } = expressions[handle]
                && let Expression::ImageQuery { image, .. } = expressions[base]
                && is_array(&expressions[image])
            {
                expressions[handle] =
                    Expression::ImageQuery { image, query: ImageQuery::NumLayers };
            }
        }
    }
}

/// naga looks for a width only among declared types, and not in expressions.
fn missing_enables(body: &str) -> String {
    let names = |ty| body.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == ty);
    let lines = [("f16", "enable f16;\n"), ("f64", "enable wgpu_f64;\n")].into_iter();
    lines.filter(|&(ty, line)| names(ty) && !body.contains(line)).map(|(_, line)| line).collect()
}

fn validate(module: &naga::Module) -> Result<ModuleInfo, Failure> {
    let checks = ValidationFlags::all() - ValidationFlags::CONTROL_FLOW_UNIFORMITY;
    Validator::new(checks, Capabilities::all()).validate(module).map_err(|error| {
        let innermost = error.spans().filter_map(|(span, _)| span.to_range()).last();
        (innermost.map(|bytes| bytes.start / 4), root_cause(error.as_inner()))
    })
}

fn root_cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
