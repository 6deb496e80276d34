//! The tables of gains in `docs/advice.md`: what the search finds, beside a brute force over given
//! outputs. `cargo bench --bench advice` prints it.

use itertools::iproduct;
use json::{Value, json};
use std::time::Instant;
use tilescope::internals::advise::{Demand, Freedom, Suggestion, search};
use tilescope::internals::scenario::Workload;
use tilescope::internals::study::Study;
use tilescope::internals::words::{count, shape};

/// A name, and the shape, dimensions and operation of a half tensor that is mapped linearly.
const REDUCTIONS: [(&str, &[usize], &[usize], &str); 14] = [
    ("BERT-base, attention bias gradient", &[512, 768], &[0], "add"),
    ("BERT-base, feed-forward bias gradient", &[2048, 3072], &[0], "add"),
    ("ViT-B/16, bias gradient", &[8, 197, 768], &[0, 1], "add"),
    ("GPT-2, position embedding gradient", &[8, 1024, 768], &[0], "add"),
    ("GPT-2, layer norm", &[1024, 768], &[1], "add"),
    ("LLaMA-7B, RMS norm", &[2048, 4096], &[1], "square_add"),
    ("BERT-base, attention softmax", &[12, 128, 128], &[2], "max"),
    ("GPT-2, vocabulary softmax", &[8, 50257], &[1], "add"),
    ("ResNet-50, batch norm, NCHW", &[8, 64, 56, 56], &[0, 2, 3], "add"),
    ("ResNet-50, batch norm, NHWC", &[8, 28, 28, 512], &[0, 1, 2], "square_add"),
    ("ResNet-50, average pool, NCHW", &[8, 2048, 7, 7], &[2, 3], "add"),
    ("EfficientNet-B0, average pool, NHWC", &[32, 7, 7, 1280], &[1, 2], "add"),
    ("Stable Diffusion, group norm", &[2, 32, 10, 64, 64], &[2, 3, 4], "add"),
    ("BERT-base, gradient norm", &[768, 3072], &[0, 1], "square_add"),
];

/// A name, and the kind and shape of a layer over a half tensor that is mapped linearly.
const LAYERS: [(&str, &str, &[usize]); 12] = [
    ("GPT-2, vocabulary", "softmax", &[4, 50257]),
    ("BERT-base, attention", "softmax", &[12, 128, 128]),
    ("BERT-large, attention", "softmax", &[16, 512, 512]),
    ("ImageNet classes", "log_softmax", &[32, 1000]),
    ("LLaMA, vocabulary", "log_softmax", &[8, 32000]),
    ("GPT-2, 64 tokens", "layer_norm", &[64, 768]),
    ("GPT-2, 1,024 tokens", "layer_norm", &[1024, 768]),
    ("ViT-B/16", "layer_norm", &[8, 197, 768]),
    ("GPT-J", "layer_norm", &[512, 4096]),
    ("ResNet-50, first block", "batch_norm", &[8, 64, 56, 56]),
    ("ResNet-50, last block", "batch_norm", &[8, 512, 7, 7]),
    ("a fully connected layer", "batch_norm", &[256, 1024]),
];

fn planned(scenario: &Value) -> Option<Study> {
    Study::plan(Workload::parse(&scenario.to_string()).ok()?).ok()
}

fn net(study: &Study) -> u64 {
    study.cost.cycles().0 - study.cost.start_up().0
}

/// The least cycles over linear and cyclic outputs of many grains, and the planner's own.
fn brute_force(scenario: &Value, default: u64) -> u64 {
    let grains = (1..=16).chain([24, 32, 64, 128, 256]);
    let with_output = |(kind, grain): (&str, usize)| {
        let mut given = scenario.clone();
        let least = (kind == "linear").then_some(0);
        given["reduce"]["output_mapping"] =
            json!({"kind": kind, "grain": grain, "min_per_tile": least});
        planned(&given).as_ref().map(net)
    };
    iproduct!(["linear", "cyclic"], grains).filter_map(with_output).fold(default, u64::min)
}

