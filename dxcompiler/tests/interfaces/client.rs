//! A client that shares no declaration with the library. It calls methods by their names in DXC's
//! headers, and passes every argument as a word.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};
use std::path::PathBuf;
use std::sync::LazyLock;

pub const UTF8: usize = 65001;
pub const FAIL: u32 = 0x8000_4005;
pub const INVALID_ARGUMENT: u32 = 0x8007_0057;

/// An interface's name, its identifier, and its methods after those of `IUnknown`. The parts of
/// reflection have no identifier, and no `IUnknown`.
const INTERFACES: &str = "
    Blob 8ba5fb08519540e2ac580d989c3a0102 GetBufferPointer GetBufferSize;
    BlobEncoding 7241d4242646419197c098e96e42fc68 GetBufferPointer GetBufferSize GetEncoding;
    BlobUtf8 3da636c9ba714024a30130cbf125305b GetBufferPointer GetBufferSize GetEncoding
        GetStringPointer GetStringLength;
    BlobWide a3f84eab0faa497ea39cee6ed60b2d84 GetBufferPointer GetBufferSize GetEncoding
        GetStringPointer GetStringLength;
    Stream 0000000c00000000c000000000000046 Read Write Seek SetSize CopyTo Commit Revert LockRegion
        UnlockRegion Stat Clone;
    IncludeHandler 7f61fc7d950d467fb3e33c02fb49187c LoadSource;
    CompilerArgs 73effe2a70dc45f89690eff64c02429d GetArguments GetCount AddArguments AddArgumentsUTF8
        AddDefines;
    Utils 4605c4cb2019492aada465f20bb7d67f CreateBlobFromBlob CreateBlobFromPinned MoveToBlob CreateBlob
        LoadFile CreateReadOnlyStreamFromBlob CreateDefaultIncludeHandler GetBlobAsUtf8 GetBlobAsWide
        GetDxilContainerPart CreateReflection BuildArguments GetPDBContents;
    Result 58346cdadde7449794616f87af5e0659 GetStatus GetResult GetErrorBuffer HasOutput GetOutput
        GetNumOutputs GetOutputByIndex PrimaryOutput;
    Compiler3 228b46875a6a4730900c9702b2203f54 Compile Disassemble;
    Linker f1b5be2a62dd4327a1c242ac1e1e78e6 RegisterLibrary Link;
    Validator a6e82bd21fd7482698112857e797f49a Validate;
    ContainerBuilder 334b1f5022924b3599a125588d8c17fe Load AddPart RemovePart SerializeContainer;
    ContainerReflection d2c21b2683504bdc976a331ce6f4c54c Load GetPartCount GetPartKind GetPartContent
        FindFirstPartKind GetPartReflection;
    VersionInfo2 fb6904c442f04b629c46983af7da7c83 GetVersion GetFlags GetCommitInfo;
    VersionInfo3 5e13e8439d25473c9ad203b2d0b44b1e GetCustomVersionString;
    PdbUtils e6c9647e9d6a4c3bb94c524b5a6c343d Load GetSourceCount GetSource GetSourceName GetFlagCount
        GetFlag GetArgCount GetArg GetArgPairCount GetArgPair GetDefineCount GetDefine GetTargetProfile
        GetEntryPoint GetMainFileName GetHash GetName IsFullPDB GetFullPDB GetVersionInfo;
    PdbUtils2 4315d938f3694f9395a2252017cc3807 Load GetSourceCount GetSource GetSourceName
        GetLibraryPDBCount GetLibraryPDB GetFlagCount GetFlag GetArgCount GetArg GetArgPairCount
        GetArgPair GetDefineCount GetDefine GetTargetProfile GetEntryPoint GetMainFileName GetHash GetName
        GetVersionInfo GetCustomToolchainID GetCustomToolchainData GetWholeDxil IsFullPDB IsPDBRef;
    ShaderReflection 5a58797da72c478d8ba2efc6b0efe88e GetDesc GetConstantBufferByIndex
        GetConstantBufferByName GetResourceBindingDesc GetInputParameterDesc GetOutputParameterDesc
        GetPatchConstantParameterDesc GetVariableByName GetResourceBindingDescByName
        GetMovInstructionCount GetMovcInstructionCount GetConversionInstructionCount
        GetBitwiseInstructionCount GetGSInputPrimitive IsSampleFrequencyShader GetNumInterfaceSlots
        GetMinFeatureLevel GetThreadGroupSize GetRequiresFlags;
    LibraryReflection 8e349d1954db4a569dc9119d87bdb804 GetDesc GetFunctionByIndex;
    Function - GetDesc GetConstantBufferByIndex GetConstantBufferByName GetResourceBindingDesc;
    ConstantBuffer - GetDesc GetVariableByIndex GetVariableByName;
    Variable - GetDesc GetType GetBuffer;
    Type - GetDesc GetMemberTypeByIndex GetMemberTypeByName GetMemberTypeName";

