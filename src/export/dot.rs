//! The dataflow as Graphviz DOT.

use crate::study::Study;
use crate::words::printable;

/// Graphviz reads backslashes as escapes and ampersands as entities, even within quotes.
fn quoted(lines: &[&str]) -> String {
    let escape = |line: &&str| {
        printable(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
    };
    format!("\"{}\"", lines.iter().map(escape).collect::<Vec<_>>().join("\\n"))
}

pub fn dot(study: &Study) -> String {
    let (flow, description) = (study.flow(), study.scenario.describe());
    let legend = "Solid edges are bytes exchanged; dashed edges stay on their tile.";
    let heading: Vec<_> =
        study.scenario.title.as_deref().into_iter().chain([description.as_str(), legend]).collect();
    let mut lines = vec![
        format!(
            "graph [rankdir=LR, labelloc=t, fontname=Helvetica, ranksep=1.2, label={}];",
            quoted(&heading)
        ),
        "node [shape=box, style=rounded, fontname=Helvetica];".into(),
        "edge [fontname=Helvetica, fontsize=10];".into(),
    ];
    let heaviest = flow
        .levels
        .iter()
        .flat_map(|level| &level.edges)
        .map(|edge| edge.bytes.0)
        .max()
        .unwrap_or(1);
    for (at, level) in flow.levels.iter().enumerate() {
        lines.push(format!("subgraph cluster_{at} {{"));
        lines.push(format!("  label={};", quoted(&[&level.title, &level.caption()])));
        for (index, node) in level.nodes.iter().enumerate() {
            lines.push(format!(
                "  n{at}_{index} [label={}];",
                quoted(&[&node.label(), &node.bytes.short()])
            ));
        }
        lines.push("}".into());
        for edge in &level.edges {
            let width = 0.5 + 4.0 * (edge.bytes.0 as f64 / heaviest as f64).sqrt();
            let style = if edge.exchanged { "solid" } else { "dashed" };
            let label = quoted(&[&edge.bytes.short()]);
            lines.push(format!(
                "n{}_{} -> n{at}_{} [label={label}, penwidth={width:.1}, style={style}];",
                at - 1,
                edge.from,
                edge.to
            ));
        }
    }
    format!("digraph plan {{\n  {}\n}}\n", lines.join("\n  "))
}
