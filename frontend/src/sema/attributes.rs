//! `[attributes]`: which exist, where each belongs, and those of variables.

use super::annotations::Site;
use super::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    Loop,
    Branch,
    Switch,
    Function,
    Struct,
    /// A node's input or output.
    Port,
    /// A variable, parameter, field or buffer, or a function's result.
    Value,
}

/// Each attribute, in lower case, with its subject and its least and greatest number of arguments.
#[rustfmt::skip]
const ATTRIBUTES: &[(&str, Subject, usize, usize)] = {
    use Subject::*;
    &[
        ("unroll", Loop, 0, 1), ("loop", Loop, 0, 0), ("fastopt", Loop, 0, 0),
        ("allow_uav_condition", Loop, 0, 0),
        ("branch", Branch, 0, 0), ("flatten", Branch, 0, 0),
        ("forcecase", Switch, 0, 0), ("call", Switch, 0, 0),
        ("raypayload", Struct, 0, 0), ("nodetrackrwinputsharing", Struct, 0, 0),
        ("maxrecords", Port, 1, 1), ("maxrecordssharedwith", Port, 1, 1), ("nodearraysize", Port, 1, 1),
        ("allowsparsenodes", Port, 0, 0), ("unboundedsparsenodes", Port, 0, 0),
        ("maybe_unused", Value, 0, 0),

        ("shader", Function, 1, 1), ("numthreads", Function, 3, 3), ("wavesize", Function, 1, 3),
        ("rootsignature", Function, 1, 1), ("earlydepthstencil", Function, 0, 0),
        ("waveopsincludehelperlanes", Function, 0, 0), ("groupsharedlimit", Function, 1, 1),
        ("clipplanes", Function, 0, 6), ("maxvertexcount", Function, 1, 1),
        ("instance", Function, 1, 1), ("domain", Function, 1, 1), ("partitioning", Function, 1, 1),
        ("outputtopology", Function, 1, 1), ("outputcontrolpoints", Function, 1, 1),
        ("patchconstantfunc", Function, 1, 1), ("maxtessfactor", Function, 1, 1),
        ("noinline", Function, 0, 0), ("experimental", Function, 2, 2),
        ("wavesensitive", Function, 0, 0),
        ("nodelaunch", Function, 1, 1), ("nodeisprogramentry", Function, 0, 0),
        ("nodeid", Function, 1, 2), ("nodeshareinputof", Function, 1, 2),
        ("nodedispatchgrid", Function, 3, 3), ("nodemaxdispatchgrid", Function, 3, 3),
        ("nodemaxrecursiondepth", Function, 1, 1),
        ("nodelocalrootargumentstableindex", Function, 1, 1),
        ("constructor", Function, 0, 1), ("destructor", Function, 0, 1),

        ("vk::binding", Value, 1, 2), ("vk::counter_binding", Value, 1, 1),
        ("vk::location", Value, 1, 1), ("vk::index", Value, 1, 1), ("vk::offset", Value, 1, 1),
        ("vk::builtin", Value, 1, 1), ("vk::constant_id", Value, 1, 1),
        ("vk::input_attachment_index", Value, 1, 1), ("vk::image_format", Value, 1, 1),
        ("vk::push_constant", Value, 0, 0), ("vk::combinedimagesampler", Value, 0, 0),
        ("vk::shader_record_ext", Value, 0, 0), ("vk::shader_record_nv", Value, 0, 0),
        ("vk::aliased_pointer", Value, 0, 0), ("vk::ext_instruction", Function, 1, 2),
        ("vk::ext_capability", Value, 1, 1), ("vk::ext_extension", Value, 1, 1),
        ("vk::ext_literal", Value, 0, 0), ("vk::ext_reference", Value, 0, 0),
        ("vk::ext_builtin_input", Value, 1, 1), ("vk::ext_builtin_output", Value, 1, 1),
        ("vk::ext_decorate", Value, 1, 8), ("vk::ext_decorate_string", Value, 2, 8),
        ("vk::ext_decorate_id", Value, 2, 8),
        ("vk::spvexecutionmode", Function, 1, 1), ("vk::post_depth_coverage", Function, 0, 0),
        ("vk::early_and_late_tests", Function, 0, 0), ("vk::depth_unchanged", Function, 0, 0),
        ("vk::stencil_ref_unchanged_front", Function, 0, 0),
        ("vk::stencil_ref_greater_equal_front", Function, 0, 0),
        ("vk::stencil_ref_less_equal_front", Function, 0, 0),
        ("vk::stencil_ref_unchanged_back", Function, 0, 0),
        ("vk::stencil_ref_greater_equal_back", Function, 0, 0),
        ("vk::stencil_ref_less_equal_back", Function, 0, 0),
    ]
};

/// An attribute that exists, is in its place and has the right number of arguments.
#[derive(Clone, Copy)]
pub(super) struct Attribute<'a> {
    pub name: &'static str,
    pub arguments: &'a [&'a ast::Expr<'a>],
    pub span: Span,
}

