//! Overload resolution.
//!
//! As in DXC, and unlike C++, the costs of all arguments' conversions are summed, and the least sum
//! wins even if another candidate suits some argument better. A built-in function that fits at all
//! wins before any of the program's are considered.

use super::intrinsics::Matched;
use super::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Callee {
    Function(FunctionId),
    Template(TemplateId),
    /// An overload whose declaration failed, and that any call may have meant.
    Invalid,
}

impl Callee {
    pub fn function(&self) -> Option<FunctionId> {
        if let Callee::Function(id) = *self { Some(id) } else { None }
    }
}

pub(super) struct Call {
    pub name: ast::Name,
    pub explicit: Option<Vec<Argument>>,
    pub object: Option<ExprId>,
    pub arguments: Arguments,
    pub span: Span,
}

pub(super) enum Choice {
    Function(FunctionId),
    Builtin(Matched),
}

/// Why a candidate cannot take a call.
pub(super) enum Mismatch {
    Count {
        least: usize,
        most: usize,
    },
    Type(usize, TypeId),
    /// The argument is not the kind of thing that the words describe.
    Kind(usize, &'static str),
    Unwritable(usize, places::Unwritable),
    Other(String),
}

/// The ways in which a conversion can cost, cheapest first. Any number of one is less than the next.
#[derive(Clone, Copy)]
enum Penalty {
    Regrouping,
    Splat,
    Promotion,
    SignChangeOfTarget,
    SignChangeOfSource,
    CastOfTarget,
    CastOfSource,
    Truncation,
}

type Cost = u128;

impl Penalty {
    fn cost(self) -> Cost {
        1 << (16 * self as u32)
    }
}

fn is_promotion(from: Scalar, to: Scalar) -> bool {
    use Scalar::*;
    let float_rank =
        |scalar| [Min16Float, Float16, Half, Float, Double].iter().position(|&it| it == scalar);
    match (from, to) {
        (Int16 | Uint16, Int | Uint | Int64 | Uint64) | (Int | Uint, Int64 | Uint64) => true,
        (Min16Int, Int | Int64) | (Min16Uint, Uint | Uint64) => true,
        _ => float_rank(from).zip(float_rank(to)).is_some_and(|(from, to)| from < to),
    }
}

/// Each of the two types is judged against the one in which an operator would combine them.
fn scalar_cost(from: Scalar, to: Scalar) -> Cost {
    let common = numeric::common_scalar(from, to);
    let step = |from: Scalar, to: Scalar, sign_change: Penalty, cast: Penalty| {
        let is_exact = !from.is_min_precision()
            && !to.is_min_precision()
            && from != Scalar::Bool
            && to != Scalar::Bool;
        if from == to || (is_exact && numeric::is_literal(from) && from.is_float() == to.is_float())
        {
            0
        } else if is_promotion(from, to) {
            Penalty::Promotion.cost()
        } else if is_exact
            && numeric::unsigned(from).is_some_and(|it| Some(it) == numeric::unsigned(to))
        {
            sign_change.cost()
        } else {
            cast.cost()
        }
    };
    step(from, common, Penalty::SignChangeOfSource, Penalty::CastOfSource)
        + step(common, to, Penalty::SignChangeOfTarget, Penalty::CastOfTarget)
}

impl Sema<'_> {
    pub(super) fn callee_span(&self, callee: Callee) -> Span {
        match callee {
            Callee::Function(id) => self.program.functions[id].span,
            Callee::Template(id) => self.templates[id].name.span,
            Callee::Invalid => Span::NONE,
        }
    }

    fn conversion_cost(&self, from: TypeId, to: TypeId) -> Cost {
        if self.same_type(from, to) {
            return (self.program.types.synonym_tag(from) != self.program.types.synonym_tag(to))
                .into();
        }
        let size = match self.component_count(from).cmp(&self.component_count(to)) {
            std::cmp::Ordering::Less => Penalty::Splat.cost(),
            std::cmp::Ordering::Equal => 0,
            std::cmp::Ordering::Greater => Penalty::Truncation.cost(),
        };
        size + match (self.as_arithmetic(from), self.as_numeric(to)) {
            (Some((a, a_shape)), Some((b, b_shape))) => {
                let is_regrouped = a_shape != b_shape || self.as_numeric(from).is_none();
                scalar_cost(a, b) + Cost::from(is_regrouped) * Penalty::Regrouping.cost()
            }
            _ => self
                .as_struct(to)
                .and_then(|base| self.derivation(from, base))
                .unwrap_or(usize::from(u8::MAX)) as Cost,
        }
    }

