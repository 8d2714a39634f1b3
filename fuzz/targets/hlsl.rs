//! The whole compiler. The options come from the first line with `-T`, so a lit test is a seed.
#![no_main]

use hlslc::Options;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let line = text.lines().find(|line| line.contains("-T ")).unwrap_or_default();
    let words: Vec<_> = line.split_whitespace().take(32).collect();
    let mut options = Options::new("lib_6_8").unwrap();
    for at in (0..words.len()).filter(|&at| words[at].starts_with('-')) {
        // An option takes the fewest words that make sense, or is left out.
        let mut tries = (at + 1..=words.len().min(at + 3)).map(|end| &words[at..end]);
        options = tries.find_map(|it| options.clone().arguments(it).ok()).unwrap_or(options);
    }
    hlslc_fuzz::compile(bytes, &options.reflect(true));
});
