//! What runs beside the generated code: resources, the threads of a dispatch, and the services
//! that are too large to generate.

mod bindings;
mod dispatch;
mod exchange;
mod format;
mod image;
mod memory;
mod print;
mod query;
mod resource;
mod sampler;
mod sampling;
mod sanitizer;
mod scene;
mod server;

pub use dispatch::{Limits, Outcome};
pub use format::{Channel, Format};
pub use print::{Template, general_notation};
pub use resource::Resource;
pub use sampler::{Addressing, Comparison, Filter, Sampler};
pub use scene::{Geometry, Instance, Model, Scene};