impl<'a> Sema<'a> {
    fn attribute_name(&self, attribute: &ast::Attribute) -> String {
        let name = self.text(attribute.path.name.symbol);
        match attribute.path.qualifier {
            ast::Qualifier::Scope(scope) => format!("{}::{name}", self.text(scope.name.symbol)),
            _ => name.to_owned(),
        }
    }

    /// The attributes that apply to one of `subjects`. The rest are reported.
    pub(super) fn known_attributes(
        &mut self,
        written: &[ast::Attribute<'a>],
        subjects: &[Subject],
    ) -> Vec<Attribute<'a>> {
        written.iter().filter_map(|attribute| self.known_attribute(attribute, subjects)).collect()
    }

    /// The same for attributes whose faults have been reported already.
    pub(super) fn reread_attributes(
        &mut self,
        written: &[ast::Attribute<'a>],
        subjects: &[Subject],
    ) -> Vec<Attribute<'a>> {
        let outer = self.tentative.replace(Vec::new());
        let attributes = self.known_attributes(written, subjects);
        self.tentative = outer;
        attributes
    }

    fn known_attribute(
        &mut self,
        attribute: &ast::Attribute<'a>,
        subjects: &[Subject],
    ) -> Option<Attribute<'a>> {
        let (text, &ast::Attribute { arguments, span, .. }) =
            (self.attribute_name(attribute), attribute);
        let Some(&(name, subject, least, most)) =
            ATTRIBUTES.iter().find(|it| it.0.eq_ignore_ascii_case(&text))
        else {
            if self.is_vulkan() && text.starts_with("vk::ext_") {
                self.error(span, format!("attribute '{text}' is not supported"));
            } else {
                let hint = suggest::did_you_mean(&text, ATTRIBUTES.iter().map(|it| it.0));
                self.warn(
                    "unknown-attributes",
                    span,
                    format!("unknown attribute '{text}' ignored{hint}"),
                );
            }
            return None;
        };
        if name.starts_with("vk::") && !self.is_vulkan() {
            self.warn(
                "ignored-attributes",
                span,
                format!("attribute '{text}' ignored without -spirv"),
            );
        } else if !subjects.contains(&subject) {
            let place = match subject {
                Subject::Loop => "loops",
                Subject::Branch => "'if' and 'switch' statements",
                Subject::Switch => "'switch' statements",
                Subject::Function => "functions",
                Subject::Struct => "structs",
                Subject::Port => "the inputs and outputs of nodes",
                Subject::Value => "variables",
            };
            self.warn(
                "ignored-attributes",
                span,
                format!("attribute '{text}' ignored: it only applies to {place}"),
            );
        } else if !(least..=most).contains(&arguments.len()) {
            let count =
                if least == most { least.to_string() } else { format!("{least} to {most}") };
            let plural = if count == "1" { "" } else { "s" };
            self.error(span, format!("attribute '{text}' takes {count} argument{plural}"));
        } else {
            return Some(Attribute { name, arguments, span });
        }
        None
    }

    pub(super) fn attribute_number(
        &mut self,
        attribute: Attribute<'a>,
        index: usize,
    ) -> Checked<u32> {
        self.constant_in(attribute.arguments[index], 0..=u32::MAX, "an attribute's argument")
    }

    pub(super) fn optional_number(
        &mut self,
        attribute: Attribute<'a>,
        index: usize,
    ) -> Checked<Option<u32>> {
        (index < attribute.arguments.len())
            .then(|| self.attribute_number(attribute, index))
            .transpose()
    }

    /// The value that a string argument chooses. Only the older attributes ignore its case.
    pub(super) fn attribute_choice<T: Copy>(
        &mut self,
        attribute: Attribute<'a>,
        choices: &[(&str, T)],
    ) -> Checked<T> {
        let text = self.constant_string(attribute.arguments[0])?;
        if let Some(&(_, value)) = choices.iter().find(|it| {
            it.0 == text || (attribute.name != "nodelaunch" && it.0.eq_ignore_ascii_case(&text))
        }) {
            return Ok(value);
        }
        let names: Vec<_> = choices.iter().map(|it| it.0).collect();
        self.fail(
            attribute.arguments[0].span,
            format!("attribute '{}' takes one of: {}", attribute.name, names.join(", ")),
        )
    }

    pub(super) fn struct_attributes(&mut self, id: StructId, written: &[ast::Attribute<'a>]) {
        for attribute in self.known_attributes(written, &[Subject::Struct]) {
            self.structs[id.index()].is_payload |= attribute.name == "raypayload";
            self.structs[id.index()].tracks_sharing |= attribute.name == "nodetrackrwinputsharing";
        }
    }

    pub(super) fn specialization_id(&mut self, written: &[ast::Attribute<'a>]) -> Option<u32> {
        let attribute = written
            .iter()
            .find(|it| self.is_vulkan() && self.attribute_name(it) == "vk::constant_id")?;
        self.constant_in(
            attribute.arguments.first()?,
            0..=u32::MAX,
            "a specialization constant's id",
        )
        .ok()
    }

    pub(super) fn declaration_attributes(
        &mut self,
        site: Site,
        written: &[ast::Attribute<'a>],
        ty: TypeId,
        into: &mut Annotations,
    ) {
        if written.is_empty() {
            return;
        }
        let subjects: &[_] = match site {
            Site::Function => &[Subject::Value, Subject::Function],
            Site::Parameter if self.as_node(ty).is_some() => {
                &[Subject::Value, Subject::Port, Subject::Function]
            }
            _ => &[Subject::Value],
        };
        let attributes = self.known_attributes(written, subjects);
        for &attribute in attributes.iter().filter(|it| it.name.starts_with("vk::")) {
            let _ = self.vulkan_attribute(site, attribute, ty, into.vulkan.get_or_insert_default());
        }
        if let Some(vulkan) = &into.vulkan {
            self.record_needs(site, ty, vulkan);
        }
        for pair in [
            ["vk::push_constant", "vk::binding"],
            ["vk::shader_record_ext", "vk::binding"],
            ["vk::shader_record_nv", "vk::binding"],
            ["vk::builtin", "vk::location"],
        ] {
            if let [Some(first), Some(second)] =
                pair.map(|name| attributes.iter().find(|it| it.name == name))
            {
                self.error(
                    first.span,
                    format!("'{}' and '{}' cannot be used together", first.name, second.name),
                );
            }
        }
    }

    /// What `attribute` applies to, if that is not a declaration of this kind and type.
    fn misplaced(&self, site: Site, attribute: &str, ty: TypeId) -> Option<&'static str> {
        use ResourceKind::*;
        let is_uniform = matches!(site, Site::Global(Storage::Uniform(_)) | Site::Buffer);
        let kind = self.as_resource(self.program.types.innermost(ty)).map(|resource| resource.kind);
        let is_block = self.as_struct(ty).is_some() || self.buffer_contents(ty).is_some();
        let (fits, place) = match attribute {
            "vk::binding" => {
                (is_uniform && self.contains_object(ty), "global resources and constant buffers")
            }
            "vk::counter_binding" => (
                is_uniform && matches!(kind, Some(StructuredBuffer | AppendBuffer | ConsumeBuffer)),
                "global structured buffers",
            ),
            "vk::location" | "vk::index" | "vk::builtin" => (
                matches!(site, Site::Parameter | Site::Field | Site::Function),
                "parameters, fields and functions",
            ),
            "vk::constant_id" => (matches!(site, Site::Global(_)), "global variables"),
            "vk::input_attachment_index" => (
                matches!(site, Site::Global(_)) && matches!(kind, Some(SubpassInput { .. })),
                "global subpass inputs",
            ),
            "vk::push_constant" => (is_uniform && is_block, "global variables of struct type"),
            "vk::shader_record_ext" | "vk::shader_record_nv" => {
                (is_uniform && (is_block || site == Site::Buffer), "constant buffers")
            }
            _ => return None,
        };
        (!fits).then_some(place)
    }

    fn vulkan_attribute(
        &mut self,
        site: Site,
        attribute: Attribute<'a>,
        ty: TypeId,
        into: &mut VulkanAttributes,
    ) -> Checked<()> {
        into.span = attribute.span;
        if let Some(place) = self.misplaced(site, attribute.name, ty) {
            return self.fail(
                attribute.span,
                format!("attribute '{}' only applies to {place}", attribute.name),
            );
        }
        match attribute.name {
            "vk::binding" => {
                into.binding = Some((
                    self.attribute_number(attribute, 0)?,
                    self.optional_number(attribute, 1)?,
                ))
            }
            "vk::counter_binding" => into.counter_binding = self.optional_number(attribute, 0)?,
            "vk::location" => into.location = self.optional_number(attribute, 0)?,
            "vk::index" => into.index = self.optional_number(attribute, 0)?,
            "vk::offset" => into.offset = self.optional_number(attribute, 0)?,
            "vk::input_attachment_index" => {
                into.input_attachment_index = self.optional_number(attribute, 0)?
            }
            "vk::builtin" => into.builtin = Some(self.attribute_symbol(attribute)?),
            "vk::image_format" => into.image_format = Some(self.attribute_symbol(attribute)?),
            name if name.starts_with("vk::ext_") => self.inline_attribute(site, attribute, into)?,
            "vk::push_constant" => into.push_constant = true,
            "vk::shader_record_ext" | "vk::shader_record_nv" => into.shader_record = true,
            "vk::combinedimagesampler" => into.combined_image_sampler = true,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn attribute_symbol(&mut self, attribute: Attribute<'a>) -> Checked<(Symbol, Span)> {
        let text = self.constant_string(attribute.arguments[0])?;
        Ok((self.names.intern(&text), attribute.span))
    }
}
