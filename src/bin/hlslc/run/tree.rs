//! YAML, and so JSON, as a tree in which scalars are still text and everything knows its line.

use std::cell::Cell;
use std::fmt::Display;
use std::rc::Rc;

use saphyr_parser::{Event, Marker, Parser};

const MAX_DEPTH: usize = 64;

/// More than any block around a bracketed list is likely to have.
const FLOW_INDENT: usize = 32;

pub struct Node {
    origin: Rc<str>,
    /// Line and column.
    at: (usize, usize),
    pub content: Content,
    /// Of a key: whether anything has asked for it.
    is_known: Cell<bool>,
}

pub enum Content {
    Text(String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    /// `origin` starts each error.
    pub fn parse(origin: &str, text: &str) -> Result<Self, String> {
        let (text, is_indented) = tidy(text);
        let origin: Rc<str> = origin.into();
        let node = |at: Marker, content| {
            let added = is_indented
                .get(at.line().wrapping_sub(1))
                .map_or(0, |&it| FLOW_INDENT * usize::from(it));
            let at = (at.line(), at.col().saturating_sub(added) + 1);
            Self { origin: origin.clone(), at, content, is_known: false.into() }
        };
        let mut open: Vec<(Marker, Vec<Node>)> = Vec::new();
        for event in Parser::new_from_str(&text) {
            let fail =
                |at: Marker, message: &str| node(at, Content::List(Vec::new())).error(message);
            let (event, span) = event.map_err(|error| fail(*error.marker(), error.info()))?;
            let finished = match event {
                Event::Scalar(text, ..) => node(span.start, Content::Text(text.into())),
                Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == MAX_DEPTH => {
                    return Err(fail(span.start, "this is nested too deeply"));
                }
                Event::SequenceStart(..) | Event::MappingStart(..) => {
                    open.push((span.start, Vec::new()));
                    continue;
                }
                Event::SequenceEnd if let Some((at, items)) = open.pop() => {
                    node(at, Content::List(items))
                }
                Event::MappingEnd if let Some((at, items)) = open.pop() => {
                    let mut items = items.into_iter();
                    node(
                        at,
                        Content::Map(
                            std::iter::from_fn(|| items.next().zip(items.next())).collect(),
                        ),
                    )
                }
                Event::Alias(_) => return Err(fail(span.start, "aliases are not supported")),
                _ => continue,
            };
            match open.last_mut() {
                Some((_, items)) => items.push(finished),
                None => return Ok(finished),
            }
        }
        Err(format!("{origin} is empty"))
    }

    pub fn error(&self, message: impl Display) -> String {
        format!("{}:{}:{}: {message}", self.origin, self.at.0, self.at.1)
    }

    pub fn text(&self) -> Result<&str, String> {
        match &self.content {
            Content::Text(text) => Ok(text),
            _ => Err(self.error("expected a single value")),
        }
    }

    pub fn list(&self) -> Result<&[Node], String> {
        match &self.content {
            Content::List(items) => Ok(items),
            Content::Text(text) if matches!(&**text, "" | "~") => Ok(&[]),
            _ => Err(self.error("expected a list")),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let Content::Map(entries) = &self.content else { return None };
        let (key, value) =
            entries.iter().find(|(it, _)| matches!(&it.content, Content::Text(it) if it == key))?;
        key.is_known.set(true);
        Some(value)
    }

    pub fn need(&self, key: &str) -> Result<&Node, String> {
        self.get(key).ok_or_else(|| self.error(format_args!("'{key}' is missing")))
    }

    /// A key's value as `read` makes it, if there is one.
    pub fn optional<'a, T>(
        &'a self,
        key: &str,
        read: impl FnOnce(&'a Node) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        self.get(key).map(read).transpose()
    }

    /// A key's list, which is empty if the key is missing.
    pub fn items(&self, key: &str) -> Result<&[Node], String> {
        self.get(key).map_or(Ok(&[]), Node::list)
    }

    /// Accepts a key and all below it, unread.
    pub fn ignore(&self, key: &str) {
        self.get(key).into_iter().for_each(|node| node.keys(&mut |key| key.is_known.set(true)));
    }

    /// Once everything has been read, a key that nothing asked for is a mistake.
    pub fn refuse_unknown_keys(&self) -> Result<(), String> {
        let mut unknown = None;
        self.keys(&mut |key| unknown = unknown.or(Some(key).filter(|key| !key.is_known.get())));
        unknown.map_or(Ok(()), |key| {
            Err(key.error(format_args!("unknown or repeated key '{}'", key.text()?)))
        })
    }

    fn keys<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        match &self.content {
            Content::Text(_) => {}
            Content::List(items) => items.iter().for_each(|item| item.keys(visit)),
            Content::Map(entries) => entries.iter().for_each(|(key, value)| {
                visit(key);
                value.keys(visit);
            }),
        }
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, String> {
        let text = self.text()?;
        choices.iter().find(|(name, _)| *name == text).map(|&(_, value)| value).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            self.error(format_args!("expected one of {}, found '{text}'", names.join(", ")))
        })
    }

