//! Arithmetic on vectors of resources.

/// A count of each of five resources. The partitioner gives them no meaning.
pub type Weight = [u64; 5];

/// Limits are capped just below this and weights at it, so that sums cannot overflow and a capped
/// weight still fits nowhere.
const HUGE: u64 = 1 << 40;

pub(crate) fn capped(weight: Weight) -> Weight {
    weight.map(|count| count.min(HUGE))
}

pub(crate) fn capped_limit(limit: Weight) -> Weight {
    limit.map(|count| count.min(HUGE - 1))
}

pub(crate) fn plus(a: Weight, b: Weight) -> Weight {
    std::array::from_fn(|r| a[r].saturating_add(b[r]))
}

pub(crate) fn minus(a: Weight, b: Weight) -> Weight {
    std::array::from_fn(|r| a[r] - b[r])
}

pub(crate) fn sum(weights: impl IntoIterator<Item = Weight>) -> Weight {
    weights.into_iter().fold([0; 5], plus)
}

pub(crate) fn fits(weight: Weight, limit: Weight) -> bool {
    (0..5).all(|r| weight[r] <= limit[r])
}

/// A limit of zero counts as a half, so that ratios stay finite and any use of it is above 1.
fn ratio(count: u64, limit: u64) -> f64 {
    count as f64 / (limit as f64).max(0.5)
}

/// The resource that takes the largest share of its limit.
pub(crate) fn tightest(weight: Weight, limit: Weight) -> usize {
    let share = |r: usize| ratio(weight[r], limit[r]);
    (1..5).fold(0, |best, r| if share(r) > share(best) { r } else { best })
}

/// The largest share that any resource takes of its limit.
pub(crate) fn fullness(weight: Weight, limit: Weight) -> f64 {
    (0..5).map(|r| ratio(weight[r], limit[r])).fold(0.0, f64::max)
}

/// The shares by which the limits are passed, summed. Zero exactly when the weight fits.
pub(crate) fn excess(weight: Weight, limit: Weight) -> f64 {
    (0..5)
        .filter(|&r| weight[r] > limit[r])
        .fold(0.0, |total, r| total + ratio(weight[r] - limit[r], limit[r]))
}
