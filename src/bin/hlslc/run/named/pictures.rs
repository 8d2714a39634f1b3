//! PNG and OpenEXR files. Values pass as they are stored: no colour space is converted.

use std::io::Cursor;

use exr::prelude::{self as openexr, ReadChannels, ReadLayers, WritableImage};

use super::extension;

/// As in Direct3D.
const MAX_SIDE: usize = 16384;

pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[f32; 4]>,
    /// What an integer texture sees of the value one.
    pub full_scale: f32,
}

pub fn is_picture(path: &str) -> bool {
    matches!(&*extension(path), "png" | "exr")
}

impl Picture {
    pub fn decode(path: &str, file: &[u8]) -> Result<Self, String> {
        let picture =
            if extension(path) == "png" { Self::from_png(file) } else { Self::from_exr(file) };
        picture.map_err(|error| format!("cannot read '{path}': {error}"))
    }

    fn check_size(width: usize, height: usize) -> Result<(), Box<dyn std::error::Error>> {
        if width.max(height) > MAX_SIDE {
            Err(format!("a side is longer than {MAX_SIDE} texels").into())
        } else {
            Ok(())
        }
    }

    fn from_png(file: &[u8]) -> Result<Self, Box<dyn std::error::Error>> {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info()?;
        let (width, height) = (reader.info().width as usize, reader.info().height as usize);
        Self::check_size(width, height)?;
        let mut bytes = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
        let frame = reader.next_frame(&mut bytes)?;
        let (size, full_scale) =
            if frame.bit_depth == png::BitDepth::Sixteen { (2, 65535.0) } else { (1, 255.0) };
        let value = |bytes: &[u8]| {
            bytes.iter().fold(0.0, |high, &low| high * 256.0 + f32::from(low)) / full_scale
        };
        let values: Vec<_> = bytes.chunks(size).map(value).collect();
        let pixels = values.chunks(frame.color_type.samples()).map(|pixel| match *pixel {
            [red, green, blue, alpha] => [red, green, blue, alpha],
            [red, green, blue] => [red, green, blue, 1.0],
            _ => [pixel[0], pixel[0], pixel[0], pixel.get(1).copied().unwrap_or(1.0)],
        });
        Ok(Self { width, height, pixels: pixels.collect(), full_scale })
    }

    fn from_exr(file: &[u8]) -> Result<Self, Box<dyn std::error::Error>> {
        for header in openexr::MetaData::read_from_buffered(file, false)?.headers {
            Self::check_size(header.layer_size.width(), header.layer_size.height())?;
        }
        let create = |size: openexr::Vec2<usize>, _: &_| Self {
            width: size.width(),
            height: size.height(),
            pixels: vec![[0.0; 4]; size.area()],
            full_scale: 1.0,
        };
        let set = |picture: &mut Self, at: openexr::Vec2<usize>, pixel: (f32, f32, f32, f32)| {
            picture.pixels[at.y() * picture.width + at.x()] = pixel.into();
        };
        let reader =
            openexr::read().no_deep_data().largest_resolution_level().rgba_channels(create, set);
        Ok(reader
            .first_valid_layer()
            .all_attributes()
            .from_buffered(Cursor::new(file))?
            .layer_data
            .channel_data
            .pixels)
    }

    pub fn encode(&self, path: &str) -> Result<Vec<u8>, String> {
        let mut file = Vec::new();
        if extension(path) == "png" {
            let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
            encoder.set_color(png::ColorType::Rgba);
            let bytes: Vec<_> =
                self.pixels.iter().flatten().map(|value| (value * 255.0).round() as u8).collect();
            encoder
                .write_header()
                .and_then(|mut it| it.write_image_data(&bytes))
                .map_err(|it| it.to_string())?;
        } else {
            let pixel = |at: openexr::Vec2<usize>| {
                <(f32, f32, f32, f32)>::from(self.pixels[at.y() * self.width + at.x()])
            };
            let image = openexr::Image::from_channels(
                (self.width, self.height),
                openexr::SpecificChannels::rgba(pixel),
            );
            image.write().to_buffered(Cursor::new(&mut file)).map_err(|it| it.to_string())?;
        }
        Ok(file)
    }

    /// The next mip level, by a box filter.
    pub fn halved(&self) -> Option<Self> {
        let (width, height) = ((self.width / 2).max(1), (self.height / 2).max(1));
        let pixel = |index: usize| {
            let (x, y) = (index % width * 2, index / width * 2);
            let square = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)];
            let square = square.map(|(x, y)| {
                self.pixels[y.min(self.height - 1) * self.width + x.min(self.width - 1)]
            });
            [0, 1, 2, 3].map(|channel| square.iter().map(|pixel| pixel[channel]).sum::<f32>() / 4.0)
        };
        (self.pixels.len() > 1).then(|| Self {
            width,
            height,
            pixels: (0..width * height).map(pixel).collect(),
            ..*self
        })
    }
}
