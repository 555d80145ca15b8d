//! A walk through XML, by names without their prefixes.

use super::damaged;
use crate::Result;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::borrow::Cow;
use std::str::FromStr;

pub(super) enum Node<'a> {
    Open(&'a str, Attributes<'a>),
    Text(&'a str),
    Close(&'a str),
}

#[derive(Clone, Copy)]
pub(super) struct Attributes<'a>(&'a BytesStart<'a>);

impl<'a> Attributes<'a> {
    /// The first attribute of that name.
    pub fn get(self, name: &str) -> Option<Cow<'a, str>> {
        let mut all = self.0.attributes();
        let found = all
            .with_checks(false)
            .flatten()
            .find(|attribute| attribute.key.local_name().as_ref() == name)?;
        found.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    pub fn parse<T: FromStr>(self, name: &str) -> Option<T> {
        self.get(name)?.trim().parse().ok()
    }

    pub fn is(self, name: &str, value: &str) -> bool {
        self.get(name).is_some_and(|given| given == value)
    }

    pub fn is_true(self, name: &str) -> bool {
        self.get(name)
            .is_some_and(|given| given == "1" || given == "true")
    }
}

/// An empty element is opened and closed like any other.
pub(super) fn walk(xml: &[u8], mut visit: impl FnMut(Node) -> Result<()>) -> Result<()> {
    let text = String::from_utf8_lossy(xml);
    let mut reader = Reader::from_str(&text);
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(start) => {
                let name = start.local_name().into_inner();
                visit(Node::Open(name, Attributes(&start)))?;
            }
            Event::End(end) => visit(Node::Close(end.local_name().into_inner()))?,
            Event::Text(text) => visit(Node::Text(&text.xml10_content()))?,
            Event::CData(text) => visit(Node::Text(&text.xml10_content()))?,
            Event::GeneralRef(entity) => {
                let text = match entity.resolve_char_ref().map_err(damaged)? {
                    Some(character) => character.to_string(),
                    None => resolve_xml_entity(&entity).unwrap_or_default().to_owned(),
                };
                visit(Node::Text(&text))?;
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}
