//! `IDxcUtils`: blobs, streams and argument lists.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::client::*;

#[test]
fn a_copy_of_text_is_a_string_and_pinned_text_is_not() {
    let copy = blob("\u{feff}né".as_bytes(), UTF8);
    assert_eq!(copy.bytes(), "né\0".as_bytes());
    assert_eq!(copy.query("BlobUtf8").unwrap().word("GetStringLength", &[]), 3);
    assert!(copy.query("BlobWide").is_none());

    let text = *b"pinned";
    let pinned = Object::create("Utils").object(
        "CreateBlobFromPinned",
        &[at(&text), 6, UTF8],
        "BlobEncoding",
    );
    assert_eq!(pinned.word("GetBufferPointer", &[]), at(&text));
    assert!(pinned.query("BlobUtf8").is_none());
    // `BOOL` is one byte here, and its neighbours must be left alone.
    let mut known = [7u8; 2];
    assert_eq!(pinned.get::<u32>("GetEncoding", &[out(&mut known)]), UTF8 as u32);
    assert_eq!(known, [1, 7]);
}

#[test]
fn text_changes_its_encoding() {
    let utils = Object::create("Utils");
    let utf16 = Vec::from_iter("a😀".encode_utf16().flat_map(u16::to_le_bytes));
    let wide = utils.object("GetBlobAsWide", &[blob(&utf16, 1200).address], "BlobWide");
    assert_eq!((wide.text().as_str(), wide.word("GetStringLength", &[])), ("a😀", 2));
    assert_eq!(utils.object("GetBlobAsUtf8", &[wide.address], "Blob").bytes(), "a😀\0".as_bytes());
}

#[test]
fn a_slice_outlives_the_reference_to_its_blob() {
    let utils = Object::create("Utils");
    let slice = utils.object("CreateBlobFromBlob", &[blob(b"abcdef", 0).address, 2, 3], "Blob");
    assert_eq!(slice.bytes(), b"cde");
    let mut left = 1usize;
    assert_eq!(
        utils.call("CreateBlobFromBlob", &[slice.address, 2, 2, out(&mut left)]),
        INVALID_ARGUMENT
    );
    assert_eq!(left, 0);
    assert_eq!(utils.call("CreateBlobFromBlob", &[0, 0, 0, out(&mut left)]), INVALID_ARGUMENT);
}

#[test]
fn moved_bytes_go_back_to_their_allocator() {
    static FREED: AtomicUsize = AtomicUsize::new(0);
    extern "system" fn record(_: usize, address: usize) {
        FREED.store(address, Ordering::SeqCst);
    }
    extern "system" fn count(_: usize) -> usize {
        1
    }
    let [record, count] = [record as *const (), count as *const ()].map(<*const ()>::addr);
    let table = [0, count, count, 0, 0, record];
    let (allocator, bytes) = (at(&table), *b"\xef\xbb\xbfmoved");
    let moved = Object::create("Utils").object(
        "MoveToBlob",
        &[at(&bytes), at(&allocator), 8, UTF8],
        "Blob",
    );
    assert_eq!((moved.bytes(), FREED.load(Ordering::SeqCst)), (b"moved".into(), 0));
    drop(moved);
    assert_eq!(FREED.load(Ordering::SeqCst), at(&bytes));
}

#[test]
fn a_file_is_read_through_a_stream() {
    let (utils, file) = (Object::create("Utils"), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, "streamed").unwrap();
    let path = wide(file.path().to_str().unwrap());
    let loaded = utils.object("LoadFile", &[at(&path[..]), 0], "Blob");
    let stream = utils.object("CreateReadOnlyStreamFromBlob", &[loaded.address], "Stream");
    assert_eq!(stream.get::<u64>("Seek", &[-3isize as usize, 2]), 5);
    let (mut room, mut count, mut statistics) = ([0u8; 4], 0usize, [0u64; 10]);
    assert_eq!(stream.call("Read", &[out(&mut room), 4, out(&mut count)]), 1);
    assert_eq!((&room, count), (b"med\0", 3));
    assert_eq!((stream.call("Stat", &[out(&mut statistics), 1]), statistics[2]), (0, 8));
    assert_eq!(utils.call("LoadFile", &[at(&wide("absent")[..]), 0, out(&mut count)]), 0x8007_0002);
}

#[test]
fn arguments_given_apart_replace_those_in_the_list() {
    let (named, list) = (Strings::new("a.hlsl shade ps_6_0"), Strings::new("-E old -Tvs_6_0 -Zi"));
    let [name, entry, profile] = read(named.at());
    let (macro_name, body) = (wide("N"), wide("2"));
    let define = [at(&macro_name[..]), at(&body[..])];
    let arguments = [name, entry, profile, list.at(), list.count(), at(&define), 1];
    let built = Object::create("Utils").object("BuildArguments", &arguments, "CompilerArgs");
    assert_eq!(built.call("AddArgumentsUTF8", &[at(&at(c"-Od")), 1]), 0);
    let (array, count) = (built.word("GetArguments", &[]), built.call("GetCount", &[]) as usize);
    let all = Vec::from_iter((0..count).map(|index| read_wide(read(array + 8 * index))));
    assert_eq!(all.join(" "), "a.hlsl -E shade -T ps_6_0 -Zi -D N=2 -Od");
}
