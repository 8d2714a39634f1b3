//! A description's `Samplers`.

use hlslc::cpu::{Addressing, Comparison, Filter, Sampler};

use crate::run::tree::Node;

const FILTERS: &[(&str, Filter)] = &[("Nearest", Filter::Point), ("Linear", Filter::Linear)];

const ADDRESSINGS: &[(&str, Addressing)] = &[
    ("Clamp", Addressing::Clamp),
    ("Repeat", Addressing::Wrap),
    ("Mirror", Addressing::Mirror),
    ("Border", Addressing::Border),
    ("MirrorOnce", Addressing::MirrorOnce),
];

const COMPARISONS: &[(&str, Comparison)] = &[
    ("Never", Comparison::Never),
    ("Less", Comparison::Less),
    ("Equal", Comparison::Equal),
    ("LessEqual", Comparison::LessEqual),
    ("Greater", Comparison::Greater),
    ("NotEqual", Comparison::NotEqual),
    ("GreaterEqual", Comparison::GreaterEqual),
    ("Always", Comparison::Always),
];

pub fn read(node: &Node) -> Result<(String, Sampler), String> {
    let filter = |key| node.get(key).map_or(Ok(Filter::Linear), |it| it.choice(FILTERS));
    let number =
        |key, default| node.get(key).map_or(Ok(default), |it| it.float().map(|it| it as f32));
    let addressing = node.optional("Address", |it| it.choice(ADDRESSINGS))?;
    // The shader's declaration says whether it compares.
    node.optional("Kind", |it| it.choice(&[("Sampler", ()), ("SamplerComparison", ())]))?;
    // The format has no filter between levels, and the suite's runner takes the nearest.
    let mut sampler = Sampler::new(Filter::Point, addressing.unwrap_or(Addressing::Clamp));
    (sampler.minify, sampler.magnify) = (filter("MinFilter")?, filter("MagFilter")?);
    sampler.level_range = [number("MinLOD", 0.0)?, number("MaxLOD", f32::MAX)?];
    sampler.level_bias = number("MipLODBias", 0.0)?;
    sampler.comparison =
        node.optional("ComparisonOp", |it| it.choice(COMPARISONS))?.unwrap_or(Comparison::Never);
    Ok((node.need("Name")?.text()?.into(), sampler))
}
