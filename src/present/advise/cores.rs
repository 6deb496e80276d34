//! Plans many things at once, where there are threads.

/// The work for each item, in order. Where there are threads, every core takes part.
pub fn on_every_core<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> U + Sync + Send,
) -> Vec<U> {
    #[cfg(not(target_arch = "wasm32"))]
    let items = {
        use rayon::prelude::*;
        items.par_iter().with_max_len(1)
    };
    #[cfg(not(target_arch = "wasm32"))]
    use rayon::iter::ParallelIterator;
    #[cfg(target_arch = "wasm32")]
    let items = items.iter();
    items.map(work).collect()
}

/// How many items are worth starting together.
pub fn count() -> usize {
    #[cfg(not(target_arch = "wasm32"))]
    return rayon::current_num_threads();
    #[cfg(target_arch = "wasm32")]
    1
}
