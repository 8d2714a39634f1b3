//! A compiler that remembers what its compiles have in common.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use hlslc_frontend::preprocess::Lexed;
use xxhash_rust::xxh3::xxh3_128;

use crate::{Files, Options, Output, Source, pipeline};

/// How many bytes of products, and of headers' tokens, a compiler keeps.
const PRODUCT_BYTES: usize = 16 << 20;
const HEADER_BYTES: usize = 32 << 20;

/// Compiles many shaders, on any number of threads at once.
///
/// Each result is the same as that of [`compile`](crate::compile), but a header is lexed only
/// once, and permutations that preprocess to the same tokens are compiled only once. Nothing is
/// remembered by a file's name, so an edit is always noticed. The memory that it holds is bounded.
#[derive(Debug)]
pub struct Compiler {
    /// By the fingerprint of the tokens and options that made them.
    pub(crate) products: Cache<u128, Output>,
    /// By the hash of their text.
    headers: Cache<u128, Lexed>,
}

impl Compiler {
    /// One that remembers nothing yet.
    pub fn new() -> Self {
        Self { products: Cache::new(PRODUCT_BYTES), headers: Cache::new(HEADER_BYTES) }
    }

    /// Compiles one shader or library. Every failure is a diagnostic in the result, and leaves
    /// the compiler fit for use.
    pub fn compile(&self, source: &Source, options: &Options, files: &dyn Files) -> Output {
        crate::guarded(source.path(), || pipeline::run(source, options, files, Some(self)))
    }

    pub(crate) fn lexed(&self, header: &Arc<str>) -> Option<Arc<Lexed>> {
        // At a token for each byte, a longer one could push everything else out.
        let key = (header.len() <= HEADER_BYTES / 32).then(|| xxh3_128(header.as_bytes()))?;
        self.headers.get(key).or_else(|| {
            let lexed = Arc::new(Lexed::new(header.clone()));
            self.headers.insert(key, lexed.clone(), lexed.weight());
            Some(lexed)
        })
    }
}

impl Default for Compiler {
    fn default() -> Self {
        Self::new()
    }
}

/// A shared map that forgets what has gone unused for longest.
#[derive(Debug)]
pub(crate) struct Cache<K, V> {
    capacity: usize,
    generations: Mutex<Generations<K, V>>,
}

/// Each value is with its weight. Once `young` is full it becomes `old`.
#[derive(Debug)]
struct Generations<K, V> {
    young: HashMap<K, (Arc<V>, usize)>,
    young_weight: usize,
    old: HashMap<K, (Arc<V>, usize)>,
}

impl<K: Eq + Hash, V> Cache<K, V> {
    fn new(capacity: usize) -> Self {
        let (young, old) = Default::default();
        Self { capacity, generations: Mutex::new(Generations { young, young_weight: 0, old }) }
    }

    pub fn get(&self, key: K) -> Option<Arc<V>> {
        let mut generations = self.generations.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((value, _)) = generations.young.get(&key) {
            return Some(value.clone());
        }
        let (value, weight) = generations.old.remove(&key)?;
        drop(generations);
        self.insert(key, value.clone(), weight);
        Some(value)
    }

    pub fn insert(&self, key: K, value: Arc<V>, weight: usize) {
        let mut generations = self.generations.lock().unwrap_or_else(PoisonError::into_inner);
        if generations.young_weight + weight > self.capacity / 2 {
            generations.old = std::mem::take(&mut generations.young);
            generations.young_weight = 0;
        }
        generations.young_weight += weight;
        generations.young.insert(key, (value, weight));
    }
}

#[test]
fn a_cache_keeps_what_is_used_and_forgets_the_rest() {
    let cache = Cache::new(8);
    for key in 0..100 {
        cache.insert(key, Arc::new(key), 1);
        assert_eq!(cache.get(0).as_deref(), Some(&0));
    }
    assert_eq!(
        (1..100).filter(|&key| cache.get(key).is_some()).min().map(|it| it > 90),
        Some(true)
    );
}
