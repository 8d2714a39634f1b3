//! Modifiers, semantics and registers.

use super::ast::Modifier;
use super::*;

/// The kind of declaration that is annotated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Site {
    Global(Storage),
    Buffer,
    Local,
    Parameter,
    Field,
    Function,
    Typedef,
}

impl Site {
    fn describe(self) -> &'static str {
        match self {
            Site::Global(Storage::StaticLocal) | Site::Local => "a local variable",
            Site::Global(_) => "a global variable",
            Site::Buffer => "a constant buffer",
            Site::Parameter => "a parameter",
            Site::Field => "a field",
            Site::Function => "a function",
            Site::Typedef => "a typedef",
        }
    }

    fn allows(self, modifier: Modifier) -> bool {
        use Modifier::*;
        let is_global = matches!(self, Site::Global(storage) if storage != Storage::StaticLocal);
        match modifier {
            Const | RowMajor | ColumnMajor | Unorm | Snorm | Unsigned | GloballyCoherent
            | ReorderCoherent => true,
            Typedef => self == Site::Typedef,
            Static => matches!(self, Site::Global(_) | Site::Function),
            Extern => is_global || self == Site::Function,
            Export | Inline => self == Site::Function,
            Volatile => !is_global && self != Site::Function,
            Uniform => is_global || matches!(self, Site::Parameter | Site::Function),
            Shared => is_global,
            GroupShared => is_global || self == Site::Parameter,
            Precise => true,
            Linear | Centroid | NoInterpolation | NoPerspective | Sample | Center => {
                matches!(self, Site::Parameter | Site::Field | Site::Function) || is_global
            }
            In | Out | InOut => self == Site::Parameter || is_global,
            Point | Line | LineAdj | Triangle | TriangleAdj | Indices | Vertices | Primitives
            | Payload => self == Site::Parameter,
        }
    }
}

pub(super) fn flag(modifier: Modifier) -> Modifiers {
    match modifier {
        Modifier::Precise => Modifiers::PRECISE,
        Modifier::Linear => Modifiers::LINEAR,
        Modifier::Centroid => Modifiers::CENTROID,
        Modifier::NoInterpolation => Modifiers::NO_INTERPOLATION,
        Modifier::NoPerspective => Modifiers::NO_PERSPECTIVE,
        Modifier::Sample => Modifiers::SAMPLE,
        Modifier::Center => Modifiers::CENTER,
        Modifier::GloballyCoherent => Modifiers::GLOBALLY_COHERENT,
        Modifier::ReorderCoherent => Modifiers::REORDER_COHERENT,
        Modifier::Uniform => Modifiers::UNIFORM,
        Modifier::Point => Modifiers::POINT,
        Modifier::Line => Modifiers::LINE,
        Modifier::Triangle => Modifiers::TRIANGLE,
        Modifier::LineAdj => Modifiers::LINE_ADJACENCY,
        Modifier::TriangleAdj => Modifiers::TRIANGLE_ADJACENCY,
        Modifier::Vertices => Modifiers::VERTICES,
        Modifier::Primitives => Modifiers::PRIMITIVES,
        Modifier::Indices => Modifiers::INDICES,
        Modifier::Payload => Modifiers::PAYLOAD,
        Modifier::GroupShared => Modifiers::GROUP_SHARED,
        Modifier::Unorm => Modifiers::UNORM,
        Modifier::Snorm => Modifiers::SNORM,
        _ => Modifiers::empty(),
    }
}

/// A declaration may have one modifier from each of these lists.
const EXCLUSIVE: &[&[Modifier]] = {
    use Modifier::*;
    &[
        &[RowMajor, ColumnMajor],
        &[Unorm, Snorm],
        &[Static, Extern, Typedef],
        &[Static, Export],
        &[Static, Uniform],
        &[GroupShared, Uniform],
        &[GroupShared, Extern],
        &[GroupShared, In],
        &[GroupShared, Out],
        &[GroupShared, InOut],
        &[Const, Out],
        &[Const, InOut],
        &[Uniform, Out],
        &[Uniform, InOut],
        &[NoInterpolation, Linear],
        &[NoInterpolation, NoPerspective],
        &[NoInterpolation, Centroid],
        &[NoInterpolation, Sample],
        &[Point, Line, LineAdj, Triangle, TriangleAdj],
        &[Indices, Vertices, Primitives, Payload],
    ]
};

