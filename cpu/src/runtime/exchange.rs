//! The words that generated code and a service pass to each other.

/// One lane's column of the rows: it reads its arguments in order, and then writes its results.
pub struct Lane<'a> {
    words: &'a mut [u32],
    width: usize,
    next: usize,
    first_result: usize,
}

/// Serves each lane that the first row marks as active.
#[inline]
pub fn for_each_lane(
    words: &mut [u32],
    width: u32,
    result_row: u32,
    mut serve: impl FnMut(usize, &mut Lane),
) {
    let width = width as usize;
    for lane in 0..width {
        if words[lane] != 0 {
            serve(
                lane,
                &mut Lane {
                    words,
                    width,
                    next: width + lane,
                    first_result: result_row as usize * width + lane,
                },
            );
        }
    }
}

impl Lane<'_> {
    #[inline]
    pub fn word(&mut self) -> u32 {
        self.next += self.width;
        self.words[self.next - self.width]
    }

    #[inline]
    pub fn words<const N: usize>(&mut self) -> [u32; N] {
        std::array::from_fn(|_| self.word())
    }

    #[inline]
    pub fn float(&mut self) -> f32 {
        f32::from_bits(self.word())
    }

    #[inline]
    pub fn floats<const N: usize>(&mut self) -> [f32; N] {
        self.words().map(f32::from_bits)
    }

    /// At most four.
    #[inline]
    pub fn reply(&mut self, results: &[u32]) {
        for (row, &result) in results.iter().enumerate() {
            self.words[self.first_result + row * self.width] = result;
        }
    }
}
