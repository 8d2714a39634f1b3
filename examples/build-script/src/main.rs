//! Uses a shader and its structs, both made by `build.rs`.

mod particles {
    pub const SPIRV: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/particles.spv"));
    include!(concat!(env!("OUT_DIR"), "/particles.rs"));
}

fn main() {
    let step = particles::Step { seconds: 0.016, gravity: [0.0, -9.8, 0.0] };
    println!("{step:?} takes {} bytes", size_of_val(&step));
    println!("a particle takes {} bytes", size_of::<particles::particles_element>());
    println!("the shader takes {} words", particles::SPIRV.len() / 4);
}
