//! Mulan's XML file, which names the columns that are labels. A label within another is its child.

use eciton_data::{DataError, limits, refuse};
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use crate::input::Lines;
use crate::{Input, Options};

/// A label's name, and the place of its parent among those before it.
pub(super) type Label = (String, Option<usize>);

fn name(tag: &BytesStart<'_>) -> Result<String, quick_xml::Error> {
    let name =
        tag.try_get_attribute("name")?.map(|name| name.normalized_value(XmlVersion::Implicit1_0).map(String::from));
    Ok(name.transpose()?.unwrap_or_default())
}

pub(super) fn read(input: &Input, options: &Options) -> Result<Vec<Label>, DataError> {
    let (mut lines, mut text) = (Lines::of(input, options)?, String::new());
    while let Some((number, line)) = lines.next()? {
        text.extend([line, "\n"]);
        if text.len() > limits::LINE_BYTES {
            return Err(DataError::at(number, format!("longer than {} MiB, the limit", limits::LINE_BYTES >> 20)));
        }
    }
    let (mut xml, mut labels, mut open) = (quick_xml::Reader::from_str(&text), Vec::new(), Vec::new());
    xml.config_mut().expand_empty_elements = true;
    loop {
        let event = xml.read_event();
        let at = |cause: String| {
            let before = &text.as_bytes()[..text.len().min(xml.buffer_position() as usize)];
            DataError::at(memchr::memchr_iter(b'\n', before).count() as u64 + 1, cause)
        };
        match event.map_err(|error| at(error.to_string()))? {
            Event::Start(tag) if tag.local_name().as_ref() == "label" => {
                let name = name(&tag).map_err(|error| at(error.to_string()))?;
                if name.is_empty() {
                    return Err(at("a label has no `name`".into()));
                }
                labels.push((name, open.last().copied()));
                open.push(labels.len() - 1);
            }
            Event::End(tag) if tag.local_name().as_ref() == "label" => _ = open.pop(),
            Event::End(tag) if tag.local_name().as_ref() == "labels" => return Ok(labels),
            Event::Eof => refuse!("it has no whole `<labels>` element, as Mulan's file of labels has"),
            _ => {}
        }
    }
}
