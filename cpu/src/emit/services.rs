//! Calls to the runtime, which serves a whole wave at a time.

use std::mem::offset_of;

use hlslc_codegen::llvm::Value;
use hlslc_codegen::view::{self, Scalar, Type};
use hlslc_frontend::program::{ExprId, ExprKind, RayQueryMethod};

use super::host::environment;
use super::ir::{Components, scalar_of};
use super::{Device, Emitter, one};
use crate::abi::{Environment, Service, Site, Trace};
use crate::runtime::Template;

/// The runtime may write this many results, however few are wanted.
const MIN_RESULT_ROWS: u32 = 4;

impl Emitter<'_> {
    pub(super) fn serve(&self, service: Service, arguments: &[Value], result: Type) -> Components {
        if let Device::Cuda { .. } = self.device {
            return self.unsupported(if let Service::Print(..) = service {
                "'printf'"
            } else {
                "a ray query"
            });
        }
        self.serve_lanes(service, self.mask.get(), arguments, result)
    }

    pub(super) fn serve_lanes(
        &self,
        service: Service,
        mask: Value,
        arguments: &[Value],
        result: Type,
    ) -> Components {
        let (ir, word) = (&self.ir, self.ir.ty(Scalar::I32));
        let exchange = environment(ir, offset_of!(Environment, exchange));
        let row_size = ir.width * size_of::<u32>() as u32;
        let row = |number: u32| ir.offset(exchange, ir.int(number * row_size));
        let mut rows = 0;
        for &value in [mask].iter().chain(arguments) {
            let value = if scalar_of(value) == Scalar::F16 {
                ir.resize_float(value, Scalar::F32)
            } else {
                value
            };
            for word in ir.words(value) {
                ir.builder.store(row(rows), ir.spread(word));
                rows += 1;
            }
        }
        let results = rows;
        let site = {
            let sites = &mut self.needs.borrow_mut().sites;
            sites.push(Site { service, results, trace: self.trace() });
            ir.int(sites.len() as u32 - 1)
        };
        let [function, server] = [offset_of!(Environment, serve), offset_of!(Environment, server)]
            .map(|at| environment(ir, at));
        ir.builder.call_address(function, &[server, site, self.host().wave], ir.module.void());

        let mut read = |_| {
            let scalar = result.scalar();
            let count = scalar.bits().div_ceil(32);
            let words: Components = (rows..rows + count)
                .map(|at| ir.builder.load(word.vector(ir.width), row(at)))
                .collect();
            rows += count;
            match scalar {
                Scalar::F16 => ir.resize_float(ir.join_words(&words, Scalar::F32), scalar),
                _ => ir.join_words(&words, scalar),
            }
        };
        let values = (0..result.components()).map(&mut read).collect();
        let exchange = &mut self.needs.borrow_mut().footprint.exchange;
        *exchange = u64::from(rows.max(results + MIN_RESULT_ROWS) * row_size).max(*exchange);
        values
    }

    /// Where the current instruction comes from.
    fn trace(&self) -> Trace {
        let (shader, debug) = (self.shader, &self.shader.module.debug);
        let block = &self.function.blocks[self.block.get()];
        let Some(site) = self.function[self.current.get()].site.or(block.site) else {
            return Trace { span: shader.span, calls: Vec::new() };
        };
        let chain: Vec<_> = debug.call_chain(site).collect();
        let name = |site: &view::Site| {
            shader.names[shader.program.functions[debug.scopes[site.scope].function].name].into()
        };
        Trace {
            span: chain[0].span,
            calls: chain.windows(2).map(|pair| (name(pair[0]), pair[1].span)).collect(),
        }
    }

    /// A query is its number among the shader's.
    pub(super) fn new_query(&self, flags: u32) -> Components {
        let queries = &mut self.needs.borrow_mut().queries;
        queries.push(flags);
        one(self.ir.int(queries.len() as u32 - 1))
    }

    pub(super) fn query(
        &self,
        method: RayQueryMethod,
        row: u8,
        operands: &[view::Value],
        ty: Type,
    ) -> Components {
        let arguments: Vec<_> = operands.iter().map(|&operand| self.scalar(operand)).collect();
        self.serve(Service::Query(method, row), &arguments, ty)
    }

    pub(super) fn print(&self, format: ExprId, operands: &[view::Value]) {
        let ExprKind::String(format) = &self.shader.program.exprs[format].kind else {
            return self.error("the format of 'printf' must be a string literal".into());
        };
        let types: Vec<_> = operands.iter().map(|&operand| self.function[operand].ty).collect();
        match Template::parse(format, &types) {
            Ok(template) => {
                let arguments: Vec<_> =
                    operands.iter().flat_map(|&operand| self.components(operand)).collect();
                self.serve(Service::Print(template), &arguments, Type::Void);
            }
            Err(message) => self.error(message),
        }
    }
}
