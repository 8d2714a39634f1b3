//! The debug file among a compile's outputs, and `IDxcPdbUtils`.

use crate::client::*;

const SHADER: &str = "float shade() : SV_Target { return N; }";

/// Reads and frees a `BSTR`.
fn take(string: usize) -> String {
    let text = read_wide(string);
    assert_eq!(read::<u32>(string - 4) as usize, 4 * text.chars().count());
    free(string - 4);
    text
}

#[test]
fn each_form_of_debug_information_gives_the_compile_back() {
    for (flags, output, is_full) in [("-Zi", 3, 1), ("-Zs", 3, 0), ("-Zi -Qembed_debug", 1, 1)] {
        let result = compile(SHADER, &format!("a.hlsl -T ps_6_2 -E shade -D N=2 -Zpr {flags}"));
        let pdb = Object::create("PdbUtils");
        assert_eq!(pdb.call("Load", &[result.output(output).0.address]), 0);
        let text = |method, arguments: &[usize]| take(pdb.get(method, arguments));
        let list = |count, item| {
            Vec::from_iter((0..pdb.get(count, &[])).map(|it: u32| text(item, &[it as usize])))
        };

        assert_eq!(list("GetSourceCount", "GetSourceName"), ["./a.hlsl"], "{flags}");
        assert_eq!(pdb.object("GetSource", &[0], "Blob").text(), SHADER);
        assert_eq!(list("GetDefineCount", "GetDefine"), ["N=2"]);
        let listed = list("GetFlagCount", "GetFlag");
        assert!(listed.contains(&"-Zpr".into()) && !listed.contains(&"-T".into()), "{listed:?}");
        let names =
            ["GetTargetProfile", "GetEntryPoint", "GetMainFileName"].map(|it| text(it, &[]));
        assert_eq!(names, ["ps_6_2", "shade", "./a.hlsl"]);
        assert_eq!(Some(text("GetName", &[])), result.output(3).1);
        assert_eq!(pdb.object("GetHash", &[], "Blob").bytes(), result.output(4).0.bytes());
        assert_eq!(pdb.call("IsFullPDB", &[]), is_full);

        let newer = pdb.query("PdbUtils2").unwrap();
        assert_eq!(newer.object("GetEntryPoint", &[], "Blob").text(), "shade");
        assert_eq!([newer.call("IsFullPDB", &[]), newer.call("IsPDBRef", &[])], [is_full, 0]);
    }
}

#[test]
fn a_debug_file_holds_a_container_and_the_object_only_names_it() {
    let result = compile(SHADER, "-T ps_6_0 -E shade -D N=2 -Zi -Fd named.pdb");
    let ((file, name), mut hash) = (result.output(3), 0);
    assert_eq!(name.as_deref(), Some("named.pdb"));
    let container =
        Object::create("Utils").object("GetPDBContents", &[file.address, out(&mut hash)], "Blob");
    assert!(container.bytes().starts_with(b"DXBC"));
    assert_eq!(Object::new(hash, "Blob").bytes(), result.output(4).0.bytes()[4..]);

    let pdb = Object::create("PdbUtils").query("PdbUtils2").unwrap();
    assert_eq!(pdb.call("Load", &[result.product().address]), 0);
    assert_eq!(pdb.call("IsPDBRef", &[]), 1);
    assert_eq!(pdb.call("Load", &[blob(b"nonsense", 0).address]), INVALID_ARGUMENT);
}
