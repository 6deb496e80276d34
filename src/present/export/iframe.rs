//! The markup that puts a figure in someone else's page.

/// A phone's figure is stacked, so it is given more height.
const STYLE: &str =
    "max-width:100%;height:clamp(480px,1000px - 100vw,640px);border:1px solid #8886";

/// `address` is that of the embedded figure, and `title` names it to a screen reader.
pub fn iframe(address: &str, title: &str) -> String {
    let [address, title] = [address, title].map(attribute_text);
    format!(
        r#"<iframe src="{address}" title="{title}" width="760" height="480" loading="lazy" style="{STYLE}"></iframe>"#
    )
}

fn attribute_text(text: &str) -> String {
    let text = crate::core::words::printable(text);
    text.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_stays_text() {
        let markup = iframe("https://example.org/?embed#v1.x", "\"><b>Q & A\n");
        assert!(markup.contains(r#" title="&quot;&gt;&lt;b&gt;Q &amp; A " "#), "{markup}");
    }
}
