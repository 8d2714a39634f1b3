//! What each of DXIL's instructions and operations computes.

use super::text::{Instruction, width, wrap};
use super::{Buffers, GARBAGE, Lane, Value};

fn signed(ty: &str, bits: u64) -> i64 {
    (bits << (64 - width(ty))) as i64 >> (64 - width(ty))
}

fn float(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

fn bits(number: f32) -> u64 {
    number.to_bits().into()
}

/// The result for each of the active lanes, which come with their indices.
pub fn execute(
    instruction: &Instruction,
    active: &mut [(usize, &mut Lane)],
    buffers: &mut Buffers,
) -> Vec<Value> {
    let Instruction { opcode, detail, types: [ty, last_type], ref operands, .. } = *instruction;
    let chosen = |lane: &Lane| {
        let pair = operands.chunks(2).find(|pair| pair[1].text == lane.previous);
        lane.get(&pair.expect("the phi has each predecessor")[0])
    };
    if opcode == "phi" {
        return active.iter().map(|(_, lane)| chosen(lane)).collect();
    }
    let numbers = |lane: &Lane| operands.iter().map(|it| lane.get(it)[0]).collect::<Vec<_>>();
    let all: Vec<_> = active.iter().map(|(_, lane)| numbers(lane)).collect();
    let run = |(position, (index, lane)): (usize, &mut (usize, &mut Lane))| {
        let number = match (opcode, &all[position][..]) {
            ("call", &[96]) => *index as u64,
            ("call", _) if detail.starts_with("@dx.op.wave") => wrap(ty, wave(&all, position)),
            ("call", &[59 | 139 | 140, ..]) => return access(detail, &all[position], buffers),
            ("call", &[217, .., class, register, _]) => {
                let name = format!("{}{register}", ["t", "u", "b"][class as usize]);
                buffers.iter().position(|it| it.0 == name).expect("the register is bound") as u64
            }
            ("call", &[216, handle, ..]) => handle,
            ("call", arguments) => wrap(ty, operation(operands[1].ty, arguments)),
            ("extractvalue", &[_, part]) => lane.get(&operands[0])[part as usize],
            ("alloca", _) => {
                let start = lane.memory.len();
                lane.memory.resize(start + detail.parse().unwrap_or(1), wrap(ty, GARBAGE));
                start as u64
            }
            ("getelementptr", parts) => parts.iter().sum(),
            ("load", parts) => lane.memory[parts.iter().sum::<u64>() as usize],
            ("store", &[value, address]) => {
                std::mem::replace(&mut lane.memory[address as usize], value)
            }
            ("select", &[condition, a, b]) => {
                if condition == 1 {
                    a
                } else {
                    b
                }
            }
            ("icmp" | "fcmp", &[a, b]) => compare(detail, ty, a, b).into(),
            (_, &[a]) => wrap(last_type, convert(opcode, ty, a)),
            (_, &[a, b]) => wrap(ty, binary(opcode, ty, a, b)),
            _ => panic!("no program should need '{opcode}'"),
        };
        [number, 0, 0, 0]
    };
    active.iter_mut().enumerate().map(run).collect()
}

fn compare(predicate: &str, ty: &str, a: u64, b: u64) -> bool {
    let order = match ty {
        "float" => float(a).partial_cmp(&float(b)),
        _ if predicate.starts_with('s') => Some(signed(ty, a).cmp(&signed(ty, b))),
        _ => Some(a.cmp(&b)),
    };
    order.map_or(predicate.starts_with('u'), |order| match &predicate[predicate.len() - 2..] {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        _ => order.is_ge(),
    })
}

fn convert(opcode: &str, from: &str, a: u64) -> u64 {
    match opcode {
        "zext" | "trunc" | "bitcast" => a,
        "sext" => signed(from, a) as u64,
        "sitofp" => bits(signed(from, a) as f32),
        "uitofp" => bits(a as f32),
        "fptosi" => float(a) as i64 as u64,
        "fptoui" => float(a) as u64,
        _ => panic!("no program should need '{opcode}'"),
    }
}

fn binary(opcode: &str, ty: &str, a: u64, b: u64) -> u64 {
    match opcode {
        "shl" | "lshr" | "ashr" if b >= width(ty).into() => GARBAGE,
        "add" => a.wrapping_add(b),
        "sub" => a.wrapping_sub(b),
        "mul" => a.wrapping_mul(b),
        "udiv" => a / b,
        "urem" => a % b,
        "sdiv" => (signed(ty, a) / signed(ty, b)) as u64,
        "srem" => (signed(ty, a) % signed(ty, b)) as u64,
        "and" => a & b,
        "or" => a | b,
        "xor" => a ^ b,
        "shl" => a << b,
        "lshr" => a >> b,
        "ashr" => (signed(ty, a) >> b) as u64,
        "fadd" => bits(float(a) + float(b)),
        "fsub" => bits(float(a) - float(b)),
        "fmul" => bits(float(a) * float(b)),
        _ => panic!("no program should need '{opcode}'"),
    }
}

/// The first argument is its number in DXIL.
fn operation(ty: &str, arguments: &[u64]) -> u64 {
    match *arguments {
        [6, a] => bits(float(a).abs()),
        [7, a] => bits(float(a).clamp(0.0, 1.0)),
        [30, a] => a.reverse_bits() >> (64 - width(ty)),
        [31, a] => a.count_ones().into(),
        [32 | 33, 0] => u64::MAX,
        [32, a] => a.trailing_zeros().into(),
        [33, a] => (a << (64 - width(ty))).leading_zeros().into(),
        [35, a, b] => bits(float(a).max(float(b))),
        [36, a, b] => bits(float(a).min(float(b))),
        [37, a, b] => signed(ty, a).max(signed(ty, b)) as u64,
        [38, a, b] => signed(ty, a).min(signed(ty, b)) as u64,
        [39, a, b] => a.max(b),
        [40, a, b] => a.min(b),
        [46, a, b, c] => bits(float(a) * float(b) + float(c)),
        [48 | 49, a, b, c] => a.wrapping_mul(b).wrapping_add(c),
        [54..=56, ref factors @ ..] => {
            let (left, right) = factors.split_at(factors.len() / 2);
            bits(left.iter().zip(right).map(|(&a, &b)| float(a) * float(b)).sum())
        }
        _ => panic!("no program should need the operation {arguments:?}"),
    }
}

/// Given the arguments of each active lane.
fn wave(all: &[Vec<u64>], position: usize) -> u64 {
    let values = all.iter().map(|arguments| arguments[1]);
    match all[0][..] {
        [118, first] => first,
        [119, _, 0, _] | [135, _] => values.sum(),
        [119, _, 3, 1] => values.fold(0, u64::max),
        [120, _, 2] => values.fold(0, |bits, value| bits ^ value),
        [121, _, 0, _] => values.take(position).sum(),
        ref other => panic!("no program should need the operation {other:?}"),
    }
}

fn access(callee: &str, arguments: &[u64], buffers: &mut Buffers) -> Value {
    let (_, stride, bytes) = &mut buffers[arguments[1] as usize];
    let size = if callee.ends_with("64") { 8 } else { 4 };
    let (start, mask) = match *arguments {
        [59, _, row] => (16 * row as usize, if size == 8 { 3 } else { 15 }),
        [_, _, element, offset, .., mask, _] => {
            (element as usize * *stride + offset as usize, mask)
        }
        _ => panic!("{callee} lacks arguments"),
    };
    std::array::from_fn(|part| {
        let place = bytes.get_mut(start + part * size..start + (part + 1) * size);
        let Some(place) = place.filter(|_| mask >> part & 1 == 1) else {
            return GARBAGE >> (64 - 8 * size);
        };
        if arguments[0] == 140 {
            place.copy_from_slice(&arguments[4 + part].to_le_bytes()[..size]);
        }
        place.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
    })
}
