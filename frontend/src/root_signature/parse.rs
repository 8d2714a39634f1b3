//! Gives each clause its meaning.

use super::names::{self, Names};
use super::syntax::Clause;
use super::{
    Parameter, ParameterKind, Range, Result, RootSignature, StaticSampler, UNBOUNDED_OR_APPEND,
    fail,
};
use crate::program::RegisterClass;

impl RootSignature {
    pub(super) fn add(&mut self, mut clause: Clause) -> Result<()> {
        let kind = match clause.name.to_ascii_lowercase().as_str() {
            "rootflags" if self.has_flags => {
                return fail(clause.text, "'RootFlags' is given twice");
            }
            "rootflags" => {
                let words = clause.positional.pop().unwrap_or_default();
                (self.flags, self.has_flags) = (clause.union(&words, &names::ROOT_FLAGS)?, true);
                return clause.finish();
            }
            "staticsampler" => {
                self.samplers.push(clause.static_sampler()?);
                return clause.finish();
            }
            "rootconstants" => {
                let Some(count) = clause.integer("num32BitConstants", None)? else {
                    return fail(clause.text, "'num32BitConstants' is missing");
                };
                ParameterKind::Constants(clause.register(RegisterClass::ConstantBuffer)?, count)
            }
            "descriptortable" => {
                let ranges = clause.nested.drain(..).map(|range| self.range(range));
                ParameterKind::Table(ranges.collect::<Result<_>>()?)
            }
            _ => match clause.class() {
                None | Some(RegisterClass::Sampler) => {
                    return fail(clause.text, format!("'{}' is not a root parameter", clause.name));
                }
                Some(class) => {
                    let flags = self.flags_of(&mut clause, &names::DESCRIPTOR_FLAGS)?;
                    ParameterKind::Descriptor(Range { flags, ..clause.register(class)? })
                }
            },
        };
        self.parameters.push(Parameter { kind, visibility: clause.visibility()? });
        clause.finish()
    }

    fn range(&self, mut clause: Clause) -> Result<Range> {
        let Some(class) = clause.class() else {
            return fail(clause.text, "a table holds 'CBV', 'SRV', 'UAV' and 'Sampler' ranges");
        };
        let offset = clause.integer("offset", Some("DESCRIPTOR_RANGE_OFFSET_APPEND"))?;
        let range = Range {
            count: clause.integer("numDescriptors", Some("unbounded"))?.unwrap_or(1),
            offset: offset.unwrap_or(UNBOUNDED_OR_APPEND),
            flags: self.flags_of(&mut clause, &names::RANGE_FLAGS)?,
            ..clause.register(class)?
        };
        clause.finish().map(|()| range)
    }

    fn flags_of(&self, clause: &mut Clause, names: &Names) -> Result<u32> {
        match clause.take("flags") {
            None => Ok(0),
            Some(_) if self.minor_version == 0 => fail(clause.text, "'flags' needs version 1.1"),
            Some(words) => clause.union(&words, names),
        }
    }
}

/// Each of these takes the argument that it reads, so that what is left at the end is a mistake.
impl<'a> Clause<'a> {
    fn class(&self) -> Option<RegisterClass> {
        Some(match self.name.to_ascii_lowercase().as_str() {
            "cbv" => RegisterClass::ConstantBuffer,
            "srv" => RegisterClass::ShaderResource,
            "uav" => RegisterClass::UnorderedAccess,
            "sampler" => RegisterClass::Sampler,
            _ => return None,
        })
    }