fn main() {
    whole_layers();
    println!();
    single_reductions();
}

fn whole_layers() {
    println!("| Layer | Kind | Shape | Default | Drop-in | Created |");
    println!("| --- | --- | --- | --: | --: | --: |");
    let mut logs = [0.0; 2];
    let mut seconds = Vec::new();
    for (name, kind, sizes) in LAYERS {
        let study =
            planned(&json!({"version": 1, kind: {"input": {"shape": sizes, "type": "half"}}}))
                .unwrap();
        let default = net(&study);
        let start = Instant::now();
        let advice = search(&study, Freedom::default(), &mut |_| {});
        seconds.push(start.elapsed().as_secs_f64());
        let best = |list: &[Suggestion]| list.first().map_or(default, net_at_high_price);
        let figures = [best(&advice.drop_in), best(&advice.created).min(best(&advice.drop_in))];
        for (sum, figure) in logs.iter_mut().zip(figures) {
            *sum += (default as f64 / figure as f64).ln();
        }
        println!(
            "| {name} | {kind} | {} | {} | {} |",
            shape(sizes),
            count(default),
            figures.map(count).join(" | ")
        );
    }
    let means = logs.map(|sum| format!("1/{:.2}", (sum / LAYERS.len() as f64).exp()));
    println!("| Geometric mean, against the default | | | 1 | {} |", means.join(" | "));
    seconds.sort_by(f64::total_cmp);
    let (median, longest) = (seconds[LAYERS.len() / 2], seconds[LAYERS.len() - 1]);
    println!("\nA layer's search takes {median:.1} s at the median, and {longest:.1} s at most.");
}

fn net_at_high_price(suggestion: &Suggestion) -> u64 {
    suggestion.cycles_high.0 - suggestion.start_up.0
}

fn single_reductions() {
    println!("| Reduction | Shape | Dims | Op | Default | Best given output | Drop-in | Created |");
    println!("| --- | --- | --- | --- | --: | --: | --: | --: |");
    let mut logs = [0.0; 3];
    let mut lost = Vec::new();
    for (name, sizes, dims, op) in REDUCTIONS {
        let input = json!({"shape": sizes, "type": "half"});
        let scenario = json!({"version": 1, "reduce": {"input": input, "dims": dims, "op": op}});
        let study = planned(&scenario).unwrap();
        let default = net(&study);
        let advice = search(&study, Freedom::default(), &mut |_| {});
        let best = |list: &[Suggestion]| list.first().map_or(default, net_at_high_price);
        let given = brute_force(&scenario, default);
        let drop_in = best(&advice.drop_in);
        let figures = [given, drop_in, best(&advice.created).min(drop_in)];
        for (sum, figure) in logs.iter_mut().zip(figures) {
            *sum += (default as f64 / figure as f64).ln();
        }
        let is_copy = |it: &Suggestion| it.changes.demand() == Demand::Copy;
        let in_place =
            advice.drop_in.iter().find(|it| !is_copy(it)).map_or(default, net_at_high_price);
        // A gain within the model's error is not offered, so it is no loss.
        let is_clearly_beaten = |cycles: u64| 16 * cycles.saturating_sub(given) > cycles;
        if is_clearly_beaten(in_place) {
            lost.push(name);
        }
        let copies = advice.drop_in.first().is_some_and(is_copy);
        let [given, mut drop_in, created] = figures.map(count);
        drop_in += if copies { " (copy)" } else { "" };
        let layer = format!("{name} | {} | {} | {op}", shape(sizes), shape(dims));
        println!("| {layer} | {} | {given} | {drop_in} | {created} |", count(default));
    }
    let means = logs.map(|sum| format!("1/{:.2}", (sum / REDUCTIONS.len() as f64).exp()));
    println!("| Geometric mean, against the default | | | | 1 | {} |", means.join(" | "));
    assert!(lost.is_empty(), "the brute force beat the search on {lost:?}");
}
