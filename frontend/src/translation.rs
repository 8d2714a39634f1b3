//! The shading languages that SPIR-V is translated to.

use std::fmt;

use crate::options::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Translation {
    /// For OpenGL, or for OpenGL ES. The version is as in `#version`.
    Glsl {
        version: u16,
        is_es: bool,
    },
    /// Version 2.3 is 230.
    Metal {
        version: u16,
    },
    Wgsl,
}

/// The first version of each language that has a feature.
#[derive(Clone, Copy)]
pub struct Since {
    pub glsl: u16,
    pub es: u16,
    pub metal: u16,
    pub wgsl: u16,
}

impl Since {
    pub const NEVER: u16 = u16::MAX;

    pub const fn new(glsl: u16, es: u16, metal: u16, wgsl: u16) -> Self {
        Self { glsl, es, metal, wgsl }
    }

    pub fn stage(stage: Stage) -> Self {
        const NEVER: u16 = Since::NEVER;
        match stage {
            Stage::Vertex | Stage::Pixel => Self::new(0, 0, 0, 0),
            Stage::Compute => Self::new(430, 310, 0, 0),
            Stage::Geometry => Self::new(0, 320, NEVER, NEVER),
            Stage::Hull | Stage::Domain => Self::new(400, 320, NEVER, NEVER),
            _ => Self::new(NEVER, NEVER, NEVER, NEVER),
        }
    }
}

impl Translation {
    pub fn language(self) -> &'static str {
        match self {
            Self::Glsl { is_es: false, .. } => "GLSL",
            Self::Glsl { is_es: true, .. } => "GLSL ES",
            Self::Metal { .. } => "Metal",
            Self::Wgsl => "WGSL",
        }
    }

    pub fn is_glsl(self) -> bool {
        matches!(self, Self::Glsl { .. })
    }

    /// The error for a feature, unless this version has it.
    pub fn lacks(self, feature: &str, since: Since) -> Option<String> {
        let (version, first) = match self {
            Self::Glsl { version, is_es } => (version, if is_es { since.es } else { since.glsl }),
            Self::Metal { version } => (version, since.metal),
            Self::Wgsl => (0, since.wgsl),
        };
        let option = match self {
            _ if version >= first => return None,
            Self::Glsl { is_es, .. } if first != Since::NEVER => {
                format!("--glsl-version={first}{}", if is_es { "es" } else { "" })
            }
            Self::Metal { .. } if first != Since::NEVER => {
                format!("--metal-version={}.{}", first / 100, first / 10 % 10)
            }
            _ => return Some(format!("{feature} is not supported in {self}")),
        };
        Some(format!("{feature} needs {option} or later"))
    }
}

impl fmt::Display for Translation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.language())
    }
}
