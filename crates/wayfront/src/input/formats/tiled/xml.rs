//! XML elements whose errors point into their file.

use std::path::Path;
use std::str::FromStr;

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::Value;

use crate::base::error::Error;
use crate::input::formats::context::MapContext;
use crate::input::source::Source;
use crate::input::text::{quote, split_raw_lines};

/// The most nodes in one file, which bounds the memory of its tree.
const MAX_NODE_COUNT: u32 = 1 << 24;

/// Custom properties by name.
pub(super) type Properties = serde_json::Map<String, Value>;

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    source: &'a Source<'a>,
    /// The byte offset of the XML document in `source`.
    offset: usize,
}

/// Parses `text`, a slice of `source`, and passes its root element to `visit`.
pub(super) fn parse_xml<T>(
    source: &Source,
    text: &str,
    visit: impl FnOnce(Element) -> Result<T, Error>,
) -> Result<T, Error> {
    let (text, options) = (
        text.trim_start(),
        ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODE_COUNT, ..ParsingOptions::default() },
    );
    let document = Document::parse_with_options(text, options).map_err(|error| {
        let line = split_raw_lines(text).nth(error.pos().row as usize - 1).unwrap_or(text);
        let index = line.char_indices().nth(error.pos().col as usize - 1).map_or(line.len(), |(index, _)| index);
        source.point(&line[index..index], Error::new(format!("invalid XML: {error}")).with_source(error))
    })?;
    visit(Element { node: document.root_element(), source, offset: source.span(text).start })
}

impl<'a> Element<'a> {
    pub fn tag(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or("")
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    pub fn find_children(self, tag: &str) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.tag() == tag)
    }

    pub fn get_attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name)
    }

    /// Returns the `class` attribute, which most versions of Tiled call `type`.
    pub fn get_class(self) -> Option<&'a str> {
        ["class", "type"].into_iter().find_map(|name| self.get_attribute(name).filter(|class| !class.is_empty()))
    }

    pub fn parse_number<T: FromStr>(self, name: &str) -> Result<Option<T>, Error> {
        let make_error =
            |value| self.point(Error::new(format!("invalid number {} in the attribute `{name}`", quote(value))));
        self.get_attribute(name).map(|value| value.trim().parse().map_err(|_| make_error(value))).transpose()
    }

    pub fn require_number<T: FromStr>(self, name: &str) -> Result<T, Error> {
        self.parse_number(name)?
            .ok_or_else(|| self.point(Error::new(format!("<{}> has no attribute `{name}`", self.tag()))))
    }

    /// A value that is valid JSON is read as that, whatever its type in Tiled, so that a string can hold a list.
    pub fn read_properties(self) -> Properties {
        let properties = self.find_children("properties").flat_map(|properties| properties.find_children("property"));
        let read_property = |property: Self| {
            let text = property.get_attribute("value").unwrap_or(property.text());
            Some((
                property.get_attribute("name")?.to_owned(),
                serde_json::from_str(text).unwrap_or_else(|_| text.into()),
            ))
        };
        properties.filter_map(read_property).collect()
    }

    /// Reads the XML file at `path`, which this element names, and passes its root element to `visit`.
    pub fn read_linked_file<T>(
        self,
        path: &Path,
        context: &mut MapContext,
        visit: impl FnOnce(Element, &mut MapContext) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let bytes = context.read_file(path).map_err(|error| self.point(error))?;
        let source = Source::decode(&bytes, path.to_string_lossy())?;
        if source.text.trim_start().starts_with('{') {
            return Err(
                self.point(Error::new("this file is JSON, which is not supported").help("save it as .tsx or .tx"))
            );
        }
        parse_xml(&source, &source.text, |root| visit(root, context))
    }

    pub fn point(self, error: Error) -> Error {
        let range = self.node.range();
        self.source.point_at(self.offset + range.start..self.offset + range.end, error.without_key_path())
    }
}