impl<'a> Sema<'a> {
    pub(super) fn reject_conflicting_modifiers(&mut self, specifiers: &ast::Specifiers) {
        for list in EXCLUSIVE {
            let mut present =
                list.iter().filter_map(|&it| Some((it.spelling(), specifiers.find(it)?)));
            if let (Some((first, _)), Some((second, span))) = (present.next(), present.next()) {
                self.error(span, format!("'{first}' and '{second}' cannot be used together"));
            }
        }
    }

    /// Reports what is wrong and leaves it out: the declaration itself stands.
    pub(super) fn annotations(
        &mut self,
        site: Site,
        specifiers: &ast::Specifiers<'a>,
        written: ast::Annotations<'a>,
        ty: QualifiedType,
    ) -> Annotations {
        let mut annotations = Annotations { modifiers: ty.modifiers, ..Annotations::default() };
        for &(modifier, span) in specifiers.modifiers {
            if !site.allows(modifier) {
                self.error(
                    span,
                    format!("'{}' is not allowed on {}", modifier.spelling(), site.describe()),
                );
            }
            annotations.modifiers |= flag(modifier);
        }
        for annotation in written {
            let _ = self.annotation(site, annotation, ty.ty, &mut annotations);
        }
        self.declaration_attributes(site, specifiers.attributes, ty.ty, &mut annotations);
        annotations
    }

    pub(super) fn buffer_annotations(&mut self, buffer: &ast::Buffer<'a>) -> Annotations {
        let kind = if buffer.is_texture {
            ResourceKind::TextureBuffer
        } else {
            ResourceKind::ConstantBuffer
        };
        let ty = self.intern(Type::Object(Object::Resource(ResourceType::plain(kind))));
        let mut annotations = Annotations::default();
        for annotation in buffer.annotations {
            let _ = self.annotation(Site::Buffer, annotation, ty, &mut annotations);
        }
        self.declaration_attributes(Site::Buffer, buffer.attributes, ty, &mut annotations);
        annotations
    }

    fn annotation(
        &mut self,
        site: Site,
        written: &'a ast::Expr<'a>,
        ty: TypeId,
        into: &mut Annotations,
    ) -> Checked<()> {
        let span = written.span;
        let (word, arguments) = match written.kind {
            ast::ExprKind::Call(callee, arguments) => (self.word(callee), arguments),
            _ => (None, &[][..]),
        };
        match (word.as_deref(), site) {
            (Some("register"), Site::Global(_) | Site::Buffer | Site::Parameter) => {
                self.register(span, arguments, ty, into)?
            }
            (Some("packoffset"), Site::Global(_)) if self.cx.buffer.is_some() => {
                into.pack_offset = Some((self.pack_offset(span, arguments)?, span));
            }
            (Some("packoffset"), _) => {
                return self.fail(span, "packoffset is only allowed in a constant buffer");
            }
            (Some(access @ ("read" | "write")), Site::Field) => {
                let stages = self.payload_stages(arguments)?;
                let all = into.payload_access.get_or_insert_default();
                *(if access == "read" { &mut all.read } else { &mut all.write }) |= stages;
            }
            (Some(word @ ("register" | "read" | "write")), _) => {
                return self.fail(span, format!("'{word}' is not allowed on {}", site.describe()));
            }
            (Some(word), _) => {
                let hint = suggest::did_you_mean(word, ["register", "packoffset"]);
                return self.fail(span, format!("unknown annotation '{word}'{hint}"));
            }
            (None, Site::Local | Site::Typedef) => {
                return self.fail(span, format!("{} cannot have a semantic", site.describe()));
            }
            (None, _) => match identifier(written) {
                Some(_) if site == Site::Function && self.names_missing_target(written) => {
                    return self.fail(
                        span,
                        "there are only eight render targets, from 'SV_Target0' to 'SV_Target7'",
                    );
                }
                Some(name) => into.semantic = Some((name, span)),
                None => return self.fail(span, "expected a semantic, 'register' or 'packoffset'"),
            },
        }
        Ok(())
    }

    /// The text of an expression that is a lone identifier.
    pub(super) fn word(&self, expr: &ast::Expr) -> Option<String> {
        identifier(expr).map(|name| self.text(name).to_owned())
    }

