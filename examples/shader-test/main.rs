//! Tests a shader with no GPU: `cargo test --example shader-test`.

use hlslc::cpu::{Error, Kernel, Resource, Settings};
use hlslc::{DiskFiles, Options, Source};

const WIDTH: u32 = 64;
const HEIGHT: u32 = 32;

/// The colour of each pixel, row by row. Any fault in the shader is an error.
fn render(options: &Options, sun: [f32; 3]) -> Result<Vec<[f32; 4]>, Error> {
    let source = Source::new("balls.hlsl", include_str!("balls.hlsl"));
    let kernel = Kernel::compile(&source, options, &DiskFiles, Settings::new().check(true))?;

    let mut pixels = vec![[0.0; 4]; (WIDTH * HEIGHT) as usize];
    kernel
        .dispatch([WIDTH / 8, HEIGHT / 8, 1])
        .bind("Picture", Resource::new_mut(&mut pixels).texture(WIDTH, HEIGHT, 1))
        .bind("Sun", Resource::new(&sun))
        .run()?;
    Ok(pixels)
}

fn options() -> Options {
    Options::new("cs_6_0").expect("it is a profile")
}

fn main() -> Result<(), Error> {
    for row in render(&options(), [1.0, 2.0, -1.0])?.chunks(WIDTH as usize) {
        let shade = |pixel: &[f32; 4]| b"#+:. "[(pixel[1] * 4.9) as usize % 5] as char;
        println!("{}", row.iter().map(shade).collect::<String>());
    }
    Ok(())
}

#[test]
fn the_red_ball_is_brighter_with_the_sun_in_front_of_it() -> Result<(), Error> {
    let center = (WIDTH * 12 + WIDTH / 2) as usize;
    let [red, green, ..] = render(&options(), [0.0, 1.0, -2.0])?[center];
    let [shaded, ..] = render(&options(), [0.0, 1.0, 2.0])?[center];
    assert!(red > 1.5 * green && red > 2.0 * shaded);
    Ok(())
}

#[test]
fn a_nan_fails_at_the_line_that_makes_it() {
    let error = render(&options().define("BROKEN", "1"), [1.0, 2.0, -1.0]).unwrap_err();
    assert_eq!(error.diagnostics()[0].location().map(|at| at.line()), Some(19));
}
