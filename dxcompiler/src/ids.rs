//! The identifiers of DXC's interfaces and classes.

use crate::com::Guid;

pub const UNKNOWN: Guid = Guid::new(0x00000000_0000_0000_c000_000000000046);
pub const SEQUENTIAL_STREAM: Guid = Guid::new(0x0c733a30_2a1c_11ce_ade5_00aa0044773d);
pub const STREAM: Guid = Guid::new(0x0000000c_0000_0000_c000_000000000046);

pub const BLOB: Guid = Guid::new(0x8ba5fb08_5195_40e2_ac58_0d989c3a0102);
pub const BLOB_ENCODING: Guid = Guid::new(0x7241d424_2646_4191_97c0_98e96e42fc68);
pub const BLOB_UTF8: Guid = Guid::new(0x3da636c9_ba71_4024_a301_30cbf125305b);
pub const BLOB_WIDE: Guid = Guid::new(0xa3f84eab_0faa_497e_a39c_ee6ed60b2d84);
pub const COMPILER: Guid = Guid::new(0x8c210bf3_011f_4422_8d70_6f9acb8db617);
pub const COMPILER_2: Guid = Guid::new(0xa005a9d9_b8bb_4594_b5c9_0e633bec4d37);
pub const COMPILER_3: Guid = Guid::new(0x228b4687_5a6a_4730_900c_9702b2203f54);
pub const COMPILER_ARGS: Guid = Guid::new(0x73effe2a_70dc_45f8_9690_eff64c02429d);
pub const CONTAINER_BUILDER: Guid = Guid::new(0x334b1f50_2292_4b35_99a1_25588d8c17fe);
pub const CONTAINER_REFLECTION: Guid = Guid::new(0xd2c21b26_8350_4bdc_976a_331ce6f4c54c);
pub const INCLUDE_HANDLER: Guid = Guid::new(0x7f61fc7d_950d_467f_b3e3_3c02fb49187c);
pub const LIBRARY: Guid = Guid::new(0xe5204dc7_d18c_4c3c_bdfb_851673980fe7);
pub const LINKER: Guid = Guid::new(0xf1b5be2a_62dd_4327_a1c2_42ac1e1e78e6);
pub const OPERATION_RESULT: Guid = Guid::new(0xcedb484a_d4e9_445a_b991_ca21ca157dc2);
pub const PDB_UTILS: Guid = Guid::new(0xe6c9647e_9d6a_4c3b_b94c_524b5a6c343d);
pub const PDB_UTILS_2: Guid = Guid::new(0x4315d938_f369_4f93_95a2_252017cc3807);
pub const RESULT: Guid = Guid::new(0x58346cda_dde7_4497_9461_6f87af5e0659);
pub const UTILS: Guid = Guid::new(0x4605c4cb_2019_492a_ada4_65f20bb7d67f);
pub const VALIDATOR: Guid = Guid::new(0xa6e82bd2_1fd7_4826_9811_2857e797f49a);
pub const VALIDATOR_2: Guid = Guid::new(0x458e1fd1_b1b2_4750_a6e1_9c10f03bed92);
pub const VERSION_INFO: Guid = Guid::new(0xb04f5b50_2059_4f12_a8ff_a1e0cde1cc7e);
pub const VERSION_INFO_2: Guid = Guid::new(0xfb6904c4_42f0_4b62_9c46_983af7da7c83);
pub const VERSION_INFO_3: Guid = Guid::new(0x5e13e843_9d25_473c_9ad2_03b2d0b44b1e);

pub const SHADER_REFLECTION: Guid = Guid::new(0x5a58797d_a72c_478d_8ba2_efc6b0efe88e);
pub const LIBRARY_REFLECTION: Guid = Guid::new(0x8e349d19_54db_4a56_9dc9_119d87bdb804);

pub mod class {
    use super::Guid;

    pub const ARGUMENTS: Guid = Guid::new(0x3e56ae82_224d_470f_a1a1_fe3016ee9f9d);
    pub const COMPILER: Guid = Guid::new(0x73e22d93_e6ce_47f3_b5bf_f0664f39c1b0);
    pub const CONTAINER_BUILDER: Guid = Guid::new(0x94134294_411f_4574_b4d0_8741e25240d2);
    pub const CONTAINER_REFLECTION: Guid = Guid::new(0xb9f54489_55b8_400c_ba3a_1675e4728b91);
    pub const LINKER: Guid = Guid::new(0xef6a8087_b0ea_4d56_9e45_d07e1a8b7806);
    pub const PDB_UTILS: Guid = Guid::new(0x54621dfb_f2ce_457e_ae8c_ec355faeec7c);
    pub const UTILS: Guid = Guid::new(0x6245d6af_66e0_48fd_80b4_4d271796748c);
    pub const VALIDATOR: Guid = Guid::new(0x8ca3e215_f728_4cf3_8cdd_88af917587a1);
}
