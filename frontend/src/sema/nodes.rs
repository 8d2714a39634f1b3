//! The attributes and parameters of node shaders.

use super::attributes::{Attribute, Subject};
use super::walk::Event;
use super::*;

const LAUNCHES: [(&str, Launch); 3] = [
    ("broadcasting", Launch::Broadcasting),
    ("coalescing", Launch::Coalescing),
    ("thread", Launch::Thread),
];

fn launch_name(launch: Launch) -> &'static str {
    LAUNCHES[launch as usize].0
}

impl<'a> Sema<'a> {
    pub(super) fn as_node(&self, ty: TypeId) -> Option<NodeObject> {
        if let Object::Node(node) = self.as_object(ty)? { Some(node) } else { None }
    }

    /// The template argument of a node object.
    pub(super) fn node_record(&mut self, argument: ast::TemplateArgument<'a>) -> Checked<TypeId> {
        let (ty, span) = (self.data_argument(argument)?.ty, instances::argument_span(argument));
        if self.as_struct(ty).is_none() || self.component_count(ty) == 0 {
            return self.fail(
                span,
                format!(
                    "a node's record must be a struct that holds something, not '{}'",
                    self.spell(ty)
                ),
            );
        }
        self.reject_long_vectors(ty, span, "a node's record")?;
        self.dispatch_grid_path(ty)?;
        Ok(ty)
    }

    fn dispatch_grid_path(&mut self, ty: TypeId) -> Checked<Vec<u32>> {
        let Some(id) = self.as_struct(ty) else { return Ok(Vec::new()) };
        let mut path = Vec::new();
        for index in 0..self.program.types.structs[id].fields.len() {
            let Field { ty, span, ref annotations, .. } =
                self.program.types.structs[id].fields[index];
            let is_grid = annotations
                .semantic
                .is_some_and(|(name, _)| self.text(name).eq_ignore_ascii_case("SV_DispatchGrid"));
            let is_unsigned = |it| matches!(it, Type::Scalar(Scalar::Uint | Scalar::Uint16));
            if is_grid
                && (self.component_count(ty) > 3
                    || !self.component_types(ty).all(is_unsigned)
                    || self.as_struct(ty).is_some())
            {
                return self.fail(span, format!("SV_DispatchGrid takes up to three 16- or 32-bit unsigned integers, not '{}'", self.spell(ty)));
            }
            let inner = self.dispatch_grid_path(ty)?;
            if is_grid || !inner.is_empty() {
                if !path.is_empty() {
                    return self.fail(span, "a record can have only one SV_DispatchGrid");
                }
                path = [vec![index as u32], inner].concat();
            }
        }
        Ok(path)
    }

    pub(super) fn node(&mut self, entry: &mut EntryPoint) -> Checked<Node> {
        let id = entry.function;
        let Function { name, span, .. } = self.program.functions[id];
        let mut node =
            Node { id: NodeId { name: self.text(name).into(), index: 0 }, ..Node::default() };
        if let Some(attribute) = self.find_attribute(id, "nodelaunch") {
            node.launch = self.attribute_choice(attribute, &LAUNCHES)?;
        }
        let attributes: Checked<()> =
            check_all(self.functions[id.index()].attributes.clone(), |it| {
                self.node_attribute(&mut node, it)
            });
        let parameters: Checked<()> =
            check_all(0..self.program.functions[id].parameters.len(), |index| {
                self.node_parameter(id, index, &mut node)
            });
        attributes.and(parameters)?;
        let has_grid_field = node.ports.iter().any(|port| {
            matches!(port.object.kind, NodeKind::Input { .. }) && !port.dispatch_grid.is_empty()
        });
        let problem =
            match (node.launch, entry.thread_group, node.dispatch_grid, node.max_dispatch_grid) {
                _ if self.options.shader_model.0 < 8 => "needs shader model 6.8",
                (Launch::Thread, None | Some([1, 1, 1]), ..) => {
                    entry.thread_group = Some([1, 1, 1]);
                    return Ok(node);
                }
                (Launch::Thread, ..) => "has a thread group of (1, 1, 1)",
                (_, None, ..) => "needs a [numthreads] attribute",
                (Launch::Broadcasting, _, None, None) | (_, _, Some(_), Some(_)) => {
                    "needs either [NodeDispatchGrid] or [NodeMaxDispatchGrid]"
                }
                (.., Some(_)) if !has_grid_field => {
                    "with [NodeMaxDispatchGrid] needs an input record with SV_DispatchGrid"
                }
                _ => return Ok(node),
            };
        self.fail(span, format!("a {} node {problem}", launch_name(node.launch)))
    }

