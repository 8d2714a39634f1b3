//! Reads the metadata of a module or function.

use super::Reader;
use super::stored::{Detail, Field, Metadata, MetadataId};
use super::stream::{Block, text};
use crate::bitcode::codes::block;
use crate::bitcode::codes::metadata::*;

const LOCATION: u32 = 7;
const EXPRESSION: u32 = 29;

/// The record of each specialised node, and the fields after its flag for `distinct`.
///
/// A name starts with `!` for a node or `null`, `@` for a node, `?` for a flag, or `-` for a signed
/// number. One that ends with `*` is shown even if it is zero or `null`, and `_` never is.
#[rustfmt::skip]
const SPECIALIZED: [(u32, &str, &str); 19] = [
    (LOCATION, "DILocation", "line* column @scope* !inlinedAt"),
    (13, "DISubrange", "count* -lowerBound"),
    (14, "DIEnumerator", "-value* !name"),
    (15, "DIBasicType", "_ !name size align encoding"),
    (16, "DIFile", "!filename* !directory*"),
    (17, "DIDerivedType", "tag !name !file line !scope !baseType* size align offset flags !extraData"),
    (18, "DICompositeType", "tag !name !file line !scope !baseType size align offset flags !elements \
        runtimeLang !vtableHolder !templateParams !identifier"),
    (19, "DISubroutineType", "flags !types*"),
    (20, "DICompileUnit", "language* !file* !producer ?isOptimized !flags runtimeVersion* \
        !splitDebugFilename emissionKind* !enums !retainedTypes !subprograms !globals !imports dwoId"),
    (21, "DISubprogram", "!scope* !name !linkageName !file line !type ?isLocal ?isDefinition scopeLine \
        !containingType virtuality virtualIndex flags ?isOptimized !function !templateParams \
        !declaration !variables"),
    (22, "DILexicalBlock", "!scope* !file line column"),
    (23, "DILexicalBlockFile", "!scope* !file discriminator*"),
    (24, "DINamespace", "!scope* !file !name line"),
    (25, "DITemplateTypeParameter", "!name !type*"),
    (26, "DITemplateValueParameter", "_ !name !type !value*"),
    (27, "DIGlobalVariable", "!scope* !name !linkageName !file line !type ?isLocal ?isDefinition \
        !variable !declaration"),
    (28, "DILocalVariable", "tag !scope* !name !file line !type arg flags"),
    (EXPRESSION, "DIExpression", ""),
    (31, "DIImportedEntity", "tag !scope* !entity line !name"),
];

impl Reader {
    pub(super) fn metadata(&mut self, owner: &Block) -> Option<()> {
        let mut name = String::new();
        for (code, fields) in owner.records_in(block::METADATA) {
            let metadata = match (code, fields) {
                (STRING, _) => Metadata::String(text(fields)),
                (VALUE, &[_, value]) => Metadata::Value(self.values.id(value)),
                (NODE | DISTINCT_NODE, _) => Metadata::Node {
                    is_distinct: code == DISTINCT_NODE,
                    fields: fields.iter().map(|&field| self.field(field)).collect(),
                },
                (NAME, _) => {
                    name = text(fields);
                    continue;
                }
                (NAMED_NODE, _) => {
                    let nodes = fields.iter().map(|&it| self.node(it)).collect::<Option<_>>()?;
                    self.module.named_metadata.push((std::mem::take(&mut name), nodes));
                    continue;
                }
                (KIND, [number, name @ ..]) => {
                    self.module.attachment_kinds.insert(*number, text(name));
                    continue;
                }
                (_, [is_distinct, rest @ ..]) => self.specialized(code, *is_distinct != 0, rest)?,
                _ => return None,
            };
            self.module.metadata.push(metadata);
        }
        Some(())
    }

    /// A node that has been read already.
    pub(super) fn node(&self, number: u64) -> Option<MetadataId> {
        Some(self.nodes.id(number)).filter(|id| id.index() < self.module.metadata.len())
    }

    fn field(&self, field: u64) -> Field {
        field.checked_sub(1).map(|number| self.nodes.id(number))
    }

    /// The node for an instruction's position.
    pub(super) fn location(&mut self, [line, column, scope, inlined_at]: [u64; 4]) -> Field {
        let fields = [line, column, scope.checked_sub(1)?, inlined_at];
        let node = self.specialized(LOCATION, false, &fields)?;
        Some(self.module.metadata.push(node))
    }

    fn specialized(&self, code: u32, is_distinct: bool, fields: &[u64]) -> Option<Metadata> {
        let &(_, kind, names) = SPECIALIZED.iter().find(|(known, ..)| *known == code)?;
        let detail = |(name, &field): (&'static str, &u64)| {
            let detail = match name.chars().next()? {
                '!' => Detail::Node(self.field(field)),
                '@' => Detail::Node(Some(self.nodes.id(field))),
                '_' => return None,
                '?' => Detail::Bool(field != 0),
                '-' => Detail::Number((field >> 1) as i64 ^ -((field & 1) as i64)),
                _ => Detail::Number(field as i64),
            };
            let is_shown = field != 0 || name.starts_with('?') || name.ends_with('*');
            is_shown.then(|| (name.trim_matches(['!', '@', '?', '-', '*']), detail))
        };
        let details = match code {
            EXPRESSION => fields.iter().map(|&it| ("", Detail::Number(it as i64))).collect(),
            _ => names.split(' ').zip(fields).filter_map(detail).collect(),
        };
        Some(Metadata::Specialized { is_distinct, kind, details })
    }

    pub(super) fn check_node(&self, id: MetadataId) -> Option<()> {
        let all = &self.module.metadata;
        match &all[id] {
            Metadata::Value(value) => self.known_value(*value).map(drop),
            node => node.references().iter().all(|it| it.index() < all.len()).then_some(()),
        }
    }
}
