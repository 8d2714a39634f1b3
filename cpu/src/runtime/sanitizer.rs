//! The faults of a checked run: what one host thread remembers to find them, and how it words them.

use hlslc_frontend::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use super::exchange::Lane;
use crate::Kernel;
use crate::abi::{Check, SharedAccess, Trace, marked_variable};

/// Group-shared memory is watched in pieces of the smallest scalar's size.
const CELL_BYTES: u32 = 2;

pub struct Fault {
    /// The group's number, and the fault's among those that its host thread found.
    order: (u64, usize),
    kind: Kind,
    trace: Trace,
    diagnostic: Diagnostic,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    NotFinite,
    Unassigned,
    OutOfBounds,
    Race,
    Barrier,
}

/// The first of each kind at each place, whichever thread ran its group.
pub fn earliest_faults(faults: impl Iterator<Item = Fault>) -> Vec<Diagnostic> {
    let mut faults: Vec<_> = faults.collect();
    faults.sort_by_key(|fault| fault.order);
    let mut seen = FxHashSet::default();
    faults
        .into_iter()
        .filter(|fault| seen.insert((fault.kind, fault.trace.clone())))
        .map(|fault| fault.diagnostic)
        .collect()
}

/// An access to a cell.
#[derive(Clone, Copy, Default)]
struct Touch {
    /// Zero for none.
    epoch: u64,
    thread: u32,
    site: u32,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    write: Touch,
    value: u16,
    /// Whether several threads have written that same value, which none can then tell apart.
    is_agreed: bool,
    /// By two different threads: enough that any third differs from one.
    reads: [Touch; 2],
    atomics: [Touch; 2],
}

pub struct Sanitizer<'a> {
    kernel: &'a Kernel,
    locals: &'a [(String, Span)],
    group: (u64, [u32; 3]),
    /// Counts the stretches between barriers, through all groups, so that no cell needs clearing.
    epoch: u64,
    group_start: u64,
    cells: Vec<Cell>,
    /// The barrier at which each thread waits.
    waiting: Vec<Option<u32>>,
    reported: FxHashSet<(Kind, u32)>,
    faults: Vec<Fault>,
}

impl<'a> Sanitizer<'a> {
    pub fn new(kernel: &'a Kernel) -> Option<Self> {
        Some(Self {
            kernel,
            locals: kernel.locals.as_ref()?,
            group: Default::default(),
            epoch: 0,
            group_start: 0,
            cells: vec![
                Cell::default();
                (kernel.footprint.shared / u64::from(CELL_BYTES)) as usize
            ],
            waiting: vec![None; kernel.group.threads() as usize],
            reported: FxHashSet::default(),
            faults: Vec::new(),
        })
    }

    pub fn begin_group(&mut self, number: u64, id: [u32; 3]) {
        self.epoch += 1;
        (self.group, self.group_start) = ((number, id), self.epoch);
    }

    pub fn into_faults(self) -> Vec<Fault> {
        self.faults
    }

    pub fn check(&mut self, site: u32, check: &Check, lane: &mut Lane) {
        let thread = lane.word();
        match check {
            Check::NotFinite => self.report(Kind::NotFinite, site, thread, |_| {
                (
                    format!(
                        "this makes {}",
                        if lane.word() != 0 { "a NaN" } else { "an infinity" }
                    ),
                    None,
                )
            }),
            Check::Unassigned => self.report(Kind::Unassigned, site, thread, |this| {
                match marked_variable(lane.word()).and_then(|local| this.locals.get(local.index()))
                {
                    Some((name, span)) => {
                        let note = Trace { span: *span, calls: Vec::new() };
                        (
                            format!("'{name}' is read before it is initialised"),
                            Some((note, format!("'{name}' is declared here"))),
                        )
                    }
                    None => (
                        "an element of a local array is read before it is initialised".into(),
                        None,
                    ),
                }
            }),
            Check::OutOfBounds { what, unit, coordinates } => {
                self.report(Kind::OutOfBounds, site, thread, |_| {
                    let mut numbers = || {
                        (0..*coordinates)
                            .map(|_| (lane.word() as i32).to_string())
                            .collect::<Vec<_>>()
                    };
                    let (at, limits) = (numbers().join(", "), numbers().join(" x "));
                    let at = if *coordinates > 1 { format!("({at})") } else { at };
                    (format!("{what} is out of bounds: {unit} {at} of {limits}"), None)
                })
            }
            &Check::Shared { ref name, access, bytes } => {
                let [element, offset] = lane.words();
                let (touch, mut word) = (Touch { epoch: self.epoch, thread, site }, 0);
                for byte in (0..bytes).step_by(CELL_BYTES as usize) {
                    word = if access == SharedAccess::Write && byte % 4 == 0 {
                        lane.word()
                    } else {
                        word >> 16
                    };
                    self.touch(
                        ((offset + byte) / CELL_BYTES) as usize,
                        access,
                        touch,
                        word as u16,
                        (name, element),
                    );
                }
            }
            Check::Barrier => self.waiting[thread as usize] = Some(site),
            Check::AllWaiting => self.pass_barrier(),
        }
    }

