//! A compiler that remembers what its compiles have in common.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Files, Options, Output, Source, pipeline};

/// How many bytes of products a compiler keeps.
const PRODUCT_BYTES: usize = 32 << 20;

/// Compiles many shaders, on any number of threads at once.
///
/// Each result is the same as that of [`compile`](crate::compile), but permutations that
/// preprocess to the same tokens are compiled only once. Nothing is remembered by a file's name
/// alone, so an edited file is always noticed, and the memory that it holds is bounded.
#[derive(Debug)]
pub struct Compiler {
    /// By the fingerprint of the tokens and options that made them.
    pub(crate) products: Cache<u128, Output>,
}

impl Compiler {
    /// One that remembers nothing yet.
    pub fn new() -> Self {
        Self { products: Cache::new(PRODUCT_BYTES) }
    }

    /// Compiles one shader or library. Every failure is a diagnostic in the result, and leaves
    /// the compiler fit for use.
    pub fn compile(&self, source: &Source, options: &Options, files: &dyn Files) -> Output {
        crate::guarded(source.path(), || pipeline::run(source, options, files, Some(self)))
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
