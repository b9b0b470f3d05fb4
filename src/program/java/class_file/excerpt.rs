//! Cuts one part out of a class file, as a class file of its own with only the constants that it
//! needs. The parser reads all or nothing, and a program uses few of a JDK class's methods.

use rustc_hash::FxHashMap;

use super::Part;
use super::contents::{Contents, HEADER_BYTES, Reader, is_wide};

const LDC: u8 = 0x12;
const IINC: u8 = 0x84;
const TABLE_SWITCH: u8 = 0xAA;
const LOOKUP_SWITCH: u8 = 0xAB;
const WIDE: u8 = 0xC4;

/// What a pair of bytes in a row of a table is.
#[derive(Clone, Copy)]
enum Column {
    Number,
    Constant,
}

use Column::{Constant, Number};

struct Excerpt<'a> {
    bytes: &'a [u8],
    contents: &'a Contents,
    /// The new index of each constant that has been copied.
    indices: FxHashMap<u16, u16>,
    last_index: u16,
    pool: Vec<u8>,
    /// All that follows the pool.
    body: Vec<u8>,
}

/// It has only the attributes that are of use. None, if it takes the whole file to understand it.
pub(super) fn excerpt(bytes: &[u8], contents: &Contents, part: Part) -> Option<Vec<u8>> {
    let (indices, last_index, pool, body) = Default::default();
    let mut out = Excerpt { bytes, contents, indices, last_index, pool, body };
    let this = out.constant(contents.this)?;
    // No flags, no superclass and no interfaces.
    out.shorts(&[0, this, 0, 0]);
    let from = |start: u32| Reader(&bytes[start as usize..]);
    match part {
        Part::File => return None,
        Part::Class => {
            out.shorts(&[0, 0]);
            out.attributes(&mut from(contents.attributes))?;
        }
        Part::Field(at) => {
            out.only_member(&mut from(contents.fields[at]))?;
            out.shorts(&[0, 0]);
        }
        Part::Method(at) => {
            out.shorts(&[0]);
            out.only_member(&mut from(contents.methods[at]))?;
            out.shorts(&[0]);
        }
    }
    let count = (out.last_index + 1).to_be_bytes();
    Some([&bytes[..HEADER_BYTES], &count, &out.pool, &out.body].concat())
}

fn instruction_length(code: &[u8], at: usize) -> Option<usize> {
    let aligned = (at + 1).next_multiple_of(4);
    let operand = |nth: usize| Reader(code.get(aligned + 4 * nth..)?).word();
    Some(match code[at] {
        0x10 | LDC | 0x15..=0x19 | 0x36..=0x3A | 0xA9 | 0xBC => 2,
        0x11 | 0x13 | 0x14 | IINC | 0x99..=0xA8 | 0xB2..=0xB8 | 0xBB | 0xBD => 3,
        0xC0 | 0xC1 | 0xC6 | 0xC7 => 3,
        WIDE if *code.get(at + 1)? == IINC => 6,
        WIDE | 0xC5 => 4,
        0xB9 | 0xBA | 0xC8 | 0xC9 => 5,
        TABLE_SWITCH => aligned - at + 16 + 4 * operand(2)?.wrapping_sub(operand(1)?) as usize,
        LOOKUP_SWITCH => aligned - at + 8 + 8 * operand(1)? as usize,
        _ => 1,
    })
}

impl Excerpt<'_> {
    fn shorts(&mut self, all: &[u16]) {
        self.body.extend(all.iter().flat_map(|short| short.to_be_bytes()));
    }

    /// Copies it, with those that it refers to, and gives its new index.
    fn constant(&mut self, index: u16) -> Option<u16> {
        if let Some(&known) = self.indices.get(&index).or((index == 0).then_some(&0)) {
            return Some(known);
        }
        let constant = self.contents.constant(self.bytes, index)?;
        let (tag, mut content) = (constant[0], Reader(&constant[1..]));
        let count = match tag {
            ..=6 => 0,
            7 | 8 => 1,
            9..=12 => 2,
            // Those of handles and of `invokedynamic`.
            _ => return None,
        };
        let mut referred = [0; 2];
        for index in &mut referred[..count] {
            *index = self.constant(content.short()?)?;
        }
        self.pool.push(tag);
        self.pool.extend(referred[..count].iter().flat_map(|index| index.to_be_bytes()));
        self.pool.extend_from_slice(content.0);
        let new_index = self.last_index + 1;
        self.last_index = new_index + u16::from(is_wide(tag));
        self.indices.insert(index, new_index);
        Some(new_index)
    }

    fn row(&mut self, reader: &mut Reader, columns: &[Column]) -> Option<()> {
        for column in columns {
            let short = match (column, reader.short()?) {
                (Constant, index) => self.constant(index)?,
                (Number, number) => number,
            };
            self.shorts(&[short]);
        }
        Some(())
    }

    fn table(&mut self, reader: &mut Reader, columns: &[Column]) -> Option<()> {
        let rows = reader.short()?;
        self.shorts(&[rows]);
        (0..rows).try_for_each(|_| self.row(reader, columns))
    }

    fn only_member(&mut self, reader: &mut Reader) -> Option<()> {
        self.shorts(&[1]);
        self.row(reader, &[Number, Constant, Constant])?;
        self.attributes(reader)
    }

    fn attributes(&mut self, reader: &mut Reader) -> Option<()> {
        let (count_at, mut count) = (self.body.len(), 0_u16);
        self.shorts(&[0]);
        for _ in 0..reader.short()? {
            let (name, content) = (reader.short()?, &mut Reader(reader.counted()?));
            let start = self.body.len();
            self.body.extend([0; 6]);
            match self.contents.text(self.bytes, name)? {
                b"Code" => self.code(content)?,
                b"ConstantValue" | b"SourceFile" => self.row(content, &[Constant])?,
                b"InnerClasses" => self.table(content, &[Constant, Constant, Constant, Number])?,
                b"LocalVariableTable" => {
                    self.table(content, &[Number, Number, Constant, Constant, Number])?
                }
                _ => {
                    self.body.truncate(start);
                    continue;
                }
            }
            let (name, length) = (self.constant(name)?, (self.body.len() - start - 6) as u32);
            self.body[start..][..2].copy_from_slice(&name.to_be_bytes());
            self.body[start + 2..][..4].copy_from_slice(&length.to_be_bytes());
            count += 1;
        }
        self.body[count_at..][..2].copy_from_slice(&count.to_be_bytes());
        Some(())
    }

    fn code(&mut self, reader: &mut Reader) -> Option<()> {
        self.row(reader, &[Number, Number])?;
        let (code, mut at) = (reader.counted()?, 0);
        self.body.extend((code.len() as u32).to_be_bytes());
        while at < code.len() {
            let (instruction, opcode) =
                (code[at..].get(..instruction_length(code, at)?)?, code[at]);
            let mut operands = Reader(&instruction[1..]);
            self.body.push(opcode);
            match opcode {
                LDC => {
                    let index = self.constant(operands.take(1)?[0].into())?;
                    self.body.push(index.try_into().ok()?);
                }
                0x13 | 0x14 | 0xB2..=0xBB | 0xBD | 0xC0 | 0xC1 | 0xC5 => {
                    self.row(&mut operands, &[Constant])?
                }
                _ => {}
            }
            self.body.extend_from_slice(operands.0);
            at += instruction.len();
        }
        self.table(reader, &[Number, Number, Number, Constant])?;
        self.attributes(reader)
    }
}
