//! The parts of ray-tracing state objects that a library can declare.

use super::*;
use crate::builtins::SubobjectType;

impl<'a> Sema<'a> {
    pub(super) fn subobject(
        &mut self,
        ty: SubobjectType,
        declarator: &'a ast::Declarator<'a>,
    ) -> Checked<()> {
        let name = declarator.path.name;
        self.declare(name, Entity::Unusable("a subobject, which code cannot use"))?;
        if self.cx.function.is_some()
            || matches!(self.scopes[self.cx.scope].kind, ScopeKind::Struct(_))
            || !declarator.dimensions.is_empty()
        {
            return self.fail(name.span, "a subobject must be a single global");
        }
        let Some(&ast::Expr { kind: ast::ExprKind::List(values), span }) = declarator.initializer
        else {
            return self.fail(name.span, "a subobject needs a braced list of values");
        };
        let kind = self.subobject_kind(ty, values, span)?;
        self.program.subobjects.push(Subobject { name: name.symbol, span: name.span, kind });
        Ok(())
    }

    fn subobject_kind(
        &mut self,
        ty: SubobjectType,
        values: &'a [&'a ast::Expr<'a>],
        span: Span,
    ) -> Checked<SubobjectKind> {
        use SubobjectType::*;
        let number =
            |sema: &mut Self, value| sema.constant_in(value, 0..=u32::MAX, "a subobject's value");
        Ok(match (ty, values) {
            (StateObjectConfig, &[flags]) => {
                SubobjectKind::StateObjectConfig { flags: number(self, flags)? }
            }
            (GlobalRootSignature | LocalRootSignature, &[text]) => SubobjectKind::RootSignature {
                is_local: ty == LocalRootSignature,
                text: self.constant_string(text)?,
            },
            (Association, &[subobject, exports]) => SubobjectKind::Association {
                subobject: self.constant_string(subobject)?,
                exports: self.constant_string(exports)?,
            },
            (ShaderConfig, &[payload, attributes]) => SubobjectKind::ShaderConfig {
                max_payload_size: number(self, payload)?,
                max_attribute_size: number(self, attributes)?,
            },
            (PipelineConfig, &[depth]) => {
                SubobjectKind::PipelineConfig { max_depth: number(self, depth)?, flags: None }
            }
            (PipelineConfigWithFlags, &[depth, flags]) => SubobjectKind::PipelineConfig {
                max_depth: number(self, depth)?,
                flags: Some(number(self, flags)?),
            },
            (TriangleHitGroup, [_, _]) | (ProceduralHitGroup, [_, _, _]) => {
                SubobjectKind::HitGroup {
                    any_hit: self.constant_string(values[0])?,
                    closest_hit: self.constant_string(values[1])?,
                    intersection: values
                        .get(2)
                        .map(|name| self.constant_string(name))
                        .transpose()?,
                }
            }
            _ => {
                return self.fail(
                    span,
                    format!("this kind of subobject does not take {} values", values.len()),
                );
            }
        })
    }
}
