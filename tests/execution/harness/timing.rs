//! Times a pipeline on the device's own clock, for the benchmarks.

// Vulkan is a C API. Every call here gets handles that the session owns.
#![allow(unsafe_code, dead_code)]

use std::time::Duration;

use ash::prelude::VkResult;
use ash::vk::{self, PipelineBindPoint, ShaderStageFlags as Stage};

use super::run::{Contents, Run, Scene};
use super::{Shader, device};

type Record = Box<dyn Fn(&mut Run) -> VkResult<()>>;

/// SPIR-V whose entry points are called `main`, and how much of it to run.
pub enum Work<'a> {
    Dispatch {
        module: &'a [u32],
        groups: [u32; 3],
    },
    /// One triangle, from a vertex shader with no attributes.
    Draw {
        vertex: &'a [u32],
        pixel: &'a [u32],
        size: [u32; 2],
    },
}

pub fn device_name() -> String {
    device::properties().device_name_as_c_str().unwrap_or_default().to_string_lossy().into()
}

impl Shader {
    /// The shortest of so many runs on this shader's resources, and their contents afterwards. A
    /// draw's picture comes last.
    pub fn time(&self, work: &Work, runs: u32) -> VkResult<(Duration, Contents)> {
        let is_draw = matches!(work, Work::Draw { .. });
        let point = if is_draw { PipelineBindPoint::GRAPHICS } else { PipelineBindPoint::COMPUTE };
        let mut run = Run::begin(&self.resources, point)?;
        let (device, commands) = (run.session.device, run.session.commands);
        let record: Record = match *work {
            Work::Dispatch { module, groups: [x, y, z] } => {
                run.compute_pipeline(module)?;
                Box::new(move |_| {
                    unsafe { device.cmd_dispatch(commands, x, y, z) };
                    Ok(())
                })
            }
            Work::Draw { vertex, pixel, size } => {
                let scene = Scene { attributes: 0, count: 3, vertices: &[], size };
                let modules = [(Stage::VERTEX, vertex.into()), (Stage::FRAGMENT, pixel.into())];
                let target = run.render_target(size)?;
                run.graphics_pipeline(&modules, &scene)?;
                Box::new(move |run| run.draw(&scene, target, false))
            }
        };

        let clock = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP);
        let mut ticks = vec![0u64; runs as usize + 1];
        unsafe {
            let pool = device.create_query_pool(&clock.query_count(runs + 1), None)?;
            device.cmd_reset_query_pool(commands, pool, 0, runs + 1);
            for query in 0..=runs {
                record(&mut run)?;
                run.session.barrier(&[]);
                let end = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
                device.cmd_write_timestamp(commands, end, pool, query);
            }
            let contents = run.finish()?;
            device.get_query_pool_results(pool, 0, &mut ticks, vk::QueryResultFlags::TYPE_64)?;
            device.destroy_query_pool(pool, None);
            let least = ticks.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap_or(0);
            let nanoseconds =
                least as f64 * f64::from(device::properties().limits.timestamp_period);
            Ok((Duration::from_secs_f64(nanoseconds / 1e9), contents))
        }
    }
}
