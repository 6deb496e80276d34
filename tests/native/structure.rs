//! The three layers of `src/` depend on each other in one direction only.

use crate::support::path;
use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn no_layer_names_one_above_it() {
    for (layer, above) in [("core", "present"), ("core", "app"), ("present", "app")] {
        for file in sources(&path("src").join(layer)) {
            let text = std::fs::read_to_string(&file).unwrap();
            assert!(!text.contains(&format!("crate::{above}::")), "{file:?} uses {above}");
        }
    }
}
