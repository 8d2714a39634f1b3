//! What DXC refuses by name although it has a clear meaning. These are errors so that a shader which
//! compiles here compiles there too; `-Wno-dxc-limits` lifts them.

use super::*;

impl Sema<'_> {
    fn beyond_dxc(&mut self, span: Span, what: &str) {
        if self.tentative.is_none() {
            let error = Diagnostic::error(span, format!("DXC does not accept {what}"));
            self.report(Diagnostic { flag: Some("dxc-limits"), ..error });
        }
    }

    pub(super) fn check_portable_argument(&mut self, argument: &ast::Expr) {
        if let ast::ExprKind::Member(whole, _) = argument.kind
            && let Some(name) = annotations::identifier(whole)
            && let Some(Entity::Global(id)) = self.lookup(name, Wanted::Anything)
            && self.as_numeric(self.program.globals[id].ty).is_some()
        {
            self.beyond_dxc(argument.span, "a vector's component as a template argument");
        }
    }

    pub(super) fn check_portable_storage(&mut self, name: ast::Name, ty: TypeId, storage: Storage) {
        if matches!(storage, Storage::Static) && self.is_vulkan() && self.has_bool_bit_field(ty) {
            self.beyond_dxc(name.span, "a static with a bool bit-field on Vulkan");
        }
    }

    fn has_bool_bit_field(&self, ty: TypeId) -> bool {
        let mut fields =
            self.as_struct(ty).into_iter().flat_map(|id| &self.program.types.structs[id].fields);
        fields
            .any(|it| it.bits.is_some() && self.program.types[it.ty] == Type::Scalar(Scalar::Bool))
    }

    /// A static resource that an exported function reads.
    pub(super) fn check_portable_exports(&mut self) {
        let mut statics = Vec::new();
        for function in
            self.program.functions.values().filter(|it| it.is_exported && !self.is_vulkan())
        {
            self.walk_block(function.body.as_deref().unwrap_or_default(), &mut |event, _| {
                if let walk::Event::Global(id) = event
                    && let Global { storage: Storage::Static, is_const: false, ty, span, .. } =
                        self.program.globals[id]
                    && self.as_resource(ty).is_some()
                {
                    statics.push(span);
                }
            });
        }
        for span in statics {
            self.beyond_dxc(span, "a static resource that an exported function uses");
        }
    }
}
