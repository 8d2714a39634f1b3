//! The named values of root signatures.

/// A family of names that share a prefix, which are matched without regard to case.
pub struct Names {
    pub description: &'static str,
    prefix: &'static str,
    values: &'static [(&'static str, u32)],
}

impl Names {
    pub fn find(&self, word: &str) -> Option<u32> {
        let word = word.to_ascii_uppercase();
        let name = word.strip_prefix(self.prefix)?;
        self.values.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
    }

    pub fn nearest(&self, word: &str) -> Option<String> {
        let word = word.to_ascii_uppercase();
        let names = self.values.iter().map(|(name, _)| format!("{}{name}", self.prefix));
        names.min_by_key(|name| strsim::levenshtein(name, &word))
    }
}

pub const DESCRIPTORS_VOLATILE: u32 = 1;
pub const DATA_STATIC: u32 = 8;
pub const ANY_DATA_FLAG: u32 = 2 | 4 | DATA_STATIC;

pub const ROOT_FLAGS: Names = Names {
    description: "root flag",
    prefix: "",
    values: &[
        ("0", 0),
        ("ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", 0x1),
        ("DENY_VERTEX_SHADER_ROOT_ACCESS", 0x2),
        ("DENY_HULL_SHADER_ROOT_ACCESS", 0x4),
        ("DENY_DOMAIN_SHADER_ROOT_ACCESS", 0x8),
        ("DENY_GEOMETRY_SHADER_ROOT_ACCESS", 0x10),
        ("DENY_PIXEL_SHADER_ROOT_ACCESS", 0x20),
        ("ALLOW_STREAM_OUTPUT", 0x40),
        ("LOCAL_ROOT_SIGNATURE", 0x80),
        ("DENY_AMPLIFICATION_SHADER_ROOT_ACCESS", 0x100),
        ("DENY_MESH_SHADER_ROOT_ACCESS", 0x200),
        ("CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", 0x400),
        ("SAMPLER_HEAP_DIRECTLY_INDEXED", 0x800),
    ],
};

pub const DESCRIPTOR_FLAGS: Names = Names {
    description: "root descriptor flag",
    prefix: "",
    values: RANGE_FLAGS.values.split_at(4).0,
};

pub const RANGE_FLAGS: Names = Names {
    description: "descriptor range flag",
    prefix: "",
    values: &[
        ("0", 0),
        ("DATA_VOLATILE", 2),
        ("DATA_STATIC_WHILE_SET_AT_EXECUTE", 4),
        ("DATA_STATIC", DATA_STATIC),
        ("DESCRIPTORS_VOLATILE", DESCRIPTORS_VOLATILE),
        ("DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", 0x10000),
    ],
};

pub const VISIBILITIES: Names = Names {
    description: "visibility",
    prefix: "SHADER_VISIBILITY_",
    values: &[
        ("ALL", 0),
        ("VERTEX", 1),
        ("HULL", 2),
        ("DOMAIN", 3),
        ("GEOMETRY", 4),
        ("PIXEL", 5),
        ("AMPLIFICATION", 6),
        ("MESH", 7),
    ],
};

/// Each may also be a reduction: see [`FILTER_REDUCTIONS`].
pub const FILTERS: Names = Names {
    description: "filter",
    prefix: "FILTER_",
    values: &[
        ("MIN_MAG_MIP_POINT", 0),
        ("MIN_MAG_POINT_MIP_LINEAR", 0x1),
        ("MIN_POINT_MAG_LINEAR_MIP_POINT", 0x4),
        ("MIN_POINT_MAG_MIP_LINEAR", 0x5),
        ("MIN_LINEAR_MAG_MIP_POINT", 0x10),
        ("MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11),
        ("MIN_MAG_LINEAR_MIP_POINT", 0x14),
        ("MIN_MAG_MIP_LINEAR", 0x15),
        ("ANISOTROPIC", 0x55),
    ],
};

pub const FILTER_REDUCTIONS: [(&str, u32); 3] =
    [("FILTER_COMPARISON_", 0x80), ("FILTER_MINIMUM_", 0x100), ("FILTER_MAXIMUM_", 0x180)];

pub const ADDRESS_MODES: Names = Names {
    description: "address mode",
    prefix: "TEXTURE_ADDRESS_",
    values: &[("WRAP", 1), ("MIRROR", 2), ("CLAMP", 3), ("BORDER", 4), ("MIRROR_ONCE", 5)],
};

pub const COMPARISONS: Names = Names {
    description: "comparison",
    prefix: "COMPARISON_",
    values: &[
        ("NONE", 0),
        ("NEVER", 1),
        ("LESS", 2),
        ("EQUAL", 3),
        ("LESS_EQUAL", 4),
        ("GREATER", 5),
        ("NOT_EQUAL", 6),
        ("GREATER_EQUAL", 7),
        ("ALWAYS", 8),
    ],
};

pub const BORDER_COLORS: Names = Names {
    description: "border colour",
    prefix: "STATIC_BORDER_COLOR_",
    values: &[
        ("TRANSPARENT_BLACK", 0),
        ("OPAQUE_BLACK", 1),
        ("OPAQUE_WHITE", 2),
        ("OPAQUE_BLACK_UINT", 3),
        ("OPAQUE_WHITE_UINT", 4),
    ],
};