    pub fn flag(&self) -> Result<bool, String> {
        self.choice(&[("true", true), ("false", false), ("True", true), ("False", false)])
    }

    /// In any of C's bases.
    pub fn integer<T: TryFrom<i128>>(&self) -> Result<T, String> {
        let text = self.text()?;
        let number = parse_integer(text)
            .ok_or_else(|| self.error(format_args!("expected an integer, found '{text}'")))?;
        T::try_from(number).map_err(|_| self.error(format_args!("{text} is out of range")))
    }

    /// Decimal or hexadecimal.
    pub fn float(&self) -> Result<f64, String> {
        let text = self.text()?;
        let number = text.parse().ok().or_else(|| parse_hexadecimal_float(text));
        number.ok_or_else(|| self.error(format_args!("expected a number, found '{text}'")))
    }
}

/// Descriptions are written for LLVM's parser, which forgives tabs, doubled commas, and lines inside
/// brackets that are not indented. Gives standard YAML, and which lines it has indented.
fn tidy(text: &str) -> (String, Vec<bool>) {
    let (mut tidied, mut is_indented, mut depth) = (String::new(), Vec::new(), 0usize);
    for line in text.replace('\t', " ").replace(",,", ", ").lines() {
        is_indented.push(depth > 0);
        tidied.extend(std::iter::repeat_n(' ', if depth > 0 { FLOW_INDENT } else { 0 }));
        tidied.extend([line, "\n"]);
        let unquoted = line.split('"').step_by(2).flat_map(str::chars);
        for character in unquoted.take_while(|&it| it != '#') {
            match character {
                '[' | '{' => depth += 1,
                ']' | '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
    }
    (tidied, is_indented)
}

fn without_sign(text: &str) -> (i8, &str) {
    text.strip_prefix('-').map_or((1, text.trim_start_matches('+')), |rest| (-1, rest))
}

fn parse_integer(text: &str) -> Option<i128> {
    let (sign, text) = without_sign(text);
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        Some(("0o", digits)) => (8, digits),
        _ => (if text.starts_with('0') { 8 } else { 10 }, text),
    };
    Some(i128::from(sign) * i128::from(u64::from_str_radix(digits, radix).ok()?))
}

fn parse_hexadecimal_float(text: &str) -> Option<f64> {
    let (sign, text) = without_sign(text);
    let text = text.strip_prefix("0x").or(text.strip_prefix("0X"))?;
    let (digits, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()? as f64;
    let exponent = f64::from(exponent.parse::<i32>().ok()?) - 4.0 * fraction.len() as f64;
    // In two steps, since a denormal's power of two is out of range.
    let half = (exponent / 2.0).floor();
    Some(f64::from(sign) * mantissa * half.exp2() * (exponent - half).exp2())
}