    fn node_id(&mut self, attribute: Attribute<'a>) -> Checked<NodeId> {
        let name = self.constant_string(attribute.arguments[0])?;
        if name.is_empty() {
            return self.fail(attribute.arguments[0].span, "a node's name cannot be empty");
        }
        Ok(NodeId { name, index: self.optional_number(attribute, 1)?.unwrap_or(0) })
    }

    fn node_attribute(&mut self, node: &mut Node, attribute: Attribute<'a>) -> Checked<()> {
        match attribute.name {
            "nodeisprogramentry" => node.is_program_entry = true,
            "nodeid" => node.id = self.node_id(attribute)?,
            "nodeshareinputof" => node.shares_input_of = Some(self.node_id(attribute)?),
            "nodelocalrootargumentstableindex" => {
                node.local_root_table_index = self.optional_number(attribute, 0)?
            }
            "nodemaxrecursiondepth" => {
                node.max_recursion_depth =
                    self.constant_in(attribute.arguments[0], 0..=32, "the recursion depth")?
            }
            "nodedispatchgrid" => {
                node.dispatch_grid = Some(self.dispatch_grid(attribute, node.launch)?)
            }
            "nodemaxdispatchgrid" => {
                node.max_dispatch_grid = Some(self.dispatch_grid(attribute, node.launch)?)
            }
            _ => {}
        }
        Ok(())
    }

    fn dispatch_grid(&mut self, attribute: Attribute<'a>, launch: Launch) -> Checked<[u32; 3]> {
        const MAX_GROUPS: u64 = (1 << 24) - 1;
        if launch != Launch::Broadcasting {
            return self.fail(attribute.span, "only a broadcasting node has a dispatch grid");
        }
        let sizes: Vec<_> = check_all(attribute.arguments, |size| {
            self.constant_in(size, 1..=65535, "a grid's size")
        })?;
        if sizes.iter().map(|&it| u64::from(it)).product::<u64>() > MAX_GROUPS {
            return self
                .fail(attribute.span, format!("a grid may have at most {MAX_GROUPS} groups"));
        }
        Ok([sizes[0], sizes[1], sizes[2]])
    }

    fn node_parameter(&mut self, id: FunctionId, index: usize, node: &mut Node) -> Checked<()> {
        let parameter = &self.program.functions[id].parameters[index];
        let Local { name, ty, span, .. } = self.program.locals[parameter.local];
        let Some(object) = self.as_node(self.program.types.innermost(ty)) else {
            if self.as_struct(ty).is_some() {
                return Ok(());
            }
            return self.node_system_value(parameter.annotations.semantic, node.launch, span);
        };
        let is_globally_coherent =
            parameter.annotations.modifiers.contains(Modifiers::GLOBALLY_COHERENT);
        let has_input =
            node.ports.iter().any(|port| matches!(port.object.kind, NodeKind::Input { .. }));
        let tracks_sharing = object
            .record
            .and_then(|it| self.as_struct(it))
            .is_some_and(|it| self.structs[it.index()].tracks_sharing);
        let problem = match object.kind {
            _ if self.is_aggregate(ty) => Some("cannot be an array".into()),
            NodeKind::OutputRecords { .. } => Some("cannot be a node's parameter".into()),
            NodeKind::Input { launch, .. } if launch != node.launch => {
                Some(format!("is the input of a {} node", launch_name(launch)))
            }
            NodeKind::Input { .. } if has_input => Some("would be the node's second input".into()),
            NodeKind::Input { launch, is_writable }
                if tracks_sharing && !(is_writable && launch == Launch::Broadcasting) =>
            {
                Some("cannot hold a record with [NodeTrackRWInputSharing]".into())
            }
            _ => None::<String>,
        };
        if let Some(problem) = problem {
            return self.fail(span, format!("'{}' {problem}", object.name()));
        }
        let mut port = NodePort {
            parameter: index as u32,
            object,
            target: NodeId { name: self.text(name).into(), index: 0 },
            max_records: None,
            max_records_shared_with: None,
            array_size: None,
            allows_sparse_nodes: false,
            tracks_sharing,
            is_globally_coherent,
            dispatch_grid: object
                .record
                .map(|it| self.dispatch_grid_path(it))
                .transpose()?
                .unwrap_or_default(),
        };
        let written = self.functions[id.index()].syntax.parameters[index].specifiers.attributes;
        let attributes = self.reread_attributes(written, &[Subject::Port, Subject::Function]);
        let result =
            check_all(attributes, |attribute| self.port_attribute(id, &mut port, attribute));
        node.ports.push(port);
        result
    }

