//! The recorded results of PopLibs' small functions: a sample, or the file that `RECORDED_FUNCTIONS` names.

use crate::support::{fixture, json_lines};
use json::{Value, json};
use std::ops::Range;
use tilescope::layout::{Linear, Mapping, Split, StorageView, balanced_partition, ranges, shape};
use tilescope::plan::conv::{depth_plan, stage_count};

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
    let piece = |(item, places): (usize, Range<usize>)| {
        let mut end = 0;
        let part = |region: &Range<usize>| {
            end += region.len();
            let kept = ranges::overlap(&(end - region.len()..end), &places);
            (!kept.is_empty())
                .then(|| region.end - (end - kept.start)..region.end - (end - kept.end))
        };
        pairs(&sequences[item].iter().filter_map(part).collect::<Vec<_>>())
    };
    split
        .items(&sizes)
        .into_iter()
        .map(|part| part.into_iter().map(piece).collect::<Value>())
        .collect()
}

fn shuffled(stored: &[usize], shuffle: &[usize]) -> Vec<usize> {
    StorageView::new(stored, shuffle).to_stored.runs(0..shape::elements(stored)).flatten().collect()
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
    let (number, sizes) = (|key: &str| size(&args[key]), |key: &str| each(&args[key], size));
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
            json!({"shape": factored.shape(), "elements": shuffled(&factored.reshaped, &factored.shuffle)})
        }
        "unfactorDims" => {
            let (stored, dims, start) = (sizes("shape"), number("dims"), number("start_dim"));
            let joined = (start..start + dims).map(|dim| stored[dim] * stored[dim + dims]);
            let shape =
                [&stored[..start], &joined.collect::<Vec<_>>(), &stored[start + 2 * dims..]]
                    .concat();
            json!({"shape": shape, "elements": shuffled(&stored, &shape::unfactor_dims(stored.len(), dims, start))})
        }
        "unflattenIndex" => shape::unflatten_index(&sizes("shape"), number("flat")).into(),
        "calcLinearTileMapping" => linear_mapping(args),
        "getMultiStageReducePlan" => {
            depth_plan(number("depth"), stage_count(number("depth"), args["multi_stage"] == true))
                .depths
                .into()
        }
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
