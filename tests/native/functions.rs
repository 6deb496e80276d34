//! The recorded results of PopLibs' small functions: a sample, or the file that
//! `RECORDED_FUNCTIONS` names.

use crate::support::{fixture, json_lines};
use json::{Value, json};
use std::ops::Range;
use tilescope::internals::layout::{
    Linear, Mapping, Split, StorageView, balanced_partition, ranges, shape,
};
use tilescope::internals::plan::conv::{depth_plan, stage_count};

fn size(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

fn each<T>(list: &Value, read: impl Fn(&Value) -> T) -> Vec<T> {
    list.as_array().unwrap().iter().map(read).collect()
}

fn regions(list: &Value) -> Vec<Range<usize>> {
    each(list, |pair| size(&pair[0])..size(&pair[1]))
}

fn pairs(ranges: &[Range<usize>]) -> Value {
    ranges.iter().map(|range| json!([range.start, range.end])).collect()
}

fn split_regions(args: &Value) -> Value {
    let optional = |key, usual| args.get(key).map_or(usual, size);
    let split = Split {
        min_per_part: optional("min_per_partition", 0),
        max_per_part: optional("max_per_partition", usize::MAX),
        max_per_region: optional("max_per_region", usize::MAX),
        ..Split::new(size(&args["grain"]), size(&args["max_partitions"]))
    };
    let Some(sequences) = args.get("sequences").map(|list| each(list, regions)) else {
        return split.regions(&regions(&args["regions"])).iter().map(|part| pairs(part)).collect();
    };
    let sizes: Vec<_> = sequences.iter().map(|sequence| ranges::total(sequence)).collect();
    let cut = |(item, chunk): (usize, Range<usize>)| pairs(&cut_sequence(&sequences[item], &chunk));
    let parts = split.items(&sizes).into_iter();
    parts.map(|part| part.into_iter().map(cut).collect::<Value>()).collect()
}

/// The elements at these places in a sequence of regions.
fn cut_sequence(sequence: &[Range<usize>], places: &Range<usize>) -> Vec<Range<usize>> {
    let mut kept = Vec::new();
    let mut before = 0;
    for region in sequence {
        let own = ranges::overlap(&(before..before + region.len()), places);
        if !own.is_empty() {
            let start = region.start + (own.start - before);
            kept.push(start..start + own.len());
        }
        before += region.len();
    }
    kept
}

fn shuffled(stored: &[usize], shuffle: &[usize]) -> Vec<usize> {
    StorageView::new(stored, shuffle).to_stored.runs(0..shape::elements(stored)).flatten().collect()
}

fn unfactor_dims(stored: &[usize], dims: usize, start: usize) -> Value {
    let joined: Vec<_> =
        (start..start + dims).map(|dim| stored[dim] * stored[dim + dims]).collect();
    let shape = [&stored[..start], &joined, &stored[start + 2 * dims..]].concat();
    let shuffle = shape::unfactor_dims(stored.len(), dims, start);
    json!({"shape": shape, "elements": shuffled(stored, &shuffle)})
}

fn linear_mapping(args: &Value) -> Value {
    let usual = match args["type"].as_str() {
        Some(element) => Linear::for_type(element.parse().unwrap()),
        None => Linear::new(size(&args["grain"]), size(&args["min_per_tile"])),
    };
    let linear =
        Linear { offset: size(&args["offset"]), descending: args["descending"] == true, ..usual };
    let mapping =
        Mapping::linear(shape::elements(&each(&args["shape"], size)), size(&args["tiles"]), linear);
    mapping.by_tile().iter().map(|own| pairs(own)).collect()
}

fn call(function: &str, args: &Value) -> Option<Value> {
    let number = |key: &str| size(&args[key]);
    let sizes = |key: &str| each(&args[key], size);
    let merged = |list: &Value| pairs(&ranges::merged(regions(list)));
    Some(match function {
        "splitRegions" => split_regions(args),
        "mergeAdjacentRegions" => {
            args.get("regions").map_or_else(|| each(&args["mapping"], merged).into(), merged)
        }
        "balancedPartition" => balanced_partition(number("total"), number("parts")).collect(),
        "calculateUnshufflingIntervals" => {
            pairs(&ranges::unshuffling(&regions(&args["intervals"])))
        }
        "factorDims" => {
            let factored =
                shape::factor_dims(&sizes("shape"), &sizes("factors"), number("start_dim"));
            let elements = shuffled(&factored.reshaped, &factored.shuffle);
            json!({"shape": factored.shape(), "elements": elements})
        }
        "unfactorDims" => unfactor_dims(&sizes("shape"), number("dims"), number("start_dim")),
        "unflattenIndex" => shape::unflatten_index(&sizes("shape"), number("flat")).into(),
        "calcLinearTileMapping" => linear_mapping(args),
        "getMultiStageReducePlan" => depth_plan(
            number("depth"),
            stage_count(number("depth"), args["multi_stage"] == true, Default::default()),
        )
        .depths
        .into(),
        // tilescope has no use for this one.
        "flattenIndex" => return None,
        other => panic!("no such function: {other}"),
    })
}

#[test]
fn results_match() {
    let recorded = std::env::var("RECORDED_FUNCTIONS")
        .map_or_else(|_| fixture("recorded/functions.jsonl"), |path| std::fs::read(path).unwrap());
    for case in json_lines(&recorded) {
        if let Some(result) = call(case["function"].as_str().unwrap(), &case["args"]) {
            assert_eq!(result, case["result"], "{} of {}", case["function"], case["args"]);
        }
    }
}