    fn node_system_value(
        &mut self,
        semantic: Option<(Symbol, Span)>,
        launch: Launch,
        span: Span,
    ) -> Checked<()> {
        let allowed: &[&str] = match launch {
            Launch::Broadcasting => {
                &["SV_GroupThreadID", "SV_GroupIndex", "SV_GroupID", "SV_DispatchThreadID"]
            }
            Launch::Coalescing => &["SV_GroupThreadID", "SV_GroupIndex"],
            Launch::Thread => &[],
        };
        match semantic.map(|(name, _)| self.text(name)) {
            Some(name) if allowed.iter().any(|it| it.eq_ignore_ascii_case(name)) => Ok(()),
            Some(name) => {
                self.fail(span, format!("a {} node has no '{name}'", launch_name(launch)))
            }
            None => {
                self.fail(span, "a node's parameter must be an input, an output or a system value")
            }
        }
    }

    fn port_attribute(
        &mut self,
        id: FunctionId,
        port: &mut NodePort,
        attribute: Attribute<'a>,
    ) -> Checked<()> {
        match (attribute.name, port.object.kind) {
            (
                "maxrecords",
                NodeKind::Output
                | NodeKind::OutputArray
                | NodeKind::Input { launch: Launch::Coalescing, .. },
            ) => {
                port.max_records = self.optional_number(attribute, 0)?;
            }
            ("nodeid", NodeKind::Output | NodeKind::OutputArray) => {
                port.target = self.node_id(attribute)?
            }
            ("allowsparsenodes", NodeKind::Output | NodeKind::OutputArray) => {
                port.allows_sparse_nodes = true
            }
            ("maxrecordssharedwith", NodeKind::Output | NodeKind::OutputArray) => {
                port.max_records_shared_with =
                    Some(self.other_output(id, port.parameter, attribute)?);
            }
            ("nodearraysize" | "unboundedsparsenodes", NodeKind::OutputArray) => {
                let size = attribute
                    .arguments
                    .first()
                    .map(|it| self.constant_integer(it, "the array's size"))
                    .transpose()?;
                port.allows_sparse_nodes |= size.is_none();
                let size = size.map_or(u32::MAX, |size| size as u32);
                if port.array_size.replace(size).is_some_and(|other| other != size) {
                    return self.fail(
                        attribute.span,
                        "[UnboundedSparseNodes] leaves the array without a size",
                    );
                }
            }
            (name, _) => {
                return self.fail(
                    attribute.span,
                    format!("attribute '{name}' does not apply to a '{}'", port.object.name()),
                );
            }
        }
        if port.max_records.is_some() && port.max_records_shared_with.is_some() {
            return self.fail(
                attribute.span,
                "[MaxRecords] and [MaxRecordsSharedWith] cannot be used together",
            );
        }
        Ok(())
    }

