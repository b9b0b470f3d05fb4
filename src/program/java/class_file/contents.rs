//! Where things are in a class file, by chapter 4 of the virtual machine's specification.

use crate::program::java::class::{Field, Flags, Method, Name};

pub(super) const UTF8: u8 = 1;
/// The magic number and the version.
pub(super) const HEADER_BYTES: usize = 8;

/// Gives None at the end of the bytes.
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn short(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes(*self.take(2)?.first_chunk()?))
    }

    pub fn word(&mut self) -> Option<u32> {
        Some(u32::from_be_bytes(*self.take(4)?.first_chunk()?))
    }

    /// The bytes that follow their count.
    pub fn counted(&mut self) -> Option<&'a [u8]> {
        let count = self.word()?;
        self.take(count as usize)
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.short()?).map(|_| item(self)).collect()
    }
}

/// What a class declares, which is read without parsing any attribute.
pub(in crate::program::java) struct Declarations {
    pub name: Name,
    pub flags: Flags,
    pub superclass: Option<Name>,
    pub interfaces: Vec<Name>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
}

/// Offsets into the file.
#[derive(Default)]
pub(super) struct Contents {
    /// Of each constant's tag, unless its index is one that cannot be used.
    pub constants: Vec<Option<u32>>,
    pub fields: Vec<u32>,
    pub methods: Vec<u32>,
    /// Of the class's attributes.
    pub attributes: u32,
    /// The index of the constant that is the class itself.
    pub this: u16,
}

pub(super) fn is_wide(tag: u8) -> bool {
    matches!(tag, 5 | 6)
}

/// The constant with which some bytes begin, tag and all.
fn first_constant(bytes: &[u8]) -> Option<&[u8]> {
    let length = match *bytes.first()? {
        UTF8 => 3 + usize::from(Reader(&bytes[1..]).short()?),
        7 | 8 | 16 | 19 | 20 => 3,
        15 => 4,
        tag if is_wide(tag) => 9,
        _ => 5,
    };
    bytes.get(..length)
}

impl Contents {
    /// None, if the file is damaged.
    pub fn read(bytes: &[u8]) -> Option<(Self, Declarations)> {
        let mut reader = Reader(bytes.get(HEADER_BYTES..)?);
        let offset = |reader: &Reader| (bytes.len() - reader.0.len()) as u32;
        let (count, mut contents) = (usize::from(reader.short()?), Self::default());
        contents.constants.reserve(count);
        contents.constants.push(None);
        while contents.constants.len() < count {
            let constant = first_constant(reader.0)?;
            contents.constants.push(Some(offset(&reader)));
            contents.constants.extend(is_wide(constant[0]).then_some(None));
            reader.take(constant.len())?;
        }
        let class =
            |index| contents.name(bytes, Reader(&contents.constant(bytes, index)?[1..]).short()?);
        let (flags, this, superclass) = (Flags(reader.short()?), reader.short()?, reader.short()?);
        let superclass = if superclass == 0 { None } else { Some(class(superclass)?) };
        let (name, interfaces) = (class(this)?, reader.list(|reader| class(reader.short()?))?);
        let member = |reader: &mut Reader| {
            let (start, flags) = (offset(reader), reader.short()?);
            let name = contents.name(bytes, reader.short()?)?;
            let descriptor = contents.name(bytes, reader.short()?)?;
            reader.list(|reader| reader.short().and_then(|_| reader.counted()).map(drop))?;
            Some((start, Field { flags: Flags(flags), name, descriptor }))
        };
        // A method is laid out as a field is.
        let method = |reader: &mut Reader| {
            let (start, Field { flags, name, descriptor }) = member(reader)?;
            Some((start, Method { flags, name, descriptor, made: None }))
        };
        let (field_starts, fields) = reader.list(member)?.into_iter().unzip();
        let (method_starts, methods) = reader.list(method)?.into_iter().unzip();
        (contents.fields, contents.methods) = (field_starts, method_starts);
        (contents.attributes, contents.this) = (offset(&reader), this);
        Some((contents, Declarations { name, flags, superclass, interfaces, fields, methods }))
    }

    pub fn constant<'a>(&self, bytes: &'a [u8], index: u16) -> Option<&'a [u8]> {
        first_constant(&bytes[(*self.constants.get(usize::from(index))?)? as usize..])
    }

    pub fn text<'a>(&self, bytes: &'a [u8], index: u16) -> Option<&'a [u8]> {
        self.constant(bytes, index).filter(|constant| constant[0] == UTF8).map(|text| &text[3..])
    }

    pub fn name(&self, bytes: &[u8], index: u16) -> Option<Name> {
        let text = self.text(bytes, index)?;
        Some(cesu8::from_java_cesu8(text).unwrap_or_else(|_| String::from_utf8_lossy(text)).into())
    }
}
