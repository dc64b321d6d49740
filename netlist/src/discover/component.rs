//! What Vivado says of an IP in IP-XACT: `component.xml` of a packaged one, and `<name>.xml` beside an `.xci`.

use std::path::{Path, PathBuf};

use roxmltree::{Document, Node};

use crate::error::File;

pub(super) const FILE: &str = "component.xml";

#[derive(Default)]
pub(crate) struct Component {
    pub top: Option<String>,
    /// The files that synthesis reads.
    pub files: Vec<PathBuf>,
    /// Each port's name, and its direction as `in`, `out` or `inout`.
    pub ports: Vec<(String, String)>,
}

impl Component {
    /// A description only adds to what the Verilog says, so one that cannot be read says nothing.
    pub fn read(path: &Path) -> Self {
        let Ok(file) = File::read(path) else { return Self::default() };
        let Ok(document) = Document::parse(&file.text) else { return Self::default() };
        let root = document.root();
        let for_synthesis = |node: &Node| text(*node, "name").is_some_and(|name| name.contains("synthesis"));
        let files = all(root, "fileSet").filter(for_synthesis).flat_map(|set| all(set, "file"));
        let port = |port| Some((text(port, "name")?.to_owned(), text(port, "direction")?.to_owned()));
        let viewed = all(root, "view").filter(for_synthesis).filter_map(|view| text(view, "modelName"));
        Self {
            top: viewed.last().or_else(|| all(root, "kernel").next()?.attribute("name")).map(str::to_owned),
            files: files.filter_map(|file| Some(path.with_file_name(text(file, "name")?))).collect(),
            ports: all(root, "port").filter_map(port).collect(),
        }
    }

    /// The description that the file at `path` is or has, if any.
    pub fn of(path: &Path) -> Option<Self> {
        let is_core = path.extension().is_some_and(|extension| extension == "xci");
        (is_core || path.ends_with(FILE)).then(|| Self::read(&path.with_extension("xml")))
    }
}

fn all<'a, 'input>(node: Node<'a, 'input>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'input>> {
    node.descendants().filter(move |node| node.tag_name().name() == tag)
}

fn text<'a>(node: Node<'a, '_>, tag: &'static str) -> Option<&'a str> {
    Some(all(node, tag).next()?.text()?.trim())
}
