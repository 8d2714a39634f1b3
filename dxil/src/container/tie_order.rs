//! The order of signature rows that share a register and a name.
//!
//! It means nothing to Direct3D, but the validator writes the part again and compares bytes, and
//! it orders the rows with an unstable sort. So ties must fall as they do in the GNU C++ library's
//! introsort: partition about a median of three until runs are short, then insert.

const SHORT_RUN: usize = 16;

pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    partition(items, &key);
    items.sort_by_key(key);
}

fn partition<T, K: Ord>(items: &mut [T], key: &impl Fn(&T) -> K) {
    if items.len() <= SHORT_RUN {
        return;
    }
    let [a, b, c] = [1, items.len() / 2, items.len() - 1];
    let is_less = |left: usize, right: usize| key(&items[left]) < key(&items[right]);
    let median = match (is_less(a, b), is_less(b, c), is_less(a, c)) {
        (true, true, _) | (false, false, false) => b,
        (true, false, true) | (false, true, false) => c,
        _ => a,
    };
    items.swap(0, median);
    let pivot = key(&items[0]);
    let (mut low, mut high) = (1, items.len() - 1);
    loop {
        while key(&items[low]) < pivot {
            low += 1;
        }
        while pivot < key(&items[high]) {
            high -= 1;
        }
        if low >= high {
            break;
        }
        items.swap(low, high);
        (low, high) = (low + 1, high - 1);
    }
    let (left, right) = items.split_at_mut(low);
    partition(left, key);
    partition(right, key);
}
