//! Built-in operations that only some stages or shader models have.
//!
//! Derivatives, and sampling for Direct3D, are left to the backends: engines share functions between
//! stages, and count on the optimiser to remove what a stage lacks.

use super::*;

/// A use of an operation that not every shader has.
#[derive(Clone, Copy)]
pub(super) struct Requirement {
    name: ast::Name,
    /// `None` for one of Direct3D 9's, which no shader has.
    intrinsic: Option<Intrinsic>,
    model: u8,
    /// Empty for all.
    stages: &'static [Stage],
    /// Whether it needs the threads of a group to run together.
    needs_group: bool,
}

const LEGACY: &str = "belongs to Direct3D 9; use a texture's Sample methods";

const GROUP_SHARED_MEMORY: i64 = 0x2;
const NODE_MEMORY: i64 = 0xC;
const ALL_MEMORY: i64 = 0xF;
const GROUP_SYNC_OR_SCOPE: i64 = 0x3;
const REORDER_SCOPE: i64 = 0x8;

fn stages_with(intrinsic: Intrinsic, is_vulkan: bool) -> &'static [Stage] {
    use Stage::*;
    match intrinsic {
        Intrinsic::IgnoreHit | Intrinsic::AcceptHitAndEndSearch => &[AnyHit],
        Intrinsic::ReportHit => &[Intersection],
        Intrinsic::HitObject(HitObjectOp::Reorder) => &[RayGeneration],
        Intrinsic::TraceRay | Intrinsic::HitObject(_) => &[RayGeneration, ClosestHit, Miss],
        Intrinsic::CallShader => &[RayGeneration, ClosestHit, Miss, Callable],
        Intrinsic::SetMeshOutputCounts => &[Mesh],
        Intrinsic::DispatchMesh => &[Amplification],
        // For Vulkan, DXC refuses such a sample even if nothing uses its result.
        Intrinsic::Method(Method::Sample {
            level: SampleLevel::Implicit | SampleLevel::Bias,
            ..
        }) if is_vulkan => &[Pixel, Compute, Mesh, Amplification],
        Intrinsic::RemainingRecursionLevels => &[Node],
        Intrinsic::WorkGroupSize => &[Compute, Mesh, Amplification, Node],
        Intrinsic::Evaluate(Evaluation::AtVertex) | Intrinsic::Method(Method::SubpassLoad) => {
            &[Pixel]
        }
        _ => &[],
    }
}