fn declaration(interface: &str) -> Vec<&'static str> {
    let mut all = INTERFACES.split(';').map(|it| Vec::from_iter(it.split_whitespace()));
    all.find(|words| words[0] == interface).expect(interface)
}

fn guid(digits: u128) -> [u8; 16] {
    let mut bytes = digits.to_be_bytes();
    [0..4, 4..6, 6..8].into_iter().for_each(|field| bytes[field].reverse());
    bytes
}

pub fn id(interface: &str) -> [u32; 4] {
    let bytes = guid(u128::from_str_radix(declaration(interface)[1], 16).unwrap());
    std::array::from_fn(|at| u32::from_ne_bytes(bytes.as_chunks().0[at]))
}

pub fn library_path() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("libdxcompiler.so")
}

/// The address of something, as an argument.
pub fn at<T: ?Sized>(value: &T) -> usize {
    std::ptr::from_ref(value).expose_provenance()
}

/// The address of a place for a result.
pub fn out<T: ?Sized>(place: &mut T) -> usize {
    std::ptr::from_mut(place).expose_provenance()
}

pub fn wide(text: &str) -> Vec<u32> {
    text.chars().map(u32::from).chain([0]).collect()
}

pub fn read<T: Copy>(address: usize) -> T {
    unsafe { std::ptr::with_exposed_provenance::<T>(address).read_unaligned() }
}

pub fn read_wide(address: usize) -> String {
    let units = (0..).map(|index| read::<u32>(address + 4 * index));
    units.take_while(|&unit| unit != 0).filter_map(char::from_u32).collect()
}

pub fn read_narrow(address: usize) -> String {
    unsafe { CStr::from_ptr(address as *const c_char) }.to_str().unwrap().into()
}

pub fn free(address: usize) {
    unsafe extern "C" {
        fn free(address: usize);
    }
    unsafe { free(address) }
}

