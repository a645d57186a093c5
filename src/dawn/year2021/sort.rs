//! The order in which Go's unstable sort, before Go 1.19, left equal keys. The table of 2021 shows it.
//! That sort fell back on heapsort for deep recursion, which no table of that year reaches.

/// Sorts `items` by their first field, with exactly that sort's swaps.
pub fn sort<K: Ord + Copy, T>(items: &mut [(K, T)]) {
    if items.len() > 12 {
        let (before, after) = partition(items);
        sort(&mut items[..before]);
        return sort(&mut items[after..]);
    }
    for index in 6..items.len() {
        order_pair(items, index - 6, index);
    }
    // The rest was an insertion sort, which is stable.
    items.sort_by_key(|item| item.0);
}

/// Whether the two had to be swapped.
fn order_pair<K: Ord, T>(items: &mut [(K, T)], low: usize, high: usize) -> bool {
    let is_reversed = items[high].0 < items[low].0;
    if is_reversed {
        items.swap(low, high);
    }
    is_reversed
}

fn order_three<K: Ord, T>(items: &mut [(K, T)], [low, middle, high]: [usize; 3]) {
    order_pair(items, low, middle);
    if order_pair(items, middle, high) {
        order_pair(items, low, middle);
    }
}

/// Moves the items of `range` that `belong_left` before the others, swapping from both ends inwards.
/// Returns where the others start.
fn split<K: Copy, T>(
    items: &mut [(K, T)],
    range: std::ops::Range<usize>,
    belongs_left: impl Fn(K) -> bool,
) -> usize {
    let mut unsorted = range;
    let mut boundary = unsorted.start;
    while let Some(left) = unsorted.next() {
        if !belongs_left(items[left].0) {
            let Some(right) = unsorted.rfind(|&right| belongs_left(items[right].0)) else { break };
            items.swap(left, right);
        }
        boundary = left + 1;
    }
    boundary
}

/// Returns the bounds of a middle part that is equal to the pivot and needs no more sorting.
fn partition<K: Ord + Copy, T>(items: &mut [(K, T)]) -> (usize, usize) {
    let (length, middle, last) = (items.len(), items.len() / 2, items.len() - 1);
    if length > 40 {
        let step = length / 8;
        for triple in [
            [step, 0, 2 * step],
            [middle - step, middle, middle + step],
            [last - step, last, last - 2 * step],
        ] {
            order_three(items, triple);
        }
    }
    order_three(items, [middle, 0, last]);
    let pivot = items[0].0;

    let smaller_end = (1..last).find(|&index| items[index].0 >= pivot).unwrap_or(last);
    let boundary = split(items, smaller_end..last, |key| key <= pivot);
    let (mut equal_start, mut equal_end) = (boundary, boundary);

    // Few larger items hint at many that equal the pivot; three samples settle it.
    let mut has_many_equal = length - boundary < 5;
    if !has_many_equal && length - boundary < length / 4 {
        if items[last].0 <= pivot {
            items.swap(equal_end, last);
            equal_end += 1;
        }
        equal_start -= usize::from(items[equal_start - 1].0 >= pivot);
        if items[middle].0 >= pivot {
            equal_start -= 1;
            items.swap(middle, equal_start);
        }
        has_many_equal = equal_end - equal_start > 1;
    }
    if has_many_equal && smaller_end < equal_start {
        equal_start = split(items, smaller_end..equal_start, |key| key < pivot);
    }
    items.swap(0, equal_start - 1);
    (equal_start - 1, equal_end)
}
