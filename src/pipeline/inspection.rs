//! Statistics, and the warnings that only optimised code can give.

use hlslc_codegen::inspect::{HAZARDS, hazards, statistics};
use hlslc_codegen::{Input, Unit, Watch, view};
use hlslc_frontend::Diagnostics;
use hlslc_frontend::layout::Layout;
use hlslc_frontend::options::DebugLevel;
use hlslc_frontend::preprocess::Preprocessed;

use crate::Options;

/// Reports the warnings, and gives the statistics if they are wanted.
pub(super) fn inspect(
    view: &view::Module,
    input: Input,
    layout: &mut Layout,
    request: &Options,
    preprocessed: &Preprocessed,
    diagnostics: &mut Diagnostics,
) -> Option<String> {
    let may_show = |flag: &&str| request.warnings.may_show(flag, &preprocessed.warning_pragmas);
    let has_hazards = HAZARDS.iter().any(may_show)
        && hazards(view, input, layout).iter().flat_map(|it| &it.flag).any(may_show);
    if !has_hazards && !request.statistics {
        return None;
    }
    // Names and lines slow a compile, so it is repeated with them once there is something to say.
    let mut options = input.options.clone();
    options.debug.level = DebugLevel::Lines;
    let (input, repeated) = (Input { options: &options, ..input }, &mut Diagnostics::default());
    let unit = Unit::lower(input, layout, true, repeated).optimize(&Watch::default(), repeated);
    let view = unit.view(layout, repeated);
    hazards(&view, input, layout).into_iter().for_each(|warning| diagnostics.report(warning));
    request.statistics.then(|| statistics(&view, input, layout))
}
