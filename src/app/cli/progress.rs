//! A progress bar on standard error, if that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const STEPS: u64 = 100;

pub fn bar() -> ProgressBar {
    ProgressBar::new(STEPS).with_finish(ProgressFinish::AndClear)
}

/// A short bar, with room after it for a line of news.
pub fn bar_with_message() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:20} {wide_msg}");
    bar().with_style(style.expect("the template is well formed"))
}

pub fn show(bar: &ProgressBar, fraction: f32) {
    bar.set_position((fraction * STEPS as f32) as u64);
}

/// A new bar, as the function that moves it.
pub fn reporter() -> impl FnMut(f32) {
    let bar = bar();
    move |fraction| show(&bar, fraction)
}