    /// The position among the outputs of the one that `[MaxRecordsSharedWith]` names.
    fn other_output(&mut self, id: FunctionId, own: u32, attribute: Attribute<'a>) -> Checked<u32> {
        let wanted = annotations::identifier(attribute.arguments[0]);
        let parameters = (0..)
            .zip(&self.program.functions[id].parameters)
            .map(|(index, it)| (index, &self.program.locals[it.local]));
        let mut outputs = parameters.filter(|(_, it)| {
            self.as_node(it.ty).is_some_and(|it| !matches!(it.kind, NodeKind::Input { .. }))
        });
        let position = outputs.position(|(index, it)| index != own && Some(it.name) == wanted);
        position.map(|it| it as u32).ok_or_else(|| {
            self.error(
                attribute.span,
                "[MaxRecordsSharedWith] must name another output of this node",
            )
        })
    }

    pub(super) fn node_subscript(
        &mut self,
        object: ExprId,
        node: NodeObject,
        index: ExprId,
        span: Span,
    ) -> Checked<ExprId> {
        let index = self.convert_to_scalar(index, Scalar::Uint)?;
        match (node.kind, node.record) {
            (NodeKind::OutputArray, _) => {
                let ty = self.intern(Type::Object(Object::Node(NodeObject {
                    kind: NodeKind::Output,
                    ..node
                })));
                let select = Intrinsic::Method(Method::Node(NodeMethod::Select));
                Ok(self.push(
                    ExprKind::Intrinsic(select, [object, index].into_iter().collect()),
                    ty,
                    span,
                ))
            }
            (
                NodeKind::Input { launch: Launch::Coalescing, .. } | NodeKind::OutputRecords { .. },
                Some(record),
            ) => Ok(self.push(
                ExprKind::Subscript { resource: object, coordinate: index, level: None },
                record,
                span,
            )),
            _ => self.fail(span, format!("'{}' cannot be indexed", node.name())),
        }
    }

    /// Reports a use of records that an earlier statement has handed on with `OutputComplete`.
    pub(super) fn check_completed_records(&mut self, id: FunctionId) {
        let mut uses = Vec::new();
        self.program.functions[id]
            .body
            .iter()
            .for_each(|body| self.find_completed_uses(body, &mut uses));
        for (used, completed) in uses {
            let error =
                Diagnostic::error(used, "these records are complete, and no longer the shader's");
            self.report(error.with_note(completed, "they are completed here"));
        }
    }

    fn find_completed_uses(&self, block: &[Stmt], uses: &mut Vec<(Span, Span)>) {
        const COMPLETE: Intrinsic = Intrinsic::Method(Method::Node(NodeMethod::OutputComplete));
        for (position, statement) in block.iter().enumerate() {
            match statement {
                Stmt::Block(inner) => self.find_completed_uses(inner, uses),
                Stmt::Loop(it) => self.find_completed_uses(&it.body, uses),
                Stmt::If { then, otherwise, .. } => [then, otherwise]
                    .into_iter()
                    .for_each(|arm| self.find_completed_uses(arm, uses)),
                &Stmt::Expr(call)
                    if let ExprKind::Intrinsic(COMPLETE, operands) =
                        &self.program.exprs[call].kind
                        && let ExprKind::Local(records) = self.program.exprs[operands[0]].kind =>
                {
                    let mut next_use = None;
                    self.walk_block(&block[position + 1..], &mut |event, span| match event {
                        Event::Read(id) if id == records => _ = next_use.get_or_insert(Some(span)),
                        Event::Write(id, _) if id == records => _ = next_use.get_or_insert(None),
                        _ => {}
                    });
                    uses.extend(next_use.flatten().map(|span| (span, self.span_of(call))));
                }
                _ => {}
            }
        }
    }

    pub(super) fn is_node_shader(&mut self, attributes: &[Attribute<'a>]) -> bool {
        let mut stages = attributes.iter().filter(|it| it.name == "shader");
        stages.any(|it| self.constant_string(it.arguments[0]).is_ok_and(|stage| stage == "node"))
    }
}
