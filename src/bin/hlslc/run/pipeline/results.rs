//! A description's `Results`: which buffers must match, and how closely.

use super::buffers::{Buffer, Notation, Scalar, find};
use crate::run::bits_of;
use crate::run::tree::Node;

pub struct Expectation {
    name: String,
    actual: usize,
    expected: usize,
    rule: Rule,
    /// Whether a zero may stand for a denormal.
    may_flush: bool,
}

#[derive(Clone, Copy)]
enum Rule {
    Exact,
    /// So many units in the last place; but for numbers no larger than `near_zero`, that distance.
    Units {
        most: u64,
        near_zero: f64,
    },
    Within(f64),
}

impl Expectation {
    pub fn read(node: &Node, buffers: &[Buffer]) -> Result<Self, String> {
        let (actual, expected) =
            (find(node.need("Actual")?, buffers)?, find(node.need("Expected")?, buffers)?);
        type Read = fn(&Node) -> Result<Rule, String>;
        let rules: [(_, Read); 3] = [
            ("BufferExact", |_| Ok(Rule::Exact)),
            ("BufferFloatEpsilon", |node| node.need("Epsilon")?.float().map(Rule::Within)),
            ("BufferFloatULP", |node| {
                let near_zero = node.optional("ZeroTolerance", Node::float)?.unwrap_or(0.0);
                Ok(Rule::Units { most: node.need("ULPT")?.integer()?, near_zero })
            }),
        ];
        let (rule, scalar) = (node.need("Rule")?.choice(&rules)?(node)?, buffers[actual].scalar);
        let are_floats = matches!(scalar.notation, Notation::Float | Notation::Half)
            && scalar == buffers[expected].scalar;
        if !matches!(rule, Rule::Exact) && !are_floats {
            return Err(node.error("this rule needs two buffers of one floating-point format"));
        }
        let modes = [("Any", true), ("FTZ", false), ("Preserve", false)];
        let may_flush = node.optional("DenormMode", |it| it.choice(&modes))?.unwrap_or(true);
        Ok(Self { name: node.need("Result")?.text()?.into(), actual, expected, rule, may_flush })
    }

    pub fn failure(&self, buffers: &[Buffer]) -> Option<String> {
        let (actual, expected) = (&buffers[self.actual], &buffers[self.expected]);
        let fail = |how: String| Some(format!("result '{}' fails: {how}", self.name));
        let [found, wanted] = [actual, expected]
            .map(|it| it.contents.iter().map(|bytes| &bytes[..]).collect::<Vec<_>>());
        if !found.iter().map(|it| it.len()).eq(wanted.iter().map(|it| it.len())) {
            return fail(format!("'{}' and '{}' differ in size", actual.name, expected.name));
        }
        let scalar = actual.scalar;
        let [found, wanted] = [&found, &wanted]
            .map(|all| all.iter().flat_map(|it| it.chunks(scalar.size)).map(bits_of));
        let mut mismatches =
            found.zip(wanted).enumerate().filter(|&(_, (a, b))| !self.matches(scalar, a, b));
        let (index, (found, wanted)) = mismatches.next()?;
        let show = |bits| match scalar.notation {
            Notation::Float => format!("{} (0x{bits:X})", scalar.show(bits)),
            _ => scalar.show(bits),
        };
        let others = match mismatches.count() {
            0 => String::new(),
            count => format!("; {count} more differ"),
        };
        fail(format!(
            "element {index} of '{}' is {}, but '{}' has {}{others}",
            actual.name,
            show(found),
            expected.name,
            show(wanted)
        ))
    }

    fn matches(&self, scalar: Scalar, actual: u64, expected: u64) -> bool {
        let (found, wanted) = (scalar.value(actual), scalar.value(expected));
        let is_denormal =
            if scalar.size == 4 { (wanted as f32).is_subnormal() } else { wanted.is_subnormal() };
        let is_flushed =
            self.may_flush && is_denormal && found == 0.0 && found.signum() == wanted.signum();
        let sign = 1 << (8 * scalar.size - 1);
        let rank =
            |bits: u64| if bits & sign == 0 { i128::from(bits) } else { -i128::from(bits ^ sign) };
        match self.rule {
            Rule::Exact => actual == expected,
            _ if found.is_nan() || wanted.is_nan() => found.is_nan() && wanted.is_nan(),
            _ if found == wanted || is_flushed => true,
            Rule::Within(epsilon) => (found - wanted).abs() < epsilon,
            Rule::Units { near_zero, .. }
                if near_zero > 0.0 && found.abs().min(wanted.abs()) <= near_zero =>
            {
                (found - wanted).abs() <= near_zero
            }
            Rule::Units { most, .. } => rank(actual).abs_diff(rank(expected)) <= most.into(),
        }
    }
}
