//! Samplers and scenes, as the command line spells them.

use hlslc::cpu::{Addressing, Comparison, Filter, Geometry, Instance, Model, Sampler, Scene};

use super::json;
use crate::run::tree::Node;

/// From words such as `point,wrap`.
pub fn sampler(words: &str) -> Result<Sampler, String> {
    let (mut filter, mut addressing, mut comparison) =
        (Filter::Linear, Addressing::Clamp, Comparison::LessEqual);
    for word in words.split(',') {
        match word {
            "point" => filter = Filter::Point,
            "linear" => filter = Filter::Linear,
            "clamp" => addressing = Addressing::Clamp,
            "wrap" => addressing = Addressing::Wrap,
            "mirror" => addressing = Addressing::Mirror,
            "mirror-once" => addressing = Addressing::MirrorOnce,
            "border" => addressing = Addressing::Border,
            "less" => comparison = Comparison::Less,
            "less-equal" => comparison = Comparison::LessEqual,
            "greater" => comparison = Comparison::Greater,
            "greater-equal" => comparison = Comparison::GreaterEqual,
            _ => {
                return Err(format!(
                    "a sampler is words such as 'linear,clamp', and '{word}' is not one of them"
                ));
            }
        }
    }
    let mut sampler = Sampler::new(filter, addressing);
    sampler.comparison = comparison;
    Ok(sampler)
}

/// From a JSON object with the corners of `triangles`, of `boxes`, or of both. Each is an instance.
pub fn scene(path: &str) -> Result<Scene, String> {
    let root = Node::parse(path, crate::read(path)?.text())?;
    let corners = |key, each: usize| {
        let Some(node) = root.get(key) else { return Ok(None) };
        let numbers: Vec<_> =
            json::read(node, None)?.into_iter().map(|it| it.float() as f32).collect();
        match numbers.len() % each {
            0 => Ok(Some(numbers)),
            _ => Err(node.error(format_args!("each of the {key} takes {each} numbers"))),
        }
    };
    let triangles =
        corners("triangles", 9)?.map(|it| Geometry::triangles(bytemuck::cast_slice(&it)));
    let boxes = corners("boxes", 6)?.map(|it| Geometry::boxes(bytemuck::cast_slice(&it)));
    root.refuse_unknown_keys()?;
    let instances: Vec<_> =
        triangles.into_iter().chain(boxes).map(|it| Instance::new(&Model::new(&[it]))).collect();
    if instances.is_empty() {
        Err(root.error("expected 'triangles' or 'boxes'"))
    } else {
        Ok(Scene::new(&instances))
    }
}