    fn touch(
        &mut self,
        index: usize,
        access: SharedAccess,
        touch: Touch,
        value: u16,
        (name, element): (&str, u32),
    ) {
        let cell = &mut self.cells[index];
        let rival = |others: &[Touch]| {
            others.iter().copied().find(|it| it.epoch == touch.epoch && it.thread != touch.thread)
        };
        let is_initialised = cell.write.epoch.max(cell.atomics[0].epoch) >= self.group_start;
        let [writer, reader, updater] = [
            (&[cell.write][..], "writes"),
            (&cell.reads, "reads"),
            (&cell.atomics, "atomically changes"),
        ]
        .map(|(others, verb)| Some((rival(others)?, verb)));
        let remember = |pair: &mut [Touch; 2]| *pair = [touch, rival(pair).unwrap_or_default()];
        let (conflict, verb, reads) = match access {
            SharedAccess::Read => {
                remember(&mut cell.reads);
                (writer.filter(|_| !cell.is_agreed).or(updater), "read", true)
            }
            SharedAccess::Atomic { reads } => {
                remember(&mut cell.atomics);
                (writer.or(reader), "atomically changed", reads)
            }
            SharedAccess::Write => {
                let repeats = cell.write.epoch == touch.epoch && cell.value == value;
                let was_agreed = cell.is_agreed && cell.write.epoch == touch.epoch;
                (cell.write, cell.value, cell.is_agreed) =
                    (touch, value, repeats && (was_agreed || writer.is_some()));
                (writer.or(reader).filter(|_| !repeats).or(updater), "written", false)
            }
        };
        if let Some((other, other_verb)) = conflict {
            self.report(Kind::Race, touch.site, touch.thread, |this| {
                let note = format!(
                    "thread {} {other_verb} it here, with no barrier between",
                    this.thread_id(other.thread)
                );
                let trace = this.kernel.sites[other.site as usize].trace.clone();
                (format!("data race: element {element} of '{name}' is {verb}"), Some((trace, note)))
            });
        } else if reads && !is_initialised {
            let message =
                || format!("element {element} of '{name}' is read before it is initialised");
            self.report(Kind::Unassigned, touch.site, touch.thread, |_| (message(), None));
        }
    }

    fn pass_barrier(&mut self) {
        self.epoch += 1;
        if let Some((first, site)) =
            (0..).zip(&self.waiting).find_map(|(thread, site)| Some((thread, (*site)?)))
            && let Some(absent) = self.waiting.iter().position(|&other| other != Some(site))
        {
            self.report(Kind::Barrier, site, first, |this| {
                let present = this.waiting.iter().filter(|&&other| other == Some(site)).count();
                let (trace, fate) = match this.waiting[absent] {
                    Some(other) => {
                        (this.kernel.sites[other as usize].trace.clone(), "waits at this one")
                    }
                    None => (Trace::default(), "has ended"),
                };
                let note = format!("thread {} {fate}", this.thread_id(absent as u32));
                (
                    format!(
                        "only {present} of a group's {} threads reach this barrier",
                        this.waiting.len()
                    ),
                    Some((trace, note)),
                )
            });
        }
        self.waiting.fill(None);
    }

    /// `describe` gives the message, and perhaps a note with its place.
    fn report(
        &mut self,
        kind: Kind,
        site: u32,
        thread: u32,
        describe: impl FnOnce(&Self) -> (String, Option<(Trace, String)>),
    ) {
        if !self.reported.insert((kind, site)) {
            return;
        }
        let (message, note) = describe(self);
        let trace = self.kernel.sites[site as usize].trace.clone();
        let mut diagnostic = Diagnostic::error(
            trace.span,
            format!("{message}, in thread {}", self.thread_id(thread)),
        );
        let calls = |trace: Trace| {
            trace
                .calls
                .into_iter()
                .map(|(function, span)| (span, format!("in '{function}', called here")))
        };
        diagnostic.notes.extend(calls(trace.clone()));
        if let Some((trace, note)) = note {
            diagnostic.notes.push((trace.span, note));
            diagnostic.notes.extend(calls(trace));
        }
        self.faults.push(Fault {
            order: (self.group.0, self.faults.len()),
            kind,
            trace,
            diagnostic,
        });
    }

    /// The `SV_DispatchThreadID` of an `SV_GroupIndex`.
    fn thread_id(&self, index: u32) -> String {
        let (group, within) = (self.kernel.group, self.kernel.group.thread(index));
        let [x, y, z] = [0, 1, 2].map(|axis| self.group.1[axis] * group.size[axis] + within[axis]);
        format!("({x}, {y}, {z})")
    }
}