    pub(super) fn argument_cost(
        &self,
        index: usize,
        argument: ExprId,
        parameter: TypeId,
        direction: Direction,
    ) -> Result<Cost, Mismatch> {
        let ty = self.type_of(argument);
        if ty == parameter && direction == Direction::In {
            return Ok(0);
        }
        if let (Type::Array(a, _), Type::Array(b, None)) =
            (self.program.types[ty], self.program.types[parameter])
            && self.same_type(a, b)
        {
            return Ok(0);
        }
        let conversion =
            self.conversion(argument, parameter, false).ok_or(Mismatch::Type(index, parameter))?;
        let inward = self.conversion_cost(ty, parameter);
        if direction == Direction::In {
            return Ok(inward);
        }
        if let Err(reason) = self.writable_root(argument)
            && !self.is_uniform_object(argument)
        {
            return Err(Mismatch::Unwritable(index, reason));
        }
        if matches!(conversion, convert::Conversion::ToBase(_)) {
            return Ok(inward);
        }
        if self.type_conversion(parameter, ty, false).is_none()
            || self.component_count(ty) > self.component_count(parameter)
        {
            return Err(Mismatch::Type(index, parameter));
        }
        Ok(self.conversion_cost(parameter, ty)
            + if direction == Direction::InOut { inward } else { 0 })
    }

    fn function_cost(&self, id: FunctionId, call: &Call) -> Result<Cost, Mismatch> {
        let defaults = &self.functions[id.index()].defaults;
        let (least, most) =
            (defaults.iter().rposition(Option::is_none).map_or(0, |last| last + 1), defaults.len());
        if !(least..=most).contains(&call.arguments.len()) {
            return Err(Mismatch::Count { least, most });
        }
        for (index, (parameter, &argument)) in
            self.program.functions[id].parameters.iter().zip(&call.arguments).enumerate()
        {
            let is_shared = |modifiers: Modifiers| modifiers.contains(Modifiers::GROUP_SHARED);
            if is_shared(parameter.annotations.modifiers)
                && !(is_shared(self.declared_modifiers(argument))
                    && self
                        .same_type(self.type_of(argument), self.program.locals[parameter.local].ty))
            {
                return Err(Mismatch::Kind(index, "groupshared and of the parameter's own type"));
            }
        }
        let pairs = call.arguments.iter().zip(self.parameter_types(id)).enumerate();
        pairs
            .map(|(index, (&argument, (ty, direction)))| {
                self.argument_cost(index, argument, ty, direction)
            })
            .sum()
    }

    fn viable(&mut self, callee: Callee, call: &Call) -> Result<(FunctionId, Cost), Mismatch> {
        let id = match callee {
            Callee::Function(_) if call.explicit.is_some() => {
                return Err(Mismatch::Other("it is not a template".into()));
            }
            Callee::Function(id) => id,
            Callee::Template(template) => self.deduce_call(template, call)?,
            Callee::Invalid => return Err(Mismatch::Other(String::new())),
        };
        Ok((id, self.function_cost(id, call)?))
    }

    /// Orders candidates of equal cost: a method as const as its object, then a function, then the
    /// more specific template.
    fn preference(&self, id: FunctionId, call: &Call) -> (bool, i32) {
        let info = &self.functions[id.index()];
        let is_const = match call.object {
            Some(object) => {
                !matches!(self.writable_root(object), Ok(_) | Err(places::Unwritable::Temporary))
            }
            None => self
                .cx
                .function
                .is_some_and(|caller| self.functions[caller.index()].syntax.is_const),
        };
        (
            info.syntax.is_const != is_const,
            info.origin.as_ref().map_or(i32::MIN, |origin| -self.specificity(origin.0)),
        )
    }

