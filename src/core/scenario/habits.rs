//! What people write from habit with NumPy or PyTorch, and what to write instead.

use crate::core::named::same_name;
use crate::core::words::excerpt;

struct Habit {
    spellings: &'static [&'static str],
    instead: &'static str,
}

/// Operations that are a top-k here.
const RANKINGS: &[Habit] = &[
    Habit {
        spellings: &["argmax"],
        instead: r#"write the operation as "top_k": {"keys": the tensor, "dim": the dimension, "k": 1, "carry": "indices", "stable": true}"#,
    },
    Habit {
        spellings: &["argmin"],
        instead: r#"write the operation as "top_k": {"keys": the tensor, "dim": the dimension, "k": 1, "largest": false, "carry": "indices", "stable": true}"#,
    },
    Habit {
        spellings: &["argsort"],
        instead: r#"write the operation as "top_k": {"keys": the tensor, "order": "ascending", "carry": "indices"}"#,
    },
    Habit {
        spellings: &["sort"],
        instead: r#"write the operation as "top_k": {"keys": the tensor, "order": "ascending"}"#,
    },
];

const OTHER_OPS: &[Habit] = &[
    Habit {
        spellings: &["topk"],
        instead: r#"write the operation as "top_k": {"keys": the tensor, "k": how many to keep}"#,
    },
    Habit {
        spellings: &["var", "variance", "std"],
        instead: r#"a variance takes two reductions, "op": "mean" and "op": "square_add", so write both in a "reduce_many""#,
    },
    Habit {
        spellings: &["norm", "l2", "rms"],
        instead: r#"write "op": "square_add" with a "result", and then a "map" with "op": "sqrt""#,
    },
    Habit {
        spellings: &["softmax", "log_softmax", "layer_norm", "batch_norm"],
        instead: r#"it is a call of its own, such as "softmax": {"input": the tensor}"#,
    },
    Habit { spellings: &["amax"], instead: r#"write "op": "max""# },
    Habit { spellings: &["amin"], instead: r#"write "op": "min""# },
];

const REDUCE_KEYS: &[Habit] = &[
    Habit { spellings: &["keepdim"], instead: r#"write "keepdims""# },
    Habit {
        spellings: &["axis", "axes", "dim", "dimensions"],
        instead: r#"write "dims" with a list, such as "dims": [-1]"#,
    },
    Habit { spellings: &["dtype"], instead: r#"write "output_type""# },
];

const TOP_K_KEYS: &[Habit] = &[
    Habit {
        spellings: &["keepdims", "keepdim"],
        instead: "leave it out: the ranked dimension always stays, with size k",
    },
    Habit {
        spellings: &["axis", "axes", "dims", "dimension"],
        instead: r#"write "dim" with one number, such as "dim": -1"#,
    },
    Habit {
        spellings: &["sorted", "descending", "ascending"],
        instead: r#"write "order" with "descending", "ascending" or "none""#,
    },
    Habit { spellings: &["input"], instead: r#"a top-k's tensor is called "keys""# },
];

const MAP_KEYS: &[Habit] = &[
    Habit {
        spellings: &["input", "other", "args"],
        instead: r#"write "inputs" with a list, such as "inputs": ["x", 2]"#,
    },
    Habit { spellings: &["dtype", "type"], instead: r#"write "output_type""# },
];

const SOFTMAX_KEYS: &[Habit] = &[
    Habit {
        spellings: &["axis", "axes", "dims", "dimension"],
        instead: r#"write "dim" with one number, such as "dim": -1"#,
    },
    Habit {
        spellings: &["temperature"],
        instead: r#"divide first, with "map": {"op": "div", "inputs": [the tensor, 0.8], "result": a name}"#,
    },
];

const NORM_KEYS: &[Habit] = &[
    Habit { spellings: &["epsilon"], instead: r#"write "eps""# },
    Habit {
        spellings: &["weight", "bias", "gamma", "beta", "affine", "elementwise_affine"],
        instead: r#"name the norm's "result", and apply a gain and a bias with two maps, "mul" and "add""#,
    },
    Habit {
        spellings: &["dim", "dims", "axis", "normalized_shape"],
        instead: "leave it out: a layer norm works over the last dimension, and a batch norm keeps \
                  dimension 1",
    },
];

const RESULT_KEYS: &[Habit] = &[Habit {
    spellings: &["output", "out", "name"],
    instead: r#"write "result" to give the result a name that later calls can read"#,
}];

const OTHER_CALLS: &[Habit] = &[
    Habit {
        spellings: &["rms_norm"],
        instead: "PopLibs has no RMS norm, so write it as calls: a square_add with keepdims, and \
                  then the maps add, rsqrt and mul",
    },
    Habit {
        spellings: &["add", "sub", "mul", "div", "exp", "log", "sqrt", "rsqrt", "square", "cast"],
        instead: r#"write the call as "map": {"op": the function, "inputs": a list of tensors}"#,
    },
];

const TENSOR_KEYS: &[Habit] = &[Habit { spellings: &["dtype"], instead: r#"write "type""# }];

/// Why a reduction's `op` is refused, if it is one that other libraries have.
pub fn instead_of_op(op: &str) -> Option<String> {
    let habit = find(RANKINGS, op).or_else(|| find(OTHER_OPS, op))?;
    Some(format!("PopLibs' reduce has no {}; {}", excerpt(op), habit.instead))
}

/// What to write in place of a key of the object at a key path. The format has none of these keys.
pub fn instead_of_key(object: &str, key: &str) -> Option<&'static str> {
    let innermost = object.rsplit('.').next().unwrap_or_default();
    let lists: &[&[Habit]] = match innermost.split('[').next().unwrap_or_default() {
        _ if object.strip_suffix(innermost) == Some("tensors.") => &[TENSOR_KEYS],
        "" | "calls" => &[RANKINGS, OTHER_CALLS],
        "reduce" | "reduce_many" => &[REDUCE_KEYS, RESULT_KEYS],
        "conv_reduce" => &[RESULT_KEYS],
        "top_k" => &[TOP_K_KEYS, RESULT_KEYS],
        "map" => &[MAP_KEYS, RESULT_KEYS],
        "softmax" | "log_softmax" => &[SOFTMAX_KEYS, RESULT_KEYS],
        "layer_norm" | "batch_norm" => &[NORM_KEYS, RESULT_KEYS],
        "input" | "inputs" | "partials" | "keys" => &[TENSOR_KEYS],
        _ => return None,
    };
    Some(lists.iter().find_map(|habits| find(habits, key))?.instead)
}

fn find(habits: &'static [Habit], written: &str) -> Option<&'static Habit> {
    habits.iter().find(|habit| habit.spellings.iter().any(|name| same_name(name, written)))
}
