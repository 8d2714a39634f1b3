//! One host thread's side of the calls that generated code makes.

use super::bindings::{Bindings, Object};
use super::exchange::{Lane, for_each_lane};
use super::query::Query;
use super::sampling::sample;
use super::sanitizer::{Fault, Sanitizer};
use crate::Kernel;
use crate::abi::Service;

/// What one thread may print, so that an endless loop cannot take all memory.
const MAX_PRINTED_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Findings {
    /// With the number of the group that printed it.
    pub printed: Vec<(u64, String)>,
    pub faults: Vec<Fault>,
}

pub struct Server<'a> {
    kernel: &'a Kernel,
    bindings: &'a Bindings<'a>,
    group: u64,
    /// Each thread's, in a row.
    queries: Vec<Query<'a>>,
    sanitizer: Option<Sanitizer<'a>>,
    printed: Vec<(u64, String)>,
    printed_bytes: usize,
}

impl<'a> Server<'a> {
    pub fn new(kernel: &'a Kernel, bindings: &'a Bindings<'a>) -> Self {
        let lanes = (kernel.group.waves() * kernel.group.wave_size) as usize;
        Self {
            kernel,
            bindings,
            group: 0,
            queries: std::iter::repeat_with(Query::default)
                .take(lanes * kernel.queries.len())
                .collect(),
            sanitizer: Sanitizer::new(kernel),
            printed: Vec::new(),
            printed_bytes: 0,
        }
    }

    pub fn begin_group(&mut self, number: u64, id: [u32; 3]) {
        self.group = number;
        if let Some(sanitizer) = &mut self.sanitizer {
            sanitizer.begin_group(number, id);
        }
    }

    pub fn take_findings(&mut self) -> Findings {
        let faults = self.sanitizer.take().map_or_else(Vec::new, Sanitizer::into_faults);
        Findings { printed: std::mem::take(&mut self.printed), faults }
    }

    pub fn serve(&mut self, number: u32, wave: u32, words: &mut [u32]) {
        let (kernel, bindings) = (self.kernel, self.bindings);
        let (site, width) = (&kernel.sites[number as usize], kernel.group.wave_size);
        let image = |resource, lane: &mut Lane| match bindings.object(resource, lane.word()) {
            Object::Image(image) => Some(image),
            _ => None,
        };
        // Which of a thread's queries the next word names, and where that one is kept.
        let query = |index: usize, lane: &mut Lane| {
            let query = (lane.word() as usize).min(kernel.queries.len().checked_sub(1)?);
            Some((query, ((wave * width) as usize + index) * kernel.queries.len() + query))
        };
        for_each_lane(words, width, site.results, |index, lane| match &site.service {
            &Service::Fetch(texture) => {
                let texel = image(texture, lane)
                    .map(|image| image.read(lane.words(), lane.word(), lane.word()));
                lane.reply(&texel.unwrap_or_default());
            }
            &Service::Store(texture, count) => {
                let Some(image) = image(texture, lane) else { return };
                let (at, sample) = (lane.words(), lane.word());
                image.write(
                    at,
                    sample,
                    [0, 1, 2, 3].map(|word| if word < count { lane.word() } else { 0 }),
                );
            }
            Service::Sample(call) => {
                let texel =
                    match (image(call.texture, lane), bindings.object(call.sampler, lane.word())) {
                        (Some(image), Object::Sampler(sampler)) => {
                            sample(call, image, sampler, lane)
                        }
                        _ => [0; 4],
                    };
                lane.reply(&texel);
            }
            &Service::SamplePosition(texture) => {
                let position = image(texture, lane).map(|image| image.sample_position(lane.word()));
                lane.reply(&position.unwrap_or_default().map(f32::to_bits));
            }
            &Service::Trace(scene) => {
                let scene = match bindings.object(scene, lane.word()) {
                    Object::Scene(scene) => Some(*scene),
                    _ => None,
                };
                if let Some((query, at)) = query(index, lane) {
                    self.queries[at].start(scene, kernel.queries[query], lane);
                }
            }
            &Service::Query(method, row) => {
                let result =
                    query(index, lane).map(|(_, at)| self.queries[at].call(method, row, lane));
                lane.reply(&result.unwrap_or_default());
            }
            Service::Print(template) if self.printed_bytes < MAX_PRINTED_BYTES => {
                let mut text = template.render(lane);
                self.printed_bytes += text.len() + size_of::<(u64, String)>();
                if self.printed_bytes >= MAX_PRINTED_BYTES {
                    text += "\n[there is too much output, so some is left out]\n";
                }
                self.printed.push((self.group, text));
            }
            Service::Print(_) => {}
            Service::Check(check) => {
                if let Some(sanitizer) = &mut self.sanitizer {
                    sanitizer.check(number, check, lane);
                }
            }
        });
    }
}