    fn take(&mut self, key: &str) -> Option<Vec<&'a str>> {
        let position = self.named.iter().position(|(name, _)| name.eq_ignore_ascii_case(key))?;
        Some(self.named.remove(position).1)
    }

    fn take_word(&mut self, key: &str) -> Result<Option<&'a str>> {
        match self.take(key).as_deref() {
            None => Ok(None),
            Some(&[word]) => Ok(Some(word)),
            Some(_) => fail(self.text, format!("'{key}' takes one value")),
        }
    }

    fn finish(&self) -> Result<()> {
        let named = self.named.iter().map(|(key, _)| *key);
        let nested = self.nested.iter().map(|clause| clause.name);
        match named.chain(self.positional.iter().map(|words| words[0])).chain(nested).next() {
            Some(word) => fail(self.text, format!("'{word}' is repeated, or does not belong here")),
            None => Ok(()),
        }
    }

    fn value(&self, word: &str, names: &Names) -> Result<u32> {
        if let Some(value) = names.find(word) {
            return Ok(value);
        }
        let nearest = names.nearest(word).unwrap_or_default();
        fail(
            self.text,
            format!("unknown {} '{word}'; did you mean '{nearest}'?", names.description),
        )
    }

    fn union(&self, words: &[&str], names: &Names) -> Result<u32> {
        words.iter().try_fold(0, |flags, word| Ok(flags | self.value(word, names)?))
    }

    fn choice(&mut self, key: &str, names: &Names, default: &str) -> Result<u32> {
        let word = self.take_word(key)?;
        self.value(word.unwrap_or(default), names)
    }

    fn visibility(&mut self) -> Result<u32> {
        self.choice("visibility", &names::VISIBILITIES, "SHADER_VISIBILITY_ALL")
    }

    /// A number, or the name that stands for the greatest one.
    fn integer(&mut self, key: &str, greatest: Option<&str>) -> Result<Option<u32>> {
        let Some(word) = self.take_word(key)? else { return Ok(None) };
        if greatest.is_some_and(|name| name.eq_ignore_ascii_case(word)) {
            return Ok(Some(UNBOUNDED_OR_APPEND));
        }
        let message = || format!("'{key}' takes an unsigned 32-bit integer, not '{word}'");
        word.parse().map(Some).or_else(|_| fail(self.text, message()))
    }

    fn float(&mut self, key: &str, default: f32) -> Result<f32> {
        let Some(word) = self.take_word(key)? else { return Ok(default) };
        match word.trim_end_matches(['f', 'F']).parse::<f32>() {
            Ok(value) if value.is_finite() => Ok(value),
            _ => fail(self.text, format!("'{key}' takes a finite number, not '{word}'")),
        }
    }

    fn register(&mut self, class: RegisterClass) -> Result<Range> {
        let letter = class.letter();
        let word = self.positional.pop().filter(|words| words.len() == 1).map(|words| words[0]);
        let digits = word.and_then(|word| word.strip_prefix([letter, letter.to_ascii_uppercase()]));
        let Some(first) = digits.and_then(|digits| digits.parse().ok()) else {
            return fail(
                self.text,
                format!("'{}' needs a register such as '{letter}0'", self.name),
            );
        };
        let space = self.integer("space", None)?.unwrap_or(0);
        Ok(Range { class, first, count: 1, space, flags: 0, offset: 0, text: self.text.into() })
    }

    fn filter(&mut self) -> Result<u32> {
        let word = self.take_word("filter")?.unwrap_or("FILTER_ANISOTROPIC").to_ascii_uppercase();
        let reduced = names::FILTER_REDUCTIONS.iter().find_map(|&(prefix, reduction)| {
            Some((format!("FILTER_{}", word.strip_prefix(prefix)?), reduction))
        });
        let (plain, reduction) = reduced.unwrap_or((word, 0));
        Ok(self.value(&plain, &names::FILTERS)? | reduction)
    }

    fn static_sampler(&mut self) -> Result<StaticSampler> {
        let [u, v, w] = ["addressU", "addressV", "addressW"]
            .map(|key| self.choice(key, &names::ADDRESS_MODES, "TEXTURE_ADDRESS_WRAP"));
        Ok(StaticSampler {
            range: self.register(RegisterClass::Sampler)?,
            visibility: self.visibility()?,
            filter: self.filter()?,
            address: [u?, v?, w?],
            lod_bias: self.float("mipLODBias", 0.0)?,
            max_anisotropy: self.integer("maxAnisotropy", None)?.unwrap_or(16),
            comparison: self.choice(
                "comparisonFunc",
                &names::COMPARISONS,
                "COMPARISON_LESS_EQUAL",
            )?,
            border_color: self.choice(
                "borderColor",
                &names::BORDER_COLORS,
                "STATIC_BORDER_COLOR_OPAQUE_WHITE",
            )?,
            min_lod: self.float("minLOD", 0.0)?,
            max_lod: self.float("maxLOD", f32::MAX)?,
        })
    }
}
