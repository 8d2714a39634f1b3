//! The syntax tree as indented text, for `-ast-dump`.

use std::fmt::Write;

use super::ast::*;
use crate::Interner;

/// Deeper nodes are shown as `...`.
const MAX_DEPTH: usize = 200;

pub fn dump(declarations: &[Decl], names: &Interner) -> String {
    let mut dumper = Dumper { names, parameters: &[], text: String::new(), depth: 0 };
    declarations.iter().for_each(|declaration| dumper.declaration(declaration));
    dumper.text
}

/// Text that is equal for two declarations of one function template.
pub fn outline(parameters: &[TemplateParameter], function: &Function, names: &Interner) -> String {
    let mut dumper = Dumper { names, parameters, text: String::new(), depth: 0 };
    let types = function.parameters.iter().map(|it| (it.specifiers, it.declarator.dimensions));
    for (specifiers, dimensions) in types.chain([(function.specifiers, function.dimensions)]) {
        dumper.ty(&Specifiers { attributes: &[], modifiers: &[], ..*specifiers }, dimensions);
    }
    parameters.iter().for_each(|it| dumper.leaf(matches!(it.kind, ParameterKind::Value(_))));
    dumper.text
}

struct Dumper<'n> {
    names: &'n Interner,
    /// Shown by position instead of by name.
    parameters: &'n [TemplateParameter<'n>],
    text: String,
    depth: usize,
}

