//! The `&…;` escapes of XML, which GML uses too.

use std::borrow::Cow;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::attributes::Attribute;

/// GML's names for the characters from 160 on, which are those of ISO 8859-1.
const LATIN: &str = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg \
    macr deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 \
    iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave \
    Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc \
    Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc \
    euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave \
    uacute ucirc uuml yacute thorn yuml";

/// The longest name or number between `&` and `;`.
const MAX_NAME: usize = 10;

/// `text` without markup, quotes, tabs or line breaks.
pub(crate) fn escape(text: &str) -> Cow<'_, str> {
    Attribute::from(("", text)).value
}

/// `text` with its escapes resolved. An `&` that starts none stays.
pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    let Some((start, rest)) = text.split_once('&') else { return text.into() };
    let mut plain = start.to_owned();
    for part in rest.split('&') {
        let escape = part.split_once(';').filter(|(name, _)| name.len() <= MAX_NAME);
        let (first, rest) =
            escape.and_then(|(name, rest)| Some((character(name)?, rest))).unwrap_or(('&', part));
        plain.push(first);
        plain.push_str(rest);
    }
    plain.into()
}

/// The character of `&name;`.
pub(super) fn character(name: &str) -> Option<char> {
    let code = match (name.strip_prefix("#x"), name.strip_prefix('#'), resolve_xml_entity(name)) {
        (Some(hex), ..) => u32::from_str_radix(hex, 16).ok()?,
        (_, Some(decimal), _) => decimal.parse().ok()?,
        (.., Some(predefined)) => return predefined.chars().next(),
        _ => 160 + LATIN.split(' ').position(|latin| latin == name)? as u32,
    };
    char::from_u32(code)
}