    /// Splits `t3` or `space1` into its letters and its number.
    fn numbered_word(&self, expr: &ast::Expr) -> Option<(String, u32)> {
        let word = self.text(identifier(expr)?);
        let (letters, digits) =
            word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(word.len()));
        Some((letters.to_ascii_lowercase(), if word.len() == 1 { 0 } else { digits.parse().ok()? }))
    }

    /// Whether `ps` or `ps_6_0`, in a `register`, names the profile being compiled.
    fn is_own_profile(&self, profile: &str) -> bool {
        let name = self.options.stage.name();
        let stage = format!("{}s", &name[..1]);
        profile == stage || profile == format!("{stage}_6_{}", self.options.shader_model.0)
    }

    /// `register([profile,] [t3[offset]] [, space1])`
    fn register(
        &mut self,
        span: Span,
        mut arguments: &'a [&'a ast::Expr<'a>],
        ty: TypeId,
        into: &mut Annotations,
    ) -> Checked<()> {
        if let [first, _, ..] = arguments
            && let Some(profile) = self
                .word(first)
                .filter(|it| matches!(it.as_bytes(), [_, b's'] | [_, b's', b'_', ..]))
        {
            if !self.is_own_profile(&profile) {
                return Ok(());
            }
            into.registers.clear();
            arguments = &arguments[1..];
        }
        const EXPECTED: &str = "expected a register, such as 't0', or a space";
        if arguments.is_empty() {
            return self.fail(span, EXPECTED);
        }
        let mut register = Register { slot: None, space: None, span };
        for (position, &argument) in arguments.iter().enumerate() {
            let (name, offset) = match argument.kind {
                ast::ExprKind::Index(name, offset) => {
                    (name, self.constant_in(offset, 0..=u32::MAX, "a register offset")?)
                }
                _ => (argument, 0),
            };
            let word = self.numbered_word(name);
            let word = word
                .as_ref()
                .map(|(letters, number)| (letters.as_str(), number.saturating_add(offset)));
            match (word, position) {
                (Some(("space", space)), 0 | 1) => register.space = Some(space),
                (Some(("c", number)), 0) => {
                    if self.cx.buffer.is_none() {
                        into.pack_offset = Some((number.saturating_mul(16), span));
                    }
                    return Ok(());
                }
                (Some(("b" | "i", _)), 0) if !self.contains_object(ty) => return Ok(()),
                (Some(("t", number)), 0) => {
                    register.slot = Some((RegisterClass::ShaderResource, number))
                }
                (Some(("u", number)), 0) => {
                    register.slot = Some((RegisterClass::UnorderedAccess, number))
                }
                (Some(("b", number)), 0) => {
                    register.slot = Some((RegisterClass::ConstantBuffer, number))
                }
                (Some(("s", number)), 0) => register.slot = Some((RegisterClass::Sampler, number)),
                (_, 0) => return self.fail(argument.span, EXPECTED),
                _ => {
                    return self.fail(argument.span, "expected a register space, such as 'space1'");
                }
            }
        }
        into.registers.push(register);
        Ok(())
    }

    /// `packoffset(c2.y)`, in bytes.
    fn pack_offset(&mut self, span: Span, arguments: &[&ast::Expr]) -> Checked<u32> {
        let offset = || {
            let (register, component) = match arguments {
                [ast::Expr { kind: ast::ExprKind::Member(register, component), .. }] => {
                    let letter = self.text(component.name.symbol);
                    (*register, "xyzw".find(letter).or("rgba".find(letter))? as u32)
                }
                [register] => (*register, 0),
                _ => return None,
            };
            let (_, number) = self.numbered_word(register).filter(|(letters, _)| letters == "c")?;
            Some(number.checked_mul(16)? + component * 4)
        };
        offset().ok_or_else(|| self.error(span, "expected an offset such as 'packoffset(c2.y)'"))
    }

    fn payload_stages(&mut self, arguments: &[&ast::Expr]) -> Checked<PayloadStages> {
        check_all(arguments, |argument| match self.word(argument).as_deref() {
            Some("caller") => Ok(PayloadStages::CALLER),
            Some("closesthit") => Ok(PayloadStages::CLOSEST_HIT),
            Some("miss") => Ok(PayloadStages::MISS),
            Some("anyhit") => Ok(PayloadStages::ANY_HIT),
            _ => self.fail(argument.span, "expected 'caller', 'closesthit', 'miss' or 'anyhit'"),
        })
    }

    fn names_missing_target(&self, semantic: &ast::Expr) -> bool {
        self.numbered_word(semantic).is_some_and(|(name, index)| name == "sv_target" && index > 7)
            && !self.is_vulkan()
    }
}

pub(super) fn identifier(expr: &ast::Expr) -> Option<Symbol> {
    if let ast::ExprKind::Path(path) = expr.kind { path.as_identifier() } else { None }
}
