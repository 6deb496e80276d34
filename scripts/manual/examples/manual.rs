//! Writes the README, `docs/` and the changelog as web pages. Trunk runs it after each build of the site.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

const TEMPLATE: &str = include_str!("../page.html");
/// The repository's files that the site has at its top.
const SITE_FILES: [&str; 3] = ["LICENSE", "OFL.txt", "scenario.schema.json"];

struct Page {
    /// The name of the HTML file that the page is written to.
    file_name: String,
    title: String,
    markdown: String,
}

/// A line of the navigation menu.
enum MenuEntry {
    Heading(String),
    Link { file_name: String, label: String },
}

fn main() -> Result<(), Box<dyn Error>> {
    let site = std::env::var_os("TRUNK_STAGING_DIR").ok_or("TRUNK_STAGING_DIR names no folder")?;
    let manual = Path::new(&site).join("manual");
    fs::create_dir_all(manual.join("pictures"))?;
    for picture in files_in("docs/pictures")? {
        fs::copy(&picture, manual.join(picture.strip_prefix("docs")?))?;
    }

    let mut sources = vec![PathBuf::from("README.md")];
    sources.extend(files_in("docs")?);
    sources.push("CHANGELOG.md".into());
    let pages = sources.iter().map(|path| Page::read(path)).collect::<Result<Vec<_>, _>>()?;
    let menu = menu(&pages[0], &pages)?;
    if let Some(page) = pages.iter().find(|page| !menu.iter().any(|entry| entry.leads_to(page))) {
        return Err(format!("the README's section \"Manual\" does not list {}", page.title).into());
    }

    for page in &pages {
        let contents: String = menu.iter().map(|entry| entry.html(page)).collect();
        let text = TEMPLATE
            .replace("{title}", &page.title)
            .replace("{contents}", &contents)
            .replace("{body}", &page.body(&pages));
        fs::write(manual.join(&page.file_name), text)?;
    }
    Ok(())
}

fn files_in(folder: &str) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        files.push(entry?.path());
    }
    files.retain(|path| path.is_file());
    files.sort();
    Ok(files)
}

/// The menu is the README itself, and then the headings and links of its section "Manual".
fn menu(readme: &Page, pages: &[Page]) -> Result<Vec<MenuEntry>, &'static str> {
    let (_, from_manual) =
        readme.markdown.split_once("\n## Manual").ok_or("the README has no section \"Manual\"")?;
    let events: Vec<_> = Parser::new_ext(from_manual, Options::ENABLE_TABLES).collect();
    let overview = MenuEntry::Link { file_name: "index.html".into(), label: "Overview".into() };
    let mut menu = vec![overview];
    for pair in events.windows(2) {
        let [Event::Start(tag), Event::Text(text)] = pair else { continue };
        match tag {
            Tag::Heading { level: HeadingLevel::H2, .. } => break,
            Tag::Heading { .. } => menu.push(MenuEntry::Heading(text.to_string())),
            Tag::Link { dest_url, .. } => {
                let Some(file_name) = published(dest_url, pages) else { continue };
                menu.push(MenuEntry::Link { file_name, label: text.to_string() });
            }
            _ => {}
        }
    }
    Ok(menu)
}

impl MenuEntry {
    fn leads_to(&self, page: &Page) -> bool {
        matches!(self, Self::Link { file_name, .. } if *file_name == page.file_name)
    }

    fn html(&self, shown: &Page) -> String {
        match self {
            Self::Heading(text) => format!("<p>{text}</p>"),
            Self::Link { file_name, label } => {
                let current = if self.leads_to(shown) { r#" aria-current="page""# } else { "" };
                format!(r#"<a href="{file_name}"{current}>{label}</a>"#)
            }
        }
    }
}

impl Page {
    fn read(path: &Path) -> std::io::Result<Self> {
        let markdown = fs::read_to_string(path)?;
        let file_name = page_name(&path.to_string_lossy());
        let heading = markdown.lines().next().unwrap_or_default().trim_start_matches("# ");
        let title = if file_name == "index.html" { "Overview" } else { heading }.to_owned();
        Ok(Self { file_name, title, markdown })
    }

    fn body(&self, pages: &[Page]) -> String {
        let mut events: Vec<_> = Parser::new_ext(&self.markdown, Options::ENABLE_TABLES).collect();
        for index in 0..events.len() {
            let Some((event, later)) = events[index..].split_first_mut() else { break };
            match event {
                Event::Start(Tag::Heading { id, .. }) => *id = Some(anchor(later).into()),
                Event::Start(Tag::Image { dest_url, .. }) => {
                    *dest_url = dest_url.trim_start_matches("docs/").to_owned().into();
                }
                Event::Start(Tag::Link { dest_url, .. }) => match published(dest_url, pages) {
                    Some(address) => *dest_url = address.into(),
                    // An anchor with no address is plain text.
                    None => *event = Event::InlineHtml("<a>".into()),
                },
                _ => {}
            }
        }
        let mut body = String::new();
        html::push_html(&mut body, events.into_iter());
        body
    }
}

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn page_name(path: &str) -> String {
    match path.trim_start_matches("../") {
        "README.md" => "index.html".into(),
        path => base_name(path).replace(".md", ".html"),
    }
}

/// Where a link leads on the site. It is `None` for a file that only the repository has.
fn published(link: &str, pages: &[Page]) -> Option<String> {
    let (path, fragment) = link.split_at(link.find('#').unwrap_or(link.len()));
    if path.is_empty() || path.contains("://") {
        return Some(link.to_owned());
    }
    if SITE_FILES.contains(&base_name(path)) {
        return Some(format!("../{}", base_name(path)));
    }
    let name = page_name(path);
    pages.iter().any(|page| page.file_name == name).then(|| name + fragment)
}

/// A heading's name as GitHub makes it, so that the same links work in both places.
fn anchor(from_heading: &[Event]) -> String {
    let mut words = String::new();
    for event in from_heading {
        match event {
            Event::Text(text) | Event::Code(text) => words += text,
            Event::End(TagEnd::Heading(_)) => break,
            _ => {}
        }
    }
    words.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
    words.to_lowercase().replace(' ', "-")
}