    pub(super) fn choose(
        &mut self,
        call: &Call,
        callees: &[Callee],
        builtins: &[builtins::Overload],
    ) -> Checked<Choice> {
        let (mut viable, mut rejected) = (smallvec::SmallVec::<[_; 2]>::new(), Vec::new());
        let mut seen = rustc_hash::FxHashSet::default();
        for (index, &callee) in callees.iter().enumerate() {
            // Most names have a few overloads, and need no set.
            let is_new = match callees.len() {
                ..16 => !callees[..index].contains(&callee),
                _ => seen.insert(callee),
            };
            if is_new {
                match self.viable(callee, call) {
                    Ok((id, cost)) => viable.push((cost, self.preference(id, call), id)),
                    Err(mismatch) => rejected.push((callee, mismatch)),
                }
            }
        }
        viable.sort_unstable();
        let builtin = (!builtins.is_empty()).then(|| self.match_builtin(builtins, call));
        let builtin_mismatch = match builtin {
            Some(Ok(matched)) if !matched.gives_way() || viable.is_empty() => {
                if let Some(&(0, _, id)) = viable.first() {
                    let warning = Diagnostic::warning(
                        "hlslc-builtin-preferred",
                        call.name.span,
                        "this calls the built-in function, which always comes first",
                    );
                    self.report(warning.with_note(
                        self.program.functions[id].span,
                        "this overload is passed over",
                    ));
                }
                return Ok(Choice::Builtin(matched));
            }
            Some(Err(mismatch)) => Some(mismatch),
            _ => None,
        };
        match viable[..] {
            _ if callees.contains(&Callee::Invalid) => Err(Reported),
            [] => Err(self.no_match(call, rejected, builtin_mismatch)),
            [best, next, ..] if (best.0, best.1) == (next.0, next.1) => {
                let mut error = Diagnostic::error(
                    call.name.span,
                    format!("the call {} is ambiguous", self.spell_call(call)),
                );
                for &(_, _, id) in viable.iter().filter(|it| it.0 == best.0) {
                    error = error.with_note(
                        self.program.functions[id].span,
                        "this candidate fits as well as any",
                    );
                }
                Err(self.report(error))
            }
            [(_, _, id), ..] => Ok(Choice::Function(id)),
        }
    }

    fn spell_call(&self, call: &Call) -> String {
        let types: Vec<_> = call.arguments.iter().map(|&it| self.spell(self.type_of(it))).collect();
        format!("'{}({})'", self.text(call.name.symbol), types.join(", "))
    }

    fn no_match(
        &mut self,
        call: &Call,
        rejected: Vec<(Callee, Mismatch)>,
        builtin: Option<Mismatch>,
    ) -> Reported {
        let kind = if call.object.is_some() { "method" } else { "function" };
        let mut message = format!("no matching {kind} for the call {}", self.spell_call(call));
        let mut notes = Vec::new();
        let span = match builtin {
            Some(Mismatch::Kind(index, _) | Mismatch::Unwritable(index, _))
                if rejected.is_empty() =>
            {
                self.span_of(call.arguments[index])
            }
            _ => call.name.span,
        };
        match builtin.map(|mismatch| self.explain(&mismatch, call)) {
            Some(why) if rejected.is_empty() => message = format!("{message}: {why}"),
            Some(why) => {
                notes.push((call.name.span, format!("the built-in function does not fit: {why}")))
            }
            None => {}
        }
        for (callee, mismatch) in &rejected {
            notes.push((
                self.callee_span(*callee),
                format!("this candidate does not fit: {}", self.explain(mismatch, call)),
            ));
        }
        self.report(Diagnostic { notes, ..Diagnostic::error(span, message) })
    }

    fn explain(&self, mismatch: &Mismatch, call: &Call) -> String {
        let found = |index: usize| self.describe(call.arguments[index]);
        match *mismatch {
            Mismatch::Count { least: 1, most: 1 } => "it takes 1 argument".into(),
            Mismatch::Count { least, most } if least == most => {
                format!("it takes {least} arguments")
            }
            Mismatch::Count { least, most } if (least..=most).contains(&call.arguments.len()) => {
                format!("no form of it takes {} arguments", call.arguments.len())
            }
            Mismatch::Count { least, most } => format!("it takes {least} to {most} arguments"),
            Mismatch::Type(index, ty) => format!(
                "argument {} is {}, which cannot stand for '{}'",
                index + 1,
                found(index),
                self.spell(ty)
            ),
            Mismatch::Kind(index, kind) => {
                format!("argument {} must be {kind}, not {}", index + 1, found(index))
            }
            Mismatch::Unwritable(index, reason) => format!(
                "argument {} is an output, but {}",
                index + 1,
                self.explain_unwritable(reason).0
            ),
            Mismatch::Other(ref text) => text.clone(),
        }
    }
}