impl Sema<'_> {
    pub(super) fn note_requirement(
        &mut self,
        name: ast::Name,
        intrinsic: Intrinsic,
        model: u8,
        operands: &[ExprId],
    ) -> Checked<()> {
        let mut requirement = Requirement {
            name,
            intrinsic: Some(intrinsic),
            model,
            stages: stages_with(intrinsic, self.is_vulkan()),
            needs_group: false,
        };
        if intrinsic == Intrinsic::BarrierWithFlags {
            self.barrier_requirement(operands[0], operands[1], &mut requirement)?;
        }
        if let Some(function) = self
            .cx
            .function
            .filter(|_| !self.cx.is_unreachable && (model > 0 || !requirement.stages.is_empty()))
        {
            self.functions[function.index()].requirements.push(requirement);
        }
        Ok(())
    }

    fn barrier_flags(&mut self, flags: ExprId, allowed: i64) -> Checked<i64> {
        match self.integer_value(flags) {
            Some(value) if value & !allowed == 0 => Ok(value),
            Some(value) => self.fail(
                self.span_of(flags),
                format!("{value:#x} is not a combination of this argument's flags"),
            ),
            None => Err(self.not_constant(flags, "a barrier's flags")),
        }
    }

    fn barrier_requirement(
        &mut self,
        memory: ExprId,
        semantics: ExprId,
        requirement: &mut Requirement,
    ) -> Checked<()> {
        let is_object = self.contains_object(self.type_of(memory));
        let memory = if is_object { 0 } else { self.barrier_flags(memory, ALL_MEMORY)? };
        let semantics = self.barrier_flags(
            semantics,
            if self.options.shader_model.0 >= 9 && !self.is_vulkan() { 0xF } else { 0x7 },
        )?;
        // `ALL_MEMORY` means as much as the stage has.
        let memory = if memory == ALL_MEMORY { 0 } else { memory };
        requirement.needs_group =
            memory & GROUP_SHARED_MEMORY != 0 || semantics & GROUP_SYNC_OR_SCOPE != 0;
        if memory & NODE_MEMORY != 0 {
            requirement.stages = &[Stage::Node];
        } else if semantics & REORDER_SCOPE != 0 {
            requirement.stages = &[Stage::RayGeneration];
        }
        Ok(())
    }

    /// Checks what `root` reaches against `entry`, or for an exported function, the shader model.
    pub(super) fn check_requirements(&mut self, root: FunctionId, entry: Option<(Stage, bool)>) {
        let mut callers = FxHashMap::from_iter([(root, None)]);
        let mut pending = vec![root];
        while let Some(function) = pending.pop() {
            for &(callee, span) in &self.functions[function.index()].live_calls {
                callers.entry(callee).or_insert_with(|| {
                    pending.push(callee);
                    Some((function, span))
                });
            }
            for requirement in self.functions[function.index()].requirements.clone() {
                let Some(problem) = self.unmet(requirement, entry, function == root) else {
                    continue;
                };
                let mut error = Diagnostic::error(
                    requirement.name.span,
                    format!("'{}' {problem}", self.text(requirement.name.symbol)),
                );
                for (caller, span) in
                    std::iter::successors(callers[&function], |(caller, _)| callers[caller])
                {
                    error = error.with_note(
                        span,
                        format!(
                            "reached from '{}' by this call",
                            self.text(self.program.functions[caller].name)
                        ),
                    );
                }
                self.report(error);
            }
        }
    }

    fn unmet(
        &self,
        requirement: Requirement,
        entry: Option<(Stage, bool)>,
        is_direct: bool,
    ) -> Option<String> {
        let Requirement { model, stages, needs_group, .. } = requirement;
        if requirement.intrinsic.is_none() {
            return Some(LEGACY.into());
        }
        if model > self.options.shader_model.0 && !self.is_vulkan() {
            return Some(format!("needs shader model 6.{model} or later"));
        }
        let Some((stage, has_group)) = entry else {
            if requirement.intrinsic == Some(Intrinsic::WorkGroupSize) {
                return Some(
                    "needs an entry point, so an exported function cannot reach it".into(),
                );
            }
            return (stages == [Stage::AnyHit] && is_direct)
                .then(|| "ends the shader, so an exported function cannot call it".into());
        };
        if !stages.is_empty() && !stages.contains(&stage) {
            let names: Vec<_> = stages.iter().map(|it| it.name()).collect();
            return Some(format!(
                "is not available in {} shaders, only in: {}",
                stage.name(),
                names.join(", ")
            ));
        }
        (needs_group && !has_group).then(|| {
            format!(
                "with these flags needs a thread group, which this {} shader lacks",
                stage.name()
            )
        })
    }

    /// The functions that `root` calls, directly or not, and itself.
    pub(super) fn reached_from(&self, root: FunctionId) -> indexmap::IndexSet<FunctionId> {
        let (mut reached, mut next) = (indexmap::IndexSet::from([root]), 0);
        while let Some(&function) = reached.get_index(next) {
            reached.extend(self.functions[function.index()].live_calls.iter().map(|call| call.0));
            next += 1;
        }
        reached
    }

    pub(super) fn reaches_intrinsic(&self, root: FunctionId, intrinsic: Intrinsic) -> bool {
        self.reached_from(root).iter().any(|id| {
            self.functions[id.index()].requirements.iter().any(|it| it.intrinsic == Some(intrinsic))
        })
    }

    /// Old headers still call `tex2D`, which is an error only if a shader gets there.
    pub(super) fn legacy_sampling(&mut self, name: ast::Name, result: TypeId) -> Checked<ExprId> {
        let Some(function) = self.cx.function else {
            return self.fail(name.span, format!("'{}' {LEGACY}", self.text(name.symbol)));
        };
        let requirement =
            Requirement { name, intrinsic: None, model: 0, stages: &[], needs_group: false };
        self.functions[function.index()].requirements.push(requirement);
        let unreached = self.integer(Scalar::Int, 0, name.span);
        Ok(self.push(ExprKind::Convert(unreached), result, name.span))
    }
}
