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
        instead: r#"write "op": "square_add", and take the square root afterwards"#,
    },
    Habit { spellings: &["amax"], instead: r#"write "op": "max""# },
    Habit { spellings: &["amin"], instead: r#"write "op": "min""# },
];

const REDUCE_KEYS: &[Habit] = &[
    Habit {
        spellings: &["keepdims", "keepdim"],
        instead: "leave it out: PopLibs drops the reduced dimensions, and putting them back with \
                  size 1 is a reshape, which moves nothing",
    },
    Habit {
        spellings: &["axis", "axes", "dim", "dimensions"],
        instead: r#"write "dims" with a list, such as "dims": [-1]"#,
    },
    Habit { spellings: &["dtype"], instead: r#"write "output_type""# },
    Habit {
        spellings: &["output", "out", "name", "result"],
        instead: "leave it out: results have no names, as one cannot be the input of a later call",
    },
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

const TENSOR_KEYS: &[Habit] = &[Habit { spellings: &["dtype"], instead: r#"write "type""# }];

/// Why a reduction's `op` is refused, if it is one that other libraries have.
pub fn instead_of_op(op: &str) -> Option<String> {
    let habit = find(RANKINGS, op).or_else(|| find(OTHER_OPS, op))?;
    Some(format!("PopLibs' reduce has no {}; {}", excerpt(op), habit.instead))
}

/// What to write in place of a key of the object at a key path. The format has none of these keys.
pub fn instead_of_key(object: &str, key: &str) -> Option<&'static str> {
    let innermost = object.rsplit('.').next().unwrap_or_default();
    let habits = match innermost.split('[').next().unwrap_or_default() {
        _ if object.strip_suffix(innermost) == Some("tensors.") => TENSOR_KEYS,
        "" | "calls" => RANKINGS,
        "reduce" | "reduce_many" => REDUCE_KEYS,
        "top_k" => TOP_K_KEYS,
        "input" | "partials" | "keys" => TENSOR_KEYS,
        _ => return None,
    };
    Some(find(habits, key)?.instead)
}

fn find(habits: &'static [Habit], written: &str) -> Option<&'static Habit> {
    habits.iter().find(|habit| habit.spellings.iter().any(|name| same_name(name, written)))
}
