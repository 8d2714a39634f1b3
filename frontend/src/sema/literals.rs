//! Numbers, characters and strings as they are written.

use super::*;

impl Sema<'_> {
    pub(super) fn number(&mut self, spelling: Symbol, span: Span) -> Checked<ExprId> {
        let text = self.text(spelling);
        let is_hex = text.starts_with("0x") || text.starts_with("0X");
        let is_float = !is_hex && text.contains(['.', 'e', 'E']);
        let parsed = if is_float { self.parse_float(text) } else { self.parse_integer(text) };
        let (number, scalar) = parsed.map_err(|message| self.error(span, message))?;
        let ty = self.scalar_type(scalar);
        Ok(self.constant([number].into(), ty, span))
    }

    /// From HLSL 202x, a literal without a suffix has the type that it has in C.
    fn has_adaptive_literals(&self) -> bool {
        !self.since(LanguageVersion::V202x)
    }

    fn parse_float(&self, text: &str) -> Result<(Number, Scalar), String> {
        let (value, suffix) = match text.split_once("#INF") {
            Some((_, suffix)) => (Some(f64::INFINITY), suffix),
            None => {
                let is_suffix = |c: char| c.is_ascii_alphabetic() && !matches!(c, 'e' | 'E');
                let (digits, suffix) = text.split_at(text.find(is_suffix).unwrap_or(text.len()));
                (digits.parse().ok(), suffix)
            }
        };
        let value = value.ok_or_else(|| format!("'{text}' is not a number"))?;
        let has_sized_suffixes = self.since(LanguageVersion::V202x);
        let scalar = match suffix {
            "" if self.has_adaptive_literals() => Scalar::LiteralFloat,
            "h" | "H" if self.options.native_16bit => Scalar::Float16,
            "" | "f" | "F" | "h" | "H" => Scalar::Float,
            "l" | "L" | "lf" | "LF" => Scalar::Double,
            "f16" | "F16" if has_sized_suffixes => self
                .actual_scalar(Scalar::Float16)
                .ok_or("this suffix needs -enable-16bit-types")?,
            "f32" | "F32" if has_sized_suffixes => Scalar::Float,
            "f64" | "F64" if has_sized_suffixes => Scalar::Double,
            _ => return Err(format!("invalid suffix '{suffix}' on a floating-point number")),
        };
        Ok((Number::Float(numeric::round(value, scalar)), scalar))
    }

    fn parse_integer(&self, text: &str) -> Result<(Number, Scalar), String> {
        let (radix, rest) = match text.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, &text[2..]),
            [b'0', b'b' | b'B', ..] => (2, &text[2..]),
            [b'0', ..] => (8, text),
            _ => (10, text),
        };
        let (digits, suffix) =
            rest.split_at(rest.find(|c: char| !c.is_digit(radix.max(10))).unwrap_or(rest.len()));
        let value = u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
            std::num::IntErrorKind::PosOverflow => {
                format!("'{text}' is too large for any integer type")
            }
            _ => format!("'{text}' is not a number in base {radix}"),
        })?;
        let (is_unsigned, is_wide) = match suffix.to_ascii_lowercase().as_str() {
            "" if self.has_adaptive_literals() => {
                return Ok((Number::Int(value as i64), Scalar::LiteralInt));
            }
            "" => (false, false),
            "u" => (true, false),
            "l" => (false, !self.has_adaptive_literals()),
            "ul" | "lu" => (true, !self.has_adaptive_literals()),
            "ll" => (false, true),
            "ull" | "llu" => (true, true),
            _ => return Err(format!("invalid suffix '{suffix}' on an integer")),
        };
        let scalar = match value {
            ..0x8000_0000 if !is_wide && !is_unsigned => Scalar::Int,
            ..0x1_0000_0000 if !is_wide && (is_unsigned || radix != 10) => Scalar::Uint,
            ..0x8000_0000_0000_0000 if !is_unsigned => Scalar::Int64,
            _ => Scalar::Uint64,
        };
        Ok((Number::Int(value as i64), scalar))
    }

    pub(super) fn character(&mut self, spelling: Symbol, span: Span) -> Checked<ExprId> {
        match *unescape(self.text(spelling)).chars().collect::<Vec<_>>() {
            [only] => Ok(self.integer(Scalar::LiteralInt, u32::from(only).into(), span)),
            _ => self.fail(span, "a character literal must hold one character"),
        }
    }

    pub(super) fn string(&mut self, parts: &[Symbol], span: Span) -> ExprId {
        let text: String = parts.iter().map(|&part| unescape(self.text(part))).collect();
        let ty = self.intern(Type::String);
        self.push(ExprKind::String(text.into()), ty, span)
    }
}

/// The text between a literal's quotes.
fn unescape(literal: &str) -> String {
    let (mut text, mut rest) = (String::new(), &literal[1..literal.len() - 1]);
    while let Some((plain, escape)) = rest.split_once('\\') {
        text += plain;
        let (radix, start, longest) = if escape.starts_with('x') { (16, 1, 2) } else { (8, 0, 3) };
        let end =
            start + escape[start..].chars().take(longest).take_while(|c| c.is_digit(radix)).count();
        if let Ok(code) = u8::from_str_radix(&escape[start..end], radix) {
            text.push(code.into());
            rest = &escape[end..];
            continue;
        }
        let mut chars = escape.chars();
        let named =
            |c| "abfnrtv".find(c).map_or(c, |index| b"\x07\x08\x0c\n\r\t\x0b"[index].into());
        text.extend(chars.next().map(named));
        rest = chars.as_str();
    }
    text + rest
}
