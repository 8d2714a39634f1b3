//! `printf`, with C's conversions for numbers and Vulkan's `%v4f` for vectors.

use hlslc_codegen::view::{Scalar, Type};

use super::exchange::Lane;

const MAX_WIDTH: usize = 256;

/// A format that has been checked against its values.
pub struct Template {
    /// Each conversion, after the text that leads up to it.
    conversions: Vec<(String, Conversion)>,
    ending: String,
}

struct Conversion {
    flags: String,
    width: usize,
    precision: Option<usize>,
    letter: char,
    ty: Type,
}

impl Template {
    pub fn parse(format: &str, types: &[Type]) -> Result<Self, String> {
        let (mut conversions, mut text, mut rest) = (Vec::new(), String::new(), format);
        let mut types = types.iter();
        while let Some((before, after)) = rest.split_once('%') {
            text += before;
            rest = after;
            if let Some(after) = rest.strip_prefix('%') {
                text.push('%');
                rest = after;
                continue;
            }
            let ty =
                *types.next().ok_or("the format of 'printf' has more conversions than values")?;
            conversions.push((std::mem::take(&mut text), Conversion::parse(&mut rest, ty)?));
        }
        match types.next() {
            Some(_) => Err("the format of 'printf' has fewer conversions than values".into()),
            None => Ok(Self { conversions, ending: text + rest }),
        }
    }

    pub fn render(&self, lane: &mut Lane) -> String {
        let mut text = String::new();
        for (before, conversion) in &self.conversions {
            let components: Vec<_> =
                (0..conversion.ty.components()).map(|_| conversion.render(lane)).collect();
            text += before;
            text += &components.join(", ");
        }
        text + &self.ending
    }
}

/// Takes the longest prefix made of these characters.
fn take<'a>(text: &mut &'a str, characters: &str) -> &'a str {
    let length = text.find(|it| !characters.contains(it)).unwrap_or(text.len());
    let (taken, rest) = text.split_at(length);
    *text = rest;
    taken
}

impl Conversion {
    fn parse(text: &mut &str, ty: Type) -> Result<Self, String> {
        const DIGITS: &str = "0123456789";
        let number = |digits: &str| digits.parse().unwrap_or(0).min(MAX_WIDTH);
        let (flags, width) = (take(text, "-+ 0#").into(), number(take(text, DIGITS)));
        let precision = (!take(text, ".").is_empty()).then(|| number(take(text, DIGITS)));
        // The value's own type gives its length and size.
        take(text, "v234hl");
        let letter = text.chars().next().ok_or("the format of 'printf' ends in a conversion")?;
        *text = &text[letter.len_utf8()..];
        match (letter, ty.scalar().is_float()) {
            ('d' | 'i' | 'u' | 'o' | 'x' | 'X', false)
            | ('f' | 'F' | 'e' | 'E' | 'g' | 'G', true) => {
                Ok(Self { flags, width, precision, letter, ty })
            }
            (_, true) => Err(format!("'printf' cannot print a float with '%{letter}'")),
            (_, false) => Err(format!("'printf' cannot print an integer with '%{letter}'")),
        }
    }

    fn render(&self, lane: &mut Lane) -> String {
        let (scalar, has) = (self.ty.scalar(), |flag| self.flags.contains(flag));
        let mut bits = u64::from(lane.word());
        if scalar.bits() == 64 {
            bits |= u64::from(lane.word()) << 32;
        }
        let (is_negative, digits) = match scalar {
            Scalar::F64 => self.float(f64::from_bits(bits)),
            Scalar::F16 | Scalar::F32 => self.float(f32::from_bits(bits as u32).into()),
            _ => self.integer(bits, scalar.bits().max(2)),
        };
        let prefix = match self.letter {
            _ if is_negative => "-",
            'x' | 'X' if has('#') => "0x",
            'u' | 'o' | 'x' | 'X' => "",
            _ if has('+') => "+",
            _ if has(' ') => " ",
            _ => "",
        };
        let width = self.width;
        let text = match (has('-'), has('0')) {
            (true, _) => format!("{:<width$}", format!("{prefix}{digits}")),
            (_, true) => {
                format!("{prefix}{digits:0>rest$}", rest = width.saturating_sub(prefix.len()))
            }
            _ => format!("{:>width$}", format!("{prefix}{digits}")),
        };
        if self.letter.is_uppercase() { text.to_uppercase() } else { text }
    }

    fn integer(&self, bits: u64, size: u32) -> (bool, String) {
        let (signed, least) =
            ((bits << (64 - size)) as i64 >> (64 - size), self.precision.unwrap_or(0));
        match self.letter {
            'd' | 'i' => (signed < 0, format!("{:0least$}", signed.unsigned_abs())),
            'u' => (false, format!("{bits:0least$}")),
            'o' => (false, format!("{bits:0least$o}")),
            _ => (false, format!("{bits:0least$x}")),
        }
    }

    fn float(&self, value: f64) -> (bool, String) {
        let (size, precision) = (value.abs(), self.precision.unwrap_or(6));
        let digits = match self.letter {
            'f' | 'F' if size.is_finite() => format!("{size:.precision$}"),
            'e' | 'E' if size.is_finite() => {
                let (mantissa, exponent) = scientific(size, precision);
                format!("{mantissa}e{exponent:+03}")
            }
            _ => general_notation(size, precision.max(1)),
        };
        (value.is_sign_negative() && !value.is_nan(), digits)
    }
}

fn scientific(value: f64, decimals: usize) -> (String, i32) {
    let text = format!("{value:.decimals$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.into(), exponent.parse().unwrap_or(0))
}

/// C's `%g`, with at least one significant digit.
pub fn general_notation(value: f64, digits: usize) -> String {
    if !value.is_finite() {
        return value.to_string().to_lowercase();
    }
    let trim = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
            .to_owned()
    };
    match scientific(value, digits - 1) {
        (_, exponent) if (-4..digits as i32).contains(&exponent) => {
            trim(&format!("{value:.decimals$}", decimals = (digits as i32 - 1 - exponent) as usize))
        }
        (mantissa, exponent) => format!("{}e{exponent:+03}", trim(&mantissa)),
    }
}
