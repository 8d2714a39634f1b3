//! A description's buffers: reading them, and printing them as the suite's runner does.

use std::fmt;

use half::f16;
use hlslc::cpu::{Channel, Format};
use hlslc_cpu::general_notation;

use crate::run::tree::Node;
use crate::run::{Bytes, bits_of, sign_extend};

/// A list breaks its line once that is longer than this.
const WRAP_COLUMN: usize = 70;

/// How a buffer's scalars are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    Hexadecimal,
    Unsigned,
    Signed,
    Float,
    /// As its bits.
    Half,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Scalar {
    pub notation: Notation,
    pub size: usize,
    channel: Channel,
}

const fn scalar(notation: Notation, size: usize, channel: Channel) -> Scalar {
    Scalar { notation, size, channel }
}

const FORMATS: &[(&str, Scalar)] = &[
    ("Hex8", scalar(Notation::Hexadecimal, 1, Channel::Uint8)),
    ("Hex16", scalar(Notation::Hexadecimal, 2, Channel::Uint16)),
    ("Hex32", scalar(Notation::Hexadecimal, 4, Channel::Uint32)),
    ("Hex64", scalar(Notation::Hexadecimal, 8, Channel::Uint64)),
    ("UInt16", scalar(Notation::Unsigned, 2, Channel::Uint16)),
    ("UInt32", scalar(Notation::Unsigned, 4, Channel::Uint32)),
    ("UInt64", scalar(Notation::Unsigned, 8, Channel::Uint64)),
    ("Int16", scalar(Notation::Signed, 2, Channel::Sint16)),
    ("Int32", scalar(Notation::Signed, 4, Channel::Sint32)),
    ("Int64", scalar(Notation::Signed, 8, Channel::Sint64)),
    ("Float16", scalar(Notation::Half, 2, Channel::Float16)),
    ("Float32", scalar(Notation::Float, 4, Channel::Float32)),
    ("Float64", scalar(Notation::Float, 8, Channel::Float64)),
    ("Depth32", scalar(Notation::Float, 4, Channel::Float32)),
    ("Bool", scalar(Notation::Unsigned, 4, Channel::Uint32)),
];

impl Scalar {
    fn parse(self, node: &Node) -> Result<impl Iterator<Item = u8> + Clone, String> {
        let bits = match self.notation {
            Notation::Float if self.size == 4 => (node.float()? as f32).to_bits().into(),
            Notation::Float => node.float()?.to_bits(),
            _ => {
                let (number, range) = (node.integer::<i128>()?, 1i128 << (8 * self.size));
                let least = if self.notation == Notation::Signed { -range / 2 } else { 0 };
                if !(least..least + range).contains(&number) {
                    return Err(node.error(format_args!("{number} is out of this format's range")));
                }
                number as u64
            }
        };
        Ok(bits.to_le_bytes().into_iter().take(self.size))
    }

