//! How a group's threads are dealt out to waves.

/// Threads fill waves in order of `SV_GroupIndex`, or quad by quad.
#[derive(Clone, Copy, Debug)]
pub struct Group {
    pub size: [u32; 3],
    pub wave_size: u32,
    /// Whether four lanes in a row hold a 2x2 square of threads, as derivatives need.
    pub has_square_quads: bool,
}

impl Group {
    pub fn threads(self) -> u32 {
        self.size.iter().product()
    }

    pub fn waves(self) -> u32 {
        self.threads().div_ceil(self.wave_size)
    }

    /// Whether the lanes of one wave can differ in this coordinate of their thread.
    pub fn varies(self, axis: usize) -> bool {
        let run: u32 = self.size[..axis].iter().product();
        let is_in_quad = self.has_square_quads && axis == 1;
        self.size[axis] > 1 && (is_in_quad || !run.is_multiple_of(self.wave_size))
    }

    /// The `SV_GroupThreadID` of an `SV_GroupIndex`.
    pub fn thread(self, index: u32) -> [u32; 3] {
        let [width, height, _] = self.size;
        [index % width, index / width % height, index / (width * height)]
    }
}
