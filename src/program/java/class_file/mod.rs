//! A class file, which is parsed as a whole or a part at a time.

mod annotations;
mod contents;
mod dynamic_constants;
mod excerpt;

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use cafebabe::ClassFile as Tree;
use cafebabe::attributes::{AttributeData, AttributeInfo};
pub(super) use contents::Declarations;
use contents::{Contents, Reader};

/// A member's flags, name and descriptor.
const MEMBER_HEADER_BYTES: u32 = 6;

self_cell::self_cell!(
    struct Parsed {
        owner: Rc<Vec<u8>>,
        #[not_covariant]
        dependent: Tree,
    }
);

#[derive(Clone, Copy)]
pub(super) enum Part {
    /// The class with all its attributes, and with only those that say how it was declared.
    File,
    Class,
    Field(usize),
    Method(usize),
}

pub(super) struct ClassFile {
    pub bytes: Rc<Vec<u8>>,
    /// The bits of the floats that stand for its dynamic constants.
    pub disguised: Vec<u32>,
    contents: Contents,
    whole: OnceCell<Parsed>,
    /// Of the class, then of each field, then of each method.
    excerpts: Vec<OnceCell<Option<Parsed>>>,
}

fn parse(bytes: Rc<Vec<u8>>) -> Result<Parsed, String> {
    let parse = || Parsed::try_new(bytes, |bytes| cafebabe::parse_class(bytes));
    let parsed = catch_unwind(AssertUnwindSafe(parse)).map_err(|_| "it cannot be parsed")?;
    parsed.map_err(|error| error.to_string())
}

impl ClassFile {
    /// Unless it `is_lazy`, any damage shows at once. The error says what it is.
    pub fn new(mut bytes: Vec<u8>, is_lazy: bool) -> Result<(Self, Declarations), String> {
        let Some((contents, declarations)) = Contents::read(&bytes) else {
            return Err(parse(bytes.into()).err().unwrap_or_else(|| "it is cut short".to_owned()));
        };
        let disguised = dynamic_constants::disguise(&mut bytes, &contents);
        let bytes = Rc::new(bytes);
        let whole = if is_lazy { OnceCell::new() } else { parse(Rc::clone(&bytes))?.into() };
        let parts = 1 + contents.fields.len() + contents.methods.len();
        let excerpts = std::iter::repeat_with(OnceCell::new).take(parts).collect();
        Ok((Self { bytes, disguised, contents, whole, excerpts }, declarations))
    }

    /// The bytes of an attribute.
    fn attribute(&self, part: Part, wanted: &[u8]) -> Option<Reader<'_>> {
        let start = match part {
            Part::File | Part::Class => self.contents.attributes,
            // A patch may have added the field.
            Part::Field(at) => self.contents.fields.get(at)? + MEMBER_HEADER_BYTES,
            Part::Method(at) => self.contents.methods[at] + MEMBER_HEADER_BYTES,
        };
        let mut reader = Reader(&self.bytes[start as usize..]);
        for _ in 0..reader.short()? {
            let (name, content) = (reader.short()?, reader.counted()?);
            if self.contents.text(&self.bytes, name)? == wanted {
                return Some(Reader(content));
            }
        }
        None
    }

    /// In bytes, which is known without parsing it.
    pub fn code_length(&self, method: usize) -> Option<usize> {
        let mut code = self.attribute(Part::Method(method), b"Code")?;
        // The sizes of the stack and of the locals come first.
        code.word().and_then(|_| code.counted()).map(<[u8]>::len)
    }

    /// Nothing is parsed for a part that lacks it.
    pub fn parsed(&self, part: Part, attribute: &str) -> Option<&AttributeData<'_>> {
        self.attribute(part, attribute.as_bytes())?;
        self.attributes(part).iter().find(|found| found.name == attribute).map(|found| &found.data)
    }

    fn attributes(&self, part: Part) -> &[AttributeInfo<'_>] {
        let excerpt = if self.whole.get().is_some() { None } else { self.excerpt(part) };
        let position = |at| if excerpt.is_some() { 0 } else { at };
        excerpt.unwrap_or_else(|| self.whole()).with_dependent(|_, tree| -> &[AttributeInfo] {
            match part {
                Part::File | Part::Class => &tree.attributes,
                Part::Field(at) => &tree.fields[position(at)].attributes,
                Part::Method(at) => &tree.methods[position(at)].attributes,
            }
        })
    }

    fn whole(&self) -> &Parsed {
        let parse = || parse(Rc::clone(&self.bytes)).expect("the JDK and the models are intact");
        self.whole.get_or_init(parse)
    }

    fn excerpt(&self, part: Part) -> Option<&Parsed> {
        let slot = match part {
            Part::File => return None,
            Part::Class => 0,
            Part::Field(at) => 1 + at,
            Part::Method(at) => 1 + self.contents.fields.len() + at,
        };
        let cut = || parse(Rc::new(excerpt::excerpt(&self.bytes, &self.contents, part)?)).ok();
        self.excerpts[slot].get_or_init(cut).as_ref()
    }
}

#[cfg(test)]
mod tests {
    use cafebabe::attributes::{AttributeData, AttributeInfo};

    use super::{ClassFile, Part};
    use crate::program::java::inputs::Jdk;

    /// What the extractor reads of them.
    fn described(attributes: &[AttributeInfo]) -> Vec<String> {
        let describe = |attribute: &AttributeInfo| match &attribute.data {
            AttributeData::Code(code) => {
                let inner = described(&code.attributes);
                Some(format!("{:?} {:?} {inner:?}", code.bytecode, code.exception_table))
            }
            data @ (AttributeData::ConstantValue(_)
            | AttributeData::InnerClasses(_)
            | AttributeData::LocalVariableTable(_)
            | AttributeData::SourceFile(_)) => Some(format!("{data:?}")),
            _ => None,
        };
        attributes.iter().filter_map(describe).collect()
    }

    #[test]
    fn an_excerpt_says_what_the_whole_file_does() {
        let mut jdk = Jdk::find().ok().unwrap();
        for name in [
            "java/lang/Character",
            "java/lang/Class",
            "java/lang/String",
            "java/math/BigDecimal",
            "java/util/GregorianCalendar",
            "java/util/concurrent/ConcurrentHashMap",
            "java/util/regex/Pattern",
        ] {
            let class = jdk.class(name).ok().flatten().unwrap();
            let open = |is_lazy| {
                let (file, _) = ClassFile::new(class.bytes().unwrap().to_vec(), is_lazy).unwrap();
                file
            };
            let (mut lazy, whole, mut excerpts) = (open(true), open(false), 0);
            let fields = (0..class.fields.len()).map(Part::Field);
            let methods = (0..class.methods.len()).map(Part::Method);
            for part in fields.chain(methods).chain([Part::Class]) {
                assert_eq!(described(lazy.attributes(part)), described(whole.attributes(part)));
                excerpts += usize::from(lazy.whole.take().is_none());
            }
            assert!(excerpts > lazy.excerpts.len() / 5 * 4, "{name}");
        }
    }
}
