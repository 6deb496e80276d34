//! The files of `src/` depend on each other in one direction only.

use crate::support::path;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A path such as `super::graph::Graph`, or the path of a module from the crate's root.
type Segments = Vec<String>;

/// One file, less its comments and its unit tests.
struct Module {
    /// Every path of two or more segments that it names, in a `use` or anywhere else.
    named: Vec<Segments>,
    /// The paths of its `use` declarations, including those that only re-export.
    imports: Vec<Segments>,
}

impl Module {
    fn parse(text: &str) -> Self {
        let (code, _) = text.split_once("#[cfg(test)]\nmod tests {").unwrap_or((text, ""));
        let mut module = Self { named: Vec::new(), imports: Vec::new() };
        let mut lines = code.lines().map(str::trim).filter(|line| !line.starts_with("//"));
        while let Some(line) = lines.next() {
            let declaration = line.split_once("use ").filter(|(visibility, _)| {
                visibility.is_empty()
                    || visibility.starts_with("pub") && !visibility.contains(" fn ")
            });
            let Some((visibility, tree)) = declaration else {
                let words = line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
                module.named.extend(words.filter(|word| word.contains("::")).map(segments));
                continue;
            };
            let mut tree = tree.to_owned();
            while !tree.contains(';') {
                tree += lines.next().unwrap();
            }
            let paths = leaves(&tree);
            if visibility.is_empty() {
                module.named.extend(paths.clone());
            }
            module.imports.extend(paths);
        }
        module
    }
}

fn segments(path: &str) -> Segments {
    path.split("::").map(str::trim).filter(|it| !["", "self"].contains(it)).map_into().collect()
}

/// The paths of a `use` tree: `a::{b, c::d};` gives `a::b` and `a::c::d`.
fn leaves(tree: &str) -> Vec<Segments> {
    let mut prefixes = Vec::new();
    let mut found = Vec::new();
    for piece in tree.split_inclusive(['{', '}', ',', ';']) {
        let (path, delimiter) = piece.split_at(piece.len() - 1);
        if delimiter == "{" {
            prefixes.push(path);
        } else if !path.trim().is_empty() {
            found.push(segments(&(prefixes.concat() + path.split(" as ").next().unwrap())));
        }
        if delimiter == "}" {
            prefixes.pop();
        }
    }
    found
}

#[derive(Default)]
struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    fn read() -> Self {
        let mut all = Self::default();
        for layer in ["core", "present", "app"] {
            all.read_folder(&path("src").join(layer), &[layer.to_owned()]);
        }
        all
    }

    fn read_folder(&mut self, folder: &Path, module: &[String]) {
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
            let own = if name == "mod" { module.to_vec() } else { [module, &[name]].concat() };
            if path.is_dir() {
                self.read_folder(&path, &own);
            } else if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs") {
                self.0.insert(own, Module::parse(&std::fs::read_to_string(path).unwrap()));
            }
        }
    }

    /// The module that defines what a path names, found by following imports and re-exports. A
    /// path into another crate gives the module that names it.
    fn home(&self, from: &[String], path: &[String]) -> Segments {
        let Some((first, rest)) = path.split_first() else { return from.to_vec() };
        let child = [from, std::slice::from_ref(first)].concat();
        match first.as_str() {
            "crate" => self.home(&[], rest),
            "super" => self.home(&from[..from.len() - 1], rest),
            _ if self.0.contains_key(&child) => self.home(&child, rest),
            _ => {
                let mut imports = self.0.get(from).into_iter().flat_map(|module| &module.imports);
                match imports.find(|import| import.last() == Some(first) && import[0] != *first) {
                    Some(import) => self.home(from, &[import, rest].concat()),
                    None => from.to_vec(),
                }
            }
        }
    }

    /// The modules whose items a module uses. What a folder's `mod.rs` defines belongs to the whole
    /// folder, so a file's use of that is left out.
    fn dependencies(&self, module: &[String]) -> BTreeSet<Segments> {
        let homes = self.0[module].named.iter().map(|path| self.home(module, path));
        homes.filter(|home| !module.starts_with(home)).collect()
    }

    /// One circle of modules that each use the next, if there is any.
    fn circle(&self) -> Option<Vec<String>> {
        let mut uses: BTreeMap<_, _> =
            self.0.keys().map(|it| (it, self.dependencies(it))).collect();
        // Once every module that uses no remaining one has gone, only circles and their users are left.
        loop {
            let remaining: BTreeSet<_> = uses.keys().copied().collect();
            uses.values_mut().for_each(|used| used.retain(|other| remaining.contains(other)));
            uses.retain(|_, used| !used.is_empty());
            if uses.len() == remaining.len() {
                break;
            }
        }
        let walk = std::iter::successors(uses.keys().next().copied(), |at| uses[at].first());
        let circle = walk.skip(uses.len()).take(uses.len()).unique().map(|it| it.join("::"));
        Some(circle.collect_vec()).filter(|circle| !circle.is_empty())
    }
}

#[test]
fn no_layer_uses_one_above_it() {
    let all = Crate::read();
    let height =
        |module: &[String]| ["core", "present", "app"].iter().position(|it| *it == module[0]);
    for module in all.0.keys() {
        for used in all.dependencies(module) {
            assert!(height(&used) <= height(module), "{module:?} uses {used:?}");
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let all = Crate::read();
    for (name, Module { named, imports }) in &all.0 {
        let is_glob = |path: &&Segments| path.last().unwrap() == "*";
        let hides_homes = imports.iter().filter(is_glob).any(|glob| !named.contains(glob));
        assert!(!hides_homes, "{name:?} re-exports with a glob, which this test cannot follow");
    }
    assert_eq!(all.circle(), None);
}

#[test]
fn a_circle_is_found_through_a_re_export_and_a_path_in_code() {
    let with_last = |last: &str| {
        let files = [
            ("top", "pub use first::{\n    First, Other,\n};"),
            ("top::first", "use super::{middle::Middle, Shared};"),
            ("top::middle", "use super::last;\nfn go() { last::go() }"),
            ("top::last", last),
        ];
        Crate(files.map(|(name, text)| (segments(name), Module::parse(text))).into())
    };
    assert_eq!(with_last("use super::Shared;").circle(), None);
    let circle = with_last("fn go() { crate::top::First::new() }").circle().unwrap();
    assert_eq!(circle.iter().sorted().collect_vec(), ["top::first", "top::last", "top::middle"]);
}