    /// Of a floating-point format.
    pub fn value(self, bits: u64) -> f64 {
        match self.size {
            2 => f16::from_bits(bits as u16).into(),
            4 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    pub fn show(self, bits: u64) -> String {
        match self.notation {
            Notation::Hexadecimal | Notation::Half => format!("0x{bits:X}"),
            Notation::Unsigned => bits.to_string(),
            Notation::Signed => sign_extend(bits, self.size).to_string(),
            Notation::Float => general_notation(self.value(bits), 6),
        }
    }
}

pub struct Buffer {
    pub name: String,
    format: String,
    pub scalar: Scalar,
    channels: u32,
    stride: u32,
    /// One for each descriptor of an array.
    pub contents: Vec<Bytes>,
    pub counters: Vec<u32>,
    /// Width, height, depth and levels.
    pub picture: Option<[u32; 4]>,
}

/// The position of the buffer that a node names.
pub fn find(name: &Node, buffers: &[Buffer]) -> Result<usize, String> {
    let text = name.text()?;
    let position = buffers.iter().position(|buffer| buffer.name == text);
    position.ok_or_else(|| name.error(format_args!("no buffer is named '{text}'")))
}

impl Buffer {
    pub fn read(node: &Node) -> Result<Self, String> {
        let (format, count) =
            (node.need("Format")?, node.optional("ArraySize", Node::integer::<u16>)?.unwrap_or(1));
        let scalar = format.choice(FORMATS)?;
        let list = |data: &Node| {
            let values =
                data.list()?.iter().map(|it| scalar.parse(it)).collect::<Result<Vec<_>, _>>()?;
            Bytes::copy_of(&values.into_iter().flatten().collect::<Vec<_>>())
        };
        let contents = match node.optional("FillSize", Node::integer::<u32>)? {
            Some(size @ 1..) => {
                let mut all = Bytes::zeros(u64::from(size) * u64::from(count))
                    .map_err(|it| node.error(it))?;
                if let Some(value) = node.get("FillValue") {
                    all.iter_mut()
                        .zip(scalar.parse(value)?.cycle())
                        .for_each(|(byte, value)| *byte = value);
                }
                all.chunks(size as usize).map(Bytes::copy_of).collect()
            }
            _ if count == 1 => list(node.need("Data")?).map(|contents| vec![contents]),
            _ => node.need("Data")?.list()?.iter().map(list).collect(),
        }?;
        if contents.len() != usize::from(count.max(1)) {
            return Err(node.error(format_args!(
                "'ArraySize' is {count}, but there is data for {}",
                contents.len()
            )));
        }
        let picture = |it: &Node| {
            let [width, height, depth] =
                ["Width", "Height", "Depth"].map(|key| it.need(key)?.integer());
            Ok([width?, height?, depth?, it.optional("MipLevels", Node::integer)?.unwrap_or(1)])
        };
        Ok(Self {
            name: node.need("Name")?.text()?.into(),
            format: format.text()?.into(),
            scalar,
            channels: node.optional("Channels", Node::integer::<u16>)?.map_or(1, u32::from),
            stride: node.optional("Stride", Node::integer)?.unwrap_or(0),
            contents,
            counters: Vec::new(),
            picture: node.optional("OutputProps", picture)?,
        })
    }

    pub fn texel_format(&self) -> Format {
        Format::new(self.scalar.channel, self.channels)
    }
}

impl fmt::Display for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = |name: &str| format!("    {:17}", format!("{name}:"));
        writeln!(f, "  - Name:            {}\n{}{}", self.name, key("Format"), self.format)?;
        let count = self.contents.len() as u32;
        for (name, value, default) in
            [("Channels", self.channels, 1), ("Stride", self.stride, 0), ("ArraySize", count, 1)]
        {
            if value != default {
                writeln!(f, "{}{value}", key(name))?;
            }
        }
        match self.counters[..] {
            [] => {}
            [counter] => writeln!(f, "{}{counter}", key("Counter"))?,
            _ => write_list(f, &key("Counters"), self.counters.iter().map(u32::to_string))?,
        }
        if count > 1 {
            writeln!(f, "    Data:")?;
        }
        for contents in &self.contents {
            let values = contents
                .chunks_exact(self.scalar.size)
                .map(|bytes| self.scalar.show(bits_of(bytes)));
            write_list(f, &if count > 1 { "      - ".into() } else { key("Data") }, values)?;
        }
        let [width, height, depth, levels] = self.picture.unwrap_or([0, 0, 0, 1]);
        writeln!(f, "    OutputProps:")?;
        let properties =
            [("Height", height), ("Width", width), ("Depth", depth), ("MipLevels", levels)];
        properties[..3 + usize::from(levels != 1)]
            .iter()
            .try_for_each(|(name, value)| writeln!(f, "  {}{value}", key(name)))
    }
}

fn write_list(
    f: &mut fmt::Formatter<'_>,
    start: &str,
    values: impl Iterator<Item = String>,
) -> fmt::Result {
    let mut line = format!("{start}[ ");
    for (index, value) in values.enumerate() {
        if index > 0 {
            line += ", ";
        }
        if line.len() > WRAP_COLUMN {
            writeln!(f, "{}", std::mem::replace(&mut line, " ".repeat(start.len() + 2)))?;
        }
        line += &value;
    }
    writeln!(f, "{line} ]")
}