impl Dumper<'_> {
    fn node(&mut self, label: impl std::fmt::Display, children: impl FnOnce(&mut Self)) {
        let indent = self.depth * 2;
        if self.depth == MAX_DEPTH {
            return self.text += &format!("{:indent$}...\n", "");
        }
        writeln!(self.text, "{:indent$}{}", "", label.to_string().trim_end())
            .expect("writing to a string");
        self.depth += 1;
        children(self);
        self.depth -= 1;
    }

    fn leaf(&mut self, label: impl std::fmt::Display) {
        self.node(label, |_| {});
    }

    fn operands(&mut self, label: impl std::fmt::Display, operands: &[&Expr]) {
        self.node(label, |d| operands.iter().for_each(|operand| d.expression(operand)));
    }

    /// A node named for `path`, whose template arguments are its first children.
    fn named(&mut self, kind: &str, path: &Path, children: impl FnOnce(&mut Self)) {
        let mut segments = vec![path];
        while let Qualifier::Scope(outer) = segments[segments.len() - 1].qualifier {
            segments.push(outer);
        }
        segments.reverse();
        let spell = |it: &&Path| match self
            .parameters
            .iter()
            .position(|parameter| parameter.name.symbol == it.name.symbol)
        {
            Some(position) => format!("#{position}"),
            None => format!(
                "{}{}",
                &self.names[it.name.symbol],
                if it.arguments.is_some() { "<>" } else { "" }
            ),
        };
        let root = if matches!(segments[0].qualifier, Qualifier::Root) { "::" } else { "" };
        let label =
            format!("{kind} {root}{}", segments.iter().map(spell).collect::<Vec<_>>().join("::"));
        self.node(label, |d| {
            segments
                .iter()
                .flat_map(|it| it.arguments.unwrap_or_default())
                .for_each(|&it| d.argument(it));
            children(d);
        });
    }

    fn argument(&mut self, argument: TemplateArgument) {
        match argument {
            TemplateArgument::Type(ty) => self.ty(ty.specifiers, ty.dimensions),
            TemplateArgument::Expr(expr) => self.expression(expr),
        }
    }

    fn attributes(&mut self, attributes: &[Attribute]) {
        for attribute in attributes {
            self.named("Attribute", attribute.path, |d| {
                attribute.arguments.iter().for_each(|it| d.expression(it))
            });
        }
    }

    fn ty(&mut self, specifiers: &Specifiers, dimensions: Dimensions) {
        self.attributes(specifiers.attributes);
        specifiers
            .modifiers
            .iter()
            .for_each(|(modifier, _)| self.leaf(format_args!("Modifier {}", modifier.spelling())));
        match specifiers.base {
            BaseType::Named(path) => self.named("Type", path, |_| {}),
            BaseType::Decltype(expr) => self.operands("Decltype", &[expr]),
            BaseType::Record(record) => {
                self.maybe_named(&format!("{:?}", record.keyword), record.path, |d| {
                    d.attributes(record.attributes);
                    record.bases.iter().for_each(|base| d.named("Base", base, |_| {}));
                    d.declarations(record.members.unwrap_or_default());
                })
            }
            BaseType::Enum(it) => {
                self.maybe_named(if it.scoped { "EnumClass" } else { "Enum" }, it.path, |d| {
                    it.underlying.inspect(|underlying| d.ty(underlying, &[]));
                    for (name, value) in it.enumerators.unwrap_or_default() {
                        d.operands(
                            format!("Enumerator {}", &d.names[name.symbol]),
                            value.as_slice(),
                        );
                    }
                })
            }
        }
        self.dimensions(dimensions);
    }

    fn maybe_named(&mut self, kind: &str, path: Option<&Path>, children: impl FnOnce(&mut Self)) {
        match path {
            Some(path) => self.named(kind, path, children),
            None => self.node(kind, children),
        }
    }

    fn dimensions(&mut self, dimensions: Dimensions) {
        dimensions.iter().for_each(|length| self.operands("Dimension", length.as_slice()));
    }

    fn annotations(&mut self, annotations: Annotations) {
        annotations.iter().for_each(|&annotation| self.operands("Annotation", &[annotation]));
    }

    fn declarator(&mut self, kind: &str, specifiers: Option<&Specifiers>, declarator: &Declarator) {
        self.named(kind, declarator.path, |d| {
            specifiers.inspect(|it| d.ty(it, &[]));
            d.dimensions(declarator.dimensions);
            d.annotations(declarator.annotations);
            declarator.initializer.inspect(|value| d.operands("Initializer", &[value]));
        });
    }

    fn declarations(&mut self, declarations: &[Decl]) {
        declarations.iter().for_each(|declaration| self.declaration(declaration));
    }

    fn declaration(&mut self, declaration: &Decl) {
        let names = self.names;
        match *declaration {
            Decl::Empty => {}
            Decl::Error(_) => self.leaf("Error"),
            Decl::Group(specifiers, declarators) => self.node("Declaration", |d| {
                d.ty(specifiers, &[]);
                declarators.iter().for_each(|it| d.declarator("Declarator", None, it));
            }),
            Decl::Function(it) => {
                self.named(if it.is_const { "ConstFunction" } else { "Function" }, it.path, |d| {
                    d.ty(it.specifiers, it.dimensions);
                    it.parameters.iter().for_each(|it| {
                        d.declarator("Parameter", Some(it.specifiers), &it.declarator)
                    });
                    d.annotations(it.annotations);
                    it.body.inspect(|body| d.block(body));
                })
            }
            Decl::Buffer(it) => self.node(
                format!(
                    "{}Buffer {}",
                    if it.is_texture { "T" } else { "C" },
                    &names[it.name.symbol]
                ),
                |d| {
                    d.attributes(it.attributes);
                    d.annotations(it.annotations);
                    d.declarations(it.members);
                },
            ),
            Decl::Namespace(name, members) => {
                self.node(format!("Namespace {}", &names[name.symbol]), |d| d.declarations(members))
            }
            Decl::Template(_, parameters, inner) => self.node("Template", |d| {
                for parameter in parameters {
                    d.node(format!("TemplateParameter {}", &names[parameter.name.symbol]), |d| {
                        match parameter.kind {
                            ParameterKind::Type => {}
                            ParameterKind::Value(ty) => d.ty(ty, &[]),
                            ParameterKind::Template => d.leaf("Template"),
                        }
                        parameter.default.inspect(|&default| d.argument(default));
                    });
                }
                d.declaration(inner);
            }),
            Decl::Instantiation(inner) => self.node("Instantiation", |d| d.declaration(inner)),
            Decl::Alias(name, attributes, ty) => {
                self.node(format!("Alias {}", &names[name.symbol]), |d| {
                    d.attributes(attributes);
                    d.ty(ty.specifiers, ty.dimensions)
                })
            }
            Decl::Using(path) => self.named("Using", path, |_| {}),
            Decl::UsingNamespace(path) => self.named("UsingNamespace", path, |_| {}),
            Decl::StaticAssert(_, arguments) => self.operands("StaticAssert", arguments),
        }
    }

    fn block(&mut self, block: &Block) {
        self.node("Block", |d| block.statements.iter().for_each(|it| d.statement(it)));
    }

    fn condition(&mut self, condition: Condition) {
        match condition {
            Condition::Expr(expr) => self.expression(expr),
            Condition::Decl(it) => {
                self.declarator("Declarator", Some(it.specifiers), &it.declarator)
            }
        }
    }

    fn controlled(
        &mut self,
        label: &str,
        condition: Condition,
        first: &Stmt,
        second: Option<&Stmt>,
    ) {
        self.node(label, |d| {
            d.condition(condition);
            [first].into_iter().chain(second).for_each(|it| d.statement(it));
        });
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement.kind {
            StmtKind::Decl(Decl::Empty) => self.leaf("Empty"),
            StmtKind::Decl(declaration) => self.declaration(&declaration),
            StmtKind::Expr(expr) => self.expression(expr),
            StmtKind::Block(block) => self.block(block),
            StmtKind::Attributed(attributes, inner) => self.node("Attributed", |d| {
                d.attributes(attributes);
                d.statement(inner);
            }),
            StmtKind::If(condition, then, otherwise) => {
                self.controlled("If", condition, then, otherwise)
            }
            StmtKind::While(condition, body) => self.controlled("While", condition, body, None),
            StmtKind::DoWhile(body, condition) => {
                self.controlled("DoWhile", Condition::Expr(condition), body, None)
            }
            StmtKind::Switch(selector, body) => self.controlled("Switch", selector, body, None),
            StmtKind::For(start, condition, step, body) => self.node("For", |d| {
                d.statement(start);
                d.node("Condition", |d| condition.into_iter().for_each(|it| d.condition(it)));
                d.operands("Step", step.as_slice());
                d.statement(body);
            }),
            StmtKind::Label(value) => {
                self.operands(if value.is_some() { "Case" } else { "Default" }, value.as_slice())
            }
            StmtKind::Break => self.leaf("Break"),
            StmtKind::Continue => self.leaf("Continue"),
            StmtKind::Discard => self.leaf("Discard"),
            StmtKind::Return(value) => self.operands("Return", value.as_slice()),
        }
    }

    fn expression(&mut self, expr: &Expr) {
        let names = self.names;
        match expr.kind {
            ExprKind::Number(text) | ExprKind::Char(text) => {
                self.leaf(format_args!("Literal {}", &names[text]))
            }
            ExprKind::String(parts) => self.leaf(format_args!(
                "Literal {}",
                parts.iter().map(|&it| &names[it]).collect::<Vec<_>>().join(" ")
            )),
            ExprKind::Bool(value) => self.leaf(format_args!("Literal {value}")),
            ExprKind::This => self.leaf("This"),
            ExprKind::Path(path) => self.named("Name", path, |_| {}),
            ExprKind::Paren(inner) => self.operands("Paren", &[inner]),
            ExprKind::Unary(op @ (UnaryOp::PostIncrement | UnaryOp::PostDecrement), operand) => {
                self.operands(format_args!("Postfix {}", op.spelling()), &[operand])
            }
            ExprKind::Unary(op, operand) => {
                self.operands(format_args!("Unary {}", op.spelling()), &[operand])
            }
            ExprKind::Binary(op, left, right) => {
                self.operands(format_args!("Binary {}", op.spelling()), &[left, right])
            }
            ExprKind::Assign(op, target, value) => self.operands(
                format_args!("Assign {}=", op.map_or("", BinaryOp::spelling)),
                &[target, value],
            ),
            ExprKind::Conditional(condition, then, otherwise) => {
                self.operands("Conditional", &[condition, then, otherwise])
            }
            ExprKind::Comma(first, second) => self.operands("Comma", &[first, second]),
            ExprKind::Cast(ty, operand) => self.node("Cast", |d| {
                d.ty(ty.specifiers, ty.dimensions);
                d.expression(operand);
            }),
            ExprKind::Call(callee, arguments) => {
                self.operands("Call", &[&[callee], arguments].concat())
            }
            ExprKind::Index(base, index) => self.operands("Index", &[base, index]),
            ExprKind::Member(base, member) => self.named("Member", member, |d| d.expression(base)),
            ExprKind::SizeOf(operand) => self.node("SizeOf", |d| d.argument(operand)),
            ExprKind::List(items) => self.operands("List", items),
        }
    }
}