/// An array of wide strings.
pub struct Strings(#[expect(dead_code)] Vec<Vec<u32>>, Vec<usize>);

impl Strings {
    pub fn new(words: &str) -> Self {
        let strings = Vec::from_iter(words.split_whitespace().map(wide));
        let addresses = strings.iter().map(|string| at(&string[..])).collect();
        Self(strings, addresses)
    }

    pub fn at(&self) -> usize {
        at(&self.1[..])
    }

    pub fn count(&self) -> usize {
        self.1.len()
    }
}

/// `DxcBuffer`.
pub fn buffer(bytes: &[u8], code_page: usize) -> [usize; 3] {
    [at(bytes), bytes.len(), code_page]
}

pub struct Object {
    pub address: usize,
    interface: &'static str,
}

impl Object {
    pub fn new(address: usize, interface: &'static str) -> Self {
        assert_ne!(address, 0, "there is no {interface}");
        Self { address, interface }
    }

    pub fn create(interface: &'static str) -> Self {
        static LIBRARY: LazyLock<libloading::Library> =
            LazyLock::new(|| unsafe { libloading::Library::new(library_path()) }.unwrap());
        let class = guid(match interface {
            "Compiler3" => 0x73e22d93e6ce47f3b5bff0664f39c1b0,
            "ContainerBuilder" => 0x94134294411f4574b4d08741e25240d2,
            "ContainerReflection" => 0xb9f5448955b8400cba3a1675e4728b91,
            "Linker" => 0xef6a8087b0ea4d569e45d07e1a8b7806,
            "PdbUtils" => 0x54621dfbf2ce457eae8cec355faeec7c,
            "Validator" => 0x8ca3e215f7284cf38cdd88af917587a1,
            _ => 0x6245d6af66e048fd80b44d271796748c,
        });
        type Create = extern "system" fn(&u128, &[u32; 4], &mut usize) -> u32;
        let create = unsafe { LIBRARY.get::<Create>(b"DxcCreateInstance") }.unwrap();
        let mut address = 0;
        assert_eq!(create(&u128::from_ne_bytes(class), &id(interface), &mut address), 0);
        Self::new(address, interface)
    }

    fn call_slot(&self, slot: usize, arguments: &[usize]) -> usize {
        type Method = extern "system" fn(
            usize,
            usize,
            usize,
            usize,
            usize,
            usize,
            usize,
            usize,
            usize,
        ) -> usize;
        let [a, b, c, d, e, f, g, h] = std::array::from_fn(|at| *arguments.get(at).unwrap_or(&0));
        read::<Method>(read::<usize>(self.address) + 8 * slot)(self.address, a, b, c, d, e, f, g, h)
    }

    /// For a method that returns a pointer or a size.
    pub fn word(&self, method: &str, arguments: &[usize]) -> usize {
        let words = declaration(self.interface);
        let position = words[2..].iter().position(|&name| name == method).expect(method);
        self.call_slot(position + if words[1] == "-" { 0 } else { 3 }, arguments)
    }

    pub fn call(&self, method: &str, arguments: &[usize]) -> u32 {
        self.word(method, arguments) as u32
    }

    /// Calls a method that succeeds, and whose last parameter is its result.
    #[track_caller]
    pub fn get<T: Default>(&self, method: &str, arguments: &[usize]) -> T {
        let mut result = T::default();
        assert_eq!(self.call(method, &[arguments, &[out(&mut result)]].concat()), 0, "{method}");
        result
    }

    #[track_caller]
    pub fn object(&self, method: &str, arguments: &[usize], interface: &'static str) -> Self {
        Self::new(self.get(method, arguments), interface)
    }

    /// The same for a method that takes the interface's identifier before its result.
    #[track_caller]
    pub fn request(&self, method: &str, arguments: &[usize], interface: &'static str) -> Self {
        self.object(method, &[arguments, &[at(&id(interface))]].concat(), interface)
    }

    pub fn query(&self, interface: &'static str) -> Option<Self> {
        let mut address = 1;
        let code = self.call_slot(0, &[at(&id(interface)), out(&mut address)]) as u32;
        assert_eq!(code == 0, address != 0);
        (code == 0).then(|| Self::new(address, interface))
    }

    pub fn bytes(&self) -> Vec<u8> {
        let start = self.word("GetBufferPointer", &[]);
        (0..self.word("GetBufferSize", &[])).map(|offset| read(start + offset)).collect()
    }

    pub fn text(&self) -> String {
        match self.query("BlobWide") {
            Some(blob) => read_wide(blob.word("GetStringPointer", &[])),
            None => read_narrow(self.query("BlobUtf8").unwrap().word("GetStringPointer", &[])),
        }
    }

    /// One of a result's outputs, and its name.
    pub fn output(&self, kind: usize) -> (Self, Option<String>) {
        let (mut blob, mut name) = (0, 0);
        assert_eq!(
            self.call("GetOutput", &[kind, at(&id("Blob")), out(&mut blob), out(&mut name)]),
            0
        );
        (Self::new(blob, "Blob"), (name != 0).then(|| Self::new(name, "BlobWide").text()))
    }

    pub fn errors(&self) -> String {
        self.object("GetErrorBuffer", &[], "Blob").text()
    }

    /// The product of a result that is a success.
    #[track_caller]
    pub fn product(&self) -> Self {
        assert_eq!(self.get::<u32>("GetStatus", &[]), 0, "{}", self.errors());
        self.object("GetResult", &[], "Blob")
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        if declaration(self.interface)[1] != "-" {
            self.call_slot(2, &[]);
        }
    }
}

pub fn blob(bytes: &[u8], code_page: usize) -> Object {
    Object::create("Utils").object(
        "CreateBlob",
        &[at(bytes), bytes.len(), code_page],
        "BlobEncoding",
    )
}

/// The result of a compile that may include files from the disk.
pub fn compile(source: &str, arguments: &str) -> Object {
    let handler =
        Object::create("Utils").object("CreateDefaultIncludeHandler", &[], "IncludeHandler");
    let (source, list) = (buffer(source.as_bytes(), UTF8), Strings::new(arguments));
    let arguments = [at(&source), list.at(), list.count(), handler.address];
    Object::create("Compiler3").request("Compile", &arguments, "Result")
}

pub fn part_name(name: &[u8; 4]) -> usize {
    u32::from_le_bytes(*name) as usize
}
